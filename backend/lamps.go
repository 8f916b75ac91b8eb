package backend

import (
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// faintest is the lux at which a lamp with no range ends.
const faintest = 1e-3

// lamp is a point or spot light in the world.
type lamp struct {
	// Lamp lacks what depends on the eye.
	shader.Lamp
	position, back mgl64.Vec3
	// outer is the cone's angle, and π for a point light.
	reach, outer float64
	shadows      bool
	// middle and radius are of a sphere that holds all that it lights.
	middle mgl64.Vec3
	radius float64
}

func (b *Backend) gatherLamps() {
	for e, p := range shown(b.tree, b.sparse.points) {
		b.addLamp(e, components.SpotLight{Color: p.Color, Candela: p.Candela, Range: p.Range, Shadows: p.Shadows, Outer: math.Pi})
	}
	for e, s := range shown(b.tree, b.sparse.spots) {
		if s.Inner >= 0 && s.Inner <= s.Outer && s.Outer > 0 && s.Outer <= math.Pi/2+1e-6 {
			b.addLamp(e, *s)
			b.lights.scene.Spots = true
		} else {
			b.out.problem(e, "the light %s needs 0 ≤ Inner ≤ Outer ≤ π/2 radians, not %g and %g", b.sparse.describe(e), s.Inner, s.Outer)
		}
	}
}

func (b *Backend) addLamp(e ecs.Entity, light components.SpotLight) {
	var world affine.Matrix
	b.tree.worldMatrix(e.Index(), &world)
	l := lamp{position: world.Column(3), reach: light.Range, outer: light.Outer, shadows: light.Shadows}
	l.Candela, l.Spill = rgb(light.Color).Mul(light.Candela), 1
	if l.reach == 0 || math.IsInf(l.reach, 1) {
		l.reach = math.Sqrt(float64(max(l.Candela[0], l.Candela[1], l.Candela[2], 0)) / faintest)
	}
	l.Fade, l.middle, l.radius = float32(1/(l.reach*l.reach)), l.position, l.reach
	if l.outer < math.Pi {
		l.narrow(world.Column(2).Normalize(), light.Inner)
	}
	if !finite(l.Candela.Add(l.Cone)) || !(l.reach >= 0 && l.reach < spatial.MaxRadius) {
		b.out.problem(e, "the light %s has no direction, a negative Range, or a strength that is not finite", b.sparse.describe(e))
		return
	}
	scene := &b.lights.scene
	if scene.Lamps, scene.LampShadows = true, scene.LampShadows || l.shadows; l.reach > 0 {
		b.lights.lamps = append(b.lights.lamps, l)
	}
}

// narrow confines the lamp to its cone, which fades as glTF's does.
func (l *lamp) narrow(back mgl64.Vec3, inner float64) {
	sin, cos := math.Sincos(l.outer)
	steepness := 1 / max(math.Cos(inner)-cos, min(1e-3, (1-cos)/4), 1e-6)
	l.back, l.Cone, l.Spill = back, affine.Narrow(back.Mul(steepness)), float32(-cos*steepness)
	ahead := l.reach * cos
	if l.radius = l.reach * sin; l.outer < math.Pi/4 {
		ahead = l.reach / (2 * cos)
		l.radius = ahead
	}
	l.middle = l.position.Sub(back.Mul(ahead))
}

func (l *lamp) reaches(f *spatial.Frustum) bool {
	sphere, _ := spatial.Enclose(l.middle[0], l.middle[1], l.middle[2], l.radius)
	return f.Touches(&sphere)
}
