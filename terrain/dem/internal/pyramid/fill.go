package pyramid

import (
	"errors"
	"image"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// sweeps relax the two colours of a chessboard in turn. Each carries a value one pixel
// on, so with a margin as wide a tile comes out as if its whole level were relaxed at once.
const sweeps = 16

func (b *builder) fill(level int, window image.Rectangle) error {
	result := filled
	if level == 0 {
		result = final
	}
	if b.facts.Totals.Count == 0 {
		return errors.New("every pixel is nodata")
	}
	if !b.facts.Holed[keyAt(measured, level, window.Min)] || b.tiles.has(keyAt(result, level, window.Min)) {
		return nil
	}
	if err := b.relax(level, window); err != nil {
		return err
	}
	b.keep(result, level)
	return nil
}

// relax makes a tile whose voids start from the heights of the filled level above, and
// are then drawn toward the membrane that their rim would hold.
func (b *builder) relax(level int, window image.Rectangle) error {
	fine := &b.input
	if err := b.load(fine, measured, level, window.Inset(-sweeps)); err != nil {
		return err
	}
	if err := b.load(&b.coarse, filled, level+1, image.Rectangle{fine.Min.Div(2), fine.Max.Div(2)}.Inset(-1)); err != nil {
		return err
	}
	for colour := range b.voids {
		b.voids[colour] = b.voids[colour][:0]
	}
	for y := fine.Min.Y; y < fine.Max.Y; y++ {
		row := fine.row(fine.Rectangle, y)
		for i, pixel := range row {
			if x := fine.Min.X + i; pixel == raster.Void {
				row[i] = b.coarse.upsample(x, y)
				b.voids[(x+y)%2] = append(b.voids[(x+y)%2], image.Pt(x, y).Sub(fine.Min))
			}
		}
	}
	for sweep := range sweeps {
		fine.relax(b.voids[sweep%2])
	}
	b.tile.cut(fine, window)
	return nil
}

// upsample interpolates bilinearly at a pixel of the level below.
func (p *patch) upsample(x, y int) raster.Pixel {
	at := func(x, y int) float64 {
		x, y = min(max(x, p.Min.X), p.Max.X-1), min(max(y, p.Min.Y), p.Max.Y-1)
		return float64(p.pixels[(y-p.Min.Y)*p.Dx()+x-p.Min.X].Height())
	}
	farX, farY := x/2+x%2*2-1, y/2+y%2*2-1
	return raster.FromHeight(float32((9*at(x/2, y/2) + 3*at(farX, y/2) + 3*at(x/2, farY) + at(farX, farY)) / 16))
}

// relax makes pixels, counted from the patch's corner, the mean of their neighbours.
func (p *patch) relax(voids []image.Point) {
	width, height := p.Dx(), p.Dy()
	at := func(x, y int) float32 { return p.pixels[y*width+x].Height() }
	for _, v := range voids {
		across := at(max(v.X-1, 0), v.Y) + at(min(v.X+1, width-1), v.Y)
		down := at(v.X, max(v.Y-1, 0)) + at(v.X, min(v.Y+1, height-1))
		p.pixels[v.Y*width+v.X] = raster.FromHeight((across + down) / 4)
	}
}
