package crs

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// epsgText has facts from IOGP's EPSG Geodetic Parameter Dataset. epsg.sql writes it, and describes its lines.
//
//go:embed epsg.txt
var epsgText string

// dataset has units and systems by their codes.
type dataset struct {
	lengths           []Unit
	lengthOf, angleOf map[int]Unit
	lengthNames       map[string]int
	systems           map[int]listing
}

// listing is a system's kind, as epsg.txt names it, and its unit or else its two parts.
type listing struct {
	kind                       string
	unit, horizontal, vertical int
}

var epsg = sync.OnceValue(func() *dataset {
	d := &dataset{lengthOf: map[int]Unit{}, angleOf: map[int]Unit{}, lengthNames: maps.Clone(spellings), systems: map[int]listing{}}
	for line := range strings.Lines(epsgText) {
		words := strings.Fields(line)
		switch kind, code := words[0], number(words[1]); kind {
		case "#":
		case "length":
			u := Unit{strings.Join(words[3:], " "), positive(words[2])}
			d.lengths, d.lengthOf[code], d.lengthNames[plain(u.Name)] = append(d.lengths, u), u, code
		case "angle":
			d.angleOf[code] = Unit{fmt.Sprintf("%d (%s)", code, strings.Join(words[3:], " ")), positive(words[2])}
		case "compound":
			for _, pair := range words[2:] {
				whole, horizontal, _ := strings.Cut(pair, "=")
				d.systems[number(whole)] = listing{kind: kind, horizontal: number(horizontal), vertical: code}
			}
		default:
			for _, run := range words[2:] {
				first, last, _ := strings.Cut(run, "-")
				for system := number(first); system <= number(cmp.Or(last, first)); system++ {
					d.systems[system] = listing{kind: kind, unit: code}
				}
			}
		}
	}
	return d
})

// number returns 0 for what is not a code.
func number(text string) int {
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return n
	}
	return 0
}

// positive returns 0 for what is not a size.
func positive(text string) float64 {
	if v, err := strconv.ParseFloat(text, 64); err == nil && v > 0 && v < 1e100 {
		return v
	}
	return 0
}

// OfCode returns the system with an EPSG code, of any kind. One that is not known has its Code alone.
func OfCode(code int) System {
	switch code {
	case 3785, 102100, 102113, 900913: // Web Mercator's older codes
		code = 3857
	}
	d := epsg()
	switch l := d.systems[code]; l.kind {
	case "projected":
		return System{Kind: Projected, Code: code, Unit: d.lengthOf[l.unit]}
	case "geocentric":
		return System{Kind: Geocentric, Code: code, Unit: d.lengthOf[l.unit]}
	case "geographic2D":
		return System{Kind: Geographic, Code: code, Unit: d.angleOf[l.unit]}
	case "geographic3D":
		return System{Kind: Geographic, Code: code, Unit: d.angleOf[l.unit], Vertical: Vertical{Metres: 1}}
	case "up", "down":
		return System{Vertical: Vertical{Metres: d.lengthOf[l.unit].Size, Down: l.kind == "down"}}
	case "compound":
		s := OfCode(l.horizontal)
		s.Vertical = VerticalOf(l.vertical)
		return s
	}
	return System{Code: code}
}

// VerticalOf returns the vertical system with an EPSG code, or the vertical part of another kind.
func VerticalOf(code int) Vertical {
	v := OfCode(code).Vertical
	if v == (Vertical{}) && code != 0 {
		v.Doubt = fmt.Sprintf("its vertical system, EPSG:%d, is not known, and is taken to count upward", code)
	}
	return v
}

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
