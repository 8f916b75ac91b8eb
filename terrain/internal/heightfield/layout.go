// Package heightfield is the geometry of a terrain: where its samples lie at each level, how
// a level's heights follow from the last one's, and what bounds them.
//
// A planet is the six faces of a cube, blown out to a sphere. A flat terrain is the top
// face alone. Each level has twice the cells of the one before along a face's side.
package heightfield

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// Border is the samples that a patch has beyond its region on each side. With them,
	// a region's heights depend on its parent and never on its neighbours.
	Border = 2
	// Stride is the cells between a mesh's vertices.
	Stride = 4
	// MostCells keeps the grid's points within an int32.
	MostCells = 1 << 30
	// NoSea is the sea level of a dry terrain.
	NoSea = -math.MaxFloat32
)

// Layout is all that fixes a terrain's shape but its samples. Heights here are as drawn:
// already exaggerated. It does not change, so any goroutine may use it.
type Layout struct {
	// Grid is the mesh cells along a quad's side. It is even.
	Grid int
	// Radius is zero for a flat terrain, which has a Step and an Extent instead: the
	// metres between the root's samples, and the root's cells that hold ground, both
	// to the east and to the south.
	Radius       float64
	Step, Extent mgl64.Vec2
	// Levels up to Sampled have given heights. The rest, up to Finest, are refined.
	Sampled, Finest int
	// Noise is the most that refining adds to or takes from a height, by level.
	Noise []float32
	Seed  uint32
	// Sea is the least height drawn. Land begins at Shore, and reaches about Relief above it.
	Sea, Shore, Relief float32
}

// Planet reports whether the terrain is round.
func (l *Layout) Planet() bool { return l.Radius > 0 }

// Faces counts the roots.
func (l *Layout) Faces() int {
	if l.Planet() {
		return len(faces)
	}
	return 1
}

// TileCells is the cells along the side of a tile, which is two quads wide.
func (l *Layout) TileCells() int { return 2 * Stride * l.Grid }

// FaceCells is the cells along the side of a face.
func (l *Layout) FaceCells(level int) int { return l.TileCells() << level }

// Spacing is the metres between samples, where they are farthest apart.
func (l *Layout) Spacing(level int) float64 {
	if l.Planet() {
		return 2 * l.Radius / float64(l.FaceCells(level))
	}
	return math.Ldexp(max(l.Step.X(), l.Step.Y()), -level)
}

// Last is the grid coordinates at which the ground ends.
func (l *Layout) Last(level int) mgl64.Vec2 {
	if l.Planet() {
		return mgl64.Vec2{1, 1}.Mul(float64(l.FaceCells(level)))
	}
	return l.Extent.Mul(float64(int(1) << level))
}

// Region is a square of cells on a face, whose first sample is at X, Y.
type Region struct{ Face, Level, X, Y, Cells int }

// Root returns the tile that is a whole face.
func (l *Layout) Root(face int) Region { return Region{Face: face, Cells: l.TileCells()} }

// Quadrant returns a quarter of r. They are numbered by rows.
func (r Region) Quadrant(q int) Region {
	half := r.Cells / 2
	return Region{r.Face, r.Level, r.X + q&1*half, r.Y + q>>1*half, half}
}

// Finer returns the same ground at the next level.
func (r Region) Finer() Region { return Region{r.Face, r.Level + 1, 2 * r.X, 2 * r.Y, 2 * r.Cells} }

// Coarser undoes Finer.
func (r Region) Coarser() Region { return Region{r.Face, r.Level - 1, r.X / 2, r.Y / 2, r.Cells / 2} }

// Side is the samples along the side of r's patch.
func (r Region) Side() int { return r.Cells + 1 + 2*Border }

// Holds reports whether a region has any ground.
func (l *Layout) Holds(r Region) bool {
	last := l.Last(r.Level)
	return float64(r.X) < last.X() && float64(r.Y) < last.Y()
}
