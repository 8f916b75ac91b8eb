package pyramid

import (
	"image"
	"math"
	"slices"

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

// ordered turns a height's bits into an integer that sorts as it does, and back. The least of
// two integers takes no branch, and is several times faster to find than that of two floats.
func ordered(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }

// appendLeaves adds those under a tile of level 0 that has no voids, row by row.
func (p *Pyramid) appendLeaves(leaves []span, tile *patch) []span {
	side, width := 1<<p.leafLevel(), tile.Dx()
	for rows := range slices.Chunk(tile.pixels, side*width) {
		for left := 0; left < width; left += side {
			lo, hi, count := int32(math.MaxInt32), int32(math.MinInt32), min(side, width-left)
			for at := left; at < len(rows); at += width {
				for _, pixel := range rows[at : at+count] {
					v := ordered(int32(pixel))
					lo, hi = min(lo, v), max(hi, v)
				}
			}
			leaves = append(leaves, span{raster.Pixel(ordered(lo)).Height(), raster.Pixel(ordered(hi)).Height()})
		}
	}
	return leaves
}

func (p *Pyramid) setLeaves(t *madeTile) {
	if len(t.leaves) == 0 {
		return
	}
	level := p.leafLevel()
	part := covering(t.bounds, 1<<level)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		copy(raster.Row(p.facts.Leaves, p.bounds(level), part, y), raster.Row(t.leaves, part, part, y))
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
	if p.upper != nil {
		return p.upper.Range(covering(window, 1<<p.upperLevel).Inset(-1))
	}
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
