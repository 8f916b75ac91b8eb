package tiff

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

const (
	formatUnsigned = 1
	formatSigned   = 2
	formatFloat    = 3

	predictNone       = 1
	predictHorizontal = 2
	predictFloat      = 3

	maxBands    = 64
	maxTileSide = 8192
	maxRowBytes = 64 << 20
	// Blocks that share bytes may decode to freeShared, and for each byte of the file about what deflate can.
	freeShared, sharedPerByte = 256 << 20, 1024
)

// Layout says how an image's samples are stored.
type Layout struct {
	*directory
	size image.Point
	// block is the size of a tile or a strip.
	block image.Point
	tiled bool
	sampleType
	// planes is 1 if a pixel's samples lie together, and otherwise the number of bands.
	bands, planes          int
	compression, predictor int
	offsets, counts        []uint64
	// jpegHead goes before each block, and lercWrapping is the compression around each.
	jpegHead     []byte
	lercWrapping int
}

func readLayout(d *directory) (*Layout, error) {
	l := &Layout{
		directory:   d,
		size:        d.imageSize(),
		bands:       d.integer(tagSamplesPerPixel, 1),
		planes:      1,
		sampleType:  sampleType{d.integer(tagSampleFormat, formatUnsigned), d.integer(tagBitsPerSample, 1)},
		compression: d.integer(tagCompression, uncompressed),
		predictor:   predictNone,
	}
	if d.integer(tagPlanar, 1) == 2 {
		l.planes = l.bands
	}
	if _, l.tiled = d.fields[tagTileWidth]; l.tiled {
		l.block = image.Pt(d.integer(tagTileWidth, 0), d.integer(tagTileHeight, 0))
		l.offsets, l.counts = d.integers(tagTileOffsets), d.integers(tagTileByteCounts)
	} else {
		l.block = image.Pt(l.size.X, min(d.integer(tagRowsPerStrip, l.size.Y), l.size.Y))
		l.offsets, l.counts = d.integers(tagStripOffsets), d.integers(tagStripByteCounts)
	}
	err := cmp.Or(raster.CheckSize(l.size.X, l.size.Y), l.checkBands())
	if err == nil {
		err = cmp.Or(l.checkCompression(), l.checkSamples())
	}
	if err == nil {
		err = l.checkBlocks()
	}
	return l, cmp.Or(d.err, err)
}

func (l *Layout) checkBands() error {
	if l.bands < 1 || l.bands > maxBands {
		return fmt.Errorf("%d bands are not supported, only 1 to %d", l.bands, maxBands)
	}
	return nil
}

func (l *Layout) checkSamples() error {
	sizes := map[int][]int{formatUnsigned: {32, 64}, formatSigned: {8, 16, 32, 64}, formatFloat: {16, 32, 64}}
	switch {
	case l.bits < 1 || !l.HasWhite() && !slices.Contains(sizes[l.format], l.bits):
		return raster.Translate("-ot Float32 -co NBITS=32 ", "samples of %d bits in sample format %d are not supported", l.bits, l.format)
	case len(slices.Compact(l.integers(tagBitsPerSample))) > 1 || len(slices.Compact(l.integers(tagSampleFormat))) > 1:
		return errors.New("bands of different types are not supported")
	case l.predictor < predictNone || l.predictor > predictFloat, l.predictor != predictNone && l.bits%8 != 0:
		return fmt.Errorf("predictor %d is not supported for samples of %d bits", l.predictor, l.bits)
	case l.integer(tagFillOrder, 1) != 1:
		return raster.Translate("", "bytes with their bits reversed are not supported")
	case l.integer(tagOrientation, 1) != 1:
		return fmt.Errorf("a rotated or mirrored raster is not supported: its TIFF orientation is %d", l.integer(tagOrientation, 1))
	}
	return nil
}

func (l *Layout) checkBlocks() error {
	if l.block.X < 1 || l.block.Y < 1 || l.tiled && max(l.block.X, l.block.Y) > maxTileSide {
		return fmt.Errorf("tiles or strips of %d × %d pixels are not supported: a tile's side is 1 to %d", l.block.X, l.block.Y, maxTileSide)
	}
	if l.block.X*l.bands > maxRowBytes/l.sampleBytes() {
		return raster.Translate("", "a row of %d pixels in %d bands is past the limit of %d MiB", l.block.X, l.bands, maxRowBytes>>20)
	}
	if err := l.checkWholeBlocks(); err != nil {
		return err
	}
	across, down := l.blocks()
	total := across * down * l.planes
	if len(l.offsets) < total || len(l.counts) < total {
		return fmt.Errorf("the image needs %d tiles or strips, and %d are listed", total, min(len(l.offsets), len(l.counts)))
	}
	for i := range total {
		if !l.holds(l.offsets[i], l.counts[i]) {
			return fmt.Errorf("%w: it has %d bytes, and %s lies past them", raster.ErrTruncated, l.file.Size(), l.blockName(i))
		}
	}
	l.offsets, l.counts = l.offsets[:total], l.counts[:total]
	return l.checkSharing()
}

// checkSharing bounds the work of blocks that lie in another's bytes. Some writers store a blank tile
// only once, but so could a tiny file have a huge one decoded any number of times.
func (l *Layout) checkSharing() error {
	order := make([]int, 0, len(l.counts))
	for i, count := range l.counts {
		if count > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(l.offsets[a], l.offsets[b]) })
	limit := freeShared + sharedPerByte*uint64(l.file.Size())
	decoded := uint64(l.block.X*l.stride()*l.sampleBytes()) * uint64(l.block.Y)
	var end, work uint64
	for _, i := range order {
		if l.offsets[i] < end {
			if work += decoded; l.compression != uncompressed {
				work += l.counts[i] // all of which may be read, to give nothing
			}
		}
		if end = max(end, l.offsets[i]+l.counts[i]); work > limit {
			return fmt.Errorf("%s shares its bytes with another, and those that do would decode past the limit of %d bytes for a file of %d",
				l.blockName(i), limit, l.file.Size())
		}
	}
	return nil
}

func (l *Layout) blocks() (across, down int) {
	return (l.size.X-1)/l.block.X + 1, (l.size.Y-1)/l.block.Y + 1
}

func (l *Layout) blockName(index int) string {
	if l.tiled {
		return fmt.Sprint("tile ", index)
	}
	return fmt.Sprint("strip ", index)
}

// stride is the number of samples that a block has for each pixel.
func (l *Layout) stride() int { return l.bands / l.planes }

func (l *Layout) rowBytes() int { return (l.block.X*l.stride()*l.bits + 7) / 8 }

// sampleBytes is what a sample takes once it is unpacked.
func (l *Layout) sampleBytes() int { return (l.bits + 7) / 8 }
