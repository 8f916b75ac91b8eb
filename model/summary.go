package model

import (
	"iter"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// Summary says how big a model is.
type Summary struct {
	// Triangles, Lines, Points and Vertices count a mesh once for each node and
	// instance that draws it. Points leaves out those that are not finite.
	Triangles, Lines, Points, Vertices int
	// Meshes, Materials and Textures count a shared asset once.
	Nodes, Meshes, Materials, Textures int
	// Lights counts the nodes' own.
	Lights int
	// Bounds are tight around the vertices that primitives use, but for noise.
	Bounds asset.Bounds
}

// Summarize measures the model at rest: see [Pose.Summarize].
func (m *Model) Summarize() Summary { return m.Pose(nil, 0).Summarize() }

// Summarize measures the pose, visiting every corner. Lazy meshes count as empty.
func (p *Pose) Summarize() Summary {
	var s Summary
	corners := p.cornerList()
	s.Bounds, _ = corners.bounds()
	for node := range p.model.Nodes() {
		s.Nodes++
		for _, lit := range []bool{node.DirectionalLight != nil, node.PointLight != nil, node.SpotLight != nil} {
			if lit {
				s.Lights++
			}
		}
	}
	meshes, materials := map[*asset.Mesh]bool{}, map[*asset.Material]bool{}
	primitives := [...]*int{asset.Triangles: &s.Triangles, asset.Lines: &s.Lines, asset.Points: &s.Points}
	for part := range p.Parts() {
		meshes[part.Mesh], materials[part.Material] = true, true
		geometry, _ := part.Mesh.Geometry()
		*primitives[geometry.Topology] += geometry.FinitePrimitives()
		s.Vertices += len(geometry.Positions)
	}
	delete(materials, nil)
	textures := map[*asset.Texture]bool{}
	for material := range materials {
		for _, used := range material.Options().Maps() {
			textures[used.Texture] = true
		}
	}
	delete(textures, nil)
	s.Meshes, s.Materials, s.Textures = len(meshes), len(materials), len(textures)
	return s
}

// Corners yields the corners of the model at rest: see [Pose.Corners].
func (m *Model) Corners() iter.Seq[mgl64.Vec3] { return m.Pose(nil, 0).Corners() }
