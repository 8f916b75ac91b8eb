package model

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/deform"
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
		first := p.jointWorld(0)
		p.Matrix.SetCol(3, first.Column(3).Vec4(1))
	}
}

func (p *Part) jointWorld(joint int) affine.Matrix {
	if joint >= min(len(p.skin.Joints), len(p.skin.InverseBinds)) || p.pose.nodes[p.skin.Joints[joint]] == nil {
		panic(fmt.Sprintf("model: joint %d of a skin is not one of the model's nodes, or has no inverse bind; add it", joint))
	}
	return p.pose.nodes[p.skin.Joints[joint]].world
}

// Geometry returns the mesh's geometry, morphed and skinned, and so without targets or
// joints. What did not move is shared, and must not be written to. A lazy mesh is empty.
func (p Part) Geometry() asset.Geometry {
	g, _ := p.Mesh.Geometry()
	if p.skin == nil {
		return deform.Apply(g, p.weights, nil)
	}
	return deform.Apply(g, p.weights, p.jointMatrix)
}

func (p *Part) jointMatrix(joint int) *affine.Matrix {
	m := p.jointWorld(joint)
	for axis := range 3 {
		m[4*axis+3] -= p.Matrix.At(axis, 3)
	}
	bind := affine.FromMat4(&p.skin.InverseBinds[joint])
	m.Mul(&m, &bind)
	return &m
}
