package frontend_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

var (
	leftDown = frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft}
	leftUp   = frontend.Event{Kind: frontend.Release, Key: frontend.MouseLeft}
)

// desk is a group of two cards, under the pixels (16, 32) and (48, 32), that logs
// what the pointer does to it.
type desk struct {
	*frontend.Scene
	t                          *testing.T
	engine                     *diorama.Engine
	camera, group, left, right ecs.Entity
	log                        []string
	last                       frontend.PointerEvent
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t}
	d.Scene, d.camera = stage.New(t)
	d.World().Add(d.camera, frontend.Orbit{})
	d.group = d.Spawn(components.Name("group"))
	d.left = d.SpawnChild(d.group, components.Name("left"), stage.Card(0.5, nil), components.At(-0.5, 0, 0))
	d.right = d.SpawnChild(d.group, components.Name("right"), stage.Card(0.5, nil), components.At(0.5, 0, 0))
	d.engine = stage.NewEngine(t, d.Scene, diorama.Options{NoGPU: true})
	stage.Step(t, d.engine, 1)
	return d
}

func (d *desk) record(e frontend.PointerEvent) {
	kind := []string{"enter", "leave", "click", "start", "move", "end"}[e.Kind-frontend.Enter]
	d.log, d.last = append(d.log, fmt.Sprint(kind, " ", ecs.Get[components.Name](d.World(), e.Entity))), e
}

// expect plays events, and checks what the handlers hear in two frames.
func (d *desk) expect(want string, events ...frontend.Event) {
	d.t.Helper()
	for _, e := range events {
		d.HandleEvent(e)
	}
	d.log = nil
	stage.Step(d.t, d.engine, 2)
	if got := strings.Join(d.log, ", "); got != want {
		d.t.Errorf("heard %q, want %q", got, want)
	}
}

func TestHoverAndClickBubbleToTheNearestHandler(t *testing.T) {
	d := newDesk(t)
	d.OnPointer(d.group, d.record)
	d.OnPointer(d.right, d.record)
	d.expect("", stage.PointAt(1, 1), leftDown, leftUp)
	d.expect("enter group, click group", stage.PointAt(16, 32), leftDown, stage.PointAt(18, 32), leftUp)
	if d.last.Hit.Entity != d.left || d.last.Button != frontend.MouseLeft {
		t.Errorf("the click was %+v", d.last)
	}
	d.expect("leave group, enter right", stage.PointAt(48, 32))
	d.OnPointer(d.right, nil)
	d.expect("enter group")
	d.SetHidden(d.right, true)
	d.expect("leave group")
	d.expect("enter group", stage.PointAt(16, 32), leftDown)
	d.expect("leave group", frontend.Event{Kind: frontend.FocusLost})
	if portOf(d.Scene).Active {
		t.Error("the handlers keep the engine awake")
	}
}

func TestAHandlerMayDestroyItsEntity(t *testing.T) {
	d := newDesk(t)
	destroy := func(e frontend.PointerEvent) {
		d.record(e)
		d.Destroy(e.Entity)
	}
	d.OnPointer(d.left, destroy)
	d.OnDrag(d.right, destroy)
	d.expect("enter left", stage.PointAt(16, 32), leftDown, leftUp)
	d.expect("start right", stage.PointAt(48, 32), leftDown, stage.PointAt(60, 32))
	d.expect("", stage.PointAt(50, 50), leftUp)
	if at := d.WorldPosition(d.camera); at != components.At(0, 0, 10).Position {
		t.Errorf("the camera went to %v", at)
	}
}

func TestADragIsTheEntitysOrTheCameras(t *testing.T) {
	d := newDesk(t)
	d.OnDrag(d.left, d.record)
	d.OnPointer(d.right, d.record)
	home := d.WorldPosition(d.camera)
	d.expect("", stage.PointAt(16, 32), leftDown, stage.PointAt(17, 32))
	d.expect("start left, move left, move left", stage.PointAt(30, 32), stage.PointAt(96, 32))
	if x := d.last.Ray.Origin.X(); x != 2 {
		t.Errorf("outside the picture, the ray starts at x = %v, want 2", x)
	}
	d.expect("move left, end left", stage.PointAt(1, 1), leftUp)
	d.expect("start left, move left, end left", stage.PointAt(16, 32), leftDown, stage.PointAt(1, 1), frontend.Event{Kind: frontend.FocusLost})
	if at := d.WorldPosition(d.camera); at != home {
		t.Errorf("the entity's drags took the camera to %v", at)
	}
	d.expect("enter right, leave right", stage.PointAt(48, 32), leftDown, stage.PointAt(48, 1), leftUp)
	if d.WorldPosition(d.camera) == home {
		t.Error("a drag that no entity took left the camera still")
	}
}

func TestTheMouseSteersOnlyTheCameraWhoseViewItStartsIn(t *testing.T) {
	scene := frontend.NewScene()
	start := components.At(0, 0, 5).WithDefaults()
	one, other := scene.Spawn(components.Camera{}, start, frontend.Orbit{}), scene.Spawn(components.Camera{}, start, frontend.Orbit{})
	stage.SetGraph(t, scene, fg.Group(fg.Viewport(stage.LeftHalf, fg.Camera(one, fg.Forward())), fg.Viewport(stage.RightHalf, fg.Camera(other, fg.Forward()))))
	engine := stage.NewEngine(t, scene, diorama.Options{NoGPU: true})
	moveTo := func(x float64) frontend.Event { return frontend.Event{Kind: frontend.PointerMove, X: x, Y: 32} }
	for _, event := range []frontend.Event{moveTo(40), {Kind: frontend.Press, Key: frontend.MouseLeft}, moveTo(20), moveTo(8)} {
		scene.HandleEvent(event)
		stage.Step(t, engine, 1)
	}
	if got := ecs.Get[components.Transform](scene.World(), one); got != start {
		t.Errorf("the left camera moved to %v", got.Position)
	}
	if got := ecs.Get[components.Transform](scene.World(), other).Position; got.Sub(mgl64.Vec3{5, 0, 0}).Len() > 1e-9 {
		t.Errorf("the right camera is at %v, want a quarter turn", got)
	}
}
