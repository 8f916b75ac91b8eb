package backend

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// unknownExtent is that of an extension's entity that states none.
var unknownExtent = components.Extent{Bounds: asset.Bounds{Min: mgl64.Vec3{-100, -100, -100}, Max: mgl64.Vec3{100, 100, 100}}}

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
	matters   func(in spatial.Shell, copiesOf uint32) bool
	// These are its methods, bound once so that no frame allocates.
	asks   [2]func(spatial.Shell) bool
	visits [2]func(uint32)
}

// bodiesIn visits the bodies that touch a frustum, and those of extensions.
func (b *Backend) bodiesIn(frustum spatial.Frustum, visit func(*body)) {
	f := &b.finder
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
	b.visitExtents()
}

// bodiesAround visits the bodies that matter, as a [spatial.Searcher] does, and those of
// extensions. Matters is told whose copies it is asked about, or nobody.
func (b *Backend) bodiesAround(from mgl64.Vec3, matters func(in spatial.Shell, copiesOf uint32) bool, visit func(*body)) {
	f := &b.finder
	if f.asks[0] == nil {
		f.asks[0] = func(in spatial.Shell) bool { return f.matters(in, nobody) }
		f.asks[1] = func(in spatial.Shell) bool { return f.matters(in, f.one.entity) }
		f.visits = [2]func(uint32){f.searchEntity, f.visitCopy}
	}
	f.tree, f.from, f.matters, f.visit = b.tree, from, matters, visit
	b.visitExtents()
	f.searchers[0].Search(&b.tree.index, from, b.pool, f.asks[0], f.visits[0])
}

func (f *bodyFinder) searchEntity(i uint32) {
	if c := f.enter(i); c != nil {
		f.searchers[1].Search(&c.index, f.from, f.tree.pool, f.asks[1], f.visits[1])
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

// visitExtents is for the entities that have a material and no mesh.
func (b *Backend) visitExtents() {
	f, t := &b.finder, b.tree
	t.eachUser(func(l *look) bool { return l.mesh == 0 }, func(i uint32) {
		if t.isHidden(i) {
			return
		}
		one := &f.one
		one.item, one.extent = item{entity: i, instance: nobody}, unknownExtent
		if at, found := b.sparse.extents.find(t.entity(i)); found {
			one.extent = b.sparse.extents[at].value
		}
		s := t.solidOf(one)
		if one.middle, one.radius = s.middle, s.half.Len(); s.core > 0 {
			one.radius = s.half[0]
		}
		if one.radius > 0 && one.radius+one.middle.Len() < spatial.MaxRadius {
			f.visit(one)
		}
	})
}
