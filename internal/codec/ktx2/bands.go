package ktx2

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/arrays"
)

// canvas is an image that is painted in rows of square blocks, which may overhang it.
type canvas struct {
	size, blocks image.Point
	side         int
	texels       []uint32
}

// rows are a level's rows of blocks. They must be read in order, but can be painted in any.
type rows[T any] struct {
	length int
	read   func(row []T) error
	paint  func(texels []uint32, row []T) error
}

const (
	// bandTexels is about how many are read at a time.
	bandTexels = 1 << 16
	// mostPainters is as many as one reader can keep busy, and mostWaiting the bands that it may be ahead.
	mostPainters, mostWaiting = 3, 4
)

// band is some rows that have been read.
type band[T any] struct {
	index int
	data  []T
}

type job[T any] struct {
	rows[T]
	*canvas
	perBand int
	// errs has one for each band, so that the first is reported whichever is found first.
	errs   []error
	failed atomic.Bool
	// waiting has bands to paint, and spare the memory of those that are done.
	waiting chan band[T]
	spare   chan []T
}

// fill reads bands for other goroutines to paint, and rather than wait for those, paints too.
// So the level is never held whole, except as texels.
func (r rows[T]) fill(ctx context.Context, c *canvas) error {
	c.texels = arrays.Resized(c.texels, c.size.X*c.size.Y)
	j := &job[T]{rows: r, canvas: c, perBand: min(max(bandTexels/(c.size.X*c.side), 1), c.blocks.Y)}
	j.errs = make([]error, (c.blocks.Y+j.perBand-1)/j.perBand)
	painters := min(runtime.GOMAXPROCS(0)-1, len(j.errs)-1, mostPainters)
	j.waiting, j.spare = make(chan band[T], min(painters, 1)*mostWaiting), make(chan []T, mostWaiting+painters+1)
	var others sync.WaitGroup
	for range painters {
		others.Go(j.paintWaiting)
	}
	for index := 0; index < len(j.errs) && !j.failed.Load() && ctx.Err() == nil; index++ {
		b := j.readBand(index)
		select {
		case j.waiting <- b:
		default:
			j.paintBand(b)
		}
	}
	close(j.waiting)
	j.paintWaiting()
	others.Wait()
	return cmp.Or(context.Cause(ctx), cmp.Or(j.errs...))
}

// readBand returns the rows before any that fails.
func (j *job[T]) readBand(index int) band[T] {
	var data []T
	select {
	case data = <-j.spare:
	default:
		data = make([]T, j.perBand*j.length)
	}
	count := min(j.perBand, j.blocks.Y-index*j.perBand)
	for i := range count {
		if err := j.read(data[i*j.length:][:j.length]); err != nil {
			j.fail(index, i, err)
			return band[T]{index, data[:i*j.length]}
		}
	}
	return band[T]{index, data[:count*j.length]}
}

func (j *job[T]) paintWaiting() {
	for b := range j.waiting {
		j.paintBand(b)
	}
}

func (j *job[T]) paintBand(b band[T]) {
	var overhang []uint32
	for i := range len(b.data) / j.length {
		if err := j.paintRow(j.top(b.index, i), b.data[i*j.length:][:j.length], &overhang); err != nil {
			j.fail(b.index, i, err)
			break
		}
	}
	j.spare <- b.data
}

// top returns the first row of texels in one of a band's rows of blocks.
func (j *job[T]) top(band, row int) int { return (band*j.perBand + row) * j.side }

func (j *job[T]) fail(band, row int, err error) {
	j.errs[band] = fmt.Errorf("row %d: %w", j.top(band, row), err)
	j.failed.Store(true)
}

// paintRow paints blocks that overhang the image into spare room, and copies what is inside.
func (j *job[T]) paintRow(y int, row []T, spare *[]uint32) error {
	width, height := j.blocks.X*j.side, min(j.side, j.size.Y-y)
	to := j.texels[y*j.size.X:][:height*j.size.X]
	if width == j.size.X && height == j.side {
		return j.paint(to, row)
	}
	*spare = arrays.Resized(*spare, width*j.side)
	err := j.paint(*spare, row)
	for i := range height {
		copy(to[i*j.size.X:][:j.size.X], (*spare)[i*width:])
	}
	return err
}
