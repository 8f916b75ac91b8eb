package studio_test

import (
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
)

func TestSoak(t *testing.T) {
	frames := max(*testkit.SoakFrames/testkit.Laps, 8)
	options := &diorama.Options{Width: 64, Height: 36}
	ring := func(t *testing.T) *frontend.Scene {
		scene, err := studio.NewScene(&model.Model{Roots: []*model.Node{{Drawables: []components.Drawable{{Mesh: asset.Torus(1, 0.3, 16)}}}}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return scene
	}
	t.Run("a video", func(t *testing.T) {
		engine := dioramatest.NewEngine(t, ring(t), options)
		testkit.ExpectFlatMemory(t, func() {
			for _, err := range engine.Frames(t.Context(), frames, time.Second/60) {
				if err != nil {
					t.Fatal(err)
				}
			}
		})
	})
	t.Run("a server", func(t *testing.T) {
		device, err := diorama.OpenDevice(nil)
		if err != nil {
			t.Fatal(err)
		}
		options.Device = device
		lap := 0
		testkit.ExpectFlatMemory(t, func() {
			for i := range frames {
				// Some drivers keep something for each size that they have seen, so no size comes
				// twice. Each lap spans the whole range: larger pictures in later laps look like a leak.
				size := i*testkit.Laps + lap
				options.Width, options.Height = 40+size%50, 20+size/50
				if _, err := diorama.Render(t.Context(), ring(t), options); err != nil {
					t.Fatal(err)
				}
			}
			lap++
		})
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
}
