package tiff

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/x448/float16"
)

// File is an opened TIFF file.
type File struct{ *layout }

// Open reads and checks the first image's directory.
func Open(file *io.SectionReader) (File, error) {
	d, err := firstDirectory(file)
	if err != nil {
		return File{}, err
	}
	l, err := readLayout(d)
	return File{l}, err
}

// Colored reports whether the image holds colours rather than one number a pixel.
func (f File) Colored() bool {
	photometric := f.integer(tagPhotometric, blackIsZero)
	return photometric > blackIsZero && photometric != palette || f.bands >= 3 && f.bits == 8
}

// Lossy reports whether the compression changes the samples.
func (f File) Lossy() bool { return f.compression == jpegCoded }

// Heights returns the first band as heights.
func (f File) Heights() (*raster.Source, error) {
	s := f.source()
	noData := f.noData()
	reader := &rowReader{layout: f.layout, wanted: []int{0}, blank: f.blank()}
	alpha, _ := f.alphaBand(1)
	if alpha > 0 {
		reader.wanted = append(reader.wanted, alpha)
	} else if f.bands > 1 {
		s.Warn("only the first of its %d bands is read", f.bands)
	}
	if f.integer(tagPhotometric, blackIsZero) == palette {
		s.Warn("it has a palette, so it may be a picture; the numbers of its colours are read as heights")
	}
	reader.convert = func(row []band, into []raster.Pixel) {
		for i := range into {
			if v := f.number(row[0].at(i)); v == noData || alpha > 0 && row[1].at(i) == 0 {
				into[i] = raster.Void
			} else {
				into[i] = s.Scale.Height(v)
			}
		}
	}
	s.Read = reader.read
	err := cmp.Or(f.readScale(s), f.applyMask(s, raster.Void), f.place(s))
	return s, cmp.Or(f.err, err)
}

// noData returns the number that marks a void, or NaN, which no sample equals.
func (l *layout) noData() float64 {
	text := l.text(tagGDALNoData)
	if lower := strings.ToLower(text); text == "" || strings.Contains(lower, "nan") || strings.Contains(lower, "#in") {
		return math.NaN()
	}
	// Some writers use their locale's decimal comma.
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil && !math.IsInf(v, 0) {
		l.err = fmt.Errorf("the nodata value %.40q is not a number", text)
	}
	switch {
	case l.format == formatFloat && l.bits == 32:
		return float64(float32(v))
	case l.format == formatFloat && l.bits == 16:
		return float64(float16.Fromfloat32(float32(v)).Float32())
	}
	return v
}

// readScale takes the first band's scale, offset and unit from GDAL's metadata and GeoTIFF's tags.
func (l *layout) readScale(s *raster.Source) error {
	var metadata struct {
		Items []struct {
			Role   string `xml:"role,attr"`
			Sample string `xml:"sample,attr"`
			Value  string `xml:",chardata"`
		} `xml:"Item"`
	}
	if text := l.text(tagGDALMetadata); text != "" {
		if err := xml.Unmarshal([]byte(strings.ToValidUTF8(text, "?")), &metadata); err != nil {
			s.Warn("its GDAL metadata cannot be read, so any scale in them is ignored: %v", err)
		}
	}
	// Without a vertical system, writers leave anything in the third axis.
	if scale, tie := l.doubles(tagPixelScale), l.doubles(tagTiePoints); l.keys().Value(crs.KeyVertical) != 0 && len(scale) >= 3 && len(tie) >= 6 && scale[2] != 0 {
		s.Scale = raster.Scale{Factor: scale[2], Offset: tie[5] - tie[2]*scale[2]}
	}
	numbers := map[string]*float64{"scale": &s.Scale.Factor, "offset": &s.Scale.Offset}
	for _, item := range metadata.Items {
		value := strings.ToLower(strings.TrimSpace(item.Value))
		var err error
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
