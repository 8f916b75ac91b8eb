// Package detail is the feature that draws a mesh with as few triangles as a view can do with. What
// it picks depends only on the mesh and on the whole picture's camera, so every machine picks alike.
package detail

import (
	"cmp"
	"context"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/simplify"
	"github.com/diorama3d/diorama/jobs"
)

const (
	// fewestTriangles is the least that a mesh needs for levels to repay their draws.
	fewestTriangles = 64
	// Making levels takes about as long as drawing a mesh fewUses times. A single still goes without
	// those of meshes that it uses less, unless they have under stillTriangles between them.
	fewUses, stillTriangles = 4, 20_000
)

// source is the part of a mesh that can have levels. They are made when a view first wants them.
type source struct {
	// mesh is nil once they are made, or if they never will be.
	mesh      *arbiter.Mesh
	triangles int
	lazy      bool
	// ordered is the last frame in which a material relied on the order of its triangles.
	ordered uint64

	// job makes built in the background, unless it is nil.
	job   *jobs.Job
	built *simplify.Hierarchy
	// root is nil until the mesh has its pieces.
	root *part
	// empty is a piece with no triangles, which caps go with.
	empty uint32
}

func (s *source) Release(*frame.Builder) {
	if s.job != nil {
		s.job.Cancel()
	}
}

type detail struct {
	tree    *rendertree.Tree
	assets  *resources.Assets
	layout  *targets.Layout
	gpu     *frame.Builder
	cache   *Cache
	request *feature.Request

	// choosers is indexed by view. Choose is its method, bound once so that no frame allocates.
	choosers []chooser
	choose   func(*views.RenderView)
	// arrived are this frame's lazy meshes, wanted those whose levels it lacks, and running the jobs that have yet to end.
	arrived, wanted []*resources.Mesh
	running         []*jobs.Job
	// sparing says that meshes with few uses go without.
	sparing bool
}

// New returns the feature. The cache may be nil.
func New(tree *rendertree.Tree, assets *resources.Assets, layout *targets.Layout, gpu *frame.Builder, cache *Cache, request *feature.Request) feature.Feature {
	d := &detail{tree: tree, assets: assets, layout: layout, gpu: gpu, cache: cache, request: request}
	d.choose = func(v *views.RenderView) { d.choosers[v.Index].run(d, v) }
	return feature.Feature{
		Apply:  d.noteLazy,
		Meshes: resources.MeshHooks{Load: load, Edit: d.edit},
		Select: d.selectLevels,
		Close:  d.close,
	}
}

// load passes over a mesh that keeps changing, whose levels would never repay their making.
func load(l *resources.MeshLoad) {
	if g := &l.Geometry; g.Topology == asset.Triangles && g.Primitives() >= fewestTriangles && !l.Edited && !l.Restless {
		l.Parts = append(l.Parts, &source{mesh: new(l.Mesh), triangles: g.Primitives(), lazy: l.Lazy})
	}
}

func (d *detail) edit(e *resources.MeshEdit) bool {
	e.Mesh.Parts = slices.DeleteFunc(e.Mesh.Parts, func(p resources.Part) bool {
		switch p.(type) {
		case *source, *resources.Pieces:
			p.Release(d.gpu)
			return true
		}
		return false
	})
	return true
}

// noteLazy lists the lazy meshes, whose levels are made at once so that their geometry can be dropped.
func (d *detail) noteLazy(b *arbiter.Batch) {
	for i := range b.Assets.Meshes {
		if m := &b.Assets.Meshes[i]; m.Lazy {
			d.arrived = append(d.arrived, d.assets.Mesh(m.ID))
		}
	}
}

// selectLevels chooses for every view, makes the levels that were lacking, and chooses again where they were.
func (d *detail) selectLevels(all []*views.RenderView) {
	d.choosers, d.sparing = arrays.Lengthened(d.choosers, len(all)), d.layout.Plan.SingleStill && d.seldomUsed() > stillTriangles
	for i := range all {
		d.choosers[i].wanted, d.choosers[i].done = d.choosers[i].wanted[:0], false
	}
	d.findOrdered(all)
	views.Each(d.tree.Pool, all, d.choose)

	d.wanted = append(d.wanted[:0], d.arrived...)
	for i := range all {
		d.wanted = append(d.wanted, d.choosers[i].wanted...)
	}
	if d.makeWanted(); len(d.wanted) > 0 {
		views.Each(d.tree.Pool, all, d.choose)
	}
}

// findOrdered marks the large meshes that some material blends, or draws over itself. Their parts
// would be in another order. They stay whole for every material, so that one can lie on another.
func (d *detail) findOrdered(all []*views.RenderView) {
	isLarge := func(id arbiter.ID) bool { return d.tree.Drawables[id].Mesh.Vertices.Count > 3*simplify.PartTriangles }
	if !slices.ContainsFunc(all, func(v *views.RenderView) bool { return slices.ContainsFunc(v.Drawables, isLarge) }) {
		return
	}
	for id := range d.tree.Drawables {
		drawable := &d.tree.Drawables[id]
		if drawable.Users() == 0 || !isLarge(arbiter.ID(id)) {
			continue
		}
		ordered := drawable.Material.AlphaMode == asset.Blend
		for pass := range drawable.Material.AllPasses() {
			ordered = ordered || pass.State.DepthWrite == asset.Off || pass.State.DepthTest == asset.Always
		}
		if s := resources.PartOf[*source](drawable.Mesh); s != nil && ordered {
			s.ordered = d.assets.FrameNumber
		}
	}
}

// seldomUsed counts the triangles of the meshes that have few uses.
func (d *detail) seldomUsed() (triangles int) {
	for i := range d.tree.Drawables {
		if drawable := &d.tree.Drawables[i]; drawable.Users() > 0 && drawable.Users() < fewUses {
			if s := resources.PartOf[*source](drawable.Mesh); s != nil {
				triangles += s.triangles
			}
		}
	}
	return triangles
}

func (d *detail) makeWanted() {
	slices.SortFunc(d.wanted, func(a, b *resources.Mesh) int { return cmp.Compare(a.ID, b.ID) })
	d.wanted = slices.DeleteFunc(slices.Compact(d.wanted), func(m *resources.Mesh) bool {
		s := resources.PartOf[*source](m)
		if s != nil && s.lazy && d.layout.Plan.SingleStill {
			s.mesh = nil
		}
		return s == nil || s.mesh == nil
	})
	if d.running = slices.DeleteFunc(d.running, ended); !d.request.Hurry && len(d.wanted) > 0 {
		ctx := cmp.Or(d.request.Context, context.Background())
		d.tree.Pool.For(len(d.wanted), 1, func(lo, hi int) {
			for _, m := range d.wanted[lo:hi] {
				resources.PartOf[*source](m).await(ctx, d.cache, d.tree.Pool)
			}
		})
	}
	for _, m := range d.wanted {
		switch s := resources.PartOf[*source](m); {
		case s.job != nil && !ended(s.job):
		case s.built != nil:
			d.adopt(m, s)
		case s.job == nil && d.request.Hurry:
			d.start(s)
		}
	}
	d.arrived = slices.DeleteFunc(d.arrived, func(m *resources.Mesh) bool {
		s := resources.PartOf[*source](m)
		return s == nil || s.mesh == nil
	})
}

// await makes the levels, unless the context ends first.
func (s *source) await(ctx context.Context, cache *Cache, pool *jobs.Pool) {
	if s.job == nil {
		s.built = cache.get(ctx, s.mesh, pool)
	} else {
		parallel.Await(ctx, s.job.Done())
	}
}

// start makes the levels on one goroutine, which leaves the pool's workers to the frames.
func (d *detail) start(s *source) {
	mesh := s.mesh
	s.job = d.tree.Pool.Background(context.Background(), "detail", 0, func(ctx context.Context) error {
		s.built = d.cache.get(ctx, mesh, nil)
		return nil
	})
	d.running = append(d.running, s.job)
}

func ended(job *jobs.Job) bool {
	select {
	case <-job.Done():
		return true
	default:
		return false
	}
}

func (d *detail) adopt(m *resources.Mesh, s *source) {
	pieces := &resources.Pieces{List: make([]resources.Piece, 1), Indices: s.built.Indices}
	s.root = new(newPart(&s.built.Root, pieces, true))
	s.empty, pieces.List = uint32(len(pieces.List)), append(pieces.List, resources.Piece{})
	if s.mesh, s.built, s.job, m.Parts = nil, nil, nil, append(m.Parts, pieces); s.lazy {
		pieces.UploadAll(d.gpu)
	}
}

func (d *detail) close() {
	for _, job := range d.running {
		job.Cancel()
	}
	for _, job := range d.running {
		<-job.Done()
	}
}
