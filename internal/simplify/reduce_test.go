package simplify_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/simplify"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// looseBall is a sphere as an STL has one, with no shared vertices and no normals.
func looseBall(segments int) (g asset.Geometry) {
	ball, _ := asset.Sphere(1, segments).Geometry()
	for corner := range ball.Corners() {
		g.Positions = append(g.Positions, corner)
	}
	return g
}

func reduced(t *testing.T, g asset.Geometry, goal simplify.Goal, pool *jobs.Pool) asset.Geometry {
	t.Helper()
	out, err := simplify.Reduce(t.Context(), &g, goal, pool)
	testkit.OK(t, err, out.Validate())
	return out
}

func TestReduceMeetsItsShareAndStaysClosed(t *testing.T) {
	pool := jobs.NewPool(3)
	defer pool.Close()
	for segments, keep := range map[int]float64{64: 0.3, 200: 0.5, 210: 0.03} { // of one part, and of several
		ball, goal := looseBall(segments), simplify.Goal{Keep: keep, Tolerance: 0.01}
		g := reduced(t, ball, goal, pool)
		if share := float64(g.Primitives()) / float64(ball.Primitives()); math.Abs(share/keep-1) > 0.05 {
			t.Errorf("%d segments: kept %.3f, want %g", segments, share, keep)
		}
		edges := map[[2]mgl32.Vec3]int{}
		for i, from := range g.Indices {
			a, b := g.Positions[from], g.Positions[g.Indices[i-i%3+(i+1)%3]]
			if edges[[2]mgl32.Vec3{a, b}]++; math.Abs(float64(a.Len())-1) > 0.02 {
				t.Fatalf("%d segments: %v is off the sphere", segments, a)
			}
		}
		for edge, count := range edges {
			if edges[[2]mgl32.Vec3{edge[1], edge[0]}] != count {
				t.Fatalf("%d segments: the edge %v is open", segments, edge)
			}
		}
		if !reflect.DeepEqual(reduced(t, ball, goal, nil), g) {
			t.Errorf("%d segments: the result depends on the workers", segments)
		}
	}
}

func TestReduceStopsAtItsTolerance(t *testing.T) {
	box, _ := asset.Box(1, 2, 3).Geometry()
	if g := reduced(t, box, simplify.Goal{Keep: 0.1, Tolerance: 0.01}, nil); !reflect.DeepEqual(g, box) {
		t.Errorf("a box became %v", g)
	}
	fine, coarse := reduced(t, looseBall(64), simplify.Goal{Keep: 1e-9, Tolerance: 0.001}, nil), reduced(t, looseBall(64), simplify.Goal{Keep: 1e-9, Tolerance: 0.01}, nil)
	if coarse.Primitives() < 50 || fine.Primitives() < 4*coarse.Primitives() {
		t.Errorf("%d triangles within a thousandth, and %d within a hundredth", fine.Primitives(), coarse.Primitives())
	}
}

func TestReduceThinsPointsAndLeavesLines(t *testing.T) {
	g := asset.Geometry{Topology: asset.Points}
	for i := float32(0); i < 1000; i++ {
		g.Positions, g.Colors = append(g.Positions, mgl32.Vec3{i}), append(g.Colors, asset.Color{R: i})
	}
	thinned := reduced(t, g, simplify.Goal{Keep: 0.1}, nil)
	for i, p := range thinned.Positions {
		if int(p[0])/10 != i || thinned.Colors[i].R != p[0] {
			t.Fatalf("point %d is %v, in %v", i, p, thinned.Colors[i])
		}
	}
	g.Topology = asset.Lines
	if lines := reduced(t, g, simplify.Goal{Keep: 0.1}, nil); thinned.Topology != asset.Points || thinned.Primitives() != 100 || lines.Primitives() != 500 {
		t.Errorf("%d points and %d lines", thinned.Primitives(), lines.Primitives())
	}
}

func TestReduceStopsWithItsContext(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := simplify.Reduce(ended, new(looseBall(32)), simplify.Goal{Keep: 0.5, Tolerance: 1}, nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
