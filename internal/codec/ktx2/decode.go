package ktx2

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Decode returns one of the file's levels. Colour and alpha that the format lacks are 0 and 255.
// If the file is deep and there is a curve, that takes all that does not end up as alpha.
func (f *File) Decode(ctx context.Context, level int, curve Curve) (*image.NRGBA, error) {
	c := canvas{size: f.Size(level), blocks: f.blocks(level), side: f.format.side}
	var err error
	if f.scheme == basisLZ {
		book, bookErr := f.codebook()
		if bookErr != nil {
			return nil, bookErr
		}
		err = etc1sRows(book, f.levels[level], c.blocks.X).fill(ctx, &c)
	} else {
		err = f.fillFromBytes(ctx, &c, level, curve)
	}
	if err != nil {
		return nil, fmt.Errorf("level %d: %w", level, err)
	}
	return &image.NRGBA{Pix: arrays.Cast[byte](c.texels), Stride: 4 * c.size.X, Rect: image.Rectangle{Max: c.size}}, nil
}

func (f *File) fillFromBytes(ctx context.Context, c *canvas, level int, curve Curve) error {
	r, done, err := f.scheme.expand(f.levels[level].data, f.expandedBytes(level))
	defer done()
	if err != nil {
		return err
	}
	curves := [4]Curve{inProportion, inProportion, inProportion, inProportion}
	for i, name := range "rgb" {
		if f.Deep && curve != nil && !strings.HasSuffix(f.Swizzle, string(name)) {
			curves[i] = curve
		}
	}
	err = rows[byte]{
		length: c.blocks.X * f.format.blockBytes,
		read: func(row []byte) error {
			_, err := io.ReadFull(r, row)
			return streamError(err)
		},
		paint: func(texels []uint32, row []byte) error { return f.format.paint(texels, row, &curves) },
	}.fill(ctx, c)
	if err != nil {
		return err
	}
	return expectEnd(r)
}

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
	// mostPainters is more than one reader can keep busy.
	mostPainters = 4
)

// fill has goroutines take turns to read a band of rows, which each then paints while
// another reads. So the level is never held whole, except as texels.
func (r rows[T]) fill(ctx context.Context, c *canvas) error {
	c.texels = arrays.Resized(c.texels, c.size.X*c.size.Y)
	perBand := min(max(bandTexels/(c.size.X*c.side), 1), c.blocks.Y)
	j := &job[T]{rows: r, canvas: c, perBand: perBand, errs: make([]error, (c.blocks.Y+perBand-1)/perBand)}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostPainters, len(j.errs)) - 1 {
		others.Go(func() { j.work(ctx) })
	}
	j.work(ctx)
	others.Wait()
	return cmp.Or(context.Cause(ctx), cmp.Or(j.errs...))
}

type job[T any] struct {
	rows[T]
	*canvas
	perBand int
	// errs has one for each band, so that the first is reported whichever is found first.
	errs []error

	reading sync.Mutex
	next    int
}

func (j *job[T]) work(ctx context.Context) {
	room := make([]T, j.perBand*j.length)
	var overhang []uint32
	for ctx.Err() == nil {
		index, band := j.readBand(room)
		if band == nil {
			return
		}
		y := index * j.perBand * j.side
		for row := range slices.Chunk(band, j.length) {
			if err := j.paintRow(y, row, &overhang); err != nil {
				j.reading.Lock()
				j.fail(index, y, err)
				j.reading.Unlock()
				return
			}
			y += j.side
		}
	}
}

// readBand returns nil once there are no more, or one has failed.
func (j *job[T]) readBand(room []T) (index int, band []T) {
	j.reading.Lock()
	defer j.reading.Unlock()
	if index = j.next; index == len(j.errs) {
		return index, nil
	}
	j.next++
	first := index * j.perBand
	count := min(j.perBand, j.blocks.Y-first)
	for i := range count {
		if err := j.read(room[i*j.length:][:j.length]); err != nil {
			j.fail(index, (first+i)*j.side, err)
			return index, nil
		}
	}
	return index, room[:count*j.length]
}

func (j *job[T]) fail(band, y int, err error) {
	j.errs[band], j.next = fmt.Errorf("row %d: %w", y, err), len(j.errs)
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
