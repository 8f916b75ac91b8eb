package sensor_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/studio"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl32"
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

func TestCutSolidsHaveCapsAndAidsAreLeftOut(t *testing.T) {
	scene, _ := boxes(3, mgl64.Vec3{}, components.Camera{})
	root, _ := scene.Find("root")
	engine := stage.NewEngine(t, scene, diorama.Options{Width: 96, Height: 64})
	whole := takeFrom(t, engine)
	ecs.Set(scene.World(), root, components.Edges{Thickness: 3})
	ecs.Set(scene.World(), root, components.Outline{})
	scene.Spawn(components.Grid{})
	expectSame(t, "with edges, an outline and a grid", takeFrom(t, engine), whole, 0)

	ecs.Set(scene.World(), root, components.Edges{Wireframe: true})
	expectSame(t, "as wireframes", takeFrom(t, engine), whole, 0)
	ecs.Remove[components.Edges](scene.World(), root)

	eye := whole.Views[0].Pose.Col(3).Vec3()
	ecs.Set(scene.World(), root, components.ClipPlane(mgl64.Vec3{}, eye))
	cut, onPlane := takeFrom(t, engine), 0
	expectPicks(t, scene, cut, leeway{share: 0.002})
	for _, depth := range cut.Depth {
		if depth != 0 && depth < 9.99 {
			t.Fatalf("something is %v ahead, where all is cut away", depth)
		} else if depth != 0 && depth < 10.01 {
			onPlane++
		}
	}
	if onPlane < 50 {
		t.Errorf("only %d pixels are on caps", onPlane)
	}
}

func TestParticlesAreNumberedAsInPicks(t *testing.T) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.At(0, 0, 6))
	scene.Spawn(components.Drawable{Mesh: asset.Box(0.4, 0.4, 0.4)}, components.Emitter{Rate: 40, Spread: 2, EndSize: 1})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	testkit.OK(t, engine.Step(t.Context(), 3*time.Second))
	p := takeFrom(t, engine)
	if seen := expectPicks(t, scene, p, leeway{}); seen < 10 || p.Objects[0].Instance < 40 {
		t.Errorf("the objects are %+v", p.Objects)
	}
}

func TestPosedAndSimplifiedMeshesAgreeWithPicks(t *testing.T) {
	scene, _ := stage.New(t)
	root := scene.Spawn(components.At(-0.8, -0.8, 0).Scaled(3, 3, 3))
	joints := []ecs.Entity{scene.SpawnChild(root), scene.SpawnChild(root, components.At(0, 0.2, 0.3))}
	skinned, morphed := stage.SkinnedSquare(1), stage.Square()
	skinned.Joints[0] = [4]uint16{}
	morphed.Targets = []asset.MorphTarget{{Positions: []mgl32.Vec3{{}, {0.1, 0, 0.2}, {}, {}}}}
	scene.SpawnChild(root, components.Drawable{Mesh: testkit.Must(asset.NewMesh(skinned))}, components.Skin{Joints: joints, InverseBinds: stage.Identities(2)})
	scene.SpawnChild(root, components.At(0.3, 0, 0), components.Drawable{Mesh: testkit.Must(asset.NewMesh(morphed))}, components.Morph{Weights: []float32{0.7}})
	if seen := expectPicks(t, scene, take(t, scene, 64, 64), leeway{}); seen != 2 {
		t.Errorf("%d objects are seen", seen)
	}

	scene, _ = stage.New(t)
	scene.Spawn(components.Drawable{Mesh: asset.Sphere(0.8, 128)})
	stage.SetGraph(t, scene, framegraph.Default())
	engine := stage.NewEngine(t, scene, diorama.Options{})
	// A level may be 0.3 pixels off, which is a hundredth of a metre.
	expectPicks(t, scene, takeFrom(t, engine), leeway{share: 0.01, degrees: 4, depth: 0.001})
	if engine.Stats().Simplified != 1 {
		t.Error("the sphere was not simplified")
	}
}

func TestTerrainAgreesWithPicks(t *testing.T) {
	scene := frontend.NewScene()
	ground := testkit.Must(terrain.New(t.Context(), terrain.Options{Size: 4000, Seed: 3, Relief: 150, Roughness: 0.05})).Spawn(scene)
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 900, 1200}, mgl64.Vec3{}))
	p := take(t, scene, 48, 32)
	if expectPicks(t, scene, p, leeway{share: 0.01, degrees: 15, depth: 0.005}) != 1 || p.Objects[0].Entity != ground {
		t.Errorf("the objects are %+v", p.Objects)
	}
}

func TestRealModelsAgreeWithPicks(t *testing.T) {
	for _, file := range []string{"CesiumMilkTruck/*.glb", "Fox/*.glb", "CesiumMan/*.gl*", "SimpleInstancing/*.gl*", "AnimatedMorphCube/*.gl*", "NegativeScaleTest/*.gl*"} {
		t.Run(filepath.Dir(file), func(t *testing.T) {
			m := testkit.Must(formats.Load(t.Context(), testkit.Must(filepath.Glob(filepath.Join(testkit.Corpus(t), "models/gltf", file)))[0], nil))
			subject := studio.Subject{Model: m}
			if len(m.Clips) > 0 {
				subject.Clip = m.Clips[0]
			}
			s := testkit.Must(studio.New(&studio.Options{Width: 96, Height: 96, Time: 0.4, Detail: new(0.0), Plain: true}, subject))
			// A pick has the flat triangle's normal, and a picture the smooth one.
			expectPicks(t, s.Scene, take(t, s.Scene, 96, 96), leeway{share: 0.002, degrees: 60})
		})
	}
}
