// Package tiff reads the main image of a GeoTIFF or BigTIFF file by windows.
package tiff

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

const (
	tagSubfileType     = 254
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagFillOrder       = 266
	tagStripOffsets    = 273
	tagOrientation     = 274
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripByteCounts = 279
	tagPlanar          = 284
	tagPredictor       = 317
	tagColorMap        = 320
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileByteCounts  = 325
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagJPEGTables      = 347
	tagPixelScale      = 33550
	tagTiePoints       = 33922
	tagTransformation  = 34264
	tagICCProfile      = 34675
	tagGeoKeys         = 34735
	tagGeoDoubles      = 34736
	tagGeoText         = 34737
	tagGDALMetadata    = 42112
	tagGDALNoData      = 42113
	tagLERCParameters  = 50674
)

const (
	maxEntries    = 4096
	maxFieldBytes = 64 << 20
	typeDouble    = 12
)

// typeBytes has the size of a value of each field type, and 0 for those that are not defined.
var typeBytes = [...]uint64{1: 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 16: 8, 8, 8}

// field is a directory's entry. value holds the data if they fit, or else their offset.
type field struct {
	kind  uint16
	count uint64
	value []byte
}

// directory is an image's fields. The first failure to read one is kept in err.
type directory struct {
	file  *io.SectionReader
	order binary.ByteOrder
	// word is the size of an offset: 4, or 8 in BigTIFF.
	word   uint64
	fields map[uint16]field
	next   uint64
	err    error
}

func firstDirectory(file *io.SectionReader) (*directory, error) {
	d := &directory{file: file, order: binary.LittleEndian, word: 4}
	head := d.bytesAt(0, 4)
	if d.err != nil {
		return nil, d.err
	}
	if head[0] == 'M' {
		d.order = binary.BigEndian
	}
	switch string(head) {
	case "II*\x00", "MM\x00*":
	case "II+\x00", "MM\x00+":
		d.word = 8
	default:
		return nil, errors.New("this is not a TIFF file")
	}
	d.next = d.unsigned(d.bytesAt(d.word, d.word))
	if d.err == nil && d.next == 0 {
		return nil, errors.New("the TIFF file has no image")
	}
	return d.following()
}

// Orientation returns the one in Exif's data, which are laid out as a TIFF file is, or 0.
func Orientation(exif []byte) int {
	d, err := firstDirectory(io.NewSectionReader(bytes.NewReader(exif), 0, int64(len(exif))))
	if err != nil {
		return 0
	}
	return d.integer(tagOrientation, 0)
}

// following reads the next directory.
func (d *directory) following() (*directory, error) {
	next := &directory{file: d.file, order: d.order, word: d.word, fields: map[uint16]field{}, err: d.err}
	countBytes, entryBytes := uint64(2), 4+2*d.word
	if d.word == 8 {
		countBytes = 8
	}
	count := d.unsigned(next.bytesAt(d.next, countBytes))
	if count > maxEntries {
		return nil, fmt.Errorf("a TIFF directory has %d entries, and the limit is %d", count, maxEntries)
	}
	entries := next.bytesAt(d.next+countBytes, count*entryBytes+d.word)
	if next.err != nil {
		return nil, next.err
	}
	for range count {
		next.fields[d.order.Uint16(entries)] = field{d.order.Uint16(entries[2:]), d.unsigned(entries[4:][:d.word]), entries[4+d.word : entryBytes]}
		entries = entries[entryBytes:]
	}
	next.next = d.unsigned(entries)
	return next, nil
}

func (d *directory) holds(offset, size uint64) bool {
	total := uint64(d.file.Size())
	return offset <= total && size <= total-offset
}

func (d *directory) bytesAt(offset, size uint64) []byte {
	if d.err == nil && !d.holds(offset, size) {
		d.err = raster.ErrTruncated
	}
	if d.err != nil {
		return nil
	}
	data := make([]byte, size)
	if _, err := d.file.ReadAt(data, int64(offset)); err != nil {
		d.err = raster.Truncated(err)
		return nil
	}
	return data
}

func (d *directory) unsigned(data []byte) uint64 {
	switch len(data) {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(d.order.Uint16(data))
	case 4:
		return uint64(d.order.Uint32(data))
	case 8:
		return d.order.Uint64(data)
	}
	return 0
}

// data returns a field's bytes, or nil if it is missing.
func (d *directory) data(tag uint16) []byte {
	f, ok := d.fields[tag]
	if !ok || d.err != nil {
		return nil
	}
	if int(f.kind) >= len(typeBytes) || typeBytes[f.kind] == 0 || f.count > maxFieldBytes/typeBytes[f.kind] {
		d.err = fmt.Errorf("TIFF tag %d is damaged or past the limit of %d MiB: it has %d values of type %d", tag, maxFieldBytes>>20, f.count, f.kind)
		return nil
	}
	size := f.count * typeBytes[f.kind]
	if size <= d.word {
		return f.value[:size]
	}
	return d.bytesAt(d.unsigned(f.value), size)
}

func (d *directory) integers(tag uint16) []uint64 {
	data := d.data(tag)
	if len(data) == 0 {
		return nil
	}
	values := make([]uint64, d.fields[tag].count)
	size := len(data) / len(values)
	for i := range values {
		values[i] = d.unsigned(data[i*size:][:size])
	}
	return values
}

// integer returns a field's first value, capped to fit an int.
func (d *directory) integer(tag uint16, missing int) int {
	if values := d.integers(tag); values != nil {
		return int(min(values[0], math.MaxInt32))
	}
	return missing
}

func (d *directory) doubles(tag uint16) []float64 {
	var values []float64
	for _, bits := range d.integers(tag) {
		if d.fields[tag].kind != typeDouble {
			d.err = fmt.Errorf("TIFF tag %d must hold doubles", tag)
			return nil
		}
		values = append(values, math.Float64frombits(bits))
	}
	return values
}

func (d *directory) text(tag uint16) string { return strings.Trim(string(d.data(tag)), "\x00 \t\r\n") }

const keyRasterType, pixelIsPoint = 1025, 2

func (l *Layout) keys() crs.GeoKeys {
	keys := crs.GeoKeys{Doubles: l.doubles(tagGeoDoubles), Text: l.text(tagGeoText)}
	for _, number := range l.integers(tagGeoKeys) {
		keys.Directory = append(keys.Directory, uint16(number))
	}
	return keys
}

// place gives a source the place and system that the file states, if it does.
func (l *Layout) place(s *raster.Source) error {
	keys := l.keys()
	system, err := keys.System()
	if err == nil {
		err = s.SetSystem(system)
	}
	if err != nil {
		return err
	}
	var a raster.Affine
	switch scale, tie, matrix := l.doubles(tagPixelScale), l.doubles(tagTiePoints), l.doubles(tagTransformation); {
	case len(scale) >= 2 && len(tie) >= 6:
		if scale[1] < 0 {
			scale[1] = -scale[1]
			s.Warn("its pixel scale is negative, which is taken for a slip, as GDAL does: the first row is the northern one")
		}
		a = raster.Affine{X: tie[3] - tie[0]*scale[0], XPerColumn: scale[0], Y: tie[4] + tie[1]*scale[1], YPerRow: -scale[1]}
	case len(matrix) == 16:
		a = raster.Affine{X: matrix[3], XPerColumn: matrix[0], XPerRow: matrix[1], Y: matrix[7], YPerColumn: matrix[4], YPerRow: matrix[5]}
	case len(tie) > 6:
		return raster.Warp("rectify it", "", "a raster placed by control points is not supported")
	default:
		return nil
	}
	if keys.Value(keyRasterType) == pixelIsPoint {
		a = a.FromCentre()
	}
	return s.Place(a)
}
