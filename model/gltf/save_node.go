package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// tree is what must be known of all the nodes before any is written.
type tree struct {
	// top stands for the root of an instance. It is written only if it is needed.
	top      *model.Node
	needsTop bool
	rootOf   map[*model.Node]*model.Node
	// named has the first node with each name.
	named map[string]*model.Node
}

func (w *writer) readTree() error {
	m := w.model
	w.tree = tree{top: &model.Node{Name: m.Name, Children: m.Roots}, rootOf: map[*model.Node]*model.Node{}, named: map[string]*model.Node{}}
	for _, root := range m.Roots {
		if err := w.readNode(root, root, 1); err != nil {
			return err
		}
	}
	if m.Name != "" && w.tree.named[m.Name] == nil {
		w.tree.named[m.Name] = w.tree.top
	}
	checked := map[*model.Skin]bool{nil: true}
	for node := range m.Nodes() {
		if !checked[node.Skin] {
			checked[node.Skin] = true
			if err := w.readSkin(node.Skin); err != nil {
				return fmt.Errorf("%s: %w", label("node", node.Name), err)
			}
		}
	}
	w.readTargets()
	return nil
}

func (w *writer) readNode(node, root *model.Node, depth int) error {
	t := &w.tree
	if t.rootOf[node] != nil {
		return fmt.Errorf("%s is in the model twice; give each place a node of its own", label("node", node.Name))
	}
	if t.rootOf[node] = root; node.Name != "" && t.named[node.Name] == nil {
		t.named[node.Name] = node
	}
	if depth > maxNodeDepth {
		w.warn("nodes are nested over %d deep, which loaders may refuse, as this one does", maxNodeDepth)
	}
	for _, child := range node.Children {
		if err := w.readNode(child, root, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) addScene() error {
	roots := w.model.Roots
	if w.tree.needsTop {
		roots = []*model.Node{w.tree.top}
	}
	stand := standOf(w.model)
	if stand != (standJSON{}) {
		roots = []*model.Node{{Name: w.model.Name, Transform: new(stand.transform()), Children: roots}}
	}
	scene := sceneJSON{Name: w.model.Name}
	for _, root := range roots {
		index, err := w.node(root)
		if err != nil {
			return err
		}
		scene.Nodes = append(scene.Nodes, index)
	}
	push(&w.doc.Scenes, scene)
	if stand == (standJSON{}) {
		return nil
	}
	return w.addNotes(&w.doc.Nodes[scene.Nodes[0]].Extras, notesJSON{Stand: &stand})
}

// node adds a node and its descendants, but for their skins.
func (w *writer) node(n *model.Node) (whole, error) {
	place := components.At(0, 0, 0)
	if n.Transform != nil {
		place = w.sound(*n.Transform, n)
	}
	shift := w.shifts[n]
	place.Position = place.Position.Sub(shift)
	index := push(&w.doc.Nodes, nodeAt(place))
	w.nodes[n], w.doc.Nodes[index].Name = index, n.Name
	w.doc.Nodes[index].Extras = w.soundExtras(n.Extras, "node", n.Name)
	if err := w.addDrawables(n, index); err != nil {
		return 0, fmt.Errorf("%s: %w", label("node", n.Name), err)
	}
	w.addCamera(n, index)
	w.addLights(n, index)
	for _, child := range n.Children {
		below, err := w.node(child)
		if err != nil {
			return 0, err
		}
		push(&w.doc.Nodes[index].Children, below)
	}
	if shift == (mgl64.Vec3{}) {
		return index, nil
	}
	return push(&w.doc.Nodes, nodeJSON{Translation: shift[:], Children: []whole{index}}), nil
}

// child adds a node for what its parent has no room for.
func (w *writer) child(parent whole, place components.Transform) whole {
	index := push(&w.doc.Nodes, nodeAt(place))
	push(&w.doc.Nodes[parent].Children, index)
	return index
}

// sound returns a transform with a unit rotation. One that is not finite draws nothing, as no size does.
func (w *writer) sound(t components.Transform, of *model.Node) components.Transform {
	affine.FillBlank(&t.Rotation, &t.Scale)
	if !(t.Position.Len()+t.Scale.Len() <= math.MaxFloat32 && t.Rotation.Len() <= math.MaxFloat64) {
		w.warn("what has a transform that is not finite is saved with no size, as in %s", label("node", of.Name))
		return components.Transform{Rotation: mgl64.QuatIdent()}
	}
	t.Rotation = unitRotation(t.Rotation)
	return t
}

// unitRotation keeps each number within 1, which rounding and mathgl's tolerance would not.
func unitRotation(q mgl64.Quat) mgl64.Quat {
	q = q.Normalize()
	within := func(v float64) float64 { return mgl64.Clamp(v, -1, 1) }
	return mgl64.Quat{W: within(q.W), V: mgl64.Vec3{within(q.X()), within(q.Y()), within(q.Z())}}
}

func nodeAt(t components.Transform) nodeJSON {
	return nodeJSON{
		Translation: unlessAll(t.Position[:], 0),
		Scale:       unlessAll(t.Scale[:], 1),
		Rotation:    unless([]float64{t.Rotation.X(), t.Rotation.Y(), t.Rotation.Z(), t.Rotation.W}, 0, 0, 0, 1),
	}
}

// unless returns nil for numbers that are the default ones.
func unless[T comparable](numbers []T, usual ...T) []T {
	if slices.Equal(numbers, usual) {
		return nil
	}
	return numbers
}

func unlessAll[T comparable](numbers []T, usual T) []T {
	if !slices.ContainsFunc(numbers, func(number T) bool { return number != usual }) {
		return nil
	}
	return numbers
}

// addDrawables gives them to the node, and to children if they cannot all be one mesh of it: a skin
// moves all of a mesh or none of it, and instances that lie far out need another origin.
func (w *writer) addDrawables(n *model.Node, index whole) error {
	var rigid, skinned []*primitive
	for i := range n.Drawables {
		switch p, err := w.primitive(n, i); {
		case err != nil:
			return err
		case p == nil:
		case p.joints == 0:
			rigid = append(rigid, p)
		case p.joints > len(n.Skin.Joints):
			return fmt.Errorf("its mesh uses joint %d, but its skin has %d", p.joints-1, len(n.Skin.Joints))
		default:
			skinned = append(skinned, p)
		}
	}
	if len(rigid)+len(skinned) == 0 {
		return nil
	}
	batches := w.instanceBatches(n)
	for _, primitives := range [][]*primitive{rigid, skinned} {
		for i := 0; i < len(batches) && len(primitives) > 0; i++ {
			holder := index
			if w.doc.Nodes[index].Mesh != nil || batches[i].origin != (mgl64.Vec3{}) {
				holder = w.child(index, components.At(batches[i].origin.Elem()))
			}
			w.doc.Nodes[holder].Extensions.Instancing.Attributes = batches[i].attributes
			if err := w.addMesh(n, holder, primitives); err != nil {
				return err
			}
		}
	}
	return nil
}
