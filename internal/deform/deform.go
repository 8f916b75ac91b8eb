// Package deform morphs and skins a mesh on the CPU, as the vertex stage does.
package deform

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Apply returns g morphed by the weights and then skinned, and so without targets or
// joints. What did not move is shared with g.
//
// joint is nil without a skin. It is asked once for each joint that moves a vertex,
// and the matrix that it returns must not change until Apply is done.
func Apply(g asset.Geometry, weights []float32, joint func(int) *affine.Matrix) asset.Geometry {
	weights = weights[:min(len(weights), len(g.Targets))]
	skinned := joint != nil && len(g.Joints) > 0
	if skinned || slices.ContainsFunc(weights, func(weight float32) bool { return weight != 0 }) {
		g.Positions, g.Normals, g.Tangents = slices.Clone(g.Positions), slices.Clone(g.Normals), slices.Clone(g.Tangents)
		for i, weight := range weights {
			if weight != 0 {
				morph(&g, &g.Targets[i], weight)
			}
		}
		s, m := skin{joint: joint}, affine.Identity()
		for i := range g.Positions {
			if skinned {
				s.blend(&m, &g.Joints[i], g.Weights[i])
			}
			p := &g.Positions[i]
			x, y, z := m.Apply(float64(p[0]), float64(p[1]), float64(p[2]))
			p[0], p[1], p[2] = narrow(x), narrow(y), narrow(z)
			if len(g.Normals)+len(g.Tangents) > 0 {
				turn(&g, i, &m)
			}
		}
	}
	g.Joints, g.Weights, g.Targets = nil, nil, nil
	return g
}

func morph(g *asset.Geometry, target *asset.MorphTarget, weight float32) {
	for i, move := range target.Positions {
		g.Positions[i] = g.Positions[i].Add(move.Mul(weight))
	}
	for i := range min(len(target.Normals), len(g.Normals)) {
		g.Normals[i] = g.Normals[i].Add(target.Normals[i].Mul(weight))
	}
	for i := range min(len(target.Tangents), len(g.Tangents)) {
		g.Tangents[i] = g.Tangents[i].Add(target.Tangents[i].Mul(weight).Vec4(0))
	}
}

// turn applies m to the normal and the tangent of vertex i, and brings them back to unit length.
func turn(g *asset.Geometry, i int, m *affine.Matrix) {
	x, y, z := m.Column(0), m.Column(1), m.Column(2)
	side := math.Copysign(1, x.Dot(y.Cross(z)))
	if len(g.Normals) > 0 {
		cofactors := mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
		g.Normals[i] = affine.Unit(cofactors.Mul3x1(affine.Widen(g.Normals[i])).Mul(side))
	}
	if len(g.Tangents) > 0 {
		t := g.Tangents[i]
		g.Tangents[i] = affine.Unit(mgl64.Mat3FromCols(x, y, z).Mul3x1(affine.Widen(t.Vec3()))).Vec4(t.W() * float32(side))
	}
}

// skin remembers the matrices of the joints in use. It has two levels, as a small mesh
// may use a few of 65,536.
type skin struct {
	joint func(int) *affine.Matrix
	known [256]*[256]*affine.Matrix
}

func (s *skin) matrix(joint uint16) *affine.Matrix {
	page := &s.known[joint>>8]
	if *page == nil {
		*page = new([256]*affine.Matrix)
	}
	m := &(*page)[uint8(joint)]
	if *m == nil {
		*m = s.joint(int(joint))
	}
	return *m
}

// blend sets m to the weighted mean of a vertex's joints. With no weight, it goes with the first.
func (s *skin) blend(m *affine.Matrix, joints *[4]uint16, weights mgl32.Vec4) {
	sum := float64(weights[0]) + float64(weights[1]) + float64(weights[2]) + float64(weights[3])
	if sum == 0 {
		weights[0], sum = 1, 1
	}
	var shares [4]float64
	kept := 0.0
	for k, weight := range weights {
		// The GPU has 16 bits for a weight. Files name any joint for a weight of zero, even
		// one that the skin lacks.
		if share := float64(weight) / sum; share*math.MaxUint16+0.5 >= 1 {
			shares[k], kept = share, kept+share
		}
	}
	*m = affine.Matrix{}
	for k, share := range shares {
		if share != 0 {
			share /= kept
			for j, number := range s.matrix(joints[k]) {
				m[j] += share * number
			}
		}
	}
}

// narrow keeps a number finite: what has collapsed or overflowed must not spoil the bounds.
func narrow(number float64) float32 {
	if math.IsNaN(number) {
		return 0
	}
	return float32(mgl64.Clamp(number, -math.MaxFloat32, math.MaxFloat32))
}
