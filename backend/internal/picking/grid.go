package picking

import (
	"cmp"
	"iter"
	"math"

	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/go-gl/mathgl/mgl64"
)

// gridSide is how many cells a grid has across. By default each is under half a pixel.
const gridSide = 16

// covering is the cell for the spots whose thickness covers the pointer.
const covering = gridSide * gridSide

// enough is how many spots a grid turns down before it stops the search. Only a large cloud that is a
// few pixels wide has so many, and any of its points is then as good as another.
const enough = 1 << 17

// spot is a place on one of an entity's lines or points.
type spot struct {
	bvh.Spot
	instance int
	// point is in the world.
	point mgl64.Vec3
}

// grid is a small depth buffer around the pointer, for one entity. Keeping only the front spot of
// each cell lets a search skip most of a dense cloud, and bounds what is left to choose from.
type grid struct {
	// half is half the entity's thickness, and reach how far from the pointer a spot may be, in pixels.
	half, reach float64
	cells       [covering + 1]spot
	// used lists the cells that are filled.
	filled [covering + 1]bool
	used   []int
	// refused counts the spots that it has had no use for.
	refused int
}

func (g *grid) reset(half, radius float64) {
	for _, cell := range g.used {
		g.filled[cell] = false
	}
	g.half, g.reach, g.used, g.refused = half, half+radius, g.used[:0], 0
}

func (g *grid) column(at float64) int {
	return int(min(max((at/g.reach+1)*gridSide/2, 0), gridSide-1))
}

// cellsOf returns the same cell twice for a spot that does not cover the pointer.
func (g *grid) cellsOf(s *spot) [2]int {
	cell := g.column(s.Y)*gridSide + g.column(s.X)
	if s.X*s.X+s.Y*s.Y <= g.half*g.half {
		return [2]int{cell, covering}
	}
	return [2]int{cell, cell}
}

// before orders spots so that the one which a cell keeps does not depend on the order in which they come.
func (g *grid) before(s *spot, cell int) bool {
	held := &g.cells[cell]
	if !g.filled[cell] || s.Depth != held.Depth {
		return !g.filled[cell] || s.Depth < held.Depth
	}
	return cmp.Or(cmp.Compare(s.X*s.X+s.Y*s.Y, held.X*held.X+held.Y*held.Y), s.instance-held.instance, s.Index-held.Index) < 0
}

func (g *grid) improves(s *spot) bool {
	cells := g.cellsOf(s)
	if g.before(s, cells[0]) || g.before(s, cells[1]) {
		return true
	}
	g.refused++
	return false
}

func (g *grid) add(s *spot) {
	for _, cell := range g.cellsOf(s) {
		if !g.before(s, cell) {
			continue
		}
		if !g.filled[cell] {
			g.used = append(g.used, cell)
		}
		g.cells[cell], g.filled[cell] = *s, true
	}
}

// wants reports whether a spot between two corners, at this depth, could be kept.
func (g *grid) wants(low, high mgl64.Vec2, depth float64) bool {
	open := func(cell int) bool { return !g.filled[cell] || depth <= g.cells[cell].Depth }
	switch nearest := math.Hypot(max(low[0], 0, -high[0]), max(low[1], 0, -high[1])); {
	case nearest > g.reach || g.refused > enough:
		return false
	case nearest <= g.half && open(covering):
		return true
	}
	// The cells in the corners are out of reach, and so never fill.
	away := func(column int) int { return max(column-gridSide/2, gridSide/2-1-column) }
	for y, last := g.column(low[1]), g.column(high[1]); y <= last; y++ {
		for x, last := g.column(low[0]), g.column(high[0]); x <= last; x++ {
			if away(x)*away(x)+away(y)*away(y) < covering/4 && open(y*gridSide+x) {
				return true
			}
		}
	}
	return false
}

// all yields the spots that are kept. One may come twice.
func (g *grid) all() iter.Seq[*spot] {
	return func(yield func(*spot) bool) {
		for _, cell := range g.used {
			if !yield(&g.cells[cell]) {
				return
			}
		}
	}
}
