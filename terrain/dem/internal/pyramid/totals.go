package pyramid

import (
	"math"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// Totals cover the heights that the source has.
type Totals struct {
	Min, Max     float32
	Sum          float64
	Count, Voids int64
}

// Totals returns those of a pyramid of heights.
func (p *Pyramid) Totals() Totals { return p.facts.Totals }

func (t *Totals) add(more Totals) {
	switch {
	case t.Count == 0:
		t.Min, t.Max = more.Min, more.Max
	case more.Count > 0:
		t.Min, t.Max = min(t.Min, more.Min), max(t.Max, more.Max)
	}
	t.Sum, t.Count, t.Voids = t.Sum+more.Sum, t.Count+more.Count, t.Voids+more.Voids
}

// measure sets a tile's totals and leaves. Above level 0, only its voids matter.
func (p *Pyramid) measure(t *madeTile, tile *patch) {
	t.totals = Totals{Sum: sumOf(tile.pixels), Count: int64(len(tile.pixels))}
	all := noSpan
	switch {
	case math.IsNaN(t.totals.Sum):
		t.totals = Totals{}
		for _, pixel := range tile.pixels {
			if pixel == raster.Void {
				t.totals.Voids++
				continue
			}
			height := pixel.Height()
			all, t.totals.Sum, t.totals.Count = all.union(span{height, height}), t.totals.Sum+float64(height), t.totals.Count+1
		}
	case t.key.Level == 0:
		t.leaves = p.appendLeaves(t.leaves, tile)
		for _, leaf := range t.leaves {
			all = all.union(leaf)
		}
	}
	t.totals.Min, t.totals.Max = all.Lo, all.Hi
}

// sumOf is NaN if there is a void. It keeps four sums, since an addition must wait for the one before.
func sumOf(heights []raster.Pixel) float64 {
	var a, b, c, d float64
	for ; len(heights) >= 4; heights = heights[4:] {
		a, b = a+float64(heights[0].Height()), b+float64(heights[1].Height())
		c, d = c+float64(heights[2].Height()), d+float64(heights[3].Height())
	}
	for _, pixel := range heights {
		a += float64(pixel.Height())
	}
	return a + b + c + d
}
