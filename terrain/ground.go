package terrain

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/parallel"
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

// GroundAll is [Terrain.Ground] for many points, on every core. It sets a spot for each point, and
// panics unless there are as many of both. After an error, the spots mean nothing.
func (t *Terrain) GroundAll(ctx context.Context, points []mgl64.Vec3, spots []Spot) error {
	return t.survey(points, spots, func(p mgl64.Vec3) (Spot, error) { return t.Ground(ctx, p) })
}

// GroundAllNow is [Terrain.GroundNow] for many points, as [Terrain.GroundAll] is for Ground.
func (t *Terrain) GroundAllNow(points []mgl64.Vec3, spots []Spot) {
	_ = t.survey(points, spots, func(p mgl64.Vec3) (Spot, error) { return t.GroundNow(p), nil })
}

// survey takes neighbours together, since they share their coarser cells and their blocks of the data.
func (t *Terrain) survey(points []mgl64.Vec3, spots []Spot, ground func(mgl64.Vec3) (Spot, error)) error {
	const grain, indexBits = 256, 32
	if len(points) != len(spots) {
		panic(fmt.Sprintf("terrain: %d spots for %d points; give one for each", len(spots), len(points)))
	}
	order := make([]uint64, len(points))
	for i, p := range points {
		order[i] = uint64(t.description.ZOrder(t.description.FootOf(p)))<<indexBits | uint64(i)
	}
	slices.Sort(order)
	return parallel.Runs(context.Background(), len(order), grain, func(lo, hi int) (err error) {
		for _, key := range order[lo:hi] {
			if spots[uint32(key)], err = ground(points[uint32(key)]); err != nil {
				break
			}
		}
		return err
	})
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

// sampledUnder returns the finest given heights that it can, and why those are not the finest of all.
func (t *Terrain) sampledUnder(ctx context.Context, foot heightfield.Foot) (_ *heightfield.Patch, failure error) {
	for level := t.description.Sampled; level > 0; level-- {
		sampled, err := t.heights.Cell(ctx, t.cellUnder(foot, level))
		if err == nil {
			return sampled, failure
		}
		// Coarser data are worth having only if they cost nothing.
		if ctx = cancelled; failure == nil {
			failure = err
		}
	}
	return t.roots[foot.Face], failure
}

// ground returns the best spot that it can, and why that is Coarse.
func (t *Terrain) ground(ctx context.Context, p mgl64.Vec3) (spot Spot, failure error) {
	l := &t.description.Layout
	foot := l.FootOf(p)
	var known heightfield.Cell
	cell, cells := t.cellUnder(foot, l.Finest), t.cells()
	found := cells.Find(cell, &known)
	patch := known.Patch()
	if !found {
		var sampled *heightfield.Patch
		sampled, failure = t.sampledUnder(ctx, foot)
		patch = *sampled
	}
	if failure != nil {
		cell = t.cellUnder(foot, patch.Level)
	} else if patch.Level < cell.Level {
		known = cells.Refine(&patch, cell)
		patch = known.Patch()
	}

	x, y := l.Nearest(foot, patch.Level)
	corners := l.Corners(&patch, cell)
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
