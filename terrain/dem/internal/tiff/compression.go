package tiff

import (
	"bufio"
	"fmt"
	"image"
	"io"

	"github.com/diorama3d/diorama/internal/codec/lerc"
	"github.com/diorama3d/diorama/internal/codec/webp"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/tiff/lzw"
)

const (
	uncompressed = 1
	lzwCoded     = 5
	jpegCoded    = 7
	deflated     = 8
	packBits     = 32773
	deflatedOld  = 32946
	lercCoded    = 34887
	zstdCoded    = 50000
	webpCoded    = 50001

	// maxWholePixels limits a tile or strip that is decoded whole.
	maxWholePixels = 1 << 26
	// maxZstdWindow is what the highest level uses.
	maxZstdWindow = 1 << 27

	jpegXL = "JPEG XL, which needs a GDAL that has libjxl"
)

// otherCompressions are those that GDAL reads.
var otherCompressions = map[int]string{
	2: "CCITT", 3: "CCITT", 4: "CCITT", 6: "old JPEG", 32766: "NeXT", 32771: "CCITT", 32809: "ThunderScan", 32909: "PixarLog",
	34676: "SGILog", 34677: "SGILog", 34925: "LZMA", 50002: jpegXL, 52546: jpegXL,
}

// decodedWhole reports whether no row of a block can be had without all the rest.
func (l *Layout) decodedWhole() bool {
	return l.compression == jpegCoded || l.compression == webpCoded || l.compression == lercCoded
}

// checkCompression also reads the tags that the compression needs.
func (l *Layout) checkCompression() error {
	switch l.compression {
	case uncompressed, packBits:
	case lzwCoded, deflated, deflatedOld, zstdCoded:
		l.predictor = l.integer(tagPredictor, predictNone)
	case jpegCoded:
		if l.jpegHead = l.readJPEGHead(); l.bits != 8 || l.stride() != 1 && l.stride() != 3 {
			return raster.Translate("", "JPEG compression is supported only for 1 or 3 bands of 8 bits")
		}
	case webpCoded:
		if l.bits != 8 || l.stride() != 3 && l.stride() != 4 {
			return fmt.Errorf("WebP cannot hold %d bands of %d bits", l.stride(), l.bits)
		}
	case lercCoded:
		return l.checkLERC()
	default:
		if name, known := otherCompressions[l.compression]; known {
			return raster.Translate("", "compression %d (%s) is not supported", l.compression, name)
		}
		return fmt.Errorf("compression %d is not supported: save the file again with deflate, in the program that made it", l.compression)
	}
	return nil
}

func (l *Layout) checkWholeBlocks() error {
	if pixels := int64(l.block.X) * int64(l.block.Y); l.decodedWhole() && (pixels > maxWholePixels || int64(l.rowBytes())*int64(l.block.Y) > lerc.MaxBytes) {
		return raster.Translate("", "tiles or strips of %d × %d pixels are too large: the limit for JPEG, WebP and LERC is %d pixels and %d MiB",
			l.block.X, l.block.Y, maxWholePixels, lerc.MaxBytes>>20)
	}
	return nil
}

// Loss names the compression if it changes the samples by no stated bound, and is otherwise empty.
func (l *Layout) Loss() string {
	if l.compression == jpegCoded {
		return "JPEG"
	}
	for i := 0; l.compression == webpCoded && i < len(l.counts); i++ {
		if l.counts[i] == 0 {
			continue
		}
		if webp.Lossy(io.NewSectionReader(l.file, int64(l.offsets[i]), int64(l.counts[i]))) {
			return "lossy WebP"
		}
		break
	}
	return ""
}

// decompressor keeps its memory from one block to the next.
type decompressor struct {
	deflate io.Reader
	zstd    *zstd.Decoder
	lerc    lercDecoder
}

// rows returns the stream of a block's rows, of which the image has so many.
func (d *decompressor) rows(l *Layout, packed *bufio.Reader, count int) (io.Reader, error) {
	switch l.compression {
	case jpegCoded:
		return l.decodeJPEG(packed)
	case webpCoded:
		return l.decodeWebP(packed)
	case lercCoded:
		blobs, err := d.stream(l.lercWrapping, packed)
		if err != nil {
			return nil, err
		}
		if d.lerc == nil {
			d.lerc = lercDecoders[l.sampleType](l)
		}
		return d.lerc.decode(blobs, image.Pt(l.block.X, count))
	}
	return d.stream(l.compression, packed)
}

func (d *decompressor) stream(compression int, packed *bufio.Reader) (_ io.Reader, err error) {
	switch compression {
	case lzwCoded:
		return lzw.NewReader(packed, lzw.MSB, 8), nil
	case packBits:
		return &runReader{packed: packed}, nil
	case deflated, deflatedOld:
		if used, ok := d.deflate.(zlib.Resetter); ok {
			return d.deflate, used.Reset(packed, nil)
		}
		d.deflate, err = zlib.NewReader(packed)
		return d.deflate, err
	case zstdCoded:
		if d.zstd != nil {
			return d.zstd, d.zstd.Reset(packed)
		}
		// Without concurrency it has no goroutines, and need not be closed.
		d.zstd, err = zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		return d.zstd, err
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
