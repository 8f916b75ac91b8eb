package simplify_test

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/simplify"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

func levelsOf(t *testing.T, g asset.Geometry) []simplify.Level {
	t.Helper()
	levels := testkit.Must(simplify.Build(t.Context(), &g, nil)).Root.Levels
	if len(levels) == 0 {
		t.Fatal("there is no level")
	}
	return levels
}

func triangles(g asset.Geometry) (all [][3]mgl32.Vec3) {
	for corners := range slices.Chunk(slices.Collect(g.Corners()), 3) {
		all = append(all, [3]mgl32.Vec3(corners))
	}
	return all
}

func area(g asset.Geometry) (sum float64) {
	for _, t := range triangles(g) {
		sum += float64(t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Len()) / 2
	}
	return sum
}

// areaWhere gives each vertex a third of its triangles' area.
func areaWhere(g *asset.Geometry, counts func(*asset.Geometry, uint32) bool) (sum float64) {
	for i, vertex := range g.Indices {
		if counts(g, vertex) {
			sum += area(asset.Geometry{Positions: g.Positions, Indices: g.Indices[i/3*3:][:3]}) / 3
		}
	}
	return sum
}

// openEdges counts those that no other triangle runs back along.
func openEdges(all [][3]mgl32.Vec3) (open int) {
	edges := map[[2]mgl32.Vec3]int{}
	for _, t := range all {
		for i := range t {
			edges[[2]mgl32.Vec3{t[i], t[(i+1)%3]}]++
		}
	}
	for e, count := range edges {
		if edges[[2]mgl32.Vec3{e[1], e[0]}] != count {
			open++
		}
	}
	return open
}

func TestASpheresLevelsAreClosedAndAsNearAsTheySay(t *testing.T) {
	g, _ := asset.Sphere(3, 64).Geometry()
	before, levels := simplify.Level{Geometry: g}, levelsOf(t, g)
	for n, level := range levels {
		farthest := 0.0
		for _, c := range triangles(level.Geometry) {
			for _, p := range []mgl32.Vec3{c[0], c[0].Add(c[1]).Mul(0.5), c[0].Add(c[1]).Add(c[2]).Mul(1.0 / 3)} {
				farthest = max(farthest, math.Abs(float64(p.Len()-3)))
			}
		}
		if share := farthest / float64(level.Shape); share > 1.25 || share < 0.5 || level.Shape < before.Shape || level.Look < level.Shape {
			t.Errorf("level %d is up to %.4f off, and says %+v after %+v", n, farthest, level.Error, before.Error)
		}
		if open := openEdges(triangles(level.Geometry)); open > 0 || 4*level.Primitives() > 3*before.Primitives() {
			t.Errorf("level %d has %d triangles after %d, and %d open edges", n, level.Primitives(), before.Primitives(), open)
		}
		before = level
	}
	if before.Primitives() > 30 {
		t.Errorf("the last level has %d triangles", before.Primitives())
	}
}

func TestAnyChoiceOfPartsAndLevelsHasNoCracks(t *testing.T) {
	g, pool := shapes.Lump(280), jobs.NewPool(3)
	defer pool.Close()
	h, random := testkit.Must(simplify.Build(t.Context(), &g, pool)), rand.New(rand.NewPCG(1, 2))
	if alone := testkit.Must(simplify.Build(t.Context(), &g, nil)); !reflect.DeepEqual(h, alone) {
		t.Error("the levels depend on the workers")
	}
	var choose func(p *simplify.Part, depth int) [][3]mgl32.Vec3
	deepest := 0
	choose = func(p *simplify.Part, depth int) (chosen [][3]mgl32.Vec3) {
		switch deepest = max(deepest, depth); {
		case depth > 0 && len(p.Levels) > 0 && random.IntN(3) > 0 && (depth > 1 || random.IntN(2) == 0):
			chosen = triangles(p.Levels[random.IntN(len(p.Levels))].Geometry)
		case p.Children == nil:
			chosen = triangles(asset.Geometry{Positions: g.Positions, Indices: h.Indices[p.First:][:p.Count]})
		default:
			for i := range p.Children {
				chosen = append(chosen, choose(&p.Children[i], depth+1)...)
			}
		}
		if slices.ContainsFunc(chosen, func(c [3]mgl32.Vec3) bool { return c[0].Sub(p.Center).Len() > p.Radius*1.0001 }) {
			t.Error("a part reaches outside its sphere")
		}
		if slices.ContainsFunc(chosen, func(c [3]mgl32.Vec3) bool {
			at, most := c[0].Sub(p.Center), p.Half.Mul(1.0001)
			return mgl32.Abs(at[0]) > most[0] || mgl32.Abs(at[1]) > most[1] || mgl32.Abs(at[2]) > most[2]
		}) {
			t.Error("a part reaches outside its box")
		}
		return chosen
	}
	for range 3 {
		if open := openEdges(choose(&h.Root, 0)); open > 0 || deepest < 2 {
			t.Errorf("%d edges are open, in parts %d deep", open, deepest)
		}
	}
}

func TestWhatIsFlatKeepsItsOutlineAndItsTexture(t *testing.T) {
	sheet := shapes.Grid(32)
	bothSides, unindexed := sheet.Clone(), asset.Geometry{Positions: slices.Collect(sheet.Corners())}
	for _, index := range slices.Backward(sheet.Indices) {
		bothSides.Indices = append(bothSides.Indices, index)
	}
	for name, g := range map[string]asset.Geometry{"a sheet": sheet, "both of its sides": bothSides, "no indices": unindexed} {
		levels := levelsOf(t, g)
		exact := levels[slices.IndexFunc(levels, func(l simplify.Level) bool { return l.Primitives() < 40 })]
		if got := area(exact.Geometry); exact.Look > 1e-3 || math.Abs(got/area(g)-1) > 1e-4 || affine.BoxOf(exact.Positions) != affine.BoxOf(g.Positions) {
			t.Errorf("%s: %d triangles have an area of %g and an error of %+v", name, exact.Primitives(), got, exact.Error)
		}
		for i, uv := range exact.UVs[0] {
			if uv.Sub(exact.Positions[i].Vec2()).Len() > 1e-4 {
				t.Fatalf("%s: %v has the coordinates %v", name, exact.Positions[i], uv)
			}
		}
	}
}

func TestWhatShowsOnAFlatSheetIsKeptOrCounted(t *testing.T) {
	inDisc := func(p mgl32.Vec3) bool { return p.Sub(mgl32.Vec3{0.5, 0.5, 0}).Len() < 0.2 }
	// Each marks the disc, and then tells whether a vertex has the mark.
	for name, c := range map[string]struct {
		mark   func(g *asset.Geometry, inside bool)
		marked func(g *asset.Geometry, vertex uint32) bool
	}{
		"a colour": {
			func(g *asset.Geometry, inside bool) {
				g.Colors = append(g.Colors, map[bool]asset.Color{true: asset.White(), false: asset.RGB(0, 0, 0)}[inside])
			},
			func(g *asset.Geometry, v uint32) bool { return g.Colors[v].R > 0.5 },
		},
		"a morph target": {
			func(g *asset.Geometry, inside bool) {
				if g.Targets == nil {
					g.Targets = make([]asset.MorphTarget, 1)
				}
				g.Targets[0].Positions = append(g.Targets[0].Positions, map[bool]mgl32.Vec3{true: {0, 0, 0.2}}[inside])
			},
			func(g *asset.Geometry, v uint32) bool { return g.Targets[0].Positions[v][2] > 0 },
		},
		"a morphed normal": {
			func(g *asset.Geometry, inside bool) {
				if g.Targets == nil {
					g.Targets = make([]asset.MorphTarget, 1)
				}
				g.Targets[0].Normals = append(g.Targets[0].Normals, map[bool]mgl32.Vec3{true: {1, 0, -1}}[inside])
			},
			func(g *asset.Geometry, v uint32) bool { return g.Targets[0].Normals[v][0] > 0 },
		},
		"a joint": {
			func(g *asset.Geometry, inside bool) {
				g.Joints, g.Weights = append(g.Joints, map[bool][4]uint16{true: {1}}[inside]), append(g.Weights, mgl32.Vec4{1})
			},
			func(g *asset.Geometry, v uint32) bool { return g.Joints[v][0] == 1 },
		},
	} {
		g := shapes.Grid(48)
		for _, p := range g.Positions {
			c.mark(&g, inDisc(p))
		}
		markedArea := func(g *asset.Geometry) float64 { return areaWhere(g, c.marked) }
		fewest := g.Primitives()
		for _, level := range levelsOf(t, g) {
			if level.Look > 0.005 {
				break
			}
			if fewest = level.Primitives(); math.Abs(markedArea(&level.Geometry)/markedArea(&g)-1) > 0.05 {
				t.Errorf("%s: with %d triangles the disc covers %.4f, not %.4f", name, fewest, markedArea(&level.Geometry), markedArea(&g))
			}
		}
		if fewest > g.Primitives()/6 {
			t.Errorf("%s: a small error still takes %d triangles", name, fewest)
		}
	}
}

func TestFoliageKeepsItsArea(t *testing.T) {
	g := shapes.Leaves(3000, 0.04)
	levels := levelsOf(t, g)
	for _, level := range levels {
		if share := area(level.Geometry) / area(g); math.Abs(share-1) > 0.08 {
			t.Errorf("%d triangles have %.2f of the area", level.Primitives(), share)
		}
	}
	if last := levels[len(levels)-1].Primitives(); last > g.Primitives()/16 {
		t.Errorf("the last level has %d triangles", last)
	}
}

func TestTilesSideBySideAreNotThinnedAsLeavesAre(t *testing.T) {
	var g asset.Geometry
	tile := shapes.Grid(1)
	for i := range 60 * 60 {
		for corner := range tile.Corners() {
			g.Positions = append(g.Positions, corner.Mul(0.99).Add(mgl32.Vec3{float32(i % 60), float32(i / 60), 0}))
		}
	}
	if levels := testkit.Must(simplify.Build(t.Context(), &g, nil)).Root.Levels; len(levels) > 0 {
		t.Errorf("there is a level of %d triangles", levels[0].Primitives())
	}
}

func TestAnyValidMeshGivesValidLevels(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 300 {
		var g asset.Geometry
		scale, places, count := float32(math.Pow(10, float64(random.IntN(70)-34))), 1+random.IntN(8), 3+random.IntN(300)
		odd := func() float32 { return []float32{0, 1, -1e30, float32(math.NaN()), random.Float32()}[random.IntN(5)] }
		for range count {
			g.Positions = append(g.Positions, mgl32.Vec3{float32(random.IntN(places)), float32(random.IntN(places)), float32(random.IntN(places))}.Mul(scale))
			if round%3 > 0 {
				g.Normals, g.UVs[0] = append(g.Normals, mgl32.Vec3{odd(), odd(), odd()}), append(g.UVs[0], mgl32.Vec2{odd(), odd()})
			}
		}
		for range 3 * random.IntN(600) {
			g.Indices = append(g.Indices, uint32(random.IntN(count)))
		}
		if g.Validate() != nil {
			continue
		}
		for _, level := range testkit.Must(simplify.Build(t.Context(), &g, nil)).Root.Levels {
			if err := level.Validate(); err != nil || level.Primitives() == 0 || !(level.Shape >= 0 && level.Look >= 0) {
				t.Fatalf("round %d: %d triangles have the error %+v: %v", round, level.Primitives(), level.Error, err)
			}
		}
	}
}

func TestBuildEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := simplify.Build(ctx, new(shapes.Lump(200)), nil)
	testkit.ExpectError(t, err, "canceled")
}

func BenchmarkBuild(b *testing.B) {
	g, pool := shapes.Lump(1000), jobs.NewPool(0)
	defer pool.Close()
	for b.Loop() {
		testkit.Must(simplify.Build(b.Context(), &g, pool))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*g.Primitives()), "ns/triangle")
}
