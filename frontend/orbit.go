package frontend

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// Orbit is a component that lets the mouse swing a camera around what it looks at. The
// left button turns, the right or middle one pans, and the wheel zooms. It works
// from the entity's Transform, which the program may go on setting.
//
// Of several cameras with an Orbit or a [Fly], input steers the one whose view the
// pointer is in, or all of them if it is in none of theirs.
type Orbit struct {
	// Target is the point, in the space of the entity's parent. Panning moves it. The next input
	// turns the camera to one that is set. While it is zero, and once the program has aimed the
	// camera elsewhere, that input sets it to what is in the middle of the view.
	Target mgl64.Vec3
}

// pivot is what is known of an Orbit's Target.
type pivot struct {
	// target is as it was last seen. Chosen says that it is more than the zero value, and
	// unfaced that the camera has not looked at it since the program set it.
	target          mgl64.Vec3
	chosen, unfaced bool
	// distance is that at which the last input left the camera.
	distance float64
}

func pivotAt(target mgl64.Vec3) pivot {
	chosen := target != mgl64.Vec3{}
	return pivot{target: target, chosen: chosen, unfaced: chosen}
}

// observe tells a program that sets the target from one that moves the camera. It reports
// whether the camera faces the target.
func (p *pivot) observe(t components.Transform, o Orbit) (faced bool) {
	if o.Target != p.target {
		*p = pivotAt(o.Target)
	}
	_, faced = (&sightLine{eye: t.Position, along: t.Front()}).meets(o.Target)
	p.unfaced = p.unfaced && !faced
	return faced
}

// aim leaves the camera facing the target, and returns the distance between them.
func (c *controls) aim(e ecs.Entity, t *components.Transform, o *Orbit, dragging bool) (distance float64) {
	state := c.stateOf(e)
	faced := state.observe(*t, *o)
	distance = o.Target.Sub(t.Position).Len()
	switch {
	case state.unfaced:
		t.Face(o.Target, state.upFor(t))
		return distance
	case faced && state.chosen:
		return distance
	case dragging && state.distance > 0:
		distance = state.distance
	default:
		line := c.scene.lineOfSight(e, t.Position, t.Front())
		if depth, ok := line.focus(); ok {
			distance = depth
		}
	}
	distance = cmp.Or(distance, 1)
	if found := t.Position.Add(t.Front().Mul(distance)); !faced || found.Sub(o.Target).Len() > 1e-9*distance {
		o.Target = found
	}
	return distance
}

func (c *controls) orbit(e ecs.Entity, t *components.Transform, o *Orbit, g *steering) {
	// Any closer, and rounding would lose the direction to the target.
	const nearest, farthest, precision = 1e-15, 1e30, 1e-12
	distance, state := c.aim(e, t, o, g.dragging), c.stateOf(e)
	zoomed := func(length float64) float64 {
		return mgl64.Clamp(length/g.zoom, min(length, max(nearest, precision*o.Target.Len())), farthest)
	}
	state.turn(t, g.turn.Mul(-math.Pi))

	var seenHeight float64
	camera, _ := ecs.Lookup[components.Camera](c.world, e)
	if camera.Orthographic {
		lens := ecs.Mut[components.Camera](c.world, e)
		lens.Height = zoomed(lens.Height)
		seenHeight = lens.Height / c.scene.lineOfSight(e, t.Position, t.Front()).along.Len()
	} else {
		distance = zoomed(distance)
		seenHeight = 2 * distance * math.Tan(camera.WithDefaults().FOV/2)
	}
	across := g.pan.X()
	if camera.PixelAspect > 0 && !math.IsInf(camera.PixelAspect, 0) {
		across *= camera.PixelAspect
	}
	o.Target = o.Target.Add(t.Rotation.Rotate(mgl64.Vec3{-across, g.pan.Y(), 0}).Mul(seenHeight))
	t.Position = o.Target.Sub(t.Front().Mul(distance))
	state.pivot = pivot{target: o.Target, chosen: true, distance: distance}
}
