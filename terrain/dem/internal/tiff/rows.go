package tiff

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/x448/float16"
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

// unpack turns a row's bytes into samples, and undoes the predictor.
func (c *cursor) unpack() {
	if c.predictor == predictFloat {
		c.unpackPlanes()
		return
	}
	c.unpackNumbers()
	if c.predictor == predictHorizontal {
		stride, mask := c.stride(), uint64(math.MaxUint64)>>(64-c.bits)
		for i := stride; i < len(c.samples); i++ {
			c.samples[i] = (c.samples[i] + c.samples[i-stride]) & mask
		}
	}
}

func (c *cursor) unpackNumbers() {
	raw, samples, size := c.raw, c.samples, c.bits
	switch size {
	case 16:
		for i := range samples {
			samples[i] = uint64(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	case 32:
		for i := range samples {
			samples[i] = uint64(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	case 64:
		for i := range samples {
			samples[i] = binary.LittleEndian.Uint64(raw[8*i:])
		}
	default:
		for i := range samples {
			samples[i] = uint64(raw[i*size/8] << (i * size % 8) >> (8 - size))
		}
		return
	}
	if c.order == binary.BigEndian {
		for i, sample := range samples {
			samples[i] = bits.ReverseBytes64(sample) >> (64 - size)
		}
	}
}

// unpackPlanes undoes the floating-point predictor: bytes are differences, and a row
// holds every number's most significant byte first, whatever the file's byte order.
func (c *cursor) unpackPlanes() {
	raw, samples, stride := c.raw, c.samples, c.stride()
	for i := stride; i < len(raw); i++ {
		raw[i] += raw[i-stride]
	}
	clear(samples)
	for ; len(raw) > 0; raw = raw[len(samples):] {
		for i, b := range raw[:len(samples)] {
			samples[i] = samples[i]<<8 | uint64(b)
		}
	}
}

// number returns the value of a sample's bits.
func (l *Layout) number(sample uint64) float64 {
	switch {
	case l.format == formatSigned:
		return float64(int64(sample<<(64-l.bits)) >> (64 - l.bits))
	case l.format == formatUnsigned:
		return float64(sample)
	case l.bits == 32:
		return float64(math.Float32frombits(uint32(sample)))
	case l.bits == 16:
		return float64(float16.Frombits(uint16(sample)).Float32())
	}
	return math.Float64frombits(sample)
}

// noData returns the number that marks a void, or NaN, which no sample equals. Blank is the
// sample that a sparse file leaves out: that number, or else zero.
func (l *Layout) noData() (v float64, blank uint64) {
	text := l.text(tagGDALNoData)
	if text == "" {
		return math.NaN(), 0
	}
	// Some writers use their locale's decimal comma.
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if lower := strings.ToLower(text); strings.Contains(lower, "nan") || strings.Contains(lower, "#in") {
		v = math.NaN()
	} else if err != nil && !math.IsInf(v, 0) {
		l.err = fmt.Errorf("the nodata value %.40q is not a number", text)
	}
	switch {
	case l.format != formatFloat:
		if blank = uint64(int64(v)) & (math.MaxUint64 >> (64 - l.bits)); l.number(blank) != v {
			return v, 0
		}
	case l.bits == 32:
		blank = uint64(math.Float32bits(float32(v)))
	case l.bits == 16:
		blank = uint64(float16.Fromfloat32(float32(v)).Bits())
	default:
		blank = math.Float64bits(v)
	}
	return l.number(blank), blank
}
