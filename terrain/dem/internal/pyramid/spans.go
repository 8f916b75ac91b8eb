package pyramid

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// span bounds heights.
type span struct{ Lo, Hi float32 }

var noSpan = span{math.MaxFloat32, -math.MaxFloat32}

func (s span) union(other span) span { return span{min(s.Lo, other.Lo), max(s.Hi, other.Hi)} }

// leafLevel is the level whose pixels are the finest spans. A leaf is never larger than a tile.
func (p *Pyramid) leafLevel() int {
	const finest, coarsest, mostLeaves = 2, 7, 1 << 20
	level := finest
	for level < coarsest && p.bounds(level).Dx()*p.bounds(level).Dy() > mostLeaves {
		level++
	}
	return level
}

func (p *Pyramid) leafCount() int {
	if p.kind != Heights {
		return 0
	}
	width, height := p.grid.Level(p.leafLevel())
	return width * height
}

// boundLeaves sets the leaves under a tile of level 0.
func (p *Pyramid) boundLeaves(tile *patch) {
	level := p.leafLevel()
	size, across := image.Pt(1<<level, 1<<level), p.bounds(level).Dx()
	for leaf, square := range raster.Blocks(tile.Rectangle, size) {
		part, s := square.Intersect(tile.Rectangle), noSpan
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for _, pixel := range tile.row(part, y) {
				// Comparisons are several times faster than min and max, which mind NaNs.
				height := pixel.Height()
				if height < s.Lo {
					s.Lo = height
				}
				if height > s.Hi {
					s.Hi = height
				}
			}
		}
		p.facts.Leaves[leaf.Y*across+leaf.X] = s
	}
}

func (p *Pyramid) halveSpans() {
	if p.kind != Heights {
		return
	}
	fine := p.facts.Leaves
	p.spans = [][]span{fine}
	for level := p.leafLevel(); len(fine) > 1; level++ {
		below := p.bounds(level)
		coarse := make([]span, 0, len(fine)/4)
		for _, four := range raster.Blocks(below, image.Pt(2, 2)) {
			coarse = append(coarse, unite(fine, below.Dx(), four.Intersect(below)))
		}
		p.spans, fine = append(p.spans, coarse), coarse
	}
}

func unite(spans []span, across int, window image.Rectangle) span {
	all := noSpan
	for y := window.Min.Y; y < window.Max.Y; y++ {
		for _, s := range spans[y*across:][window.Min.X:window.Max.X] {
			all = all.union(s)
		}
	}
	return all
}

// Range bounds the filled heights in a window of level 0. What lies outside the grid
// counts as the nearest edge.
func (p *Pyramid) Range(window image.Rectangle) (lo, hi float32) {
	const mostAcross = 8
	clamp := func(at image.Point) image.Point {
		return image.Pt(min(max(at.X, 0), p.grid.Width-1), min(max(at.Y, 0), p.grid.Height-1))
	}
	first, last := clamp(window.Min), clamp(image.Pt(max(window.Max.X-1, window.Min.X), max(window.Max.Y-1, window.Min.Y)))
	leaves := p.leafLevel()
	for level := leaves; ; level++ {
		covered := image.Rect(first.X>>level, first.Y>>level, last.X>>level+1, last.Y>>level+1)
		if max(covered.Dx(), covered.Dy()) <= mostAcross {
			s := unite(p.spans[level-leaves], p.bounds(level).Dx(), covered)
			return s.Lo, s.Hi
		}
	}
}
