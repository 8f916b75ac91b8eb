package terrain_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

func srgb(r, g, b float64) color.NRGBA {
	var c color.NRGBA
	c.R, c.G, c.B, c.A = asset.RGB(float32(r), float32(g), float32(b)).SRGB()
	return c
}

func white() terrain.Imagery {
	return formula[color.NRGBA]{grid: geo.Grid{Width: 2, Height: 2}, at: func(_, _ float64) color.NRGBA { return srgb(1, 1, 1) }}
}

func TestImageryGoesByItsCoordinates(t *testing.T) {
	// It covers 2 by 1 km, from 1 km east and 1 km south of the corner, and is finer than the heights.
	red, blue := color.NRGBA{R: 200, G: 30, B: 20, A: 255}, color.NRGBA{R: 10, G: 60, B: 180, A: 255}
	picture := formula[color.NRGBA]{
		grid: geo.Grid{Width: 4000, Height: 2000, Corner: utm.Corner.Add(mgl64.Vec2{1000, -1000}), Pixel: mgl64.Vec2{0.5, 0.5}, System: utm.System},
		at:   func(x, _ float64) color.NRGBA { return map[bool]color.NRGBA{true: red, false: blue}[x < 1000] },
	}
	scene := newScene(t)
	build(t, terrain.Options{Elevation: ramp(), Imagery: picture, Grid: 24}).Spawn(scene)
	overhead(scene, 8000)
	got := render(t, scene, 480, 320) // 25 m a pixel
	for want, is := range map[image.Rectangle]func(color.NRGBA) bool{
		image.Rect(40, 40, 440, 280):  func(c color.NRGBA) bool { return c != magenta },
		image.Rect(80, 80, 100, 120):  func(c color.NRGBA) bool { return near(c, red, 1) },
		image.Rect(100, 80, 160, 120): func(c color.NRGBA) bool { return near(c, blue, 1) },
	} {
		if extent := testkit.Extent(got, is); !extent.In(want) || !want.Inset(3).In(extent) {
			t.Errorf("a colour covers %v, want %v", extent, want)
		}
	}
}

func TestGroundTakesLightShadowsAndFog(t *testing.T) {
	scene := frontend.NewScene()
	testkit.OK(t, scene.SetFrameGraph(fg.Shadows(fg.ShadowOptions{Distance: 3000}, fg.Forward())))
	// The turn takes the slope, which rises eastwards and northwards, with it.
	place := components.At(0, -675, 0)
	place.RotateY(math.Pi / 2)
	build(t, terrain.Options{Elevation: ramp(), Imagery: white(), Exaggerate: 1}).Spawn(scene, place)
	toSun, normal := mgl64.Vec3{2, 1, 0}.Normalize(), mgl64.Vec3{0.025, 1, 0.05}.Normalize()
	scene.Spawn(components.DirectionalLight{Direction: toSun.Mul(-1), Lux: math.Pi, Shadows: true})
	scene.Spawn(components.Drawable{Mesh: asset.Box(40, 2, 40)}, components.At(200, 50, 0))
	scene.Spawn(components.Camera{FOV: math.Pi / 2}, components.LookAt(mgl64.Vec3{0, 200, 0}, mgl64.Vec3{}))

	lit, got := normal.Dot(toSun), render(t, scene, 100, 100)
	if !near(got.NRGBAAt(50, 50), srgb(lit, lit, lit), 1) || !near(got.NRGBAAt(75, 50), color.NRGBA{}, 0) {
		t.Errorf("the ground is %v in the sun, want %v, and %v in the shadow", got.NRGBAAt(50, 50), srgb(lit, lit, lit), got.NRGBAAt(75, 50))
	}
	scene.Spawn(components.Fog{Color: asset.RGB(0, 0, 1), Distance: 200})
	if got, want := render(t, scene, 100, 100).NRGBAAt(50, 50), srgb(lit/math.E, lit/math.E, 1+(lit-1)/math.E); !near(got, want, 1) {
		t.Errorf("in fog it is %v, want %v", got, want)
	}
}

func TestGroundCastsShadows(t *testing.T) {
	wall := ramp()
	wall.low, wall.high, wall.at = 0, 300, func(x, _ float64) float32 { return map[bool]float32{true: 300}[x > 530] }
	scene := frontend.NewScene()
	testkit.OK(t, scene.SetFrameGraph(fg.Shadows(fg.ShadowOptions{Distance: 3000}, fg.Forward())))
	build(t, terrain.Options{Elevation: wall, Imagery: white(), Detail: 8}).Spawn(scene)
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{-1, -1, 0}, Shadows: true})
	// The wall is 300 m to the east and out of view, and its shadow ends under the camera.
	scene.Spawn(components.Camera{FOV: math.Pi / 2}, components.LookAt(mgl64.Vec3{0, 100, 0}, mgl64.Vec3{}))
	if dark := testkit.Extent(render(t, scene, 100, 100), func(c color.NRGBA) bool { return c.G < 60 }); dark.Min.X < 48 || dark.Min.X > 58 || dark.Max != image.Pt(100, 100) {
		t.Errorf("the shadow covers %v", dark)
	}
}

func TestProducersFeedTheSurface(t *testing.T) {
	land := build(t, terrain.Options{
		Elevation: ramp(), Detail: 6,
		Producers: []terrain.Producer{
			{Name: "mask", Imagery: white()},
			{Name: "first", Shader: asset.NewShader("first", `fn produce(at: Texel) -> vec4f {
				return vec4f(at.height / 1000.0, at.position.z / 6000.0 + 0.5, select(inherited(at).b, 0.6, at.level == 0), tile_mask(at).r);
			}`)},
			{Name: "second", Shader: asset.NewShader("second", `fn produce(at: Texel) -> vec4f { return tile_first(at) * tile_normal(at).y; }`)},
		},
		Surface: asset.NewShader("surface", `var<uniform> gain: f32;
			fn surface(in: Fragment) -> Surface {
				var s = terrain_surface(in);
				s.color = tile_second(in).rgb * tile_second(in).a * gain * step(600.0, tile_elevation(in).x);
				return s;
			}`),
	})
	land.Material().SetParam("gain", asset.Float(0.5))
	scene := newScene(t)
	land.Spawn(scene)
	overhead(scene, 6000)
	got := render(t, scene, 500, 300)
	for _, p := range []image.Point{{250, 150}, {400, 60}, {300, 280}, {50, 150}} {
		height, want := 500+float64(p.X)-float64(p.Y)/2, color.NRGBA{}
		if height > 600 {
			want = srgb(height/2000, float64(p.Y)/600, 0.3)
		}
		if !near(got.NRGBAAt(p.X, p.Y), want, 2) || land.Stats().Level < 2 {
			t.Errorf("%v is %v, want %v, in %+v", p, got.NRGBAAt(p.X, p.Y), want, land.Stats())
		}
	}
}

func TestASurfaceKnowsItsPosition(t *testing.T) {
	surface := asset.NewShader("surface", `fn surface(in: Fragment) -> Surface {
		var s = terrain_surface(in);
		s.color = terrain_position(in) / 200.0 + 0.5;
		return s;
	}`)
	for _, o := range []terrain.Options{{Size: 150, Surface: surface}, {Radius: 70, Surface: surface}} {
		land, scene := build(t, o), frontend.NewScene()
		scene.Spawn(components.AmbientLight{Sky: asset.White()})
		testkit.OK(t, scene.SetFrameGraph(fg.Forward()))
		land.Spawn(scene)
		overhead(scene, 200)
		spot, _, err := land.Raycast(t.Context(), mgl64.Vec3{41, 200, -19}, mgl64.Vec3{0, -1, 0})
		testkit.OK(t, err)
		want := srgb(spot.Point.Mul(1.0 / 200).Add(mgl64.Vec3{0.5, 0.5, 0.5}).Elem())
		if got := render(t, scene, 100, 100).NRGBAAt(70, 40); !near(got, want, 2) {
			t.Errorf("%v is %v, want %v", spot.Point, got, want)
		}
	}
}

func TestAFaultyShaderIsNamedWithItsLine(t *testing.T) {
	for _, o := range []terrain.Options{
		{Size: 10, Surface: asset.NewShader("mine", "\nfn surface(in: Fragment) -> Surface {\n return tile_lacking(in);\n}")},
		{Size: 10, Producers: []terrain.Producer{{Name: "a", Shader: asset.NewShader("mine", "\nfn produce(at: Texel) -> vec4f {\n return tile_a(at);\n}")}}},
	} {
		scene := newScene(t)
		build(t, o).Spawn(scene)
		overhead(scene, 10)
		if _, err := start(t, scene, 20, 20).Image(t.Context()); err == nil || !strings.Contains(err.Error(), "mine:3") {
			t.Errorf("got %v", err)
		}
	}
}

func TestSeveralTerrainsShareAScene(t *testing.T) {
	scene, one, other := newScene(t), build(t, terrain.Options{Size: 100, Imagery: white()}), build(t, terrain.Options{Radius: 40, Imagery: white()})
	one.Spawn(scene, components.At(-120, 0, 0), components.Tint(asset.RGB(1, 0, 0)))
	mirrored := one.Spawn(scene, components.At(0, 0, 0).Scaled(-0.5, 1, 1), components.Tint(asset.RGB(0, 1, 0)))
	other.Spawn(scene, components.At(120, 0, 0), components.Tint(asset.RGB(0, 0, 1)))
	overhead(scene, 200)
	engine := start(t, scene, 200, 100)
	check := func(want ...image.Rectangle) {
		t.Helper()
		got, err := engine.Image(t.Context())
		testkit.OK(t, err)
		for i, c := range []color.NRGBA{srgb(1, 0, 0), srgb(0, 1, 0), srgb(0, 0, 1)} {
			if extent := testkit.Extent(got, testkit.Is(c)); !extent.In(want[i].Inset(-1)) || !want[i].Inset(1).In(extent) {
				t.Errorf("%v covers %v, want %v", c, extent, want[i])
			}
		}
	}
	check(image.Rect(15, 25, 65, 75), image.Rect(88, 25, 112, 75), image.Rect(140, 30, 180, 70))
	scene.SetHidden(mirrored, true)
	check(image.Rect(15, 25, 65, 75), image.Rectangle{}, image.Rect(140, 30, 180, 70))
	scene.Destroy(mirrored)
	other.Spawn(scene, components.At(0, 0, 0).Scaled(0.5, 0.5, 0.5), components.Tint(asset.RGB(0, 1, 0)))
	check(image.Rect(15, 25, 65, 75), image.Rect(90, 40, 110, 60), image.Rect(140, 30, 180, 70))
}

func TestACropIsPartOfTheWhole(t *testing.T) {
	scene := frontend.NewScene()
	land := build(t, terrain.Options{Size: 2000})
	land.Spawn(scene)
	eye := groundAt(t, land, mgl64.Vec3{}).Point.Add(mgl64.Vec3{0, 30, 0})
	scene.Spawn(components.Camera{}, components.LookAt(eye, eye.Add(mgl64.Vec3{1, -0.3, 0})))
	engine, part := start(t, scene, 240, 160), image.Rect(120, 40, 240, 120)
	crop, err := engine.Crop(t.Context(), part)
	testkit.OK(t, err)
	whole, err := engine.Image(t.Context())
	testkit.OK(t, err)
	differing := 0
	for i := range part.Dx() * part.Dy() {
		at := image.Pt(i%part.Dx(), i/part.Dx())
		if !near(crop.NRGBAAt(crop.Rect.Min.X+at.X, crop.Rect.Min.Y+at.Y), whole.NRGBAAt(part.Min.X+at.X, part.Min.Y+at.Y), 3) {
			differing++
		}
	}
	if differing > 10 {
		t.Errorf("%d pixels differ", differing)
	}
}

func TestTheAirMakesDayAndNight(t *testing.T) {
	scene := frontend.NewScene()
	testkit.OK(t, scene.SetFrameGraph(fg.Clear(asset.RGB(0, 0, 0), fg.Forward())))
	build(t, terrain.Options{Radius: terrain.EarthRadius, Atmosphere: true, Sea: true, SeaLevel: 9000}).Spawn(scene)
	sun, camera := scene.Spawn(components.DirectionalLight{}), scene.Spawn(components.Camera{FOV: 1.2}, components.Transform{})
	engine := start(t, scene, 60, 60)
	look := func(height float64, toSun mgl64.Vec3) (high, low color.NRGBA, picture *image.NRGBA) {
		eye := mgl64.Vec3{0, terrain.EarthRadius + 9000 + height, 0}
		ecs.Set(scene.World(), camera, components.LookAt(eye, eye.Add(mgl64.Vec3{1, 0, 0})))
		ecs.Mut[components.DirectionalLight](scene.World(), sun).Direction = toSun.Mul(-1)
		picture, err := engine.Image(t.Context())
		testkit.OK(t, err)
		return picture.NRGBAAt(30, 0), picture.NRGBAAt(30, 28), picture
	}
	if high, low, _ := look(500, mgl64.Vec3{0, 1, 0}); high.B < high.R+30 || low.R < high.R+30 {
		t.Errorf("at noon the sky is %v, and %v at the horizon; want blue, and paler", high, low)
	}
	if _, low, _ := look(500, mgl64.Vec3{1, 0.01, 0}); low.R < low.B+30 {
		t.Errorf("at sunset the horizon is %v", low)
	}
	if _, _, night := look(500, mgl64.Vec3{0, -1, 0}); !bytes.Equal(night.Pix, bytes.Repeat([]byte{0, 0, 0, 255}, 60*60)) {
		t.Error("the night is not black")
	}
	if high, _, picture := look(400_000, mgl64.Vec3{0, 1, 0}); high != srgb(0, 0, 0) || picture.NRGBAAt(30, 59).B < 60 {
		t.Errorf("from orbit, space is %v and the sea %v", high, picture.NRGBAAt(30, 59))
	}
}

func TestATextureAtTheGroundsPositionShowsNoTriangles(t *testing.T) {
	// Its smaller mipmaps are grey, which a wrong derivative at an edge would show.
	halves := image.NewGray(image.Rect(0, 0, 64, 64))
	for i := range halves.Pix {
		halves.Pix[i] = uint8(i / 32 % 2 * 255)
	}
	for name, o := range map[string]terrain.Options{"flat": {Size: 6000}, "planet": {Radius: 3000}} {
		var pictures []*image.NRGBA
		for _, call := range []string{"textureSample(paint, paint_sampler, uv)", "textureSampleLevel(paint, paint_sampler, uv, 0.0)"} {
			o.Seed, o.Relief, o.Surface = 2, 30, asset.NewShader("paint", `var paint: texture_2d<f32>; var paint_sampler: sampler;
				fn surface(in: Fragment) -> Surface {
					var s = terrain_surface(in);
					let uv = terrain_position(in).xz / 6000.0 + 0.5;
					s.color = `+call+`.rgb;
					return s;
				}`)
			land, scene := build(t, o), newScene(t)
			land.Material().SetParam("paint", asset.Map{Texture: asset.NewTexture(halves)})
			land.Spawn(scene)
			scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, o.Radius + 2000, 300}, mgl64.Vec3{0, o.Radius, 0}))
			pictures = append(pictures, render(t, scene, 160, 160))
		}
		if d := dioramatest.Compare(pictures[0], pictures[1], 3); d.Share > 0 {
			t.Errorf("%s: %.1f%% of the pixels took a smaller mipmap", name, 100*d.Share)
		}
		// The halves meet at x = 0, in the middle of the picture.
		if white := testkit.Extent(pictures[0], func(c color.NRGBA) bool { return c.G > 188 }); white.Min.X < 78 || white.Min.X > 82 || white.Max.X != 160 {
			t.Errorf("%s: the white half covers %v", name, white)
		}
	}
}
