package model

import (
	"fmt"
	"iter"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/deform"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Pose is a model at one moment, worked out on the CPU as a scene would draw it. It is
// valid while the model stays as it is, and any goroutines may share it.
type Pose struct {
	model *Model
	// top stands for the root of an instance, which a track with no target moves.
	top   *Node
	nodes map[*Node]*posedNode
}

type posedNode struct {
	local   components.Transform
	weights []float32
	world   affine.Matrix
}

// Pose returns the model with a clip at a time, not looped, or at rest if clip is nil.
// Tracks whose targets the model lacks are passed over.
func (m *Model) Pose(clip *Clip, seconds float64) *Pose {
	p := &Pose{model: m, top: &Node{Name: m.Name, Children: m.Roots}, nodes: map[*Node]*posedNode{}}
	named := map[string]*Node{}
	add := func(node *Node) {
		posed := &posedNode{local: components.At(0, 0, 0), weights: node.Weights}
		if node.Transform != nil {
			posed.local = *node.Transform
			affine.FillBlank(&posed.local.Rotation, &posed.local.Scale)
		}
		if p.nodes[node] = posed; named[node.Name] == nil && node.Name != "" {
			named[node.Name] = node
		}
	}
	for node := range m.Nodes() {
		add(node)
	}
	add(p.top)
	if clip != nil {
		for i := range clip.tracks {
			if target := p.target(&clip.tracks[i], named); target != nil {
				target.apply(&clip.tracks[i], seconds)
			}
		}
	}
	p.place(p.top, affine.Identity())
	return p
}

func (p *Pose) target(t *Track, named map[string]*Node) *posedNode {
	switch {
	case p.nodes[t.Node] != nil:
		return p.nodes[t.Node]
	case t.Node == nil && t.Target == "":
		return p.nodes[p.top]
	}
	return p.nodes[named[t.Target]]
}

func (n *posedNode) apply(t *Track, seconds float64) {
	value := make([]float64, t.Width())
	t.Sample(seconds, value)
	switch t.Property {
	case Position:
		n.local.Position = mgl64.Vec3(value)
	case Rotation:
		n.local.Rotation = mgl64.Quat{V: mgl64.Vec3(value), W: value[3]}
	case Scale:
		n.local.Scale = mgl64.Vec3(value)
	case Weights:
		n.weights = make([]float32, len(value))
		for i, weight := range value {
			n.weights[i] = float32(weight)
		}
	}
}

func (p *Pose) place(node *Node, parent affine.Matrix) {
	posed := p.nodes[node]
	posed.world.ComposeUnder(&parent, &posed.local.Position, &posed.local.Rotation, &posed.local.Scale)
	for _, child := range node.Children {
		p.place(child, posed.world)
	}
}

// Parts yields each mesh once for each node and instance that draws it. It panics if a
// skin has a joint from elsewhere.
func (p *Pose) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for node := range p.model.Nodes() {
			for _, drawable := range node.Drawables {
				if drawable.Mesh != nil && !p.yieldParts(node, drawable, yield) {
					return
				}
			}
		}
	}
}

func (p *Pose) yieldParts(node *Node, drawable components.Drawable, yield func(Part) bool) bool {
	posed := p.nodes[node]
	part := Part{Drawable: drawable, Matrix: posed.world.Mat4(), weights: posed.weights, noise: node.Noise}
	if g, _ := drawable.Mesh.Geometry(); node.Skin != nil && len(g.Joints) > 0 {
		part.bindSkin(node.Skin, p)
	}
	for i := range max(len(node.Instances), 1) {
		if len(node.Instances) > 0 && part.skin == nil {
			place := node.Instances[i]
			affine.FillBlank(&place.Rotation, &place.Scale)
			var world affine.Matrix
			world.ComposeUnder(&posed.world, &place.Position, &place.Rotation, &place.Scale)
			part.Matrix = world.Mat4()
		}
		if !yield(part) {
			return false
		}
	}
	return true
}

// Corners yields the position of each corner of each primitive, in the model's space.
// Lazy meshes count as empty, and noise is left out.
func (p *Pose) Corners() iter.Seq[mgl64.Vec3] {
	return func(yield func(mgl64.Vec3) bool) {
		for part := range p.Parts() {
			if part.noise {
				continue
			}
			for corner := range part.Geometry().Corners() {
				if x, y, z := part.place(&corner); !yield(mgl64.Vec3{x, y, z}) {
					return
				}
			}
		}
	}
}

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

// place takes a position of the part's geometry to the model's space.
func (p *Part) place(at *mgl32.Vec3) (x, y, z float64) {
	m := &p.Matrix
	x, y, z = float64(at[0]), float64(at[1]), float64(at[2])
	return m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13], m[2]*x + m[6]*y + m[10]*z + m[14]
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
