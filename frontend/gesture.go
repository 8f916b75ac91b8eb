package frontend

import (
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// clickSlop is how many pixels a press may wander and still be a click, times the display's density.
const clickSlop = 4

// gestures turns input into pointer events.
type gestures struct {
	scene *Scene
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
	hit    Hit
	view   int
	// clicked and dragged have the handlers for it, or are zero.
	clicked, dragged ecs.Entity
	// moved says that it has gone too far for a click.
	moved bool
}

func (g *gestures) init(s *Scene, controls *System) {
	g.scene, g.controls = s, controls
	countHandlers[pointerHandler](s.world, &g.pointerHandlers)
	countHandlers[dragHandler](s.world, &g.dragHandlers)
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
		g.hover(g.scene.held.window, g.scene.held.pointer)
	} else {
		g.leave(g.scene.held.pointer)
	}
}

func (g *gestures) hover(window string, at mgl64.Vec2) {
	s := g.scene
	hit, view, _ := s.pick(window, at)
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
	g.hover(window, at)
	hit, view, _ := s.pick(window, at)
	g.grip = grip{button: button, at: at, hit: hit, view: view, clicked: nearestWith[pointerHandler](s, hit.Entity)}
	if button == MouseLeft {
		g.grip.dragged = nearestWith[dragHandler](s, hit.Entity)
	}
}

func (g *gestures) move(to mgl64.Vec2) {
	wasMoved := g.grip.moved
	g.grip.moved = wasMoved || to.Sub(g.grip.at).Len() > clickSlop*g.scene.Density()
	if g.grip.dragged == 0 {
		return
	}
	g.controls.input.dragged[g.grip.button-MouseLeft] = mgl64.Vec2{}
	if g.grip.moved && !wasMoved {
		tell[dragHandler](g.scene, g.event(DragStart, g.grip.dragged, g.grip.at))
	}
	if g.grip.moved {
		tell[dragHandler](g.scene, g.event(DragMove, g.grip.dragged, to))
	}
}

func (g *gestures) release(at mgl64.Vec2, mayClick bool) {
	switch {
	case g.grip.moved && g.grip.dragged != 0:
		tell[dragHandler](g.scene, g.event(DragEnd, g.grip.dragged, at))
	case !g.grip.moved && g.grip.clicked != 0 && mayClick:
		tell[pointerHandler](g.scene, g.event(Click, g.grip.clicked, at))
	}
	g.grip = grip{}
}

// event returns one about the grip.
func (g *gestures) event(kind PointerKind, e ecs.Entity, at mgl64.Vec2) PointerEvent {
	ray, _ := g.scene.rayThrough(g.grip.view, at)
	return PointerEvent{Kind: kind, Entity: e, Hit: g.grip.hit, Button: g.grip.button, Pointer: at, Ray: ray}
}
