package tiff

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// Heights returns the first band as heights.
func (l *Layout) Heights() (*raster.Source, error) {
	s := l.source()
	noData, blank := l.noData()
	reader := &rowReader{Layout: l, wanted: []int{0}, blank: blank}
	alpha, _ := l.alphaBand(1)
	if alpha > 0 {
		reader.wanted = append(reader.wanted, alpha)
	} else if l.bands > 1 {
		s.Warn("only the first of its %d bands is read", l.bands)
	}
	if l.integer(tagPhotometric, blackIsZero) == palette {
		s.Warn("it has a palette, so it may be a picture; the numbers of its colours are read as heights")
	}
	reader.convert = func(row []band, into []raster.Pixel) {
		for i := range into {
			if v := l.number(row[0].at(i)); v == noData || alpha > 0 && row[1].at(i) == 0 {
				into[i] = raster.Void
			} else {
				into[i] = s.Scale.Height(v)
			}
		}
	}
	s.Read = reader.read
	err := cmp.Or(l.readScale(s), l.applyMask(s, raster.Void), l.place(s))
	return s, cmp.Or(l.err, err)
}

// readScale takes the first band's scale, offset and unit from GDAL's metadata and GeoTIFF's tags.
func (l *Layout) readScale(s *raster.Source) error {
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
