package las

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/model"
)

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
		warnings = append(warnings, "X and Y are degrees, and are drawn as lengths; reproject the file to see its shape")
	} else {
		survey.MapUnit = stated.Unit.Size
	}
	if v := stated.Vertical; v.Metres != 0 || v.Down {
		survey.HeightUnit = v.Up(cmp.Or(survey.MapUnit, 1))
	}
	return survey, slices.DeleteFunc(append(warnings, stated.Doubt(), stated.Vertical.Doubt), func(text string) bool { return text == "" })
}
