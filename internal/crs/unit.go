package crs

import (
	"fmt"
	"regexp"
	"strings"
)

// Unit is a length or an angle. The zero value is none.
type Unit struct {
	// Name is for messages.
	Name string
	// Size is in metres or radians, or 0 if it is not known.
	Size float64
}

// Lengths returns all of EPSG's units of length, which must not be changed.
func Lengths() []Unit { return epsg().lengths }

// unitOf returns the unit with a code, among those of one kind.
func unitOf(units map[int]Unit, code int) Unit {
	if u, ok := units[code]; ok || code == 0 {
		return u
	}
	return Unit{Name: fmt.Sprint(code)}
}

// spellings has the codes of the names that GDAL, PROJ, ArcGIS and people use besides EPSG's own.
var spellings = map[string]int{
	"m": 9001, "mm": 1025, "cm": 1033, "km": 9036, "fath": 9014, "fm": 9014, "yd": 9096,
	"ft": 9002, "internationalfoot": 9002, "footintl": 9002, "footinternational": 9002, "intlfoot": 9002,
	"ftus": 9003, "usft": 9003, "footus": 9003, "usfoot": 9003, "surveyfoot": 9003, "footussurvey": 9003,
}

var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]`)

// plain makes "Meters" and "metre" one name.
func plain(name string) string {
	name = notAlphanumeric.ReplaceAllString(strings.ToLower(name), "")
	return strings.ReplaceAll(strings.ReplaceAll(name, "meter", "metre"), "feet", "foot")
}

// LengthNamed returns the unit with a name, which is the zero Unit for a blank one.
func LengthNamed(name string) Unit {
	if name = strings.TrimSpace(name); name == "" {
		return Unit{}
	}
	for _, spelled := range []string{plain(name), strings.TrimSuffix(plain(name), "s")} {
		if code, ok := epsg().lengthNames[spelled]; ok {
			return epsg().lengthOf[code]
		}
	}
	return Unit{Name: fmt.Sprintf("%.40q", name)}
}
