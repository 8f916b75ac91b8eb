package dem

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

const auxiliaryEnding = ".aux.xml"

// auxiliary is the file in which GDAL and ArcGIS keep what a format has no room for.
type auxiliary struct {
	name              string
	system, transform string
	band              auxiliaryBand
}

type auxiliaryBand struct {
	Number        string `xml:"band,attr"`
	Scale, Offset *float64
	NoDataValue   *notedHeight
	UnitType      string
}

type notedHeight float64

func (h *notedHeight) UnmarshalText(text []byte) error {
	v, ok := parseHeight(strings.TrimSpace(string(text)))
	if !ok {
		return fmt.Errorf("the nodata value %.40q is not a number", text)
	}
	*h = notedHeight(v)
	return nil
}

func (a *auxiliary) parse(text string) error {
	var file struct {
		SRS, GeoTransform string
		Bands             []auxiliaryBand `xml:"PAMRasterBand"`
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	if err := decoder.Decode(&file); err != nil {
		return fmt.Errorf("it is not XML as GDAL writes it: %w", err)
	}
	a.system, a.transform = strings.TrimSpace(file.SRS), strings.TrimSpace(file.GeoTransform)
	for _, band := range file.Bands {
		if band.Number == "1" {
			a.band = band
		}
	}
	return nil
}

// place gives a source the place and the system that it lacks.
func (a *auxiliary) place(s *raster.Source) (err error) {
	if !s.Grid.Placed() && a.transform != "" {
		var t raster.Affine
		err = parseTransform(strings.ReplaceAll(a.transform, ",", " "), &t.X, &t.XPerColumn, &t.XPerRow, &t.Y, &t.YPerColumn, &t.YPerRow)
		if err == nil {
			err = s.Place(t)
		}
	}
	if err == nil && a.system != "" {
		err = applyProjection(s, a.system)
	}
	return named(a.name, err)
}

func (b auxiliaryBand) rescale(s *raster.Source) {
	if b.Scale != nil {
		s.Scale.Factor = *b.Scale
	}
	if b.Offset != nil {
		s.Scale.Offset = *b.Offset
	}
	s.BandUnit = cmp.Or(crs.LengthNamed(b.UnitType), s.BandUnit)
}

// markVoids adds the band's nodata value to the file's own. The scale must be settled.
func (b auxiliaryBand) markVoids(in *input) {
	if b.NoDataValue == nil {
		return
	}
	read, marked := in.Read, in.Scale.Height(float64(float32(*b.NoDataValue)))
	in.stamp += fmt.Sprint(" nodata ", *b.NoDataValue)
	in.Overviews = nil // They may have been made without it.
	in.Read = func(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
		err := read(ctx, window, into)
		for i, pixel := range into {
			if pixel == marked {
				into[i] = raster.Void
			}
		}
		return err
	}
}
