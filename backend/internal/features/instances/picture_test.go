package instances_test

import (
	"bytes"
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestInstancesDrawAndPickAsEntitiesWould(t *testing.T) {
	for _, alpha := range []asset.AlphaMode{asset.Opaque, asset.Blend} {
		random := rand.New(rand.NewPCG(7, 7))
		vector := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
		drawable := components.Drawable{Mesh: asset.Cone(0.1, 0.3, 5), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, AlphaMode: alpha})}
		place := components.LookAt(mgl64.Vec3{0.2, 0, 0}, mgl64.Vec3{1, 1, 1}).Scaled(1, -2, 1)
		scene, _ := stage.New(t)
		holder := scene.Spawn(drawable, place, components.Instances{})
		engine := stage.NewEngine(t, scene, diorama.Options{})
		for _, count := range []int{3000, 40, 0, 500} {
			twin, _ := stage.New(t)
			parent, in := twin.Spawn(place), components.Instances{}
			var entities []ecs.Entity
			for range count {
				local := components.Transform{Position: vector(), Rotation: mgl64.QuatRotate(3*random.Float64(), vector().Normalize()), Scale: vector()}
				color := asset.Color{R: random.Float32(), G: random.Float32(), B: 1, A: 0.6}
				in = components.Instances{Positions: append(in.Positions, local.Position), Rotations: append(in.Rotations, local.Rotation), Scales: append(in.Scales, local.Scale), Colors: append(in.Colors, color)}
				entities = append(entities, twin.SpawnChild(parent, drawable, local, components.Tint(color)))
			}
			ecs.Set(scene.World(), holder, in)
			twinEngine := stage.NewEngine(t, twin, diorama.Options{})
			if want, got := stage.Image(t, twinEngine), stage.Image(t, engine); !bytes.Equal(got.Pix, want.Pix) || engine.Stats().Drawn != twinEngine.Stats().Drawn {
				t.Fatalf("%d instances differ from entities; %d and %d are drawn", count, engine.Stats().Drawn, twinEngine.Stats().Drawn)
			}
			for range 100 {
				x, y := stage.Side*random.Float64(), stage.Side*random.Float64()
				want, wanted := twin.Pick(x, y)
				if got, found := scene.Pick(x, y); found != wanted || found && (got.Entity != holder || entities[got.Instance] != want.Entity || got.Point != want.Point) {
					t.Fatalf("picked %+v, and among entities %+v", got, want)
				}
			}
		}
	}
}

func TestInstancesAreCopiedAndTintedAndCheckedForLength(t *testing.T) {
	scene, _ := stage.New(t)
	positions := []mgl64.Vec3{{-0.5, 0, 0}, {math.NaN(), 0, 0}}
	e := scene.Spawn(stage.Card(0.25, stage.Unlit(asset.White())), components.Tint(asset.RGB(1, 1, 0)), components.Instances{Positions: positions, Colors: []asset.Color{asset.RGB(1, 0, 1), stage.Red}})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(12, 28, 20, 36))
	positions[0][0] = 0.5
	ecs.Set(scene.World(), e, components.Tint(stage.Blue))
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(12, 28, 20, 36))
	ecs.Mut[components.Instances](scene.World(), e)
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(44, 28, 52, 36))

	ecs.Mut[components.Instances](scene.World(), e).Positions = positions[:1]
	_, err := engine.Image(t.Context())
	testkit.ExpectError(t, err, "1 positions, but 0 rotations, 0 scales, 2 colours and 0 scalars")
	ecs.Remove[components.Instances](scene.World(), e)
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(28, 28, 36, 36))
}

// puppet is a model with a box, a morphed square on that, and a skinned one whose joint is turned.
func puppet() *model.Model {
	white := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, DoubleSided: true})
	draws := func(g asset.Geometry) []components.Drawable {
		return []components.Drawable{{Mesh: testkit.Must(asset.NewMesh(g)), Material: white}}
	}
	morphed := stage.Square()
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
		{Drawables: draws(stage.SkinnedSquare(1)), Skin: &model.Skin{Joints: []*model.Node{shoulder, elbow}, InverseBinds: stage.Identities(2)}},
	}}
}

func TestInstancesOnAModelsRootDrawAsSeparateModelsDo(t *testing.T) {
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
	instanced, _ := stage.New(t)
	root := instanced.Instantiate(m, place, in)
	copied, _ := stage.New(t)
	parent, roots := copied.Spawn(place), []ecs.Entity{}
	for i := range in.Positions {
		roots = append(roots, copied.Instantiate(m, components.Transform{Position: in.Positions[i], Rotation: in.Rotations[i], Scale: in.Scales[i]}, components.Tint(in.Colors[i])))
		copied.SetParent(roots[i], parent)
	}
	options := diorama.Options{Width: 128, Height: 128}
	one, many := stage.NewEngine(t, instanced, options), stage.NewEngine(t, copied, options)
	compare := func(what string, drawn int) {
		t.Helper()
		if d := dioramatest.Compare(stage.Image(t, many), stage.Image(t, one), 2); d.Share > 0.001 || one.Stats().Drawn != drawn {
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
	if stage.Image(t, one); one.Stats().Drawn != 3 {
		t.Errorf("without instances, %d things are drawn", one.Stats().Drawn)
	}
}

func TestInstancesOfATerrainAreAProblem(t *testing.T) {
	scene, _ := stage.New(t)
	testkit.Must(terrain.New(t.Context(), terrain.Options{Seed: 1, Size: 4, Grid: 2})).Spawn(scene, components.Instances{Positions: make([]mgl64.Vec3, 2)})
	engine := stage.NewEngine(t, scene, diorama.Options{NoGPU: true})
	if testkit.OK(t, cmp.Or(engine.Step(t.Context(), 0), engine.Flush(t.Context()))); len(engine.Problems()) != 1 || !strings.Contains(engine.Problems()[0].Message, "is drawn once") {
		t.Errorf("the problems are %v", engine.Problems())
	}
}
