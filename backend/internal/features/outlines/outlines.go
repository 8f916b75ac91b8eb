// Package outlines is the feature that draws a band around entities. Their objects are drawn again
// into a mask, whose border is found to a fraction of a pixel. Jump flooding (Rong and Tan, 2006)
// then tells each pixel near it the way to that border, and the band is inked over the finished picture.
package outlines

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/features/sensors"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

type outlines struct {
	layout  *targets.Layout
	targets *targets.Pool
	styles  styles
	painter painter

	// planned are the plan's own views, and sights those of this frame that see an outline.
	planned []*views.RenderView
	sights  []*sight
	// waiting has the sight of each view that draws a mask, until that is bound.
	waiting map[*views.RenderView]*sight
	joined  views.Sequence
	// wanted is a method, bound once so that no frame allocates.
	wanted func(*culling.Item) bool
}

// New returns the feature. It must follow the views after those that change how the picture is shaded.
func New(tree *rendertree.Tree, layout *targets.Layout, images *targets.Pool, gpu *frame.Builder) feature.Feature {
	o := &outlines{layout: layout, targets: images, styles: newStyles(tree, gpu), painter: newPainter(gpu), waiting: map[*views.RenderView]*sight{}}
	o.wanted = o.styles.outlined
	return feature.Feature{
		Apply: func(b *arbiter.Batch) { o.styles.apply(arbiter.Outlines.In(b)) },
		Prepare: func() {
			if width := o.styles.widest; width > 0 {
				layout.WidenBy(2*width + longestRun + 6)
			}
		},
		Views:  views.Hooks{Setup: o.setUp, Bind: o.bind},
		Select: func(all []*views.RenderView) { o.planned = all },
		Follow: o.follow,
	}
}

func (o *outlines) setUp(v *views.RenderView) {
	if o.styles.widest > 0 && o.suits(v) {
		v.Marked = o.wanted
	}
}

// suits is false of a view whose target may hold data, and not a picture.
func (o *outlines) suits(v *views.RenderView) bool {
	step := v.Step
	if !v.DrawsEntities() || v.Shadow || v.Viewport.Empty() {
		return false
	}
	t := o.targets.Shape(step.Target)
	if t.Layers > 1 || !step.Offscreen {
		return t.Layers == 1
	}
	return t.Outputs() == 1 && (t.Colors[0] == frame.SRGBA8 || t.Colors[0] == frame.RGBA16Float) && len(step.TechniqueKeys)+len(step.PassKeys) == 0
}

func (o *outlines) follow(all []*views.RenderView) []*views.RenderView {
	defer o.painter.finish()
	clear(o.waiting)
	if o.findSights(); len(o.sights) == 0 {
		return all
	}
	o.styles.upload()
	o.painter.start(len(o.sights), o.styles.table.ID)
	o.joined.Reset()
	// Other features' views may repeat earlier steps, so this goes by the furthest that has been reached.
	reached, last := -1, all[0]
	for _, v := range all {
		if v.StepIndex > reached {
			o.catchUp(last, v.StepIndex)
			reached, last = v.StepIndex, v
		}
		o.joined.Keep(v)
	}
	o.catchUp(last, len(o.layout.Plan.Steps))
	return o.joined.Views
}

// catchUp appends the views that must come before a step, and after that of the last view.
func (o *outlines) catchUp(last *views.RenderView, step int) {
	due := func(at int) bool { return last.StepIndex < at && at <= step }
	for _, s := range o.sights {
		if due(s.lastStep + 1) {
			o.measure(s)
		}
		if due(s.inkAt) {
			o.ink(s, last)
		}
	}
}

// beside appends a view that draws into some of a sight's images.
func (o *outlines) beside(s *sight, into *targets.Target) *views.RenderView {
	v := o.joined.Beside(s.views[0])
	v.Into = into
	return v
}

// measure appends the views that draw a sight's mask, and find the way to its border.
func (o *outlines) measure(s *sight) {
	p := &o.painter
	s.hold(o.targets)
	if v := o.beside(s, &s.all.Target); !s.all.Dirty {
		p.clear(v, s)
	}
	for _, from := range s.views {
		v := o.joined.Like(from)
		v.Changes = views.Changes{
			Into: &s.mask.Target, Stage: sensors.Stage, OneCopy: true, Skips: showsNothing,
			State: asset.State{DepthTest: asset.LessOrEqual, DepthWrite: asset.On},
		}
		v.HasDepth, v.Step.NearFirst, o.waiting[v] = true, false, s
		v.Fill(append(slices.Clip(from.Items), from.Wireframes...), o.wanted)
		for _, d := range from.ExtensionDraws {
			if o.styles.outlinesDraw(d) {
				v.ExtensionDraws = append(v.ExtensionDraws, d)
			}
		}
	}
	p.survey(o.beside(s, s.tiles), s)
	s.seeding = o.beside(s, &s.ways[0].Target)
	p.seed(s.seeding, s)
	// Threes take fewer passes, but leave each seed one path, which wide bands cut where they meet.
	base := 2
	if s.reach <= shortReach {
		base = 3
	}
	for reach := s.reach; reach > 1; {
		jump := nextJump(reach, base)
		reach, s.latest = reach-jump, s.latest^1
		p.flood(o.beside(s, &s.ways[s.latest].Target), s, jump, reach)
	}
}

func showsNothing(s asset.State) bool {
	return s.ColorWrite == asset.Off || s.Stencil.Test == asset.Never
}

// bind gives a sight its target's depth, which has no image until the views before it have been bound.
func (o *outlines) bind(v *views.RenderView, _ *shader.Bindings) {
	if s := o.waiting[v]; s != nil {
		o.painter.compare(s, o.targets.HoldToRead(v.Step.Target, v.StepIndex))
	}
}

// ink appends the view that draws a sight's outlines, after another.
func (o *outlines) ink(s *sight, last *views.RenderView) {
	step, v := s.views[0].Step, o.joined.Beside(last)
	if v.Into, v.Step.Target = nil, step.Window; step.Offscreen {
		v.Step.Target = step.Target
	}
	size, part := o.layout.Extent(v.Step.Target)
	from, _ := o.layout.Extent(step.Target)
	o.painter.ink(v, s, canvas{o.targets.Shape(v.Step.Target), size, from, part.Min})
}

// endsPicture reports whether a step must find the outlines of an earlier one in the picture.
func endsPicture(later, step *plan.Step) bool {
	return later.Overlay || later.Action == plan.TakeCapture && later.Target == step.Window && later.Viewport.Overlaps(step.Viewport)
}
