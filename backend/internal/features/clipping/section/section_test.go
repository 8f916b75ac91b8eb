package section

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// shared is used by all the tests, so that what one slice leaves in it shows in the next.
var shared Slicer

// soup returns a mesh's corners, moved by a matrix.
func soup(m *asset.Mesh, by mgl32.Mat4) (corners []mgl32.Vec3) {
	g, _ := m.Geometry()
	for p := range g.Corners() {
		corners = append(corners, mgl32.TransformCoordinate(p, by))
	}
	return corners
}

func cube(side, x, y, z float32) []mgl32.Vec3 {
	return soup(asset.Box(side, side, side), mgl32.Translate3D(x, y, z))
}

func reversed(corners []mgl32.Vec3) []mgl32.Vec3 {
	corners = slices.Clone(corners)
	slices.Reverse(corners)
	return corners
}

// without drops the triangles whose corners all pass a test.
func without(corners []mgl32.Vec3, drop func(mgl32.Vec3) bool) (kept []mgl32.Vec3) {
	for t := range slices.Chunk(corners, 3) {
		if !drop(t[0]) || !drop(t[1]) || !drop(t[2]) {
			kept = append(kept, t...)
		}
	}
	return kept
}

// lidless drops the triangles whose Y, times a sign, is at least so much.
func lidless(corners []mgl32.Vec3, sign, least float32) []mgl32.Vec3 {
	return without(corners, func(p mgl32.Vec3) bool { return sign*p[1] >= least })
}

func sliceOf(t testing.TB, triangles Triangles, c Cut) []Face {
	t.Helper()
	shells := FindShells(triangles)
	solids := shells.Solids()
	if solids == nil {
		return nil
	}
	faces, ok := shared.Slice([]Part{{Triangles: triangles, Shells: shells, Solids: solids}}, c)
	if !ok {
		t.Fatal("the face is too intricate")
	}
	return faces
}

// areaOf counts what faces along a normal, less what faces against it.
func areaOf(faces []Face, normal mgl32.Vec3) (area float64) {
	for _, f := range faces {
		for t := range slices.Chunk(f.Indices, 3) {
			a, b, c := affine.Widen(f.Positions[t[0]]), affine.Widen(f.Positions[t[1]]), affine.Widen(f.Positions[t[2]])
			area += b.Sub(a).Cross(c.Sub(a)).Dot(affine.Widen(normal)) / 2
		}
	}
	return area
}

// borderOf returns the length of the edges that only one triangle has, which a crack or a T-junction adds to.
func borderOf(faces []Face) (length float64) {
	for _, f := range faces {
		edges := map[[2]uint32]bool{}
		for i, from := range f.Indices {
			edges[[2]uint32{from, f.Indices[following(i)]}] = true
		}
		for e := range edges {
			if !edges[[2]uint32{e[1], e[0]}] {
				length += float64(f.Positions[e[0]].Sub(f.Positions[e[1]]).Len())
			}
		}
	}
	return length
}

// withTJunction splits a cube's first triangle, and not its neighbour.
func withTJunction(c []mgl32.Vec3) []mgl32.Vec3 {
	at := c[0].Mul(0.3).Add(c[1].Mul(0.7))
	return append([]mgl32.Vec3{c[0], at, c[2], at, c[1], c[2]}, c[3:]...)
}

func TestAreasAndBorders(t *testing.T) {
	shaken, random := cube(2, 0, 0, 0), rand.New(rand.NewPCG(1, 2))
	for i := range shaken {
		shaken[i] = shaken[i].Add(mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(1e-4))
	}
	ball, pipe := soup(asset.Sphere(1, 256), mgl32.Ident4()), soup(asset.Cylinder(0.01, 9, 12), mgl32.HomogRotate3DX(math.Pi/2))
	drum := lidless(lidless(soup(asset.Box(2, 0.5, 2), mgl32.Ident4()), 1, 0.25), -1, 0.25)
	for name, c := range map[string]struct {
		corners      []mgl32.Vec3
		area, border float64
	}{
		"a cube":                     {cube(2, 0, 0, 0), 4, 8},
		"a hollow cube":              {slices.Concat(cube(4, 0, 0, 0), reversed(cube(2, 0, 0, 0))), 12, 24},
		"a cube in a hollow one":     {slices.Concat(cube(4, 0, 0, 0), reversed(cube(2, 0, 0, 0)), cube(1, 0, 0, 0)), 13, 28},
		"a cube in a solid one":      {slices.Concat(cube(4, 0, 0, 0), cube(2, 0, 0, 0)), 16, 16},
		"cubes that overlap":         {slices.Concat(cube(2, 0, 0, 0), cube(2, 1, 1, 0)), 7, 12},
		"cubes with one face":        {slices.Concat(cube(2, 0, 0, 0), cube(2, 2, 0, 0)), 8, 12},
		"cubes with one edge":        {slices.Concat(cube(2, 0, 0, 0), cube(2, 2, 2, 0)), 8, 16},
		"a cube twice":               {slices.Concat(cube(2, 0, 0, 0), cube(2, 0, 0, 0)), 4, 8},
		"a cube with a fin":          {append(cube(2, 0, 0, 0), mgl32.Vec3{1, 1, -1}, mgl32.Vec3{1, 1, 1}, mgl32.Vec3{3, 3, 0}), 4, 8},
		"a cube with a side turned":  {slices.Concat(reversed(cube(2, 0, 0, 0)[:6]), cube(2, 0, 0, 0)[6:]), 4, 8},
		"a T-junction":               {withTJunction(cube(2, 0, 0, 0)), 4, 8},
		"rounded seams":              {shaken, 4, 8},
		"a ball":                     {ball, math.Pi, 2 * math.Pi},
		"a ball with a pinhole":      {without(ball, func(p mgl32.Vec3) bool { return p[0] > 0.9995 }), math.Pi, 2 * math.Pi},
		"a cube that stands on it":   {cube(2, 0, 0, 1), 0, 0},
		"a box under a lid":          {slices.Concat(lidless(cube(2, 0, 0, 0), 1, 1), lidless(cube(2.1, 0, 1, 0), -1, -0.04)), 6.31, 10.3},
		"a box in a wider one":       {slices.Concat(lidless(cube(2, 0, 0, 0), 1, 1), lidless(cube(4, 0, 0, 0), 1, 2)), 0, 0},
		"a flat drum between plates": {slices.Concat(drum, cube(4, 0, 2.1, 0), cube(4, 0, -2.1, 0)), 32.4, 28.4},
		"a skirt":                    {slices.Concat(cube(2, 0, 0, 0), lidless(cube(3, 0, 1, 0), -1, 0.5)), 4, 8},
		"a cube that it touches":     {cube(2, 0, 0, -1), 0, 0},
		"a room":                     {reversed(cube(2, 0, 0, 0)), 0, 0},
		"a box with no lid":          {without(cube(2, 0, 0, 0), func(p mgl32.Vec3) bool { return p[2] > 0 }), 0, 0},
		"a fishbowl":                 {without(ball, func(p mgl32.Vec3) bool { return p[2] > 0.95 }), 0, 0},
		"a long pipe":                {without(without(pipe, func(p mgl32.Vec3) bool { return p[2] > 4 }), func(p mgl32.Vec3) bool { return p[2] < -4 }), 0, 0},
		"a sheet with two sides":     {[]mgl32.Vec3{{0, 0, -1}, {1, 0, 1}, {0, 1, 1}, {0, 1, 1}, {1, 0, 1}, {0, 0, -1}}, 0, 0},
		"points":                     {make([]mgl32.Vec3, 9), 0, 0},
	} {
		faces := sliceOf(t, Triangles{Positions: c.corners}, Cut{Plane: mgl32.Vec4{0, 0, 1, 0}})
		if area, border := areaOf(faces, mgl32.Vec3{0, 0, 1}), borderOf(faces); math.Abs(area-c.area) > 2e-3 || math.Abs(border-c.border) > 2e-3 {
			t.Errorf("%s has an area of %.4f and a border of %.4f, want %.4f and %.4f", name, area, border, c.area, c.border)
		}
	}
}

func TestARoomIsASolidIfItIsTwoSidedOrInsideOut(t *testing.T) {
	room, up := Triangles{Positions: reversed(cube(2, 0, 0, 0))}, mgl32.Vec3{0, 1, 0}
	twoSided, insideOut := sliceOf(t, room, Cut{Plane: up.Vec4(0), TwoSided: true}), sliceOf(t, room, Cut{Plane: up.Vec4(0), InsideOut: true})
	if a, b := areaOf(twoSided, up), areaOf(insideOut, up); math.Abs(a-4) > 1e-6 || math.Abs(b+4) > 1e-6 {
		t.Errorf("the areas are %v and %v", a, b)
	}
}

// layersAt counts the triangles over a point of their plane.
func layersAt(faces []Face, point, normal mgl64.Vec3) (layers int) {
	for _, f := range faces {
		for t := range slices.Chunk(f.Indices, 3) {
			inside := true
			for i := range t {
				a, b := affine.Widen(f.Positions[t[i]]), affine.Widen(f.Positions[t[(i+1)%3]])
				inside = inside && b.Sub(a).Cross(point.Sub(a)).Dot(normal) > 0
			}
			if inside {
				layers++
			}
		}
	}
	return layers
}

func TestRandomSolidsAndHollowsAreCoveredOnce(t *testing.T) {
	random, inside := rand.New(rand.NewPCG(3, 4)), 0
	vector := func() mgl32.Vec3 {
		return mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
	}
	for range 100 {
		var corners []mgl32.Vec3
		var places []mgl32.Mat4
		for n := range 1 + random.IntN(24) {
			place := mgl32.Translate3D(vector().Mul(2).Elem()).Mul4(mgl32.HomogRotate3D(6*random.Float32(), vector().Normalize()))
			own := soup(asset.Box(1, 1, 1), place)
			if n%4 == 3 {
				own = reversed(own)
			}
			corners, places = append(corners, own...), append(places, place.Inv())
		}
		normal, height := vector().Normalize(), random.Float32()-0.5
		faces := sliceOf(t, Triangles{Positions: corners}, Cut{Plane: normal.Vec4(-height)})
		for range 100 {
			point, winding := vector().Mul(3), 0
			point = point.Add(normal.Mul(height - point.Dot(normal)))
			for n, place := range places {
				if p := mgl32.TransformCoordinate(point, place); max(p[0], -p[0], p[1], -p[1], p[2], -p[2]) < 0.5 {
					winding += [...]int{1, 1, 1, -1}[n%4]
				}
			}
			got, want := layersAt(faces, affine.Widen(point), affine.Widen(normal)), min(max(winding, 0), 1)
			if inside += want; got != want {
				t.Fatalf("%v is under %d triangles, want %d", point, got, want)
			}
		}
	}
	if inside < 1000 {
		t.Errorf("only %d points were inside", inside)
	}
}

func TestAnyTrianglesGiveFacesWithinTheirBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 300 {
		scale := []float32{1, 1e-30, 1e30}[round%3]
		var corners []mgl32.Vec3
		for range 1 + random.IntN(20) {
			var p [4]mgl32.Vec3
			for i := range p {
				p[i] = mgl32.Vec3{float32(random.IntN(3) - 1), float32(random.IntN(3) - 1), float32(random.IntN(3) - 1)}.Mul(scale)
			}
			corners = append(corners, []mgl32.Vec3{p[0], p[1], p[2], p[1], p[0], p[3], p[2], p[1], p[3], p[0], p[2], p[3]}[:3*(4-random.IntN(20)/19)]...)
		}
		for _, f := range sliceOf(t, Triangles{Positions: corners}, Cut{Plane: mgl32.Vec4{0.6, 0, 0.8, 0}, TwoSided: round%2 == 0}) {
			if box := affine.BoxOf(f.Positions); f.Validate() != nil || max(box.Max[0], box.Max[1], -box.Min[0], -box.Min[1]) > 1.001*scale {
				t.Fatalf("round %d: %v, in %v", round, f.Validate(), box)
			}
		}
	}
}

func TestEachColourCoversItsSolidButNotItsHollows(t *testing.T) {
	red, green, blue := asset.RGB(1, 0, 0), asset.RGB(0, 1, 0), asset.RGB(0, 0, 1)
	all := Triangles{Positions: slices.Concat(cube(4, 0, 0, 0), reversed(cube(2, 0, 0, 0)), cube(1, 0, 0, 0))}
	for _, c := range []asset.Color{red, green, blue} {
		all.Colors = append(all.Colors, slices.Repeat([]asset.Color{c}, 36)...)
	}
	got := map[asset.Color]float64{}
	for _, f := range sliceOf(t, all, Cut{Plane: mgl32.Vec4{1, 0, 0, 0}}) {
		for c := range slices.Chunk(f.Indices, 3) {
			got[f.Colors[c[0]]] += areaOf([]Face{{Geometry: asset.Geometry{Positions: f.Positions, Indices: c}}}, mgl32.Vec3{1, 0, 0})
		}
	}
	if len(got) != 2 || math.Abs(got[red]-12) > 1e-6 || math.Abs(got[blue]-1) > 1e-6 {
		t.Errorf("the areas are %v", got)
	}
	all.Positions = slices.Concat(cube(4, 0, 0, 0), cube(2, 0, 0, 0), cube(1, 0, 0, 0))
	if faces := sliceOf(t, all, Cut{Plane: mgl32.Vec4{1, 0, 0, 0}}); len(faces) != 3 {
		t.Errorf("three solids that overlap have %d faces", len(faces))
	}
}

// cells returns a grid of unit cubes from the origin, each with its number as its scalar.
func cells(side int) (all Triangles) {
	for n := range side * side * side {
		all.Positions = append(all.Positions, cube(1, float32(n%side)+0.5, float32(n/side%side)+0.5, float32(n/side/side)+0.5)...)
		all.Scalars = append(all.Scalars, slices.Repeat([]float32{float32(n)}, 36)...)
	}
	return all
}

func TestCellsOfOneMeshKeepTheirOwnValuesInOneFace(t *testing.T) {
	const side = 3
	for plane, area := range map[mgl32.Vec4]float64{{0, 0, 1, -1.5}: 9, {0, 0.6, 0.8, -2.1}: 11.25, {0, 0, 1, -1}: 0} {
		faces := sliceOf(t, cells(side), Cut{Plane: plane, Slack: 1e-6})
		if got := areaOf(faces, plane.Vec3()); len(faces) > 1 || math.Abs(got-area) > 1e-4 {
			t.Fatalf("%v gives %d faces, with an area of %v", plane, len(faces), got)
		}
		for _, f := range faces {
			for c := range slices.Chunk(f.Indices, 3) {
				at := f.Positions[c[0]].Add(f.Positions[c[1]]).Add(f.Positions[c[2]]).Mul(1.0 / 3)
				n := int(f.Scalars[c[0]])
				if off := at.Sub(mgl32.Vec3{float32(n % side), float32(n / side % side), float32(n / side / side)}); min(off[0], off[1], off[2]) < -1e-4 || max(off[0], off[1], off[2]) > 1+1e-4 {
					t.Fatalf("%v has the value %v at %v", plane, f.Scalars[c[0]], at)
				}
			}
		}
	}
}

func TestMeshesCloseEachOther(t *testing.T) {
	whole := cube(2, 0, 0, 0)
	meshes := []Triangles{{Positions: whole[:6]}, {Positions: slices.Concat(whole[6:30], cube(1, 5, 0, 0))}, {Positions: whole[30:]}, {Positions: cube(1, 9, 0, 0)[6:]}}
	var shells []*Shells
	for _, m := range meshes {
		shells = append(shells, FindShells(m))
	}
	if bent := Join(shells, func(mesh int) bool { return mesh == 2 }); len(bent) != 1 || bent[2] == nil {
		t.Errorf("with a mesh that bends, the bodies are %v", bent)
	}
	rigid := func(int) bool { return false }
	bodies := Join(shells, rigid)
	if len(bodies) != 1 || len(bodies[1].Shares) != 3 || bodies[1].Box != affine.BoxOf(whole) || len(Join(shells[:2], rigid)) != 0 {
		t.Fatalf("the bodies are %v", bodies)
	}
	var parts []Part
	for m, solids := range bodies[1].Shares {
		parts = append(parts, Part{Triangles: meshes[m], Shells: shells[m], Solids: solids})
	}
	if faces, _ := shared.Slice(parts, Cut{Plane: mgl32.Vec4{0, 1, 0, 0}}); math.Abs(areaOf(faces, mgl32.Vec3{0, 1, 0})-5) > 1e-6 {
		t.Errorf("the area is %v", areaOf(faces, mgl32.Vec3{0, 1, 0}))
	}
}

func TestFillGivesUpOnTooMuchWork(t *testing.T) {
	diamond := []segment{{mgl64.Vec2{0, -1}, mgl64.Vec2{1, 0}}, {mgl64.Vec2{1, 0}, mgl64.Vec2{0, 1}}, {mgl64.Vec2{0, 1}, mgl64.Vec2{-1, 0}}, {mgl64.Vec2{-1, 0}, mgl64.Vec2{0, -1}}}
	for patience, want := range map[int]int{1: 0, 4: 6} {
		if _, indices, ok := shared.filling.fill(diamond, false, patience); len(indices) != want || ok != (want > 0) {
			t.Errorf("a patience of %d gave %v, %v", patience, indices, ok)
		}
	}
}

func TestBulges(t *testing.T) {
	box := cube(2, 100, 0, 0)
	for i, corners := range [][]mgl32.Vec3{box, box[6:], box[:6], reversed(box), nil} {
		if got := Bulges(Triangles{Positions: corners}); got != (i < 2) {
			t.Errorf("shape %d: %v", i, got)
		}
	}
}

func BenchmarkFindShells(b *testing.B) {
	for _, segments := range []int{448, 1416} {
		g, _ := asset.Sphere(1, segments).Geometry()
		b.Run(fmt.Sprint(g.Primitives(), "triangles"), func(b *testing.B) {
			for b.Loop() {
				FindShells(Triangles{Positions: g.Positions, Indices: g.Indices})
			}
		})
	}
}

func BenchmarkSliceCells(b *testing.B) {
	for _, side := range []int{22, 47} {
		grid := cells(side)
		b.Run(fmt.Sprint(side*side*side, "found"), func(b *testing.B) {
			for b.Loop() {
				FindShells(grid)
			}
		})
		shells := FindShells(grid)
		parts := []Part{{Triangles: grid, Shells: shells, Solids: shells.Solids()}}
		b.Run(fmt.Sprint(side*side*side, "cells"), func(b *testing.B) {
			for b.Loop() {
				shared.Slice(parts, Cut{Plane: mgl32.Vec4{0.36, 0.48, 0.8, -0.8 * float32(side)}})
			}
		})
	}
}

// BenchmarkSlicePlate cuts through a plate with many hollows, which no two are level in.
func BenchmarkSlicePlate(b *testing.B) {
	for _, side := range []int{20, 63} {
		plate, hole := Triangles{Positions: cube(float32(2*side+4), 0, 0, 0)}, asset.Cylinder(0.7, 1, 16)
		for n := range side * side {
			plate.Positions = append(plate.Positions, reversed(soup(hole, mgl32.Translate3D(float32(n%side*2-side), 0, float32(n/side*2-side))))...)
		}
		for i, p := range plate.Positions {
			plate.Positions[i] = mgl32.Rotate3DY(0.3).Mul3x1(p)
		}
		shells := FindShells(plate)
		parts := []Part{{Triangles: plate, Shells: shells, Solids: shells.Solids()}}
		b.Run(fmt.Sprint(side*side, "holes"), func(b *testing.B) {
			for b.Loop() {
				shared.Slice(parts, Cut{Plane: mgl32.Vec4{0, 1, 0, 0.1}})
			}
		})
	}
}
