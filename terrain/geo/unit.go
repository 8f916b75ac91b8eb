package geo

import (
	"math"

	"github.com/diorama3d/diorama/internal/crs"
)

// Unit is what a map's x and y count: one of the constants, or another length from [UnitOf].
type Unit uint8

// In degrees, x is the longitude and y the latitude.
const (
	Metre Unit = iota
	Degree
	Foot
	SurveyFoot
)

// named has each constant's name and length, a degree's being that along the equator. EPSG's
// lengths are numbered after them.
var named = [...]crs.Unit{
	Metre:      {Name: "metres", Size: 1},
	Degree:     {Name: "degrees", Size: equatorialRadius * radiansPerDegree},
	Foot:       {Name: "feet", Size: 0.3048},
	SurveyFoot: {Name: "US survey feet", Size: 1200.0 / 3937},
}

func (u Unit) size() crs.Unit {
	if int(u) < len(named) {
		return named[u]
	}
	return crs.Lengths()[int(u)-len(named)]
}

// UnitOf returns the one of EPSG's units of length, such as Clarke's foot or the kilometre, that
// is nearest to so many metres. It reports false, with Metre, if none is within a millionth.
func UnitOf(metres float64) (unit Unit, ok bool) {
	nearest := 1e-6
	for u := range Unit(len(named) + len(crs.Lengths())) {
		if off := math.Abs(metres/u.size().Size - 1); off < nearest && u != Degree {
			unit, ok, nearest = u, true, off
		}
	}
	return unit, ok
}
