package scalars_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/colormap"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var hidden = asset.White().WithAlpha(0)

// sheet is a square of vertices that fills the stage's picture.
func sheet(topology asset.Topology, side int, at func(x, y float64) float64) asset.Geometry {
	g, n := asset.Geometry{Topology: topology}, uint32(side)
	for i := range n * n {
		x, y := 2*float64(i%n)/float64(n-1)-1, 2*float64(i/n)/float64(n-1)-1
		g.Positions, g.Scalars = append(g.Positions, mgl32.Vec3{float32(x), float32(y), 0}), append(g.Scalars, float32(at(x, y)))
		if topology == asset.Triangles && i%n < n-1 && i/n < n-1 {
			g.Indices = append(g.Indices, i, i+1, i+n+1, i, i+n+1, i+n)
		}
	}
	return g
}

func across(x, _ float64) float64 { return (x + 1) / 2 }

func TestANewRangeUploadsAUniformAndNewValuesFourBytesEach(t *testing.T) {
	for _, topology := range []asset.Topology{asset.Triangles, asset.Points} {
		scene, _ := stage.New(t)
		g, material := sheet(topology, 200, across), unlit(asset.ColorScale{})
		mesh := testkit.Must(asset.NewMesh(g))
		scene.Spawn(components.Drawable{Mesh: mesh, Material: material})
		e := stage.NewEngine(t, scene, diorama.Options{})
		uploaded := func(want asset.Color) int {
			stage.ExpectPixel(t, stage.Image(t, e), 10, 50, want)
			return e.Stats().UploadedBytes
		}
		fill := func(value float32) {
			testkit.OK(t, mesh.Edit(0, asset.Geometry{Scalars: slices.Repeat([]float32{value}, len(g.Scalars))}))
		}
		fill(0.3)
		uploaded(asset.ColorScale{}.At(0.3))
		idle := uploaded(asset.ColorScale{}.At(0.3))
		material.SetRange(0, 2)
		if more := uploaded(asset.ColorScale{}.At(0.15)) - idle; more <= 0 || more > 100 {
			t.Errorf("a new range uploaded %d bytes", more)
		}
		fill(1.8)
		if more := uploaded(asset.ColorScale{}.At(0.9)) - idle; more != 4*len(g.Scalars) {
			t.Errorf("%d new values uploaded %d bytes", len(g.Scalars), more)
		}
	}
}

func TestEditsDrawWhatANewMeshDoes(t *testing.T) {
	// These points are enough to be a cloud, in two pages.
	for topology, side := range map[asset.Topology]int{asset.Triangles: 50, asset.Lines: 50, asset.Points: 150} {
		g, material := sheet(asset.Triangles, side, across), asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Thickness: 2, ColorScale: &asset.ColorScale{}})
		if g.Topology = topology; topology == asset.Points {
			g.Indices = nil
		}
		mesh := testkit.Must(asset.NewMesh(g))
		scene, _ := stage.New(t)
		scene.Spawn(components.Drawable{Mesh: mesh, Material: material})
		e := stage.NewEngine(t, scene, diorama.Options{})
		before := stage.Image(t, e)
		for _, first := range []int{1, side * side * 2 / 3, side * side * 2 / 5} {
			testkit.OK(t, mesh.Edit(first, asset.Geometry{Scalars: slices.Repeat([]float32{1}, side*side/7)}))
			stage.Image(t, e)
		}
		after := stage.Image(t, e)
		testkit.OK(t, e.Close())
		stage.ExpectSame(t, "the edited mesh", after, stage.Render(t, scene), 0)
		if d := dioramatest.Compare(after, before, 0); d.Share < 0.3 {
			t.Errorf("the edits changed %.2f of the picture", d.Share)
		}
	}
}

func TestScalarsTakeThePlaceOfColoursAmongAllTheAttributes(t *testing.T) {
	g := stage.Pane(2)
	g.Scalars, g.Colors, g.UVs[1] = []float32{0.7, 0.7, 0.7, 0.7}, slices.Repeat([]asset.Color{stage.Red}, 4), g.UVs[0]
	g.Tangents, g.Joints, g.Weights = slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, 4), make([][4]uint16, 4), slices.Repeat([]mgl32.Vec4{{1}}, 4)
	for _, g.Topology = range []asset.Topology{asset.Triangles, asset.Lines} {
		scene, _ := stage.New(t)
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Thickness: 6})
		scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: material},
			components.Skin{Joints: []ecs.Entity{scene.Spawn(components.At(0, 0, 0))}, InverseBinds: stage.Identities(1)})
		e := stage.NewEngine(t, scene, diorama.Options{})
		stage.ExpectPixel(t, stage.Image(t, e), 32, 32, stage.Red)
		material.SetRange(0, 1)
		stage.ExpectPixel(t, stage.Image(t, e), 32, 32, asset.ColorScale{}.At(0.7))
	}
}

func TestAnInstancesScalarWinsAndIsTintedAndLitFarFromTheOrigin(t *testing.T) {
	const far = 6_000_000.123
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.At(far, far, 10))
	scene.Spawn(components.AmbientLight{Sky: stage.Grey(0.5), Ground: stage.Grey(0.5)})
	material, bare := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, ColorScale: &asset.ColorScale{}}), stage.Pane(0.25)
	valued := bare
	valued.Scalars = []float32{0.1, 0.1, 0.1, 0.1}
	shown := func(v float64) asset.Color { return stage.Black.Mix(asset.ColorScale{}.At(v), 0.5) }
	cases := []struct {
		geometry asset.Geometry
		scalars  []float32
		tint     asset.Color
		want     asset.Color
	}{
		{bare, []float32{0.9}, asset.White(), shown(0.9)}, {bare, nil, asset.White(), stage.Grey(0.5)},
		{valued, []float32{0.9}, asset.White(), shown(0.9)}, {valued, nil, asset.White(), shown(0.1)},
		{bare, []float32{0.9}, stage.Green, asset.RGB(0, shown(0.9).G, 0)},
	}
	for n, c := range cases {
		at, _, _ := cell(n)
		scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(c.geometry)), Material: material}, components.Tint(c.tint),
			components.Instances{Positions: []mgl64.Vec3{at.Add(mgl64.Vec3{far, far})}, Scalars: c.scalars})
	}
	img := stage.Render(t, scene)
	for n, c := range cases {
		stage.ExpectPixel(t, img, 8*n, 0, c.want)
		stage.ExpectPixel(t, img, 8*n+7, 7, c.want)
		stage.ExpectPixel(t, img, 8*n+7, 8, stage.Black)
	}
}

func TestMissingValuesAndCategoriesAreNotBlended(t *testing.T) {
	scene, _ := stage.New(t)
	e := scene.Spawn(components.Drawable{Mesh: ramp(nan, 0.8), Material: unlit(asset.ColorScale{NaN: stage.Red})})
	img := stage.Render(t, scene)
	stage.ExpectPixel(t, img, 31, 20, stage.Red)
	stage.ExpectPixel(t, img, 32, 20, asset.ColorScale{}.At(0.8))

	classes := asset.ColorScale{Map: colormap.Tab10()}
	ecs.Set(scene.World(), e, components.Drawable{Mesh: ramp(1, 5), Material: unlit(classes)})
	img = stage.Render(t, scene)
	for x := range stage.Side {
		stage.ExpectPixel(t, img, x, 20, classes.At(1))
	}
}

func TestAShaderHasTheScale(t *testing.T) {
	scale := asset.ColorScale{Map: colormap.Turbo(), Max: 10}
	for source, want := range map[string]asset.Color{
		stage.FragmentShader("", "scale_color(7.0)"):                           scale.At(7),
		stage.FragmentShader("", "vec4f(0.0, 1.0, 0.0, 1.0)"):                  stage.Green,
		"fn surface(in: Fragment) -> Surface { return standard_surface(in); }": scale.At(3),
	} {
		scene, _ := stage.New(t)
		scene.Spawn(stage.Made(ramp(3, 3), asset.MaterialOptions{Shading: asset.Unlit, ColorScale: &scale, Effect: asset.EffectOf(asset.NewShader("own", source))}))
		stage.ExpectPixel(t, stage.Render(t, scene), 9, 9, want)
	}
}

func TestTheEdgesOfAMultisampledTriangleStayInRange(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, framegraph.Clear(stage.Black, framegraph.Antialias(framegraph.Forward())))
	scale := asset.ColorScale{Map: colormap.New(stage.Blue, stage.Green), Below: stage.Red, Above: stage.Red}
	scene.Spawn(components.Drawable{Mesh: ramp(0, 1), Material: unlit(scale)}, stage.Turned(components.Transform{Scale: mgl64.Vec3{0.5, 0.5, 1}}.WithDefaults(), 0, 0, 0.3))
	img := stage.Render(t, scene)
	for i := 0; i < len(img.Pix); i += 4 {
		if img.Pix[i] != 0 {
			t.Fatalf("pixel %d has the colour of what is out of range", i/4)
		}
	}
}

func TestACropOfALitFieldEqualsThatPartOfThePicture(t *testing.T) {
	scene := frontend.NewScene()
	g := sheet(asset.Triangles, 20, func(x, y float64) float64 { return x * y })
	scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(g)), asset.MaterialOptions{Roughness: 0.5, ColorScale: &asset.ColorScale{Min: -1, Max: 1}}))
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{1, 0.5, 2}, mgl64.Vec3{}))
	stage.ExpectSeamless(t, scene, 128, 96, 0.002)
}

func TestWhatAMaskHidesCastsNoShadowAndIsNotPicked(t *testing.T) {
	for _, log := range []bool{false, true} {
		scene, _ := stage.New(t)
		stage.SetGraph(t, scene, framegraph.Clear(stage.Black, framegraph.Shadows(framegraph.ShadowOptions{Size: 256}, framegraph.Forward())))
		scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -1, -1}, Color: asset.White(), Lux: math.Pi * math.Sqrt2, Shadows: true})
		wall := scene.Spawn(stage.Card(2, stage.Lambert()), components.At(0, 0, -1))
		mesh := ramp(0, 1)
		d := stage.Made(mesh, asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: asset.Mask, ColorScale: &asset.ColorScale{Min: 0.5, Max: 9, Log: log, Below: hidden}})
		top := scene.Spawn(d, components.At(0, 1, 0))
		e := stage.NewEngine(t, scene, diorama.Options{})
		expect := func(edge int) {
			t.Helper()
			img := stage.Image(t, e)
			stage.ExpectPixel(t, img, edge-4, 48, asset.White())
			stage.ExpectPixel(t, img, edge+4, 48, stage.Black)
			left, _ := scene.Pick(float64(edge)-0.5, 10)
			if right, _ := scene.Pick(float64(edge)+0.5, 10); left.Entity != wall || right.Entity != top {
				t.Errorf("beside %d the picks are %v and %v", edge, left.Entity, right.Entity)
			}
		}
		expect(32)
		d.Material.SetRange(0.25, 9)
		expect(16)
		for _, edge := range []int{8, 48} {
			right := 0.25 * 64 / float32(edge)
			testkit.OK(t, mesh.Edit(1, asset.Geometry{Scalars: []float32{right, right}}))
			expect(edge)
		}
		ecs.Set(scene.World(), top, components.Instances{Positions: []mgl64.Vec3{{-1, 0, 0}, {1, 0, 0}}, Scalars: []float32{0, 1}})
		expect(32)
	}
}

func TestASensorSeesThroughWhatAMaskHides(t *testing.T) {
	scene, _ := stage.New(t)
	e := scene.Spawn(stage.Made(ramp(0, 1), asset.MaterialOptions{AlphaMode: asset.Mask, ColorScale: &asset.ColorScale{Min: 0.5, Max: 1, Below: hidden}}))
	p := testkit.Must(sensor.Render(t.Context(), scene, &diorama.Options{Width: stage.Side, Height: stage.Side, Device: stage.Device(t)}))
	_, left := p.ObjectAt(31, 9)
	if right, _ := p.ObjectAt(32, 9); left || right.Entity != e {
		t.Errorf("the hidden half is seen: %v; the other is %+v", left, right)
	}
}

func TestTheScaleColoursGlass(t *testing.T) {
	draw := func(o asset.MaterialOptions) *image.NRGBA {
		scene, _ := stage.New(t)
		stage.SetGraph(t, scene, stage.Unmapped())
		o.Transmission = &asset.Transmission{Strength: 1, Thickness: 0.1}
		scene.Spawn(stage.Card(4, stage.Unlit(asset.White())), components.At(0, 0, -3))
		scene.Spawn(stage.Made(ramp(0.6, 0.6), o))
		return stage.Render(t, scene)
	}
	stage.ExpectSame(t, "glass", draw(asset.MaterialOptions{ColorScale: &asset.ColorScale{}}), draw(asset.MaterialOptions{Color: asset.ColorScale{}.At(0.6)}), 1)
}

func TestBlendedLayersTakeTheScalesAlpha(t *testing.T) {
	scene, _ := stage.New(t)
	scale := asset.ColorScale{Map: colormap.Categories(stage.Red.WithAlpha(0.6), stage.Green.WithAlpha(0.2))}
	stage.SetGraph(t, scene, stage.Unmapped())
	scene.Spawn(stage.Card(4, stage.Unlit(stage.Black)), components.At(0, 0, -3))
	for n, angle := range []float64{0.5, -0.5} {
		scene.Spawn(stage.Made(ramp(float32(n), float32(n)), asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: asset.Blend, ColorScale: &scale}), stage.Turned(components.At(0, 0, 0), 0, angle, 0))
	}
	img := stage.Render(t, scene)
	stage.ExpectNear(t, img, 16, 32, asset.RGB(0.6, 0.2*0.4, 0), 2)
	stage.ExpectNear(t, img, 48, 32, asset.RGB(0.6*0.8, 0.2, 0), 2)
}

func TestLevelsOfDetailKeepTheFieldDespiteAnOutlier(t *testing.T) {
	g := sheet(asset.Triangles, 90, func(x, y float64) float64 { return math.Sin(5*x) * math.Cos(4*y) })
	g.Scalars[0], g.Scalars[4000] = 1e6, nan
	draw := func(pixels float64) *diorama.Engine {
		scene, _ := stage.New(t)
		stage.SetGraph(t, scene, framegraph.Detail(pixels, framegraph.Forward()))
		scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: unlit(asset.ColorScale{Min: -1, Max: 1})})
		return stage.NewEngine(t, scene, diorama.Options{Width: 192, Height: 192})
	}
	whole, simple := draw(0), draw(0.5)
	d := dioramatest.Compare(stage.Image(t, simple), stage.Image(t, whole), 6)
	if triangles := simple.Stats().Triangles; d.Share > 0.01 || triangles > g.Primitives()/2 {
		t.Errorf("with %d triangles of %d, %.3f of the pixels differ", triangles, g.Primitives(), d.Share)
	}
}
