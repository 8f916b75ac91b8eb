package terrain

import (
	"context"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
)

// Spot is a place on the ground or the sea, as they are drawn from close by.
type Spot struct {
	// Normal is that of the triangle there, and Up is the vertical.
	Point, Normal, Up mgl64.Vec3
	// Height is in metres above zero, before they were exaggerated.
	Height float64
	// Outside says that the place asked about is past the edge of a flat terrain. The
	// rest then tells of the nearest point on the edge.
	Outside bool
	// Coarse says that the finest data were not at hand, and coarser ones stand in.
	Coarse bool
}

// Ground returns the spot straight under or over a point, whatever any camera sees. It
// waits for the Elevation, and fails if that does or the point is not finite.
func (t *Terrain) Ground(ctx context.Context, p mgl64.Vec3) (Spot, error) {
	if !finite(p) {
		return Spot{}, fmt.Errorf("terrain: the point %v is not finite", p)
	}
	spot, err := t.ground(ctx, p)
	if err != nil {
		return Spot{}, fmt.Errorf("terrain: %w", err)
	}
	return spot, nil
}

// GroundNow is like [Terrain.Ground], but answers at once from the data that are in memory.
// If the spot is Coarse, it has the rest loaded for a later call; the latest 16,384 places are
// kept. A point that is not finite is taken as the origin.
func (t *Terrain) GroundNow(p mgl64.Vec3) Spot {
	if !finite(p) {
		p = mgl64.Vec3{}
	}
	spot, err := t.ground(cancelled, p)
	if err != nil {
		t.heights.Request(t.cellUnder(t.description.FootOf(p), t.description.Sampled))
	}
	return spot
}

// cancelled is a context with which only the data in memory are used.
var cancelled = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

func finite(p mgl64.Vec3) bool { return p.LenSqr() <= math.MaxFloat64 }

// cellUnder returns the cell of a level's mesh that a foot is in.
func (t *Terrain) cellUnder(foot heightfield.Foot, level int) heightfield.Region {
	x, y := t.description.Nearest(foot, level)
	return heightfield.Region{Face: foot.Face, Level: level, X: int(x) &^ (heightfield.Stride - 1), Y: int(y) &^ (heightfield.Stride - 1), Cells: heightfield.Stride}
}

// ground returns the best spot that it can, and why that is Coarse.
func (t *Terrain) ground(ctx context.Context, p mgl64.Vec3) (spot Spot, failure error) {
	l := &t.description.Layout
	foot := l.FootOf(p)
	patch := t.roots[foot.Face]
	for level := l.Sampled; level > 0; level-- {
		sampled, err := t.heights.Cell(ctx, t.cellUnder(foot, level))
		if err == nil {
			patch = sampled
			break
		}
		// Coarser data are worth having only if they cost nothing.
		if ctx = cancelled; failure == nil {
			failure = err
		}
	}
	for patch.Level < l.Finest && failure == nil {
		patch = l.Refine(patch, t.cellUnder(foot, patch.Level+1))
	}

	x, y := l.Nearest(foot, patch.Level)
	cell := t.cellUnder(foot, patch.Level)
	corners := l.Corners(patch, cell)
	triangle := heightfield.Triangles[0]
	if last := l.Last(cell.Level); (x-float64(cell.X))*min(heightfield.Stride, last.Y()-float64(cell.Y)) > (y-float64(cell.Y))*min(heightfield.Stride, last.X()-float64(cell.X)) {
		triangle = heightfield.Triangles[1]
	}
	first := corners[triangle[0]]
	spot = Spot{Point: l.Position(foot.Face, cell.Level, x, y, 0), Coarse: failure != nil}
	spot.Normal, spot.Up = corners[triangle[1]].Sub(first).Cross(corners[triangle[2]].Sub(first)).Normalize(), l.Up(spot.Point)
	height := first.Sub(spot.Point).Dot(spot.Normal) / spot.Up.Dot(spot.Normal)
	spot.Point, spot.Height = spot.Point.Add(spot.Up.Mul(height)), height/t.exaggerate
	const slack = 1e-9
	spot.Outside = !l.Planet() && min(foot.At.X(), foot.At.Y(), l.Extent.X()-foot.At.X(), l.Extent.Y()-foot.At.Y()) < -slack
	return spot, failure
}
