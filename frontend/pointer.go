package frontend

import (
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
// nil removes that. Like adding a component, it cannot be done inside a query.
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

func countHandlers[H handler](w *ecs.World, count *int) {
	ecs.OnAdd(w, func(ecs.Entity, *H) { *count++ })
	ecs.OnRemove(w, func(ecs.Entity, *H) { *count-- })
}

// nearestWith returns e or its nearest ancestor that has an H, or zero.
func nearestWith[H handler](s *Scene, e ecs.Entity) ecs.Entity {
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
