package skins_test

import (
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/features/skins"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestThePosedMeshIsInItsSphereAndIsWhatRaysHit(t *testing.T) {
	mesh, err := asset.NewMesh(asset.Geometry{
		Positions: []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}}, Joints: [][4]uint16{{}, {1}, {0, 1}}, Weights: []mgl32.Vec4{{1}, {1}, {0.5, 0.5}},
		Targets: []asset.MorphTarget{{Positions: []mgl32.Vec3{{0, 0, 2}, {}, {}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	scene := frontend.NewScene()
	root, tip := scene.Spawn(components.At(100, 0, 0)), scene.Spawn(components.At(100, 0, 0))
	e := scene.Spawn(components.Drawable{Mesh: mesh}, components.Morph{Weights: []float32{0.5}},
		components.Skin{Joints: []ecs.Entity{root, tip}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}})
	m := backendtest.NewMirror(t, scene)
	f := skins.New(m.Tree, m.Shaders)
	for _, y := range []float32{0, 8} {
		ecs.Mut[components.Transform](scene.World(), tip).Position[1] = float64(y)
		m.Sync(backendtest.Hooks{Apply: f.Apply, Meshes: f.Meshes, Bounds: f.Bounds})
		posed := m.Tree.Modified(e.Index())
		origin, _ := posed.Pose.Origin()
		got := posed.Pose.Collider(m.Tree.Drawable(e.Index()).Mesh).Positions
		if want := []mgl32.Vec3{{0, 0, 1}, {1, y, 0}, {0, 1 + y/2, 0}}; !slices.Equal(got, want) || origin != (mgl64.Vec3{100, 0, 0}) {
			t.Errorf("the vertices are %v from %v, want %v", got, origin, want)
		}
		for _, p := range got {
			if off := origin.Add(affine.Widen(p)).Sub(posed.Center).Len(); off > posed.Radius || posed.Radius > 8 {
				t.Errorf("%v is %g from the middle of a sphere of radius %g", p, off, posed.Radius)
			}
		}
	}
}
