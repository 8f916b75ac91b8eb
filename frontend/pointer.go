package frontend

import (
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// PointerKind is what the pointer did to an entity.
type PointerKind uint8

// The kinds of pointer event.
const (
	// Enter and Leave say that the pointer has come over the entity or left it,
	// whichever of the two moved.
	Enter PointerKind = iota + 1
	Leave
	// Click is a press and a release of any button, within four pixels, or more on a dense display.
	Click
	// DragStart comes when the pointer has gone further than that with the left
	// button down, and tells of the press. A DragMove follows for each move, and
	// DragEnd when the button is released or the window loses focus.
	DragStart
	DragMove
	DragEnd
)

// PointerEvent is what a handler is told.
type PointerEvent struct {
	Kind PointerKind
	// Entity is the one whose handler this is.
	Entity ecs.Entity
	// Hit is on Entity or a descendant. For a click or a drag it is the press's, so
	// its entity may have died since. For Leave it is zero.
	Hit Hit
	// Button is the one clicked or dragged with.
	Button Key
	// Pointer is in pixels from the top left of the window that [Input.Window] names.
	Pointer mgl64.Vec2
	// Ray passes through Pointer in the view of the hit, even once a drag has left
	// that view. It is zero for Leave, and if the view is gone.
	Ray Ray
}

// OnPointer has handle told when the pointer enters, leaves or clicks e, or a
// descendant with no such handler nearer to it. It replaces e's last handler, and
// nil removes that. Like adding a component, it cannot be done inside a query. The pointer
// passes through the lines and points that would tell no handler.
//
// Handlers run in [Scene.Update], before the systems, and may edit the scene. They
// do not keep an engine awake, but while there are any, each update does a
// [Scene.Pick] under the pointer.
func (s *Scene) OnPointer(e ecs.Entity, handle func(PointerEvent)) {
	setHandler(s, e, pointerHandler(handle))
}

// OnDrag is like [Scene.OnPointer] for drags with the left button. One that starts
// on e is e's until it ends, and turns no [Orbit] or [Fly] camera. It picks only
// when a button is pressed.
func (s *Scene) OnDrag(e ecs.Entity, handle func(PointerEvent)) {
	setHandler(s, e, dragHandler(handle))
}

// Handlers are components, so that they end with their entities.
type (
	pointerHandler func(PointerEvent)
	dragHandler    func(PointerEvent)
	handler        interface{ pointerHandler | dragHandler }
)

func setHandler[H handler](s *Scene, e ecs.Entity, handle H) {
	s.mustBeAlive(e)
	if handle == nil {
		ecs.Remove[H](s.world, e)
	} else {
		ecs.Set(s.world, e, handle)
	}
}

func countOf[H any](w *ecs.World, count *int) {
	ecs.OnAdd(w, func(ecs.Entity, *H) { *count++ })
	ecs.OnRemove(w, func(ecs.Entity, *H) { *count-- })
}

// nearestWith returns e or its nearest ancestor that has an H, or zero.
func nearestWith[H any](s *Scene, e ecs.Entity) ecs.Entity {
	for e != 0 && !ecs.Has[H](s.world, e) {
		e = s.tree.of(e).parent
	}
	return e
}

// tell calls the H of the event's entity, if it still has one.
func tell[H handler](s *Scene, event PointerEvent) {
	if !s.world.Alive(event.Entity) {
		return
	}
	if handle, ok := ecs.Lookup[H](s.world, event.Entity); ok {
		handle(event)
	}
}

// clickSlop is how many pixels a press may wander and still be a click, times the display's density.
const clickSlop = 4

// gestures turns input into pointer events.
type gestures struct {
	scene *Scene
	picks
	// controls is the system that steers cameras.
	controls                      *System
	pointerHandlers, dragHandlers int

	// queue holds the events since the last update, each with the pointer's place.
	queue []Event
	// present is false before the pointer first moves, and from a loss of focus
	// until it next does.
	present bool
	hovered ecs.Entity
	grip    grip
}

// grip is a press that has not been released. There is one at a time, and the zero
// grip is none.
type grip struct {
	button Key
	at     mgl64.Vec2
	// These differ where a line or a point has only one kind of handler.
	click, drag pressed
	// moved says that it has gone too far for a click.
	moved bool
}

// pressed is what a press hit.
type pressed struct {
	hit  Hit
	view int
	// handler is the entity that has one for it, or zero.
	handler ecs.Entity
}

func (p *pressed) aim(s *Scene, window string, at mgl64.Vec2, k *seeker) {
	p.hit, p.view, _ = s.pick(window, at, k.rules(s))
	p.handler = k.handlerOf(s, p.hit.Entity)
}

func (g *gestures) init(s *Scene, controls *System) {
	g.scene, g.controls = s, controls
	g.picks.init(s)
	countOf[pointerHandler](s.world, &g.pointerHandlers)
	countOf[dragHandler](s.world, &g.dragHandlers)
}

// note takes an event that the scene's held input has already seen.
func (g *gestures) note(e Event) {
	g.present = e.Kind == PointerMove || g.present && e.Kind != FocusLost
	if g.pointerHandlers+g.dragHandlers > 0 || g.grip.button != 0 || len(g.queue) > 0 {
		e.X, e.Y, e.Window = g.scene.held.pointer.X(), g.scene.held.pointer.Y(), g.scene.held.window
		g.queue = append(g.queue, e)
	}
}

func (g *gestures) update() {
	// Events that handlers play wait for the next update.
	events := g.queue
	g.queue = nil
	for _, e := range events {
		switch at := (mgl64.Vec2{e.X, e.Y}); {
		case e.Kind == Press && e.Key >= MouseLeft && e.Key < keyLimit && g.grip.button == 0:
			g.press(e.Key, e.Window, at)
		case g.grip.button == 0:
		case e.Kind == PointerMove:
			g.move(at)
		case e.Kind == Release && e.Key == g.grip.button, e.Kind == FocusLost:
			g.release(at, e.Kind == Release)
		}
	}
	if len(g.queue) == 0 {
		g.queue = events[:0]
	}
	if g.pointerHandlers > 0 && g.present {
		g.hover(g.scene.held.window, g.scene.held.pointer, g.scene.unwaiting(g.pointed.rules(g.scene)))
	} else {
		g.leave(g.scene.held.pointer)
	}
}

func (g *gestures) hover(window string, at mgl64.Vec2, rules arbiter.PickRules) {
	s := g.scene
	hit, view, _ := s.pick(window, at, rules)
	if over := nearestWith[pointerHandler](s, hit.Entity); over != g.hovered {
		g.leave(at)
		g.hovered = over
		ray, _ := s.rayThrough(view, at)
		tell[pointerHandler](s, PointerEvent{Kind: Enter, Entity: over, Hit: hit, Pointer: at, Ray: ray})
	}
}

func (g *gestures) leave(at mgl64.Vec2) {
	if left := g.hovered; left != 0 {
		g.hovered = 0
		tell[pointerHandler](g.scene, PointerEvent{Kind: Leave, Entity: left, Pointer: at})
	}
}

func (g *gestures) press(button Key, window string, at mgl64.Vec2) {
	s := g.scene
	if !s.held.pointerKnown {
		return
	}
	// An entity hears Enter before Click, even if both come in one update.
	g.hover(window, at, g.pointed.rules(s))
	g.grip = grip{button: button, at: at}
	g.grip.click.aim(s, window, at, &g.pointed)
	if button == MouseLeft && g.dragHandlers > 0 {
		g.grip.drag.aim(s, window, at, &g.dragged)
	}
}

func (g *gestures) move(to mgl64.Vec2) {
	wasMoved := g.grip.moved
	g.grip.moved = wasMoved || to.Sub(g.grip.at).Len() > clickSlop*g.scene.Density()
	if g.grip.drag.handler == 0 {
		return
	}
	g.controls.input.dragged[g.grip.button-MouseLeft] = mgl64.Vec2{}
	if g.grip.moved && !wasMoved {
		tell[dragHandler](g.scene, g.event(DragStart, &g.grip.drag, g.grip.at))
	}
	if g.grip.moved {
		tell[dragHandler](g.scene, g.event(DragMove, &g.grip.drag, to))
	}
}

func (g *gestures) release(at mgl64.Vec2, mayClick bool) {
	switch {
	case g.grip.moved && g.grip.drag.handler != 0:
		tell[dragHandler](g.scene, g.event(DragEnd, &g.grip.drag, at))
	case !g.grip.moved && g.grip.click.handler != 0 && mayClick:
		tell[pointerHandler](g.scene, g.event(Click, &g.grip.click, at))
	}
	g.grip = grip{}
}

// event returns one about the grip.
func (g *gestures) event(kind PointerKind, p *pressed, at mgl64.Vec2) PointerEvent {
	ray, _ := g.scene.rayThrough(p.view, at)
	return PointerEvent{Kind: kind, Entity: p.handler, Hit: p.hit, Button: g.grip.button, Pointer: at, Ray: ray}
}
