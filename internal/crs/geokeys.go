package crs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// The keys of GeoTIFF that are read here.
const (
	keyModelType    = 1024
	keyGeographic   = 2048
	keyAngularUnit  = 2054
	keyAngularSize  = 2055
	keyProjected    = 3072
	keyLinearUnit   = 3076
	keyLinearSize   = 3077
	keyVerticalUnit = 4099
	// KeyVertical is the one that names the vertical system.
	KeyVertical = 4096
)

// userDefined, and any code above it, is not one of EPSG's.
const userDefined = 32767

// GeoKeys are the three tables in which GeoTIFF and LAS describe a system.
type GeoKeys struct {
	// Directory has four numbers for a header, and for each key: its id, the table that
	// holds its value or 0, a count, and the value or its index.
	Directory []uint16
	Doubles   []float64
	Text      string
}

func (k GeoKeys) entry(key, table uint16) (value int, ok bool) {
	for entry := range slices.Chunk(k.Directory[min(4, len(k.Directory)):], 4) {
		if len(entry) == 4 && entry[0] == key && entry[1] == table {
			return int(entry[3]), true
		}
	}
	return 0, false
}

// Value returns that of a key which holds a code, or 0.
func (k GeoKeys) Value(key uint16) int {
	value, _ := k.entry(key, 0)
	return value
}

func (k GeoKeys) code(key uint16) int {
	if value := k.Value(key); value < userDefined {
		return value
	}
	return 0
}

// unit returns the one that a key names or, if that is user-defined, whose size another gives.
func (k GeoKeys) unit(units map[int]Unit, key, sizeKey uint16) Unit {
	const doublesTable = 34736
	if i, ok := k.entry(sizeKey, doublesTable); ok && k.code(key) == 0 && i < len(k.Doubles) && k.Doubles[i] > 0 && k.Doubles[i] < math.MaxFloat32 {
		return Unit{fmt.Sprintf("of size %g", k.Doubles[i]), k.Doubles[i]}
	}
	return unitOf(units, k.code(key))
}

// System returns the one that the keys describe. A unit that they name wins over its system's,
// since writers pair the code of a system in metres with feet.
func (k GeoKeys) System() (s System, err error) {
	const projected, geographic, geocentric = 1, 2, 3
	switch model := k.Value(keyModelType); {
	case model == geocentric:
		s = System{Kind: Geocentric, Code: k.code(keyGeographic)}
	case model == geographic || model == 0 && k.Value(keyProjected) == 0 && k.Value(keyGeographic) != 0:
		s = OfCode(k.code(keyGeographic))
		s.Kind, s.Unit = Geographic, cmp.Or(k.unit(epsg().angleOf, keyAngularUnit, keyAngularSize), s.Unit)
	default:
		if s = OfCode(k.code(keyProjected)); s.Kind != Geographic {
			s.Unit = cmp.Or(k.unit(epsg().lengthOf, keyLinearUnit, keyLinearSize), s.Unit)
		}
		if model == projected || s != (System{}) {
			s.Kind = cmp.Or(s.Kind, Projected)
		}
		s, err = k.withCitation(s)
	}
	// GeoTIFF 1.0 had codes for ellipsoids and datums here, which say nothing of a unit.
	if code := k.code(KeyVertical); code != 0 && (code < 5001 || code > 5106) {
		s.Vertical = VerticalOf(code)
	}
	s.Vertical.SetUnit(unitOf(epsg().lengthOf, k.code(keyVerticalUnit)))
	return s, err
}

// withCitation adds the WKT in which ArcGIS describes the systems that it has no keys for.
func (k GeoKeys) withCitation(s System) (System, error) {
	_, text, _ := strings.Cut(k.Text, "ESRI PE String = ")
	text, _, _ = strings.Cut(text, "|")
	cited, err := ParseWKT(text)
	if s.Code != 0 {
		return s.Or(cited), nil
	}
	return cited.Or(s), err
}
