package pyramid

import (
	"context"
	"image"
	"math"
	"runtime"

	"github.com/diorama3d/diorama/internal/parallel"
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

// agree compares each overview with the layer before it, in a few spots. A file that was
// edited keeps its old overviews, and one whose writer was stopped has blank ones.
func (d *onDemand) agree(ctx context.Context) (bool, error) {
	const spots = 3 * 3
	differs := make([]bool, spots*(len(d.layers)-1))
	err := parallel.For(ctx, len(differs), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) (err error) {
		differs[i], err = d.differs(ctx, d.layers[i/spots], d.layers[i/spots+1], (float64(i%3)+0.5)/3, (float64(i%spots/3)+0.5)/3)
		return err
	})
	for _, bad := range differs {
		if bad {
			return false, err
		}
	}
	return true, err
}

// differs compares the means of a few cells around a spot, which is given in shares of the
// raster's sides. However an overview is made, they differ by less than the pixels in a cell do.
func (d *onDemand) differs(ctx context.Context, fine, coarse *raster.Source, across, down float64) (bool, error) {
	const cellPixels, cells = 8, 6
	side := cellPixels * d.shrinkage(coarse)
	whole := image.Rect(0, 0, int(float64(d.grid.Width)/side), int(float64(d.grid.Height)/side))
	window := image.Rect(0, 0, cells, cells).Add(image.Pt(int(across*float64(whole.Max.X)), int(down*float64(whole.Max.Y)))).Intersect(whole)
	if window.Empty() {
		return false, nil
	}
	truth, err := d.readUnder(ctx, fine, window, side)
	if err != nil {
		return false, err
	}
	claim, err := d.readUnder(ctx, coarse, window, side)
	if err != nil {
		return false, err
	}
	// Whole numbers are rounded, and lossy colours more so.
	slack := [...]float64{Heights: math.Abs(d.layers[0].Scale.Factor) / 2, Colors: 4}[d.kind]
	var excess [3]float64
	for i := range window.Dx() * window.Dy() {
		a, b := truth.cell(d.kind, i), claim.cell(d.kind, i)
		if min(a.cover, b.cover) == 0 && max(a.cover, b.cover) > 0.9 {
			return true, nil
		}
		for band := 0; band < len(excess) && min(a.cover, b.cover) > 0.5; band++ {
			excess[band] += math.Abs(a.mean[band]-b.mean[band]) - 0.4*a.deviation[band] - slack
		}
	}
	return max(excess[0], excess[1], excess[2]) > 0, nil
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
