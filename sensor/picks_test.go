package sensor_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

var calibrated = components.Intrinsics{Width: 96, Height: 64, FX: 110, FY: 80, CX: 30.25, CY: 40.5}

// boxes returns a scene of boxes around a point, some mirrored, some blended and some instances, with its camera.
func boxes(seed uint64, origin mgl64.Vec3, lens components.Camera) (*frontend.Scene, ecs.Entity) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(seed, 7))
	vector := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	root, box := scene.Spawn(components.Name("root"), components.At(origin.Elem())), asset.Box(1, 1, 1)
	materials := []*asset.Material{stage.Lambert(), asset.NewMaterial(asset.MaterialOptions{Color: stage.Red.WithAlpha(0.3), AlphaMode: asset.Blend})}
	for i := range 24 {
		at := stage.Turned(components.At(vector().Mul(2).Elem()), random.Float64()*6, random.Float64()*6, 0).Scaled(1, 1.5, float64(1-2*(i%2)))
		e := scene.SpawnChild(root, components.Name(fmt.Sprint("box ", i)), at, components.Drawable{Mesh: box, Material: materials[i%3/2]})
		if i%8 == 0 {
			ecs.Set(scene.World(), e, components.Instances{Positions: []mgl64.Vec3{vector(), vector(), vector()}})
		}
	}
	scene.Spawn(components.DirectionalLight{Shadows: true})
	return scene, scene.SpawnChild(root, lens, components.LookAt(vector().Normalize().Mul(10), mgl64.Vec3{}))
}

func TestPicturesAgreeWithPicksThroughAnyLens(t *testing.T) {
	small := calibrated
	small.FX, small.FY = 11, 8
	for seed, lens := range []components.Camera{
		{}, {Orthographic: true}, components.Camera{}.WithIntrinsics(calibrated), components.Camera{Orthographic: true}.WithIntrinsics(small),
	} {
		for _, origin := range []mgl64.Vec3{{}, {6e6, 1e5, -2e6}} {
			scene, _ := boxes(uint64(seed), origin, lens)
			if seen := expectPicks(t, scene, take(t, scene, 96, 64), leeway{}); seen < 10 {
				t.Errorf("only %d objects are seen through %+v", seen, lens)
			}
		}
	}
}

func TestPicturesAgreeWithPicksInAnyFrameGraph(t *testing.T) {
	forward, corner := framegraph.Forward(), framegraph.Rect{X: 0.6, Y: 0.1, Width: 0.3, Height: 0.5}
	for name, graph := range map[string]func(other ecs.Entity) framegraph.Node{
		"four samples": func(ecs.Entity) framegraph.Node { return framegraph.Antialias(forward) },
		"occlusion": func(ecs.Entity) framegraph.Node {
			return framegraph.AmbientOcclusion(framegraph.AmbientOcclusionOptions{}, forward)
		},
		"HDR": func(ecs.Entity) framegraph.Node {
			return framegraph.Clear(stage.Blue, framegraph.HDR(framegraph.HDROptions{}, forward))
		},
		"side by side": func(other ecs.Entity) framegraph.Node {
			return framegraph.Group(framegraph.Viewport(stage.LeftHalf, forward), framegraph.Viewport(stage.RightHalf, framegraph.Camera(other, forward)))
		},
		"inset": func(other ecs.Entity) framegraph.Node {
			return framegraph.Group(framegraph.HDR(framegraph.HDROptions{}, forward), framegraph.Viewport(corner, framegraph.Clear(stage.Blue, framegraph.Camera(other, forward))))
		},
		"not picked": func(other ecs.Entity) framegraph.Node {
			return framegraph.Group(forward, framegraph.NoPicking(framegraph.Camera(other, forward)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := boxes(9, mgl64.Vec3{}, components.Camera{})
			stage.SetGraph(t, scene, graph(scene.Spawn(components.Camera{}, components.At(0, 0, 12))))
			expectPicks(t, scene, take(t, scene, 96, 64), leeway{})
		})
	}
}
