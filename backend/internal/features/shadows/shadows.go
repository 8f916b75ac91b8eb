// Package shadows is the feature that draws shadow maps for suns and lamps, and darkens what they
// shade. Each map is a view like any other.
package shadows

import (
	_ "embed"
	"fmt"
	"image"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/features/lights"
	"github.com/diorama3d/diorama/backend/internal/fitting"
	"github.com/diorama3d/diorama/backend/internal/records"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	maxCascades = 4
	// cascadeCore is the share of a cascade's radius within which it alone is used. It fades out by cascadeRim.
	cascadeCore, cascadeRim = 0.88, 0.96
	// A sun's map moves in steps of this share of its side, which the rim leaves room for.
	mapStep = 1.0 / 32
	// sunReach is how many radii towards the sun a cascade looks for casters.
	sunReach = 1 << 30
)

var (
	//go:embed shadows.wgsl
	source string
	chunk  = shader.MustParse(source, map[string]float64{"cascadeCore": cascadeCore, "cascadeRim": cascadeRim, "sunReach": sunReach})
)

// uniform has the memory layout of the fields in shadows.wgsl.
type uniform struct {
	suns [lights.MaxSuns]struct {
		// right and up are the axes of a sun's maps.
		right, up mgl32.Vec4
		// cascades are spheres along those axes from the camera, in their own radii, with one over the
		// radius last. Maps are the middles of their maps likewise, with the layer last.
		cascades, maps [maxCascades]mgl32.Vec4
	}
	// texel is one's share of a layer. Depth is 1 if the last cascade ends behind its sphere, and otherwise 0.
	texel, depth float32
	// detail is the error that a surface may have, a metre from the camera.
	detail float32
}

type shadows struct {
	lights  *lights.Lights
	cameras *views.Cameras
	assets  *resources.Assets
	targets *targets.Pool
	report  *report.Report
	gpu     *frame.Builder
	keeper  keeper

	block   shader.Uniform[uniform]
	options struct {
		// Each of suns is 1 for sharp shadows, and 2 for soft ones.
		suns            [lights.MaxSuns]int
		cascades, lamps int
	}
	texture int
	soft    softness

	// sets are made afresh in each frame, and byName has those with any maps.
	sets           []*mapSet
	byName         map[string]*mapSet
	saidShadowless bool
}

// mapSet is the maps of one CastShadows node in one frame. Each of a sun's takes a layer of the
// target, and the lamps' share the layers after those.
type mapSet struct {
	plan.ShadowMaps
	fitter *fitting.Fitter
	// viewer is the camera that they are fitted to, whose viewport is viewerHeight pixels high.
	viewer       camera.Camera
	viewerHeight int
	// cascades are the same for each sun. Powers is memory for fitting them.
	cascades []cascade
	powers   []int
	maps     []shadowMap
	layers   int
	// lamps are those that have maps, nearest first.
	lamps []lampMaps
	// receivers are the cameras that see the shadows, and volumes is memory for the maps'.
	receivers []camera.Camera
	volumes   []spatial.Frustum
	// known says that the maps are read only where the receivers see a surface, and knownDepths that a
	// search can tell at which of the viewer's depths that is.
	known, knownDepths bool
}

type shadowMap struct {
	camera camera.Camera
	// center is that of a sun's cascade, which is near the camera.
	center mgl64.Vec3
	// radius is that of the cascade, in metres, up to where it has faded out.
	radius   float64
	penumbra penumbra
	layer    int
	viewport image.Rectangle
	// record is zero for a sun's.
	record lampRecord
	// views draw into it.
	views []*views.RenderView
}

// New returns the feature.
func New(lit *lights.Lights, cameras *views.Cameras, assets *resources.Assets, images *targets.Pool, log *records.Log, shaders *shader.Library, gpu *frame.Builder, r *report.Report) feature.Feature {
	s := &shadows{lights: lit, cameras: cameras, assets: assets, targets: images, report: r, gpu: gpu, block: shader.AddWithUniform[uniform](shaders, chunk)}
	for i := range s.options.suns {
		s.options.suns[i] = shaders.AddOption(fmt.Sprint("SunShadows", i), shader.LocalLight)
	}
	s.options.cascades, s.options.lamps = shaders.AddOption("Cascades", shader.LocalLight), shaders.AddOption("LampShadows", shader.LocalLight)
	s.soft = newSoftness(shaders)
	s.texture = shaders.AddTexture(shader.Texture{
		Name: "shadows", Format: frame.Depth32Float, Slot: frame.DepthTextureArray, SamplerSlot: frame.ComparisonSampler, Sampler: resources.Clamped(),
	})
	s.byName, lit.LampMaps = map[string]*mapSet{}, s.appendLampMaps
	s.keeper = keeper{log: log, kept: map[string][]keptMap{}, update: s.updateMap}
	return feature.Feature{
		Apply: func(b *arbiter.Batch) {
			if b.Plan != nil {
				clear(s.keeper.kept)
			}
		},
		Prepare: s.fit, Views: views.Hooks{TakeStep: s.addViews, Bind: s.bind}, Cull: s.cullCasters, Select: s.keep,
	}
}

// find returns nil unless there are maps of this name in this frame.
func (s *shadows) find(name string) *mapSet { return s.byName[name] }

// fit places the maps of each CastShadows node that is on.
func (s *shadows) fit() {
	layout, sunsCast := s.cameras.Layout, s.lights.Casting != [lights.MaxSuns]mgl64.Vec3{}
	s.sets = s.sets[:0]
	clear(s.byName)
	for _, wanted := range layout.Plan.Shadows {
		if layout.DepthLayers[wanted.Name] = 0; !sunsCast && !s.lights.LampsCast {
			continue
		}
		size, _ := layout.Extent(wanted.Target)
		viewport := wanted.Viewport.Pixels(size.X, size.Y)
		viewer, _, err := s.cameras.Viewer(wanted.Camera, wanted.Target, wanted.Viewport)
		if err != nil || viewport.Empty() || !layout.HasSteps(wanted.Name) {
			continue
		}
		set := arrays.Next(&s.sets)
		set.ShadowMaps, set.fitter, set.viewer, set.viewerHeight = wanted, s.cameras.Fitter, viewer, viewport.Dy()
		if set.maps, set.layers, set.cascades = set.maps[:0], 0, set.cascades[:0]; sunsCast {
			set.fitCascades()
		}
		for i, toward := range s.lights.Casting {
			for n := 0; n < len(set.cascades) && toward != (mgl64.Vec3{}); n++ {
				set.addCascade(toward, s.lights.Spreads[i], n)
			}
		}
		if wanting := set.addLamps(s.lights.Lamps); wanting > set.Lamps && !s.saidShadowless {
			s.saidShadowless = true
			s.report.Warn("%d lamps in view cast shadows, and only the nearest %d have maps; raise ShadowOptions.Lamps", wanting, set.Lamps)
		}
		if layout.DepthLayers[wanted.Name] = set.layers; len(set.maps) > 0 {
			s.byName[wanted.Name] = set
		}
	}
	s.chooseKept()
}

// chooseKept keeps the maps that there is room for. If that is under half of them, it would save little
// time for its memory, and none are kept.
func (s *shadows) chooseKept() {
	kept, room, wanted := s.cameras.Layout.KeptDepth, keptBytes, 0
	clear(kept)
	for _, set := range s.sets {
		if bytes := 4 * set.Size * set.Size * set.layers; !set.Redraw && bytes > 0 && bytes <= keptBytes {
			if wanted += bytes; bytes <= room {
				kept[set.Name], room = true, room-bytes
			}
		}
	}
	if wanted > 2*keptBytes {
		clear(kept)
	}
}

func (s *mapSet) add(m shadowMap) {
	s.maps = arrays.Resized(s.maps, len(s.maps)+1)
	last := &s.maps[len(s.maps)-1]
	m.views = last.views[:0]
	*last, s.layers = m, m.layer+1
}

// addViews gives a step that draws casters a view for each map.
func (s *shadows) addViews(step *plan.Step, add func() *views.RenderView) bool {
	if _, isShadows := s.cameras.Layout.DepthLayers[step.Target]; !isShadows || !step.Action.Draws() {
		return false
	}
	set := s.find(step.Target)
	for i := 0; set != nil && i < len(set.maps); i++ {
		v, m := add(), &set.maps[i]
		v.Shadow, v.Layer, v.FullViewport, v.Viewport = true, m.layer, m.viewport, m.viewport
		v.HasCamera, v.Camera, v.Viewer, v.ViewerHeight = true, m.camera, set.viewer, set.viewerHeight
		m.views = append(m.views, v)
	}
	return true
}

// received returns the maps that darken a view, or nil.
func (s *shadows) received(v *views.RenderView) *mapSet {
	if !v.HasCamera || v.Shadow || v.Step.Action == plan.Dispatch {
		return nil
	}
	return s.find(v.Step.Shadows)
}

func (s *shadows) bind(v *views.RenderView, b *shader.Bindings) {
	set := s.received(v)
	if set == nil {
		return
	}
	b.Textures[s.texture] = s.targets.Hold(set.Name, v.StepIndex).DepthImage
	b.Options[s.options.lamps] = shader.Flag(s.lights.LampsCast && s.lights.HasLamps(v))
	s.soft.bind(set, b.Options[s.options.lamps] != 0 && s.lights.LampsSoften, b)
	u := s.block.In(b)
	u.texel, u.depth = 1/float32(set.Size), float32(shader.Flag(!set.bounded()))
	u.detail = float32(v.Step.Detail / v.Viewer.PixelsPerMetre(v.ViewerHeight))

	// The shader has room for all the cascades there could be, so that it stays the same as they
	// come and go. Those in use are the last. A model that is seen whole needs just one.
	rest, room := set.maps, set.Cascades
	if set.bounded() && len(set.cascades) == 1 {
		room = 1
	}
	unused := room - len(set.cascades)
	for i, toward := range s.lights.Casting {
		if toward == (mgl64.Vec3{}) {
			continue
		}
		sun, c := &u.suns[i], &rest[0].camera
		sun.right, sun.up = affine.Narrow(c.Right).Vec4(0), affine.Narrow(c.Up).Vec4(0)
		for n := range unused {
			sun.cascades[n][0] = 2 // No point is inside it.
		}
		for n := range set.cascades {
			m := &rest[n]
			place := func(at mgl64.Vec3, radius float64) mgl32.Vec3 {
				offset := at.Sub(v.Camera.Position)
				return affine.Narrow(mgl64.Vec3{offset.Dot(c.Right), offset.Dot(c.Up), offset.Dot(c.Back)}.Mul(1 / radius))
			}
			sun.cascades[unused+n], sun.maps[unused+n] = place(m.center, m.radius).Vec4(float32(1/m.radius)), place(m.camera.Position, m.camera.HalfWidth).Vec4(float32(m.layer))
		}
		b.Options[s.options.suns[i]], b.Options[s.options.cascades], rest = 1+shader.Flag(s.lights.Spreads[i] > 0), uint32(room), rest[len(set.cascades):]
	}
}
