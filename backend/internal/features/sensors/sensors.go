// Package sensors is the feature that gives the depth, the normal and the object at the middle of
// each pixel, in the frames that are asked for them. The views that picks follow are drawn once
// more, with the same items, into a plane for each. The first can mostly fill the planes as it shades.
package sensors

import (
	_ "embed"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

const (
	// Stage names the fragment stage that says what covers a pixel.
	Stage = "sense"
	// faintest is the least alpha at which what blends counts as seen.
	faintest = 0.02
)

var (
	//go:embed sensors.wgsl
	source string
	chunk  = shader.MustParse(source, map[string]float64{"faintest": faintest})
)

// formats is indexed by plane.
var formats = [frame.MaxColors]frame.Format{frame.R32Float, frame.RGBA8, frame.RGBA8}

type sensor struct {
	cameras *views.Cameras
	assets  *resources.Assets
	targets *targets.Pool
	report  *report.Report

	// requests are the frame's, and wanted is all that they ask for.
	requests []arbiter.Request
	wanted   arbiter.Senses
	// planned are the plan's own views, and sources those of them that count.
	planned, sources []*views.RenderView
	shared           sharing
	joined           views.Sequence

	// planes is nil unless the frame draws them. They hold part of the picture.
	planes *targets.Target
	part   image.Rectangle
	// depths has the depth image that stands for each of the plan's targets.
	depths map[string]*targets.Target
	seen   []arbiter.SensedView
	census census
}

// New returns the feature. It must follow the views after those that change how the picture is shaded.
func New(cameras *views.Cameras, assets *resources.Assets, images *targets.Pool, shaders *shader.Library, r *report.Report) feature.Feature {
	shaders.Add(chunk)
	s := &sensor{cameras: cameras, assets: assets, targets: images, report: r, depths: map[string]*targets.Target{}, census: census{tree: cameras.Tree}}
	return feature.Feature{
		Apply: s.apply, Select: func(all []*views.RenderView) { s.planned = all }, Follow: s.follow, Views: views.Hooks{Draw: s.adjust}, Read: s.read,
	}
}

func (s *sensor) apply(b *arbiter.Batch) {
	s.requests, s.wanted, s.planes = append(s.requests[:0], b.Captures...), 0, nil
	for _, r := range b.Captures {
		s.wanted |= r.Senses
	}
}

// counts reports whether a step draws or clears what picks find in the main picture.
func counts(step *plan.Step) bool {
	return !step.Offscreen && step.Window == "" && (step.Action.Clears() || step.Action.Draws() && !step.NoPicking)
}

func (s *sensor) follow(all []*views.RenderView) []*views.RenderView {
	if s.wanted == 0 {
		return all
	}
	s.sources, s.seen = s.sources[:0], nil
	_, s.part = s.cameras.Layout.Extent("")
	if s.part.Empty() || !slices.ContainsFunc(s.planned, func(v *views.RenderView) bool { return counts(v.Step) && v.Step.Action.Draws() }) {
		return all
	}
	s.joined.Reset()
	clear(s.depths)
	s.findSharing(all)
	done := 0
	repeatRest := func() {
		for ; done < len(s.sources); done++ {
			s.repeat(s.sources[done])
		}
	}
	for _, v := range all {
		// A compute step may move what has been drawn. Otherwise waiting keeps the picture's passes together.
		if v.Step.Action == plan.Dispatch {
			repeatRest()
		}
		if s.keep(v); v == s.planned[v.Index] && counts(v.Step) {
			s.sources = append(s.sources, v)
		}
	}
	repeatRest()
	return s.joined.Views
}

// holdPlanes has them cleared before a view, unless that has been done.
func (s *sensor) holdPlanes(before *views.RenderView) {
	if s.planes == nil {
		s.planes, _ = s.targets.HoldOwn("sensed", s.shape(formats))
		s.planes.Dirty = true
		s.joined.Beside(before).Into = s.planes
	}
}

func draws(v *views.RenderView) bool { return len(v.Items)+len(v.Wireframes)+len(v.ExtensionDraws) > 0 }

// repeat appends a view that does to the planes what another does to its target.
func (s *sensor) repeat(from *views.RenderView) {
	s.holdPlanes(from)
	// Its target may have another size than the picture.
	size := s.cameras.Layout.Size
	whole := from.Step.Viewport.Pixels(size.X, size.Y)
	drawn := whole.Intersect(s.part)
	if drawn.Empty() || from.Step.Action.Clears() && len(s.depths) == 0 || from.Step.Action.Draws() && !from.HasCamera {
		return
	}
	if from.HasCamera {
		s.note(from, whole)
	}
	if from == s.shared.view {
		s.depths[from.Step.Target] = s.planes
	}
	if from == s.shared.view || from.HasCamera && !draws(from) {
		return
	}
	v := s.joined.Like(from)
	v.Changes, v.Layer, v.Step.Color = views.Changes{Into: s.planes}, 0, asset.Color{}
	v.FullViewport, v.Viewport, v.Origin = whole, drawn.Sub(s.part.Min), s.part.Min
	if s.giveDepth(v); from.HasCamera {
		v.Camera = s.cameras.Uncropped(from).Cropped(whole, drawn)
		v.Stage, v.OneCopy, v.Skips = Stage, true, showsOnlyBehind
		v.Fill(append(slices.Clip(from.Items), from.Wireframes...), func(item *culling.Item) bool { return from.Drawable(item).Material.Shading != asset.ShadowOnly })
		v.ExtensionDraws = slices.DeleteFunc(slices.Clone(from.ExtensionDraws), s.isAir)
	}
}

func (s *sensor) shape(colors [frame.MaxColors]frame.Format) targets.Shape {
	return targets.Shape{Target: shader.Target{Colors: colors, Depth: s.targets.Shape("").Depth, Samples: 1}, Size: s.part.Size(), Layers: 1}
}

// giveDepth keeps the depths of the plan's targets apart, so that a later one lies over an earlier, as in the picture.
func (s *sensor) giveDepth(v *views.RenderView) {
	depth := s.depths[v.Step.Target]
	if depth == nil && len(s.depths) > 0 {
		depth, v.ClearsLayer = s.targets.HoldOwn("sensed depth of "+v.Step.Target, s.shape([frame.MaxColors]frame.Format{}))
	} else if depth == nil {
		depth = s.planes
	}
	if s.depths[v.Step.Target] = depth; depth != s.planes {
		v.Depth = depth
	}
}

// showsOnlyBehind holds for a pass that shows through what is in front of it, as an X-ray does.
func showsOnlyBehind(s asset.State) bool {
	return s.ColorWrite != asset.Off && (s.DepthTest == asset.Greater || s.DepthTest == asset.GreaterOrEqual)
}

// isAir reports whether an extension draws no surface, as with a planet's sky.
func (s *sensor) isAir(d *views.ExtensionDraw) bool {
	m := d.Material
	return m.Shading == asset.ShadowOnly || m.AlphaMode == asset.Blend && !s.assets.OwnFragmentStage(m)
}

// adjust has the nearest of what blends replace all else.
func (s *sensor) adjust(d *views.MeshDraw) {
	k := &d.Key
	if k.Sensed = k.Stage == Stage || d.View.Extra != nil; k.Stage != Stage {
		return
	}
	if err := k.CheckDrawnAgain(); err != nil && d.View.Into == s.planes {
		d.View.Report.Once(fmt.Sprintf("%v has none of its own holes in a sensor's pictures: %v", d.Material, err))
	}
	if k.Linked.BuiltIn() {
		k.Shading = asset.Unlit
	}
	switch {
	case !d.View.HasDepth:
		k.State.DepthTest = asset.Always
	case d.View.Step.Action == plan.DrawBlended && k.State.ColorWrite != asset.Off && k.State.DepthTest != asset.Always:
		k.State.DepthWrite = asset.On
	}
}
