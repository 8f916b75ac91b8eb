package views

import (
	"cmp"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl64"
)

// Changes are what features make a view do differently from its step.
type Changes struct {
	// Into, unless nil, takes the place of the step's target, and Depth that of its depth alone.
	Into, Depth *targets.Target
	// Extra, unless nil, has colour images that follow the target's one.
	Extra *targets.Target
	// NoColors leaves out the target's colour images.
	NoColors bool
	// AtCorners takes each pixel's sample at its top left corner.
	AtCorners bool
	// Stage and OneCopy are as in [shader.Key].
	Stage   string
	OneCopy bool
	// ShapeOnly runs a user's shader only if it may move vertices or drop fragments.
	ShapeOnly bool
	// State lies over that of each pass, unless Skips is set and returns true for that.
	State asset.State
	Skips func(asset.State) bool
	// Behind, unless nil, says that it draws only what is behind its target's depth.
	Behind *Behind

	images     [shader.MaxImages]frame.ID
	imageSlots shader.ImageSlots
	// from, unless nil, takes the place of the step's source.
	from *targets.Target
}

// Behind is the rest of what confines a view to the space behind its target's depth.
type Behind struct {
	// Far has the depth at which that space ends. Shaders read it as the image FarImage.
	Far      *targets.Target
	FarImage int
	// Backdrop, unless nil, is the copy of the target that glass in the view reads, over these Pixels.
	Backdrop *targets.Target
	Pixels   image.Rectangle
}

// Read gives the view's shaders a target's colour or, if it has none, its depth, as what
// [shader.Library.AddImage] named. Nil takes that away.
func (c *Changes) Read(image int, t *targets.Target) {
	switch id, slot := &c.images[image], &c.imageSlots[image]; {
	case t == nil:
		*id, *slot = 0, frame.NoSlot
	case t.Colors[0] == frame.R32Float:
		*id, *slot = t.Results[0], frame.FragmentUnfilteredTexture
	case t.Colors[0] != frame.NoFormat:
		*id, *slot = t.Results[0], frame.FragmentFloatTexture
	case t.Samples > 1:
		*id, *slot = t.DepthImage, frame.FragmentMultisampledDepth
	default:
		*id, *slot = t.DepthImage, frame.FragmentDepthTexture
	}
}

// ReadNothing takes away all that [Changes.Read] gave.
func (c *Changes) ReadNothing() {
	c.images, c.imageSlots = [shader.MaxImages]frame.ID{}, shader.ImageSlots{}
}

// Sequence is a frame's views, with a feature's own among them. It keeps its memory from frame to frame.
type Sequence struct {
	Views []*RenderView
	made  []*RenderView
}

// Reset empties it.
func (s *Sequence) Reset() { s.Views, s.made = s.Views[:0], s.made[:0] }

// Keep appends views that there already are.
func (s *Sequence) Keep(views ...*RenderView) { s.Views = append(s.Views, views...) }

// Beside appends a view that runs only its Own command, in the other's target.
func (s *Sequence) Beside(other *RenderView) *RenderView {
	v := arrays.Next(&s.made)
	own := v.scratch
	if own == nil {
		own = &scratch{}
	}
	own.step, own.slots = plan.Step{Action: plan.DrawOpaque, Target: other.Step.Target}, own.slots[:0]
	*v = RenderView{
		Index: other.Index, StepIndex: other.StepIndex, Step: &own.step, Viewport: image.Rect(0, 0, 1, 1), Changes: Changes{Into: other.Into},
		Items: v.Items[:0], Batches: v.Batches[:0], scratch: own,
	}
	s.Keep(v)
	return v
}

// Copy appends a view that copies some pixels of the other's target. To a target with no colour it copies all the depth.
func (s *Sequence) Copy(other *RenderView, to *targets.Target, pixels image.Rectangle) {
	v := s.Beside(other)
	v.Step.Action, v.Step.Source, v.Layer, v.Viewport, v.from, v.Into = plan.CopyColor, other.Step.Target, other.Layer, pixels, other.Into, to
}

// CopyDepth appends a view that copies one of a feature's depth images to another.
func (s *Sequence) CopyDepth(other *RenderView, from, to *targets.Target) {
	v := s.Beside(other)
	v.Step.Action, v.Step.Source, v.from, v.Into = plan.CopyColor, other.Step.Target, from, to
}

// ClearDepth appends a view that clears the depth of some of a target's pixels.
func (s *Sequence) ClearDepth(other *RenderView, of *targets.Target, pixels image.Rectangle) {
	v := s.Beside(other)
	v.Step.Action, v.Viewport, v.Into = plan.ClearDepthOnly, pixels, of
}

// Like appends a view that does what the other does, but has no items yet. Its step is a copy, which may be changed.
func (s *Sequence) Like(other *RenderView) *RenderView {
	v := s.Beside(other)
	items, batches, own := v.Items, v.Batches, v.scratch
	*v, own.step = *other, *other.Step
	v.Step, v.Items, v.Batches, v.scratch = &own.step, items, batches, own
	v.original, v.handedOver = cmp.Or(other.original, other), false
	v.Counts, v.ClearsLayer, v.Own, v.ExtensionDraws = Counts{}, false, RenderCommand{}, nil
	return v
}

// Screen appends a view that runs a feature's block over the other's viewport, with its camera.
func (s *Sequence) Screen(other *RenderView, stage string) *RenderView {
	v := s.Like(other)
	v.Step.Action, v.Step.Shadows, v.Changes = plan.DrawScreen, "", Changes{Into: other.Into, AtCorners: other.AtCorners, Stage: stage}
	return v
}

// Redirect has a view draw into a feature's own target.
func (v *RenderView) Redirect(into *targets.Target) { v.Into, v.Layer = into, 0 }

// Fill gives a view those of some items that are wanted, once [Sequence.Like] has made it.
func (v *RenderView) Fill(items []culling.Item, wanted func(*culling.Item) bool) {
	kept := v.Items[:0]
	for i := range items {
		if wanted == nil || wanted(&items[i]) {
			kept = append(kept, items[i])
		}
	}
	v.Items, v.Batches, v.slots = kept, v.Batches[:0], v.slots[:0]
	v.merge()
}

// thinned reports whether the view draws only some of any mesh.
func (v *RenderView) thinned() bool {
	return slices.ContainsFunc(v.Batches, func(b DrawBatch) bool { return b.Partial })
}

// keepRanges has the view draw the same parts of each mesh as the one that it is like. Those are
// settled only once the views have been bound.
func (v *RenderView) keepRanges() {
	partial, ranges := map[culling.Kind]bool{}, map[uint32][]Range{}
	for _, b := range v.original.Batches {
		partial[b.Kind] = b.Partial
		for _, r := range b.Ranges {
			for _, slot := range v.original.slots[r.FirstSlot:][:r.Slots] {
				ranges[slot] = append(ranges[slot], r)
			}
		}
	}
	for i := range v.Batches {
		b := &v.Batches[i]
		b.Partial = partial[b.Kind]
		for n := b.FirstSlot; b.Partial && n < b.FirstSlot+b.Slots; n++ {
			for _, r := range ranges[v.slots[n]] {
				b.Ranges = append(b.Ranges, Range{FirstSlot: n, Slots: 1, First: r.First, Count: r.Count})
			}
		}
	}
}

// HandOver leaves the drawing of a view's items to others. It still counts and explains them.
func (v *RenderView) HandOver() { v.handedOver = true }

// DrawsItems reports whether it has any to draw.
func (v *RenderView) DrawsItems() bool { return len(v.Batches) > 0 && !v.handedOver }

// Any reports whether any of the view's items is of some kind.
func (v *RenderView) Any(is func(*culling.Item) bool) bool {
	for i := range v.Items {
		if is(&v.Items[i]) {
			return true
		}
	}
	return false
}

// Drawable returns an item's.
func (v *RenderView) Drawable(item *culling.Item) *rendertree.Drawable {
	return &v.tree.Drawables[item.Kind.Drawable()]
}

// DrawableOf returns the drawable of an id.
func (v *RenderView) DrawableOf(id arbiter.ID) *rendertree.Drawable { return &v.tree.Drawables[id] }

// Footprint returns the pixels of the view's images in which an item may show.
func (v *RenderView) Footprint(item *culling.Item) image.Rectangle {
	drawn := cmp.Or(v.Scissor, v.Viewport)
	if v.Drawable(item).Material.LeavesBounds {
		return drawn
	}
	x, y, z, radius := v.Sphere(item)
	return Footprint(&v.Camera, v.Viewport, mgl64.Vec3{x, y, z}, radius, float64(v.Margin)/2+1).Intersect(drawn)
}

// Footprint returns the pixels that a sphere may cover, with a margin, which may be far outside the camera's viewport.
func Footprint(c *camera.Camera, viewport image.Rectangle, center mgl64.Vec3, radius, margin float64) image.Rectangle {
	const far = 1 << 24
	low, high := c.Footprint(c.ToLocal(center), radius)
	pixel := func(at float64) int { return rendertree.CellAt(at+far, 2*far) - far }
	width, height := float64(viewport.Dx()), float64(viewport.Dy())
	return image.Rectangle{
		image.Pt(pixel(low[0]*width-margin), pixel((1-high[1])*height-margin)), image.Pt(pixel(high[0]*width+margin)+1, pixel((1-low[1])*height+margin)+1),
	}.Add(viewport.Min)
}

func (v *RenderView) countExtensionDraw() {
	if v.original == nil {
		v.Counts.Objects++
	}
}

// hold returns the target that a view draws into.
func (e *Emitter) hold(v *RenderView) *targets.Target {
	t := e.Targets.Hold(v.Step.Target, v.StepIndex)
	if v.Into != nil {
		t = v.Into
	}
	switch {
	case v.NoColors:
		v.Whole = t
		return e.Targets.Mix(nil, t)
	case v.Extra != nil:
		v.Whole = t
		return e.Targets.WithExtra(t, v.Extra)
	case v.Depth != nil:
		v.Whole = t
		return e.Targets.Mix(t, v.Depth)
	}
	return t
}
