package overlay

import (
	"cmp"
	"container/heap"
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// candidate is a label that a view could show.
type candidate struct {
	label *Label
	// text is nil, and instance is -1, but for an instance's.
	text     func(int) string
	entity   ecs.Entity
	instance int32
	// next is one more than the index of the next of its cell's reserves, or zero.
	next     int32
	point    mgl64.Vec3
	pixel    image.Point
	distance float64
	priority int
	// rank is its place among those in its part of the view, and missed counts those of its cell that were hidden.
	rank, missed int32
	// reserve says that it came up after the first of its cell.
	reserve bool
}

func (c *candidate) compare(other *candidate) int {
	switch {
	case c.priority != other.priority:
		return cmp.Compare(other.priority, c.priority)
	case c.rank != other.rank:
		return cmp.Compare(c.rank, other.rank)
	case c.distance != other.distance:
		return cmp.Compare(c.distance, other.distance)
	}
	return cmp.Or(cmp.Compare(c.entity, other.entity), cmp.Compare(c.instance, other.instance))
}

// doubtful reports whether it may turn out to be hidden, or to have no text.
func (c *candidate) doubtful() bool { return c.label.Occluded || c.text != nil }

// grid keeps the first candidate in each cell of a view, so that few need sorting. Behind one that is
// doubtful, it keeps the others in reserve.
type grid struct {
	first, reserves []candidate
	columns         int
	perPixel        float64
	waiting         queue
	// sorted is memory for putting a cell's reserves in order.
	sorted []int32
}

// offer considers a candidate that has no pixel or distance yet.
func (g *grid) offer(views []frontend.View, c *candidate, priority func(int) int) {
	pixel, distance, ok := views[0].Project(c.point)
	if !ok || c.label.Distance != 0 && distance > c.label.Distance {
		return
	}
	if c.pixel, c.distance = image.Pt(int(pixel[0]), int(pixel[1])), distance; priority != nil {
		c.priority = priority(int(c.instance))
	}
	first := &g.first[min(int(pixel[1]*g.perPixel)*g.columns+int(pixel[0]*g.perPixel), len(g.first)-1)]
	leads := first.label == nil || c.compare(first) < 0
	if !leads && !first.doubtful() || c.instance < 0 && !admitted(views, c.entity) {
		return
	}
	switch c.next = first.next; {
	case !leads:
		g.reserves = append(g.reserves, *c)
		first.next = int32(len(g.reserves))
	case first.label != nil && c.doubtful():
		g.reserves = append(g.reserves, *first)
		*first = *c
		first.next = int32(len(g.reserves))
	default:
		*first = *c
		first.next = 0
	}
}

// successor returns the next in the cell of one that was hidden or had no text, or nil. Past the
// second that is hidden it tries only those that are nearer, since the rest are mostly hidden too.
func (g *grid) successor(c *candidate, wasHidden bool) *candidate {
	const triedAnyway = 2
	if !c.reserve {
		g.sortReserves(c)
	}
	if wasHidden {
		c.missed++
	}
	for i := c.next; i != 0; i = g.reserves[i-1].next {
		if next := &g.reserves[i-1]; !wasHidden || c.missed < triedAnyway || !next.label.Occluded || next.distance < c.distance {
			next.rank, next.missed, next.reserve = c.rank, c.missed, true
			return next
		}
	}
	return nil
}

// sortReserves links those of a cell in order.
func (g *grid) sortReserves(first *candidate) {
	g.sorted = g.sorted[:0]
	for i := first.next; i != 0; i = g.reserves[i-1].next {
		g.sorted = append(g.sorted, i)
	}
	slices.SortFunc(g.sorted, func(a, b int32) int { return g.reserves[a-1].compare(&g.reserves[b-1]) })
	link := &first.next
	for _, i := range g.sorted {
		*link, link = i, &g.reserves[i-1].next
	}
	*link = 0
}

// queue is a heap of candidates, with the first on top.
type queue []*candidate

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].compare(q[j]) < 0 }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)        { *q = append(*q, c.(*candidate)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// candidates returns the labels that some views with one camera and viewport could show.
func (o *Overlay) candidates(views []frontend.View) *queue {
	const mostAcross = 256
	g, size := &o.labels.grid, image.Pt(o.scene.Size())
	cell := max(o.pixels(usualSize), size.X/mostAcross, size.Y/mostAcross, 1)
	g.columns, g.perPixel, g.reserves, g.waiting = size.X/cell+2, 1/float64(cell), g.reserves[:0], g.waiting[:0]
	g.first = append(g.first[:0], make([]candidate, g.columns*(size.Y/cell+2))...)
	c := candidate{instance: -1}
	o.eachLabel(func(e ecs.Entity, label *Label, origin *mgl64.Vec3) {
		if label.Text != "" {
			c.label, c.entity, c.priority = label, e, label.Priority
			c.point = mgl64.Vec3{origin[0] + label.Offset[0], origin[1] + label.Offset[1], origin[2] + label.Offset[2]}
			g.offer(views, &c, nil)
		}
	})
	for rows := range o.labels.repeated.All() {
		for i, e := range rows.Entities {
			if each, in := &rows.A.Read()[i], &rows.B.Read()[i]; each.Text != nil && in.Validate() == nil && admitted(views, e) {
				g.offerInstances(views, e, each, in, o.scene.WorldMatrix(e))
			}
		}
	}
	for i := range g.first {
		if g.first[i].label != nil {
			g.waiting = append(g.waiting, &g.first[i])
		}
	}
	spread(g.waiting, views[0].Viewport.Pixels(size.X, size.Y), cmp.Or(o.MaxLabels, usualMost))
	heap.Init(&g.waiting)
	return &g.waiting
}

func (g *grid) offerInstances(views []frontend.View, e ecs.Entity, each *InstanceLabels, in *components.Instances, m mgl64.Mat4) {
	c := candidate{label: &Label{Style: each.Style, Distance: each.Distance, Occluded: each.Occluded}, text: each.Text, entity: e}
	origin := m.Col(3).Vec3().Add(each.Offset)
	for i := range in.Positions {
		if len(in.Scales) > 0 && in.Scales[i] == (mgl64.Vec3{}) {
			continue
		}
		x, y, z := in.Positions[i].Elem()
		c.instance = int32(i)
		c.point = mgl64.Vec3{m[0]*x + m[4]*y + m[8]*z + origin[0], m[1]*x + m[5]*y + m[9]*z + origin[1], m[2]*x + m[6]*y + m[10]*z + origin[2]}
		g.offer(views, &c, each.Priority)
	}
}

// spread ranks the first candidate in each of some equal parts of a viewport ahead of the rest
// of its priority, so that the few that are shown are not all in the foreground.
func spread(candidates []*candidate, viewport image.Rectangle, parts int) {
	if len(candidates) <= parts || parts < 1 {
		return
	}
	slices.SortFunc(candidates, (*candidate).compare)
	side, seen := max(int(math.Sqrt(float64(viewport.Dx()*viewport.Dy()/parts))), 1), map[image.Point]int32{}
	for _, c := range candidates {
		part := c.pixel.Div(side)
		c.rank, seen[part] = seen[part], seen[part]+1
	}
}

func admitted(views []frontend.View, e ecs.Entity) bool {
	for i := range views {
		if views[i].Admits(e) {
			return true
		}
	}
	return false
}

// eachLabel visits every one, with its entity's place in the world.
func (o *Overlay) eachLabel(visit func(ecs.Entity, *Label, *mgl64.Vec3)) {
	var found mgl64.Vec3
	for rows := range o.labels.placed.All() {
		labels, places := rows.A.Read(), rows.B.Read()
		for i, e := range rows.Entities {
			if o.scene.Parent(e) == 0 {
				visit(e, &labels[i], &places[i].Position)
			} else {
				found = o.scene.WorldPosition(e)
				visit(e, &labels[i], &found)
			}
		}
	}
	for rows := range o.labels.unplaced.All() {
		for i, e := range rows.Entities {
			found = o.scene.WorldPosition(e)
			visit(e, &rows.A.Read()[i], &found)
		}
	}
}
