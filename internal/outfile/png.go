package outfile

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"
)

// SavePNG is Save for an image.
func SavePNG(ctx context.Context, path string, img image.Image) error {
	return Save(ctx, path, func(w io.Writer) error {
		if picture, ok := img.(*image.NRGBA); ok && !picture.Rect.Empty() {
			return EncodePNG(w, picture)
		}
		return png.Encode(w, img)
	})
}

// EncodePNG writes an image that is not empty. It takes a fifth of the time of package png, which tries
// five filters on each row and has a slower compressor, for a file of about the same size.
func EncodePNG(w io.Writer, img *image.NRGBA) error {
	const depth, rgb, rgba, average, level = 8, 2, 6, 3, 6
	size, channels, colorType := img.Rect.Size(), 4, byte(rgba)
	if img.Opaque() {
		channels, colorType = 3, rgb
	}
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(size.X)), uint32(size.Y))
	_, signed := io.WriteString(w, "\x89PNG\r\n\x1a\n")
	_, headed := chunks{w, "IHDR"}.Write(append(header, depth, colorType, 0, 0, 0))

	data := bufio.NewWriterSize(chunks{w, "IDAT"}, 1<<16)
	packer, err := zlib.NewWriterLevel(data, level)
	line, above := make([]byte, 1+channels*size.X+1), make([]byte, 4*size.X)
	line[0] = average
	for y := 0; y < size.Y && err == nil; y++ {
		row := img.Pix[y*img.Stride:][:4*size.X]
		subtractAverage(line[1:], row, above, channels)
		_, err = packer.Write(line[:len(line)-1])
		above = row
	}
	if err := errors.Join(signed, headed, err); err != nil {
		return err
	}
	if err := errors.Join(packer.Close(), data.Flush()); err != nil {
		return err
	}
	_, err = chunks{w, "IEND"}.Write(nil)
	return err
}

// subtractAverage takes the mean of the bytes to its left and above it from each, four at a
// time. With three channels, it needs a byte to spare.
func subtractAverage(to, row, above []byte, channels int) {
	const tops = 0x80808080
	left := uint32(0)
	for x := range len(row) / 4 {
		here, up := binary.LittleEndian.Uint32(row[4*x:]), binary.LittleEndian.Uint32(above[4*x:])
		mean := left&up + (left^up)>>1&^tops
		binary.LittleEndian.PutUint32(to[channels*x:], ((here|tops)-mean&^tops)^(here^^mean)&tops)
		left = here
	}
}

// chunks makes each write a chunk of one kind.
type chunks struct {
	to   io.Writer
	kind string
}

func (c chunks) Write(data []byte) (int, error) {
	chunk := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), c.kind...), data...)
	_, err := c.to.Write(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
	return len(data), err
}
