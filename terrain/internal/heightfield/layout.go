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
	return max(l.Step.X(), l.Step.Y()) / float64(int(1)<<level)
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

// Axes are a face's directions: that of its rows, that of its columns, and outwards.
type Axes struct{ Across, Down, Out mgl64.Vec3 }

var faces = func() (all [6]Axes) {
	x, y, z := mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, 1}
	for i, pair := range [6][2]mgl64.Vec3{{x, z}, {x, z.Mul(-1)}, {x, y.Mul(-1)}, {x.Mul(-1), y.Mul(-1)}, {z.Mul(-1), y.Mul(-1)}, {z, y.Mul(-1)}} {
		all[i] = Axes{pair[0], pair[1], pair[1].Cross(pair[0])}
	}
	return all
}()

// AxesOf returns a face's axes.
func AxesOf(face int) *Axes { return &faces[face] }

// Cube returns a grid point's place on the cube, in cells from the cube's middle. Faces
// agree on it exactly along their edges. On a planet, a point past an edge is folded
// onto the next face.
func (l *Layout) Cube(face, level int, x, y float64) mgl64.Vec3 {
	half := float64(l.FaceCells(level) / 2)
	x, y, out := x-half, y-half, half
	if l.Planet() && (x < -half || x > half || y < -half || y > half) {
		insideX, insideY := mgl64.Clamp(x, -half, half), mgl64.Clamp(y, -half, half)
		x, y, out = insideX, insideY, half-math.Abs(x-insideX)-math.Abs(y-insideY)
	}
	a := &faces[face]
	return mgl64.Vec3{
		a.Across[0]*x + a.Down[0]*y + a.Out[0]*out,
		a.Across[1]*x + a.Down[1]*y + a.Out[1]*out,
		a.Across[2]*x + a.Down[2]*y + a.Out[2]*out,
	}
}

// Position returns the point at a height over a grid point, in the terrain's space.
func (l *Layout) Position(face, level int, x, y, height float64) mgl64.Vec3 {
	if l.Planet() {
		return l.Cube(face, level, x, y).Normalize().Mul(l.Radius + height)
	}
	x, y = x/float64(int(1)<<level), y/float64(int(1)<<level)
	return mgl64.Vec3{(x - l.Extent.X()/2) * l.Step.X(), height, (y - l.Extent.Y()/2) * l.Step.Y()}
}

// Foot is the place on a face under a point, and the point's height.
type Foot struct {
	Face int
	// At is in the root's cells. On a flat terrain it may be off the ground.
	At     mgl64.Vec2
	Height float64
}

// FootOf undoes Position.
func (l *Layout) FootOf(p mgl64.Vec3) Foot {
	if !l.Planet() {
		return Foot{At: mgl64.Vec2{p.X() / l.Step.X(), p.Z() / l.Step.Y()}.Add(l.Extent.Mul(0.5)), Height: p.Y()}
	}
	foot, out := Foot{Height: p.Len() - l.Radius}, math.SmallestNonzeroFloat64
	for face := range faces {
		if along := p.Dot(faces[face].Out); along > out {
			foot.Face, out = face, along
		}
	}
	a, half := &faces[foot.Face], float64(l.TileCells()/2)
	foot.At = mgl64.Vec2{(p.Dot(a.Across)/out + 1) * half, (p.Dot(a.Down)/out + 1) * half}
	return foot
}

// Nearest returns the grid coordinates, at a level, of the ground nearest to a foot.
// They are short of the far edges, so that rounding them down gives a cell that exists.
func (l *Layout) Nearest(foot Foot, level int) (x, y float64) {
	at, last := foot.At.Mul(float64(int(1)<<level)), l.Last(level)
	return mgl64.Clamp(at.X(), 0, math.Nextafter(last.X(), 0)), mgl64.Clamp(at.Y(), 0, math.Nextafter(last.Y(), 0))
}

// ZOrder returns a number that is close for most feet that are.
func (l *Layout) ZOrder(foot Foot) uint32 {
	const bits = 14
	spread := func(at float64) uint32 {
		v := uint32(mgl64.Clamp(at/float64(l.TileCells())*(1<<bits), 0, 1<<bits-1)) % (1 << bits)
		v = (v | v<<8) & 0x00ff00ff
		v = (v | v<<4) & 0x0f0f0f0f
		v = (v | v<<2) & 0x33333333
		return (v | v<<1) & 0x55555555
	}
	return uint32(foot.Face)<<(2*bits) | spread(foot.At.Y())<<1 | spread(foot.At.X())
}

// Up returns the unit vertical at a point.
func (l *Layout) Up(p mgl64.Vec3) mgl64.Vec3 {
	if l.Planet() && p != (mgl64.Vec3{}) {
		return p.Normalize()
	}
	return mgl64.Vec3{0, 1, 0}
}
