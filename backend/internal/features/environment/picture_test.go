package environment_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestAWhiteFurnaceStaysWhite(t *testing.T) {
	const light = 0.5
	for _, surface := range []asset.MaterialOptions{
		{Shading: asset.Lambert}, {}, {Roughness: 0.5}, {Roughness: 1},
		{Metallic: 1}, {Metallic: 1, Roughness: 0.3}, {Metallic: 1, Roughness: 0.7}, {Metallic: 1, Roughness: 1}, {Metallic: 0.5, Roughness: 0.6},
	} {
		t.Run(fmt.Sprint(surface.Shading, surface.Metallic, surface.Roughness), func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.Spawn(components.Environment{Panorama: asset.NewPanorama(8, func(mgl64.Vec3) asset.Color { return stage.Grey(light / 2) }), Strength: 2})
			scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 64), Material: asset.NewMaterial(surface)})
			stage.SetGraph(t, scene, fg.Linear(fg.Opaque(), fg.Sky()))
			img := stage.Render(t, scene)
			for i, value := range img.Pix {
				if i%4 < 3 && math.Abs(float64(value)/255/light-1) > 0.03 {
					t.Fatalf("pixel (%d, %d) has %d, want %v", i/4%stage.Side, i/4/stage.Side, value, 255*light)
				}
			}
		})
	}
}

// compass is red towards +X, green towards +Y and blue towards +Z.
func compass(from mgl64.Vec3) asset.Color {
	return asset.RGB(float32(0.5+0.4*from.X()), float32(0.5+0.4*from.Y()), float32(0.5+0.4*from.Z()))
}

func TestTheSkyAMirrorAndAMatteBallShowATurnedPanorama(t *testing.T) {
	turn := mgl64.QuatRotate(1, mgl64.Vec3{1, 2, 3}.Normalize())
	back := mgl64.Vec3{0, 0, 1}
	for name, c := range map[string]struct {
		surface asset.MaterialOptions
		// seen returns the mean direction of the light that a normal shows.
		seen func(normal mgl64.Vec3) mgl64.Vec3
	}{
		"mirror": {asset.MaterialOptions{Metallic: 1}, func(n mgl64.Vec3) mgl64.Vec3 { return n.Mul(2 * n.Z()).Sub(back) }},
		"matte":  {asset.MaterialOptions{Shading: asset.Lambert}, func(n mgl64.Vec3) mgl64.Vec3 { return n.Mul(2.0 / 3) }},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.Spawn(components.Environment{Panorama: asset.NewPanorama(256, compass)}, components.Transform{Rotation: turn})
			scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 128), Material: asset.NewMaterial(c.surface)})
			stage.SetGraph(t, scene, fg.Group(fg.Opaque(), fg.Sky()))
			img := stage.Render(t, scene)
			stage.ExpectPixel(t, img, 0, 0, compass(turn.Inverse().Rotate(back.Mul(-1))))
			for _, pixel := range [][2]int{{32, 32}, {10, 30}, {50, 20}, {28, 55}, {30, 6}} {
				x, y := float64(2*pixel[0]+1)/stage.Side-1, 1-float64(2*pixel[1]+1)/stage.Side
				stage.ExpectPixel(t, img, pixel[0], pixel[1], compass(turn.Inverse().Rotate(c.seen(mgl64.Vec3{x, y, math.Sqrt(1 - x*x - y*y)}))))
			}
		})
	}
}

func TestTheSkyFollowsAPerspectiveCameraFarFromTheOrigin(t *testing.T) {
	scene, far := frontend.NewScene(), mgl64.Vec3{6e6, 0, 0}
	eye := components.LookAt(far, far.Add(mgl64.Vec3{1, 0.5, 2}))
	scene.Spawn(components.Camera{FOV: math.Pi / 2}, eye)
	scene.Spawn(components.Environment{Panorama: asset.NewPanorama(256, compass)})
	stage.SetGraph(t, scene, stage.Unmapped())
	img := stage.Render(t, scene)
	for _, p := range [][2]int{{0, 0}, {63, 5}, {20, 63}} {
		stage.ExpectPixel(t, img, p[0], p[1], compass(eye.Rotation.Rotate(mgl64.Vec3{float64(2*p[0]+1)/stage.Side - 1, 1 - float64(2*p[1]+1)/stage.Side, -1}.Normalize())))
	}
}

func TestFogThickensWithDistanceAndThinsWithHeight(t *testing.T) {
	for name, height := range map[string]float64{"even": 0, "low": 2} {
		t.Run(name, func(t *testing.T) {
			f := stage.NewFloor(components.Camera{}, components.LookAt(mgl64.Vec3{0, 5, 0}, mgl64.Vec3{0, 0, -10}))
			f.Spawn(components.AmbientLight{Sky: stage.Grey(0.1)})
			f.Spawn(components.Fog{Color: stage.Grey(0.8), Distance: 15, Height: height}, components.At(0, 1, 0))
			stage.SetGraph(t, f.Scene, fg.Forward())
			f.ExpectLux(t, stage.Image(t, stage.NewEngine(t, f.Scene, diorama.Options{})), func(at mgl64.Vec3) float64 {
				const steps = 200
				depth := 0.0
				for i := range steps {
					density := 1.0 / 15
					if height > 0 {
						density *= math.Exp(-(5*(float64(i)+0.5)/steps - 1) / height)
					}
					depth += density * at.Sub(f.Eye.Position).Len() / steps
				}
				return math.Pi * (0.8 - 0.7*math.Exp(-depth))
			})
		})
	}
}

func TestASunInAPanoramaLeavesTheFarSideOfAMatteBallEven(t *testing.T) {
	const radius, sky = 0.04, 0.05
	scene, _ := stage.New(t)
	scene.Spawn(components.Environment{Panorama: asset.NewPanorama(1024, func(from mgl64.Vec3) asset.Color {
		if from.X() > math.Cos(radius) {
			return stage.Grey(0.8 / (radius * radius))
		}
		return stage.Grey(sky)
	})})
	scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 128), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert})})
	img := stage.Render(t, scene)
	for x := 1; x < stage.Side-1; x++ {
		if want, _, _, _ := stage.Grey(sky + 0.8*max(float64(2*x+1)/stage.Side-1, 0)).SRGB(); math.Abs(float64(img.NRGBAAt(x, 32).R)-float64(want)) > 3 {
			t.Errorf("at x = %d it is %v, want %d", x, img.NRGBAAt(x, 32), want)
		}
	}
}
