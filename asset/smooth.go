package asset

import (
	"cmp"
	"context"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/go-gl/mathgl/mgl32"
)

// WithSmoothNormals returns g with new normals, which round off every edge where the surface turns
// by less than crease radians and leave the others sharp. π/6 suits machined parts, and π rounds all.
//
// Triangles meet wherever their corners do, whether or not they share vertices. A flat face that
// is much larger than those beside it stays flat, and the tip of a cone stays pointed.
//
// The result has the same triangles in the same order, and shares no memory with g. It has
// indices, and its vertices are those in use: split along creases, and merged where they are alike
// in every attribute and morph target. Lines, points, and geometry whose counts or indices
// are not valid come back as they are.
func (g Geometry) WithSmoothNormals(crease float64) Geometry {
	if g.Topology != Triangles || g.Primitives() == 0 || !g.countsAgree() {
		return g
	}
	s := newSurface(&g)
	indices, runs := arrays.Resized[uint32](nil, len(s.corners)), make([]fan, (s.points()+runLength-1)/runLength)
	inRuns(s.points(), func(lo, hi int) {
		f := newFan(s, crease, hi-lo)
		for point := lo; point < hi; point++ {
			f.smooth(s.cornersAt(point), indices)
		}
		runs[lo/runLength] = f
	})

	// Each run has numbered its vertices from zero.
	firsts := make([]int, len(runs)+1)
	for i := range runs {
		firsts[i+1] = firsts[i] + len(runs[i].sources)
	}
	sources, normals := arrays.Resized[uint32](nil, firsts[len(runs)]), arrays.Resized[mgl32.Vec3](nil, firsts[len(runs)])
	inRuns(s.points(), func(lo, hi int) {
		run, first := &runs[lo/runLength], firsts[lo/runLength]
		copy(sources[first:], run.sources)
		copy(normals[first:], run.normals)
		for _, corner := range s.corners[s.starts[lo]:s.starts[hi]] {
			indices[corner] += uint32(first)
		}
	})
	smooth := g.pick(sources)
	smooth.Indices, smooth.Normals = indices, normals
	return smooth
}

// runLength is the items that a goroutine takes at once.
const runLength = 1 << 14

func inRuns(n int, do func(lo, hi int)) {
	if n <= runLength {
		do(0, n)
		return
	}
	_ = parallel.Runs(context.Background(), n, runLength, func(lo, hi int) error {
		do(lo, hi)
		return nil
	})
}

// countsAgree is the part of Validate that makes g safe to index.
func (g *Geometry) countsAgree() bool {
	fits := func(count int) bool { return count == 0 || count == len(g.Positions) }
	for _, a := range g.attributes() {
		if !fits(a.count) {
			return false
		}
	}
	for _, t := range g.Targets {
		if !fits(len(t.Positions)) || !fits(len(t.Normals)) || !fits(len(t.Tangents)) {
			return false
		}
	}
	return g.checkCorners(len(g.Positions), len(g.Indices), g.Indices) == nil
}

// pick returns these of g's vertices, without their normals.
func (g *Geometry) pick(vertices []uint32) Geometry {
	out := Geometry{
		Positions: picked(g.Positions, vertices), Tangents: picked(g.Tangents, vertices), Colors: picked(g.Colors, vertices),
		UVs:    [2][]mgl32.Vec2{picked(g.UVs[0], vertices), picked(g.UVs[1], vertices)},
		Joints: picked(g.Joints, vertices), Weights: picked(g.Weights, vertices), Targets: slices.Clone(g.Targets), Scalars: picked(g.Scalars, vertices),
	}
	for i, t := range g.Targets {
		out.Targets[i] = MorphTarget{t.Name, picked(t.Positions, vertices), picked(t.Normals, vertices), picked(t.Tangents, vertices)}
	}
	return out
}

func picked[T any](values []T, vertices []uint32) []T {
	if len(values) == 0 {
		return nil
	}
	out := arrays.Resized[T](nil, len(vertices))
	inRuns(len(out), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			out[i] = values[vertices[i]]
		}
	})
	return out
}

// alike reports whether two vertices are the same in all that pick takes but their positions.
func (g *Geometry) alike(a, b uint32) bool {
	for i := range g.Targets {
		if t := &g.Targets[i]; !same(t.Positions, a, b) || !same(t.Normals, a, b) || !same(t.Tangents, a, b) {
			return false
		}
	}
	// A missing value is like another.
	if len(g.Scalars) > 0 && cmp.Compare(g.Scalars[a], g.Scalars[b]) != 0 {
		return false
	}
	return same(g.UVs[0], a, b) && same(g.UVs[1], a, b) && same(g.Colors, a, b) && same(g.Tangents, a, b) && same(g.Joints, a, b) && same(g.Weights, a, b)
}

func same[T comparable](values []T, a, b uint32) bool {
	return len(values) == 0 || values[a] == values[b]
}
