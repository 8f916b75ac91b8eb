package resources

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
)

// Mesh is a mesh on the GPU.
type Mesh struct {
	// ID is zero for the mesh of a Drawable that has none.
	ID arbiter.ID
	// Changed is the frame in which it was last loaded or edited, and zero if it cannot be drawn.
	Changed uint64
	// Fault says why it cannot be drawn, unless it just has no vertices.
	Fault    string
	Bounds   Bounds
	Topology asset.Topology
	// Faceted is a cheaper form of Vertices, which few meshes have: see [welder.weld].
	Vertices, Faceted Vertices
	// Geometry is empty for a lazy mesh. It is the asset's own, which must not be written to, unless owned.
	Geometry asset.Geometry
	Collider Collider
	// Pages, if there are any, cover the vertices in the GPU's order.
	Pages []Page
	// Gaps counts the points among Vertices that are not finite, which the vertex stage drops.
	Gaps int
	// ScalarsChanged is the last frame in which scalars were edited by themselves, which leaves Changed as it is.
	ScalarsChanged uint64
	// Room, unless nil, is a box that its entities' bounds hold too, for what a feature draws along with it.
	Room *affine.Box
	// Parts are what features have made of it.
	Parts []Part

	owned, inUse bool
}

// Part is a feature's data for one mesh. It is released with the mesh.
type Part interface{ Release(*frame.Builder) }

// PartOf returns a mesh's part of one type, or the zero value.
func PartOf[T Part](m *Mesh) (found T) {
	for _, part := range m.Parts {
		if found, ok := part.(T); ok {
			return found
		}
	}
	return found
}

// MeshHooks let a feature take part in loading and editing meshes. Either may be nil.
type MeshHooks struct {
	// Load runs in a job, beside those of other meshes, before it is bounded and packed.
	Load func(*MeshLoad)
	// Edit follows an edit that fits in the mesh's buffer. If it returns false, the mesh is loaded again.
	Edit func(*MeshEdit) bool
}

// MeshLoad is the work on one mesh that has arrived.
type MeshLoad struct {
	arbiter.Mesh
	Pool *jobs.Pool
	// Upload starts as the geometry. A feature may replace it with one that draws the same.
	Upload asset.Geometry
	// Pages and Parts go to the mesh.
	Pages []Page
	Parts []Part

	bounds          Bounds
	gaps            int
	collider        Collider
	packed, faceted Packed
}

// Mesh returns the mesh of an id, which is empty while the id is free.
func (a *Assets) Mesh(id arbiter.ID) *Mesh {
	m := arrays.At(&a.meshes, id)
	if *m == nil {
		*m = &Mesh{ID: id}
	}
	return *m
}

// LoadMeshes spawns a job that bounds and packs, in parallel, the meshes that have arrived, and uploads them in order.
func (a *Assets) LoadMeshes(c *jobs.Context, pool *jobs.Pool, hooks []MeshHooks) {
	if len(a.loads) == 0 {
		return
	}
	c.Spawn("meshes", func(*jobs.Context) error {
		// A load takes more memory than a small mesh does, so only a wave of them exists at once.
		const wave, pieces = 2048, 64
		loads := make([]MeshLoad, min(len(a.loads), wave))
		for arrived := range slices.Chunk(a.loads, wave) {
			pool.For(len(arrived), 1+len(arrived)/pieces, func(lo, hi int) {
				var w welder
				for i := lo; i < hi; i++ {
					loads[i] = MeshLoad{Mesh: arrived[i], Pool: pool}
					loads[i].run(hooks, &w)
				}
			})
			for i := range arrived {
				a.finishLoad(&loads[i])
			}
		}
		a.loads = nil
		return nil
	})
}

func (l *MeshLoad) run(hooks []MeshHooks, w *welder) {
	l.Upload = l.Geometry
	for _, h := range hooks {
		if h.Load != nil {
			h.Load(l)
		}
	}
	if l.Pages == nil && l.Edited {
		l.Pages = PagesOf(l.Upload.Positions)
	}
	if l.Pages != nil {
		l.bounds, l.gaps = enclosePages(l.Pages, len(l.Upload.Positions))
	} else {
		l.bounds, l.gaps = enclose(l.Upload.Positions)
		l.faceted = Pack(w.weld(l.Upload), false)
	}
	l.packed, l.collider = Pack(l.Upload, l.Edited), newCollider(&l.Mesh, &l.bounds)
}

func (a *Assets) finishLoad(l *MeshLoad) {
	m := a.Mesh(l.ID)
	a.BoundsChanged = a.BoundsChanged || m.inUse
	a.releaseMesh(m)
	// Even a mesh that is too large keeps its geometry, since an edit may yet make it fit.
	if m.inUse, m.Fault = true, l.Failure; !l.Lazy {
		m.Geometry = l.Geometry
	}
	switch err := l.packed.Fits(a.gpu.Limits); {
	case l.Loading:
		m.Fault = "its mesh is still loading"
	case err != nil:
		m.Fault = err.Error()
		fallthrough
	case m.Fault != "":
		a.failed[m.ID] = m.Fault
	default:
		m.Changed, m.Bounds, m.Topology, m.Collider, m.Pages, m.Parts = a.FrameNumber, l.bounds, l.Geometry.Topology, l.collider, l.Pages, l.Parts
		m.Vertices, m.Faceted, m.Gaps = l.packed.Upload(l.Edited, a.gpu), l.faceted.Upload(false, a.gpu), l.gaps
	}
}

func (a *Assets) releaseMesh(m *Mesh) {
	m.Vertices.Release(a.gpu)
	m.Faceted.Release(a.gpu)
	for _, part := range m.Parts {
		part.Release(a.gpu)
	}
	*m = Mesh{ID: m.ID}
	delete(a.failed, m.ID)
}

// MeshEdit describes an edit that has been applied to a mesh's geometry and pages.
type MeshEdit struct {
	Mesh    *Mesh
	Patches []asset.MeshPatch
	// OldCount is the number of vertices before it, and Pages lists those whose positions it changed.
	OldCount int
	Pages    []int
	// Uploaded is set by a feature that has itself written the change to the mesh's buffer.
	Uploaded bool
}

// editMesh uploads what an edit changed. If the buffer no longer suits the mesh, it has the
// mesh loaded again, with room to grow.
func (a *Assets) editMesh(change *arbiter.MeshEdit, hooks []MeshHooks) {
	m := a.Mesh(change.ID)
	if !m.owned {
		m.Geometry, m.owned = m.Geometry.Clone(), true
	}
	g, edit := &m.Geometry, &MeshEdit{Mesh: m, Patches: change.Patches, OldCount: len(m.Geometry.Positions)}
	// The first edit bounds a mesh by its pages, as a snapshot's would be.
	sameShape := m.Pages != nil && change.Vertices == len(g.Positions) && change.Indices == len(g.Indices) &&
		!slices.ContainsFunc(change.Patches, func(p asset.MeshPatch) bool { return !p.OnlyScalars() })
	change.Apply(g)
	fits := m.Vertices.takes(g, edit.Patches)
	if fits {
		edit.Pages = m.updatePages(edit)
	}
	if !fits || slices.ContainsFunc(hooks, func(h MeshHooks) bool { return h.Edit != nil && !h.Edit(edit) }) {
		// The upload reads this geometry later, so the next edit will copy it again.
		a.loads = append(a.loads, arbiter.Mesh{ID: m.ID, Geometry: *g, Edited: true})
		return
	}
	for i := 0; i < len(edit.Patches) && !edit.Uploaded; i++ {
		m.Vertices.Overwrite(&edit.Patches[i], a.gpu)
	}
	if slices.ContainsFunc(edit.Patches, func(p asset.MeshPatch) bool { return p.OnlyScalars() }) {
		m.ScalarsChanged = a.FrameNumber
	}
	if sameShape {
		a.texturesChanged = a.FrameNumber
		return
	}
	m.Faceted.Release(a.gpu)
	m.Vertices.Count = uint32(cmp.Or(len(g.Indices), len(g.Positions)))
	m.Bounds, m.Gaps = enclosePages(m.Pages, len(g.Positions))
	m.Changed, a.BoundsChanged = a.FrameNumber, true
	m.Collider.edit(g, edit.Patches)
}
