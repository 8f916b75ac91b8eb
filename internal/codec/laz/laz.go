// Package laz decompresses the points of a LAZ file into the records of a LAS file.
//
// The points come in chunks, each of which decodes alone. A chunk starts with one plain
// record, and an arithmetic coder gives the rest as changes. Point formats 0 to 5 are
// pointwise, with all fields in one stream. Formats 6 to 10 are layered, with a stream
// for each field, so that unwanted ones can be skipped.
package laz

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// The variable-length record that [Parse] takes has this user and this id.
const (
	RecordUser = "laszip encoded"
	RecordID   = 22204
)

var le = binary.LittleEndian

// maxExtraBytes bounds what a record holds beyond its format, since each such byte has a model.
const maxExtraBytes = 4096

// Fields is a set of the fields that a caller can do without. X, Y, the returns and the
// scanner's channel always come.
type Fields uint16

// The fields, in the order of their layers.
const (
	Z Fields = 1 << iota
	Class
	Flags
	Intensity
	Angle
	UserData
	Source
	Time
	RGB
	Infrared
	Waveform
	Extra

	All = Extra<<1 - 1
)

// The compressors.
const (
	unchunked = 1 + iota
	pointwise
	layered
)

// The kinds of item. Those that end in 14 came with LAS 1.4, and are layered.
const (
	extraItem       = 0
	pointItem       = 6
	timeItem        = 7
	rgbItem         = 8
	waveformItem    = 9
	point14Item     = 10
	rgb14Item       = 11
	rgbInfraredItem = 12
	waveform14Item  = 13
	extra14Item     = 14
)

// item is a part of a record, as the file lists it.
type item struct{ Kind, Bytes, Version uint16 }

var (
	itemBytes = [...]uint16{
		pointItem: 20, timeItem: 8, rgbItem: 6, waveformItem: 29,
		point14Item: point14Bytes, rgb14Item: 6, rgbInfraredItem: 8, waveform14Item: 29,
	}
	// itemsOf lists the kinds of item in each format of point.
	itemsOf = [...][]uint16{
		{pointItem}, {pointItem, timeItem}, {pointItem, rgbItem}, {pointItem, timeItem, rgbItem},
		{pointItem, timeItem, waveformItem}, {pointItem, timeItem, rgbItem, waveformItem},
		{point14Item}, {point14Item, rgb14Item}, {point14Item, rgbInfraredItem},
		{point14Item, waveform14Item}, {point14Item, rgbInfraredItem, waveform14Item},
	}
)

// variable is the size of chunks that each have their own.
const variable = math.MaxUint32

// Format is how a file's points are compressed. It is safe to share.
type Format struct {
	compressor  uint16
	chunkPoints uint32
	items       []item
	recordBytes int
}

// Parse reads the record that describes the compression, and checks it against the
// format and the size that the file's header gives to points.
func Parse(record []byte, pointFormat, recordBytes int) (*Format, error) {
	var head struct {
		Compressor, Coder uint16
		_                 [8]byte
		ChunkPoints       uint32
		_                 [16]byte
		Items             uint16
	}
	n, err := binary.Decode(record, le, &head)
	f := &Format{head.Compressor, head.ChunkPoints, make([]item, head.Items), recordBytes}
	if err == nil {
		_, err = binary.Decode(record[n:], le, f.items)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the LASzip record is too short, at %d bytes", len(record))
	case f.compressor < unchunked || f.compressor > layered || head.Coder != 0:
		return nil, fmt.Errorf("the LASzip record's compressor %d with coder %d is not known", f.compressor, head.Coder)
	case f.compressor == unchunked:
		f.chunkPoints = math.MaxInt32
	case f.chunkPoints == 0:
		f.chunkPoints = variable
	}
	if err := f.checkItems(pointFormat); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *Format) checkItems(pointFormat int) error {
	if pointFormat < 0 || pointFormat >= len(itemsOf) {
		return fmt.Errorf("point format %d does not exist", pointFormat)
	}
	var want []item
	extra := f.recordBytes
	for _, kind := range itemsOf[pointFormat] {
		want, extra = append(want, item{Kind: kind, Bytes: itemBytes[kind]}), extra-int(itemBytes[kind])
	}
	extraKind, oldest := uint16(extraItem), uint16(1)
	isLayered := want[0].Kind == point14Item
	if isLayered {
		extraKind, oldest = extra14Item, 3
	}
	if extra != 0 {
		want = append(want, item{Kind: extraKind, Bytes: uint16(extra)})
	}
	switch same := func(a, b item) bool { return a.Kind == b.Kind && a.Bytes == b.Bytes }; {
	case extra > maxExtraBytes:
		return fmt.Errorf("points have %d extra bytes, over the limit of %d", extra, maxExtraBytes)
	case extra < 0 || !slices.EqualFunc(f.items, want, same):
		return fmt.Errorf("the LASzip record's items do not make points of format %d and %d bytes", pointFormat, f.recordBytes)
	case isLayered != (f.compressor == layered):
		return fmt.Errorf("the LASzip record's compressor %d is not for points of format %d", f.compressor, pointFormat)
	}
	for i, it := range f.items {
		if it.Version != oldest && it.Version != oldest+1 {
			return fmt.Errorf("the LASzip record's item %d has version %d, and only %d and %d are read", i, it.Version, oldest, oldest+1)
		}
	}
	return nil
}
