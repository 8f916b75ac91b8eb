package gltf

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/model"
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
	l.nodes[index] = &model.Node{Name: n.Name, Transform: transform}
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
	copies := 1
	if attributes := n.Extensions.Instancing.Attributes; len(attributes) > 0 {
		if node.Instances, err = l.instances(attributes); err != nil {
			return fmt.Errorf("EXT_mesh_gpu_instancing: %w", err)
		}
		copies = len(node.Instances)
	}
	if copies == 0 || len(mesh.drawables) == 0 {
		return nil
	}
	if err := l.geometryBudget.Spend(int64(copies*len(mesh.drawables)), drawableBytes+weightBytes*int64(mesh.targets)); err != nil {
		return err
	}
	node.Drawables = slices.Clone(mesh.drawables)
	if mesh.targets > 0 {
		node.Weights = make([]float32, mesh.targets)
		copy(node.Weights, l.doc.Meshes[*n.Mesh].Weights)
		copy(node.Weights, n.Weights)
	}
	return nil
}
