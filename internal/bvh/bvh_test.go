package bvh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// rayOf returns the ray whose space m maps into.
func rayOf(m mgl64.Mat4, side Side) *Ray {
	return &Ray{X: m.Row(0), Y: m.Row(1), Z: m.Row(2), Reach: math.Inf(1), Side: side}
}

func TestTreeAgreesWithTryingEveryTriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func(reach float32) mgl32.Vec3 {
		return mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Mul(reach)
	}
	hits := 0
	for _, triangles := range []int{0, 1, 9, 1000} {
		var positions []mgl32.Vec3
		for range triangles {
			at := vector(4)
			positions = append(positions, at, at.Add(vector(1)), at.Add(vector(1)))
		}
		// The copies tie with the originals, and cannot be parted from them.
		tree := New(append(positions, positions...), nil)
		for i := range 300 {
			m := mgl64.Translate3D(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).
				Mul4(mgl64.AnglesToQuat(7*random.Float64(), 7*random.Float64(), 7*random.Float64(), mgl64.XYZ).Mat4()).
				Mul4(mgl64.Scale3D(1, 0.5+random.Float64(), -2))
			ray := rayOf(m, Side(i%3-1))
			all := search{Ray: *ray, tree: tree}
			for triangle := range uint32(2 * triangles) {
				all.try(triangle)
			}
			got, ok := tree.Cast(ray)
			if got != all.hit || ok != all.found || ok && got.Triangle >= triangles {
				t.Fatalf("%d triangles, ray %d: got %v, want %v", triangles, i, got, all.hit)
			}
			if ok {
				hits++
			}
		}
	}
	if hits < 100 {
		t.Errorf("only %d rays hit", hits)
	}
}

// sheet is a square grid of triangles in the plane z = 0.
func sheet(side uint32) (positions []mgl32.Vec3, indices []uint32) {
	for i := range side * side {
		positions = append(positions, mgl32.Vec3{float32(i % side), float32(i / side)})
		if i%side > 0 && i/side > 0 {
			indices = append(indices, i, i-1, i-side, i-1, i-side-1, i-side)
		}
	}
	return positions, indices
}

func TestStrayTrianglesLeaveTheLeavesSmall(t *testing.T) {
	positions, indices := sheet(100)
	triangles := len(indices) / 3
	for _, far := range []float32{1e6, -1e20, math.MaxFloat32, -math.MaxFloat32} {
		n := uint32(len(positions))
		positions, indices = append(positions, mgl32.Vec3{far, far, far}), append(indices, n, n, n)
	}
	tree, area := New(positions, indices), float32(0)
	for _, n := range tree.nodes {
		if size := n.box.Max.Sub(n.box.Min); n.count > 0 && size[2] == 0 {
			area += size[0] * size[1]
		}
	}
	order := slices.Compact(slices.Sorted(slices.Values(tree.order)))
	if len(order) != triangles+4 || area < 99*99 || area > 2*99*99 {
		t.Errorf("the leaves have %d of %d triangles, and cover %v", len(order), triangles+4, area)
	}
}

func BenchmarkTwoMillionTriangles(b *testing.B) {
	positions, indices := sheet(1001)
	random, tree := rand.New(rand.NewPCG(1, 2)), New(positions, indices)
	ray := func() *Ray {
		return rayOf(mgl64.HomogRotate3DX(0.5).Mul4(mgl64.Translate3D(-1000*random.Float64(), -990*random.Float64(), 5)), Both)
	}
	for _, c := range []struct {
		name string
		run  func()
	}{{"New", func() { New(positions, indices) }}, {"Cast", func() { tree.Cast(ray()) }}, {"Scan", func() { Scan(positions, indices, ray()) }}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}

func TestNoRaySlipsThroughASharedEdgeOrCorner(t *testing.T) {
	tree := New(sheet(9))
	for i := range 14 * 14 {
		for _, tilt := range []float64{0, 0.3, 1.1} {
			x, y := float64(1+i%14)/2, float64(1+i/14)/2
			m := mgl64.Translate3D(0, 0, 5).Mul4(mgl64.HomogRotate3D(tilt, mgl64.Vec3{0.6, 0.8})).Mul4(mgl64.Translate3D(-x, -y, 0))
			if hit, ok := tree.Cast(rayOf(m, Back)); !ok || math.Abs(hit.Distance-5) > 1e-12 {
				t.Fatalf("at %v, %v tilted by %v: got %v, %v", x, y, tilt, hit, ok)
			}
		}
	}
}
