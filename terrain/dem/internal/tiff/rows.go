package tiff

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// recipe says how samples become pixels, in an image and in its overviews alike.
type recipe struct {
	// wanted are the bands to read.
	wanted []int
	// blank is the sample of blocks that a sparse file leaves out.
	blank uint64
	// convert makes pixels from a reader's row.
	convert func(r *rowReader, into []raster.Pixel)
	// hidden is the pixel where the mask is zero.
	hidden raster.Pixel
	// lossless rules out overviews that are not.
	lossless bool
}

// describe gives a source an image's size and pixels. The mask may be nil.
func (r recipe) describe(s *raster.Source, l, mask *Layout) *raster.Source {
	s.Grid.Width, s.Grid.Height, s.Block = l.size.X, l.size.Y, l.block
	if s.Concurrent = l.quickToEnter() && (mask == nil || mask.quickToEnter()); !l.tiled {
		s.Block.Y = 1 // A strip of any height is read as a stream.
	}
	var mu sync.Mutex
	var idle []*rowReader
	s.Read = func(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
		mu.Lock()
		if len(idle) == 0 {
			idle = append(idle, r.reader(l, mask))
		}
		reader := idle[len(idle)-1]
		idle = idle[:len(idle)-1]
		mu.Unlock()
		defer func() {
			mu.Lock()
			defer mu.Unlock()
			idle = append(idle, reader)
		}()
		return reader.read(ctx, window, into)
	}
	return s
}

// quickToEnter reports whether any row can be reached without decoding very much before it.
func (l *Layout) quickToEnter() bool {
	const mostBytes, mostRows = 32 << 20, 64
	return l.compression == uncompressed || l.block.Y <= mostBytes/l.rowBytes() && (l.tiled || l.block.Y <= mostRows)
}

// rowReader reads some of an image's bands, for one goroutine.
type rowReader struct {
	*Layout
	recipe
	cursors [maxBands]*cursor
	// row has the wanted bands, and numbers is room for their values.
	row     []band
	numbers [4][]float64
	mask    *rowReader
	shown   []raster.Pixel
}

func (r recipe) reader(l, mask *Layout) *rowReader {
	reader := &rowReader{Layout: l, recipe: r}
	if mask != nil {
		reader.mask = recipe{wanted: []int{0}, convert: func(m *rowReader, into []raster.Pixel) {
			for i := range into {
				into[i] = raster.Pixel(m.row[0].at(i))
			}
		}}.reader(mask, nil)
	}
	return reader
}

func (r *rowReader) read(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
	for _, block := range raster.Blocks(window, r.block) {
		part := block.Intersect(window)
		for y := part.Min.Y; y < part.Max.Y; y++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := r.readRow(image.Pt(part.Min.X, y)); err != nil {
				return err
			}
			r.convert(r, raster.Row(into, window, part, y))
		}
	}
	if r.mask == nil {
		return nil
	}
	r.shown = arrays.Resized(r.shown, len(into))
	if err := r.mask.read(ctx, window, r.shown); err != nil {
		return fmt.Errorf("the mask: %w", err)
	}
	for i, shown := range r.shown {
		if shown == 0 {
			into[i] = r.hidden
		}
	}
	return nil
}

// readRow sets row to the samples that lie in one block, from a place on.
func (r *rowReader) readRow(from image.Point) error {
	across, down := r.blocks()
	stride, size := r.stride(), r.sampleBytes()
	r.row = r.row[:0]
	for _, b := range r.wanted {
		plane := b / stride
		index := (plane*down+from.Y/r.block.Y)*across + from.X/r.block.X
		c := r.cursor(plane)
		if r.counts[index] == 0 {
			c.fill(r.blank)
		} else if err := c.seek(index, from.Y%r.block.Y); err != nil {
			c.index = nowhere
			return fmt.Errorf("%s is damaged: %w", r.blockName(index), raster.Truncated(err))
		}
		r.row = append(r.row, band{c.samples[(from.X%r.block.X*stride+b%stride)*size:], size, stride * size})
	}
	return nil
}

// values returns the first few of one of the row's bands.
func (r *rowReader) values(band, count int) []float64 {
	r.numbers[band] = arrays.Resized(r.numbers[band], count)
	r.row[band].values(r.sampleType, r.numbers[band])
	return r.numbers[band]
}

// cursor reads one plane a row at a time, so that a strip may be larger than memory.
type cursor struct {
	*Layout
	// index is the block that stream is in, and row the next row of that block.
	index, row   int
	packed       *bufio.Reader
	decompressor decompressor
	stream       io.Reader
	// raw is the last row as it is stored. samples is that in whole bytes, little-endian, and may be the same slice.
	raw, samples []byte
}

// A cursor that is in no block has one of these as its index.
const nowhere, inBlank = -1, -2

func (r *rowReader) cursor(plane int) *cursor {
	if r.cursors[plane] == nil {
		c := &cursor{Layout: r.Layout, index: nowhere, packed: bufio.NewReaderSize(nil, 64<<10), raw: make([]byte, r.rowBytes())}
		if c.samples = c.raw; r.bits%8 != 0 || r.predictor == predictFloat {
			c.samples = make([]byte, r.block.X*r.stride()*r.sampleBytes())
		}
		r.cursors[plane] = c
	}
	return r.cursors[plane]
}

func (c *cursor) fill(sample uint64) {
	if c.index != inBlank {
		for i := range c.samples {
			c.samples[i] = byte(sample >> (i % c.sampleBytes() * 8))
		}
	}
	c.index = inBlank
}

// seek makes samples those of a block's row.
func (c *cursor) seek(index, row int) (err error) {
	if index == c.index && row == c.row-1 {
		return nil
	}
	if index != c.index || row < c.row || row > c.row && c.compression == uncompressed {
		c.index, c.row = index, 0
		if c.compression == uncompressed {
			c.row = row
		}
		skipped := min(uint64(c.row)*uint64(len(c.raw)), c.counts[index])
		c.packed.Reset(io.NewSectionReader(c.file, int64(c.offsets[index]+skipped), int64(c.counts[index]-skipped)))
		if c.stream, err = c.decompressor.rows(c.Layout, c.packed, c.rowsInImage()); err != nil {
			return err
		}
	}
	for ; c.row <= row; c.row++ {
		if _, err := io.ReadFull(c.stream, c.raw); err != nil {
			return err
		}
	}
	c.unpack()
	return c.verify()
}

// rowsInImage counts those of the block, which may reach past the image's last.
func (c *cursor) rowsInImage() int {
	across, down := c.blocks()
	return min(c.block.Y, c.size.Y-c.index/across%down*c.block.Y)
}

// verify reads a block to its end, if a checksum may be there, once the image's last row in it has been read.
func (c *cursor) verify() error {
	if c.compression != deflated && c.compression != deflatedOld && c.compression != zstdCoded || c.row < c.rowsInImage() {
		return nil
	}
	_, err := io.CopyN(io.Discard, c.stream, int64(c.block.Y-c.row)*int64(len(c.raw))+1)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
