// Package crs reads what files say of their coordinate reference systems, by an EPSG code, as
// WKT or as GeoTIFF keys: which system it is, its units, and whether it counts heights or depths.
// Rasters and scans both go by it.
package crs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Kind is what a system's x and y are.
type Kind uint8

// The kinds. Projected includes a site's local grid.
const (
	Unstated Kind = iota
	Projected
	Geographic
	Geocentric
)

// System is what a file states. Whatever it does not is zero.
type System struct {
	Kind Kind
	// Code is EPSG's for the horizontal system.
	Code int
	// WKT is the text that it was read from, if any, and Name is what that calls it.
	WKT, Name string
	// Unit is that of x and y.
	Unit     Unit
	Vertical Vertical
}

// Vertical is what a system's z counts.
type Vertical struct {
	// Metres is the length of its unit, or 0 if that is not known.
	Metres float64
	// Down says that it counts depths.
	Down bool
	// Doubt is a warning of what was stated and could not be followed.
	Doubt string
}

// Up returns the metres upward in one unit of z, given those to assume for a unit that is not known.
func (v Vertical) Up(assumed float64) float64 {
	if v.Down {
		return -cmp.Or(v.Metres, assumed)
	}
	return cmp.Or(v.Metres, assumed)
}

// SetUnit takes a unit in place of the one that it had. The zero Unit changes nothing.
func (v *Vertical) SetUnit(u Unit) {
	switch {
	case u.Size > 0:
		v.Metres = u.Size
	case u.Name != "" && v.Metres == 0:
		v.Doubt = fmt.Sprintf("the unit of its heights, %s, is not known", u.Name)
	}
}

// Or completes a system from another statement of it.
func (s System) Or(other System) System {
	if s.Kind == Unstated || s.Kind == other.Kind {
		s.Kind, s.Code, s.Unit = cmp.Or(s.Kind, other.Kind), cmp.Or(s.Code, other.Code), cmp.Or(s.Unit, other.Unit)
	}
	s.Vertical = cmp.Or(s.Vertical, other.Vertical)
	return s
}

// Check returns an error unless x and y are degrees, or lengths on a map, as far as is stated.
func (s System) Check() error {
	switch {
	case s.Kind == Geocentric:
		return errors.New("its coordinates count from the Earth's centre, and are not a map's")
	case s.Unit == Unit{}:
	case s.Kind == Geographic && !(math.Abs(s.Unit.Size/(math.Pi/180)-1) < 1e-4):
		return fmt.Errorf("the angular unit %s is not supported, only degrees", s.Unit.Name)
	case s.Unit.Size == 0:
		return fmt.Errorf("the linear unit %s is not supported: reproject the file", s.Unit.Name)
	}
	return nil
}

// Doubt returns a warning if the system's unit can only be assumed, and otherwise "".
func (s System) Doubt() string {
	if s.Code == 0 || s.Unit != (Unit{}) || s.Kind == Geographic {
		return ""
	}
	return fmt.Sprintf("its coordinate system, EPSG:%d, is not known, and is taken to be in metres", s.Code)
}
