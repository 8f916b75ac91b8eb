package frontend

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// fillDefaults makes the zero value of every component work, when it is added and when it is set again.
func fillDefaults(w *ecs.World) {
	ecs.OnAdd(w, func(_ ecs.Entity, t *components.Transform) {
		// This is WithDefaults without its copies, which a million spawns would notice.
		if t.Rotation == (mgl64.Quat{}) {
			t.Rotation.W = 1
		}
		if t.Scale == (mgl64.Vec3{}) {
			t.Scale = mgl64.Vec3{1, 1, 1}
		}
	})
	ecs.OnReplace(w, func(_ ecs.Entity, t *components.Transform) { fillBlank(t) })

	onSet(w, func(_ ecs.Entity, c *components.Camera) {
		// The planes that are left open are fitted in each frame.
		usual := c.WithDefaults()
		c.FOV, c.Height, c.Far = usual.FOV, usual.Height, cmp.Or(c.Far, math.Inf(1))
	})
	onSet(w, func(_ ecs.Entity, l *components.AmbientLight) { *l = l.WithDefaults() })
	onSet(w, func(_ ecs.Entity, f *components.Fog) { *f = f.WithDefaults() })
	onSet(w, func(_ ecs.Entity, t *components.Tint) { *t = cmp.Or(*t, components.Tint(asset.White())) })

	onSetLight(w, func(_ ecs.Entity, l components.PointLight) components.PointLight { return l.WithDefaults() },
		func(l *components.PointLight) *float32 { return &l.Candela })
	onSetLight(w, func(_ ecs.Entity, l components.SpotLight) components.SpotLight { return l.WithDefaults() },
		func(l *components.SpotLight) *float32 { return &l.Candela })
	onSetLight(w, func(_ ecs.Entity, e components.Environment) components.Environment { return e.WithDefaults() },
		func(e *components.Environment) *float32 { return &e.Strength })
	onSetLight(w, func(e ecs.Entity, l components.DirectionalLight) components.DirectionalLight {
		if ecs.Has[components.Transform](w, e) {
			l.Direction = cmp.Or(l.Direction, mgl64.Vec3{0, 0, -1})
		}
		return l.WithDefaults()
	}, func(l *components.DirectionalLight) *float32 { return &l.Lux })
}

// fillBlank is for a Transform that may have been written through a pointer.
func fillBlank(t *components.Transform) { affine.FillBlank(&t.Rotation, &t.Scale) }

func onSet[T any](w *ecs.World, fill func(ecs.Entity, *T)) {
	ecs.OnAdd(w, fill)
	ecs.OnReplace(w, fill)
}

// onSetLight is onSet, but leaves a light that lacks only its strength off: that is the end of a fade.
func onSetLight[T comparable](w *ecs.World, filled func(ecs.Entity, T) T, strength func(*T) *float32) {
	ecs.OnAdd(w, func(e ecs.Entity, light *T) { *light = filled(e, *light) })
	ecs.OnReplace(w, func(e ecs.Entity, light *T) {
		given := *strength(light)
		*strength(light) = 1
		complete := filled(e, *light) == *light
		if *strength(light) = given; !complete {
			*light = filled(e, *light)
		}
	})
}
