package cluster_test

import (
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
)

func TestACloudWithPointsThatAreNotFiniteReachesNodes(t *testing.T) {
	random, w := rand.New(rand.NewPCG(1, 2)), testkit.Must(wall.Grid(2, 1, 75, 150))
	mesh := testkit.Must(asset.AdoptMesh(shapes.DepthFrame(random, 150, 0.5)))
	scenes := [2]*frontend.Scene{frontend.NewScene(), frontend.NewScene()}
	for _, scene := range scenes {
		scene.Spawn(components.Camera{Orthographic: true, Height: 2}, components.At(0, 0, 3))
		scene.Spawn(components.Drawable{Mesh: mesh})
	}
	r, single := start(t, scenes[0], w, master.Options{}), alone(t, scenes[1], w.Size())
	r.hostAll(node.Options{})
	for range 3 {
		r.step()
		want := pictureOf(t, single)
		if expectAlike(t, "the wall", pictureOf(t, r.Engine()), want); single.Stats().Points < 10_000 {
			t.Errorf("only %d points are drawn", single.Stats().Points)
		}
		testkit.OK(t, mesh.Edit(0, shapes.DepthFrame(random, 150, 0.5)))
	}
}
