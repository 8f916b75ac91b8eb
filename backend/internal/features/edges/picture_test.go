package edges_test

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func meshOf(g asset.Geometry) *asset.Mesh { return testkit.Must(asset.NewMesh(g)) }

func red(thickness float32) components.Edges {
	return components.Edges{Color: stage.Red, Thickness: thickness}
}

// alone draws one entity in the scene of [stage.New].
func alone(t *testing.T, parts ...any) *image.NRGBA {
	scene, _ := stage.New(t)
	scene.Spawn(parts...)
	return stage.Render(t, scene)
}

func TestABoxShowsTheEdgesOfTheFacesThatAreSeen(t *testing.T) {
	const thickness = 4
	random := rand.New(rand.NewPCG(1, 1))
	for n := range 12 {
		// Each face is turned by 20° or more from where it would be seen on edge.
		place := stage.Turned(components.At(0, 0, 0).Scaled(1, 0.8, float64(n%2*2-1)), 0, 0.5+0.5*random.Float64(), 0)
		place = stage.Turned(place, 0.4+0.3*random.Float64(), 0, 7*random.Float64())
		edges := components.Edges{Color: stage.Red, Thickness: thickness, Crease: 0.5, Wireframe: n%3 == 0}
		img := alone(t, components.Drawable{Mesh: asset.Box(1, 1, 1), Material: stage.Unlit(stage.Blue)}, place, edges)

		var corners [8]mgl64.Vec3
		hidden := 0
		for i := range corners {
			corners[i] = mgl64.TransformCoordinate(mgl64.Vec3{float64(i&1) - 0.5, float64(i>>1&1) - 0.5, float64(i>>2) - 0.5}, place.Matrix())
			if corners[i].Z() < corners[hidden].Z() {
				hidden = i
			}
		}
		var strokes [][2]mgl64.Vec2
		for i := range 3 * len(corners) {
			if from, to := i/3, i/3|1<<(i%3); from != to && (edges.Wireframe || from != hidden && to != hidden) {
				strokes = append(strokes, [2]mgl64.Vec2{corners[from].Vec2(), corners[to].Vec2()})
			}
		}
		expectStrokes(t, img, strokes, thickness)
	}
}

// expectStrokes checks that just the pixels within half a thickness of some lines are red.
func expectStrokes(t *testing.T, img *image.NRGBA, strokes [][2]mgl64.Vec2, thickness float64) {
	t.Helper()
	const half = stage.Side / 2
	for i := range stage.Side * stage.Side {
		at, nearest := mgl64.Vec2{(float64(i%stage.Side)+0.5)/half - 1, 1 - (float64(i/stage.Side)+0.5)/half}, math.Inf(1)
		for _, s := range strokes {
			along := s[1].Sub(s[0])
			nearest = min(nearest, half*at.Sub(s[0].Add(along.Mul(mgl64.Clamp(at.Sub(s[0]).Dot(along)/along.LenSqr(), 0, 1)))).Len())
		}
		// Where a hidden edge meets those that are seen, its round end may just show.
		if covered := img.Pix[4*i] == 255; nearest < thickness/2-0.05 && !covered || nearest > thickness/2+1 && covered {
			t.Fatalf("pixel %d, %d is %.2f from an edge, and covered is %v", i%stage.Side, i/stage.Side, nearest, covered)
		}
	}
}

func TestASurfaceHidesNoneOfItsOwnEdges(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for n := range 24 {
		scene, far := frontend.NewScene(), float64(n/12)*6e6
		stage.SetGraph(t, scene, fg.DefaultWith(fg.DefaultOptions{Background: &stage.Black, Edges: fg.FourSamples + fg.Edges(n/6%2), NoShadows: true}))
		scene.Spawn(components.Camera{Orthographic: n%2 == 0, Height: 2}, components.At(far, 0, 3))
		edges := red(float32(1 + 2*(n%3)))
		e := scene.Spawn(components.Drawable{Mesh: meshOf(stage.Pane(1.2)), Material: stage.Unlit(stage.Black)}, edges,
			stage.Turned(components.At(far, 0, 0), 1.35*random.Float64(), 0, 7*random.Float64()))
		got := stage.Render(t, scene)
		ecs.Mut[components.Edges](scene.World(), e).Wireframe = true
		if stage.ExpectSame(t, fmt.Sprint("view ", n), got, stage.Render(t, scene), 0); !hasRed(got) {
			t.Errorf("view %d has no edges", n)
		}
	}
}

func hasRed(img *image.NRGBA) bool {
	for i := 0; i < len(img.Pix); i += 4 {
		if img.Pix[i] > 200 && img.Pix[i+1] < 100 {
			return true
		}
	}
	return false
}

func TestEdgesGoWhereTheirMeshDoes(t *testing.T) {
	moved, blue := stage.Square(), stage.Unlit(stage.Blue)
	moved.Positions[1][0], moved.Positions[2][0] = 0.75, 0.75
	morphed := stage.Square()
	morphed.Targets = []asset.MorphTarget{{Positions: []mgl32.Vec3{{}, {1, 0, 0}, {1, 0, 0}, {}}}}
	displaced := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Blue, Displacement: 1,
		Effect: asset.EffectOf(asset.NewShader("wide", "fn displace(v: Vertex) -> Vertex { var w = v; w.position.x *= 3.0; return w; }"))})
	for _, edges := range []components.Edges{red(1), red(3), {Thickness: 3, Wireframe: true}} {
		want := alone(t, components.Drawable{Mesh: meshOf(moved), Material: blue}, edges)
		for name, parts := range map[string]func(*frontend.Scene) []any{
			"skinned": func(s *frontend.Scene) []any {
				joints := []ecs.Entity{s.Spawn(components.Transform{}), s.Spawn(components.At(1, 0, 0))}
				return []any{components.Drawable{Mesh: meshOf(stage.SkinnedSquare(1)), Material: blue}, components.Skin{Joints: joints, InverseBinds: stage.Identities(2)}}
			},
			"morphed": func(*frontend.Scene) []any {
				return []any{components.Drawable{Mesh: meshOf(morphed), Material: blue}, components.Morph{Weights: []float32{0.5}}}
			},
			"instanced": func(*frontend.Scene) []any {
				return []any{components.Drawable{Mesh: meshOf(stage.Square()), Material: blue}, components.Instances{Positions: []mgl64.Vec3{{}}, Scales: []mgl64.Vec3{{3, 1, 1}}}}
			},
			"displaced": func(*frontend.Scene) []any {
				return []any{components.Drawable{Mesh: meshOf(stage.Square()), Material: displaced}}
			},
			"lazy": func(*frontend.Scene) []any {
				return []any{components.Drawable{Mesh: asset.LazyMesh("moved", func(context.Context) (asset.Geometry, error) { return moved, nil }), Material: blue}}
			},
		} {
			// The edges come after a first frame, and from an ancestor.
			scene, _ := stage.New(t)
			root := scene.Spawn(components.Transform{})
			scene.SpawnChild(scene.SpawnChild(root), parts(scene)...)
			engine := stage.NewEngine(t, scene, diorama.Options{})
			stage.Image(t, engine)
			ecs.Set(scene.World(), root, edges)
			stage.ExpectSame(t, fmt.Sprint(name, edges), stage.Image(t, engine), want, 0)
		}

		scene, _ := stage.New(t)
		mesh := meshOf(stage.Square())
		scene.Spawn(components.Drawable{Mesh: mesh, Material: blue}, edges)
		engine := stage.NewEngine(t, scene, diorama.Options{})
		for vertex := range 3 {
			testkit.OK(t, mesh.Edit(vertex, asset.Geometry{Positions: moved.Positions[vertex:][:1]}))
			stage.Image(t, engine)
		}
		stage.ExpectSame(t, fmt.Sprint("edited", edges), stage.Image(t, engine), want, 0)
	}
}

func TestAnyMaterialHasEdges(t *testing.T) {
	texture := asset.Map{Texture: asset.NewTexture(image.NewNRGBA(image.Rect(0, 0, 4, 4)))}
	pane := stage.Pane(1)
	pane.Tangents, pane.Scalars = make([]mgl32.Vec4, 4), make([]float32, 4)
	own := asset.EffectOf(asset.NewShader("own", "fn surface(in: Fragment) -> Surface { return standard_surface(in); }"))
	for name, o := range map[string]asset.MaterialOptions{
		"blended":  {AlphaMode: asset.Blend, DoubleSided: true, Color: stage.Blue.WithAlpha(0.5)},
		"cut out":  {AlphaMode: asset.Mask, ColorMap: texture},
		"glass":    {Transmission: &asset.Transmission{Strength: 1, Thickness: 1}, Clearcoat: &asset.Clearcoat{Strength: 1, NormalMap: texture}},
		"bumpy":    {NormalMap: texture, Effect: own},
		"scaled":   {ColorScale: &asset.ColorScale{}, Strips: &asset.Strips{Dash: 0.1}},
		"fragment": {Effect: asset.EffectOf(asset.NewShader("green", stage.FragmentShader("", "vec4f(0.0, 1.0, 0.0, 1.0)")))},
	} {
		t.Run(name, func(t *testing.T) {
			d := stage.Made(meshOf(pane), o)
			stage.ExpectExtent(t, alone(t, d, red(4)), stage.Red, image.Rect(14, 14, 50, 50))
			stage.ExpectPixel(t, alone(t, d, components.Edges{Wireframe: true}), 24, 24, stage.Black)
		})
	}
}

func TestTheNearestComponentWins(t *testing.T) {
	scene, _ := stage.New(t)
	d := components.Drawable{Mesh: meshOf(stage.Square()), Material: stage.Unlit(stage.Blue)}
	root := scene.Spawn(d, components.Edges{Thickness: 2, Crease: 1, Wireframe: true})
	scene.SpawnChild(root, d, components.At(-0.5, 0, 0), components.Edges{Color: stage.Red.WithAlpha(0.5), Thickness: 2})
	scene.SpawnChild(root, d, components.At(0.5, 0, 0), components.Edges{Thickness: float32(math.NaN()), Wireframe: true})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	img := stage.Image(t, engine)
	stage.ExpectPixel(t, img, 31, 28, stage.Blue)
	stage.ExpectPixel(t, img, 36, 27, stage.Black)
	stage.ExpectPixel(t, img, 16, 28, asset.RGB(0.5, 0, 0.5))
	stage.ExpectPixel(t, img, 50, 26, stage.Blue)
	stage.ExpectPixel(t, img, 47, 28, stage.Black)
	if hit, _ := scene.Pick(36.5, 26.5); hit.Entity != root || engine.Stats().Drawn != 3 {
		t.Errorf("a pick in the wireframe hits %v, and %d are drawn", hit.Entity, engine.Stats().Drawn)
	}
}

func TestAWireframeCastsNoShadowHidesNothingAndLeavesNothing(t *testing.T) {
	floor := stage.FloorFromAbove(8)
	floor.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -1, 0}, Lux: 2, Shadows: true})
	floor.Spawn(stage.Card(0.5, stage.Unlit(stage.Green)), stage.Turned(components.At(-2, 1, 0), math.Pi/2, 0, 0))
	engine := stage.NewEngine(t, floor.Scene, diorama.Options{})
	lit := stage.Light(stage.Image(t, engine), 44, 32)

	roof := floor.Spawn(components.Drawable{Mesh: asset.Box(3, 0.1, 3)}, components.At(-2, 3, 0))
	solid := stage.Image(t, engine)
	ecs.Set(floor.World(), roof, components.Edges{Crease: 1, Wireframe: true})
	img, bytes := stage.Image(t, engine), engine.Stats().GPUBytes
	stage.ExpectPixel(t, solid, 44, 32, stage.Black)
	stage.ExpectPixel(t, img, 44, 32, lit)
	stage.ExpectPixel(t, img, 16, 32, stage.Green)

	ecs.Remove[components.Edges](floor.World(), roof)
	if stage.ExpectSame(t, "solid again", stage.Image(t, engine), solid, 0); engine.Stats().GPUBytes >= bytes {
		t.Errorf("the GPU holds %d bytes, and with edges %d", engine.Stats().GPUBytes, bytes)
	}
}

func TestCropsAreSeamless(t *testing.T) {
	scene := frontend.NewScene()
	stage.SetGraph(t, scene, fg.DefaultWith(fg.DefaultOptions{AmbientOcclusion: true}))
	scene.Spawn(components.Camera{}, components.At(0, 0, 4))
	for i := range 40 {
		edges := components.Edges{Thickness: float32(2 + i%3), Crease: 0.5, Wireframe: i%5 == 0}
		scene.Spawn(components.Drawable{Mesh: asset.Box(0.3, 0.3, 0.3)}, stage.Turned(components.At(float64(i%8)/2-1.8, float64(i/8)/2-1, 0), float64(i), 1, 0), edges)
	}
	stage.ExpectSeamless(t, scene, 160, 90, 0.002)
}
