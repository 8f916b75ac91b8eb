package tiles

import (
	"math"

	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
)

// tile is the four quads that one quad splits into, or a face's four.
type tile struct {
	heightfield.Region
	parent   *tile
	quadrant int
	children [4]*tile

	// A tile is ready once it has a slot. Until then it waits for its job to start or to
	// end, or has failed.
	slot     int
	job      *jobs.Job
	priority int
	failure  error
	failedAt float64
	// acquired is the last round in which it was, and urgent says that it was then to be drawn.
	acquired uint64
	urgent   bool
	// made says that the GPU has produced it, and stale which layers were made from old parameters.
	// MadeIn is the round in which it last produced any.
	made   bool
	stale  layerSet
	madeIn uint64

	// The job writes these, and nothing else may look at them until it has ended.
	content
	quads [4]quad
	// base is the height of its first sample, and anchor the position.
	base   float32
	anchor mgl64.Vec3
}

const noSlot = -1

func (t *tile) ready() bool { return t != nil && t.slot != noSlot }

// quad is a quadrant of a tile, which one instance of the mesh draws.
type quad struct {
	// exists is false beyond the edge of a flat terrain.
	exists bool
	// first is its first corner on the cube, and low and high are its extent there, in the root's cells.
	first, low, high mgl64.Vec3
	// drawn bounds its own mesh, however morphed, and deep all its descendants' too.
	drawn, deep bound
}

// bound is a box around some of a planet or a flat terrain.
type bound struct {
	heightfield.Box
	// lean is the cosine and sine of the angle, at the planet's middle, by which the box's
	// middle can be past an eye's horizon while its top still shows.
	lean [2]float64
}

// survey works out what a tile's heights imply. Floor is a radius inside all that is drawn.
func (t *tile) survey(l *heightfield.Layout, floor float64) {
	t.base = max(t.patch.At(t.X, t.Y), l.Sea)
	t.anchor = l.Position(t.Face, t.Level, float64(t.X), float64(t.Y), float64(t.base))
	for i := range t.quads {
		r := t.Quadrant(i)
		if !l.Holds(r) {
			continue
		}
		q, scale := &t.quads[i], math.Ldexp(1, -t.Level)
		first, last := l.Cube(r.Face, r.Level, float64(r.X), float64(r.Y)), l.Cube(r.Face, r.Level, float64(r.X+r.Cells), float64(r.Y+r.Cells))
		q.exists, q.first = true, first.Mul(scale)
		for axis := range first {
			q.low[axis], q.high[axis] = min(first[axis], last[axis])*scale, max(first[axis], last[axis])*scale
		}
		heights := t.patch.Range(r)
		if t.parent != nil {
			heights = heights.Union(t.parent.patch.Range(r.Coarser()))
		}
		q.drawn, q.deep = boundOf(l, r, heights, floor), boundOf(l, r, heights.Union(l.DeepRange(t.patch, i)), floor)
	}
}

func boundOf(l *heightfield.Layout, r heightfield.Region, heights heightfield.Range, floor float64) bound {
	b := bound{Box: l.BoxOf(r, heights)}
	if l.Planet() {
		up := b.Axes[1]
		top := b.Middle.Dot(up) + b.Half[1]
		aside := math.Hypot(math.Abs(b.Middle.Dot(b.Axes[0]))+b.Half[0], math.Abs(b.Middle.Dot(b.Axes[2]))+b.Half[2])
		b.lean[1], b.lean[0] = math.Sincos(min(math.Atan2(aside, top)+math.Acos(min(floor/top, 1)), math.Pi/2))
		if b.lean[1] == 1 {
			b.lean = [2]float64{1, math.Inf(1)} // So much that no horizon hides it.
		}
	}
	return b
}
