package backend

import (
	"image"
	"slices"

	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/diorama3d/diorama/jobs"
)

// sight is what one eye sees. Views with the same eye share it, as the opaque
// and the blended view of a forward pass do.
type sight struct {
	eye, viewer eye
	culls       bool
	// casts is the shadow map that it is for, if any.
	casts   *shadowMap
	frustum spatial.Frustum
	culler  spatial.Culler
	// entities are in order of index. Copies lists, for each that has any, those that are
	// seen and then nobody. Items are all these, with their records.
	entities, copies []uint32
	items            []item
	job              func(*jobs.Context) error
}

// cull spawns a job for each distinct eye's entities, and for its lamps.
func (b *Backend) cull(c *jobs.Context) error {
	b.collectSystems()
	for _, s := range b.shadows {
		b.narrowCasters(s)
	}
	for _, s := range b.sights {
		c.Spawn("camera", s.job)
	}
	for _, clusters := range b.clusters {
		c.Spawn("lamps", clusters.job)
	}
	return nil
}

func (b *Backend) sightOf(f *framing) *sight {
	culls := !f.step.NoCulling
	if i := slices.IndexFunc(b.sights, func(s *sight) bool {
		return s.eye == f.eye && s.viewer == f.viewer && s.culls == culls && s.casts == f.casts
	}); i >= 0 {
		return b.sights[i]
	}
	s := next(&b.sights, b.newSight)
	s.casts = f.casts
	s.aim(&f.eye, &f.viewer, f.viewport, culls, b.assets.thickest)
	return s
}

// aim gives s an eye, whose viewport holds lines and points up to this many pixels thick.
func (s *sight) aim(e, viewer *eye, viewport image.Rectangle, culls bool, thickest float32) {
	s.eye, s.viewer, s.culls, s.frustum = *e, *viewer, culls, spatial.Frustum{}
	if culls {
		// A thick line or point shows although its middle is just outside.
		wider := *e
		wider.halfWidth *= 1 + float64(thickest)/float64(max(viewport.Dx(), 1))
		wider.halfHeight *= 1 + float64(thickest)/float64(max(viewport.Dy(), 1))
		s.frustum = wider.frustum()
	}
}

func (b *Backend) newSight() *sight {
	s := &sight{}
	s.job = func(*jobs.Context) error {
		s.find(b.tree)
		return nil
	}
	return s
}

// find fills the entities and the copies.
func (s *sight) find(t *tree) {
	s.entities = s.appendSeen(s.entities[:0], &t.index, t.pool)
	if t.details.used > 0 {
		s.entities = slices.DeleteFunc(s.entities, func(i uint32) bool { return t.outOfRange(i, &s.viewer) != 0 })
	}
	s.copies = s.copies[:0]
	for n := 0; n < len(s.entities) && t.extras.copying > 0; n++ {
		if c := t.copiesOf(s.entities[n]); c != nil {
			s.copies = append(s.appendSeen(s.copies, &c.index, t.pool), nobody)
		}
	}
}

func (s *sight) appendSeen(ids []uint32, among *spatial.Index, pool *jobs.Pool) []uint32 {
	m, first := s.casts, len(ids)
	if m == nil || !m.narrowed || !s.culls {
		return s.culler.Cull(among, s.frustum, pool, ids)
	} else if len(m.wedges) == 0 {
		return ids
	}
	ids = s.culler.Cull(among, s.frustum, pool, ids)
	return ids[:first+len(slices.DeleteFunc(ids[first:], func(id uint32) bool { return !m.shades(&among.Spheres[id]) }))]
}

// next lengthens a list by one, reusing what an earlier frame left there.
func next[T any](list *[]*T, create func() *T) *T {
	*list = resized(*list, len(*list)+1)
	last := &(*list)[len(*list)-1]
	if *last == nil {
		*last = create()
	}
	return *last
}
