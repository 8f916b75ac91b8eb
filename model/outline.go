package model

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// outlineSide is the columns along each side of the grid that thins an outline.
	outlineSide = 256
	// fewCorners are not worth thinning, nor sharing among goroutines.
	fewCorners = 4 * outlineSide * outlineSide
	// cornerShares is fixed, so that results do not depend on the number of cores.
	cornerShares = 8
)

// Outline returns enough of [Pose.Corners] to frame the pose by. That is all of up to 262,144.
// Of more, it is those on the outside: they have the same bounds, and their convex hull comes
// within 0.6% of the bounds' longest side of every corner.
func (p *Pose) Outline() []mgl64.Vec3 {
	all := p.cornerList()
	if all.count <= fewCorners {
		return slices.AppendSeq(make([]mgl64.Vec3, 0, all.count), p.Corners())
	}
	bounds, outline := all.bounds()
	size := bounds.Size()
	// A scan is widest across the columns, and so neighbours in it mostly share one.
	along := slices.Index(size[:], slices.Min(size[:]))
	if !(size.Len() < math.Inf(1)) {
		return slices.Collect(p.Corners())
	}
	u, v := (along+1)%3, (along+2)%3
	perU, perV := outlineSide/max(size[u], 1e-300), outlineSide/max(size[v], 1e-300)
	var grids [cornerShares][]ends
	all.each(func(share int, corners []mgl64.Vec3) {
		if grids[share] == nil {
			grids[share] = slices.Repeat([]ends{noEnds()}, outlineSide*outlineSide)
		}
		for i := range corners {
			c := &corners[i]
			column, row := min(uint((c[u]-bounds.Min[u])*perU), outlineSide-1), min(uint((c[v]-bounds.Min[v])*perV), outlineSide-1)
			grids[share][row*outlineSide+column].extend(c, along)
		}
	})
	for cell := range outlineSide * outlineSide {
		merged := noEnds()
		for _, grid := range grids {
			merged.union(&grid[cell], along)
		}
		if merged.low[along] <= merged.high[along] {
			outline = append(outline, merged.low, merged.high)
		}
	}
	return outline
}

// ends are the lowest and the highest of some points along an axis.
type ends struct{ low, high mgl64.Vec3 }

func noEnds() ends {
	none := asset.EmptyBounds()
	return ends{none.Min, none.Max}
}

func (e *ends) extend(p *mgl64.Vec3, axis int) {
	if p[axis] < e.low[axis] {
		e.low = *p
	}
	if p[axis] > e.high[axis] {
		e.high = *p
	}
}

func (e *ends) union(other *ends, axis int) {
	if other.low[axis] <= other.high[axis] {
		e.extend(&other.low, axis)
		e.extend(&other.high, axis)
	}
}

// cornerList is a pose's corners, in a form that goroutines can share.
type cornerList struct {
	parts []countedPart
	count int
}

type countedPart struct {
	Part
	// first is the number of its first corner, and end follows its last.
	first, end int
}

func (p *Pose) cornerList() (l cornerList) {
	for part := range p.Parts() {
		if vertices, indices := part.Mesh.Len(); !part.noise {
			l.parts = append(l.parts, countedPart{part, l.count, l.count + cmp.Or(indices, vertices)})
			l.count += cmp.Or(indices, vertices)
		}
	}
	return l
}

// each visits the corners a few at a time, and skips most repeats. The visits of one share are in order, on one goroutine.
func (l *cornerList) each(visit func(share int, corners []mgl64.Vec3)) {
	run := func(share, first, end int) {
		batch := make([]mgl64.Vec3, 512)
		for i := range l.parts {
			part := &l.parts[i]
			lo, hi := max(first, part.first)-part.first, min(end, part.end)-part.first
			if lo < hi {
				part.each(lo, hi, batch, func(corners []mgl64.Vec3) { visit(share, corners) })
			}
		}
	}
	if l.count <= fewCorners {
		run(0, 0, l.count)
		return
	}
	_ = parallel.For(context.Background(), cornerShares, runtime.GOMAXPROCS(0), func(_ context.Context, share int) error {
		run(share, l.count*share/cornerShares, l.count*(share+1)/cornerShares)
		return nil
	})
}

// each visits some of a part's corners, a batch at a time.
func (p *countedPart) each(lo, hi int, batch []mgl64.Vec3, visit func([]mgl64.Vec3)) {
	g := p.Geometry()
	// The mesh may have been cut short meanwhile.
	hi = min(hi, cmp.Or(len(g.Indices), len(g.Positions)))
	// A vertex is a corner of about six triangles.
	var seen []bool
	if len(g.Indices) > 0 {
		seen = make([]bool, len(g.Positions))
	}
	for lo < hi {
		n := 0
		for ; lo < hi && n < len(batch); lo++ {
			vertex := lo
			if seen != nil {
				if vertex = int(g.Indices[lo]); seen[vertex] {
					continue
				}
				seen[vertex] = true
			}
			if at := &g.Positions[vertex]; affine.Finite(at) {
				batch[n][0], batch[n][1], batch[n][2] = p.place(at)
				n++
			}
		}
		visit(batch[:n])
	}
}

// bounds also returns a corner on each of their faces.
func (l *cornerList) bounds() (bounds asset.Bounds, touching []mgl64.Vec3) {
	shares := slices.Repeat([][3]ends{{noEnds(), noEnds(), noEnds()}}, cornerShares)
	l.each(func(share int, corners []mgl64.Vec3) {
		own := shares[share]
		for i := range corners {
			own[0].extend(&corners[i], 0)
			own[1].extend(&corners[i], 1)
			own[2].extend(&corners[i], 2)
		}
		shares[share] = own
	})
	for axis := range 3 {
		whole := noEnds()
		for i := range shares {
			whole.union(&shares[i][axis], axis)
		}
		bounds.Min[axis], bounds.Max[axis], touching = whole.low[axis], whole.high[axis], append(touching, whole.low, whole.high)
	}
	return bounds, touching
}
