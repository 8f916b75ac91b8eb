package lights

import (
	"math"

	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// faintest is the lux at which a lamp with no range ends.
const faintest = 1e-3

// Lamp is a point or spot light in the world.
type Lamp struct {
	Position, Back mgl64.Vec3
	// Outer is the cone's angle, and π for a point light.
	Range, Outer float64
	Shadows      bool

	// record lacks what depends on the camera.
	record lampRecord
	// center and radius are of a sphere that holds all that it lights.
	center mgl64.Vec3
	radius float64
}

// lampRecord is a lamp in the frame's table.
type lampRecord struct {
	fromEye mgl32.Vec3
	// fade is 1 over the square of its range.
	fade    float32
	candela mgl32.Vec3
	// maps is where its shadow maps are in the table, or 0. It is negative if there are six.
	maps float32
	// The dot product of cone with the direction to the lamp, plus spill, goes from 0 at the cone's
	// edge to 1 in its core.
	cone  mgl32.Vec3
	spill float32
}

func (l *Lights) gatherLamps() {
	l.Lamps, l.anyLamps, l.anySpots, l.LampsCast = l.Lamps[:0], false, false, false
	for e, p := range l.points.Shown(l.tree) {
		l.addLamp(e, components.SpotLight{Color: p.Color, Candela: p.Candela, Range: p.Range, Shadows: p.Shadows, Outer: math.Pi})
	}
	for e, s := range l.spots.Shown(l.tree) {
		if s.Inner >= 0 && s.Inner <= s.Outer && s.Outer > 0 && s.Outer <= math.Pi/2+1e-6 {
			l.addLamp(e, *s)
			l.anySpots = true
		} else {
			l.report.Problem(e, "the light %s needs 0 ≤ Inner ≤ Outer ≤ π/2 radians, not %g and %g", l.tree.Describe(e), s.Inner, s.Outer)
		}
	}
}

func (l *Lights) addLamp(e ecs.Entity, light components.SpotLight) {
	world := l.tree.World(e)
	lamp := Lamp{Position: world.Column(3), Range: light.Range, Outer: light.Outer, Shadows: light.Shadows}
	r := &lamp.record
	r.candela, r.spill = shader.RGB(light.Color).Mul(light.Candela), 1
	if lamp.Range == 0 || math.IsInf(lamp.Range, 1) {
		lamp.Range = math.Sqrt(float64(max(r.candela[0], r.candela[1], r.candela[2], 0)) / faintest)
	}
	r.fade, lamp.center, lamp.radius = float32(1/(lamp.Range*lamp.Range)), lamp.Position, lamp.Range
	if lamp.Outer < math.Pi {
		lamp.setCone(world.Column(2).Normalize(), light.Inner)
	}
	if !shader.Finite(r.candela.Add(r.cone)) || !(lamp.Range >= 0 && lamp.Range < spatial.MaxRadius) {
		l.report.Problem(e, "the light %s has no direction, a negative Range, or a strength that is not finite", l.tree.Describe(e))
		return
	}
	if l.anyLamps, l.LampsCast = true, l.LampsCast || lamp.Shadows; lamp.Range > 0 {
		l.Lamps = append(l.Lamps, lamp)
	}
}

// setCone confines the lamp to a cone, which fades as glTF's does.
func (l *Lamp) setCone(back mgl64.Vec3, inner float64) {
	sin, cos := math.Sincos(l.Outer)
	steepness := 1 / max(math.Cos(inner)-cos, min(1e-3, (1-cos)/4), 1e-6)
	l.Back, l.record.cone, l.record.spill = back, affine.Narrow(back.Mul(steepness)), float32(-cos*steepness)
	ahead := l.Range * cos
	if l.radius = l.Range * sin; l.Outer < math.Pi/4 {
		ahead = l.Range / (2 * cos)
		l.radius = ahead
	}
	l.center = l.Position.Sub(back.Mul(ahead))
}

// Reaches reports whether the lamp may light anything in a frustum.
func (l *Lamp) Reaches(f *spatial.Frustum) bool {
	sphere, _ := spatial.Enclose(l.center[0], l.center[1], l.center[2], l.radius)
	return f.Touches(&sphere)
}
