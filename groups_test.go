package diorama_test

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// puppet is a model with a box, a morphed square on that, and a skinned one whose joint is turned.
func puppet() *model.Model {
	white := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, DoubleSided: true})
	draws := func(g asset.Geometry) []components.Drawable {
		return []components.Drawable{{Mesh: must(asset.NewMesh(g)), Material: white}}
	}
	morphed := square()
	morphed.Targets = []asset.MorphTarget{{Positions: []mgl32.Vec3{2: {0.2, 0.1, 0}, 3: {}}}}
	elbow := &model.Node{Name: "elbow", Transform: new(components.At(0.1, -0.3, 0))}
	elbow.Transform.RotateZ(0.6)
	shoulder := &model.Node{Transform: new(components.At(-0.3, 0, 0)), Children: []*model.Node{elbow}}
	return &model.Model{Roots: []*model.Node{
		{
			Name: "body", Transform: new(components.At(0.1, 0.1, 0).Scaled(1, 0.5, 1)), Drawables: []components.Drawable{{Mesh: asset.Box(0.2, 0.2, 0.2)}},
			Children: []*model.Node{{Transform: new(components.At(0, 0.15, 0)), Drawables: draws(morphed), Weights: []float32{0.8}}},
		},
		shoulder,
		{Drawables: draws(hinged(1)), Skin: &model.Skin{Joints: []*model.Node{shoulder, elbow}, InverseBinds: identities(2)}},
	}}
}

func TestInstancesOnAModelsRootDrawAsCopiesOfTheModelDo(t *testing.T) {
	random, m := rand.New(rand.NewPCG(10, 10)), puppet()
	var in components.Instances
	for i := range 9 {
		in.Positions = append(in.Positions, mgl64.Vec3{float64(i%3-1) * 0.8, float64(i/3-1) * 0.8, float64(i) / 10})
		in.Rotations = append(in.Rotations, mgl64.AnglesToQuat(6*random.Float64(), random.Float64(), random.Float64(), mgl64.ZYX))
		in.Scales = append(in.Scales, mgl64.Vec3{float64(i%2*2 - 1), 0.5 + random.Float64(), 1})
		in.Colors = append(in.Colors, asset.RGB(1, random.Float32(), random.Float32()))
	}
	place := components.At(0.1, 0, 0).Scaled(0.9, 0.8, 1)
	place.RotateZ(0.2)
	instanced, _ := newStage(t)
	root := instanced.Instantiate(m, place, in)
	copied, _ := newStage(t)
	parent, roots := copied.Spawn(place), []ecs.Entity{}
	for i := range in.Positions {
		roots = append(roots, copied.Instantiate(m, components.Transform{Position: in.Positions[i], Rotation: in.Rotations[i], Scale: in.Scales[i]}, components.Tint(in.Colors[i])))
		copied.SetParent(roots[i], parent)
	}
	options := diorama.Options{Width: 128, Height: 128}
	one, many := newEngine(t, instanced, options), newEngine(t, copied, options)
	compare := func(what string, drawn int) {
		t.Helper()
		if d := dioramatest.Compare(imageOf(t, many), imageOf(t, one), 2); d.Share > 0.001 || one.Stats().Drawn != drawn {
			t.Errorf("%s: %.2f%% of the pixels differ, and %d things are drawn", what, 100*d.Share, one.Stats().Drawn)
		}
	}
	compare("at first", 27)
	hits := 0
	for n := range 32 * 32 {
		x, y := float64(n%32*4)+0.5, float64(n/32*4)+0.5
		got, found := instanced.Pick(x, y)
		want, wanted := copied.Pick(x, y)
		if found != wanted || got.Point.Sub(want.Point).Len() > 1e-5 {
			t.Fatalf("at %v, %v it picks %+v, want %+v", x, y, got, want)
		} else if found {
			hits++
		}
	}
	if hits < 50 {
		t.Errorf("only %d picks hit", hits)
	}

	bend := func(scene *frontend.Scene, root ecs.Entity) {
		elbow, _ := scene.FindIn(root, "elbow")
		ecs.Mut[components.Transform](scene.World(), elbow).RotateZ(1)
	}
	for bend(instanced, root); len(roots) > 0; roots = roots[1:] {
		bend(copied, roots[0])
	}
	compare("bent", 27)

	ecs.Remove[components.Instances](instanced.World(), root)
	if imageOf(t, one); one.Stats().Drawn != 3 {
		t.Errorf("without instances, %d things are drawn", one.Stats().Drawn)
	}
}

func TestAnEmitterOnAGroupThrowsAllOfIt(t *testing.T) {
	scene, _ := newStage(t)
	root := scene.Spawn(components.Emitter{Count: 1, Life: 9, Size: 1, EndSize: 1, Velocity: mgl64.Vec3{0.5, 0, 0}})
	child := scene.SpawnChild(root, card(0.25, unlit(red)), components.At(0, 0.5, 0))
	engine := newEngine(t, scene, diorama.Options{})
	for _, left := range []int{44, 52} {
		ok(t, engine.Step(t.Context(), time.Second*time.Duration(60-left)/16))
		expectExtent(t, imageOf(t, engine), red, image.Rect(left, 12, left+8, 20))
	}
	scene.World().Add(child, components.Instances{Positions: make([]mgl64.Vec3, 2)})
	_, err := engine.Image(t.Context())
	expectError(t, err, "repeated twice over")
}

func TestATintOnAGroupIsForItsDescendants(t *testing.T) {
	scene, _ := newStage(t)
	white, half := card(0.5, unlit(asset.White())), asset.SRGB(188, 188, 188)
	root := scene.Spawn()
	body := scene.SpawnChild(root, white, components.At(-0.5, 0, 0), components.Tint(half))
	scene.SpawnChild(scene.SpawnChild(body), white, components.At(1, 0, 0))
	engine := newEngine(t, scene, diorama.Options{})
	expectBoth := func(by asset.Color) {
		t.Helper()
		img := imageOf(t, engine)
		expect(t, img, 16, 32, asset.RGB(by.R*half.R, by.G*half.G, by.B*half.B))
		expect(t, img, 48, 32, by)
	}
	expectBoth(asset.White())
	for _, tint := range []asset.Color{asset.SRGB(255, 120, 0), blue} {
		ecs.Set(scene.World(), root, components.Tint(tint))
		expectBoth(tint)
	}
	ecs.Remove[components.Tint](scene.World(), root)
	expectBoth(asset.White())
}

func TestAMorphOnAGroupIsForItsDescendants(t *testing.T) {
	g, _ := asset.Box(1, 1, 0.01).Geometry()
	g.Targets = []asset.MorphTarget{{Positions: slices.Repeat([]mgl32.Vec3{{1, 0, 0}}, len(g.Positions))}}
	slider := components.Drawable{Mesh: must(asset.NewMesh(g)), Material: unlit(red)}
	scene, _ := newStage(t)
	root := scene.Spawn()
	scene.SpawnChild(root, slider, components.At(0, 1, 0))
	scene.SpawnChild(scene.SpawnChild(root), slider, components.At(0, -1, 0), components.Morph{Weights: []float32{0}})
	engine := newEngine(t, scene, diorama.Options{})
	rest := testkit.Extent(imageOf(t, engine), testkit.Is(color.NRGBA{R: 255, A: 255}))
	for _, weight := range []int{1, -1} {
		ecs.Set(scene.World(), root, components.Morph{Weights: []float32{float32(weight)}})
		expectExtent(t, imageOf(t, engine), red, rest.Add(image.Pt(weight*rest.Dx(), 0)).Intersect(image.Rect(0, 0, side, side)))
	}
	ecs.Remove[components.Morph](scene.World(), root)
	expectExtent(t, imageOf(t, engine), red, rest)
}

func TestInstancesOfATerrainAreAProblem(t *testing.T) {
	scene, _ := newStage(t)
	must(terrain.New(t.Context(), terrain.Options{Seed: 1, Size: 4, Grid: 2})).Spawn(scene, components.Instances{Positions: make([]mgl64.Vec3, 2)})
	engine := newEngine(t, scene, diorama.Options{NoGPU: true})
	if ok(t, cmp.Or(engine.Step(t.Context(), 0), engine.Flush(t.Context()))); len(engine.Problems()) != 1 || !strings.Contains(engine.Problems()[0].Message, "is drawn once") {
		t.Errorf("the problems are %v", engine.Problems())
	}
}

func TestAModelsInstancesShareItsSun(t *testing.T) {
	down := mgl64.Vec3{0, -1, 0}
	m := &model.Model{Roots: []*model.Node{
		{DirectionalLight: &components.DirectionalLight{Direction: down, Lux: math.Pi / 4}},
		{DirectionalLight: &components.DirectionalLight{Direction: down, Lux: math.Pi / 4}},
	}}
	f := fromAbove(4)
	var roots []ecs.Entity
	for i := range 100 {
		roots = append(roots, f.Instantiate(m, components.At(float64(i), 0, 0)))
	}
	expect(t, render(t, f.Scene), 32, 32, grey(0.5))
	f.Destroy(roots[0])
	f.SetHidden(roots[1], true)
	expect(t, render(t, f.Scene), 32, 32, grey(0.5))
}

func TestAnyNumberOfSunsAddUp(t *testing.T) {
	f, lux := fromAbove(4), 0.0
	f.Spawn(components.PointLight{Range: 1}, components.At(-1.5, 0.5, -1.5))
	for i := range 11 {
		direction := mgl64.Vec3{float64(i) / 4, -1, 0}
		f.Spawn(components.DirectionalLight{Direction: direction, Lux: 0.3})
		lux -= 0.3 * direction.Normalize().Y()
	}
	img := render(t, f.Scene)
	expect(t, img, 32, 32, grey(lux/math.Pi))
	expect(t, img, 8, 8, asset.White())
}
