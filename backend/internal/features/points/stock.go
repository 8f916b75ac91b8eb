package points

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
)

// stock is a cloud of which the GPU has only the starts of some pages.
type stock struct {
	source asset.Geometry
	// order has the source's indices, page by page.
	order []uint32
	// shelves has one for each page, and wanted lists those that this frame draws from.
	shelves []shelf
	wanted  []int
	// The mesh's buffer has room for size points, of which the gaps are free.
	size uint32
	gaps []span
}

// span is a run of the points in a buffer.
type span struct{ first, count uint32 }

// shelf is where the start of a page is, and how many of its points this frame draws.
type shelf struct {
	span
	wanted uint32
}

// cut is the first points of the page of this number.
type cut struct {
	number int
	count  uint32
}

func wholeOf(pages []resources.Page) []cut {
	cuts := make([]cut, len(pages))
	for n, p := range pages {
		cuts[n] = cut{n, p.Count}
	}
	return cuts
}

// gather returns the points of some cuts, one after another.
func (s *stock) gather(pages []resources.Page, cuts []cut, pool *jobs.Pool) asset.Geometry {
	starts := make([]uint32, len(cuts)+1)
	for i, c := range cuts {
		starts[i+1] = starts[i] + c.count
	}
	indices := make([]uint32, starts[len(cuts)])
	pool.For(len(cuts), 16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			own := indices[starts[i]:starts[i+1]]
			sample(own, pages[cuts[i].number])
			for k, place := range own {
				own[k] = s.order[place]
			}
		}
	})
	return resources.Gather(&s.source, indices, pool)
}

// roomy returns somewhat more of a page than is wanted, so that a camera can approach it a little.
func (s *stock) roomy(m *resources.Mesh, n int) cut {
	wanted := s.shelves[n].wanted
	return cut{n, min(wanted+wanted/2+16, m.Pages[n].Count)}
}

// topUp finds places for the wanted pages that are short, and uploads them. It reports false if there is no room.
func (s *stock) topUp(m *resources.Mesh, gpu *frame.Builder, pool *jobs.Pool) bool {
	var short []cut
	for _, n := range s.wanted {
		if at := &s.shelves[n]; at.count < at.wanted {
			at.span, short = span{}, append(short, s.roomy(m, n))
		}
	}
	cleared := false
	for _, c := range short {
		placed := s.place(c)
		if !placed && !cleared {
			s.clearOut(m)
			placed, cleared = s.place(c), true
		}
		if !placed {
			return false
		}
	}
	if len(short) > 0 {
		s.upload(m, short, gpu, pool)
	}
	return true
}

func (s *stock) upload(m *resources.Mesh, cuts []cut, gpu *frame.Builder, pool *jobs.Pool) {
	pool.For(len(cuts), 4, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			m.Vertices.Overwrite(&asset.MeshPatch{FirstVertex: int(s.shelves[cuts[i].number].first), Geometry: s.gather(m.Pages, cuts[i:i+1], nil)}, gpu)
		}
	})
}

// place takes room from the first gap that has enough.
func (s *stock) place(c cut) bool {
	i := slices.IndexFunc(s.gaps, func(gap span) bool { return gap.count >= c.count })
	if i >= 0 {
		gap := s.gaps[i]
		s.shelves[c.number].span, s.gaps[i] = span{gap.first, c.count}, span{gap.first + c.count, gap.count - c.count}
	}
	return i >= 0
}

// clearOut frees what this frame does not draw.
func (s *stock) clearOut(m *resources.Mesh) {
	held := []span{{first: s.size}}
	for n := range s.shelves {
		if at := &s.shelves[n]; at.wanted == 0 || at.count == 0 {
			at.span = span{}
		} else {
			at.count = min(at.count, s.roomy(m, n).count)
			held = append(held, at.span)
		}
	}
	slices.SortFunc(held, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	s.gaps = s.gaps[:0]
	end := uint32(0)
	for _, h := range held {
		if h.first > end {
			s.gaps = append(s.gaps, span{end, h.first - end})
		}
		end = h.first + h.count
	}
}

// restock gives the mesh a new buffer, with the wanted points and room for as many again.
// If that would hold the whole cloud, it uploads that instead, and reports true.
func (s *stock) restock(m *resources.Mesh, gpu *frame.Builder, pool *jobs.Pool) (whole bool) {
	for n := range s.shelves {
		s.shelves[n].span = span{}
	}
	cuts, total := make([]cut, len(s.wanted)), uint32(0)
	for i, n := range s.wanted {
		cuts[i] = s.roomy(m, n)
		s.shelves[n].span, total = span{total, cuts[i].count}, total+cuts[i].count
	}
	if whole = int(total) >= len(s.order)/2; whole {
		cuts = wholeOf(m.Pages)
	}
	packed := resources.Pack(s.gather(m.Pages, cuts, pool), false)
	m.Vertices.Release(gpu)
	m.Vertices, s.size, s.gaps = packed.Upload(!whole, gpu), 2*total, append(s.gaps[:0], span{total, total})
	return whole
}

// supplier puts the points that a frame draws on the GPU.
type supplier struct {
	gpu  *frame.Builder
	pool *jobs.Pool
	// done says that this frame has been supplied.
	done   bool
	meshes []*resources.Mesh
	refill func(lo, hi int)
}

// supply also moves the views' ranges to where their points are.
func (s *supplier) supply(thinners []thinner) {
	if s.done {
		return
	}
	s.done = true
	eachStocked(thinners, func(st *stock, p *seenPage, r *views.Range) {
		at := &st.shelves[p.number]
		if len(st.wanted) == 0 {
			s.meshes = append(s.meshes, p.mesh)
		}
		if at.wanted == 0 {
			st.wanted = append(st.wanted, p.number)
		}
		at.wanted = max(at.wanted, r.Count)
	})
	if len(s.meshes) == 0 {
		return
	}
	if s.refill == nil {
		s.refill = s.refillSome
	}
	s.pool.For(len(s.meshes), 1, s.refill)
	eachStocked(thinners, func(st *stock, p *seenPage, r *views.Range) { r.First = st.shelves[p.number].first })
	s.meshes = arrays.Emptied(s.meshes)
}

func (s *supplier) refillSome(lo, hi int) {
	for _, m := range s.meshes[lo:hi] {
		c := resources.PartOf[*cloud](m)
		st := c.stock
		if !st.topUp(m, s.gpu, s.pool) && st.restock(m, s.gpu, s.pool) {
			c.stock = nil
		}
		for _, n := range st.wanted {
			st.shelves[n].wanted = 0
		}
		st.wanted = st.wanted[:0]
	}
}

// eachStocked visits what the views draw of the clouds that are not wholly on the GPU.
func eachStocked(thinners []thinner, visit func(*stock, *seenPage, *views.Range)) {
	for i := range thinners {
		t := &thinners[i]
		for n := range t.pages {
			if s := resources.PartOf[*cloud](t.pages[n].mesh).stock; s != nil && t.ranges[n].Count > 0 {
				visit(s, &t.pages[n], &t.ranges[n])
			}
		}
	}
}
