package model_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// blobs is a turned ball of points, the same again elsewhere, a dense sphere, and some noise far away.
func blobs(points int) *model.Pose {
	random, g := rand.New(rand.NewPCG(1, 3)), asset.Geometry{Topology: asset.Points}
	for range points {
		g.Positions = append(g.Positions, mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), random.Float32()})
	}
	cloud, turned := []components.Drawable{{Mesh: testkit.Must(asset.AdoptMesh(g))}}, components.At(3, 1, 0)
	turned.RotateX(1)
	return (&model.Model{Roots: []*model.Node{
		{Drawables: cloud, Instances: []components.Transform{turned, components.At(-2, 0, 5)}},
		{Drawables: []components.Drawable{{Mesh: asset.Sphere(5, 32)}}},
		{Drawables: cloud, Transform: new(components.At(1000, 0, 0)), Noise: true},
	}}).Pose(nil, 0)
}

func TestAnOutlineReachesAsFarAsTheCornersDo(t *testing.T) {
	if small := blobs(100); !slices.Equal(small.Outline(), slices.Collect(small.Corners())) {
		t.Error("a small model's outline is not all its corners")
	}
	pose, random := blobs(150_000), rand.New(rand.NewPCG(2, 3))
	corners, outline, bounds := slices.Collect(pose.Corners()), pose.Outline(), [2]asset.Bounds{asset.EmptyBounds(), asset.EmptyBounds()}
	for i, points := range [][]mgl64.Vec3{corners, outline} {
		for _, p := range points {
			bounds[i].Extend(p)
		}
	}
	if summary := pose.Summarize(); len(outline) > len(corners)/3 || bounds[1] != bounds[0] || summary.Bounds != bounds[0] {
		t.Errorf("%d of %d corners have the bounds %v, and the summary %v; want %v", len(outline), len(corners), bounds[1], summary.Bounds, bounds[0])
	}
	size := bounds[0].Size()
	for range 30 {
		way := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
		reach := func(points []mgl64.Vec3) float64 {
			most := math.Inf(-1)
			for _, p := range points {
				most = max(most, p.Dot(way))
			}
			return most
		}
		if short := reach(corners) - reach(outline); short < 0 || short > 0.006*slices.Max(size[:]) {
			t.Errorf("along %v it is %v short", way, short)
		}
	}
}

func BenchmarkOutline(b *testing.B) {
	pose := blobs(5_000_000)
	for b.Loop() {
		pose.Outline()
	}
}

func TestPointsThatAreNotFiniteAreNeitherCountedNorFramed(t *testing.T) {
	poseOf := func(g asset.Geometry) *model.Pose {
		return (&model.Model{Roots: []*model.Node{{Drawables: []components.Drawable{{Mesh: testkit.Must(asset.AdoptMesh(g))}}}}}).Pose(nil, 0)
	}
	for side, missing := range map[int]float64{20: 0.3, 600: 0.1, 601: 1} {
		g := shapes.DepthFrame(rand.New(rand.NewPCG(1, 2)), side, missing)
		finite := slices.DeleteFunc(slices.Clone(g.Positions), func(p mgl32.Vec3) bool { return !(p.Len() < math.MaxFloat32) })
		got, want := poseOf(g), poseOf(asset.Geometry{Topology: asset.Points, Positions: finite})
		if a, b := got.Summarize(), want.Summarize(); a.Points != len(finite) || a.Bounds != b.Bounds {
			t.Errorf("got %+v, want %+v", a, b)
		}
		if !slices.Equal(got.Outline(), want.Outline()) || !slices.Equal(slices.Collect(got.Corners()), slices.Collect(want.Corners())) {
			t.Errorf("with %d×%[1]d points, the outline or the corners differ", side)
		}
	}
}
