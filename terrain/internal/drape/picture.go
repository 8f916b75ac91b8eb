package drape

import (
	"context"
	"image/color"

	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
)

// Picture samples a source of imagery. Any goroutine may use it.
type Picture struct{ raster[color.NRGBA] }

// Picture lays a source over the terrain.
func (a *Atlas) Picture(g geo.Grid, read Reader[color.NRGBA]) *Picture {
	return &Picture{newRaster(a.place(g), read)}
}

// Append adds a region's samples and its border's, by rows, as sRGB bytes multiplied by
// their alpha. Beyond the source they are clear.
func (p *Picture) Append(ctx context.Context, to []byte, r heightfield.Region) ([]byte, error) {
	c, last := p.cursor(ctx, r.Level), p.Last(r.Level)
	for y := r.Y - heightfield.Border; y <= r.Y+r.Cells+heightfield.Border && c.err == nil; y++ {
		for x := r.X - heightfield.Border; x <= r.X+r.Cells+heightfield.Border; x++ {
			column, row := x, y
			if !p.Planet() {
				// The filter must not fade a picture that ends where the ground does.
				column, row = min(max(x, 0), int(last.X())), min(max(y, 0), int(last.Y()))
			}
			var sum [4]float64
			if at, ok := p.pixel(r, column, row); ok && p.covers(at) {
				pixels, weights := c.around(at)
				for i, s := range pixels {
					w := weights[i] * float64(s.A) / 255
					sum = [4]float64{sum[0] + w*float64(s.R), sum[1] + w*float64(s.G), sum[2] + w*float64(s.B), sum[3] + w*255}
				}
			}
			to = append(to, byte(sum[0]+0.5), byte(sum[1]+0.5), byte(sum[2]+0.5), byte(sum[3]+0.5))
		}
	}
	return to, c.err
}
