package asset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Mesh is a shape that any number of entities can draw. The zero Mesh is empty.
type Mesh struct {
	state watched[meshState]
}

type meshState struct {
	geometry Geometry
	name     string
	load     func(context.Context) (Geometry, error)
	// own says that nothing else has the geometry's slices, so they can be written to.
	own, edited bool
	// version counts the changes, and replaced is the last that was of the whole mesh.
	version, replaced uint64
	edits             []edit
}

// NewMesh returns a mesh with a copy of g, or the reason why g is not valid.
func NewMesh(g Geometry) (*Mesh, error) {
	m := &Mesh{}
	if err := m.SetGeometry(g); err != nil {
		return nil, err
	}
	return m, nil
}

// AdoptMesh is like [NewMesh], but keeps g's slices instead of copying them. The
// caller must not use them again.
func AdoptMesh(g Geometry) (*Mesh, error) {
	if err := g.Validate(); err != nil {
		return nil, fmt.Errorf("mesh: %w", err)
	}
	m := &Mesh{}
	m.state.value.geometry = g
	return m, nil
}

// LazyMesh returns a mesh that holds no geometry. When a scene first draws it,
// load runs in the background, and what it returns is dropped once it is on the
// GPU. Load may be called again, from any goroutine, and must not change what it
// has returned. It should give up when its context ends, since closing an engine
// waits for it. The name, usually a path, appears in errors.
func LazyMesh(name string, load func(context.Context) (Geometry, error)) *Mesh {
	m := &Mesh{}
	m.state.value = meshState{name: name, load: load}
	return m
}

// SetGeometry replaces the mesh's geometry with a copy of g. If g is not valid,
// it says why and leaves the mesh as it was.
func (m *Mesh) SetGeometry(g Geometry) error {
	if err := g.Validate(); err != nil {
		return fmt.Errorf("mesh: %w", err)
	}
	g = g.Clone()
	return m.state.try(func(s *meshState) error {
		s.replace(g)
		return nil
	})
}

// Geometry returns the mesh's geometry, whose slices are shared and must not be
// written to. For a lazy mesh ok is false: see [Mesh.Load].
func (m *Mesh) Geometry() (g Geometry, ok bool) {
	state := m.lend()
	return state.geometry, state.load == nil
}

// lend returns the state, whose slices later edits will leave alone.
func (m *Mesh) lend() (state meshState) {
	m.state.locked(func(s *meshState) { s.own, state = false, *s })
	return state
}

// Load is like Geometry, but loads a lazy mesh, afresh on each call.
func (m *Mesh) Load(ctx context.Context) (Geometry, error) {
	state := m.lend()
	if state.load == nil {
		return state.geometry, nil
	}
	g, err := state.load(ctx)
	if err == nil {
		err = g.Validate()
	}
	if err != nil {
		return Geometry{}, fmt.Errorf("mesh %q: %w", state.name, err)
	}
	return g, nil
}

// Watch calls changed after each change, on the goroutine that made it, until
// stop is called.
func (m *Mesh) Watch(changed func()) (stop func()) { return m.state.watch(changed) }

// A mesh tells apart at least leastEdits of its latest edits, and one for each verticesPerEdit, beyond
// which sending them singly would cost more than sending all of it. Older ones are merged.
const leastEdits, verticesPerEdit = 256, 256

// MeshChange brings a copy of a mesh up to date. Engines use it, and most programs need not.
type MeshChange struct {
	// Version is for the next call to [Mesh.Since].
	Version uint64
	// Lazy says that the mesh holds no geometry, and Edited that it has been changed in
	// place since it was last set.
	Lazy, Edited bool
	// Whole, if not nil, replaces the copy. Its slices are shared and must not be written to.
	Whole *Geometry
	// Otherwise the copy takes the patches, and is cut to this many vertices and indices.
	Patches           []MeshPatch
	Vertices, Indices int
}

// MeshPatch is a run of a mesh's vertices, or of its indices.
type MeshPatch struct {
	FirstVertex, FirstIndex int
	Geometry
}

// OnlyScalars reports whether the patch has scalars and nothing else, and so leaves the shape as it is.
func (p *MeshPatch) OnlyScalars() bool {
	rest := p.Geometry
	rest.Scalars = nil
	return len(p.Scalars) > 0 && rest.vertices()+len(p.Indices) == 0
}

// Apply makes the change to a copy, whose slices it writes to.
func (c *MeshChange) Apply(to *Geometry) {
	if c.Whole != nil {
		*to = c.Whole.Clone()
		return
	}
	for _, p := range c.Patches {
		to.put(p)
	}
	to.truncate(c.Vertices, c.Indices)
}

// span is a half-open range.
type span struct{ from, to int }

func (s span) empty() bool { return s.from >= s.to }

func (s span) union(other span) span {
	if s.empty() {
		return other
	}
	if other.empty() {
		return s
	}
	return span{min(s.from, other.from), max(s.to, other.to)}
}

// edit is what took a mesh to a version.
type edit struct {
	version uint64
	// scalars are the vertices of which nothing else changed.
	vertices, scalars, indices span
}

func (s *meshState) replace(g Geometry) {
	*s = meshState{geometry: g, own: true, version: s.version + 1, replaced: s.version + 1}
}

func (s *meshState) patch(p MeshPatch) {
	if !s.own {
		s.geometry, s.own = s.geometry.Clone(), true
	}
	s.geometry.put(p)
	if len(s.edits) >= max(leastEdits, len(s.geometry.Positions)/verticesPerEdit) {
		s.edits[1].vertices, s.edits[1].indices = s.edits[1].vertices.union(s.edits[0].vertices), s.edits[1].indices.union(s.edits[0].indices)
		s.edits[1].scalars = s.edits[1].scalars.union(s.edits[0].scalars)
		s.edits = s.edits[1:]
	}
	s.version++
	e := edit{version: s.version, vertices: span{p.FirstVertex, p.FirstVertex + p.vertices()}, indices: span{p.FirstIndex, p.FirstIndex + len(p.Indices)}}
	if p.OnlyScalars() {
		e.vertices, e.scalars = span{}, e.vertices
	}
	s.edits = append(s.edits, e)
}

// Since returns what has changed since the change that had this Version. For zero,
// that is the whole mesh.
func (m *Mesh) Since(version uint64) (c MeshChange) {
	m.state.locked(func(s *meshState) {
		// The zero mesh's version is 0, which callers must be able to tell from none.
		c = MeshChange{Version: s.version + 1, Lazy: s.load != nil, Edited: s.edited, Vertices: len(s.geometry.Positions), Indices: len(s.geometry.Indices)}
		if version <= s.replaced {
			c.Whole, s.own = new(s.geometry), false
			return
		}
		var vertices, scalars, indices []span
		first, _ := slices.BinarySearchFunc(s.edits, version, func(e edit, version uint64) int { return cmp.Compare(e.version, version) })
		for _, e := range s.edits[first:] {
			vertices, scalars, indices = append(vertices, e.vertices), append(scalars, e.scalars), append(indices, e.indices)
		}
		for _, run := range merged(vertices, c.Vertices) {
			c.Patches = append(c.Patches, MeshPatch{FirstVertex: run.from, Geometry: s.geometry.part(run, span{}).Clone()})
		}
		for _, run := range merged(scalars, len(s.geometry.Scalars)) {
			c.Patches = append(c.Patches, MeshPatch{FirstVertex: run.from, Geometry: Geometry{Scalars: slices.Clone(within(s.geometry.Scalars, run))}})
		}
		for _, run := range merged(indices, c.Indices) {
			c.Patches = append(c.Patches, MeshPatch{FirstIndex: run.from, Geometry: s.geometry.part(span{}, run).Clone()})
		}
	})
	return c
}

// merged returns what the spans cover below a limit, in order and apart.
func merged(spans []span, limit int) (runs []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	for _, s := range spans {
		switch s.to = min(s.to, limit); {
		case s.empty():
		case len(runs) > 0 && s.from <= runs[len(runs)-1].to:
			runs[len(runs)-1] = runs[len(runs)-1].union(s)
		default:
			runs = append(runs, s)
		}
	}
	return runs
}
