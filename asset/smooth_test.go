package asset_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

const crease = math.Pi / 6

// soup returns a shape as STL has it: three positions for each triangle, and nothing else.
func soup(g asset.Geometry) asset.Geometry {
	return asset.Geometry{Positions: slices.Collect(g.Corners())}
}

func shape(m *asset.Mesh) asset.Geometry {
	g, _ := m.Geometry()
	return g
}

func degreesBetween(a, b mgl32.Vec3) float64 {
	return math.Atan2(float64(a.Cross(b).Len()), float64(a.Dot(b))) * 180 / math.Pi
}

// smoothed checks what holds for any valid input: the same triangles, and normals of unit length.
func smoothed(t *testing.T, g asset.Geometry, crease float64) asset.Geometry {
	t.Helper()
	s := g.WithSmoothNormals(crease)
	if err := s.Validate(); err != nil || len(s.Normals) != len(s.Positions) {
		t.Fatalf("%d normals for %d positions, and the error %v", len(s.Normals), len(s.Positions), err)
	}
	if !slices.Equal(slices.Collect(s.Corners()), slices.Collect(g.Corners())) {
		t.Fatal("the triangles have changed")
	}
	wantUnitNormals(t, s)
	return s
}

func wantUnitNormals(t *testing.T, g asset.Geometry) {
	t.Helper()
	for i, n := range g.Normals {
		if !(math.Abs(float64(n.Len())-1) < 1e-5) {
			t.Fatalf("normal %d is %v", i, n)
		}
	}
}

func TestSmoothNormalsAreThoseOfTheTrueShape(t *testing.T) {
	// A cone's tip has no one normal, and may be half a segment from that of the shape.
	degrees := map[string]float64{"box": 0.001, "cylinder": 0.01, "sphere": 1, "torus": 1, "cone": 3}
	for _, solid := range solids(64) {
		want := shape(solid.mesh)
		for _, scale := range []float32{1e-25, 1, 1e25} {
			g := soup(want)
			for i, p := range g.Positions {
				g.Positions[i] = p.Mul(scale)
			}
			got, worst := smoothed(t, g, crease), 0.0
			for corner, vertex := range want.Indices {
				worst = max(worst, degreesBetween(got.Normals[got.Indices[corner]], want.Normals[vertex]))
			}
			if worst > degrees[solid.name] {
				t.Errorf("%s at scale %g: a normal is %.3f° off", solid.name, scale, worst)
			}
		}
	}
}

func TestVerticesAreSplitOnlyAtCreases(t *testing.T) {
	box, prism := soup(shape(asset.Box(1, 2, 3))), soup(shape(asset.Cylinder(1, 1, 12)))
	for _, c := range []struct {
		g        asset.Geometry
		crease   float64
		vertices int
	}{
		{box, crease, 24}, {box, 0, 24}, {box, -1, 24}, {box, math.NaN(), 24}, {box, math.Pi / 2, 24},
		{box, 1.6, 8}, {box, math.Pi, 8}, {box, math.Inf(1), 8},
		{prism, crease, 12*4 + 2*13}, {prism, crease + 0.01, 12*2 + 2*13},
	} {
		if got := len(smoothed(t, c.g, c.crease).Positions); got != c.vertices {
			t.Errorf("%d triangles with a crease of %g have %d vertices, want %d", c.g.Primitives(), c.crease, got, c.vertices)
		}
	}
}

// lathed turns a profile of radii and heights about Y. As in many exporters, the last column misses the first by a rounding.
func lathed(segments int, profile ...[2]float64) (g asset.Geometry) {
	at := func(segment, row int) mgl32.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(segment) / float64(segments))
		return mgl32.Vec3{float32(profile[row][0] * sin), float32(profile[row][1]), float32(profile[row][0] * cos)}
	}
	for row := range len(profile) - 1 {
		for i := range segments {
			g.Positions = append(g.Positions, at(i, row), at(i, row+1), at(i+1, row+1), at(i, row), at(i+1, row+1), at(i+1, row))
		}
	}
	return g
}

func TestASeamOfRoundingIsClosed(t *testing.T) {
	g := smoothed(t, lathed(24, [2]float64{1, 1}, [2]float64{1, 0}), crease)
	for i, p := range g.Positions {
		if off := degreesBetween(g.Normals[i], mgl32.Vec3{p[0], 0, p[2]}); off > 0.01 {
			t.Errorf("the normal at %v is %.2f° off", p, off)
		}
	}
}

func TestSliversDoNotStreakAFlatFace(t *testing.T) {
	const segments = 64
	var fillet [][2]float64
	for step := range 5 {
		sin, cos := math.Sincos(math.Pi / 8 * float64(step))
		fillet = append(fillet, [2]float64{10 + 2*sin, 2 * cos})
	}
	g := lathed(segments, fillet...)
	rim := len(g.Positions)
	for i := 1; i < segments-1; i++ { // a disc, cut into slivers from one point of its rim
		g.Positions = append(g.Positions, g.Positions[0], g.Positions[6*i], g.Positions[6*i+6])
	}
	g = smoothed(t, g, crease)
	for _, vertex := range g.Indices[rim:] {
		if off := degreesBetween(g.Normals[vertex], mgl32.Vec3{0, 1, 0}); off > 0.01 {
			t.Fatalf("the disc's normal at %v is %.3f° off", g.Positions[vertex], off)
		}
	}
	if g.Indices[6] != g.Indices[rim+1] {
		t.Error("the disc and its fillet do not share a vertex")
	}
}

func TestSmoothingKeepsEveryAttribute(t *testing.T) {
	type vertex = [10]any
	vertexAt := func(g asset.Geometry, i int) vertex {
		m := g.Targets[0]
		return vertex{g.Positions[i], g.Tangents[i], g.UVs[0][i], g.UVs[1][i], g.Colors[i], g.Joints[i], g.Weights[i], m.Positions[i], m.Normals[i], m.Tangents[i]}
	}
	random, plain := rand.New(rand.NewPCG(3, 4)), soup(shape(asset.Torus(2, 1, 32)))
	g, m := plain, asset.MorphTarget{Name: "smile"}
	rare := func() float32 { return float32(random.IntN(12) / 11) }
	for range g.Positions {
		g.Tangents, g.Colors = append(g.Tangents, mgl32.Vec4{rare()}), append(g.Colors, asset.Color{R: rare()})
		g.UVs = [2][]mgl32.Vec2{append(g.UVs[0], mgl32.Vec2{rare()}), append(g.UVs[1], mgl32.Vec2{rare()})}
		g.Joints, g.Weights = append(g.Joints, [4]uint16{uint16(rare())}), append(g.Weights, mgl32.Vec4{rare()})
		m.Positions, m.Normals, m.Tangents = append(m.Positions, mgl32.Vec3{rare()}), append(m.Normals, mgl32.Vec3{rare()}), append(m.Tangents, mgl32.Vec3{rare()})
	}
	g.Targets = []asset.MorphTarget{m}
	before := g.Clone()
	got, seamless, distinct := smoothed(t, g, math.Pi), smoothed(t, plain, math.Pi), map[vertex]bool{}
	for corner, i := range got.Indices {
		if distinct[vertexAt(g, corner)] = true; vertexAt(got, int(i)) != vertexAt(g, corner) || got.Normals[i] != seamless.Normals[seamless.Indices[corner]] {
			t.Fatalf("corner %d is %v with the normal %v, but was %v", corner, vertexAt(got, int(i)), got.Normals[i], vertexAt(g, corner))
		}
	}
	if len(got.Positions) != len(distinct) || got.Targets[0].Name != m.Name || !reflect.DeepEqual(g, before) {
		t.Errorf("%d vertices for %d that differ, a target called %q, or the input has changed", len(got.Positions), len(distinct), got.Targets[0].Name)
	}
}

// terrain returns a square of twice side² triangles: hills with this much noise, and flat lakes.
func terrain(side int, noise float64) (g asset.Geometry) {
	random := rand.New(rand.NewPCG(5, 6))
	for z := range side + 1 {
		for x := range side + 1 {
			height := 9*math.Sin(float64(x)/20)*math.Cos(float64(z)/30) + noise*random.NormFloat64()
			g.Positions = append(g.Positions, mgl32.Vec3{float32(x), float32(max(height, -7)), float32(z)})
			if i, row := uint32(len(g.Positions)-1), uint32(side+1); x < side && z < side {
				g.Indices = append(g.Indices, i, i+row, i+1, i+1, i+row, i+row+1)
			}
		}
	}
	return g
}

func TestSmoothingIsTheSameOnAnyCoresAndForASoup(t *testing.T) {
	g := terrain(200, 0.2)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	indexed, want := smoothed(t, g, crease), smoothed(t, soup(g), crease)
	for corner, i := range want.Indices {
		if other := indexed.Normals[indexed.Indices[corner]]; other != want.Normals[i] {
			t.Fatalf("corner %d has %v in a soup, and %v with indices", corner, want.Normals[i], other)
		}
	}
	runtime.GOMAXPROCS(8)
	for range 3 {
		if !reflect.DeepEqual(soup(g).WithSmoothNormals(crease), want) {
			t.Fatal("eight cores give another result than one")
		}
	}
}

func TestNoNormalIsACreaseFromItsTriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		var g asset.Geometry // a tangle, with repeated and collapsed triangles
		for range 3 * (1 + random.IntN(60)) {
			g.Positions = append(g.Positions, mgl32.Vec3{float32(random.IntN(3)), float32(random.IntN(3)), float32(random.IntN(2))})
		}
		angle := random.Float64() * 3.3
		s := smoothed(t, g, angle)
		for corner, i := range s.Indices {
			p := g.Positions[corner-corner%3:]
			if flat := p[1].Sub(p[0]).Cross(p[2].Sub(p[0])); flat.Len() > 0 && degreesBetween(flat, s.Normals[i]) > angle*180/math.Pi+0.2 {
				t.Fatalf("with a crease of %g, a triangle that faces %v has the normal %v", angle, flat, s.Normals[i])
			}
		}
	}
}

func TestBadTrianglesSpoilNoOthers(t *testing.T) {
	g := soup(shape(asset.Cylinder(1, 2, 32)))
	want, a, b := g.WithSmoothNormals(crease), g.Positions[0], g.Positions[1]
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	g.Positions = append(g.Positions, slices.Repeat([]mgl32.Vec3{a, a, b, a, b, {nan, nan, nan}, a, {inf, 0, 0}, b}, 50_000)...)
	got := g.WithSmoothNormals(crease)
	wantUnitNormals(t, got)
	for corner, i := range want.Indices {
		if n := got.Normals[got.Indices[corner]]; degreesBetween(n, want.Normals[i]) > 0.001 {
			t.Fatalf("corner %d has %v, want %v", corner, n, want.Normals[i])
		}
	}
}

// Comparing all the triangles round the tip with each other would take minutes.
func TestAHundredThousandTrianglesRoundAPoint(t *testing.T) {
	for height, tips := range map[float64]int{0: 1, 0.4: 1, 2: 100_000} {
		g := lathed(100_000, [2]float64{0, height}, [2]float64{1, 0})
		random := rand.New(rand.NewPCG(9, 10))
		random.Shuffle(g.Primitives(), func(i, j int) {
			a, b := (*[3]mgl32.Vec3)(g.Positions[3*i:]), (*[3]mgl32.Vec3)(g.Positions[3*j:])
			*a, *b = *b, *a
		})
		atTip := slices.DeleteFunc(smoothed(t, g, crease).Positions, func(p mgl32.Vec3) bool { return p != mgl32.Vec3{0, float32(height), 0} })
		if len(atTip) > tips || len(atTip) < tips*99/100 || len(atTip) == 0 {
			t.Errorf("a cone of height %g has %d vertices at its tip, want %d", height, len(atTip), tips)
		}
	}
}

func TestWhatCannotBeSmoothedComesBack(t *testing.T) {
	three := []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}}
	for _, g := range []asset.Geometry{
		{}, {Topology: asset.Points, Positions: three}, {Topology: 3, Positions: three}, {Positions: three[:2]},
		{Positions: three, Indices: []uint32{0, 1, 3}}, {Positions: three, Indices: []uint32{0, 1, 2, 0}}, {Indices: []uint32{0, 0, 0}},
		{Positions: three, Colors: make([]asset.Color, 2)}, {Positions: three, Targets: []asset.MorphTarget{{Normals: three[:1]}}},
	} {
		if got := g.WithSmoothNormals(crease); !reflect.DeepEqual(got, g) {
			t.Errorf("%+v became %+v", g, got)
		}
	}
}

func BenchmarkSmoothNormals(b *testing.B) {
	for _, noise := range []float64{0.03, 0.2} {
		indexed := terrain(1000, noise)
		for name, g := range map[string]asset.Geometry{"indexed": indexed, "soup": soup(indexed)} {
			b.Run(fmt.Sprint(name, ", noise ", noise), func(b *testing.B) {
				for b.Loop() {
					g.WithSmoothNormals(crease)
				}
			})
		}
	}
}
