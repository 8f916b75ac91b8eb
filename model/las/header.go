package las

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/codec/laz"
	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/cloud"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/go-gl/mathgl/mgl64"
)

type header struct {
	common
	since14
	count      int
	compressed bool
}

// common is the part of the header that all versions have.
type common struct {
	Signature    [4]byte
	_            [20]byte
	Major, Minor uint8
	_            [68]byte
	HeaderBytes  uint16
	PointsAt     uint32
	// Records counts the variable-length records before the points.
	Records       uint32
	Format        uint8
	RecordBytes   uint16
	LegacyCount   uint32
	_             [20]byte
	Scale, Offset mgl64.Vec3
	_             [48]byte // bounds, which writers get wrong
}

// since14 follows it from version 1.4.
type since14 struct {
	_ [8]byte
	// ExtendedAt is where the variable-length records after the points start.
	ExtendedAt uint64
	Extended   uint32
	Count      uint64
}

// layout is where a format of point keeps things. A colorAt of 0 means no colour.
type layout struct {
	bytes, colorAt int
	flags
}

// flags says where a point's class is, and which bit of its byte flagsAt says that it is withheld.
type flags struct {
	classAt             int
	classMask, withheld uint8
}

const flagsAt = 15

var (
	// The formats before 6 keep flags in the top bits of the class.
	legacy, extended = flags{flagsAt, 31, 1 << 7}, flags{16, 255, 1 << 2}

	layouts = [...]layout{
		{20, 0, legacy}, {28, 0, legacy}, {26, 20, legacy}, {34, 28, legacy}, {57, 0, legacy}, {63, 28, legacy},
		{30, 0, extended}, {36, 30, extended}, {38, 30, extended}, {59, 0, extended}, {67, 30, extended},
	}
)

func (f flags) class(record []byte) uint8 { return record[f.classAt] & f.classMask }

// reader goes through a file once, since one in an archive cannot seek.
type reader struct {
	file *source.File
	at   int64
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	r.at += int64(n)
	return n, err
}

// section returns the next bytes.
func (r *reader) section(size int64) io.Reader { return io.LimitReader(r, size) }

// read fills a struct of fixed size.
func read[T any](r *reader, what string, into *T) error {
	size := int64(binary.Size(into))
	if size > r.file.Size-r.at {
		return fmt.Errorf("is truncated: it ends at byte %d, in %s", r.file.Size, what)
	}
	return binary.Read(r.section(size), binary.LittleEndian, into)
}

func (r *reader) skipTo(what string, at uint64) error {
	switch {
	case at > uint64(r.file.Size):
		return fmt.Errorf("is truncated: it ends at byte %d, before %s at byte %d", r.file.Size, what, at)
	case at < uint64(r.at):
		return fmt.Errorf("%s cannot be at byte %d, since what comes before reaches byte %d", what, at, r.at)
	}
	size := int64(at) - r.at
	_, err := io.CopyN(io.Discard, r.section(size), size)
	return err
}

func (r *reader) header() (*header, error) {
	const compressed = 0xc0
	h := &header{}
	if err := read(r, "the header of a LAS file", &h.common); err != nil {
		return nil, err
	}
	h.compressed, h.Format = h.Format&compressed != 0, h.Format&^compressed
	switch {
	case string(h.Signature[:]) != "LASF":
		return nil, fmt.Errorf("not a LAS file: it starts with %q", h.Signature)
	case h.Major != 1 || h.Minor > 4:
		return nil, fmt.Errorf("is LAS %d.%d, and only 1.0 to 1.4 are read", h.Major, h.Minor)
	case int(h.Format) >= len(layouts):
		return nil, fmt.Errorf("the header's point format %d does not exist", h.Format)
	case int(h.RecordBytes) < layouts[h.Format].bytes:
		return nil, fmt.Errorf("the header gives points %d bytes, and format %d needs %d", h.RecordBytes, h.Format, layouts[h.Format].bytes)
	}
	if h.Minor == 4 {
		if err := read(r, "the header", &h.since14); err != nil {
			return nil, err
		}
	}
	return h, errors.Join(h.checkScale(), h.setCount(r.file.Size))
}

func (h *header) checkScale() error {
	for axis, scale := range h.Scale {
		if offset := h.Offset[axis]; scale == 0 || !(math.Abs(scale) <= 1e12 && math.Abs(offset) <= 1e24) {
			return fmt.Errorf("the header's scale %v and offset %v for %c give no usable coordinates", scale, offset, 'X'+axis)
		}
	}
	return nil
}

func (h *header) setCount(fileSize int64) error {
	count := cmp.Or(h.Count, uint64(h.LegacyCount))
	if held := max(fileSize-int64(h.PointsAt), 0) / int64(h.RecordBytes); !h.compressed && count > uint64(held) {
		return fmt.Errorf("is truncated: the header says %d points from byte %d, but its %d bytes hold %d", count, h.PointsAt, fileSize, held)
	}
	h.count = int(count)
	return mesh.CheckCount(count, "points")
}

// recordHeader starts a variable-length record. Those after the points have longer lengths.
type recordHeader[Length uint16 | uint64] struct {
	_      uint16
	User   [16]byte
	ID     uint16
	Length Length
	_      [32]byte
}

// kept is what is kept of the variable-length records.
type kept struct {
	system      system
	compression []byte
}

// keeper returns what takes the data of a record, or nil if it is of no use.
func (k *kept) keeper(user string, id uint16) func(data []byte) {
	switch {
	case user == "LASF_Projection":
		return func(data []byte) { k.system.add(id, data) }
	case user == laz.RecordUser && id == laz.RecordID:
		return func(data []byte) { k.compression = data }
	}
	return nil
}

// preamble reads up to the points.
func (r *reader) preamble(h *header, k *kept) error {
	if err := r.skipTo("the end of the header", uint64(h.HeaderBytes)); err != nil {
		return err
	}
	if err := readRecords[uint16](r, h.Records, min(int64(h.PointsAt), r.file.Size), k); err != nil {
		return err
	}
	return r.skipTo("the points", uint64(h.PointsAt))
}

// appendix reads the records after the points.
func (r *reader) appendix(h *header, k *kept) error {
	if h.Extended == 0 {
		return nil
	}
	if err := r.skipTo("the extended records", h.ExtendedAt); err != nil {
		return err
	}
	return readRecords[uint64](r, h.Extended, r.file.Size, k)
}

// readRecords reads variable-length records that must not pass the byte end.
func readRecords[Length uint16 | uint64](r *reader, count uint32, end int64, k *kept) error {
	const maxKept = 1 << 20
	for i := range count {
		var h recordHeader[Length]
		what := fmt.Sprintf("variable-length record %d of %d", i, count)
		if err := read(r, what, &h); err != nil {
			return err
		}
		if r.at > end || uint64(h.Length) > uint64(end-r.at) {
			return fmt.Errorf("%s runs past byte %d, where they must end; the file may be truncated", what, end)
		}
		user, _, _ := bytes.Cut(h.User[:], []byte{0})
		if keep := k.keeper(string(user), h.ID); keep != nil && uint64(h.Length) <= maxKept {
			data := make([]byte, h.Length)
			if _, err := io.ReadFull(r.section(int64(h.Length)), data); err != nil {
				return err
			}
			keep(data)
		} else if err := r.skipTo(what, uint64(r.at)+uint64(h.Length)); err != nil {
			return err
		}
	}
	return nil
}

// system is what a file says of its coordinate system, as GeoTIFF's keys or as WKT.
type system struct {
	wkt  string
	keys crs.GeoKeys
}

// add takes a record of the user LASF_Projection.
func (s *system) add(id uint16, data []byte) {
	const wktID, keysID, doublesID, textID = 2112, 34735, 34736, 34737
	switch id {
	case wktID:
		s.wkt = strings.Trim(string(data), "\x00 \r\n")
	case keysID:
		s.keys.Directory = numbers[uint16](data)
	case doublesID:
		s.keys.Doubles = numbers[float64](data)
	case textID:
		s.keys.Text = string(data)
	}
}

func numbers[T uint16 | float64](data []byte) []T {
	values := make([]T, len(data)/binary.Size(T(0)))
	_, _ = binary.Decode(data, binary.LittleEndian, values) // They fit.
	return values
}

// survey returns all but the origin. WKT wins over keys, where both speak.
func (s *system) survey() (_ *model.Survey, warnings []string) {
	written, wktErr := crs.ParseWKT(s.wkt)
	keyed, keysErr := s.keys.System()
	stated := written.Or(keyed)
	survey := &model.Survey{EPSG: stated.Code, WKT: s.wkt}
	if err := cmp.Or(wktErr, keysErr, stated.Check()); err != nil {
		warnings = append(warnings, fmt.Sprintf("its coordinate system is not understood in full: %v", err))
	}
	if stated.Kind == crs.Geographic {
		survey.Degrees, warnings = true, append(warnings, cloud.InDegrees)
	} else {
		survey.MapUnit = stated.Unit.Size
	}
	if v := stated.Vertical; v.Metres != 0 || v.Down {
		survey.HeightUnit = v.Up(cmp.Or(survey.MapUnit, 1))
	}
	return survey, slices.DeleteFunc(append(warnings, stated.Doubt(), stated.Vertical.Doubt), func(text string) bool { return text == "" })
}
