package heightfield

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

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
	x, y = math.Ldexp(x, -level), math.Ldexp(y, -level)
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

// Up returns the unit vertical at a point.
func (l *Layout) Up(p mgl64.Vec3) mgl64.Vec3 {
	if l.Planet() && p != (mgl64.Vec3{}) {
		return p.Normalize()
	}
	return mgl64.Vec3{0, 1, 0}
}
