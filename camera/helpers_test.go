package camera_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

type vec = mgl64.Vec3

const frame = time.Second / 50

var cube = components.Drawable{Mesh: asset.Box(1, 1, 1), Material: stage.Unlit(stage.Red)}

// set is a scene with a camera, in an engine of 200×100 pixels that has no GPU.
type set struct {
	*frontend.Scene
	t      testing.TB
	engine *diorama.Engine
	camera ecs.Entity
	// endings are what done has been given.
	endings []error
}

func newSet(t testing.TB, camera ...any) *set {
	s := &set{Scene: frontend.NewScene(), t: t}
	s.camera = s.Spawn(components.Camera{})
	s.World().Add(s.camera, camera...)
	s.engine = stage.NewEngine(t, s.Scene, diorama.Options{Width: 200, Height: 100, NoGPU: true})
	return s
}

func (s *set) done(err error) { s.endings = append(s.endings, err) }

func (s *set) give(component any) { s.World().Add(s.camera, component) }

func (s *set) run(steps int, each time.Duration) {
	for range steps {
		testkit.OK(s.t, s.engine.Step(s.t.Context(), each))
	}
}

func (s *set) eye() vec { return s.WorldPosition(s.camera) }

func (s *set) front() vec { return s.WorldMatrix(s.camera).Col(2).Vec3().Normalize().Mul(-1) }

func (s *set) right() vec { return s.front().Cross(s.WorldMatrix(s.camera).Col(1).Vec3()).Normalize() }

// drag moves the pointer by some pixels with a button down.
func (s *set) drag(button frontend.Key, x, y float64) {
	for _, e := range []frontend.Event{stage.PointAt(100, 50), {Kind: frontend.Press, Key: button}, stage.PointAt(100+x, 50+y), {Kind: frontend.Release, Key: button}} {
		s.HandleEvent(e)
	}
}

func (s *set) expectLooksAt(point vec) {
	s.t.Helper()
	expectNear(s.t, "the front", s.front(), point.Sub(s.eye()).Normalize(), 1e-6)
}

func (s *set) expectEndings(want ...error) {
	s.t.Helper()
	if fmt.Sprint(s.endings) != fmt.Sprint(want) {
		s.t.Errorf("Done was given %v, want %v", s.endings, want)
	}
}

// expectAsleep checks that time alone changes nothing, and that the engine knows it.
func (s *set) expectAsleep() {
	s.t.Helper()
	s.run(1, frame)
	testkit.OK(s.t, s.engine.Flush(s.t.Context()))
	if arbiter.Inside(s.Scene).Scene.Active || s.engine.Stats().Changes != 0 {
		s.t.Errorf("the scene is still awake, and made %d changes", s.engine.Stats().Changes)
	}
}

// reach returns how far some points are from the middle of a view, as shares of the way to its edges.
func reach(t testing.TB, view frontend.View, points []vec) (low, high mgl64.Vec2) {
	t.Helper()
	width, height := view.Size()
	low, high = mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}
	for _, p := range points {
		pixel, _, seen := view.Project(p)
		if !seen {
			t.Fatalf("%v is out of sight, at %v", p, pixel)
		}
		for axis, share := range [...]float64{2*pixel.X()/float64(width) - 1, 2*pixel.Y()/float64(height) - 1} {
			low[axis], high[axis] = min(low[axis], share), max(high[axis], share)
		}
	}
	return low, high
}

func expectNear(t testing.TB, what string, got, want vec, within float64) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 1))} }

func (d dice) vec(size float64) vec {
	return vec{d.NormFloat64(), d.NormFloat64(), d.NormFloat64()}.Mul(size)
}

// place is turned and unevenly scaled.
func (d dice) place(size float64) components.Transform {
	return stage.Turned(components.At(d.vec(size).Elem()).Scaled(0.5+d.Float64(), 0.5+d.Float64(), 0.5+d.Float64()), 6*d.Float64(), 6*d.Float64(), 6*d.Float64())
}

// view is the last, since shadow maps come first.
func (s *set) view() frontend.View {
	views := s.Views()
	return views[len(views)-1]
}
