package bvh

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// pageSize is the most marks in a page, and markLeafSize in a leaf of its tree.
	pageSize, markLeafSize = 1 << 14, 64
	// A page gets its box on its second search, and its tree up to treeSpread searches after treeFrom.
	// So one that keeps changing is only scanned, and no search builds more than a share of the trees.
	treeFrom, treeSpread = 3, 32
)

// Pages speed up the searches of one mesh's marks. Each run of them has a tree of its own, so that
// an edit costs only the runs that it touches. The zero value is ready.
type Pages struct {
	pages []page
	// count is of the marks at the last search, and met is memory for the pages that one meets.
	count int
	met   []meeting
}

type page struct {
	// searches counts those since it changed, while they have had to scan it.
	searches int
	box      affine.Box
	nodes    []node
	order    []uint16
}

type meeting struct {
	page  int
	entry float64
}

// Forget says that the marks from one index up to another have changed.
func (p *Pages) Forget(from, to int) {
	for n := from / pageSize; n < len(p.pages) && n*pageSize < to; n++ {
		p.pages[n] = page{}
	}
}

// Search gives a finder the spots within a lens's radius, but for those that it does not want.
func (p *Pages) Search(m Marks, lens *Lens, finder Finder) {
	if count := m.len(); count != p.count {
		kept := min(count, p.count) / pageSize
		clear(p.pages[kept:])
		p.count, p.pages = count, append(p.pages[:kept], make([]page, (count+pageSize-1)/pageSize-kept)...)
	}
	s := nearby{Lens: lens, finder: finder}
	open := func(n int) { s.first, s.tree = n*pageSize, m.part(n*pageSize, min(p.count-n*pageSize, pageSize)) }
	p.met = p.met[:0]
	for n := range p.pages {
		own, entry := &p.pages[n], 0.0
		if own.searches == 1 {
			open(n)
			own.box, own.searches = s.tree.box(), 2
		}
		if own.searches > 0 {
			entry = s.entry(&own.box)
		}
		if !math.IsNaN(entry) {
			p.met = append(p.met, meeting{n, entry})
		}
	}
	slices.SortFunc(p.met, func(a, b meeting) int { return cmp.Compare(a.entry, b.entry) })
	for _, met := range p.met {
		open(met.page)
		p.pages[met.page].search(&s, treeFrom+met.page%treeSpread)
	}
}

func (p *page) search(s *nearby, buildAt int) {
	if p.nodes == nil && p.searches >= buildAt {
		s.tree.grow()
		p.nodes, p.order = slices.Clone(s.tree.nodes), make([]uint16, len(s.tree.order))
		for i, mark := range s.tree.order {
			p.order[i] = uint16(mark)
		}
	}
	switch {
	case p.nodes != nil:
		s.visit(p.nodes, p.order, 0)
	case p.searches == 0 && s.finder.Wants(mgl64.Vec2{-s.Radius, -s.Radius}, mgl64.Vec2{s.Radius, s.Radius}, 0),
		p.searches > 0 && !math.IsNaN(s.entry(&p.box)):
		s.scan()
		p.searches++
	}
}
