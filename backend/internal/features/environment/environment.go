// Package environment is the feature that surrounds a scene: with a panorama, which lights it and
// shows as its sky, and with fog.
package environment

import (
	_ "embed"
	"image"
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/features/environment/ibl"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl32"
)

// roughnessStep is how many times rougher each level of a panorama is than the one before.
const roughnessStep = 1.5

var (
	//go:embed environment.wgsl
	source string
	chunk  = shader.MustParse(source, map[string]float64{"roughnessStep": roughnessStep})
)

// uniform has the memory layout of the fields in environment.wgsl.
type uniform struct {
	// axes are the panorama's, in the world.
	axes [3]mgl32.Vec4
	// matte, sun and sunToward are as an [ibl.Light] has them.
	matte          [9]mgl32.Vec4
	sun, sunToward mgl32.Vec4
	// roughest is the level for a roughness of 1.
	strength, roughest float32
	_                  [2]float32

	// The fog is as thick as density times e to the power of level, less thinning for each metre above the camera.
	fogColor                 mgl32.Vec3
	density, level, thinning float32
}

type environment struct {
	tree   *rendertree.Tree
	gpu    *frame.Builder
	report *report.Report
	cache  *ibl.Cache

	panoramas rendertree.Sparse[arbiter.Environment]
	fogs      rendertree.Sparse[components.Fog]

	// texture was made from the panorama whose first pixel is source. Light lacks its texels.
	texture frame.ID
	source  *mgl32.Vec3
	light   ibl.Light

	// These are reset in each frame. The fog has its stated density at the height fogBase.
	uniform             uniform
	hasPanorama, hasFog bool
	fogBase             float64
}

// New returns the feature. The cache may be nil.
func New(tree *rendertree.Tree, shaders *shader.Library, gpu *frame.Builder, r *report.Report, cache *ibl.Cache) feature.Feature {
	e, block := &environment{tree: tree, gpu: gpu, report: r, cache: cache}, shader.AddWithUniform[uniform](shaders, chunk)
	panorama, fog := shaders.AddOption("Panorama", shader.GlobalLight), shaders.AddOption("Fog", shader.Effect)
	texture := shaders.AddTexture(shader.Texture{
		Name: "panorama", Format: frame.RGBA8, Slot: frame.FloatTexture, SamplerSlot: frame.FilteringSampler, Sampler: asset.Sampler{WrapV: asset.Clamp},
	})
	return feature.Feature{
		Apply: func(b *arbiter.Batch) {
			e.panoramas.Apply(arbiter.Environments.In(b))
			e.fogs.Apply(arbiter.Fogs.In(b))
		},
		Prepare: func() {
			e.uniform = uniform{}
			e.hasPanorama, e.hasFog = e.gatherPanorama(), e.gatherFog()
		},
		Views: views.Hooks{
			// The sky is not drawn without a panorama, or without a camera.
			TakeStep: func(step *plan.Step, _ func() *views.RenderView) bool { return step.Sky && !e.hasPanorama },
			Setup: func(v *views.RenderView) {
				if v.Step.Sky && !v.HasCamera {
					v.Viewport = image.Rectangle{}
				}
			},
			Bind: func(v *views.RenderView, b *shader.Bindings) {
				u := block.In(b)
				if *u = e.uniform; v.HasCamera {
					u.level = float32((e.fogBase - v.Camera.Position.Y()) * float64(u.thinning))
				}
				b.Options[panorama], b.Options[fog], b.Textures[texture] = shader.Flag(e.hasPanorama), shader.Flag(e.hasFog), e.texture
			},
		},
	}
}

// theOne returns the first component that is not hidden, or nil, and reports any other.
func theOne[T any](e *environment, all rendertree.Sparse[T], what string) (first ecs.Entity, value *T) {
	for entity, other := range all.Shown(e.tree) {
		if value != nil {
			e.report.Problem(entity, "the %s %s is off: a scene takes one", what, e.tree.Describe(entity))
			break
		}
		first, value = entity, other
	}
	return first, value
}

func (e *environment) gatherPanorama() bool {
	if len(e.panoramas) == 0 {
		e.gpu.Release(&e.texture)
		e.source = nil
	}
	entity, p := theOne(e, e.panoramas, "environment")
	if p == nil || len(p.Pixels) == 0 {
		return false
	}
	u, world := &e.uniform, e.tree.World(entity)
	for axis := range u.axes {
		u.axes[axis] = affine.Narrow(world.Column(axis).Normalize()).Vec4(0)
	}
	if !shader.Finite(u.axes[0].Add(u.axes[1]).Add(u.axes[2]).Vec3().Mul(p.Strength)) {
		e.report.Problem(entity, "the environment %s has a zero scale, or a strength that is not finite", e.tree.Describe(entity))
		return false
	}
	if e.source != &p.Pixels[0] {
		light := e.cache.Get(p.Pixels, func() ibl.Light {
			return ibl.Prepare(ibl.Image{Pixels: p.Pixels, Width: p.Width, Height: p.Height}, roughnessStep, e.tree.Pool)
		})
		e.gpu.Release(&e.texture)
		e.texture = e.gpu.NewTexture(frame.Texture{Label: "panorama", Format: frame.RGBA16Float, Width: light.Width, Height: light.Width / 2, Pixels: light.Texels, Levels: light.Levels})
		light.Texels = nil
		e.source, e.light = &p.Pixels[0], light
	}
	for i, weight := range e.light.Matte {
		u.matte[i] = weight.Vec4(0)
	}
	u.sun, u.sunToward, u.strength, u.roughest = e.light.Sun.Vec4(0), e.light.Toward.Vec4(0), p.Strength, float32(e.light.Levels-1)
	return true
}

func (e *environment) gatherFog() bool {
	entity, fog := theOne(e, e.fogs, "fog")
	if fog == nil {
		return false
	}
	color, density, thinning := shader.RGB(fog.Color), float32(1/fog.Distance), float32(0)
	if fog.Height != 0 {
		thinning = float32(1 / fog.Height)
	}
	if !shader.Finite(color) || !(min(density, thinning) >= 0 && max(density, thinning) < math.MaxFloat32) {
		e.report.Problem(entity, "the fog %s needs a finite colour, a Distance above 0 and no negative Height", e.tree.Describe(entity))
		return false
	}
	u, world := &e.uniform, e.tree.World(entity)
	u.fogColor, u.density, u.thinning, e.fogBase = color, density, thinning, world.Column(3).Y()
	return true
}
