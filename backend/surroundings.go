package backend

import (
	"math"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/ibl"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/go-gl/mathgl/mgl32"
)

// panorama is the environment's picture on the GPU.
type panorama struct {
	// source is its first pixel, which tells it from another.
	source  *mgl32.Vec3
	texture frame.ID
	// light lacks its texels.
	light ibl.Light
}

// theOne returns the first component that is not hidden, or nil, and reports any other.
func theOne[T any](b *Backend, all few[T], what string) (first ecs.Entity, value *T) {
	for e, other := range shown(b.tree, all) {
		if value != nil {
			b.out.problem(e, "the %s %s is off: a scene takes one", what, b.sparse.describe(e))
			break
		}
		first, value = e, other
	}
	return first, value
}

func (b *Backend) gatherEnvironment() {
	p, u := &b.panorama, &b.lights.Environment
	if len(b.sparse.environments) == 0 {
		b.out.release(&p.texture)
		p.source = nil
	}
	e, env := theOne(b, b.sparse.environments, "environment")
	if env == nil || len(env.Pixels) == 0 {
		return
	}
	var world affine.Matrix
	b.tree.worldMatrix(e.Index(), &world)
	for axis := range u.Axes {
		u.Axes[axis] = affine.Narrow(world.Column(axis).Normalize()).Vec4(0)
	}
	if !finite(u.Axes[0].Add(u.Axes[1]).Add(u.Axes[2]).Vec3().Mul(env.Strength)) {
		b.out.problem(e, "the environment %s has a zero scale, or a strength that is not finite", b.sparse.describe(e))
		return
	}
	if p.source != &env.Pixels[0] {
		light := b.Panoramas.Get(env.Pixels, func() ibl.Light {
			return ibl.Prepare(ibl.Image{Pixels: env.Pixels, Width: env.Width, Height: env.Height}, shader.RoughnessStep, b.pool)
		})
		b.out.release(&p.texture)
		*p = panorama{&env.Pixels[0], b.out.newTexture(frame.Texture{
			Label: "panorama", Format: frame.RGBA16Float, Width: light.Width, Height: light.Width / 2, Pixels: light.Texels, Levels: light.Levels,
		}), light}
		p.light.Texels = nil
	}
	for i, weight := range p.light.Matte {
		u.Matte[i] = weight.Vec4(0)
	}
	u.Sun, u.SunToward = p.light.Sun.Vec4(0), p.light.Toward.Vec4(0)
	u.Strength, u.Roughest, b.lights.scene.Environment = env.Strength, float32(p.light.Levels-1), true
}

func (b *Backend) gatherFog() {
	e, fog := theOne(b, b.sparse.fogs, "fog")
	if fog == nil {
		return
	}
	u := shader.Fog{Color: rgb(fog.Color), Density: float32(1 / fog.Distance)}
	if fog.Height != 0 {
		u.Thinning = float32(1 / fog.Height)
	}
	if !finite(u.Color) || !(min(u.Density, u.Thinning) >= 0 && max(u.Density, u.Thinning) < math.MaxFloat32) {
		b.out.problem(e, "the fog %s needs a finite colour, a Distance above 0 and no negative Height", b.sparse.describe(e))
		return
	}
	b.lights.Fog, b.lights.fogBase, b.lights.scene.Fog = u, b.tree.originOf(e).Y(), true
}
