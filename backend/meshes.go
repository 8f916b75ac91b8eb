package backend

import (
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// stillLoading is the one fault of a mesh that is no problem.
const stillLoading = "its mesh is still loading"

// mesh is a mesh on the GPU.
type mesh struct {
	inUse bool
	// loaded is when, by the assets' clock.
	loaded   uint64
	shape    shape
	topology asset.Topology
	// facets is a cheaper form of full, which few meshes have: see [weldFacets]. Pairs
	// are indexed lines written out, as thick ones need.
	full, facets, pairs vertices
	// geometry is empty for a lazy mesh. It is the asset's own, unless copied.
	geometry asset.Geometry
	copied   bool
	hull     hull
	reach    reach
	// pages cover the vertices of a cloud or of an edited mesh, as the GPU has them.
	pages []page
	// cloud says that it may be thinned, and sorted that its points have left their pages.
	cloud, sorted bool
}

func (m *mesh) verticesFor(job *shader.Job, limits frame.Limits, out *Output) *vertices {
	switch {
	case job.Thick && m.full.indexed:
		if m.pairs.buffer == 0 {
			p := pack(gathered(&m.geometry, m.geometry.Indices, nil), false)
			m.pairs = p.upload(p.room(m.pages != nil, limits), out)
		}
		return &m.pairs
	case m.facets.buffer != 0 && job.Linked.BuiltIn() && !job.Textured():
		return &m.facets
	}
	return &m.full
}

// shape is a mesh's bounding sphere in its own space.
type shape struct {
	center mgl64.Vec3
	radius float64
	// solid is false when there is nothing to draw.
	solid bool
	// offCenter says that center is not zero.
	offCenter bool
	// half is the size of the box around it, from the center.
	half mgl32.Vec3
}

func shapeWithin(bounds asset.Bounds, radius float64) shape {
	return shape{bounds.Center(), radius, true, bounds.Center() != mgl64.Vec3{}, affine.Narrow(bounds.Size().Mul(0.5))}
}

// meshLoad is one job: a mesh that has arrived, and what the job makes of it.
type meshLoad struct {
	arbiter.Mesh
	pool *jobs.Pool
	// made lacks its vertices.
	made         mesh
	full, facets packed
}

func (b *Backend) loadMeshes(c *jobs.Context) error {
	a := &b.assets
	if len(a.arrived) == 0 {
		a.updateLooks()
		return nil
	}
	loads := make([]*jobs.Task, len(a.arrived))
	for i, l := range a.arrived {
		l.pool = b.pool
		loads[i] = c.Spawn("mesh", l.run)
	}
	c.Spawn("upload", func(*jobs.Context) error {
		for _, l := range a.arrived {
			a.remeshed = a.remeshed || slot(&a.meshes, l.ID).inUse
			a.upload(l, b.out)
			// The scheduler keeps a job's body, and so l, until it reuses the record.
			*l = meshLoad{}
		}
		a.arrived = nil
		a.updateLooks()
		return nil
	}, loads...)
	return nil
}

func (l *meshLoad) run(*jobs.Context) error {
	g, m := l.Geometry, &l.made
	if !l.Lazy {
		m.geometry = g
	}
	if len(g.Indices) > 0 && (g.Topology == asset.Points || g.Topology == asset.Lines && l.Lazy) {
		g = gathered(&g, g.Indices, l.pool)
	}
	m.topology, m.cloud, m.reach = g.Topology, isCloud(&g), reachOf(&g)
	switch m.sorted = m.cloud && !l.Edited; {
	case m.sorted:
		g, m.pages = sortCloud(&g, l.pool)
	case l.Edited:
		m.pages = pagesOf(g.Positions)
		if m.cloud {
			g = gathered(&g, scatterPages(nil, m.pages), l.pool)
		}
	default:
		m.shape, l.facets = enclose(g.Positions), pack(weldFacets(g), false)
	}
	if m.pages != nil {
		m.shape = enclosePages(m.pages)
	}
	l.full, m.hull = pack(g, l.Edited), newHull(&l.Mesh, &m.shape)
	return nil
}

func enclose(positions []mgl32.Vec3) shape {
	if len(positions) == 0 {
		return shape{}
	}
	bounds := boxOf(positions).bounds()
	center, farthest := bounds.Center(), 0.0
	for _, p := range positions {
		offset := affine.Widen(p).Sub(center)
		farthest = max(farthest, offset.Dot(offset))
	}
	return shapeWithin(bounds, math.Sqrt(farthest))
}

func (a *assets) upload(l *meshLoad, out *Output) {
	a.releaseMesh(l.ID, out)
	m := &a.meshes[l.ID]
	if err := l.full.fits(a.limits); err != nil {
		l.Failure = err.Error()
	}
	if l.Loading {
		l.Failure = stillLoading
	}
	if l.Failure != "" {
		// An edit may yet make it fit.
		m.inUse, m.geometry, a.meshFaults[l.ID] = true, l.made.geometry, l.Failure
		return
	}
	*m = l.made
	m.inUse, m.loaded, m.full, m.facets = true, a.clock, l.full.upload(l.full.room(l.Edited, a.limits), out), l.facets.upload(1, out)
}

func (a *assets) releaseMesh(id arbiter.ID, out *Output) {
	m := slot(&a.meshes, id)
	m.full.release(out)
	m.facets.release(out)
	m.pairs.release(out)
	*m = mesh{}
	delete(a.meshFaults, id)
}
