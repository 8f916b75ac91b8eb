package scenes_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// look is one way to draw twelve rings on a textured floor.
type look struct {
	name   string
	graph  fg.DefaultOptions
	rings  asset.MaterialOptions
	angle  float64
	ground bool
	cloud  bool
}

func (l look) scene(b *testing.B) *frontend.Scene {
	scene, r := frontend.NewScene(), rand.New(rand.NewPCG(1, 1))
	stage.SetGraph(b, scene, fg.DefaultWith(l.graph))
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 3, 8}, mgl64.Vec3{0, 0.5, 0}))
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -2, -1}, Shadows: true, Angle: l.angle})
	scene.Spawn(components.Environment{})
	noise := image.NewGray(image.Rect(0, 0, 1024, 1024))
	for i := range noise.Pix {
		noise.Pix[i] = uint8(r.Uint32())
	}
	floor := asset.MaterialOptions{Roughness: 1, ColorMap: asset.Map{Texture: asset.NewTexture(noise), Transform: asset.UVTransform{Scale: mgl32.Vec2{4, 4}}}}
	if l.ground {
		floor = asset.MaterialOptions{Shading: asset.ShadowOnly}
	}
	scene.Spawn(stage.Made(asset.Plane(30, 30), floor))
	mesh := asset.Torus(0.8, 0.3, 64)
	if g, _ := mesh.Geometry(); l.cloud {
		mesh, l.rings.Thickness = testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: g.Positions})), 8
	}
	ring := stage.Made(mesh, l.rings)
	for i := range 12 {
		scene.Spawn(ring, stage.Turned(components.At(2*float64(i%4)-3, 1.1, 1.5*float64(i/4)-1), 1+float64(i), float64(i), 0))
	}
	return scene
}

// BenchmarkEffects times a frame with each effect, to set against the first.
func BenchmarkEffects(b *testing.B) {
	veil := asset.MaterialOptions{AlphaMode: asset.Blend, Color: stage.Red.WithAlpha(0.5)}
	for _, l := range []look{
		{name: "default"},
		{name: "no tone map", graph: fg.DefaultOptions{ToneMap: fg.Clip}},
		{name: "no anisotropic filtering", graph: fg.DefaultOptions{NoAnisotropicFiltering: true}},
		{name: "ambient occlusion", graph: fg.DefaultOptions{AmbientOcclusion: true}},
		{name: "soft shadows", angle: 0.3},
		{name: "ground", ground: true},
		{name: "specular", rings: asset.MaterialOptions{IOR: 2, Specular: &asset.Specular{Strength: 0.5}}},
		{name: "clearcoat", rings: asset.MaterialOptions{Clearcoat: &asset.Clearcoat{Strength: 1}}},
		{name: "sheen", rings: asset.MaterialOptions{Sheen: &asset.Sheen{}}},
		{name: "anisotropy", rings: asset.MaterialOptions{Anisotropy: &asset.Anisotropy{Strength: 1}}},
		{name: "iridescence", rings: asset.MaterialOptions{Iridescence: &asset.Iridescence{Strength: 1}}},
		{name: "thin glass", rings: asset.MaterialOptions{Transmission: &asset.Transmission{Strength: 1}}},
		{name: "frosted solid glass", rings: asset.MaterialOptions{Roughness: 0.4, Transmission: &asset.Transmission{Strength: 1, Thickness: 0.5}}},
		{name: "blended", rings: veil},
		{name: "blended unordered", rings: veil},
		{name: "points", cloud: true},
		{name: "depth shading", cloud: true, graph: fg.DefaultOptions{DepthShading: true}},
	} {
		b.Run(l.name, func(b *testing.B) {
			scene := l.scene(b)
			if l.name == "blended unordered" {
				stage.SetGraph(b, scene, fg.BlendLayers(0, fg.Default()))
			}
			e := stage.NewEngine(b, scene, diorama.Options{Width: 1280, Height: 720})
			stage.Step(b, e, 2)
			testkit.OK(b, e.Flush(b.Context()))
			for b.Loop() {
				scene.Redraw()
				stage.Step(b, e, 1)
				testkit.OK(b, e.Flush(b.Context()))
			}
		})
	}
}
