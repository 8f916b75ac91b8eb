package shadowonly_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// onGround returns a box that floats over a ground, seen from above. Its shadow falls in the middle, and takes 60% of the light there.
func onGround(t *testing.T, tint asset.Color, o fg.DefaultOptions) *frontend.Scene {
	scene := frontend.NewScene()
	stage.SetGraph(t, scene, fg.DefaultWith(o))
	scene.Spawn(components.Camera{Orthographic: true, Height: 8}, stage.Turned(components.At(0, 20, 0), -math.Pi/2, 0, 0))
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -1, 0}, Lux: 0.6 * math.Pi * math.Sqrt2, Shadows: true})
	scene.Spawn(components.AmbientLight{Sky: stage.Grey(0.4)})
	scene.Spawn(stage.Made(asset.Plane(20, 20), asset.MaterialOptions{Shading: asset.ShadowOnly, Color: tint}))
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: stage.Lambert()}, components.At(-2, 2, 0))
	return scene
}

func TestAGroundShowsOnlyTheLightThatItLacks(t *testing.T) {
	for behind, want := range map[asset.Color]asset.Color{asset.White(): stage.Grey(0.4), stage.Red: asset.RGB(0.4, 0, 0), {}: stage.Black.WithAlpha(0.6)} {
		img := stage.Render(t, onGround(t, asset.White(), fg.DefaultOptions{Background: &behind}))
		stage.ExpectPixel(t, img, 32, 32, want)
		stage.ExpectNear(t, img, 50, 10, behind, 0)
	}
	stage.ExpectPixel(t, stage.Render(t, onGround(t, asset.White().WithAlpha(0.5), fg.DefaultOptions{Background: new(asset.White())})), 32, 32, stage.Grey(0.7))
}

func TestAGroundShowsOcclusion(t *testing.T) {
	for _, o := range []asset.MaterialOptions{{}, {Transmission: &asset.Transmission{Strength: 1, Thickness: 1}}} {
		scene := onGround(t, asset.White(), fg.DefaultOptions{Background: &asset.Color{}, AmbientOcclusion: true, NoShadows: true})
		scene.Spawn(stage.Made(asset.Box(1, 1, 1), o), components.At(2, 0.5, 2))
		img := stage.RenderSized(t, scene, 256, 256)
		if foot, far := img.NRGBAAt(172, 192), img.NRGBAAt(200, 20); foot.A < 15 || foot.A > 60 || far != (color.NRGBA{}) {
			t.Errorf("it is %v at the foot of a box, and %v far away", foot, far)
		}
	}
}
