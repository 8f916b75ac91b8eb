package picking

import (
	"cmp"
	"container/list"
	"context"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/frame"
)

// lazyBudget is about how many bytes the lazy meshes that are kept for picks may take, with their trees.
const lazyBudget = 256 << 20

// lazyMeshes keeps the geometry of the lazy meshes that rays have met most recently.
type lazyMeshes struct {
	// recent holds each [loaded] that has a mesh, the latest first.
	recent list.List
	// budget is lazyBudget while it is zero.
	bytes, budget int
}

// loaded is the part of a lazy mesh that a pick has asked for.
type loaded struct {
	keeper *lazyMeshes
	// mesh has only a geometry and a collider. It is nil unless it is kept.
	mesh   *resources.Mesh
	place  *list.Element
	bytes  int
	failed bool
}

// Release drops the geometry.
func (l *loaded) Release(*frame.Builder) {
	if l.mesh != nil {
		l.keeper.recent.Remove(l.place)
		l.keeper.bytes, l.mesh = l.keeper.bytes-l.bytes, nil
	}
}

// load returns a mesh with the geometry of a lazy one or, if that cannot be had, the lazy one itself. The context may be nil.
func (k *lazyMeshes) load(ctx context.Context, lazy *resources.Mesh) *resources.Mesh {
	l := resources.PartOf[*loaded](lazy)
	switch {
	case l == nil:
		l = &loaded{keeper: k}
		lazy.Parts = append(lazy.Parts, l)
	case l.failed:
		return lazy
	case l.mesh != nil:
		k.recent.MoveToFront(l.place)
		return l.mesh
	}
	ctx = cmp.Or(ctx, context.Background())
	g, ok := lazy.Collider.Loader.Load(ctx)
	if !ok || g.Topology != lazy.Topology {
		l.failed = ctx.Err() == nil
		return lazy
	}
	l.mesh, l.bytes = forPicking(g)
	for k.bytes += l.bytes; k.recent.Len() > 0 && k.bytes > cmp.Or(k.budget, lazyBudget); {
		oldest, _ := k.recent.Back().Value.(*loaded)
		oldest.Release(nil)
	}
	l.place = k.recent.PushFront(l)
	return l.mesh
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
