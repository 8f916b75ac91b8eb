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
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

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
