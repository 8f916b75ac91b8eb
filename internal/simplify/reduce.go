package simplify

import (
	"context"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// Goal is what [Reduce] aims for.
type Goal struct {
	// Keep is the share of the primitives to keep, and Tolerance how far the surface may stray for
	// that, as a share of the mesh's diagonal.
	Keep, Tolerance float64
	// Pinned are positions that must stay.
	Pinned map[mgl32.Vec3]bool
}

// Reduce returns valid geometry with fewer triangles or points, or as it is if it cannot do with
// fewer. It fails only if the context ends.
func Reduce(ctx context.Context, g *asset.Geometry, goal Goal, pool *jobs.Pool) (asset.Geometry, error) {
	wanted := max(int(math.Round(goal.Keep*float64(g.Primitives()))), 1)
	switch {
	case g.Topology == asset.Lines || wanted >= g.Primitives():
		return *g, nil
	case g.Topology == asset.Points:
		return thinPoints(g, wanted), nil
	}
	r := reducer{builder{ctx: ctx, pool: pool}, goal}
	root := r.prepare(g)
	p := r.reduce(&root, goal.Keep)
	if p.triangles() == 0 || p.triangles() == g.Primitives() {
		return *g, context.Cause(ctx)
	}
	return r.source.geometry(p), context.Cause(ctx)
}

type reducer struct {
	builder
	Goal
}

// reduce returns a part with a share of its triangles. Its children do most of the work, in
// parallel, but leave it enough to choose where the last triangles are best spent.
func (r *reducer) reduce(part *Part, share float64) *patch {
	const leeway = 1.5
	if r.ctx.Err() != nil {
		return &patch{}
	}
	p := r.gather(part, func(child *Part) *patch { return r.reduce(child, r.Keep*leeway) })
	for i := 0; len(r.Pinned) > 0 && i < len(p.points); i++ {
		p.points[i].locked = p.points[i].locked || r.Pinned[r.source.Positions[p.points[i].vertex]]
	}
	wanted := int(share * float64(part.Count/3))
	if p.triangles() <= wanted {
		return p
	}
	c := newCollapser(p, r.source)
	c.mostCost = float32(4 * r.Tolerance * r.Tolerance) // in radii, squared
	for before := math.MaxInt; c.triangles() < before && c.triangles() > wanted && r.ctx.Err() == nil; {
		before = c.triangles()
		c.collapse(max(wanted, before/2))
	}
	return c.fitted()
}

// thinPoints keeps one from each of some equal runs. Which one varies, or a scanner's rows would show.
func thinPoints(g *asset.Geometry, wanted int) asset.Geometry {
	kept, count := make([]uint32, wanted), int64(g.Primitives())
	for i := range kept {
		from, to := int64(i)*count/int64(wanted), int64(i+1)*count/int64(wanted)
		if kept[i] = uint32(from + int64(mix(uint32(i)))%(to-from)); len(g.Indices) > 0 {
			kept[i] = g.Indices[kept[i]]
		}
	}
	thinned := pickVertices(g, kept, kept)
	thinned.Topology, thinned.Positions = asset.Points, pick(g.Positions, kept)
	return thinned
}
