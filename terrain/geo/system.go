// Package geo says where on a map a raster's pixels lie.
//
//   - A raster's size and place: [Grid], [Grid.Level], [Grid.Overlaps].
//   - Name a coordinate system: [SystemOf], [ParseWKT]. Compare two: [System.Check].
//   - Latitudes and longitudes: [System.FromDegrees], [System.ToDegrees].
//   - Units in metres: [System.Metres], [UnitOf], [HeightUnit].
//
// All its types are plain values, and any goroutine may call its functions.
package geo

import (
	"fmt"
	"math"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/go-gl/mathgl/mgl64"
)

// System is a map's coordinate system. The zero value is an unknown one, in metres.
type System struct {
	// EPSG is its code, or 0 if that is not known.
	EPSG int
	Unit Unit
}

const (
	wgs84       = 4326
	webMercator = 3857
	// equatorialRadius is WGS 84's, and that of Web Mercator's sphere, in metres.
	equatorialRadius = 6378137.0
	radiansPerDegree = math.Pi / 180
)

// SystemOf returns the system with an EPSG code, or the horizontal part of a compound one. A code
// that it does not know is taken to be in metres, and Web Mercator's older codes become 3857.
func SystemOf(epsg int) System {
	stated := crs.OfCode(epsg)
	if stated.Code == 4979 { // WGS 84 with heights
		stated.Code = wgs84
	}
	if stated.Kind == crs.Geographic {
		return System{stated.Code, Degree}
	}
	unit, _ := UnitOf(stated.Unit.Size)
	return System{stated.Code, unit}
}

// String returns the likes of "EPSG:26710 (NAD27 / UTM zone 10N)".
func (s System) String() string {
	if s.EPSG == 0 {
		return "an unknown system in " + s.Unit.size().Name
	}
	return fmt.Sprintf("EPSG:%d (%s)", s.EPSG, s.describe())
}

func (s System) describe() string {
	if z, ok := s.zone(); ok {
		return z.String()
	}
	if s == (System{EPSG: webMercator}) {
		return "Web Mercator"
	}
	for _, d := range datums {
		if d.geographic == s.EPSG {
			return d.name + ", " + s.Unit.size().Name
		}
	}
	return s.Unit.size().Name
}

// Check returns nil if coordinates in one system can be used in the other: they have
// the same unit, and the same code unless one is unknown.
func (s System) Check(other System) error {
	if s.Unit == other.Unit && (s.EPSG == other.EPSG || s.EPSG == 0 || other.EPSG == 0) {
		return nil
	}
	return fmt.Errorf("the coordinate systems differ: %v and %v; reproject one of the files", s, other)
}

// Metres returns the metres of ground in one unit of the map, eastward and northward,
// at the map's coordinate y. For degrees and Web Mercator the Earth is a sphere with
// WGS 84's equatorial radius; other projections count as true to scale.
func (s System) Metres(y float64) mgl64.Vec2 {
	length := s.Unit.size().Size
	switch {
	case s.Unit == Degree:
		return mgl64.Vec2{length * math.Cos(mgl64.Clamp(y, -90, 90)*radiansPerDegree), length}
	case s.EPSG == webMercator:
		length /= math.Cosh(y / equatorialRadius)
	}
	return mgl64.Vec2{length, length}
}

// FromDegrees returns the map's coordinates of a latitude and longitude on the system's
// own datum: no datum is shifted, and between WGS 84 and NAD27 or ED50 that leaves up
// to a few hundred metres. It reports false unless the system is geographic, Web
// Mercator or a UTM zone, and for a place that the projection cannot show.
func (s System) FromDegrees(lat, lon float64) (x, y float64, ok bool) {
	if !(math.Abs(lat) <= 90) || !finite(lon) {
		return 0, 0, false
	}
	if s.Unit == Degree {
		return lon, lat, true
	}
	if s.EPSG == webMercator && math.Abs(lat) < 90 {
		return equatorialRadius * lon * radiansPerDegree, equatorialRadius * math.Asinh(math.Tan(lat*radiansPerDegree)), true
	}
	if z, ok := s.zone(); ok {
		return z.project(lat, lon)
	}
	return 0, 0, false
}

// ToDegrees is the inverse of [System.FromDegrees].
func (s System) ToDegrees(x, y float64) (lat, lon float64, ok bool) {
	if !finite(x) || !finite(y) {
		return 0, 0, false
	}
	if s.Unit == Degree {
		return y, x, true
	}
	if s.EPSG == webMercator {
		return math.Atan(math.Sinh(y/equatorialRadius)) / radiansPerDegree, x / equatorialRadius / radiansPerDegree, true
	}
	if z, ok := s.zone(); ok {
		return z.unproject(x, y)
	}
	return 0, 0, false
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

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

// Grid is the size and place of a raster whose rows run from north to south.
type Grid struct {
	Width, Height int
	// Corner is the map's x and y at the outer corner of the first pixel, the north-west one.
	Corner mgl64.Vec2
	// Pixel is a pixel's width and height in the system's unit. Zero means that the
	// raster's place is not known.
	Pixel  mgl64.Vec2
	System System
}

// Placed reports whether the raster's place is known.
func (g Grid) Placed() bool { return g.Pixel != mgl64.Vec2{} }

// Level returns the width and height after halving n times, rounding up. Pixel i of
// a level covers pixels 2i and 2i+1 of the one before, so all levels share a corner.
func (g Grid) Level(n int) (width, height int) { return (g.Width-1)>>n + 1, (g.Height-1)>>n + 1 }

// Overlaps reports whether two placed grids in one system share any ground.
func (g Grid) Overlaps(other Grid) bool {
	half := func(g Grid) mgl64.Vec2 {
		return mgl64.Vec2{g.Pixel.X() * float64(g.Width) / 2, -g.Pixel.Y() * float64(g.Height) / 2}
	}
	apart, reach := g.Corner.Add(half(g)).Sub(other.Corner.Add(half(other))), half(g).Add(half(other))
	if g.System.Unit == Degree {
		apart[0] = math.Remainder(apart[0], 360)
	}
	return math.Abs(apart.X()) < reach.X() && math.Abs(apart.Y()) < -reach.Y()
}
