package backend

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// pose is what the vertex stage needs to morph and skin one entity's mesh. It follows
// the entity's record in the log.
type pose struct {
	// kind has skinnedBit, morphedBit, both or neither.
	kind uint32
	// vectors start, if it is morphed, with the number of targets in use and of all, and
	// then the place and the weight of each. If it is skinned, three rows follow for each
	// joint, whose matrices lead to the world's axes at origin.
	vectors []mgl32.Vec4
	origin  mgl64.Vec3
	// spheres are the joints', in the world.
	spheres []shape
	// hull is nil until a ray comes near.
	hull *hull
}

func (p *pose) reset() { *p = pose{vectors: p.vectors[:0], spheres: p.spheres[:0]} }

// records returns how many the pose takes in the log.
func (p *pose) records() int { return (len(p.vectors) + recordVectors - 1) / recordVectors }

// updatePose returns a sphere that holds the posed mesh.
func (t *tree) updatePose(i uint32, e *extra) (middle mgl64.Vec3, radius float64, err error) {
	l := &t.assets.looks[t.rows[i].look]
	m, p := &t.assets.meshes[l.mesh], &e.pose
	moved, morph := 0.0, e.morph
	if e.morphed {
		morph = t.extras.of[t.inheritedBy(i).morpher].morph
	}
	if morph != nil && len(m.reach.targets) > 0 {
		if moved = p.addMorph(morph.Weights, m); !(moved < spatial.MaxRadius) {
			return middle, 0, errors.New("its morph weights are not finite")
		}
	}
	if e.skin == nil || len(m.reach.joints) == 0 {
		var world affine.Matrix
		t.worldMatrix(i, &world)
		middle[0], middle[1], middle[2] = world.Apply(l.shape.center.Elem())
		return middle, (l.shape.radius + moved) * world.Stretch(), nil
	}
	switch skin := e.skin; {
	case e.disjointed:
		return middle, 0, errors.New("one of its skin's joints has been destroyed")
	case len(skin.Joints) != len(skin.InverseBinds):
		return middle, 0, skin.Validate()
	case len(skin.Joints) < len(m.reach.joints):
		return middle, 0, fmt.Errorf("its mesh needs %d joints, and its skin has %d", len(m.reach.joints), len(skin.Joints))
	}
	if t.rows[i].record = 0; t.addJoints(e, m, moved+max(float64(t.assets.materials[l.material].Displacement), 0)) {
		t.rows[i].record = mirroredBit
	}
	if middle, radius = around(p.spheres); !(middle.Len()+radius < spatial.MaxRadius) {
		return middle, 0, errors.New("a joint or an inverse bind of its skin is not finite")
	}
	return middle, radius, nil
}

// addMorph returns how far a vertex may have moved.
func (p *pose) addMorph(weights []float32, m *mesh) (moved float64) {
	p.kind, p.vectors = morphedBit, append(p.vectors, mgl32.Vec4{})
	for n, weight := range weights[:min(len(weights), len(m.reach.targets))] {
		if weight != 0 {
			p.vectors = append(p.vectors, mgl32.Vec4{float32(n), weight})
			moved += math.Abs(float64(weight)) * m.reach.targets[n]
		}
	}
	p.vectors[0] = mgl32.Vec4{float32(len(p.vectors) - 1), float32(len(m.reach.targets))}
	return moved
}

// addJoints reports whether the skin is mirrored, going by the first joint that has
// vertices and is not flattened.
func (t *tree) addJoints(e *extra, m *mesh, moved float64) (mirrored bool) {
	p, handedness := &e.pose, 0.0
	p.kind |= skinnedBit
	for n, own := range m.reach.joints {
		var world, bind affine.Matrix
		t.worldMatrix(e.skin.Joints[n].Index(), &world)
		for k := range bind {
			bind[k] = float64(e.skin.InverseBinds[n][k%4*4+k/4])
		}
		if world.Mul(&world, &bind); n == 0 {
			p.origin = world.Column(3)
		}
		if handedness == 0 && own.solid {
			handedness = world.Determinant()
		}
		own.center[0], own.center[1], own.center[2] = world.Apply(own.center.Elem())
		own.radius = (own.radius + moved) * world.Stretch()
		p.spheres = append(p.spheres, own)
		for axis := range 3 {
			row := world[4*axis:][:4]
			p.vectors = append(p.vectors, mgl32.Vec4{float32(row[0]), float32(row[1]), float32(row[2]), float32(row[3] - p.origin[axis])})
		}
	}
	return handedness < 0
}

// turnJoints applies an instance's turn and scale to a copy of the vectors, since a skin's
// shader takes only the place from its record.
func (p *pose) turnJoints(vectors []mgl32.Vec4, by *affine.Matrix) {
	for rows := vectors[len(vectors)-3*len(p.spheres):]; len(rows) > 0; rows = rows[3:] {
		x, y, z := rows[0], rows[1], rows[2]
		for axis := range 3 {
			rows[axis] = x.Mul(float32(by[4*axis])).Add(y.Mul(float32(by[4*axis+1]))).Add(z.Mul(float32(by[4*axis+2])))
		}
	}
}

// hullOf returns the posed triangles, in the space of the entity's record.
func (p *pose) hullOf(m *mesh) *hull {
	switch {
	case p.kind == 0 || len(m.hull.positions) == 0 || m.hull.boxed && p.kind&skinnedBit == 0:
		return &m.hull
	case p.hull != nil:
	case m.hull.boxed:
		middle, radius := around(p.spheres)
		corner := mgl64.Vec3{1, 1, 1}.Mul(radius / math.Sqrt(3))
		p.hull = new(boxHull(box{affine.Narrow(middle.Sub(p.origin).Sub(corner)), affine.Narrow(middle.Sub(p.origin).Add(corner))}))
	default:
		p.hull = &hull{positions: p.positions(&m.geometry), indices: m.hull.indices, scans: fleetingScans}
	}
	return p.hull
}

// positions does on the CPU what the vertex stage does.
func (p *pose) positions(g *asset.Geometry) []mgl32.Vec3 {
	posed, rows := slices.Clone(g.Positions), p.vectors
	if p.kind&morphedBit != 0 {
		used := int(rows[0][0])
		for _, target := range rows[1:][:used] {
			for i, move := range g.Targets[int(target[0])].Positions {
				posed[i] = posed[i].Add(move.Mul(target[1]))
			}
		}
		rows = rows[1+used:]
	}
	if p.kind&skinnedBit == 0 {
		return posed
	}
	for i, packed := range packJoints(g) {
		var sum mgl32.Vec4
		for _, word := range packed {
			joint, from := rows[3*(word>>16):], posed[i].Vec4(1)
			sum = sum.Add(mgl32.Vec4{joint[0].Dot(from), joint[1].Dot(from), joint[2].Dot(from), 1}.Mul(float32(uint16(word))))
		}
		posed[i] = sum.Vec3().Mul(1 / sum[3])
	}
	return posed
}
