package materials_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// appendixB is glTF's BRDF for one channel, times the cosine, seen along the normal +Z.
func appendixB(base, metallic, roughness float64, toLight mgl64.Vec3) float64 {
	a2, nl, nh := math.Pow(roughness, 4), toLight.Z(), toLight.Add(mgl64.Vec3{0, 0, 1}).Normalize().Z()
	spread := nh*nh*(a2-1) + 1
	distribution := a2 / (math.Pi * spread * spread)
	specular := distribution * 0.5 / (nl + math.Sqrt(a2+(1-a2)*nl*nl))
	schlick := func(f0 float64) float64 { return f0 + (1-f0)*math.Pow(1-nh, 5) }
	dielectric := (1-schlick(0.04))*base/math.Pi + schlick(0.04)*specular
	return ((1-metallic)*dielectric + metallic*schlick(base)*specular) * nl
}

func TestPBRIsGLTFsAppendixB(t *testing.T) {
	toSun := mgl64.Vec3{0.3, 0.2, 1}.Normalize()
	for _, m := range [][2]float64{{0, 1}, {0, 0.3}, {1, 0.7}, {0.5, 0.5}} {
		scene, _ := stage.New(t)
		scene.Spawn(components.DirectionalLight{Lux: 1}, components.LookAt(toSun, mgl64.Vec3{}))
		scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{
			Color: stage.Grey(0.6), Metallic: float32(m[0]), Roughness: float32(m[1]), Emissive: stage.Grey(0.1),
		})))
		stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, stage.Grey(0.1+appendixB(0.6, m[0], m[1], toSun)))
	}
}

func TestNormalMapsPointRightAndUpWithOrWithoutTangents(t *testing.T) {
	bump := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	bump.SetNRGBA(0, 0, color.NRGBA{R: 191, G: 166, B: 230, A: 255})
	normal := mgl64.Vec3{191, 166, 230}.Mul(2.0 / 255).Sub(mgl64.Vec3{1, 1, 1}).Normalize()
	toSun := mgl64.Vec3{6, 2, 3}.Mul(1.0 / 7)
	for _, tangents := range [][]mgl32.Vec4{nil, slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, 3)} {
		for _, mirror := range []float64{1, -1} {
			mesh, err := asset.NewMesh(asset.Geometry{
				Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}},
				Normals:   slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 3),
				UVs:       [2][]mgl32.Vec2{{{0, 1}, {1, 1}, {0.5, 0}}},
				Tangents:  tangents,
			})
			if err != nil {
				t.Fatal(err)
			}
			scene, _ := stage.New(t)
			scene.Spawn(components.DirectionalLight{Direction: toSun.Mul(-1), Lux: math.Pi})
			material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, NormalMap: asset.Map{Texture: asset.NewTexture(bump)}})
			scene.Spawn(components.Drawable{Mesh: mesh, Material: material}, components.Transform{}.Scaled(mirror, 1, 1))
			stage.ExpectPixel(t, stage.Render(t, scene), 32, 40, stage.Grey(mgl64.Vec3{mirror * normal.X(), normal.Y(), normal.Z()}.Dot(toSun)))
		}
	}
}

func TestTexturesAreUprightAndTheirMipmapsAverageLight(t *testing.T) {
	corners, checks := image.NewNRGBA(image.Rect(0, 0, 2, 2)), image.NewGray(image.Rect(0, 0, 512, 512))
	copy(corners.Pix, []byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 200, 100, 50, 255})
	for i := range checks.Pix {
		checks.Pix[i] = uint8((i + i/512) % 2 * 255)
	}
	texture := asset.NewTexture(corners)
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{
		Shading: asset.Unlit, ColorMap: asset.Map{Texture: texture, Sampler: asset.Sampler{NearestMag: true}},
	})))
	e := stage.NewEngine(t, scene, diorama.Options{})
	img := stage.Image(t, e)
	stage.ExpectExtent(t, img, stage.Red, image.Rect(0, 0, 32, 32))
	stage.ExpectExtent(t, img, stage.Green, image.Rect(32, 0, 64, 32))
	stage.ExpectExtent(t, img, stage.Blue, image.Rect(0, 32, 32, 64))
	stage.ExpectPixel(t, img, 48, 48, asset.SRGB(200, 100, 50))

	texture.SetImage(checks)
	stage.ExpectPixel(t, stage.Image(t, e), 20, 20, stage.Grey(0.5))
}

func TestATexturesOwnMipmapsAreShown(t *testing.T) {
	filled := func(side int, texel ...byte) *image.NRGBA {
		return &image.NRGBA{Pix: bytes.Repeat(texel, side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
	}
	// The card shows level 3 or so, which only the longer chain has.
	red := filled(512, 255, 0, 0, 255)
	short := []*image.NRGBA{red, filled(256, 0, 0, 255, 255)}
	full := slices.Clone(short)
	for side := 128; side > 0; side /= 2 {
		full = append(full, filled(side, 0, 255, 0, 255))
	}
	for _, mode := range []asset.AlphaMode{asset.Opaque, asset.Blend, asset.Mask} {
		texture := asset.NewTexture(red)
		scene, _ := stage.New(t)
		scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: mode, ColorMap: asset.Map{Texture: texture}})))
		e := stage.NewEngine(t, scene, diorama.Options{})
		for _, step := range []struct {
			levels []*image.NRGBA
			want   asset.Color
		}{{full[:1], stage.Red}, {full, stage.Green}, {short, stage.Blue}, {full[:1], stage.Red}} {
			if err := texture.SetLevels(step.levels...); err != nil {
				t.Fatal(err)
			}
			if mode == asset.Mask { // whose mipmaps must keep its coverage
				step.want = stage.Red
			}
			stage.ExpectPixel(t, stage.Image(t, e), 20, 20, step.want)
		}
	}
}

func TestTintsAreExactAndShareADrawCall(t *testing.T) {
	scene, _ := stage.New(t)
	stripe := components.Drawable{Mesh: asset.Box(2.0/stage.Side, 2, 1), Material: stage.Unlit(asset.White())}
	tint := func(x int) asset.Color { return asset.SRGB(uint8(x), uint8(4*x+3), 255-uint8(x)) }
	for x := range stage.Side {
		scene.Spawn(stripe, components.At((float64(x)+0.5)/32-1, 0, 0), components.Tint(tint(x)))
	}
	e := stage.NewEngine(t, scene, diorama.Options{})
	img := stage.Image(t, e)
	for x := range stage.Side {
		stage.ExpectExtent(t, img, tint(x), image.Rect(x, 0, x+1, stage.Side))
	}
	if s := e.Stats(); s.DrawCalls != 1 || s.Drawn != stage.Side || s.Triangles != 12*stage.Side {
		t.Errorf("stats: %+v", s)
	}
}

func TestBlendingGoesBackToFrontOverWhatIsOpaque(t *testing.T) {
	glass := func(c asset.Color) *asset.Material {
		return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: c.WithAlpha(0.5), AlphaMode: asset.Blend})
	}
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Forward())
	scene.Spawn(stage.Card(2, glass(stage.Red)), components.At(0, 0, 2))
	far := scene.Spawn(stage.Card(1, glass(stage.Green)), components.At(0, 0, 1))
	scene.Spawn(stage.Card(0.5, stage.Unlit(stage.Blue)))
	e := stage.NewEngine(t, scene, diorama.Options{})
	img := stage.Image(t, e)
	stage.ExpectPixel(t, img, 32, 32, asset.RGB(0.5, 0.25, 0.25))
	stage.ExpectPixel(t, img, 2, 2, stage.Red.WithAlpha(0.5))

	ecs.Mut[components.Transform](scene.World(), far).Position[2] = 3
	stage.ExpectPixel(t, stage.Image(t, e), 32, 32, asset.RGB(0.25, 0.5, 0.25))
}

func TestMasksAndBackFacesFollowTheMaterialAsItChanges(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, 0, -1}, Lux: math.Pi})
	material, facingAway := stage.Lambert(), components.Transform{}
	facingAway.RotateX(-math.Pi / 2)
	scene.Spawn(components.Drawable{Mesh: asset.Plane(2, 2), Material: material}, facingAway)
	e := stage.NewEngine(t, scene, diorama.Options{})
	for _, step := range []struct {
		edit func(*asset.MaterialOptions)
		want asset.Color
	}{
		{func(*asset.MaterialOptions) {}, stage.Black},
		{func(o *asset.MaterialOptions) { o.DoubleSided, o.Color = true, stage.Green.WithAlpha(0.4) }, stage.Green},
		{func(o *asset.MaterialOptions) { o.AlphaMode = asset.Mask }, stage.Black},
		{func(o *asset.MaterialOptions) { o.AlphaCutoff = 0.3 }, stage.Green},
	} {
		options := material.Options()
		step.edit(&options)
		material.SetOptions(options)
		stage.ExpectPixel(t, stage.Image(t, e), 32, 32, step.want)
	}
}

func TestDoubleSidedGlassBlendsItsFarSideFirstInOneCall(t *testing.T) {
	scene, _ := stage.New(t)
	// Each box is white at +Z and black at -Z.
	g, _ := asset.Box(1, 1, 1).Geometry()
	for _, p := range g.Positions {
		g.Colors = append(g.Colors, stage.Grey(float64(p.Z())+0.5))
	}
	mesh, err := asset.NewMesh(g)
	if err != nil {
		t.Fatal(err)
	}
	glass := components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{
		Shading: asset.Unlit, Color: asset.White().WithAlpha(0.5), AlphaMode: asset.Blend, DoubleSided: true,
	})}
	turned := components.At(0.5, 0, 0)
	turned.RotateY(math.Pi)
	scene.Spawn(glass, components.At(-0.25, 0, 3))
	scene.Spawn(glass, turned)
	e := stage.NewEngine(t, scene, diorama.Options{})
	img := stage.Image(t, e)
	stage.ExpectPixel(t, img, 20, 32, stage.Grey(0.5))
	stage.ExpectPixel(t, img, 50, 32, stage.Grey(0.25))
	stage.ExpectPixel(t, img, 36, 32, stage.Grey(0.5+0.25/4))
	if s := e.Stats(); s.DrawCalls != 1 || s.Drawn != 2 {
		t.Errorf("stats: %+v", s)
	}
}

func TestShadingIsTheSameFromAtomsToOrbits(t *testing.T) {
	for _, scale := range []float64{1e-10, 1e12} {
		scene, camera := stage.New(t)
		scene.World().Add(camera, components.Camera{Orthographic: true, Height: 2 * scale, Far: 9 * scale}, components.At(0, 0, 5*scale))
		scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -3, -4}, Lux: math.Pi})
		scene.Spawn(stage.Card(1, stage.Lambert()), components.Transform{}.Scaled(scale, scale, scale))
		stage.ExpectPixel(t, stage.Render(t, scene), 32, 32, stage.Grey(0.8))
	}
}

// A white map changes nothing, but keeps a box from being welded or lit per vertex.
func TestAWeldedBoxLooksAsItsFullMeshDoes(t *testing.T) {
	white := image.NewGray(image.Rect(0, 0, 1, 1))
	white.Pix[0] = 255
	for _, shading := range []asset.Shading{asset.PBR, asset.Lambert, asset.Unlit} {
		var pictures [2]*image.NRGBA
		for i, texture := range []*asset.Texture{nil, asset.NewTexture(white)} {
			scene, _ := stage.New(t)
			place := components.LookAt(mgl64.Vec3{}, mgl64.Vec3{3, 2, 4}).Scaled(1, -0.7, 1.3)
			scene.Spawn(place, components.Tint(asset.RGB(0.9, 0.5, 0.3)), components.Drawable{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(
				asset.MaterialOptions{Shading: shading, Roughness: 0.5, Emissive: stage.Grey(0.05), ColorMap: asset.Map{Texture: texture}})})
			pictures[i] = stage.Render(t, scene)
		}
		for y := range stage.Side {
			for x := range stage.Side {
				if a, b := pictures[0].NRGBAAt(x, y), pictures[1].NRGBAAt(x, y); testkit.Distance(a, b) > 1 || x == 32 && y == 32 && a.R == 0 {
					t.Fatalf("shading %d: pixel (%d, %d) is %v welded and %v in full", shading, x, y, a, b)
				}
			}
		}
	}
}

func TestAMapsTransformMovesItsTexels(t *testing.T) {
	quarters := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	copy(quarters.Pix, []byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255})
	scene, _ := stage.New(t)
	// A quarter turn reads v for u, and -u for v.
	turned := asset.UVTransform{Rotation: math.Pi / 2, Scale: mgl32.Vec2{1, 0.5}, Offset: mgl32.Vec2{0.5, 0}}
	scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit,
		ColorMap: asset.Map{Texture: asset.NewTexture(quarters), Sampler: asset.Sampler{NearestMag: true}, Transform: turned}})))
	img := stage.Render(t, scene)
	stage.ExpectExtent(t, img, asset.White(), image.Rect(0, 0, 32, 64))
	stage.ExpectExtent(t, img, stage.Green, image.Rect(32, 0, 64, 64))
}

func TestATintOnAGroupIsForItsDescendants(t *testing.T) {
	scene, _ := stage.New(t)
	white, half := stage.Card(0.5, stage.Unlit(asset.White())), asset.SRGB(188, 188, 188)
	root := scene.Spawn()
	body := scene.SpawnChild(root, white, components.At(-0.5, 0, 0), components.Tint(half))
	scene.SpawnChild(scene.SpawnChild(body), white, components.At(1, 0, 0))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	expectBoth := func(by asset.Color) {
		t.Helper()
		img := stage.Image(t, engine)
		stage.ExpectPixel(t, img, 16, 32, asset.RGB(by.R*half.R, by.G*half.G, by.B*half.B))
		stage.ExpectPixel(t, img, 48, 32, by)
	}
	expectBoth(asset.White())
	for _, tint := range []asset.Color{asset.SRGB(255, 120, 0), stage.Blue} {
		ecs.Set(scene.World(), root, components.Tint(tint))
		expectBoth(tint)
	}
	ecs.Remove[components.Tint](scene.World(), root)
	expectBoth(asset.White())
}
