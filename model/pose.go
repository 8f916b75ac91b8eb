package model

import (
	"iter"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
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
			m := &part.Matrix
			for corner := range part.Geometry().Corners() {
				x, y, z := float64(corner[0]), float64(corner[1]), float64(corner[2])
				if !yield(mgl64.Vec3{m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13], m[2]*x + m[6]*y + m[10]*z + m[14]}) {
					return
				}
			}
		}
	}
}
