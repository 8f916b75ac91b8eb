package transparency_test

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// sheet fills the picture of [stage.New], at a depth that slopes across it.
type sheet struct {
	z, slopeX, slopeY float64
	color             asset.Color
}

func (s sheet) depthAt(x, y float64) float64 { return s.z + s.slopeX*x + s.slopeY*y }

func randomSheets(count int, seed uint64) (sheets []sheet) {
	r := rand.New(rand.NewPCG(seed, 1))
	for range count {
		sheets = append(sheets, sheet{r.Float64() - 0.5, 2*r.Float64() - 1, 2*r.Float64() - 1, asset.RGB(r.Float32(), r.Float32(), r.Float32()).WithAlpha(0.3 + 0.4*r.Float32())})
	}
	return sheets
}

func meshOf(sheets ...sheet) *asset.Mesh {
	var g asset.Geometry
	for _, s := range sheets {
		pane := stage.Pane(2)
		for _, i := range pane.Indices {
			p := pane.Positions[i]
			p[2] = float32(s.depthAt(float64(p[0]), float64(p[1])))
			g.Positions, g.Colors = append(g.Positions, p), append(g.Colors, s.color)
		}
	}
	return testkit.Must(asset.NewMesh(g))
}

var blended = asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: asset.Blend}

// expectSheets checks each pixel that is not near a crossing against the sheets laid over each other from the back.
func expectSheets(t *testing.T, img *image.NRGBA, sheets []sheet) {
	t.Helper()
	checked := 0
	for i := 0; i < stage.Side*stage.Side && !t.Failed(); i++ {
		px, py := i%stage.Side, i/stage.Side
		x, y := float64(2*px+1)/stage.Side-1, 1-float64(2*py+1)/stage.Side
		slices.SortFunc(sheets, func(a, b sheet) int { return cmp.Compare(a.depthAt(x, y), b.depthAt(x, y)) })
		want, apart := stage.Black, math.Inf(1)
		for n, s := range sheets {
			c := s.color
			if want = asset.RGB(want.R+(c.R-want.R)*c.A, want.G+(c.G-want.G)*c.A, want.B+(c.B-want.B)*c.A); n > 0 {
				apart = min(apart, s.depthAt(x, y)-sheets[n-1].depthAt(x, y))
			}
		}
		if apart > 0.05 {
			checked++
			stage.ExpectNear(t, img, px, py, want, 3)
		}
	}
	if checked < 100 && !t.Failed() {
		t.Errorf("only %d pixels were checked", checked)
	}
}

func TestCrossingSheetsBlendInOrder(t *testing.T) {
	const own = "@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f { return vec4f(in.color.rgb, 1.0) * in.color.a; }"
	withShader := func(source string) asset.MaterialOptions {
		o := blended
		o.Effect = asset.EffectOf(asset.NewShader("sheet", source))
		return o
	}
	plain, twoSided := fg.Clear(stage.Black, fg.Forward()), blended
	twoSided.DoubleSided = true
	layered := fg.TargetOptions{Name: "layers", Layers: 2}
	for name, c := range map[string]struct {
		graph    fg.Node
		material asset.MaterialOptions
	}{
		"plain": {plain, blended}, "four samples": {fg.Antialias(plain), blended}, "two sides": {plain, twoSided},
		"HDR":     {fg.HDR(fg.HDROptions{ToneMap: fg.Clip}, plain), blended},
		"stencil": {fg.Group(fg.State(asset.State{Stencil: asset.Stencil{Test: asset.Always}}, fg.Clear(stage.Black, fg.Opaque())), fg.Blended()), blended},
		"a layer": {fg.Group(fg.Target(layered, fg.Layer(1, plain)), fg.Fullscreen(stage.Custom(
			"var drawn: texture_2d_array<f32>; @fragment fn fragment_main(in: Screen) -> @location(0) vec4f { return textureLoad(drawn, vec2i(in.clip.xy), 1, 0); }",
			asset.Params{"drawn": asset.Attachment{Target: "layers"}}))), blended},
		"a surface shader":  {plain, withShader("fn surface(in: Fragment) -> Surface { return standard_surface(in); }")},
		"a fragment shader": {plain, withShader(own)},
	} {
		for _, count := range []int{2, 5, 8} {
			for _, together := range []int{1, count} {
				t.Run(fmt.Sprintf("%s, %d in meshes of %d", name, count, together), func(t *testing.T) {
					scene, _ := stage.New(t)
					stage.SetGraph(t, scene, c.graph)
					sheets := randomSheets(count, uint64(count))
					for some := range slices.Chunk(sheets, together) {
						scene.Spawn(stage.Made(meshOf(some...), c.material))
					}
					expectSheets(t, stage.Render(t, scene), sheets)
				})
			}
		}
	}
}

func TestAnOpaqueSheetHidesOnlyWhatIsBehindIt(t *testing.T) {
	scene, _ := stage.New(t)
	sheets := append(randomSheets(4, 7), sheet{color: stage.Red})
	scene.Spawn(stage.Made(meshOf(sheets[:4]...), blended))
	scene.Spawn(stage.Made(meshOf(sheets[4]), asset.MaterialOptions{Shading: asset.Unlit}))
	expectSheets(t, stage.Render(t, scene), sheets)
}

// stack returns parallel sheets from the nearest back, which is the worst order to draw them in.
func stack(count int) []sheet {
	sheets := randomSheets(count, 3)
	for i := range sheets {
		sheets[i].z, sheets[i].slopeX, sheets[i].slopeY = -float64(i)/10, 0.2, 0
	}
	return sheets
}

func TestAnAlphaOfOneHidesAnyNumberOfLayers(t *testing.T) {
	for _, graph := range []fg.Node{fg.Forward(), fg.Antialias(fg.Forward())} {
		scene, _ := stage.New(t)
		stage.SetGraph(t, scene, graph)
		sheets := stack(60)
		for i := 1; i < 20; i++ {
			sheets[i].color.A = 0
		}
		sheets[21].color.A, sheets[40].color.A = 1, 1
		scene.Spawn(stage.Made(meshOf(sheets...), blended))
		expectSheets(t, stage.Render(t, scene), sheets)
	}
}

func TestBlendLayersSetsHowManyAreInOrder(t *testing.T) {
	scene, _ := stage.New(t)
	sheets := stack(20)
	scene.Spawn(stage.Made(meshOf(sheets...), blended))
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.BlendLayers(20, fg.Forward())))
	expectSheets(t, stage.Render(t, scene), slices.Clone(sheets))

	// Unordered, they blend as the mesh lists them.
	for i := range sheets {
		sheets[i].z = -sheets[i].z
	}
	for _, graph := range []fg.Node{fg.BlendLayers(0, fg.Forward()), fg.Sort([]fg.SortKey{fg.ByEntity}, fg.Forward())} {
		stage.SetGraph(t, scene, fg.Clear(stage.Black, graph))
		expectSheets(t, stage.Render(t, scene), slices.Clone(sheets))
	}
}

func inPerspective(t *testing.T) *frontend.Scene {
	scene := frontend.NewScene()
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Forward()))
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{1, 2, 4}, mgl64.Vec3{}))
	return scene
}

func tinted(c asset.Color) asset.MaterialOptions {
	o := blended
	o.Color, o.DoubleSided = c.WithAlpha(0.5), true
	return o
}

func TestSortingIsEnoughForShapesThatAreApart(t *testing.T) {
	scene, ball := inPerspective(t), stage.Made(asset.Sphere(0.2, 16), tinted(stage.Red))
	for i := range 64 {
		scene.Spawn(ball, components.At(float64(i%4)/2-1, float64(i/4%4)/2-1, float64(i/16)/2-1))
	}
	stage.SetGraph(t, scene, fg.Detail(0, fg.Forward()))
	e := stage.NewEngine(t, scene, diorama.Options{})
	if stage.Image(t, e); e.Stats().DrawCalls != 1 {
		t.Errorf("they took %d draws", e.Stats().DrawCalls)
	}
}

// A pose hides from the engine how often a mesh overlaps itself, so a posed twin gets all the layers.
func TestCountingAMeshsLayersChangesNoPixel(t *testing.T) {
	r, spared := rand.New(rand.NewPCG(5, 5)), 0
	for i := range 24 {
		g := shapes.Lump(6 + i)
		if i%3 == 0 {
			g = shapes.Leaves(2+i/3, 1.5)
		}
		for _, p := range g.Positions {
			g.Colors = append(g.Colors, asset.RGB(p[0]/2+0.5, p[1]/2+0.5, p[2]/2+0.5))
		}
		o := tinted(asset.White())
		o.DoubleSided = i%2 == 0
		place := stage.Turned(components.At(0, 0, 0), 6*r.Float64(), 6*r.Float64(), 0).Scaled(1, 1, 1-2*float64(i/2%2))
		draw := func(weights ...float32) (*image.NRGBA, int) {
			scene := inPerspective(t)
			stage.SetGraph(t, scene, fg.Detail(0, fg.Forward()))
			scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(g)), o), place, components.Morph{Weights: weights})
			e := stage.NewEngine(t, scene, diorama.Options{})
			return stage.Image(t, e), e.Stats().DrawCalls
		}
		got, few := draw()
		g.Targets = []asset.MorphTarget{{Positions: make([]mgl32.Vec3, len(g.Positions))}}
		want, all := draw(1)
		if stage.ExpectSame(t, fmt.Sprint("mesh ", i), got, want, 1); few < all {
			spared++
		}
	}
	if spared < 12 {
		t.Errorf("only %d took fewer draws", spared)
	}
}

func TestPanesInOnePlaneDoNotFight(t *testing.T) {
	for _, others := range []int{1, 1500} {
		scene := inPerspective(t)
		scene.Spawn(stage.Made(asset.Plane(3, 3), tinted(stage.Red)), components.At(0, 0, -0.3))
		scene.Spawn(stage.Made(asset.Plane(2, 1), tinted(stage.Green)), stage.Turned(components.At(0, 0, 0.2), 0, 0.4, 0))
		ring := stage.Made(asset.Torus(0.2, 0.1, 4), tinted(stage.Blue))
		for range others {
			scene.Spawn(ring, components.At(-1, 0, -1))
		}
		expectGreenOverRed(t, scene)
	}
}

func expectGreenOverRed(t *testing.T, scene *frontend.Scene) {
	t.Helper()
	img := stage.Render(t, scene)
	for i := range 8 * 4 {
		stage.ExpectNear(t, img, 28+i%8, 31+i/8, asset.RGB(0.25, 0.5, 0), 2)
	}
}

func TestALabelOnABoxDoesNotFightIt(t *testing.T) {
	scene, box := inPerspective(t), tinted(stage.Red)
	box.DoubleSided = false
	scene.Spawn(stage.Made(asset.Box(3, 1, 3), box), components.At(0, -0.5, -0.3))
	scene.Spawn(stage.Made(asset.Plane(2, 1), tinted(stage.Green)), stage.Turned(components.At(0, 0, 0.2), 0, 0.4, 0))
	scene.Spawn(stage.Made(asset.Torus(0.2, 0.1, 4), tinted(stage.Blue)), components.At(-1, 0, -1))
	expectGreenOverRed(t, scene)
}

func TestASurfaceWithADecalIsStillPutInOrder(t *testing.T) {
	scene, _ := stage.New(t)
	sheets := []sheet{{color: stage.Red.WithAlpha(0.5)}, {slopeX: 0.7, color: stage.Green.WithAlpha(0.5)}}
	for _, s := range sheets {
		scene.Spawn(stage.Made(meshOf(s), blended))
	}
	scene.Spawn(stage.Made(meshOf(sheet{}), blended), components.At(0.5, 0.5, 0).Scaled(0.1, 0.1, 1))
	expectSheets(t, stage.Render(t, scene), sheets)
}

func TestTheOrderIsTheSameInEveryCrop(t *testing.T) {
	scene := inPerspective(t)
	stage.SetGraph(t, scene, fg.Default())
	for i, c := range []asset.Color{stage.Red, stage.Green, stage.Blue} {
		o := tinted(c)
		o.Shading, o.Roughness = asset.PBR, 0.4
		scene.Spawn(stage.Made(asset.Torus(1, 0.3, 32), o), stage.Turned(components.At(float64(i)/2-0.5, 0, 0), float64(i), 0, 0))
	}
	stage.ExpectSeamless(t, scene, 320, 240, 0.002)
}

func TestAThinnedCloudStaysThinnedBesideWhatIsPeeled(t *testing.T) {
	scene, r := inPerspective(t), rand.New(rand.NewPCG(1, 2))
	cloud := asset.Geometry{Topology: asset.Points}
	for range 100_000 {
		cloud.Positions = append(cloud.Positions, mgl32.Vec3{r.Float32(), r.Float32(), r.Float32()})
	}
	scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(cloud)), blended))
	scene.Spawn(stage.Made(asset.Torus(1, 0.3, 12), tinted(stage.Red)))
	stage.SetGraph(t, scene, fg.PointBudget(5000, fg.Forward()))
	e := stage.NewEngine(t, scene, diorama.Options{})
	if stage.Image(t, e); e.Stats().Points > 5000 || e.Stats().Points < 2500 {
		t.Errorf("it drew %d points", e.Stats().Points)
	}
}
