package backend

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// unknownReach is how far from the eye an extension that states no extent is taken to draw.
const unknownReach = 100

// bodyFinder holds the memory of the searches for bodies, which run one at a time. Each array
// has one for entities, and one for the copies of an entity.
type bodyFinder struct {
	tree  *tree
	one   body
	visit func(*body)
	// A visit may set done, to end [Backend.bodiesIn].
	done bool

	culler spatial.Culler
	ids    [2][]uint32

	searchers [2]spatial.Searcher
	from      mgl64.Vec3
	reach     float64
	matters   func(spatial.Shell) bool
	// These are its methods, bound once so that no frame allocates.
	visits [2]func(uint32)
}

// bodiesIn visits the bodies that an eye may see, and those of extensions.
func (b *Backend) bodiesIn(e *eye, visit func(*body)) {
	f, frustum := &b.finder, e.frustum()
	f.tree, f.visit, f.done = b.tree, visit, false
	f.ids[0] = f.culler.Cull(&b.tree.index, frustum, b.pool, f.ids[0][:0])
	for _, i := range f.ids[0] {
		if c := f.enter(i); c != nil {
			f.ids[1] = f.culler.Cull(&c.index, frustum, b.pool, f.ids[1][:0])
			for _, n := range f.ids[1] {
				if f.visitCopy(n); f.done {
					break
				}
			}
		}
		if f.done {
			return
		}
	}
	b.visitExtents(e)
}

// bodiesAround visits the bodies that matter, as a [spatial.Searcher] does, and those of extensions.
func (b *Backend) bodiesAround(e *eye, reach float64, matters func(spatial.Shell) bool, visit func(*body)) {
	f := &b.finder
	if f.visits[0] == nil {
		f.visits = [2]func(uint32){f.searchEntity, f.visitCopy}
	}
	f.tree, f.from, f.reach, f.matters, f.visit = b.tree, e.position, reach, matters, visit
	b.visitExtents(e)
	f.searchers[0].Search(&b.tree.index, f.from, reach, b.pool, matters, f.visits[0])
}

func (f *bodyFinder) searchEntity(i uint32) {
	if c := f.enter(i); c != nil {
		f.searchers[1].Search(&c.index, f.from, f.reach, f.tree.pool, f.matters, f.visits[1])
	}
}

// enter visits an entity that is drawn once, and returns the copies of any other.
func (f *bodyFinder) enter(i uint32) *copies {
	f.one.item, f.one.extent = item{entity: i, instance: nobody}, components.Extent{}
	c := f.tree.copiesOf(i)
	if c == nil {
		f.visitSphere(&f.tree.index.Spheres[i])
	}
	return c
}

func (f *bodyFinder) visitCopy(n uint32) {
	f.one.instance = n
	f.visitSphere(&f.tree.copiesOf(f.one.entity).index.Spheres[n])
}

func (f *bodyFinder) visitSphere(s *spatial.Sphere) {
	one := &f.one
	one.middle, one.radius = middleOf(s), float64(s.Radius)
	// Far from the origin, a small thing's sphere is mostly the padding for float32's rounding.
	if one.radius < 64*spatial.Slack*(math.Abs(one.middle[0])+math.Abs(one.middle[1])+math.Abs(one.middle[2])) {
		exact := f.tree.solidOf(one)
		one.middle, one.radius = exact.middle, exact.half.Len()
		one.keepWithin(s)
	}
	if one.instance != nobody {
		one.keepWithin(&f.tree.index.Spheres[one.entity])
	}
	if one.radius > 0 {
		f.visit(one)
	}
}

func middleOf(s *spatial.Sphere) mgl64.Vec3 {
	return mgl64.Vec3{float64(s.X), float64(s.Y), float64(s.Z)}
}

// keepWithin shrinks a body to a sphere by which a search may pass it over, so that whether one
// does can make no difference.
func (one *body) keepWithin(s *spatial.Sphere) {
	one.radius = min(one.radius, float64(s.Radius)-one.middle.Sub(middleOf(s)).Len())
}

// visitExtents visits where extensions say that they draw, and guesses for the rest.
func (b *Backend) visitExtents(e *eye) {
	f, t := &b.finder, b.tree
	for _, stated := range b.sparse.extents {
		f.visitExtent(stated.entity.Index(), stated.value)
	}
	if t.meshlessCount == 0 {
		return
	}
	f.ids[0] = t.meshless.AppendTo(f.ids[0][:0])
	for _, i := range f.ids[0] {
		if !b.hasExtent(i) {
			f.visitExtent(i, t.guessExtent(i, e))
		}
	}
}

func (b *Backend) hasExtent(i uint32) bool {
	_, found := b.sparse.extents.find(b.tree.entity(i))
	return found
}

// guessExtent returns a box around the eye or, for an orthographic one, around where it looks
// at the entity's level plane.
func (t *tree) guessExtent(i uint32, e *eye) components.Extent {
	var world affine.Matrix
	t.worldMatrix(i, &world)
	local, from, half := world.Inverse(), e.position, mgl64.Vec3{unknownReach, unknownReach, unknownReach}
	_, height, _ := local.Apply(from.Elem())
	if depth := height / mgl64.Vec3(local[4:]).Dot(e.back); e.orthographic && depth > 0 && depth < spatial.MaxRadius {
		from = from.Sub(e.back.Mul(depth))
	}
	from[0], from[1], from[2] = local.Apply(from.Elem())
	return components.Extent{Bounds: asset.Bounds{Min: from.Sub(half), Max: from.Add(half)}}
}

func (f *bodyFinder) visitExtent(i uint32, extent components.Extent) {
	t, one := f.tree, &f.one
	if t.rows[i].look == 0 || t.isHidden(i) || extent == (components.Extent{}) {
		return
	}
	one.item, one.extent = item{entity: i, instance: nobody}, extent
	s := t.solidOf(one)
	if one.middle, one.radius = s.middle, s.half.Len(); s.core > 0 {
		one.radius = s.half[0]
	}
	if one.radius > 0 && one.radius+one.middle.Len() < spatial.MaxRadius {
		f.visit(one)
	}
}
