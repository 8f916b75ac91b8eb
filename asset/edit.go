package asset

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// Append adds g's vertices and indices to the end of the mesh. G must have the
// mesh's topology and attributes, unless the mesh is empty. Its indices count from
// the mesh's first vertex, so they can join new vertices to old ones.
//
// Append, Edit, EditIndices and Truncate send only what they change to the GPU. The
// first of them after the geometry was set or read copies it. They refuse lazy
// meshes and those with joints or morph targets, and on an error change nothing.
func (m *Mesh) Append(g Geometry) error {
	return m.edit(g, func(s *meshState) error {
		old := &s.geometry
		if len(old.Positions) == 0 {
			if err := g.Validate(); err != nil {
				return err
			}
			s.replace(g.Clone())
			return nil
		}
		if g.Topology != old.Topology || len(g.Indices) > 0 && len(old.Indices) == 0 {
			return errors.New("what is appended must have the mesh's topology, and indices only if the mesh has")
		}
		vertices, indices := len(old.Positions), len(old.Indices)
		if count, err := old.fits(g, true); err != nil {
			return err
		} else if err := old.checkCorners(vertices+count, indices+len(g.Indices), g.Indices); err != nil {
			return err
		}
		s.patch(MeshPatch{vertices, indices, g})
		return nil
	})
}

// Edit overwrites vertices, from this one on, with the attributes that g has, which
// may be any of the mesh's. G's topology is ignored, and it must have no indices.
// Scalars alone are sent alone, at four bytes a vertex.
func (m *Mesh) Edit(firstVertex int, g Geometry) error {
	return m.edit(g, func(s *meshState) error {
		count, err := s.geometry.fits(g, false)
		if err != nil {
			return err
		}
		if len(g.Indices) > 0 {
			return errors.New("an edit of vertices has indices; give those to EditIndices")
		}
		if has := len(s.geometry.Positions); firstVertex < 0 || firstVertex > has-count {
			return fmt.Errorf("cannot edit %d vertices from number %d: there are %d", count, firstVertex, has)
		}
		s.patch(MeshPatch{FirstVertex: firstVertex, Geometry: g})
		return nil
	})
}

// EditIndices overwrites indices, from this one on.
func (m *Mesh) EditIndices(first int, indices []uint32) error {
	return m.edit(Geometry{}, func(s *meshState) error {
		old := &s.geometry
		if first < 0 || first > len(old.Indices)-len(indices) {
			return fmt.Errorf("cannot edit %d indices from number %d: there are %d", len(indices), first, len(old.Indices))
		}
		if err := old.checkCorners(len(old.Positions), len(old.Indices), indices); err != nil {
			return err
		}
		s.patch(MeshPatch{FirstIndex: first, Geometry: Geometry{Indices: indices}})
		return nil
	})
}

// Truncate keeps only this many vertices and indices. A mesh with indices must keep
// some of them, or no vertices.
func (m *Mesh) Truncate(vertices, indices int) error {
	return m.edit(Geometry{}, func(s *meshState) error {
		old := &s.geometry
		if vertices < 0 || vertices > len(old.Positions) || indices < 0 || indices > len(old.Indices) || indices == 0 && vertices > 0 && len(old.Indices) > 0 {
			return fmt.Errorf("cannot keep %d vertices and %d indices of %d and %d", vertices, indices, len(old.Positions), len(old.Indices))
		}
		if err := old.checkCorners(vertices, indices, old.Indices[:indices]); err != nil {
			return err
		}
		s.patch(MeshPatch{})
		old.truncate(vertices, indices)
		return nil
	})
}

// Len returns the number of the mesh's vertices and of its indices, which for a lazy
// mesh are zero.
func (m *Mesh) Len() (vertices, indices int) {
	g := m.state.get().geometry
	return len(g.Positions), len(g.Indices)
}

func (m *Mesh) edit(with Geometry, apply func(*meshState) error) error {
	return m.state.try(func(s *meshState) error {
		if old := &s.geometry; s.load != nil || len(old.Joints)+len(old.Targets)+len(with.Joints)+len(with.Weights)+len(with.Targets) > 0 {
			return errors.New("mesh: one that is lazy, or has joints or morph targets, can only be replaced whole")
		}
		if err := apply(s); err != nil {
			return fmt.Errorf("mesh: %w", err)
		}
		s.edited = true
		return nil
	})
}

// fits returns the number of vertices in part, if it has only g's attributes or, if
// it must be complete, exactly those.
func (g *Geometry) fits(part Geometry, complete bool) (count int, err error) {
	own, given := g.attributes(), part.attributes()
	count = part.vertices()
	for i, a := range given {
		switch has := own[i].count > 0; {
		case a.count > 0 && !has:
			return 0, fmt.Errorf("it has no %s to change", a.name)
		case a.count != count && (a.count > 0 || has && complete):
			return 0, fmt.Errorf("%d %s for %d vertices", a.count, a.name, count)
		}
	}
	return count, g.checkPositions(part.Positions)
}

func (g *Geometry) vertices() (count int) {
	for _, a := range g.attributes() {
		count = max(count, a.count)
	}
	return count
}

// put copies a patch's slices into g's, which grow if they must.
func (g *Geometry) put(p MeshPatch) {
	put(&g.Positions, p.FirstVertex, p.Positions)
	put(&g.Normals, p.FirstVertex, p.Normals)
	put(&g.Tangents, p.FirstVertex, p.Tangents)
	put(&g.UVs[0], p.FirstVertex, p.UVs[0])
	put(&g.UVs[1], p.FirstVertex, p.UVs[1])
	put(&g.Colors, p.FirstVertex, p.Colors)
	put(&g.Scalars, p.FirstVertex, p.Scalars)
	put(&g.Indices, p.FirstIndex, p.Indices)
}

func put[T any](into *[]T, at int, values []T) {
	if len(values) > 0 {
		*into = append(*into, values[copy((*into)[at:], values):]...)
	}
}

func (g *Geometry) truncate(vertices, indices int) { *g = g.part(span{0, vertices}, span{0, indices}) }

// part shares g's memory, and leaves out what of the spans lies beyond it.
func (g *Geometry) part(vertices, indices span) Geometry {
	return Geometry{
		Topology: g.Topology, Positions: within(g.Positions, vertices), Normals: within(g.Normals, vertices), Tangents: within(g.Tangents, vertices),
		UVs: [2][]mgl32.Vec2{within(g.UVs[0], vertices), within(g.UVs[1], vertices)}, Colors: within(g.Colors, vertices), Indices: within(g.Indices, indices),
		Scalars: within(g.Scalars, vertices),
	}
}

func within[T any](values []T, s span) []T {
	return values[min(s.from, len(values)):min(s.to, len(values))]
}
