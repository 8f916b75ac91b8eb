// Package lights is the feature that lights surfaces: with ambient light, with suns, which are
// directional lights, and with lamps, which are point and spot lights.
package lights

import (
	_ "embed"
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// MaxSuns is the number of suns in a view's uniform. Any more are in the frame's table, and cast no shadows.
const MaxSuns = 4

var (
	//go:embed lights.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

// uniform has the memory layout of the fields in lights.wgsl.
type uniform struct {
	sky, ground mgl32.Vec4
	suns        [MaxSuns]sun
	grid        grid
}

type sun struct{ toward, lux mgl32.Vec4 }

// Lights are a scene's.
type Lights struct {
	// Casting holds the directions towards the suns that cast shadows, and zeros for the others.
	Casting [MaxSuns]mgl64.Vec3
	// Spreads holds the radius of each of those suns' discs, over its distance.
	Spreads [MaxSuns]float64
	Lamps   []Lamp
	// LampsCast says that some lamp casts shadows, and LampsSoften that such a lamp has a bulb.
	LampsCast, LampsSoften bool
	// LampMaps, unless nil, appends the shadow maps that a lamp has under a name, and returns their number.
	LampMaps func(to []uint32, shadows string, lamp int) ([]uint32, int)

	tree   *rendertree.Tree
	assets *resources.Assets
	gpu    *frame.Builder
	report *report.Report

	suns         rendertree.Sparse[components.DirectionalLight]
	ambients     rendertree.Sparse[components.AmbientLight]
	points       rendertree.Sparse[components.PointLight]
	spots        rendertree.Sparse[components.SpotLight]
	environments rendertree.Sparse[arbiter.Environment]

	block   shader.Uniform[uniform]
	options struct{ suns, moreSuns, lamps, spots int }
	texture int
	// table holds moreSuns, and then the words of each of the clusters.
	table table

	// These are reset in each frame.
	uniform            uniform
	sunCount           int
	moreSuns           []sun
	anyLamps, anySpots bool
	sources            map[uint64]bool
	clusters           []*clusters
	// byCamera has the latest for each hash of a camera.
	byCamera map[uint64]*clusters
	// ofView is indexed by view.
	ofView []*clusters
	job    func(*jobs.Context) error

	saidShadowless bool
}

// New returns the lights of a tree.
func New(tree *rendertree.Tree, assets *resources.Assets, shaders *shader.Library, gpu *frame.Builder, r *report.Report) *Lights {
	l := &Lights{tree: tree, assets: assets, gpu: gpu, report: r, sources: map[uint64]bool{}, byCamera: map[uint64]*clusters{}, block: shader.AddWithUniform[uniform](shaders, chunk)}
	l.options.suns, l.options.moreSuns = shaders.AddOption("Suns", shader.GlobalLight), shaders.AddOption("MoreSuns", shader.GlobalLight)
	l.options.lamps, l.options.spots = shaders.AddOption("Lamps", shader.LocalLight), shaders.AddOption("Spots", shader.LocalLight)
	l.texture = shaders.AddTexture(shader.Texture{Name: "lights", Format: frame.RGBA32Uint, Slot: frame.UintTexture})
	fill := func(i, _ int) { l.clusters[i].fill(l) }
	l.job = func(*jobs.Context) error { tree.Pool.For(len(l.clusters), 1, fill); l.upload(); return nil }
	return l
}

// Feature returns the hooks.
func (l *Lights) Feature() feature.Feature {
	return feature.Feature{Apply: l.apply, Prepare: l.gather, Views: views.Hooks{Setup: l.setUp, Bind: l.bind}, Cull: l.spawn}
}

func (l *Lights) apply(b *arbiter.Batch) {
	l.suns.Apply(arbiter.Suns.In(b))
	l.ambients.Apply(arbiter.Ambients.In(b))
	l.points.Apply(arbiter.PointLights.In(b))
	l.spots.Apply(arbiter.SpotLights.In(b))
	l.environments.Apply(arbiter.Environments.In(b))
}

// gather finds the lights that are not hidden. A scene with no light of any kind gets the default ones.
func (l *Lights) gather() {
	l.uniform, l.Casting, l.sunCount, l.moreSuns = uniform{}, [MaxSuns]mgl64.Vec3{}, 0, l.moreSuns[:0]
	l.Spreads, l.clusters, l.ofView = [MaxSuns]float64{}, l.clusters[:0], l.ofView[:0]
	clear(l.byCamera)
	if len(l.suns)+len(l.ambients)+len(l.points)+len(l.spots)+len(l.environments) == 0 {
		sun := components.DirectionalLight{}.WithDefaults()
		l.addSun(&sun, sun.Direction)
		l.addAmbient(components.AmbientLight{}.WithDefaults())
	}
	for e, ambient := range l.ambients.Shown(l.tree) {
		if !l.addAmbient(*ambient) {
			l.report.Problem(e, "the light %s has a colour that is not finite", l.tree.Describe(e))
		}
	}
	l.gatherSuns()
	l.gatherLamps()
}

func (l *Lights) gatherSuns() {
	clear(l.sources)
	for e, sun := range l.suns.Shown(l.tree) {
		if sun.Source != 0 && l.sources[sun.Source] {
			continue
		}
		if l.sources[sun.Source] = true; sun.Shadows && l.sunCount == MaxSuns && !l.saidShadowless {
			l.saidShadowless = true
			l.report.Warn("only the first %d directional lights cast shadows", MaxSuns)
		}
		if !(sun.Angle >= 0 && sun.Angle <= 1) {
			l.report.Problem(e, "the light %s needs an Angle from 0 to 1 radian, not %g", l.tree.Describe(e), sun.Angle)
		} else if world := l.tree.World(e); !l.addSun(sun, world.Mat4().Mat3().Mul3x1(sun.Direction)) {
			l.report.Problem(e, "the light %s has no direction, or a strength that is not finite", l.tree.Describe(e))
		}
	}
	// Their number is compiled into shaders, so dark ones pad it to a power of two, which changes seldom.
	for n := len(l.moreSuns); n&(n-1) != 0; n++ {
		l.moreSuns = append(l.moreSuns, sun{})
	}
}

// addSun adds a light that travels this way in the world, if it is finite.
func (l *Lights) addSun(light *components.DirectionalLight, direction mgl64.Vec3) bool {
	toward := direction.Normalize().Mul(-1)
	s := sun{affine.Narrow(toward).Vec4(0), shader.RGB(light.Color).Mul(light.Lux).Vec4(0)}
	switch {
	case !shader.Finite(s.toward.Add(s.lux).Vec3()):
		return false
	case l.sunCount == MaxSuns:
		l.moreSuns = append(l.moreSuns, s)
	default:
		if l.uniform.suns[l.sunCount] = s; light.Shadows {
			l.Casting[l.sunCount], l.Spreads[l.sunCount] = toward, math.Tan(light.Angle/2)
		}
		l.sunCount++
	}
	return true
}

// addAmbient adds a light, if it is finite.
func (l *Lights) addAmbient(light components.AmbientLight) bool {
	u, sky, ground := &l.uniform, shader.RGB(light.Sky), shader.RGB(light.Ground)
	if !shader.Finite(sky.Add(ground)) {
		return false
	}
	u.sky, u.ground = u.sky.Add(sky.Vec4(0)), u.ground.Add(ground.Vec4(0))
	return true
}

// setUp gives clusters to a view that may shade with lamps. Views with one camera share them.
func (l *Lights) setUp(v *views.RenderView) {
	var own *clusters
	if l.anyLamps && v.HasCamera && !v.Shadow && !v.Viewport.Empty() &&
		(v.Step.Action.Draws() || v.Step.Action == plan.DrawScreen && l.assets.Mentions(v.Material, "shade")) {
		hash := v.Camera.Hash()
		if own = l.byCamera[hash]; own == nil || own.camera != v.Camera || own.shadows != v.Step.Shadows {
			own = arrays.Next(&l.clusters)
			own.aim(v)
			l.byCamera[hash] = own
		}
	}
	l.ofView = append(l.ofView, own)
}

// HasLamps reports whether lamps light a view.
func (l *Lights) HasLamps(v *views.RenderView) bool { return l.ofView[v.Index] != nil }

func (l *Lights) spawn(c *jobs.Context, _ []*views.RenderView) {
	if len(l.clusters)+len(l.moreSuns) > 0 {
		c.Spawn("lamps", l.job)
	}
}

// upload writes the table, once the clusters have been filled.
func (l *Lights) upload() {
	words := l.table.next[:0]
	words = append(words, arrays.Cast[uint32](l.moreSuns)...)
	for _, c := range l.clusters {
		c.grid.lamps, c.grid.starts = uint32(len(words)/resources.VectorWords), c.grid.starts+uint32(len(words))
		words = append(words, c.words...)
	}
	l.table.set(words, l.gpu)
}

func (l *Lights) bind(v *views.RenderView, b *shader.Bindings) {
	u := l.block.In(b)
	*u, b.Textures[l.texture] = l.uniform, l.table.ID
	b.Options[l.options.suns], b.Options[l.options.moreSuns] = uint32(l.sunCount), uint32(len(l.moreSuns))
	if c := l.ofView[v.Index]; c != nil {
		u.grid, b.Options[l.options.lamps], b.Options[l.options.spots] = c.grid, 1, shader.Flag(l.anySpots)
	}
}
