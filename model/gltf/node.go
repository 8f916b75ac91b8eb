package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// drawableBytes is what each use of a primitive costs: a pair of pointers here,
// and an entity once the model is instantiated.
const drawableBytes = 64

// bareNode builds a node's name and transform.
func (l *loader) bareNode(index whole) (*model.Node, error) {
	n := &l.doc.Nodes[index]
	transform, err := localTransform(n, func(message string) { l.warn(fmt.Sprintf("nodes[%d]: %s", index, message)) })
	if err != nil {
		return nil, err
	}
	extras, notes := l.splitExtras(n.Extras)
	l.nodes[index] = &model.Node{Name: n.Name, Transform: transform, Noise: notes.Noise, Bare: notes.Bare, Extras: extras}
	return l.nodes[index], nil
}

// node builds a node without its children or its skin.
func (l *loader) node(index whole) (*model.Node, error) {
	n := &l.doc.Nodes[index]
	node, err := l.bareNode(index)
	if light := n.Extensions.Light.Light; err == nil && light != nil {
		err = attach(l, node, "lights", l.doc.Extensions.Lights.Lights, *light)
	}
	if err == nil && n.Camera != nil {
		err = attach(l, node, "cameras", l.doc.Cameras, *n.Camera)
	}
	if err == nil && n.Mesh != nil {
		err = l.addMesh(node, n)
	}
	return node, err
}

func (l *loader) addMesh(node *model.Node, n *nodeJSON) error {
	mesh, err := l.mesh(*n.Mesh)
	if err != nil {
		return err
	}
	node.MeshName = string(l.doc.Meshes[*n.Mesh].Name)
	copies := 1
	if attributes := n.Extensions.Instancing.Attributes; len(attributes) > 0 {
		if node.Instances, err = l.instances(attributes); err != nil {
			return fmt.Errorf("EXT_mesh_gpu_instancing: %w", err)
		}
		if index, ok := attributes[instanceColor]; ok {
			if node.Tints, err = l.instanceTints(index); err != nil {
				return fmt.Errorf("EXT_mesh_gpu_instancing: %s: %w", instanceColor, err)
			}
		}
		copies = len(node.Instances)
	}
	if copies == 0 || len(mesh.drawables) == 0 {
		return nil
	}
	if err := l.geometryBudget.Spend(int64(copies*len(mesh.drawables)), drawableBytes+weightBytes*int64(mesh.targets)); err != nil {
		return err
	}
	if node.Drawables = slices.Clone(mesh.drawables); mesh.varied {
		l.varied[node] = mesh.looks
	}
	if mesh.targets > 0 {
		node.Weights = make([]float32, mesh.targets)
		copy(node.Weights, l.doc.Meshes[*n.Mesh].Weights)
		copy(node.Weights, n.Weights)
	}
	return nil
}

// transformBytes is the size of one instance.
const transformBytes = 80

// instances reads a node's EXT_mesh_gpu_instancing.
func (l *loader) instances(attributes map[string]whole) (places []components.Transform, err error) {
	for i, name := range slices.Sorted(maps.Keys(attributes)) {
		index := attributes[name]
		if err := checkIndex("accessors", index, len(l.doc.Accessors)); err != nil {
			return nil, err
		}
		count := l.doc.Accessors[index].Count
		if i == 0 {
			if err := l.geometryBudget.Spend(int64(count), transformBytes); err != nil {
				return nil, fmt.Errorf("accessors[%d]: %w", index, err)
			}
			places = slices.Repeat([]components.Transform{components.At(0, 0, 0)}, int(count))
		}
		if count != whole(len(places)) {
			return nil, fmt.Errorf("accessors[%d]: %.24s has %d elements, but the other attributes have %d", index, name, count, len(places))
		}
		if err := l.placeInstances(places, name, index); err != nil {
			return nil, err
		}
	}
	return places, nil
}

func (l *loader) placeInstances(places []components.Transform, name string, accessor whole) error {
	kind := map[string]string{"TRANSLATION": "VEC3", "ROTATION": "VEC4", "SCALE": "VEC3"}[name]
	if kind == "" {
		if name != instanceColor {
			l.warn(fmt.Sprintf("the instance attribute %.24q is not applied", name))
		}
		return nil
	}
	numbers, err := l.numbers(accessor, kind)
	if err != nil {
		return err
	}
	for i := range places {
		switch name {
		case "TRANSLATION":
			places[i].Position = mgl64.Vec3(numbers[3*i:])
		case "SCALE":
			places[i].Scale = mgl64.Vec3(numbers[3*i:])
		default:
			places[i].Rotation = mgl64.Quat{V: mgl64.Vec3(numbers[4*i:]), W: numbers[4*i+3]}.Normalize()
		}
	}
	return nil
}

// instanceColor is where three.js and gltfpack keep the colours of instances.
const instanceColor = "_COLOR_0"

// instanceTints returns none for what is not colours, since a custom attribute may hold anything.
func (l *loader) instanceTints(accessor whole) ([]asset.Color, error) {
	e, err := l.accessor(accessor, color0.types()...)
	if err != nil {
		l.warn(fmt.Sprintf("the instance attribute %q is not applied: %v", instanceColor, err))
		return nil, nil
	}
	if err := l.geometryBudget.Spend(int64(e.count), color0.bytes()); err != nil {
		return nil, err
	}
	return gather(&vertexReader{selection: selection{count: e.count}, warn: l.warn}, e, color0, clampedColor), nil
}

// shearTolerance, relative to an axis's length, allows for matrices written
// with three or four digits.
const shearTolerance = 5e-3

// localTransform returns nil for a node that gives no transform.
func localTransform(n *nodeJSON, warn func(string)) (*components.Transform, error) {
	if n.Matrix != nil {
		var m mgl64.Mat4
		if err := fill("matrix", m[:], n.Matrix); err != nil {
			return nil, err
		}
		t := decompose(m)
		if !reproduces(t, m) {
			warn("its matrix shears or projects, which glTF forbids; only its position, rotation and scale are kept")
		}
		return &t, nil
	}
	if n.Translation == nil && n.Rotation == nil && n.Scale == nil {
		return nil, nil
	}
	t, xyzw := components.At(0, 0, 0), mgl64.Vec4{0, 0, 0, 1}
	err := cmp.Or(
		fill("translation", t.Position[:], n.Translation),
		fill("rotation", xyzw[:], n.Rotation),
		fill("scale", t.Scale[:], n.Scale))
	t.Rotation = mgl64.Quat{W: xyzw.W(), V: xyzw.Vec3()}.Normalize() // zero becomes no rotation
	return &t, err
}

// decompose splits a matrix into position, rotation and scale. The rotation is
// built from the longest axes, so it is a true one even if some are scaled to
// nothing, and the shortest axis takes the sign of a mirror.
func decompose(m mgl64.Mat4) components.Transform {
	columns := [3]mgl64.Vec3{m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()}
	order := []int{2, 1, 0} // among equals, it is X that mirrors
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(columns[b].Len(), columns[a].Len()) })
	long, middle, short := order[0], order[1], order[2]

	var axes [3]mgl64.Vec3
	axes[long] = across(mgl64.Vec3{}, columns[long], long)
	axes[middle] = across(axes[long], columns[middle], middle)
	axes[short] = axes[(short+1)%3].Cross(axes[(short+2)%3])

	t := components.Transform{Position: m.Col(3).Vec3()}
	t.Rotation = mgl64.Mat4ToQuat(mgl64.Mat3FromCols(axes[0], axes[1], axes[2]).Mat4()).Normalize()
	for i, axis := range axes {
		t.Scale[i] = axis.Dot(columns[i])
	}
	return t
}

// across returns the unit vector nearest to v that is square to taken. If v
// gives no such direction, this coordinate axis or the next stands in for it.
func across(taken, v mgl64.Vec3, axis int) mgl64.Vec3 {
	var rest mgl64.Vec3
	for _, try := range []mgl64.Vec3{v, mgl64.Ident3().Col(axis), mgl64.Ident3().Col((axis + 1) % 3)} {
		if rest = try.Sub(taken.Mul(try.Dot(taken))); rest.Len() > 1e-6*try.Len() {
			break
		}
	}
	return rest.Normalize()
}

func reproduces(t components.Transform, m mgl64.Mat4) bool {
	rebuilt := t.Matrix()
	for i := range 3 {
		if rebuilt.Col(i).Sub(m.Col(i)).Len() > shearTolerance*m.Col(i).Len() {
			return false
		}
	}
	return true
}
