package gltf

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A position in a buffer is float32. Within a cell of cellSize around its origin, that is good to a
// quarter of a millimetre.
const cellSize, tolerableRounding = 8192, 0.0005

func cellOf(p mgl64.Vec3) (origin mgl64.Vec3) {
	for axis := range p {
		origin[axis] = math.Round(p[axis]/cellSize)*cellSize + 0 // which makes 0 of −0
	}
	return origin
}

func roundsBadly(number float64) bool {
	return math.Abs(float64(float32(number))-number) > tolerableRounding
}

// instanceBatch is the instances that share an origin. It has no attributes for a node without any.
type instanceBatch struct {
	origin     mgl64.Vec3
	attributes map[string]whole
}

// instanceBatches returns one, unless the instances lie too far out for float32.
func (w *writer) instanceBatches(n *model.Node) (batches []instanceBatch) {
	if len(n.Instances) == 0 {
		return []instanceBatch{{}}
	}
	places, far := make([]components.Transform, len(n.Instances)), false
	for i, place := range n.Instances {
		places[i] = w.sound(place, n)
		far = far || slices.ContainsFunc(places[i].Position[:], roundsBadly)
	}
	var members [][]int
	cells := map[mgl64.Vec3]whole{}
	for i, place := range places {
		var origin mgl64.Vec3
		if far {
			origin = cellOf(place.Position)
		}
		batch := cached(cells, origin, func() whole {
			members = append(members, nil)
			return push(&batches, instanceBatch{origin: origin})
		})
		members[batch] = append(members[batch], i)
	}
	for i := range batches {
		batches[i].attributes = w.instanceAttributes(places, members[i], batches[i].origin)
		w.addTints(batches[i].attributes, n.Tints, members[i])
	}
	return batches
}

func (w *writer) instanceAttributes(places []components.Transform, members []int, origin mgl64.Vec3) map[string]whole {
	positions, rotations, scales := make([]mgl32.Vec3, len(members)), make([]mgl32.Vec4, len(members)), make([]mgl32.Vec3, len(members))
	for i, member := range members {
		p := &places[member]
		positions[i], scales[i] = affine.Narrow(p.Position.Sub(origin)), affine.Narrow(p.Scale)
		rotations[i] = affine.Narrow(p.Rotation.V).Vec4(float32(p.Rotation.W))
	}
	attributes := map[string]whole{"TRANSLATION": store(w, accessorOf("VEC3", float), 0, positions)}
	if unlessAll(rotations, mgl32.Vec4{3: 1}) != nil {
		attributes["ROTATION"] = store(w, accessorOf("VEC4", float), 0, rotations)
	}
	if unlessAll(scales, mgl32.Vec3{1, 1, 1}) != nil {
		attributes["SCALE"] = store(w, accessorOf("VEC3", float), 0, scales)
	}
	return attributes
}

func (w *writer) addTints(attributes map[string]whole, tints []asset.Color, members []int) {
	if len(tints) == 0 {
		return
	}
	colors := slices.Repeat([]asset.Color{asset.White()}, len(members))
	for i, member := range members {
		if member < len(tints) {
			colors[i] = tints[member]
		}
	}
	if unlessAll(colors, asset.White()) != nil {
		w.warn("the colours of instances are saved as %s, which three.js reads and many viewers do not", instanceColor)
		attributes[instanceColor] = w.storeColors(colors, 0)
	}
}
