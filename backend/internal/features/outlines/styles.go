package outlines

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

const (
	// These widths are in pixels. A style counts them in widthSteps to one.
	usualWidth, maxWidth, widthSteps = 3, 64, 16
	usualBehind                      = 0.35
)

// style has the memory layout of a vector of the table in common.wgsl.
type style struct {
	// owner is the index of the entity that has the component.
	owner uint32
	// color and behind are fractions of the largest number.
	color         [4]uint16
	width, behind uint16
}

// styles mirrors the components, and tells the GPU the style of each outlined object, by the slot of its record.
type styles struct {
	tree *rendertree.Tree
	gpu  *frame.Builder
	all  *rendertree.Inherited[components.Outline]
	// owned is indexed by entity, and counts by whole pixels of width.
	owned  []style
	counts [maxWidth + 1]int
	// widest is in whole pixels, and zero if there is no outline. It is the whole scene's, so that every crop floods alike.
	widest int

	// bySlot is what the table holds, but for the run that has changed.
	table                  resources.Table
	bySlot                 []style
	changedFrom, changedTo int
}

func newStyles(tree *rendertree.Tree, gpu *frame.Builder) styles {
	return styles{tree: tree, gpu: gpu, all: rendertree.NewInherited[components.Outline](tree)}
}

func (s *styles) apply(c *arbiter.Column[components.Outline]) {
	if s.all.Apply(c); len(c.Removed)+len(c.Entities) == 0 {
		return
	}
	for _, e := range c.Removed {
		if int(e.Index()) < len(s.owned) {
			s.set(e.Index(), style{})
		}
	}
	for n, e := range c.Entities {
		s.set(e.Index(), styleOf(e.Index(), &c.Values[n]))
	}
	s.widest = 0
	for width, count := range s.counts {
		if count > 0 {
			s.widest = width
		}
	}
	if !s.all.Any() {
		s.gpu.Release(&s.table.ID)
		*s = styles{tree: s.tree, gpu: s.gpu, all: s.all}
	}
}

func (s *styles) set(i uint32, to style) {
	own := arrays.At(&s.owned, i)
	s.counts[(own.width+widthSteps-1)/widthSteps]--
	s.counts[(to.width+widthSteps-1)/widthSteps]++
	*own = to
}

// styleOf fills in the defaults. It has no width if there is to be no outline.
func styleOf(owner uint32, c *components.Outline) style {
	fraction := func(x float32) uint16 {
		if !(x > 0) {
			return 0
		}
		return uint16(min(x, 1)*math.MaxUint16 + 0.5)
	}
	color, width := c.Color, cmp.Or(c.Width, usualWidth)
	if !(width > 0) {
		return style{}
	}
	if color == (asset.Color{}) || (color.R+color.G+color.B+color.A)*0 != 0 {
		color = asset.SRGB(255, 160, 32)
	}
	return style{
		owner, [...]uint16{fraction(color.R), fraction(color.G), fraction(color.B), fraction(color.A)},
		uint16(math.Ceil(float64(min(width, maxWidth) * widthSteps))), fraction(cmp.Or(c.Behind, usualBehind)),
	}
}

// of returns nil for an object that has no outline. Any goroutine may call it.
func (s *styles) of(o rendertree.Object) *style {
	owner := s.all.Nearest(o.Entity)
	c := s.all.Of(owner)
	if c == nil || s.owned[owner].width == 0 || s.tree.Drawable(o.Entity).Material.Shading == asset.ShadowOnly {
		return nil
	}
	number := 0
	if o.Instance != rendertree.None {
		number = s.tree.Instances(o.Entity).First + int(o.Instance)
	}
	if _, listed := slices.BinarySearch(c.Instances, number); !listed && len(c.Instances) > 0 {
		return nil
	}
	return &s.owned[owner]
}

func (s *styles) outlined(item *culling.Item) bool { return s.of(item.Object) != nil }

// outlinesDraw is false of what an extension blends, such as a planet's air.
func (s *styles) outlinesDraw(d *views.ExtensionDraw) bool {
	return s.outlined(&d.Record.Item) && !d.Material.Traits.Blends()
}

// note puts an item's style in the table, and reports whether it has one.
func (s *styles) note(item *culling.Item) bool {
	own := s.of(item.Object)
	if own == nil {
		return false
	}
	// A mask holds one more than the slot, and zero for nothing.
	if at, held := int(item.Slot)+1, arrays.At(&s.bySlot, item.Slot+1); *held != *own {
		*held, s.changedFrom, s.changedTo = *own, min(cmp.Or(s.changedFrom, at), at), max(s.changedTo, at+1)
	}
	return true
}

// upload sends what has changed, so a still scene sends nothing.
func (s *styles) upload() {
	if len(s.bySlot) > s.table.Capacity {
		s.table.Replace("outlines", min(2*len(s.bySlot), resources.TableLimit(s.gpu.Limits)), s.gpu)
		s.changedFrom, s.changedTo = 0, len(s.bySlot)
	}
	s.table.Write(s.changedFrom, snapshot(s.bySlot[s.changedFrom:s.changedTo], s.gpu), s.gpu)
	s.changedFrom, s.changedTo = 0, 0
}
