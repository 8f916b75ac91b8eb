package replay_test

import (
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
)

func TestACloudWithPointsThatAreNotFiniteIsAsItWas(t *testing.T) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(1, 2))
	mesh := testkit.Must(asset.AdoptMesh(shapes.DepthFrame(random, 150, 0.9)))
	scene.Spawn(components.Camera{}, components.At(0, 0, 3))
	scene.Spawn(components.Drawable{Mesh: mesh})
	scene.AddSystem(func(tick frontend.Tick) {
		if tick.Frame > 1 {
			testkit.OK(t, mesh.Edit(0, shapes.DepthFrame(random, 150, 0.9)))
		}
	})
	path, want := record(t, scene, 4, func(int) bool { return true })
	r, _ := open(t, path)
	for _, frame := range []int{4, 1, 2} {
		if got := testkit.Must(r.Image(t.Context(), frame, 0, 0)); dioramatest.Compare(got, want[frame], 0).Share > 0 || dioramatest.Compare(got, want[3], 3).Share < 0.05 {
			t.Errorf("frame %d differs from what was drawn, or hardly from frame 3", frame)
		}
	}
}
