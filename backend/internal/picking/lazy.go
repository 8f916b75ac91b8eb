package picking

import (
	"cmp"
	"container/list"
	"context"
	"errors"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
)

// lazyBudget is about how many bytes the lazy meshes that are kept for picks may take, with their trees.
const lazyBudget = 256 << 20

// longestStay is in rounds, which are frames that had rays.
const longestStay = 256

// lazyMeshes keeps the geometry of the lazy meshes that rays have met most recently. Those that are in
// use stay whatever their size, or rays that come in every update would load them every time.
type lazyMeshes struct {
	// recent holds each [loaded] that has a mesh, the latest first.
	recent list.List
	// budget is lazyBudget while it is zero.
	bytes, budget int
	// frame is that of the latest round.
	round, frame uint64
	// coming is the one that is loading in the background, if any.
	coming *loading
	// barred says that none may be loaded, and missed that a ray then wanted one.
	barred, missed bool
}

// loaded is the part of a lazy mesh that a pick has asked for.
type loaded struct {
	keeper *lazyMeshes
	// mesh has only a geometry and a collider. It is nil unless it is kept.
	mesh  *resources.Mesh
	place *list.Element
	bytes int
	// round is the last in which a ray met it, and stay how many more it is sure to be kept for.
	round, stay uint64
	// closed says that its loader failed, or that the mesh is gone.
	closed bool
}

// loading is one call of a loader.
type loading struct {
	into     *loaded
	loader   arbiter.Loader
	topology asset.Topology
	job      *jobs.Job

	// These may be read once the job has ended.
	mesh   *resources.Mesh
	bytes  int
	failed bool
	ended  atomic.Bool
}

// Release drops the geometry for good.
func (l *loaded) Release(*frame.Builder) {
	l.closed = true
	l.drop()
}

func (l *loaded) drop() {
	if l.mesh != nil {
		l.keeper.recent.Remove(l.place)
		l.keeper.bytes, l.mesh = l.keeper.bytes-l.bytes, nil
	}
}

// begin precedes each pick and raycast.
func (k *lazyMeshes) begin(frame uint64) {
	if k.barred, k.missed = false, false; frame != k.frame {
		k.frame, k.round = frame, k.round+1
	}
	if k.coming != nil && k.coming.over() {
		k.await(context.Background())
	}
	k.trim()
}

func (k *lazyMeshes) trim() {
	for k.bytes > cmp.Or(k.budget, lazyBudget) {
		oldest, _ := k.recent.Back().Value.(*loaded)
		if oldest.round+oldest.stay >= k.round {
			return
		}
		oldest.drop()
	}
}

// load returns a mesh with the geometry of a lazy one or, if that cannot be had, the lazy one itself.
func (k *lazyMeshes) load(rules *arbiter.PickRules, pool *jobs.Pool, lazy *resources.Mesh) *resources.Mesh {
	l := resources.PartOf[*loaded](lazy)
	if l == nil {
		l = &loaded{keeper: k}
		lazy.Parts = append(lazy.Parts, l)
	}
	ctx := cmp.Or(rules.Context, context.Background())
	switch {
	case l.closed:
	case l.mesh != nil:
		l.round = k.round
		k.recent.MoveToFront(l.place)
	case k.barred:
		k.missed = true
	case rules.Loaded != nil:
		if k.coming == nil {
			k.coming = l.from(lazy)
			k.coming.start(ctx, pool, rules.Loaded)
		}
	case k.coming != nil && k.coming.into == l:
		k.await(ctx)
	default:
		call := l.from(lazy)
		call.run(ctx)
		k.keep(call)
	}
	return cmp.Or(l.mesh, lazy)
}

// await keeps what the background has loaded, unless the context ends first.
func (k *lazyMeshes) await(ctx context.Context) {
	call := k.coming
	if panicked := (*jobs.PanicError)(nil); errors.As(call.job.Wait(ctx), &panicked) {
		k.coming = nil
		panic(panicked)
	}
	if call.over() {
		k.coming = nil
		k.keep(call)
	}
}

func (k *lazyMeshes) keep(call *loading) {
	l := call.into
	if l.closed = l.closed || call.failed; l.closed || call.mesh == nil {
		return
	}
	l.mesh, l.bytes, l.round, l.place = call.mesh, call.bytes, k.round, k.recent.PushFront(l)
	// Rays that take turns, as labels' do, come back to it after more rounds than one.
	l.stay = min(max(4*l.stay, 1), longestStay)
	k.bytes += l.bytes
	k.trim()
}

func (l *loaded) from(lazy *resources.Mesh) *loading {
	return &loading{into: l, loader: lazy.Collider.Loader, topology: lazy.Topology}
}

func (c *loading) run(ctx context.Context) {
	if g, ok := c.loader.Load(ctx); ok && g.Topology == c.topology {
		c.mesh, c.bytes = forPicking(g)
	} else {
		c.failed = ctx.Err() == nil
	}
}

func (c *loading) start(ctx context.Context, pool *jobs.Pool, ended func()) {
	// Someone is pointing at it, so it goes before the meshes that are yet to be drawn.
	const priority = 1
	c.job = pool.Background(ctx, "load for picks", priority, func(ctx context.Context) error {
		defer ended()
		defer c.ended.Store(true)
		if c.run(ctx); c.mesh != nil {
			c.mesh.Collider.Prepare()
		}
		return nil
	})
}

// over is also true of a job that will never start.
func (c *loading) over() bool {
	select {
	case <-c.job.Done():
		return true
	default:
		return c.ended.Load()
	}
}

// forPicking returns a mesh with what picks read of a geometry, and about how many bytes that takes.
func forPicking(g asset.Geometry) (*resources.Mesh, int) {
	// These are the bytes of a tree for each corner of a primitive, and of a mesh with nothing in it.
	const treeBytes, emptyBytes = 6, 2048
	g.Normals, g.Tangents = nil, nil
	bytes := emptyBytes + 12*len(g.Positions) + 8*(len(g.UVs[0])+len(g.UVs[1])+len(g.Joints)) + 16*(len(g.Colors)+len(g.Weights)) +
		36*len(g.Targets)*len(g.Positions) + 4*(len(g.Indices)+len(g.Scalars)) + treeBytes*cmp.Or(len(g.Indices), len(g.Positions))
	return &resources.Mesh{Geometry: g, Topology: g.Topology, Collider: resources.ColliderOf(&g)}, bytes
}
