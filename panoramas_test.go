package diorama

import (
	"image/color"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

func TestEnginesOnOneDeviceShareABlurredPanorama(t *testing.T) {
	device, err := OpenDevice(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	red := asset.NewPanorama(2, func(mgl64.Vec3) asset.Color { return asset.RGB(1, 0, 0) })
	skyOf := func(device *Device) color.NRGBA {
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{})
		scene.Spawn(components.Environment{Panorama: red})
		if err := scene.SetFrameGraph(framegraph.Sky()); err != nil {
			t.Fatal(err)
		}
		picture, err := Render(t.Context(), scene, &Options{Width: 8, Height: 8, Device: device})
		if err != nil {
			t.Fatal(err)
		}
		return picture.NRGBAAt(4, 4)
	}
	first := skyOf(device)

	// Nothing may change a panorama's pixels, so only an engine that blurs them afresh can notice this.
	pixels, _, _ := red.Pixels()
	for i := range pixels {
		pixels[i] = [3]float32{0, 1, 0}
	}
	got := [...]color.NRGBA{first, skyOf(device), skyOf(nil)}
	if want := [...]color.NRGBA{{R: 255, A: 255}, {R: 255, A: 255}, {G: 255, A: 255}}; got != want {
		t.Errorf("the skies are %v, want red twice on one device and green on another", got)
	}
}
