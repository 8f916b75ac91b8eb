package occlusion_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// expectSamePicture draws a graph with and without occlusion culling, and returns how many it hid.
func expectSamePicture(t *testing.T, what string, scene *frontend.Scene, e *diorama.Engine, graph fg.Node) int {
	t.Helper()
	stage.SetGraph(t, scene, fg.OcclusionCulling(false, graph))
	want, all := stage.Image(t, e), e.Stats()
	stage.SetGraph(t, scene, graph)
	got, culled := stage.Image(t, e), e.Stats()
	if d := dioramatest.Compare(got, want, 0); d.Share > 0 || all.Hidden != 0 || culled.Drawn+culled.Hidden != all.Drawn {
		t.Errorf("%s: %.3f%% of the pixels differ; %d drawn and %d hidden, against %d and %d", what, 100*d.Share, culled.Drawn, culled.Hidden, all.Drawn, all.Hidden)
	}
	return culled.Hidden
}

func TestRandomScenesLookTheSameWithMuchHidden(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	meshes := []*asset.Mesh{asset.Box(1, 1, 1), asset.Box(1, 1, 1), asset.Plane(1, 1), asset.Sphere(0.5, 8), asset.Torus(0.4, 0.15, 8), asset.Cone(0.5, 1, 6)}
	materials := []*asset.Material{stage.Lambert(), asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, DoubleSided: true})}
	glass := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: asset.Blend, Color: asset.RGB(1, 0, 0).WithAlpha(0.5)})
	scene := frontend.NewScene()
	e, hidden := stage.NewEngine(t, scene, diorama.Options{Width: 203, Height: 121}), 0
	const rounds, small = 60, 400
	for round := range rounds {
		root := scene.Spawn(components.At(float64(round%3)*3000, 0, 0))
		scene.SpawnChild(root, components.Camera{Orthographic: round%4 == 3, Height: 12, FOV: between(0.4, 2), Near: float64(round%2) * 1.5}, stage.Turned(components.At(0, 0, 0), 0, 0, between(0, 6)))
		for i := range 8 + small {
			place, d := components.At(between(-8, 8), between(-6, 6), between(-24, -1)), components.Drawable{Mesh: meshes[random.IntN(len(meshes))], Material: materials[random.IntN(2)]}
			if i < 8 {
				place = components.At(between(-6, 6), between(-4, 4), between(-10, 0)).Scaled(between(-9, 9), between(1, 9), between(0.1, 9))
			} else if place = place.Scaled(0.2, 0.2, 0.2); i%5 == 0 {
				d.Material = glass
			}
			scene.SpawnChild(root, d, stage.Turned(place, between(0, 6), between(0, 6), 0), components.Tint(asset.RGB(random.Float32(), random.Float32(), random.Float32())))
		}
		hidden += expectSamePicture(t, fmt.Sprint("round ", round), scene, e, fg.Antialias(fg.Clear(stage.Black, fg.Forward())))
		scene.Destroy(root)
	}
	if hidden < rounds*small/10 {
		t.Errorf("only %d of %d were hidden", hidden, rounds*small)
	}
}

func TestTiesInDepthGoTheSameWayHoweverManyAreCulled(t *testing.T) {
	scene, _ := stage.New(t)
	box := components.Drawable{Mesh: asset.Box(1, 1, 1)}
	for i := range 300 {
		depth := float64(int(1)<<(i%3)) / 8
		scene.Spawn(box, components.At(float64(i%20)/10-1, float64(i/20)/8-1, -depth/2).Scaled(0.3, 0.3, depth), components.Tint(asset.RGB(float32(i%3)/2, 0.5, 0)))
	}
	scene.Spawn(stage.Card(1.2, nil), components.At(0.5, 0, 1))
	if hidden := expectSamePicture(t, "flush boxes", scene, stage.NewEngine(t, scene, diorama.Options{Width: 256, Height: 256}), fg.Opaque()); hidden == 0 {
		t.Error("none is hidden")
	}
}

// newWall returns a scene with a ball behind a wall.
func newWall(t *testing.T, wall, ball *asset.Material) (scene *frontend.Scene, e *diorama.Engine, entities [2]ecs.Entity) {
	scene = frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 5))
	entities[0] = scene.Spawn(components.Drawable{Mesh: asset.Box(3, 3, 0.1), Material: wall}, components.Name("wall"), components.Transform{})
	entities[1] = scene.Spawn(components.Drawable{Mesh: asset.Sphere(0.5, 8), Material: ball}, components.At(0, 0, -2))
	return scene, stage.NewEngine(t, scene, diorama.Options{}), entities
}

func TestWhatComesOutIsDrawnInThatVeryFrame(t *testing.T) {
	red := asset.RGB(1, 0, 0)
	scene, e, entities := newWall(t, nil, stage.Unlit(red))
	stage.SetGraph(t, scene, fg.Opaque())
	stage.Image(t, e)
	if v := scene.Explain(entities[1])[0]; v.Drawn || !strings.Contains(v.Reason, "hidden behind") || !strings.Contains(v.Reason, `"wall"`) || e.Stats().Hidden != 1 {
		t.Errorf("%v, and %+v", v, e.Stats())
	}
	if _, ok := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{3, 0, -2}, Direction: mgl64.Vec3{-1, 0, 0}}); !ok {
		t.Error("a ray misses what is hidden")
	}
	ecs.Mut[components.Transform](scene.World(), entities[0]).Position[0] = 4
	stage.ExpectPixel(t, stage.Image(t, e), stage.Side/2, stage.Side/2, red)
}

func TestASlitUnderAPixelWideStillShows(t *testing.T) {
	scene, e, entities := newWall(t, stage.Unlit(stage.Black), stage.Unlit(asset.White()))
	ecs.Set(scene.World(), entities[0], components.At(-1.51, 0, 0))
	scene.Spawn(ecs.Get[components.Drawable](scene.World(), entities[0]), components.At(1.51, 0, 0))
	if hidden := expectSamePicture(t, "a slit", scene, e, fg.Antialias(fg.Opaque())); hidden != 0 {
		t.Errorf("%d are hidden", hidden)
	}
}

func TestOnlyWhatIsSolidHidesAndOnlyWhatTestsDepthIsHidden(t *testing.T) {
	with := func(state asset.State) *asset.Material {
		return asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(1, 0, 0), Effect: asset.Effect{Techniques: []asset.Technique{{Passes: []asset.Pass{{State: state}}}}}})
	}
	holes := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for name, c := range map[string]struct {
		wall, ball *asset.Material
		graph      fg.Node
		hidden     int
	}{
		"a wall":                 {hidden: 1},
		"a ball that blends":     {ball: asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Blend}), hidden: 1},
		"glass":                  {wall: asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Blend, Color: asset.White().WithAlpha(0.3)})},
		"a cut-out":              {wall: asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Mask, ColorMap: asset.Map{Texture: asset.NewTexture(holes)}})},
		"a shader that discards": {wall: stage.Custom("fn surface(in: Fragment) -> Surface { if in.uv0.x > 0.4 { discard; } return standard_surface(in); }", nil)},
		"a wall with no depth":   {wall: with(asset.State{DepthWrite: asset.Off})},
		"a wall with no colour":  {wall: with(asset.State{ColorWrite: asset.Off})},
		"an X-ray":               {ball: with(asset.State{DepthTest: asset.Greater, DepthWrite: asset.Off})},
		"a ball that is on top":  {ball: with(asset.State{DepthTest: asset.Always})},
		"depth cleared between":  {ball: asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Blend}), graph: fg.Group(fg.Opaque(), fg.ClearDepth(fg.Blended()))},
		"a target with no depth": {graph: fg.Group(fg.Target(fg.TargetOptions{Name: "flat", NoDepth: true}, fg.Opaque()), fg.Blit(asset.Attachment{Target: "flat"}, fg.Rect{}))},
	} {
		scene, e, _ := newWall(t, c.wall, c.ball)
		if c.graph.IsZero() {
			c.graph = fg.Forward()
		}
		if hidden := expectSamePicture(t, name, scene, e, c.graph); hidden != c.hidden {
			t.Errorf("%s: %d are hidden, want %d", name, hidden, c.hidden)
		}
		testkit.OK(t, e.Close())
	}
}
