package pyramid

import (
	"context"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/internal/srgb"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// patch is a window's pixels.
type patch struct {
	image.Rectangle
	pixels []raster.Pixel
}

// cover makes the patch one of another window, with undefined pixels.
func (p *patch) cover(window image.Rectangle) {
	n := window.Dx() * window.Dy()
	p.Rectangle, p.pixels = window, slices.Grow(p.pixels[:0], n)[:n]
}

func (p *patch) row(part image.Rectangle, y int) []raster.Pixel {
	return raster.Row(p.pixels, p.Rectangle, part, y)
}

func (p *patch) cut(from *patch, window image.Rectangle) {
	p.cover(window)
	for y := window.Min.Y; y < window.Max.Y; y++ {
		copy(p.row(window, y), from.row(window, y))
	}
}

type builder struct {
	*Pyramid
	ctx    context.Context
	source *raster.Source
	// tile is the one being made, from the other two.
	tile, input, coarse patch
	// voids are those of input, on the two colours of a chessboard.
	voids [2][]image.Point
}

// pass is a job done for each window of a size in a level. weight is its rough cost a pixel.
type pass struct {
	level, weight int
	size          image.Point
	do            func(level int, window image.Rectangle) error
}

// build makes the tiles that the store lacks. It calls advanced after each step, when
// the store and the facts agree, as they also do if it is cancelled.
func (p *Pyramid) build(ctx context.Context, source *raster.Source, advanced func(done, total int64) error) error {
	if p.facts.Leaves == nil {
		p.facts.Leaves = make([]span, p.leafCount())
	}
	if p.facts.Holed == nil {
		p.facts.Holed = map[key]bool{}
	}
	b := &builder{Pyramid: p, ctx: ctx, source: source}
	passes := b.plan()
	cost := func(job pass, r image.Rectangle) int64 { return int64(job.weight) * int64(r.Dx()) * int64(r.Dy()) }
	var done, total int64
	for _, job := range passes {
		total += cost(job, p.bounds(job.level))
	}
	for _, job := range passes {
		for _, window := range raster.Blocks(p.bounds(job.level), job.size) {
			window = window.Intersect(p.bounds(job.level))
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := job.do(job.level, window); err != nil {
				return err
			}
			done += cost(job, window)
			if err := advanced(done, total); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *builder) plan() []pass {
	wholeTiles := b.source.Block.Add(tileSize).Sub(image.Pt(1, 1)).Div(tileSide).Mul(tileSide)
	passes := []pass{{0, 16, wholeTiles, b.take}}
	halveMeasured := func(level int, window image.Rectangle) error { return b.halve(measured, level, window) }
	for level := 1; level <= b.top(); level++ {
		passes = append(passes, pass{level, 16, tileSize, halveMeasured})
	}
	if b.kind == Heights {
		for level := b.top(); level >= 0; level-- {
			passes = append(passes, pass{level, 1, tileSize, b.fill})
		}
		for level := 1; level <= b.top(); level++ {
			passes = append(passes, pass{level, 1, tileSize, b.halveFinal})
		}
	}
	return passes
}

func keyAt(s stage, level int, pixel image.Point) key { return keyOf(s, level, pixel.Div(tileSide)) }

func (b *builder) load(into *patch, s stage, level int, window image.Rectangle) error {
	into.cover(window.Intersect(b.bounds(level)))
	return gather(b.ctx, b.Pyramid, s, level, into.Rectangle, into.pixels, func(to, from []raster.Pixel) { copy(to, from) })
}

// keep saves the tile that was made, and adds it to the facts.
func (b *builder) keep(s stage, level int) error {
	k := keyAt(s, level, b.tile.Min)
	if b.tiles.has(k) {
		return nil
	}
	if err := b.tiles.save(k, b.tile.pixels); err != nil || b.kind != Heights {
		return err
	}
	holed := slices.Contains(b.tile.pixels, raster.Void)
	if holed {
		b.facts.Holed[k] = true
	}
	if level == 0 && s == measured {
		b.facts.Totals.add(b.tile.pixels)
	}
	if level == 0 && !holed {
		b.boundLeaves(&b.tile)
	}
	return nil
}

func (t *Totals) add(pixels []raster.Pixel) {
	for _, pixel := range pixels {
		if pixel == raster.Void {
			t.Voids++
			continue
		}
		height := pixel.Height()
		if height < t.Min || t.Count == 0 {
			t.Min = height
		}
		if height > t.Max || t.Count == 0 {
			t.Max = height
		}
		t.Sum += float64(height)
		t.Count++
	}
}

// take copies a window of the source into tiles.
func (b *builder) take(_ int, window image.Rectangle) error {
	missing := false
	for tile := range raster.Blocks(window, tileSize) {
		missing = missing || !b.tiles.has(keyOf(measured, 0, tile))
	}
	if !missing {
		return nil
	}
	b.input.cover(window)
	if err := b.source.Read(b.ctx, window, b.input.pixels); err != nil {
		return err
	}
	for _, tile := range raster.Blocks(window, tileSize) {
		b.tile.cut(&b.input, tile.Intersect(b.bounds(0)))
		if err := b.keep(measured, 0); err != nil {
			return err
		}
	}
	return nil
}

func doubled(window image.Rectangle) image.Rectangle {
	return image.Rectangle{window.Min.Mul(2), window.Max.Mul(2)}
}

// halveFinal makes a tile over voids the mean of what they were filled with.
func (b *builder) halveFinal(level int, window image.Rectangle) error {
	for child := range raster.Blocks(doubled(window), tileSize) {
		if b.tiles.has(keyOf(final, level-1, child)) {
			return b.halve(final, level, window)
		}
	}
	return nil
}

func (b *builder) halve(s stage, level int, window image.Rectangle) error {
	if b.tiles.has(keyAt(s, level, window.Min)) {
		return nil
	}
	fine := &b.input
	if err := b.load(fine, s, level-1, doubled(window)); err != nil {
		return err
	}
	mean := meanHeight
	if b.kind == Colors {
		mean = meanColor
	}
	b.tile.cover(window)
	for y := window.Min.Y; y < window.Max.Y; y++ {
		// An odd last row or column counts twice, which leaves the mean of those that exist.
		upper, lower := fine.row(fine.Rectangle, 2*y), fine.row(fine.Rectangle, min(2*y+1, fine.Max.Y-1))
		row := b.tile.row(window, y)
		for x := range row {
			right := min(2*x+1, len(upper)-1)
			row[x] = mean(upper[2*x], upper[right], lower[2*x], lower[right])
		}
	}
	return b.keep(s, level)
}

// meanHeight returns the mean of the pixels that are not void.
func meanHeight(a, b, c, d raster.Pixel) raster.Pixel {
	var sum, count float64
	for _, p := range [...]raster.Pixel{a, b, c, d} {
		if p != raster.Void {
			sum += float64(p.Height())
			count++
		}
	}
	if count == 0 {
		return raster.Void
	}
	return raster.FromHeight(float32(sum / count))
}

// gamma converts between sRGB bytes and 16 bits of linear light.
type gamma struct {
	light [256]uint32
	shade [1 << 16]uint8
}

var sRGB = sync.OnceValue(func() *gamma {
	toLight := func(shade float64) uint32 { return uint32(math.Round(math.MaxUint16 * srgb.Decode(shade/255))) }
	g := new(gamma)
	var light uint32
	for shade := range g.light {
		g.light[shade] = toLight(float64(shade))
		for end := min(toLight(float64(shade)+0.5), math.MaxUint16); light <= end; light++ {
			g.shade[light] = uint8(shade)
		}
	}
	return g
})

// meanColor averages light, weighted by opacity, so that nodata does not darken an edge.
func meanColor(a, b, c, d raster.Pixel) raster.Pixel {
	g := sRGB()
	var red, green, blue, opacity uint32
	for _, p := range [...]raster.Pixel{a, b, c, d} {
		c := p.Color()
		weight := uint32(c.A)
		red, green, blue, opacity = red+weight*g.light[c.R], green+weight*g.light[c.G], blue+weight*g.light[c.B], opacity+weight
	}
	if opacity == 0 {
		return 0
	}
	return raster.FromColor(color.NRGBA{g.shade[red/opacity], g.shade[green/opacity], g.shade[blue/opacity], uint8((opacity + 2) / 4)})
}
