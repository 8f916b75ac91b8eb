package backend

import (
	"fmt"
	"iter"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// lighting is the light of the scene in one frame.
type lighting struct {
	shader.Lighting
	// scene lacks what differs between views.
	scene shader.Scene
	// casting holds the directions towards the suns that cast shadows, and zeros.
	casting [shader.MaxSuns]mgl64.Vec3
	lamps   []lamp
	// moreSuns are those that the uniform has no room for, and sources those of the suns that shine.
	moreSuns []shader.MoreSun
	sources  map[uint64]bool
	// fogBase is the height at which the fog has its stated density.
	fogBase float64
}

// gatherLights finds the lights that are not hidden.
func (b *Backend) gatherLights() {
	l, s := &b.lights, &b.sparse
	*l = lighting{lamps: l.lamps[:0], moreSuns: l.moreSuns[:0], sources: l.sources, scene: shader.Scene{Tinted: b.tree.tinted.Load() > 0 || b.tree.extras.copying > 0}}
	if len(s.suns)+len(s.ambients)+len(s.points)+len(s.spots)+len(s.environments) == 0 {
		sun := components.DirectionalLight{}.WithDefaults()
		addSun(l, sun, sun.Direction)
		addAmbient(l, components.AmbientLight{}.WithDefaults())
	}
	for e, ambient := range shown(b.tree, s.ambients) {
		if !addAmbient(l, *ambient) {
			b.out.problem(e, "the light %s has a colour that is not finite", s.describe(e))
		}
	}
	b.gatherSuns()
	b.gatherLamps()
	b.gatherEnvironment()
	b.gatherFog()
}

func (b *Backend) gatherSuns() {
	l, shadowless := &b.lights, false
	if clear(l.sources); l.sources == nil {
		l.sources = map[uint64]bool{}
	}
	for e, sun := range shown(b.tree, b.sparse.suns) {
		if sun.Source != 0 && l.sources[sun.Source] {
			continue
		}
		l.sources[sun.Source], shadowless = true, shadowless || sun.Shadows && l.scene.Suns == shader.MaxSuns
		var world affine.Matrix
		b.tree.worldMatrix(e.Index(), &world)
		if !addSun(l, *sun, world.Mat4().Mat3().Mul3x1(sun.Direction)) {
			b.out.problem(e, "the light %s has no direction, or a strength that is not finite", b.sparse.describe(e))
		}
	}
	if shadowless && !b.saidShadowlessSuns {
		b.saidShadowlessSuns = true
		b.out.Warnings = append(b.out.Warnings, fmt.Sprintf("only the first %d directional lights cast shadows", shader.MaxSuns))
	}
	// The count is in the shaders, so it is padded with dark ones to change seldom.
	for n := len(l.moreSuns); n&(n-1) != 0; n++ {
		l.moreSuns = append(l.moreSuns, shader.MoreSun{})
	}
	l.scene.MoreSuns = len(l.moreSuns)
}

// shown yields the components whose entities are not hidden.
func shown[T any](t *tree, all few[T]) iter.Seq2[ecs.Entity, *T] {
	return func(yield func(ecs.Entity, *T) bool) {
		for i := range all {
			if o := &all[i]; !t.isHidden(o.entity.Index()) && !yield(o.entity, &o.value) {
				return
			}
		}
	}
}

// addSun adds a light that travels this way in the world, if it is finite.
func addSun(l *lighting, light components.DirectionalLight, direction mgl64.Vec3) bool {
	toward := direction.Normalize().Mul(-1)
	sun := shader.Sun{Toward: affine.Narrow(toward), Lux: rgb(light.Color).Mul(light.Lux)}
	if !finite(sun.Toward.Add(sun.Lux)) {
		return false
	}
	if l.scene.Suns == shader.MaxSuns {
		l.moreSuns = append(l.moreSuns, shader.MoreSun{Toward: sun.Toward.Vec4(0), Lux: sun.Lux.Vec4(0)})
		return true
	}
	if l.Suns[l.scene.Suns] = sun; light.Shadows {
		l.casting[l.scene.Suns] = toward
	}
	l.scene.Suns++
	return true
}

// addAmbient adds a light, if it is finite.
func addAmbient(l *lighting, light components.AmbientLight) bool {
	sky, ground := rgb(light.Sky), rgb(light.Ground)
	if !finite(sky.Add(ground)) {
		return false
	}
	l.Sky, l.Ground = l.Sky.Add(sky), l.Ground.Add(ground)
	return true
}

func rgb(c asset.Color) mgl32.Vec3 { return mgl32.Vec3{c.R, c.G, c.B} }

func finite(v mgl32.Vec3) bool { return math.Abs(float64(v[0]+v[1]+v[2])) <= math.MaxFloat32 }
