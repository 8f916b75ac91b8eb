package tiff

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// cursor reads one plane a row at a time, so that a strip may be larger than memory.
type cursor struct {
	*Layout
	// index is the block that stream is in, or -1, and row the next row of that block.
	index, row int
	packed     *bufio.Reader
	stream     io.Reader
	raw        []byte
	// samples are the bits of the last row's numbers.
	samples []uint64
}

// band is one of a row's bands: its pixel i has the bits samples[i*stride].
type band struct {
	samples []uint64
	stride  int
}

func (b band) at(i int) uint64 { return b.samples[i*b.stride] }

// rowReader reads some of an image's bands.
type rowReader struct {
	*Layout
	wanted  []int
	cursors [maxBands]*cursor
	row     []band
	// blank is the sample of blocks that a sparse file leaves out.
	blank uint64
	// convert makes a row's pixels from the wanted bands.
	convert func(row []band, into []raster.Pixel)
}

func (r *rowReader) read(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
	for _, block := range raster.Blocks(window, r.block) {
		part := block.Intersect(window)
		for y := part.Min.Y; y < part.Max.Y; y++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := r.readRow(image.Pt(part.Min.X, y), raster.Row(into, window, part, y)); err != nil {
				return err
			}
		}
	}
	return nil
}

// readRow reads pixels that lie in one block, from a place on.
func (r *rowReader) readRow(from image.Point, into []raster.Pixel) error {
	across, down := r.blocks()
	stride := r.stride()
	r.row = r.row[:0]
	for _, b := range r.wanted {
		plane := b / stride
		index := (plane*down+from.Y/r.block.Y)*across + from.X/r.block.X
		c := r.cursor(plane)
		if r.counts[index] == 0 {
			c.index = -1
			for i := range c.samples {
				c.samples[i] = r.blank
			}
		} else if err := c.seek(index, from.Y%r.block.Y); err != nil {
			c.index = -1
			return fmt.Errorf("%s is damaged: %w", r.blockName(index), raster.Truncated(err))
		}
		r.row = append(r.row, band{c.samples[from.X%r.block.X*stride+b%stride:], stride})
	}
	r.convert(r.row, into)
	return nil
}

func (r *rowReader) cursor(plane int) *cursor {
	if r.cursors[plane] == nil {
		r.cursors[plane] = &cursor{
			Layout: r.Layout, index: -1, packed: bufio.NewReaderSize(nil, 64<<10),
			raw: make([]byte, r.rowBytes()), samples: make([]uint64, r.block.X*r.stride()),
		}
	}
	return r.cursors[plane]
}

// seek makes samples those of a block's row.
func (c *cursor) seek(index, row int) (err error) {
	if index == c.index && row == c.row-1 {
		return nil
	}
	if index != c.index || row < c.row {
		c.index, c.row = index, 0
		if c.compression == uncompressed {
			c.row = row
		}
		skipped := min(uint64(c.row*len(c.raw)), c.counts[index])
		c.packed.Reset(io.NewSectionReader(c.file, int64(c.offsets[index]+skipped), int64(c.counts[index]-skipped)))
		if c.stream, err = c.decompress(c.packed); err != nil {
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

// verify reads a deflated block to its end, where its checksum is, once the image's
// last row in it has been read.
func (c *cursor) verify() error {
	across, down := c.blocks()
	top := c.index / across % down * c.block.Y
	if c.compression != deflated && c.compression != deflatedOld || c.row < min(c.block.Y, c.size.Y-top) {
		return nil
	}
	_, err := io.CopyN(io.Discard, c.stream, int64((c.block.Y-c.row)*len(c.raw))+1)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
