package pyramid

import (
	"context"
	"errors"
	"image"
	"math"
	"runtime"

	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

var errStale = errors.New("they do not match the image")

// trial compares the means of cells, each so many of an overview's pixels wide. However the overview
// was made, most of them lie within so many standard deviations of the pixels that they stand for.
type trial struct {
	cellPixels int
	deviations float64
}

// Single pixels show a small change to smooth data, and wider cells one to noisy data.
var trials = []trial{{1, 2.2}, {8, 0.4}}

// checkOverviews compares each with the layer before it, in a few spots. A file that was
// edited keeps its old overviews, and one whose writer was stopped has blank ones.
func (d *onDemand) checkOverviews(ctx context.Context) error {
	const spots = 3 * 3
	return parallel.For(ctx, spots*(len(d.layers)-1), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		for _, t := range trials {
			if err := d.try(ctx, t, d.layers[i/spots], d.layers[i/spots+1], (float64(i%3)+0.5)/3, (float64(i%spots/3)+0.5)/3); err != nil {
				return err
			}
		}
		return nil
	})
}

// try takes a spot in shares of the raster's sides.
func (d *onDemand) try(ctx context.Context, t trial, fine, coarse *raster.Source, across, down float64) error {
	const spotPixels = 32
	side, half := float64(t.cellPixels)*d.shrinkage(coarse), spotPixels/2/t.cellPixels
	whole := image.Rect(0, 0, int(float64(d.grid.Width)/side), int(float64(d.grid.Height)/side))
	window := image.Rect(-half, -half, half, half).Add(image.Pt(int(across*float64(whole.Max.X)), int(down*float64(whole.Max.Y)))).Intersect(whole)
	if window.Empty() {
		return nil
	}
	truth, err := d.readUnder(ctx, fine, window, side)
	if err != nil {
		return err
	}
	claim, err := d.readUnder(ctx, coarse, window, side)
	if err != nil {
		return err
	}
	// Whole numbers are rounded, and lossy colours more so.
	slack, wrong := [...]float64{Heights: math.Abs(d.layers[0].Scale.Factor) / 2, Colors: 4}[d.kind], 0
	for i := range area(window.Size()) {
		if truth.cell(d.kind, i).rulesOut(claim.cell(d.kind, i), t.deviations, slack) {
			wrong++
		}
	}
	if wrong > area(window.Size())/2 {
		return errStale
	}
	return nil
}

// cell describes some heights, or shades in three bands. cover is the share of them that are data.
type cell struct {
	mean, deviation [3]float64
	cover           float64
}

func (u *under) cell(kind Kind, index int) (c cell) {
	column, row := u.columns[index%len(u.columns)], u.rows[index/len(u.columns)]
	var squares [3]float64
	var weight, area float64
	for y, down := range row.weights {
		for x, pixel := range u.run(column, row.first+y) {
			w, shades := down*column.weights[x], pixel.Color()
			values, shows := [3]float64{float64(shades.R), float64(shades.G), float64(shades.B)}, shades.A > 0
			if area += w; kind == Heights {
				values, shows = [3]float64{float64(pixel.Height())}, pixel != raster.Void
			}
			if !shows {
				continue
			}
			weight += w
			for band, v := range values {
				c.mean[band], squares[band] = c.mean[band]+w*v, squares[band]+w*v*v
			}
		}
	}
	for band := range c.mean {
		c.mean[band] /= weight
		c.deviation[band] = math.Sqrt(max(squares[band]/weight-c.mean[band]*c.mean[band], 0))
	}
	c.cover = weight / area
	return c
}

func (c cell) rulesOut(claim cell, deviations, slack float64) bool {
	if min(c.cover, claim.cover) < 0.5 {
		return math.Abs(c.cover-claim.cover) > 0.9
	}
	for band, mean := range c.mean {
		if math.Abs(claim.mean[band]-mean) > deviations*c.deviation[band]+slack {
			return true
		}
	}
	return false
}
