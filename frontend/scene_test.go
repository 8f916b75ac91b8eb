package frontend_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func portOf(s *frontend.Scene) *arbiter.ScenePort { return &arbiter.Inside(s).Scene }

// filled checks a value that is spawned, and then set again in each way.
func filled[T any](t *testing.T, given, spawned, set T) {
	t.Helper()
	w := frontend.NewScene().World()
	e := w.Spawn(given)
	equal(t, "spawned", ecs.Get[T](w, e), spawned)
	for way, write := range map[string]func(){
		"Set":      func() { ecs.Set(w, e, given) },
		"Map.Set":  func() { ecs.NewMap[T](w).Set(e, given) },
		"Map2.Set": func() { ecs.NewMap2[components.Name, T](w).Set(e, "", given) },
		"Add":      func() { w.Add(e, components.Hidden{}, given) },
	} {
		write()
		equal(t, way, ecs.Get[T](w, e), set)
	}
}

func filledAlike[T interface{ WithDefaults() T }](t *testing.T, given T) {
	t.Helper()
	filled(t, given, given.WithDefaults(), given.WithDefaults())
}

// staysZero checks a value whose one zero has a meaning once it has been spawned.
func staysZero[T interface{ WithDefaults() T }](t *testing.T, given T) {
	t.Helper()
	filled(t, given, given.WithDefaults(), given)
}

func TestSettingALiteralFillsItInAsSpawningDoes(t *testing.T) {
	red, white := asset.RGB(1, 0, 0), components.Tint(asset.White())
	filledAlike(t, components.Transform{Position: mgl64.Vec3{1, 2, 3}})
	lens := components.Camera{FOV: 1, Far: math.Inf(1), Height: 10} // Its Near is left open.
	filled(t, components.Camera{FOV: 1}, lens, lens)
	filledAlike(t, components.DirectionalLight{Color: red})
	filledAlike(t, components.PointLight{Range: 3})
	filledAlike(t, components.SpotLight{Color: red})
	filledAlike(t, components.AmbientLight{Sky: red})
	filledAlike(t, components.Environment{Strength: 2})
	filledAlike(t, components.Fog{Color: red})
	filledAlike(t, components.Emitter{Spread: 1})
	filled(t, components.Tint{}, white, white)
	filled(t, frontend.Fly{}, frontend.Fly{Speed: 10}, frontend.Fly{Speed: 10})

	staysZero(t, components.Transform{Rotation: mgl64.QuatIdent()})
	staysZero(t, components.DirectionalLight{Direction: mgl64.Vec3{1, 0, 0}, Color: red})
	staysZero(t, components.PointLight{Color: red})
	staysZero(t, components.SpotLight{Color: red, Outer: 1})
	staysZero(t, components.Environment{Panorama: components.Environment{}.WithDefaults().Panorama})

	s := frontend.NewScene()
	flat := components.Transform{Rotation: mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}, Scale: mgl64.Vec3{0, 1, 1}}
	sun := s.Spawn(components.DirectionalLight{}, flat)
	equal(t, "partly zero", ecs.Get[components.Transform](s.World(), sun), flat)
	equal(t, "placed sun", ecs.Get[components.DirectionalLight](s.World(), sun).Direction, mgl64.Vec3{0, 0, -1})
}

func TestInstantiate(t *testing.T) {
	a, b := components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.Drawable{Mesh: asset.Plane(1, 1)}
	shrunk := components.At(1, 0, 0).Scaled(0, 0, 0)
	m := &model.Model{Name: "car", Roots: []*model.Node{
		{Name: "body", Drawables: []components.Drawable{a, b}, Children: []*model.Node{{Name: "door", Drawables: []components.Drawable{b}}}},
		{Name: "spare", Transform: &shrunk},
	}}
	s := frontend.NewScene()
	w := s.World()
	var names []components.Name
	var drawables []components.Drawable
	all := slices.Collect(s.Subtree(s.Instantiate(m)))
	for _, e := range all {
		name, _ := ecs.Lookup[components.Name](w, e)
		drawable, _ := ecs.Lookup[components.Drawable](w, e)
		names, drawables = append(names, name), append(drawables, drawable)
	}
	equal(t, "names", names, []components.Name{"car", "body", "", "", "door", "spare"})
	equal(t, "shared drawables", slices.Equal(drawables, []components.Drawable{{}, {}, a, b, b, {}}), true)
	equal(t, "no transform", s.WorldMatrix(all[4]), mgl64.Ident4())
	equal(t, "zero scale", s.WorldMatrix(all[5]), mgl64.Mat4{12: 1, 15: 1})

	taxi := s.Instantiate(m, components.Name("taxi"), components.At(0, 5, 0))
	spare, _ := s.FindIn(taxi, "spare")
	equal(t, "given name", ecs.Get[components.Name](w, taxi), "taxi")
	equal(t, "given place", s.WorldPosition(spare), mgl64.Vec3{1, 5, 0})
}

func TestInvalidFrameGraphKeepsTheOld(t *testing.T) {
	s := frontend.NewScene()
	equal(t, "error", s.SetFrameGraph(framegraph.Opaque()), nil)
	equal(t, "refused", s.SetFrameGraph(framegraph.Antialias()) != nil, true)
	equal(t, "plan", portOf(s).Plan.Steps[0].Path, "Opaque")
	equal(t, "graph", s.FrameGraph().String(), "Opaque")
}

func TestTheFrameGraphCanBeReadAndWrapped(t *testing.T) {
	s := frontend.NewScene()
	equal(t, "default", s.FrameGraph().String(), framegraph.Default().String())
	equal(t, "error", s.SetFrameGraph(framegraph.Clear(asset.White(), framegraph.Opaque().Named("solids"), framegraph.Node{}, framegraph.Sky())), nil)
	equal(t, "error", s.SetOverlay("late", framegraph.Blended()), nil)
	equal(t, "error", s.SetFrameGraph(framegraph.Detail(2, s.FrameGraph())), nil)
	equal(t, "graph", s.FrameGraph().String(), "Detail\n  Clear\n    Opaque(\"solids\")\n    Sky")
	steps := portOf(s).Plan.Steps
	equal(t, "wrapped", fmt.Sprint(steps[1].Path, " ", steps[1].Detail), `Detail/Clear/Opaque("solids") 2`)
	equal(t, "steps, with the overlay's once", len(steps), 4)
}

func TestCapturesAreAnsweredOnceInOrder(t *testing.T) {
	s := frontend.NewScene()
	var log []string
	for _, name := range []string{"a", "b", "c"} {
		s.Capture(name, func(img *image.NRGBA, err error) { log = append(log, fmt.Sprintln(name, img != nil, err)) })
	}
	port := portOf(s)
	equal(t, "asked", port.Captures, []arbiter.Request{{Name: "a"}, {Name: "b"}, {Name: "c"}})
	port.Listener.Receive(arbiter.Feedback{Captures: []arbiter.Capture{{Image: &image.NRGBA{}}, {Failure: "no such node"}}})
	port.Listener.Detach()
	port.Listener.Detach()
	equal(t, "answers", log, []string{"a true <nil>\n", "b false no such node\n", "c false capture: the engine stopped before it drew the frame\n"})
	equal(t, "still asked", port.Captures, nil)
}
