package clipping

import (
	"cmp"
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// rounding is the share of an object's size by which float32 may have moved its vertices.
const rounding = 1.0 / (1 << 22)

// plane is in the world, with a unit normal. What is above it is cut away.
type plane struct {
	point, normal mgl64.Vec3
	// by has its Clip.
	by ecs.Entity
}

func (p *plane) height(at mgl64.Vec3) float64 {
	return p.normal[0]*(at[0]-p.point[0]) + p.normal[1]*(at[1]-p.point[1]) + p.normal[2]*(at[2]-p.point[2])
}

// region is the part of the world in which some entities are kept.
type region struct {
	planes []plane
	// hash is of those and of capColor. Crowded is the first Clip that has a plane too many, or 0.
	hash    uint64
	crowded ecs.Entity
	// clipped says that any Clip applies, even one with no plane, and open that one has NoCaps.
	clipped, open bool
	capColor      asset.Color
}

// uncut is the region of most entities.
var uncut region

// regionKey is the nearest entity with a Clip at or above an entity, or 0, and those of its layers that any Clip names.
type regionKey struct {
	owner  uint32
	layers components.Layers
}

// wideClip is what decides whether a Clip of whole layers gives an entity caps.
type wideClip struct {
	entity ecs.Entity
	layers components.Layers
	open   bool
}

// regions mirrors the Clip components.
type regions struct {
	tree   *rendertree.Tree
	report *report.Report
	clips  rendertree.Sparse[components.Clip]
	scope  *rendertree.Subtrees
	// wide are those that cut whole layers, and layers has all of theirs.
	wide, lastWide []wideClip
	layers         components.Layers

	// known has this frame's regions, which views find as they need them.
	mu    sync.Mutex
	known map[regionKey]*region
	seed  maphash.Seed
}

func newRegions(tree *rendertree.Tree, r *report.Report) *regions {
	return &regions{tree: tree, report: r, scope: tree.NewSubtrees(), known: map[regionKey]*region{}, seed: maphash.MakeSeed()}
}

func (s *regions) any() bool { return s.scope.Any() }

func (s *regions) apply(c *arbiter.Column[components.Clip]) {
	for n, e := range c.Entities {
		// Only these change which of its descendants have caps.
		if old, now := s.clips.Of(e), &c.Values[n]; old != nil && (old.NoCaps != now.NoCaps || old.Layers != now.Layers) {
			s.tree.Invalidate(e.Index())
		}
	}
	s.clips.Apply(c)
	s.scope.Apply(c.Removed, c.Entities)
}

// update starts a frame, once its transforms are known. It reports whether other layers may have caps than before.
func (s *regions) update() bool {
	clear(s.known)
	s.wide, s.lastWide, s.layers = s.lastWide[:0], s.wide, 0
	listed := 0
	for e, c := range s.clips.Shown(s.tree) {
		if c.Layers != 0 {
			s.wide, s.layers = append(s.wide, wideClip{e, c.Layers, c.NoCaps}), s.layers|c.Layers
		}
		for i := 0; i < len(c.Planes) && listed < report.MaxListed; i++ {
			if err := c.Planes[i].Validate(); err != nil {
				s.report.Problem(e, "plane %d of the Clip of %s cuts nothing: %v", i, s.tree.Describe(e), err)
				listed++
			}
		}
	}
	return !slices.Equal(s.wide, s.lastWide)
}

func (s *regions) reportFaults() {
	crowded := map[ecs.Entity]bool{}
	for _, r := range s.known {
		if r.crowded != 0 {
			crowded[r.crowded] = true
		}
	}
	for _, e := range slices.Sorted(maps.Keys(crowded))[:min(len(crowded), report.MaxListed)] {
		s.report.Problem(e, "some planes of the Clip of %s cut nothing: an entity can have %d, counting all the Clips that apply to it", s.tree.Describe(e), components.MaxPlanes)
	}
}

// finder remembers the last region, which neighbours mostly share.
type finder struct {
	*regions
	key  regionKey
	last *region
}

func (f *finder) of(i uint32) *region {
	if key := f.keyOf(i); f.last == nil || key != f.key {
		f.key, f.last = key, f.find(key)
	}
	return f.last
}

func (s *regions) keyOf(i uint32) regionKey {
	return regionKey{s.scope.Nearest(i), s.tree.Layers(i) & s.layers}
}

// of returns an entity's region. Any goroutine may call it.
func (s *regions) of(i uint32) *region {
	if !s.any() {
		return &uncut
	}
	return s.find(s.keyOf(i))
}

func (s *regions) find(key regionKey) *region {
	if key == (regionKey{}) {
		return &uncut
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.known[key]
	if r != nil {
		return r
	}
	r = &region{}
	for i := key.owner; i != 0; i = s.scope.Above(i) {
		if e := s.tree.Entity(i); s.clips.Of(e).Layers == 0 {
			s.add(r, e)
		}
	}
	for _, w := range s.wide {
		if w.layers&key.layers != 0 {
			s.add(r, w.entity)
		}
	}
	var all struct {
		planes [components.MaxPlanes]plane
		color  asset.Color
	}
	all.color = r.capColor
	copy(all.planes[:], r.planes)
	r.hash, s.known[key] = maphash.Comparable(s.seed, all), r
	return r
}

// add narrows a region by an entity's Clip.
func (s *regions) add(r *region, e ecs.Entity) {
	c, world := s.clips.Of(e), s.tree.World(e)
	if r.clipped, r.open = true, r.open || c.NoCaps; shader.Finite(shader.RGB(c.CapColor).Add(mgl32.Vec3{c.CapColor.A})) {
		r.capColor = cmp.Or(r.capColor, c.CapColor)
	}
	for _, local := range c.Planes {
		switch p, ok := place(local, &world); {
		case !ok:
		case len(r.planes) == components.MaxPlanes:
			r.crowded = cmp.Or(r.crowded, e)
			return
		default:
			p.by = e
			r.planes = append(r.planes, p)
		}
	}
}

// place returns false for a plane that is not valid, or that a scale of zero leaves with no normal.
func place(local components.Plane, world *affine.Matrix) (p plane, ok bool) {
	// Cofactors turn a normal as the inverse transpose does, and exist for a flattened space too.
	x, y, z, n := world.Column(0), world.Column(1), world.Column(2), unit(local.Normal)
	p.normal = unit(y.Cross(z).Mul(n[0]).Add(z.Cross(x).Mul(n[1])).Add(x.Cross(y).Mul(n[2])))
	if world.Determinant() < 0 {
		p.normal = p.normal.Mul(-1)
	}
	p.point[0], p.point[1], p.point[2] = world.Apply(local.Point.Elem())
	return p, components.Plane{Point: p.point, Normal: p.normal}.Validate() == nil
}

// unit takes a vector too long or too short to square.
func unit(v mgl64.Vec3) mgl64.Vec3 {
	most := max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2]))
	return mgl64.Vec3{v[0] / most, v[1] / most, v[2] / most}.Normalize()
}
