package studio_test

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

func boxModel(zUp bool) *model.Model {
	far := components.At(6e6, 0, 0)
	return &model.Model{ZUp: zUp, Roots: []*model.Node{{Transform: &far, Drawables: []components.Drawable{{Mesh: asset.Box(1, 1, 4)}}}}}
}

func TestAModelStandsUprightAndFillsThePicture(t *testing.T) {
	for _, zUp := range []bool{false, true} {
		scene, err := studio.NewScene(boxModel(zUp), &studio.Options{NoGround: true})
		if err != nil {
			t.Fatal(err)
		}
		picture := dioramatest.Render(t, scene, &diorama.Options{Width: 100, Height: 100})
		seen := testkit.Extent(picture, func(c color.NRGBA) bool { return c.A > 0 })
		longer, off := max(seen.Dx(), seen.Dy()), seen.Min.Add(seen.Max).Sub(image.Pt(100, 100))
		if longer < 85 || longer > 90 || seen.Dy() > seen.Dx() != zUp || !off.In(image.Rect(-2, -2, 3, 3)) || picture.NRGBAAt(50, 50).R < 100 {
			t.Errorf("with ZUp %v it covers %v, and its middle is %v", zUp, seen, picture.NRGBAAt(50, 50))
		}
	}
	if _, err := studio.NewScene(&model.Model{}, nil); err == nil {
		t.Error("an empty model was framed")
	}
}

func TestAScanIsGivenItsTrueShape(t *testing.T) {
	m := boxModel(true)
	m.Survey = &model.Survey{MapUnit: 1, HeightUnit: 0.05}
	scene, err := studio.NewScene(m, &studio.Options{NoGround: true})
	if err != nil {
		t.Fatal(err)
	}
	picture := dioramatest.Render(t, scene, &diorama.Options{Width: 100, Height: 100})
	if seen := testkit.Extent(picture, func(c color.NRGBA) bool { return c.A > 0 }); seen.Dy() > seen.Dx() {
		t.Errorf("a slab covers %v", seen)
	}
}

func TestFrameCopesWithNoPointsAndBadOnes(t *testing.T) {
	middle, cube := mgl64.Vec3{5, 5, 5}, []mgl64.Vec3{{-1, -1, -1}, {1, 1, 1}}
	for from, want := range map[mgl64.Vec3]mgl64.Vec3{{}: {5, 5, 6}, {2, 0, 0}: {7, 5, 5}} {
		if eye, target := studio.Frame(slices.Values(cube[:0]), &studio.FrameOptions{Target: &middle, From: from}); eye != want || target != middle {
			t.Errorf("with no points, from %v, it looks from %v at %v", from, eye, target)
		}
	}
	want, _ := studio.Frame(slices.Values(cube), nil)
	if got, _ := studio.Frame(slices.Values(append(cube, mgl64.Vec3{math.NaN()}, mgl64.Vec3{math.Inf(1)})), nil); got != want {
		t.Errorf("points that are not finite move the eye from %v to %v", want, got)
	}
	if _, err := studio.NewScene(&model.Model{}, &studio.Options{FrameOptions: studio.FrameOptions{FOV: 35}}); err == nil || !strings.Contains(err.Error(), "radians") {
		t.Errorf("an FOV in degrees gives %v", err)
	}
}

func TestBadOptionsAndSubjectsAreErrors(t *testing.T) {
	box, nan := studio.Subject{Model: boxModel(false)}, math.NaN()
	for phrase, o := range map[string]studio.Options{
		"Eye is [NaN": {Eye: &mgl64.Vec3{nan}}, "Sun is [+Inf": {Sun: mgl64.Vec3{math.Inf(1)}}, "Lux is -1": {Lux: new(float32(-1))},
		"Near is -1": {Near: -1}, "Far is 1": {Near: 2, Far: 1}, "Width is 5": {Width: 5}, "Exposure is NaN": {Exposure: float32(nan)},
		"Crease is 30": {Crease: new(30.0)}, "Detail is -1": {Detail: new(-1.0)}, "PointSize is 65": {PointSize: 65},
		"PointBudget is -1": {PointBudget: -1}, "Time is NaN": {Time: nan}, "Turntable is NaN": {Turntable: nan}, "FPS is -1": {FPS: -1},
		"with a Panorama": {Sky: true, Panorama: studio.Environment().Panorama}, "no lights of its own": {OwnLights: true},
		"not a node": {Camera: box.Model.Roots[0]}, "cannot go with": {Camera: &model.Node{}, Turntable: 1},
		"eye is at the target": {Eye: &mgl64.Vec3{6e6, 0, 0}},
	} {
		_, err := studio.New(&o, box)
		testkit.ExpectError(t, err, phrase)
	}
	for phrase, subjects := range map[string][]studio.Subject{
		"nothing to draw": nil, "either a Model or a Spawn": {box, {}}, "named constants": {{Model: box.Model, Kind: 9}},
		"Clip needs a Model": {{Spawn: (*frontend.Scene).Spawn, Clip: &model.Clip{}}},
	} {
		_, err := studio.New(nil, subjects...)
		testkit.ExpectError(t, err, phrase)
	}
}

func build(t *testing.T, o studio.Options, subjects ...studio.Subject) *studio.Studio {
	t.Helper()
	s, err := studio.New(&o, subjects...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func shape(mesh *asset.Mesh) studio.Subject {
	return studio.Subject{Model: &model.Model{Roots: []*model.Node{{Name: "shape", Drawables: []components.Drawable{{Mesh: mesh}}}}}}
}

// moving is a cube that a clip takes to each height in turn, a second apart.
func moving(t *testing.T, heights ...float64) studio.Subject {
	var times []float64
	var places []mgl64.Vec3
	for i, y := range heights {
		times, places = append(times, float64(i)), append(places, mgl64.Vec3{0, y, 0})
	}
	cube := shape(asset.Box(1, 1, 1))
	var err error
	cube.Clip, err = model.NewClip("", model.PositionTrack("shape", times, places...))
	testkit.OK(t, err)
	return cube
}

func TestAStudioGivesItsPartsAndTakesThemAway(t *testing.T) {
	other := studio.Subject{Spawn: (*frontend.Scene).Spawn, Outline: []mgl64.Vec3{{0, 0, 3}}, Up: studio.ZUp}
	plan, err := studio.Prepare(&studio.Options{Exposure: 2, Turntable: 1}, shape(asset.Box(2, 2, 2)), other)
	testkit.OK(t, err)
	scene := frontend.NewScene()
	s, err := plan.Build(scene)
	testkit.OK(t, err)
	if s.Bounds.Min.Sub(mgl64.Vec3{-1, -1, -1}).Len()+s.Bounds.Max.Sub(mgl64.Vec3{1, 3, 1}).Len() > 1e-9 {
		t.Errorf("its bounds are %v", s.Bounds)
	}
	if lens, _ := ecs.Lookup[components.Camera](scene.World(), s.Camera); lens.Exposure != 2 || !ecs.Has[frontend.Orbit](scene.World(), s.Camera) {
		t.Errorf("its camera is %+v, or has no Orbit", lens)
	}
	if children := slices.Collect(scene.Children(s.Root)); len(children) != 2 || !slices.Equal(children, s.Subjects) {
		t.Errorf("its root has %v, and its subjects are %v", children, s.Subjects)
	}
	s.Destroy()
	if scene.Update(time.Second); scene.World().Len() != 0 {
		t.Errorf("%d entities are left", scene.World().Len())
	}
}

func TestClipsAndTheTurntableKeepTime(t *testing.T) {
	for name, c := range map[string]struct {
		options       studio.Options
		height, turns float64
	}{
		"a still":   {studio.Options{Time: 0.25}, 1, 0},
		"real time": {studio.Options{Time: 0.25, Play: true, Turntable: 1}, 1.8, 0.2},
		"a video":   {studio.Options{Time: 0.25, Play: true, Turntable: 1, FPS: 4}, 2, 0.25},
	} {
		c.options.Target = &mgl64.Vec3{}
		s := build(t, c.options, moving(t, 0, 4))
		want := mgl64.Rotate3DY(-2 * math.Pi * c.turns).Mul3x1(s.Scene.WorldPosition(s.Camera))
		s.Scene.Update(time.Second / 10)
		s.Scene.Update(time.Second / 10)
		cube, _ := s.Scene.Find("shape")
		if height, eye := s.Scene.WorldPosition(cube).Y(), s.Scene.WorldPosition(s.Camera); math.Abs(height-c.height) > 1e-9 || eye.Sub(want).Len() > 1e-9 {
			t.Errorf("in %s the cube is at %v and the eye at %v, want %v and %v", name, height, eye, c.height, want)
		}
	}
}

func TestItLooksThroughTheCameraThatItIsGiven(t *testing.T) {
	var subjects []studio.Subject
	var cameras []*model.Node
	for i := range 2 {
		inner := &model.Node{Transform: new(components.At(0, 1, 0)), Camera: &components.Camera{FOV: 0.5}}
		outer := &model.Node{Transform: new(components.At(float64(i), 0, 9)), Camera: &components.Camera{FOV: 1}, Children: []*model.Node{inner}}
		subjects, cameras = append(subjects, shape(asset.Box(1, 1, 1))), append(cameras, outer, inner)
		subjects[i].Model.Roots = append(subjects[i].Model.Roots, outer)
	}
	for i, node := range cameras {
		s := build(t, studio.Options{Camera: node, Exposure: 1}, subjects...)
		lens, _ := ecs.Lookup[components.Camera](s.Scene.World(), s.Camera)
		if eye := s.Scene.WorldPosition(s.Camera); eye != (mgl64.Vec3{float64(i / 2), float64(i % 2), 9}) || lens.FOV != node.Camera.FOV || lens.Exposure != 1 {
			t.Errorf("camera %d is %+v, at %v", i, lens, eye)
		}
	}
}
