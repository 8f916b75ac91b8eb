package backend

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
)

// editMesh uploads what an edit changed or, if the GPU's layout no longer suits the
// mesh, has it loaded again with room to grow.
func (a *assets) editMesh(edit *arbiter.MeshEdit, out *Output) {
	m := &a.meshes[edit.ID]
	if !m.copied {
		m.geometry, m.copied = m.geometry.Clone(), true
	}
	g, before := &m.geometry, len(m.geometry.Positions)
	edit.Apply(g)
	if !m.takes(edit) {
		// The upload will read this geometry later, so the next edit copies it again.
		a.arrived = append(a.arrived, &meshLoad{Mesh: arbiter.Mesh{ID: edit.ID, Geometry: *g, Edited: true}})
		return
	}
	m.facets.release(out)
	m.editPairs(edit, before, out)
	m.full.corners = uint32(cmp.Or(len(g.Indices), len(g.Positions)))
	for _, n := range m.repage(edit, before) {
		if m.cloud {
			points := gathered(g, scatterPages(nil, m.pages[n:][:1]), nil)
			m.full.overwrite(&asset.MeshPatch{FirstVertex: n * pageSize, Geometry: points}, out)
		}
	}
	for i := 0; i < len(edit.Patches) && !m.cloud; i++ {
		m.full.overwrite(&edit.Patches[i], out)
	}
	m.shape, m.loaded, a.remeshed = enclosePages(m.pages), a.clock, true
	m.hull = newHull(&arbiter.Mesh{Geometry: *g}, &m.shape)
	m.hull.scans = fleetingScans
}

// editPairs rewrites the corners whose index or vertex an edit changed.
func (m *mesh) editPairs(edit *arbiter.MeshEdit, verticesBefore int, out *Output) {
	g := &m.geometry
	if m.pairs.buffer == 0 || !m.pairs.holds(len(g.Indices), 0) {
		m.pairs.release(out)
		return
	}
	m.pairs.corners = uint32(len(g.Indices))
	rewrite := func(first, end int) {
		m.pairs.overwrite(&asset.MeshPatch{FirstVertex: first, Geometry: gathered(g, g.Indices[first:end], nil)}, out)
	}
	for _, p := range edit.Patches {
		if len(p.Indices) > 0 {
			rewrite(p.FirstIndex, p.FirstIndex+len(p.Indices))
		}
		count := max(len(p.Positions), len(p.Normals), len(p.Tangents), len(p.UVs[0]), len(p.UVs[1]), len(p.Colors))
		if count == 0 || p.FirstVertex >= verticesBefore {
			continue
		}
		first, end := len(g.Indices), 0
		for corner, vertex := range g.Indices {
			if vertex-uint32(p.FirstVertex) < uint32(count) {
				first, end = min(first, corner), corner+1
			}
		}
		if first < end {
			rewrite(first, end)
		}
	}
}

// takes reports whether an edit, which the geometry has had, can be written in place.
func (m *mesh) takes(edit *arbiter.MeshEdit) bool {
	g := &m.geometry
	newIndices := slices.ContainsFunc(edit.Patches, func(p asset.MeshPatch) bool { return len(p.Indices) > 0 })
	return len(g.Positions) > 0 && m.full.holds(len(g.Positions), len(g.Indices)) && m.full.indexed == (len(g.Indices) > 0) &&
		(!newIndices || !m.full.short) && !m.sorted && m.cloud == isCloud(g)
}

// repage brings the pages up to date, and returns those that changed.
func (m *mesh) repage(edit *arbiter.MeshEdit, verticesBefore int) (changed []int) {
	positions := m.geometry.Positions
	if m.pages == nil {
		m.pages = pagesOf(positions)
	}
	if len(positions) != verticesBefore {
		changed = append(changed, (len(positions)-1)/pageSize)
	}
	for _, p := range edit.Patches {
		for n := p.FirstVertex / pageSize; len(p.Positions) > 0 && n*pageSize < p.FirstVertex+len(p.Positions); n++ {
			changed = append(changed, n)
		}
	}
	slices.Sort(changed)
	changed, m.pages = slices.Compact(changed), resized(m.pages, (len(positions)+pageSize-1)/pageSize)
	for _, n := range changed {
		m.pages[n] = pageAt(positions, n*pageSize)
	}
	return changed
}
