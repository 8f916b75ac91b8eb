package aids

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	mostSides = 256
	// mostTubeVertices take about 2 GiB, with their colours and indices.
	mostTubeVertices = 1 << 25
)

// Tubes is lit, solid tubes along paths, in one mesh. Their ends are capped, and their corners round.
type Tubes struct {
	// Points are joined in order. One that is not finite ends a tube, and the next starts another.
	Points []mgl64.Vec3
	// Closed joins the last point of each tube to its first.
	Closed bool
	// Radius is that of them all. Zero means a hundredth of the diagonal of the points' bounds.
	Radius float64
	// Radii, unless empty, has one for each point instead. One that is negative or not finite ends a tube.
	Radii []float64
	// Sides is how many each has, from 3 to 256. Zero means 12.
	Sides int

	// Color is that of them all, or multiplies the points' Colors or the colours of their Scalars.
	// Zero means white. A ColorScale with no range takes that of the Scalars.
	Color      asset.Color
	Colors     []asset.Color
	Scalars    []float32
	ColorScale asset.ColorScale
}

func (t Tubes) build(_ *ecs.World, d *drawing) error {
	p := paint{t.Color, t.Colors, t.Scalars, t.ColorScale}
	if t.Sides = cmp.Or(t.Sides, 12); t.Sides < fewestSides || t.Sides > mostSides {
		return fmt.Errorf("it has %d Sides; make that %d to %d", t.Sides, fewestSides, mostSides)
	}
	if err := cmp.Or(p.check(len(t.Points)), checkCount("Radii", len(t.Radii), len(t.Points)), checkSize("Radius", t.Radius, largest)); err != nil {
		return err
	}
	size, origin := measure(t.Points)
	t.Radius = cmp.Or(t.Radius, size/100)
	s := sweep{paint: p, sides: t.Sides, origin: origin}
	// Rings are counted first, so that too many are refused before there is memory for them.
	rings := 0
	t.eachPath(func(path []station) { rings += countRings(path, t.Closed) })
	if rings*t.Sides > mostTubeVertices {
		return fmt.Errorf("it would have %d vertices, and the most is %d; give it fewer Sides, or split it", rings*t.Sides, mostTubeVertices)
	}
	s.reserve(rings)
	t.eachPath(func(path []station) { s.add(path, t.Closed) })
	o := p.material("tubes", asset.PBR, t.usable)
	o.Roughness = 0.45
	return d.shapeAt(origin, s.Geometry, o)
}

// station is a point of a path, with the way to the next and how far that is.
type station struct {
	point          int
	at, ahead      mgl64.Vec3
	radius, length float64
}

func (t *Tubes) radiusAt(point int) float64 {
	if len(t.Radii) > 0 {
		return t.Radii[point]
	}
	return t.Radius
}

func (t *Tubes) usable(point int) bool {
	return finite(&t.Points[point]) && t.radiusAt(point) >= 0 && t.radiusAt(point) <= largest
}

// eachPath visits those that have a length, without their repeated points. It reuses the slice.
func (t *Tubes) eachPath(visit func([]station)) {
	var path []station
	for first, end := range strips(len(t.Points), t.usable) {
		path = path[:0]
		for point := first; point < end; point++ {
			if next := (station{point: point, at: t.Points[point], radius: t.radiusAt(point)}); len(path) == 0 || path[len(path)-1].leadTo(&next) {
				path = append(path, next)
			}
		}
		for t.Closed && len(path) > 1 && !path[len(path)-1].leadTo(&path[0]) {
			path = path[:len(path)-1]
		}
		if len(path) > 1 {
			visit(path)
		}
	}
}

// leadTo reports false for a station that is as good as at the same place, whose direction would be only rounding.
func (s *station) leadTo(next *station) bool {
	const same = 1e-6
	step := next.at.Sub(s.at)
	if s.length = math.Sqrt(step.LenSqr()); !(s.length > same*max(s.radius, next.radius)) {
		return false
	}
	s.ahead = step.Mul(1 / s.length)
	return true
}
