package tiles

import (
	"math"
	"math/bits"

	"github.com/diorama3d/diorama/terrain/internal/heightfield"
)

const (
	// lookAhead is how much earlier than it is needed a tile in view is loaded.
	lookAhead = 1.25
	// When the cache is too small, detail falls by one factor until it fits, and rises by
	// the other while the cache has this share to spare. Morphing hides such small steps.
	coarsen, refine, roomy = 0.97, 1.01, 0.85
	// Ground that is out of view casts its shadows with cells of this many of a map's texels.
	casterTexels = 16
	// Their detail falls first, and faster than the rest.
	coarsenCasters = 0.8
)

// node is a quad in a viewer's tree.
type node struct {
	tile     *tile
	quadrant uint8
	// forced has a bit for each corner that must take its parent's shape, to meet a coarser quad.
	forced uint8
	// spared says that it was left whole, since no view needs more.
	spared bool
	// children is the first of four nodes, or zero for a leaf.
	children int32
	// seen has a bit for each view that may see it, and inside for each that frames all of it.
	seen, inside uint64
}

func (n *node) quad() *quad { return &n.tile.quads[n.quadrant] }

// choose builds each viewer's tree from the tiles that are ready, and acquires those that
// it wants. It goes level by level, so a small cache is spent on the coarse ones, and is
// shared fairly.
func (g *ground) choose() {
	g.releaseAll()
	g.splitForCasters = false
	for _, root := range g.roots {
		g.hold(root, true)
	}
	for i := range g.viewers {
		v := &g.viewers[i]
		g.hover(v)
		v.nodes, v.next = v.nodes[:0], 0
		clear(v.stalling)
		for _, root := range g.roots {
			v.grow(root, 1<<len(v.views)-1, 0)
		}
	}
	for range g.Finest + 1 {
		for i := range g.viewers {
			v := &g.viewers[i]
			v.stalled, v.stalling = v.stalling, v.stalled
			clear(v.stalling)
			for end := len(v.nodes); v.next < end; v.next++ {
				g.visit(v, v.next)
			}
		}
	}
}

func (v *viewer) grow(t *tile, seen, inside uint64) {
	for q := range uint8(4) {
		v.nodes = append(v.nodes, node{tile: t, quadrant: q, seen: seen, inside: inside})
	}
}

func (g *ground) visit(v *viewer, at int) {
	n := &v.nodes[at]
	t, q := n.tile, n.quad()
	if !q.exists {
		n.seen = 0
		return
	}
	for corner := 0; corner < 4 && len(v.stalled) > 0; corner++ {
		if v.stalled[g.point(n, corner&1, corner>>1, 1)] {
			n.forced |= 1 << corner
		}
	}
	if t.Level == g.Finest || v.sidesTo(t, int(n.quadrant)) >= v.split {
		g.cull(v, n, &q.drawn)
		return
	}
	// The ground under the viewer gives its height, whichever way it looks.
	if g.cull(v, n, &q.deep); !g.wantsFiner(v, n) && !g.isUnder(v, n) {
		n.spared = true
		return
	}
	if child := g.acquire(t, int(n.quadrant), true); child != nil && n.forced == 0 {
		n.children = int32(len(v.nodes))
		v.grow(child, n.seen, n.inside)
		return
	}
	// The finer quads that touch this one must not split either, or they would be two levels apart.
	for i := range 9 {
		v.stalling[g.point(n, i%3, i/3, 2)] = true
	}
}

// wantsFiner reports whether a view that sees a quad needs its children. A sun's maps reach far
// on all sides, and would fill the cache. In the viewer's whole picture they must match the ground
// that is seen, in every crop, so they give way there only when the cache is short.
func (g *ground) wantsFiner(v *viewer, n *node) bool {
	texel := math.Inf(1)
	for left := n.seen; left != 0; left &= left - 1 {
		texel = min(texel, v.views[bits.TrailingZeros64(left)].texel)
	}
	if texel == 0 || n.seen == 0 {
		return n.seen != 0
	}
	share := 1 / g.casters
	if shown, _ := v.whole.frames(&n.quad().deep.Box); shown {
		share--
	}
	wanted := heightfield.Stride*g.Spacing(n.tile.Level) > casterTexels*share*texel
	g.splitForCasters = g.splitForCasters || wanted
	return wanted
}

// point names the place that is x and y steps into a quad, whose side has this many.
func (g *ground) point(n *node, x, y, steps int) [3]int32 {
	r := n.tile.Quadrant(int(n.quadrant))
	c := g.Cube(r.Face, r.Level, float64(r.X+x*r.Cells/steps), float64(r.Y+y*r.Cells/steps)).Mul(float64(steps))
	return [3]int32{int32(c[0]), int32(c[1]), int32(c[2])}
}

func (g *ground) isUnder(v *viewer, n *node) bool {
	if v.eye.Orthographic || n.tile.Face != v.foot.Face {
		return false
	}
	r := n.tile.Quadrant(int(n.quadrant))
	x, y := g.Nearest(v.foot, r.Level)
	return int(x) >= r.X && int(x) < r.X+r.Cells && int(y) >= r.Y && int(y) < r.Y+r.Cells
}

func (g *ground) cull(v *viewer, n *node, b *bound) {
	for left := n.seen; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		view, bit := &v.views[i], uint64(1)<<i
		some, all := !view.pastHorizon(b), false
		if some && n.inside&bit == 0 {
			some, all = view.frames(&b.Box)
		}
		if !some {
			n.seen &^= bit
		} else if all {
			n.inside |= bit
		}
	}
}

// prefetch fills spare slots with what a step forward or a turn of the head would need.
func (g *ground) prefetch() {
	for i := range g.viewers {
		v := &g.viewers[i]
		for j := range v.nodes {
			switch n := &v.nodes[j]; {
			case n.children != 0:
			case n.seen != 0 && !n.spared:
				g.anticipate(v, n.tile, int(n.quadrant), lookAhead*v.split)
			case !v.eye.Orthographic:
				g.anticipate(v, n.tile, int(n.quadrant), 1)
			}
		}
	}
}

func (g *ground) anticipate(v *viewer, t *tile, quadrant int, sides float64) {
	if t.Level == g.Finest || !t.quads[quadrant].exists || v.sidesTo(t, quadrant) >= sides {
		return
	}
	if child := g.acquire(t, quadrant, false); child != nil && !v.eye.Orthographic {
		for q := range child.quads {
			g.anticipate(v, child, q, 1)
		}
	}
}

// fit moves the detail a step towards what the cache can hold, after a choice, and reports
// whether it did. Once it has fallen it rises only for a changed view, so that it settles.
func (g *ground) fit() bool {
	spare := !g.tight && len(g.pending) < mostJobs && float64(g.acquired) < roomy*float64(len(g.slots))
	switch {
	case g.refused && g.splitForCasters:
		g.tight, g.casters = true, g.casters*coarsenCasters
		return true
	case g.refused:
		g.tight = true
		for i := range g.viewers {
			if g.viewers[i].split > leastSplit {
				g.detail *= coarsen
				return true
			}
		}
	case spare && g.detail < 1:
		g.detail = min(1, g.detail*refine)
		return true
	case spare && g.casters < 1:
		g.casters = min(1, g.casters*refine*refine*refine)
		return true
	}
	return false
}
