package pyramid

import (
	"context"
	"image"
	"math"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// footprint is a run of a layer's columns or rows, and how much of each lies under a coarser one.
type footprint struct {
	first   int
	weights []float64
}

// footprints returns those of the coarse pixels from first to end, each as wide as so many of a layer's.
func footprints(first, end int, width float64, layerPixels int) []footprint {
	all, weights := make([]footprint, end-first), make([]float64, 0, (end-first)*(int(width)+2))
	for i := range all {
		from, to := float64(float64(first+i)*width), min(float64(float64(first+i+1)*width), float64(layerPixels))
		start := len(weights)
		for at := math.Floor(from); at < to; at++ {
			weights = append(weights, min(at+1, to)-max(at, from))
		}
		all[i] = footprint{int(from), weights[start:]}
	}
	return all
}

// under is a layer's pixels, with the footprints in them of a coarser window's columns and rows.
type under struct {
	patch
	columns, rows []footprint
}

// readUnder takes a window of a grid whose pixels each cover so many of the source's.
func (d *onDemand) readUnder(ctx context.Context, layer *raster.Source, window image.Rectangle, side float64) (*under, error) {
	size := sizeOf(layer)
	u := &under{
		columns: footprints(window.Min.X, window.Max.X, side*float64(size.X)/float64(d.grid.Width), size.X),
		rows:    footprints(window.Min.Y, window.Max.Y, side*float64(size.Y)/float64(d.grid.Height), size.Y),
	}
	right, bottom := u.columns[len(u.columns)-1], u.rows[len(u.rows)-1]
	u.cover(image.Rect(u.columns[0].first, u.rows[0].first, right.first+len(right.weights), bottom.first+len(bottom.weights)))
	return u, d.read(ctx, layer, &u.patch)
}

// run returns the pixels of a row's footprint that lie in a column's.
func (u *under) run(column footprint, y int) []raster.Pixel {
	return u.pixels[(y-u.Min.Y)*u.Dx()+column.first-u.Min.X:][:len(column.weights)]
}

func (d *onDemand) shrinkage(layer *raster.Source) float64 {
	return float64(d.grid.Width) / float64(layer.Grid.Width)
}

// resample fills a patch of a level. It takes means of the coarsest layer that has two pixels
// along each of the level's, so that an overview of the nearest pixels is smoothed too.
func (d *onDemand) resample(ctx context.Context, level int, into *patch) error {
	const rounding = 1.05
	layer, side := d.layers[0], math.Ldexp(1, level)
	if level == 0 {
		return d.read(ctx, layer, into)
	}
	for _, next := range d.layers {
		if d.shrinkage(next) <= rounding*side/2 {
			layer = next
		}
	}
	u, err := d.readUnder(ctx, layer, into.Rectangle, side)
	if err != nil {
		return err
	}
	if sizeOf(layer).Mul(1<<(level-1)) == sizeOf(d.layers[0]) {
		into.halve(&u.patch, d.kind)
		return nil
	}
	for y, row := range u.rows {
		for x, column := range u.columns {
			into.pixels[y*len(u.columns)+x] = u.mean(d.kind, column, row)
		}
	}
	return nil
}

func (u *under) mean(kind Kind, column, row footprint) raster.Pixel {
	var m mean
	if kind == Heights {
		for i, weight := range row.weights {
			m.ofHeights(u.run(column, row.first+i), column.weights, weight)
		}
		return m.height()
	}
	for i, weight := range row.weights {
		m.ofColors(u.run(column, row.first+i), column.weights, weight)
	}
	return m.color()
}
