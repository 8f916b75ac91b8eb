package tiff

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"golang.org/x/image/tiff/lzw"
)

const (
	uncompressed = 1
	lzwCoded     = 5
	jpegCoded    = 7
	deflated     = 8
	packBits     = 32773
	deflatedOld  = 32946

	// maxJPEGPixels limits a tile or strip, which is decoded whole.
	maxJPEGPixels = 1 << 26
)

var otherCompressions = map[int]string{
	2: "CCITT", 3: "CCITT", 4: "CCITT", 6: "old JPEG", 34712: "JPEG 2000", 34887: "LERC",
	34925: "LZMA", 50000: "ZSTD", 50001: "WebP", 50002: "JPEG XL", 52546: "JPEG XL",
}

func (l *Layout) checkCompression() error {
	switch l.compression {
	case uncompressed, lzwCoded, deflated, deflatedOld, packBits:
		return nil
	case jpegCoded:
		if l.bits == 8 && (l.stride() == 1 || l.stride() == 3) && l.block.X*l.block.Y <= maxJPEGPixels {
			return nil
		}
		return fmt.Errorf("JPEG compression is supported for 1 or 3 bands of 8 bits, in tiles or strips of up to %d pixels", maxJPEGPixels)
	}
	return fmt.Errorf("compression %d (%s) is not supported: convert the file with gdal_translate -co COMPRESS=DEFLATE",
		l.compression, cmp.Or(otherCompressions[l.compression], "unknown"))
}

// Lossy reports whether the compression changes the samples.
func (l *Layout) Lossy() bool { return l.compression == jpegCoded }

// decompress returns the stream of a block's rows.
func (l *Layout) decompress(packed *bufio.Reader) (io.Reader, error) {
	switch l.compression {
	case lzwCoded:
		return lzw.NewReader(packed, lzw.MSB, 8), nil
	case deflated, deflatedOld:
		return zlib.NewReader(packed)
	case packBits:
		return &runReader{packed: packed}, nil
	case jpegCoded:
		return l.decodeJPEG(packed)
	}
	return packed, nil
}

// runReader undoes PackBits.
type runReader struct {
	packed  *bufio.Reader
	buffer  [128]byte
	pending []byte
}

func (r *runReader) Read(into []byte) (int, error) {
	for len(r.pending) == 0 {
		if err := r.nextRun(); err != nil {
			return 0, err
		}
	}
	n := copy(into, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

func (r *runReader) nextRun() error {
	code, err := r.packed.ReadByte()
	switch {
	case err != nil || code == 128:
	case code < 128:
		r.pending = r.buffer[:code+1]
		_, err = io.ReadFull(r.packed, r.pending)
	default:
		r.pending = r.buffer[:257-int(code)]
		code, err = r.packed.ReadByte()
		for i := range r.pending {
			r.pending[i] = code
		}
	}
	return err
}

// adobeRGB is the segment that tells a JPEG decoder that the bands are not YCbCr.
const adobeRGB = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"

// decodeJPEG joins the tables that all blocks share to a block's own stream.
func (l *Layout) decodeJPEG(packed io.Reader) (io.Reader, error) {
	const start, end = "\xff\xd8", "\xff\xd9"
	whole := bytes.NewBufferString(start)
	if l.integer(tagPhotometric, blackIsZero) != yCbCr {
		whole.WriteString(adobeRGB)
	}
	whole.Write(bytes.TrimSuffix(bytes.TrimPrefix(l.data(tagJPEGTables), []byte(start)), []byte(end)))
	own, err := io.ReadAll(packed)
	if err = cmp.Or(l.err, err); err != nil {
		return nil, err
	}
	whole.Write(bytes.TrimPrefix(own, []byte(start)))
	config, err := jpeg.DecodeConfig(bytes.NewReader(whole.Bytes()))
	if err != nil {
		return nil, err
	}
	if config.Width != l.block.X || config.Height > l.block.Y {
		return nil, errors.New("its JPEG picture has another size")
	}
	picture, err := jpeg.Decode(whole)
	if err != nil {
		return nil, err
	}
	return bytes.NewReader(interleave(picture, l.stride())), nil
}

func interleave(picture image.Image, bands int) []byte {
	size := picture.Bounds().Size()
	samples := make([]byte, 0, size.X*size.Y*bands)
	for y := range size.Y {
		for x := range size.X {
			c := raster.ColorAt(picture, x, y).Color()
			samples = append(samples, []byte{c.R, c.G, c.B}[:bands]...)
		}
	}
	return samples
}
