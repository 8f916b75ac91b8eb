package backend

import (
	"fmt"
	"unsafe"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// recordGrain is the number of records that one job writes.
	recordGrain = 2048
	// headroom is how many times the records in view a new log has room for.
	headroom      = 4
	leastRecords  = 1024
	recordVectors = 4
	// lastSerial leaves room in a row's 31 bits for one more log.
	lastSerial = 1 << 30
)

// instances is the GPU's log of instance records. An entity that is seen and has
// no record there gets one at the end, so a frame needs one upload, and an entity
// that stays still needs none. When the log is full it starts again, with only
// what is in view.
type instances struct {
	tree *tree
	log  table
	// capacity is the log's size in records, and limit the device's.
	capacity, limit int
	// The serial numbers from first up to next are in the log. Zero never is.
	first, next uint32

	// fresh are what get records this frame. Those that a pose takes are nobody's.
	fresh   []item
	shifted []shift
	records []shader.Instance
	write   func(lo, hi int)
}

// shift is a fresh record that stands at a point of its entity's space.
type shift struct {
	index  int
	origin mgl64.Vec3
}

// item is a seen entity, or one of its copies, as views sort it.
type item struct {
	// instance is nobody unless it is a copy.
	entity, instance uint32
	// kind is the look, above the bits below. Items of a kind can share a draw.
	kind uint32
	// slot is the position of its record in the log.
	slot uint32
}

const (
	mirroredBit = 1 << iota
	skinnedBit
	morphedBit
	kindBits = iota
)

func lookOf(kind uint32) arbiter.ID { return arbiter.ID(kind >> kindBits) }

func newInstances(t *tree, limits frame.Limits) *instances {
	n := &instances{tree: t, first: 1, next: 1, limit: min(tableLimit(limits)/recordVectors, lastSerial/4)}
	n.write = func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if n.fresh[i].entity != nobody {
				t.record(n.fresh[i], n.records[i:])
			}
		}
	}
	return n
}

func (b *Backend) placeInstances(*jobs.Context) error {
	n, out := b.instances, b.out
	start := n.place(b.sights, b.anchors)
	if n.log.id == 0 || start+len(n.fresh) > n.capacity {
		n.restart()
		start = n.place(b.sights, b.anchors)
		if len(n.fresh) > n.limit {
			return fmt.Errorf("%d entities and instances are in view, and this GPU holds %d", len(n.fresh), n.limit)
		}
		if wanted := min(max(headroom*len(n.fresh), leastRecords), n.limit); n.capacity < max(len(n.fresh), wanted/2) {
			n.log.replace("instances", wanted*recordVectors, out)
			n.capacity = wanted
		}
	}
	out.records = resized(out.records, len(n.fresh))
	n.records = out.records
	b.pool.For(len(n.fresh), recordGrain, n.write)
	for _, s := range n.shifted {
		var m affine.Matrix
		b.tree.matrixOf(n.fresh[s.index], &m)
		x, y, z := m.Apply(s.origin.Elem())
		for axis, value := range [...]float64{x, y, z} {
			n.records[s.index].High[axis], n.records[s.index].Rows[axis][3] = shader.Split(value)
		}
	}
	n.log.write(start*recordVectors, bytesOf(out.records), out)
	out.Counts.Records = len(n.fresh)
	return nil
}

// place makes the sights' items, giving serial numbers to the entities that have
// none. It returns the slot of the first of those.
func (n *instances) place(sights []*sight, anchors []*anchoredDraw) int {
	start := int(n.next - n.first)
	n.fresh, n.shifted = n.fresh[:0], n.shifted[:0]
	for _, s := range sights {
		n.placeSight(s)
	}
	for _, d := range anchors {
		n.placeAnchor(d)
	}
	return start
}

func (n *instances) placeAnchor(d *anchoredDraw) {
	i := d.View.Entity.Index()
	r := &n.tree.rows[i]
	it := item{entity: i, instance: nobody, kind: uint32(r.look) << kindBits}
	e := n.tree.extraOf(i)
	if e != nil {
		it.kind |= e.pose.kind
	}
	if d.item = n.placedWithPose(it, e, &r.record); d.Origin == (mgl64.Vec3{}) {
		return
	}
	if d.entityRecord != r.record || d.record == 0 {
		d.entityRecord, d.record = r.record, r.record&mirroredBit
	}
	before := len(n.fresh)
	if d.item = n.placedWithPose(it, e, &d.record); len(n.fresh) > before {
		n.shifted = append(n.shifted, shift{before, d.Origin})
	}
}

// placedWithPose is placed for an entity whose record any pose must follow. E may be nil.
func (n *instances) placedWithPose(it item, e *extra, record *uint32) item {
	before := len(n.fresh)
	it = n.placed(it, record)
	if e != nil && len(n.fresh) > before {
		for range e.pose.records() {
			n.fresh, n.next = append(n.fresh, item{entity: nobody}), n.next+1
		}
	}
	return it
}

func (n *instances) placeSight(s *sight) {
	t, items, seen := n.tree, resized(s.items, len(s.entities)+len(s.copies))[:0], s.copies
	for _, i := range s.entities {
		r := &t.rows[i]
		it, e := item{entity: i, instance: nobody, kind: uint32(r.look) << kindBits}, t.extraOf(i)
		switch {
		case e == nil:
			items = append(items, n.placed(it, &r.record))
		case e.copies != nil && len(seen) > 0:
			for it.kind |= e.pose.kind; seen[0] != nobody; seen = seen[1:] {
				it.instance = seen[0]
				items = append(items, n.placedWithPose(it, e, &e.copies.records[it.instance]))
			}
			seen = seen[1:]
		default:
			it.kind |= e.pose.kind
			items = append(items, n.placedWithPose(it, e, &r.record))
		}
	}
	s.items = items
}

// placed returns the item with its slot, which is a new one unless its record is current.
func (n *instances) placed(it item, record *uint32) item {
	mirrored := *record & mirroredBit
	if *record>>1 < n.first {
		*record, n.next, n.fresh = n.next<<1|mirrored, n.next+1, append(n.fresh, it)
	}
	it.kind, it.slot = it.kind|mirrored, *record>>1-n.first
	return it
}

// forgetRecords may run beside other calls, for other entities.
func (t *tree) forgetRecords(i uint32) {
	t.rows[i].record &= mirroredBit
	if c := t.copiesOf(i); c != nil {
		for n := range c.records {
			c.records[n] &= mirroredBit
		}
	}
}

// restart empties the log, which outdates every serial number given so far.
func (n *instances) restart() {
	if n.next >= lastSerial {
		for i := range n.tree.rows {
			n.tree.forgetRecords(uint32(i))
		}
		n.next = 1
	}
	n.first = n.next
}

// record writes an item's record, and any pose after it.
func (t *tree) record(it item, records []shader.Instance) {
	var m affine.Matrix
	t.matrixOf(it, &m)
	into := &records[0]
	for axis := range 3 {
		from, row := m[4*axis:][:4], &into.Rows[axis]
		row[0], row[1], row[2] = float32(from[0]), float32(from[1]), float32(from[2])
		into.High[axis], row[3] = shader.Split(from[3])
	}
	into.Tint = t.tintOf(it.entity)
	e := t.extraOf(it.entity)
	if it.instance != nobody {
		into.Tint = e.copies.tint(it.instance, into.Tint)
	}
	if e == nil || e.pose.kind == 0 {
		return
	}
	rest := bytesOf(records[1:][:e.pose.records()])
	clear(rest[copy(rest, bytesOf(e.pose.vectors)):])
	if it.instance != nobody && e.pose.kind&skinnedBit != 0 {
		e.pose.turnJoints(unsafe.Slice(&records[1].Rows[0], len(e.pose.vectors)), &m)
	}
}
