package backend

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// packJoints puts each joint above its weight, in 16 bits each. A vertex with no
// weight goes with its first joint.
func packJoints(g *asset.Geometry) [][4]uint32 {
	packed := make([][4]uint32, len(g.Joints))
	for i, joints := range g.Joints {
		weights := g.Weights[i]
		sum := float64(weights[0]) + float64(weights[1]) + float64(weights[2]) + float64(weights[3])
		if sum == 0 {
			weights[0], sum = 1, 1
		}
		for k, joint := range joints {
			// Files name any joint for a weight of zero, even one that the skin lacks.
			if weight := uint32(float64(weights[k])/sum*math.MaxUint16 + 0.5); weight > 0 {
				packed[i][k] = uint32(joint)<<16 | weight
			}
		}
	}
	return packed
}

// morphs are a mesh's morph targets: for each vertex, and for each target, the move of its
// position, and then of its normal and its tangent, as far as any target has those.
type morphs struct {
	// moves are nil once they are in the table.
	moves []mgl32.Vec4
	table table
	group frame.ID
	// kinds is the number of moves for each target of a vertex.
	kinds int
}

func packMorphs(g *asset.Geometry) (m morphs) {
	for _, t := range g.Targets {
		m.kinds = max(m.kinds, 1, 2*min(len(t.Normals), 1), 3*min(len(t.Tangents), 1))
	}
	m.moves = make([]mgl32.Vec4, len(g.Targets)*len(g.Positions)*m.kinds)
	for n, t := range g.Targets {
		for kind, moves := range [...][]mgl32.Vec3{t.Positions, t.Normals, t.Tangents} {
			for i, move := range moves {
				m.moves[(i*len(g.Targets)+n)*m.kinds+kind] = move.Vec4(0)
			}
		}
	}
	return m
}

func (m morphs) upload(out *Output) morphs {
	if len(m.moves) > 0 {
		m.table.replace("morph targets", len(m.moves), out)
		m.table.write(0, bytesOf(m.moves), out)
		m.moves, m.group = nil, out.newGroup(shader.MorphLayout, frame.Entry{Object: m.table.id})
	}
	return m
}

func (m *morphs) release(out *Output) {
	out.release(&m.group)
	out.release(&m.table.id)
}

// reach is where a pose can take a mesh's vertices.
type reach struct {
	// joints hold a sphere around the vertices of each, up to the last that has any.
	joints []shape
	// targets hold the longest move of each.
	targets []float64
}

func reachOf(g *asset.Geometry) (r reach) {
	var owned [][]mgl32.Vec3
	for i, packed := range packJoints(g) {
		for _, word := range packed {
			if word != 0 {
				own := slot(&owned, word>>16)
				*own = append(*own, g.Positions[i])
			}
		}
	}
	for _, positions := range owned {
		r.joints = append(r.joints, enclose(positions))
	}
	for _, t := range g.Targets {
		longest := 0.0
		for _, move := range t.Positions {
			longest = max(longest, affine.Widen(move).LenSqr())
		}
		r.targets = append(r.targets, math.Sqrt(longest))
	}
	return r
}

// around returns a sphere that holds those of the shapes that are solid.
func around(shapes []shape) (middle mgl64.Vec3, radius float64) {
	box := asset.EmptyBounds()
	for i := range shapes {
		if s := &shapes[i]; s.solid {
			corner := mgl64.Vec3{s.radius, s.radius, s.radius}
			box.Extend(s.center.Sub(corner))
			box.Extend(s.center.Add(corner))
		}
	}
	middle = box.Center()
	for i := range shapes {
		if s := &shapes[i]; s.solid {
			radius = max(radius, s.center.Sub(middle).Len()+s.radius)
		}
	}
	return middle, radius
}
