package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Part is one mesh where a [Pose] draws it.
type Part struct {
	components.Drawable
	// Matrix takes what [Part.Geometry] returns to the model's space.
	Matrix mgl64.Mat4

	weights []float32
	noise   bool
	// skin is nil for a part that none moves.
	skin *Skin
	pose *Pose
}

// bindSkin puts the part's origin at the first joint, so that its positions stay small
// enough for float32 wherever the model is.
func (p *Part) bindSkin(skin *Skin, pose *Pose) {
	p.skin, p.pose, p.Matrix = skin, pose, mgl64.Ident4()
	if len(skin.Joints) > 0 {
		p.Matrix.SetCol(3, p.jointWorld(0).Col(3))
	}
}

func (p *Part) jointWorld(joint int) mgl64.Mat4 {
	if joint >= min(len(p.skin.Joints), len(p.skin.InverseBinds)) || p.pose.nodes[p.skin.Joints[joint]] == nil {
		panic(fmt.Sprintf("model: joint %d of a skin is not one of the model's nodes, or has no inverse bind; add it", joint))
	}
	return p.pose.nodes[p.skin.Joints[joint]].world.Mat4()
}

// Geometry returns the mesh's geometry, morphed and skinned, and so without targets or
// joints. What did not move is shared, and must not be written to. A lazy mesh is empty.
func (p Part) Geometry() asset.Geometry {
	g, _ := p.Mesh.Geometry()
	targets := g.Targets[:min(len(g.Targets), len(p.weights))]
	if p.skin != nil || slices.ContainsFunc(p.weights[:len(targets)], func(weight float32) bool { return weight != 0 }) {
		g.Positions, g.Normals, g.Tangents = slices.Clone(g.Positions), slices.Clone(g.Normals), slices.Clone(g.Tangents)
		for i, target := range targets {
			if p.weights[i] != 0 {
				morph(&g, target, p.weights[i])
			}
		}
		p.bend(&g)
	}
	g.Joints, g.Weights, g.Targets = nil, nil, nil
	return g
}

func morph(g *asset.Geometry, target asset.MorphTarget, weight float32) {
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

// bend applies the skin, if there is one, and brings directions back to unit length.
func (p *Part) bend(g *asset.Geometry) {
	joints := map[uint16]*mgl64.Mat4{} // only those in use, as a skin may have far more
	for i := range g.Positions {
		m := mgl64.Ident4()
		if p.skin != nil {
			m = p.blend(joints, g.Joints[i], g.Weights[i])
		}
		x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
		side := math.Copysign(1, x.Dot(y.Cross(z)))
		g.Positions[i] = narrow(m.Mul4x1(affine.Widen(g.Positions[i]).Vec4(1)).Vec3())
		if len(g.Normals) > 0 {
			cofactors := mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
			g.Normals[i] = narrow(cofactors.Mul3x1(affine.Widen(g.Normals[i])).Mul(side).Normalize())
		}
		if len(g.Tangents) > 0 {
			g.Tangents[i] = narrow(m.Mat3().Mul3x1(affine.Widen(g.Tangents[i].Vec3())).Normalize()).Vec4(g.Tangents[i].W() * float32(side))
		}
	}
}

func (p *Part) blend(known map[uint16]*mgl64.Mat4, joints [4]uint16, weights mgl32.Vec4) (sum mgl64.Mat4) {
	for i, joint := range joints {
		if weights[i] == 0 {
			continue
		}
		m := known[joint]
		if m == nil {
			m = p.jointMatrix(int(joint))
			known[joint] = m
		}
		for j := range sum {
			sum[j] += float64(weights[i]) * m[j]
		}
	}
	return sum
}

func (p *Part) jointMatrix(joint int) *mgl64.Mat4 {
	world := p.jointWorld(joint)
	world.SetCol(3, world.Col(3).Sub(p.Matrix.Col(3)).Vec3().Vec4(1))
	var bind mgl64.Mat4
	for i, number := range p.skin.InverseBinds[joint] {
		bind[i] = float64(number)
	}
	return new(world.Mul4(bind))
}

// narrow keeps a vector finite: what has collapsed or overflowed must not spoil the bounds.
func narrow(v mgl64.Vec3) (out mgl32.Vec3) {
	for i, number := range v {
		if !math.IsNaN(number) {
			out[i] = float32(mgl64.Clamp(number, -math.MaxFloat32, math.MaxFloat32))
		}
	}
	return out
}
