package picking_test

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// scatter spawns shapes of different colours, some mirrored, two-sided or hidden.
func scatter(scene *frontend.Scene, root ecs.Entity) map[ecs.Entity]color.NRGBA {
	random, colors := rand.New(rand.NewPCG(7, 8)), map[ecs.Entity]color.NRGBA{0: {A: 255}}
	vector := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	meshes := []*asset.Mesh{asset.Box(1, 1, 1), asset.Plane(2, 2), asset.Torus(0.7, 0.3, 12)}
	for i := range uint8(60) {
		c := color.NRGBA{R: 4 * i, G: 255 - 4*i, B: 128, A: 255}
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.SRGB(c.R, c.G, c.B), DoubleSided: i%4 == 0})
		place := components.Transform{Position: vector().Mul(2), Rotation: mgl64.Quat{W: 1, V: vector()}, Scale: vector()}
		e := scene.SpawnChild(root, place, components.Drawable{Mesh: meshes[i%3], Material: material}, components.Layers(1<<(i%5/4)))
		scene.SetHidden(e, i%7 == 0)
		colors[e] = c
	}
	return colors
}

func TestPicksAgreeWithPixels(t *testing.T) {
	const width, height = 120, 90
	for _, origin := range []components.Transform{components.At(0, 0, 0), components.At(3.2e6, 4.1e6, -3.7e6)} {
		scene := frontend.NewScene()
		root := scene.Spawn(origin)
		scene.SpawnChild(root, components.Camera{Near: 7, Far: 12}, components.At(0, 0, 10))
		aside := scene.SpawnChild(root, components.Camera{Near: 6}, components.LookAt(mgl64.Vec3{8, 3, 2}, mgl64.Vec3{}))
		above := scene.SpawnChild(root, components.Camera{Orthographic: true, Height: 6, Near: -1, Far: 3}, components.LookAt(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{}))
		colors := scatter(scene, root)
		stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Forward(),
			fg.Viewport(fg.Rect{Width: 0.4, Height: 0.6}, fg.Camera(aside, fg.Forward())),
			fg.Viewport(fg.Rect{X: 0.45, Y: 0.3, Width: 0.55, Height: 0.7}, fg.Clear(stage.Black, fg.Camera(above, fg.Forward()),
				fg.Viewport(fg.Rect{X: 0.3, Y: 0.3, Width: 0.7, Height: 0.6},
					fg.ClearDepth(fg.Camera(aside, fg.Layers(fg.LayerFilter{Any: 2}, fg.Forward()))))))))
		img := stage.Image(t, stage.NewEngine(t, scene, diorama.Options{Width: width, Height: height}))

		wrong, seen := 0, map[ecs.Entity]bool{}
		for i := range width * height {
			hit, _ := scene.Pick(float64(i%width)+0.5, float64(i/width)+0.5)
			seen[hit.Entity] = true
			if testkit.Distance(img.NRGBAAt(i%width, i/width), colors[hit.Entity]) > 1 {
				wrong++
			}
		}
		// A rasterizer snaps corners to a grid, which moves a few edges past a pixel's middle.
		if wrong > width*height/500 || len(seen) < 30 {
			t.Errorf("at %v: %d pixels disagree, and %d entities were picked", origin.Position, wrong, len(seen))
		}
		ray, _ := scene.RayAt(60.5, 10.5)
		cast, _ := scene.Raycast(ray)
		if picked, ok := scene.Pick(60.5, 10.5); !ok || !sameHit(cast, picked) {
			t.Errorf("the pixel's ray hits %+v, and its pick %+v", cast, picked)
		}
	}
}

func TestPickHitsWhatThePassesDraw(t *testing.T) {
	with := func(pass asset.Pass) *asset.Material {
		return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Red, Effect: asset.Effect{Techniques: []asset.Technique{{Passes: []asset.Pass{pass}}}}})
	}
	both := []string{"shown"}
	for name, c := range map[string]struct {
		pass asset.Pass
		// z is where the red box is. The green one is at 0.
		z      float64
		picked asset.Color
	}{
		"with the key":        {asset.Pass{Keys: both}, 1, stage.Red},
		"without it":          {asset.Pass{Keys: []string{"other"}}, 1, stage.Green},
		"writing no colour":   {asset.Pass{Keys: both, State: asset.State{ColorWrite: asset.Off, DepthWrite: asset.Off}}, 1, stage.Green},
		"with fronts culled":  {asset.Pass{Keys: both, State: asset.State{Cull: asset.CullFront}}, 0.1, stage.Green},
		"as an X-ray":         {asset.Pass{Keys: both, State: asset.State{DepthTest: asset.Greater}}, 1, stage.Green},
		"failing the stencil": {asset.Pass{Keys: both, State: asset.State{Stencil: asset.Stencil{Test: asset.Never}}}, 1, stage.Green},
		"with no depth test":  {asset.Pass{Keys: both, State: asset.State{DepthTest: asset.Always}}, -3, stage.Red},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			const later components.Layers = 2
			stage.SetGraph(t, scene, fg.Group(
				fg.Layers(fg.LayerFilter{None: later}, fg.Opaque()),
				fg.Layers(fg.LayerFilter{Any: later}, fg.Pass("shown", fg.Opaque()))))
			entities := map[asset.Color]ecs.Entity{
				stage.Green: scene.Spawn(stage.Card(1, stage.Unlit(stage.Green))),
				stage.Red:   scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: with(c.pass)}, components.At(0, 0, c.z), later),
			}
			stage.ExpectPixel(t, stage.Image(t, stage.NewEngine(t, scene, diorama.Options{})), 32, 32, c.picked)
			if hit, _ := scene.Pick(32.5, 32.5); hit.Entity != entities[c.picked] {
				t.Errorf("it picks %v, and shows %v", hit.Entity, entities[c.picked])
			}
		})
	}
}

func TestEachViewDrawsAndPicksItsOwnLevelOfDetail(t *testing.T) {
	scene, near := stage.New(t)
	far := scene.Spawn(components.Camera{Orthographic: true, Height: 2}, components.At(0, 0, 20))
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Viewport(stage.LeftHalf, fg.Camera(near, fg.Forward())), fg.Viewport(stage.RightHalf, fg.Camera(far, fg.Forward()))))
	tree := scene.Spawn(components.Transform{})
	fine := scene.SpawnChild(scene.SpawnChild(tree, components.LOD{To: 15}), stage.Card(0.5, stage.Unlit(stage.Red)))
	coarse := scene.SpawnChild(tree, components.LOD{From: 15, To: 25}, stage.Card(0.5, stage.Unlit(stage.Green)))
	engine := stage.NewEngine(t, scene, diorama.Options{})

	img := stage.Image(t, engine)
	stage.ExpectPixel(t, img, 16, 32, stage.Red)
	stage.ExpectPixel(t, img, 48, 32, stage.Green)
	left, _ := scene.Pick(16, 32)
	right, _ := scene.Pick(48, 32)
	if left.Entity != fine || right.Entity != coarse {
		t.Errorf("picked %v and %v, want %v and %v", left.Entity, right.Entity, fine, coarse)
	}
	if said := fmt.Sprint(scene.Explain(fine)); !strings.Contains(said, "the camera is at 20") {
		t.Errorf("the explanation is %q", said)
	}

	ecs.Mut[components.Transform](scene.World(), tree).Position[2] = -5
	img = stage.Image(t, engine)
	stage.ExpectPixel(t, img, 16, 32, stage.Green)
	stage.ExpectPixel(t, img, 48, 32, stage.Black)
}

func TestBillboardsFaceTheCameraAndArePickedThere(t *testing.T) {
	// From 60° above, an upright card is half as high.
	for billboard, want := range map[asset.Billboard]image.Rectangle{asset.FaceCamera: image.Rect(24, 16, 40, 48), asset.FaceUpright: image.Rect(24, 24, 40, 40)} {
		scene, camera := stage.New(t)
		ecs.Set(scene.World(), camera, components.LookAt(mgl64.Vec3{3, 8.660254, -4}, mgl64.Vec3{}))
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Red, Billboard: billboard})
		e := scene.Spawn(stage.Card(1, material), components.At(0, 0, 0).Scaled(0.5, 1, 1))
		stage.ExpectExtent(t, stage.Image(t, stage.NewEngine(t, scene, diorama.Options{})), stage.Red, want)
		inside, _ := scene.Pick(float64(want.Min.X+1), float64(want.Min.Y+1))
		if _, outside := scene.Pick(32, float64(want.Min.Y-1)); inside.Entity != e || outside {
			t.Errorf("billboard %d: picked %v inside it, and %v outside", billboard, inside.Entity, outside)
		}
	}
}

func TestPickingSeesThroughHDRButNotIntoOtherTargets(t *testing.T) {
	scene, _ := stage.New(t)
	box := scene.Spawn(stage.Card(1, nil))
	stage.SetGraph(t, scene, fg.Group(
		fg.Target(fg.TargetOptions{Name: "aside"}, fg.Forward()),
		fg.Viewport(fg.Rect{Width: 0.5, Height: 0.5}, fg.HDR(fg.HDROptions{}, fg.Forward()))))
	stage.Step(t, stage.NewEngine(t, scene, diorama.Options{NoGPU: true}), 1)
	if hit, _ := scene.Pick(16, 16); hit.Entity != box {
		t.Errorf("picked %v, want %v", hit.Entity, box)
	}
	if hit, found := scene.Pick(36, 36); found {
		t.Errorf("picked %v where the picture shows nothing", hit.Entity)
	}
}
