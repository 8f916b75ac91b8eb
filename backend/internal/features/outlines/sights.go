package outlines

import (
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

// tileSide is in pixels. Tiles start at the corner of a sight's viewport.
const tileSide = 16

// sight is what one camera sees in a viewport, until that is cleared. Its outlines share a mask.
type sight struct {
	// views are those that have outlined objects.
	views []*views.RenderView
	// lastStep is the last that draws it, and inkAt the one before which its outlines go in the picture.
	lastStep, inkAt int
	closed          bool
	// holes are the viewports that are cleared between those.
	holes []plan.Rect
	// number is its place among the frame's. Those of one level do not overlap, and so can share images.
	number, level int
	// scale is how many of its pixels go to one of the picture, and reach how many along an axis an outline may go.
	scale float32
	reach int

	// near are the tiles that its outlines may reach, and around those that a jump from them may.
	nearSums, aroundSums tiles.Sums
	near, around         tiles.Set

	// all has the images of the others. Ways take turns to hold each pixel's way to the border.
	all, mask part
	ways      [2]part
	latest    int
	// tiles has a texel for each, which says where in it the mask has a border.
	tiles   *targets.Target
	seeding *views.RenderView
}

// part is some of a target's images.
type part struct {
	targets.Target
	images targets.Images
}

func (p *part) set(of *targets.Target, first, count int, depth bool) {
	p.images, p.Images = targets.Images{Shape: of.Shape, DepthImage: of.DepthImage}, &p.images
	if clear(p.Colors[:]); !depth {
		p.Depth, p.DepthImage = frame.NoFormat, 0
	}
	copy(p.Colors[:count], of.Colors[first:])
	copy(p.Results[:count], of.Results[first:])
}

// hold gives it images.
func (s *sight) hold(pool *targets.Pool) {
	shape := targets.Shape{Target: shader.Target{Depth: frame.Depth32Float, Samples: 1}, Size: pool.Shape(s.views[0].Step.Target).Size, Layers: 1}
	shape.Colors = [frame.MaxColors]frame.Format{frame.RGBA8, s.wayFormat(), s.wayFormat()}
	held, fresh := pool.HoldOwn("outlines "+strconv.Itoa(s.level), shape)
	s.all.set(held, 0, 3, true)
	// Clearing whole images is about ten times quicker for each pixel, but would erase another sight.
	s.all.Dirty = fresh && 10*s.around.Count(s.around.All())*tileSide*tileSide > shape.Size.X*shape.Size.Y
	s.mask.set(held, 0, 1, true)
	s.ways[0].set(held, 1, 1, false)
	s.ways[1].set(held, 2, 1, false)
	shape.Colors, shape.Depth, shape.Size = [frame.MaxColors]frame.Format{frame.RGBA8}, frame.NoFormat, s.grid()
	s.tiles, _ = pool.HoldOwn("outlines' tiles "+strconv.Itoa(s.number), shape)
	s.tiles.Dirty = true
}

// wayFormat is as small as its reach allows.
func (s *sight) wayFormat() frame.Format {
	if s.reach <= shortReach {
		return frame.RGBA8
	}
	return frame.RGBA16Float
}

func (s *sight) viewport() image.Rectangle { return s.views[0].Viewport }

// grid returns how many tiles it has.
func (s *sight) grid() image.Point {
	return s.viewport().Size().Add(image.Pt(tileSide-1, tileSide-1)).Div(tileSide)
}

// pixels returns those of some tiles.
func (s *sight) pixels(t tiles.Rect) image.Rectangle {
	return t.Scaled(tileSide).Add(s.viewport().Min).Intersect(s.viewport())
}

// add notes some pixels in which an outlined object may show.
func (s *sight) add(footprint image.Rectangle) {
	if footprint.Empty() {
		return
	}
	touched := func(margin int) tiles.Rect {
		r := footprint.Inset(-margin).Intersect(s.viewport()).Sub(s.viewport().Min)
		return tiles.Rect{
			X0: uint16(r.Min.X / tileSide), Y0: uint16(r.Min.Y / tileSide), X1: uint16((r.Max.X + tileSide - 1) / tileSide), Y1: uint16((r.Max.Y + tileSide - 1) / tileSide),
		}
	}
	s.nearSums.Add(touched(s.reach), 1)
	s.aroundSums.Add(touched(s.reach+tilesAcross(s.reach)*tileSide), 1)
}

// tilesAcross returns how many tiles away from a border its outline may be.
func tilesAcross(reach int) int { return reach/tileSide + 1 }

// findSights also notes the styles of their objects.
func (o *outlines) findSights() {
	if o.sights = o.sights[:0]; o.styles.widest == 0 {
		o.sights = nil
		return
	}
	for _, v := range o.planned {
		if v.Marked != nil {
			o.addView(v)
			continue
		}
		for _, s := range o.sights {
			step := s.views[0].Step
			s.closed = s.closed || v.Step.Action.Clears() && v.Step.Target == step.Target && v.Step.Viewport.Overlaps(step.Viewport)
		}
	}
	for _, s := range o.sights {
		s.near.Pick(&s.nearSums, 1, 1<<62)
		s.around.Pick(&s.aroundSums, 1, 1<<62)
		s.findEnd(o.layout.Plan.Steps)
	}
}

func (o *outlines) addView(v *views.RenderView) {
	var s *sight
	if i := slices.IndexFunc(o.sights, func(s *sight) bool { return s.continues(v) }); i >= 0 {
		s = o.sights[i]
		s.lastStep = v.StepIndex
	}
	add := func(footprint image.Rectangle) {
		if s == nil {
			s = o.newSight(v)
		} else if s.views[len(s.views)-1] != v {
			s.views = append(s.views, v)
		}
		s.add(footprint)
	}
	for _, items := range [...][]culling.Item{v.Items, v.Wireframes} {
		for i := range items {
			if o.styles.note(&items[i]) {
				add(v.Footprint(&items[i]))
			}
		}
	}
	for _, d := range v.ExtensionDraws {
		if o.styles.outlinesDraw(d) && o.styles.note(&d.Record.Item) {
			add(v.Viewport)
		}
	}
}

func (s *sight) continues(v *views.RenderView) bool {
	first := s.views[0]
	return !s.closed && first.Visible == v.Visible && first.Viewport == v.Viewport && first.Step.Target == v.Step.Target && !endsPicture(v.Step, first.Step)
}

func (o *outlines) newSight(v *views.RenderView) *sight {
	level := 0
	for _, other := range o.sights {
		if other.viewport().Overlaps(v.Viewport) {
			level = max(level, other.level+1)
		}
	}
	s := arrays.Next(&o.sights)
	s.views, s.holes = append(s.views[:0], v), s.holes[:0]
	s.lastStep, s.closed, s.number, s.level, s.latest = v.StepIndex, false, len(o.sights)-1, level, 0
	if s.scale = 1; !v.Step.Offscreen {
		size, _ := o.layout.Extent(v.Step.Target)
		s.scale = min(float32(size.Y)/float32(max(o.layout.WindowSize(v.Step.Window).Y, 1)), (maxReach-1)/float32(o.styles.widest))
	}
	s.reach = min(int(math.Ceil(float64(s.scale)*float64(o.styles.widest)))+1, maxReach)
	for _, sums := range [...]*tiles.Sums{&s.nearSums, &s.aroundSums} {
		sums.Resize(s.grid())
		sums.Clear()
	}
	return s
}

// findEnd has it inked after the steps that filter or tone map its pixels. What draws offscreen has no such steps that are known.
func (s *sight) findEnd(steps []plan.Step) {
	own := &steps[s.lastStep]
	for s.inkAt = s.lastStep + 1; s.inkAt < len(steps) && !own.Offscreen && !endsPicture(&steps[s.inkAt], own); s.inkAt++ {
		if later := &steps[s.inkAt]; later.Action == plan.ClearAll && !later.Offscreen && later.Window == own.Window && later.Viewport.Overlaps(own.Viewport) {
			s.holes = append(s.holes, later.Viewport)
		}
	}
}
