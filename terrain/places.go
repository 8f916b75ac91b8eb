package terrain

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/drape"
	"github.com/go-gl/mathgl/mgl64"
)

// System returns that of the map coordinates: the Elevation's own. Without one, they are
// degrees on a planet, and otherwise metres east and north of the middle.
func (t *Terrain) System() geo.System { return t.atlas.System }

// FromMap returns the point at map coordinates and a height in metres, which it exaggerates.
// It reports false for coordinates that are nowhere on a planet.
func (t *Terrain) FromMap(x, y, height float64) (mgl64.Vec3, bool) {
	return t.atlas.FromMap(x, y, height*t.exaggerate)
}

// ToMap undoes [Terrain.FromMap].
func (t *Terrain) ToMap(p mgl64.Vec3) (x, y, height float64, ok bool) {
	x, y, ok = t.atlas.ToMap(p)
	return x, y, t.atlas.FootOf(p).Height / t.exaggerate, ok
}

// FromDegrees is like [Terrain.FromMap] for a latitude and a longitude. On a planet it always
// succeeds. A flat terrain needs a system that [geo.System.FromDegrees] knows.
func (t *Terrain) FromDegrees(lat, lon, height float64) (mgl64.Vec3, bool) {
	if t.atlas.Planet() {
		return drape.Direction(lat, lon).Mul(t.atlas.Radius + height*t.exaggerate), true
	}
	x, y, ok := t.atlas.System.FromDegrees(lat, lon)
	if !ok {
		return mgl64.Vec3{}, false
	}
	return t.FromMap(x, y, height)
}

// ToDegrees undoes [Terrain.FromDegrees].
func (t *Terrain) ToDegrees(p mgl64.Vec3) (lat, lon, height float64, ok bool) {
	x, y, height, _ := t.ToMap(p)
	if lat, lon, ok = t.atlas.System.ToDegrees(x, y); t.atlas.Planet() {
		lat, lon = drape.Degrees(p)
		ok = true
	}
	return lat, lon, height, ok
}

// Place returns the Transform, under the terrain's entity, that puts a model with this
// survey where it belongs: give it to the scene's Instantiate. It fails if either has no
// coordinates, or their systems differ. Z is the height or depth that the survey states, else a
// height in the system's unit, or in metres if that is the degree. On a planet the model is not
// bent, so it should be small.
func (t *Terrain) Place(s *model.Survey) (components.Transform, error) {
	if s == nil || !t.placed {
		return components.Transform{}, errors.New("terrain: only a model and an elevation that both have map coordinates can be aligned")
	}
	system := t.atlas.System
	if err := checkSurvey(system, s); err != nil {
		return components.Transform{}, fmt.Errorf("terrain: %w", err)
	}
	// The map's axes are measured over about a metre.
	x, y, metres, step := s.Origin.X(), s.Origin.Y(), 1.0, 1/system.Metres(0).Y()
	if system.Unit != geo.Degree {
		metres = 1 / step
	}
	stated, _ := crs.ParseWKT(s.WKT) // Bad text states nothing.
	metres = cmp.Or(s.HeightUnit, cmp.Or(stated.Vertical, crs.OfCode(s.EPSG).Vertical).Up(metres))
	height := s.Origin.Z() * metres
	at, ok := t.FromMap(x, y, height)
	east, _ := t.FromMap(x+step, y, height)
	north, _ := t.FromMap(x, y+step, height)
	if !ok {
		return components.Transform{}, fmt.Errorf("terrain: the model's coordinates %v are not on the planet", s.Origin)
	}
	up := t.atlas.Up(at)
	across := north.Sub(at).Cross(up).Normalize()
	axes := mgl64.Mat3FromCols(across, up.Cross(across), up)
	scale := mgl64.Vec3{east.Sub(at).Len() / step, north.Sub(at).Len() / step, metres * t.exaggerate}
	if math.IsNaN(across.X()) {
		return components.Transform{}, fmt.Errorf("terrain: the map has no north at %v", s.Origin)
	}
	origin := axes.Mul3x1(mgl64.Vec3{x * scale.X(), y * scale.Y(), s.Origin.Z() * scale.Z()})
	return components.Transform{Position: at.Sub(origin), Rotation: mgl64.Mat4ToQuat(axes.Mat4()), Scale: scale}, nil
}

// checkSurvey returns nil if a survey's coordinates can be used in a system, as far as it states its own.
func checkSurvey(system geo.System, s *model.Survey) error {
	theirs := geo.SystemOf(s.EPSG)
	parsed, err := geo.ParseWKT(s.WKT)
	switch {
	case err == nil:
		theirs = geo.System{EPSG: cmp.Or(theirs.EPSG, parsed.EPSG), Unit: parsed.Unit}
	case s.EPSG == 0 && s.WKT != "":
		return fmt.Errorf("the model's coordinate system: %w", err)
	case s.EPSG == 0 && s.MapUnit == 0:
		return nil
	}
	if s.MapUnit != 0 {
		var ok bool
		if theirs.Unit, ok = geo.UnitOf(s.MapUnit); !ok {
			return fmt.Errorf("the model's unit of %g m is not one of EPSG's; reproject it", s.MapUnit)
		}
	}
	return system.Check(theirs)
}
