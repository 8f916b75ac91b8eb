package camera_test

import (
	"context"
	"errors"
	"image"
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/overlay"
	"github.com/diorama3d/diorama/studio"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func expectTight(t *testing.T, view frontend.View, points []vec, fill float64) {
	t.Helper()
	low, high := reach(t, view, points)
	if size := high.Sub(low).Mul(0.5); math.Abs(max(size.X(), size.Y())-fill) > 0.005 || low.Add(high).Len() > 0.03 {
		t.Errorf("it reaches from %v to %v, want %v of the view, in the middle", low, high, fill)
	}
}

func TestAnyLensFramesTightlyFromAnywhere(t *testing.T) {
	for seed := range uint64(60) {
		d := newDice(seed)
		lens := components.Camera{FOV: 0.2 + d.Float64(), Orthographic: seed%3 == 0}
		if seed%2 == 0 {
			lens.Shift, lens.PixelAspect = d.vec(0.2).Vec2(), 0.5+d.Float64()
		}
		s := newSet(t, lens, d.place(9))
		stage.SetGraph(t, s.Scene, framegraph.Viewport(framegraph.Rect{Width: 0.2 + 0.8*d.Float64(), Height: 0.3 + 0.7*d.Float64()}, framegraph.Opaque()))
		s.SetParent(s.camera, s.Spawn(d.place(9)))
		s.Spawn(cube, components.At(99, 0, 0))
		root, fill := s.SpawnChild(s.Spawn(d.place(6e6)), d.place(3)), 0.5+0.45*d.Float64()
		var points []vec
		for range 4 {
			world := s.WorldMatrix(s.SpawnChild(root, cube, d.place(2)))
			for _, p := range studio.Corners(asset.Bounds{Min: vec{-0.5, -0.5, -0.5}, Max: vec{0.5, 0.5, 0.5}}) {
				points = append(points, mgl64.TransformCoordinate(p, world))
			}
		}
		front := s.front()
		s.give(camera.Frame{Entity: root, Fill: fill, Done: s.done})
		s.run(1, 0)
		expectTight(t, s.view(), points, fill)
		expectNear(t, "the front", s.front(), front, 1e-9)
		s.expectEndings(nil)
		s.expectAsleep()
	}
}

func TestEveryCopyIsFramedByItsVertices(t *testing.T) {
	for seed := range uint64(12) {
		s, d := newSet(t), newDice(seed)
		mesh, in := asset.Cone(1, 3, 12), components.Instances{}
		for range 1 + seed*seed*10 {
			place := d.place(9)
			in.Positions, in.Rotations, in.Scales = append(in.Positions, place.Position), append(in.Rotations, place.Rotation), append(in.Scales, place.Scale)
		}
		group, between, own := s.Spawn(d.place(6e6), in), d.place(2), d.place(2)
		part := s.SpawnChild(s.SpawnChild(group, between), own, components.Drawable{Mesh: mesh})
		framed := part
		if seed%2 == 0 {
			framed = group
		} else {
			s.SpawnChild(group, cube, components.At(50, 0, 0))
		}
		var points []vec
		g, _ := mesh.Geometry()
		for i := range in.Positions {
			copied := components.Transform{Position: in.Positions[i], Rotation: in.Rotations[i], Scale: in.Scales[i]}
			world := s.WorldMatrix(group).Mul4(copied.Matrix()).Mul4(between.Matrix()).Mul4(own.Matrix())
			for p := range g.Corners() {
				points = append(points, mgl64.TransformCoordinate(affine.Widen(p), world))
			}
		}
		s.give(camera.Frame{Entity: framed, From: d.vec(1)})
		s.run(1, 0)
		expectTight(t, s.view(), points, 0.88)
	}
}

func TestEachPoseOfAMeshIsFramed(t *testing.T) {
	s := newSet(t)
	mesh := testkit.Must(asset.AdoptMesh(asset.Geometry{
		Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {99, 0, 0}}, Indices: []uint32{0, 1, 2},
		Targets: []asset.MorphTarget{{Positions: []mgl32.Vec3{{}, {}, {0, 1, 0}, {}}}},
	}))
	s.Spawn(components.Drawable{Mesh: mesh})
	s.Spawn(components.Drawable{Mesh: mesh}, components.Morph{Weights: []float32{6}}, components.Instances{Positions: []vec{{2, 0, 0}, {4, 1, 0}}})
	s.give(camera.Frame{From: vec{0, 0, 1}})
	s.run(1, 0)
	expectTight(t, s.view(), []vec{{0, 0, 0}, {5, 1, 0}, {4, 8, 0}}, 0.88)
}

func TestWhatIsDrawnIsFramedInTheFirstPicture(t *testing.T) {
	red, pane := stage.Unlit(stage.Red), testkit.Must(asset.NewMesh(stage.Pane(1)))
	subjects := map[string]func(*frontend.Scene){
		"instances": func(s *frontend.Scene) {
			s.SpawnChild(s.Spawn(components.Instances{Positions: []vec{{5, 0, 0}, {9, 3, 0}}}), components.Drawable{Mesh: pane, Material: red})
		},
		"so many that their boxes are taken": func(s *frontend.Scene) {
			in := components.Instances{Positions: make([]vec, 900), Scales: make([]vec, 900)}
			in.Positions[1], in.Scales[0], in.Scales[1] = vec{1, 1, 0}, vec{1, 1, 0.01}, vec{1, 1, 0.01}
			s.Spawn(components.Drawable{Mesh: asset.Sphere(1, 64), Material: red}, in)
		},
		"a lazy mesh": func(s *frontend.Scene) {
			s.Spawn(components.Drawable{Mesh: asset.LazyMesh("pane", func(context.Context) (asset.Geometry, error) { return stage.Pane(40), nil }), Material: red})
		},
		"a pose": func(s *frontend.Scene) {
			joints := []ecs.Entity{s.Spawn(components.At(7, 0, 0)), s.Spawn(components.At(7, 1, 0))}
			s.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(stage.SkinnedSquare(1))), Material: red}, components.Skin{Joints: joints, InverseBinds: stage.Identities(2)})
		},
		"among what does not count": func(s *frontend.Scene) {
			s.Spawn(components.Drawable{Mesh: pane, Material: red})
			s.Spawn(cube, components.At(30, 0, 0), components.Hidden{})
			s.Spawn(stage.Made(asset.Box(90, 0.1, 90), asset.MaterialOptions{Shading: asset.ShadowOnly}), components.At(0, -9, 0))
			s.SpawnChild(s.Spawn(components.Camera{}), cube, components.At(0, 70, 0))
			s.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{float32(math.NaN())}}}))})
		},
	}
	for name, add := range subjects {
		scene := frontend.NewScene()
		stage.SetGraph(t, scene, framegraph.Clear(stage.Black, framegraph.Opaque()))
		scene.Spawn(components.Camera{}, camera.Frame{From: vec{0, 0, 1}, Fill: 0.75})
		add(scene)
		scene.Update(time.Second) // There is no engine yet.
		got := stage.Extent(stage.RenderSized(t, scene, 160, 64), stage.Red)
		if middle := got.Min.Add(got.Max); got.Dy() < 46 || got.Dy() > 49 || !middle.In(image.Rect(158, 62, 163, 67)) {
			t.Errorf("%s: it covers %v", name, got)
		}
	}
}

func TestAPictureBetweenUpdatesIsFramedAndItsLabelsKnow(t *testing.T) {
	scene, eye := stage.New(t)
	far := scene.Spawn(cube, components.At(50, 0, 0), overlay.Label{Text: "x", Style: overlay.Style{Background: stage.Green}})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	ecs.Set(scene.World(), eye, camera.Frame{Entity: far, Fill: 1})
	if img := stage.Image(t, engine); stage.Extent(img, stage.Red) != img.Rect || stage.Extent(img, stage.Green).Empty() {
		t.Errorf("the cube covers %v, and its label %v", stage.Extent(img, stage.Red), stage.Extent(img, stage.Green))
	}
}

func TestACameraThatDrawsIntoATargetOrAWindowIsFramedForThat(t *testing.T) {
	for _, graph := range []framegraph.Node{
		framegraph.Target(framegraph.TargetOptions{Name: "tall", Width: 16, Height: 64}, framegraph.Opaque()),
		framegraph.Window(framegraph.WindowOptions{Name: "tall", Width: 100, Height: 400}, framegraph.Opaque()),
	} {
		s := newSet(t, components.Camera{Orthographic: true}, camera.Frame{Box: asset.Bounds{Max: vec{8, 1, 1}}, From: vec{0, 0, 1}, Fill: 1})
		stage.SetGraph(t, s.Scene, graph)
		s.run(1, 0)
		if got := ecs.Get[components.Camera](s.World(), s.camera).Height; math.Abs(got-32) > 1e-9 {
			t.Errorf("its Height is %v, want 32", got)
		}
	}
}

func TestTerrainIsFramedByItsExtent(t *testing.T) {
	land := testkit.Must(terrain.New(t.Context(), terrain.Options{Seed: 1, Size: 3000}))
	s := newSet(t, camera.Frame{})
	land.Spawn(s.Scene)
	s.run(1, 0)
	expectTight(t, s.view(), studio.Corners(land.Bounds()), 0.88)
	if s.front().Y() > -0.3 || math.Abs(s.right().Y()) > 1e-9 {
		t.Errorf("a camera that was never placed looks along %v, with its right at %v", s.front(), s.right())
	}

	s = newSet(t, camera.Frame{})
	s.Spawn(components.At(5, 0, 0), components.Extent{Bounds: asset.Bounds{Min: vec{-9, -9, -9}, Max: vec{9, 9, 9}}, Core: 8})
	s.run(1, 0)
	if got, want := s.eye().Sub(vec{5, 0, 0}).Len(), 9/math.Sin(math.Atan(0.88*math.Tan(math.Pi/8))); math.Abs(got/want-1) > 0.005 {
		t.Errorf("a planet is seen from %v away, want %v", got, want)
	}
}

func TestAPointIsCentredAndANearPlaneKeptClear(t *testing.T) {
	s := newSet(t, components.Camera{Near: 20}, components.At(0, 0, 5), frontend.Orbit{Target: vec{0, 0, 1}})
	s.give(camera.Frame{Entity: s.Spawn(components.At(3, 2, 1))})
	s.run(1, 0)
	expectNear(t, "the eye", s.eye(), vec{3, 2, 5}, 1e-9)
	s.give(camera.Frame{Entity: s.Spawn(cube)})
	s.run(1, 0)
	reach(t, s.view(), []vec{{0.5, 0.5, 0.5}})
}

func TestWrongInputLeavesTheCameraAndSaysWhy(t *testing.T) {
	s, nan := newSet(t, components.At(1, 2, 3)), math.NaN()
	dead, carried, two := s.Spawn(), s.SpawnChild(s.camera), []vec{{}, {1, 0, 0}}
	s.Destroy(dead)
	broken := s.Spawn(components.Hidden{}, components.Drawable{Mesh: asset.LazyMesh("gone", func(context.Context) (asset.Geometry, error) { return asset.Geometry{}, errors.New("no such file") })})
	expect := func(component any, phrase string) {
		t.Helper()
		s.endings = nil
		s.give(component)
		s.Update(frame)
		if len(s.endings) != 1 || s.eye() != (vec{1, 2, 3}) || len(s.World().Components(s.camera)) > 3 {
			t.Fatalf("%+v ended with %v, at %v", component, s.endings, s.eye())
		}
		testkit.ExpectError(t, s.endings[0], phrase)
	}
	expect(camera.Frame{Done: s.done}, "nothing to frame")
	expect(camera.Frame{Entity: dead, Done: s.done}, "not alive")
	expect(camera.Frame{Box: asset.EmptyBounds(), Done: s.done}, "empty")
	expect(camera.Frame{Box: asset.Bounds{Max: vec{1, nan, 1}}, Done: s.done}, "not finite")
	expect(camera.Frame{Fill: -1, Done: s.done}, "Fill")
	expect(camera.Frame{From: vec{nan}, Done: s.done}, "finite")
	expect(camera.FlyTo{Done: s.done}, "apart")
	expect(camera.FlyTo{Eye: vec{1}, Seconds: math.Inf(1), Done: s.done}, "finite")
	expect(camera.Follow{Done: s.done}, "not alive")
	expect(camera.Follow{Entity: carried, Done: s.done}, "moves with the camera")
	expect(camera.Follow{Entity: broken, Lag: nan, Done: s.done}, "Lag")
	expect(camera.Path{Done: s.done}, "from 2")
	expect(camera.Path{Points: two, Times: []float64{0, 1}, Loop: true, Done: s.done}, "3 Times")
	expect(camera.Path{Points: two, Times: []float64{1, 1}, Done: s.done}, "rise")
	expect(camera.Path{Points: two, Targets: make([]vec, 3), Done: s.done}, "2 Targets")
	expect(camera.Path{Points: []vec{{}, {nan}}, Done: s.done}, "finite")
	expect(camera.Path{Points: two, Entity: dead, Done: s.done}, "alive")
	s.SetHidden(broken, false)
	expect(camera.Frame{Done: s.done}, "no such file")
	s.give(components.Camera{FOV: 4})
	expect(camera.Frame{Done: s.done}, "lens")
	s.SetParent(s.camera, s.Spawn(components.At(1, 2, 3).Scaled(1, 0, 1)))
	s.give(components.At(0, 0, 0))
	s.endings = nil
	s.give(camera.FlyTo{Eye: vec{9}, Done: s.done})
	s.Update(frame)
	testkit.ExpectError(t, errors.Join(s.endings...), "no finite place")
}
