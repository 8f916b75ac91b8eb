// Package drape lays rasters over a terrain's grid.
package drape

import (
	"math"

	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
)

// Atlas ties a terrain to a map. It does not change, so any goroutine may use it.
type Atlas struct {
	*heightfield.Layout
	System geo.System
	// Middle is the map's coordinates at a flat terrain's origin, and Metres the length
	// of the map's unit there, eastward and northward.
	Middle, Metres mgl64.Vec2
}

// Degrees returns the latitude and longitude of a direction from a planet's middle.
// North is +Y, longitude 0 is +Z, and 90° east is +X.
func Degrees(d mgl64.Vec3) (lat, lon float64) {
	return mgl64.RadToDeg(math.Atan2(d[1], math.Sqrt(d[0]*d[0]+d[2]*d[2]))), mgl64.RadToDeg(math.Atan2(d[0], d[2]))
}

// Direction undoes Degrees.
func Direction(lat, lon float64) mgl64.Vec3 {
	up, out := math.Sincos(mgl64.DegToRad(lat))
	east, front := math.Sincos(mgl64.DegToRad(lon))
	return mgl64.Vec3{out * east, up, out * front}
}

// ToMap returns the map's coordinates under a point of the terrain's space, if it has any.
func (a *Atlas) ToMap(p mgl64.Vec3) (x, y float64, ok bool) {
	if a.Planet() {
		return a.System.FromDegrees(Degrees(p))
	}
	return a.Middle.X() + p.X()/a.Metres.X(), a.Middle.Y() - p.Z()/a.Metres.Y(), true
}

// FromMap undoes ToMap, at a height as drawn.
func (a *Atlas) FromMap(x, y, height float64) (mgl64.Vec3, bool) {
	if a.Planet() {
		lat, lon, ok := a.System.ToDegrees(x, y)
		return Direction(lat, lon).Mul(a.Radius + height), ok && math.Abs(lat) <= 90.001 // A global raster may pass a pole by rounding.
	}
	if a.System.Unit == geo.Degree && math.Abs(x-a.Middle.X()) > 180.001 {
		x = a.Middle.X() + math.Remainder(x-a.Middle.X(), 360)
	}
	return mgl64.Vec3{(x - a.Middle.X()) * a.Metres.X(), height, (a.Middle.Y() - y) * a.Metres.Y()}, true
}

// pixelMetres returns the longer side of a raster's middle pixel, on the terrain.
func (a *Atlas) pixelMetres(g geo.Grid) float64 {
	metres := a.Metres
	if a.Planet() {
		earth := geo.System{Unit: geo.Degree}.Metres(0).Y() / mgl64.DegToRad(1)
		metres = g.System.Metres(g.Corner.Y() - g.Pixel.Y()*float64(g.Height)/2).Mul(a.Radius / earth)
	}
	return max(g.Pixel.X()*metres.X(), g.Pixel.Y()*metres.Y())
}

// Resolving returns the first level whose samples are as close as a raster's pixels.
func (a *Atlas) Resolving(g geo.Grid) int {
	return max(0, int(math.Ceil(math.Log2(a.Spacing(0)/a.pixelMetres(g))-levelSlack)))
}

// levelSlack keeps rounding from moving an exact ratio to another level.
const levelSlack = 1e-6

// placement finds grid points in a raster.
type placement struct {
	*Atlas
	grid geo.Grid
	// wraps says that the raster goes all around a planet.
	wraps bool
}

func (a *Atlas) place(g geo.Grid) placement { return placement{a, g, a.Wraps(g)} }

// Wraps reports whether a raster goes all around a planet.
func (a *Atlas) Wraps(g geo.Grid) bool {
	round := 360.0
	if g.System.Unit != geo.Degree {
		round, _, _ = geo.SystemOf(3857).FromDegrees(0, 360)
	}
	return a.Planet() && math.Abs(float64(g.Width)-round/g.Pixel.X()) < 0.5
}

// pixel returns where a grid point lies, in pixels from the raster's corner.
func (p *placement) pixel(r heightfield.Region, column, row int) (at mgl64.Vec2, ok bool) {
	var x, y float64
	if p.Planet() {
		x, y, ok = p.grid.System.FromDegrees(Degrees(p.Cube(r.Face, r.Level, float64(column), float64(row))))
	} else {
		x, y, ok = p.ToMap(p.Position(0, r.Level, float64(column), float64(row), 0))
	}
	x, y = x-p.grid.Corner.X(), p.grid.Corner.Y()-y
	if p.grid.System.Unit == geo.Degree {
		// Longitudes repeat, so take the one nearest to the raster's middle.
		x -= 360 * math.Round((x-p.grid.Pixel.X()*float64(p.grid.Width)/2)/360)
	}
	return mgl64.Vec2{x / p.grid.Pixel.X(), y / p.grid.Pixel.Y()}, ok
}

func (p *placement) covers(at mgl64.Vec2) bool {
	// A global raster's edges may miss the poles by rounding.
	const slack = 0.01
	return at.Y() >= -slack && at.Y() <= float64(p.grid.Height)+slack && (p.wraps || at.X() >= -slack && at.X() <= float64(p.grid.Width)+slack)
}

// levelFor returns the raster's coarsest level whose pixels are as close as a grid level's samples.
func (p *placement) levelFor(level int) int {
	n := max(0, int(math.Log2(p.Spacing(level)/p.pixelMetres(p.grid))+levelSlack))
	return min(n, int(math.Ceil(math.Log2(float64(max(p.grid.Width, p.grid.Height))))))
}
