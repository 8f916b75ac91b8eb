package tiff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// Heights returns the first band as heights.
func (f *File) Heights() (*raster.Source, error) {
	s := &raster.Source{Scale: raster.Unscaled}
	noData, blank := f.noData()
	r := recipe{wanted: []int{0}, blank: blank, hidden: raster.Void, lossless: true}
	if alpha, _ := f.alphaBand(r.wanted); alpha > 0 {
		r.wanted = append(r.wanted, alpha)
	} else if f.bands > 1 {
		s.Warn("only the first of its %d bands is read", f.bands)
	}
	if f.integer(tagPhotometric, blackIsZero) == palette {
		s.Warn("it has a palette, so it may be a picture; the numbers of its colours are read as heights")
	}
	r.convert = func(reader *rowReader, into []raster.Pixel) {
		if reader.heights(s.Scale, noData, into); len(reader.row) == 1 {
			return
		}
		for i, alpha := range reader.values(1, len(into)) {
			if alpha == 0 {
				into[i] = raster.Void
			}
		}
	}
	if err := f.readScale(s); err != nil {
		return nil, cmp.Or(f.err, err)
	}
	return f.source(s, r)
}

// heights converts the row's first band.
func (r *rowReader) heights(scale raster.Scale, noData float64, into []raster.Pixel) {
	height := func(v float64) raster.Pixel {
		if v == noData {
			return raster.Void
		}
		return scale.Height(v)
	}
	// The two usual types of a lone band save a pass.
	switch b := r.row[0]; {
	case r.sampleType == sampleType{formatFloat, 32} && b.step == b.size:
		for i, v := range arrays.Cast[float32](b.data)[:len(into)] {
			into[i] = height(float64(v))
		}
	case r.sampleType == sampleType{formatSigned, 16} && b.step == b.size:
		for i, v := range arrays.Cast[int16](b.data)[:len(into)] {
			into[i] = height(float64(v))
		}
	default:
		for i, v := range r.values(0, len(into)) {
			into[i] = height(v)
		}
	}
}

// readScale takes the first band's scale, offset and unit from GDAL's metadata and GeoTIFF's tags.
func (l *Layout) readScale(s *raster.Source) error {
	items, err := l.metadata()
	if err != nil {
		s.Warn("its GDAL metadata cannot be read, so any scale in them is ignored: %v", err)
	}
	// Without a vertical system, writers leave anything in the third axis.
	if scale, tie := l.doubles(tagPixelScale), l.doubles(tagTiePoints); l.keys().Value(crs.KeyVertical) != 0 && len(scale) >= 3 && len(tie) >= 6 && scale[2] != 0 {
		s.Scale = raster.Scale{Factor: scale[2], Offset: tie[5] - tie[2]*scale[2]}
	}
	numbers := map[string]*float64{"scale": &s.Scale.Factor, "offset": &s.Scale.Offset}
	for _, item := range items {
		value := strings.ToLower(strings.TrimSpace(item.Value))
		switch number := numbers[item.Role]; {
		case item.Sample != "0":
		case number != nil:
			if *number, err = strconv.ParseFloat(value, 64); err != nil {
				return fmt.Errorf("the %s %.40q is not a number", item.Role, value)
			}
		case item.Role == "unittype":
			s.BandUnit = crs.LengthNamed(item.Value)
		}
	}
	return nil
}
