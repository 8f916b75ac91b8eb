package simplify

import (
	"context"
	"math"
	"sort"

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
	p := r.reduce(r.prepare(g), wanted)
	if p.triangles() == 0 || p.triangles() == g.Primitives() {
		return *g, context.Cause(ctx)
	}
	return r.source.geometry(p), context.Cause(ctx)
}

type reducer struct {
	builder
	Goal
}

// reduce works on the parts side by side, until the seams between them would take too many of the
// triangles that are left, and then on the whole.
func (r *reducer) reduce(root Part, wanted int) *patch {
	const mostInParts = 5
	parts, own := leavesOf(&root), func(leaf *Part) *patch { return r.gather(leaf, nil) }
	if len(parts) == 1 {
		return r.collapse(parts, wanted, own)[0]
	}
	first := max(wanted, root.Count/3/mostInParts)
	whole := r.source.join(r.collapse(parts, first, own))
	if first == wanted {
		return whole
	}
	r.source.lock(whole, 0, root.Count)
	return r.collapse([]*Part{&root}, wanted, func(*Part) *patch { return whole })[0]
}

func leavesOf(part *Part) (leaves []*Part) {
	if len(part.Children) == 0 {
		return []*Part{part}
	}
	for i := range part.Children {
		leaves = append(leaves, leavesOf(&part.Children[i])...)
	}
	return leaves
}

func (r *reducer) each(count int, do func(i int)) {
	r.pool.For(count, 1, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			do(i)
		}
	})
}

// collapse returns the parts' patches with about this many triangles between them.
func (r *reducer) collapse(parts []*Part, wanted int, patchOf func(*Part) *patch) []*patch {
	all := make([]*collapser, len(parts))
	r.each(len(all), func(i int) {
		p := patchOf(parts[i])
		for n := 0; len(r.Pinned) > 0 && n < len(p.points); n++ {
			p.points[n].locked = p.points[n].locked || r.Pinned[r.source.Positions[p.points[n].vertex]]
		}
		all[i] = newCollapser(p, r.source)
		all[i].mostCost = float32(4*r.Tolerance*r.Tolerance) * r.source.shapeWeight() // in radii, squared
	})
	for before := math.MaxInt; trianglesOf(all) < before && r.ctx.Err() == nil; {
		before = trianglesOf(all)
		r.halve(all, max(wanted, before/2))
	}
	patches := make([]*patch, len(all))
	r.each(len(all), func(i int) { patches[i] = all[i].fitted() })
	return patches
}

func trianglesOf(all []*collapser) (sum int) {
	for _, c := range all {
		sum += c.triangles()
	}
	return sum
}

// halve is [collapser.reduce] for several at once. Each pass makes the moves that are cheapest
// among them all, so that the triangles are left where they are needed.
func (r *reducer) halve(all []*collapser, triangles int) {
	for _, c := range all {
		c.forgetRefusals()
	}
	for pass := 0; pass < mostPasses && trianglesOf(all) > triangles+triangles/32 && r.ctx.Err() == nil; pass++ {
		r.each(len(all), func(i int) { all[i].rank() })
		wanted := (trianglesOf(all) - triangles + 1) / 2
		counts, total := cheapestOf(all, triesFor(wanted, pass, trianglesOf(all)))
		if total == 0 {
			return
		}
		r.each(len(all), func(i int) {
			if counts[i] > 0 {
				all[i].tryCheapest(counts[i], int(math.Ceil(float64(wanted)*float64(counts[i])/float64(total))))
			}
		})
	}
}

// cheapestOf returns how many of each one's moves are among about this many of the cheapest.
func cheapestOf(all []*collapser, most int) (counts []int, total int) {
	under := func(c *collapser, step int) int {
		return sort.Search(len(c.ranked), func(i int) bool { return int(c.ranked[i]>>(64-costBits)) >= step })
	}
	allUnder := func(step int) (sum int) {
		for _, c := range all {
			sum += under(c, step)
		}
		return sum
	}
	// They share out the step of cost that the last move is in.
	step := sort.Search(1<<costBits, func(step int) bool { return allUnder(step+1) >= most })
	share := float64(most-allUnder(step)) / float64(max(allUnder(step+1)-allUnder(step), 1))
	for _, c := range all {
		count := under(c, step) + int(math.Ceil(share*float64(under(c, step+1)-under(c, step))))
		counts, total = append(counts, min(count, len(c.ranked))), total+count
	}
	return counts, total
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
