// Package records keeps the matrices and tints of visible objects on the GPU, in a log. An object
// that is seen and has no current record gets one at the end, so a frame makes one upload and a
// still object needs none. When the log is full it starts again, with only what is in view.
package records

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// recordGrain is the number of records that one job writes.
	recordGrain = 2048
	// A new log has room for headroom times the records in view, and for leastRecords.
	headroom, leastRecords = 4, 1024
	recordVectors          = 4
	// lastSerial leaves room in a [rendertree.Record] for one more log.
	lastSerial = 1 << 30
)

// Log is the records on the GPU.
type Log struct {
	// Table holds them. Views bind it.
	Table resources.Table

	tree *rendertree.Tree
	gpu  *frame.Builder
	// capacity is in records.
	capacity int
	// The serial numbers from first up to next are in the log. Zero never is.
	first, next uint32

	// fresh lists the objects that get a record in this frame. An entry with no entity is room for a pose.
	fresh []rendertree.Object
	// The records that the last frame lacked are those from slot freshFrom on or, if the log has just
	// started again, those in changed. Lacking is memory for finding them.
	freshFrom uint32
	changed   bitset.Set
	lacking   []rendertree.Object
	moved     []moved
	records   []shader.Record
	write     func(lo, hi int)
}

// moved is a fresh record whose origin is another point of its entity's space.
type moved struct {
	index  int
	origin mgl64.Vec3
}

// Request asks for the record of an entity, visible or not. It should be kept from frame to frame.
type Request struct {
	// Item is the answer.
	culling.Item
	origin mgl64.Vec3
	// With an origin it has a record of its own, which holds while the entity's is still entityRecord.
	own, entityRecord rendertree.Record
}

// Set names the entity, and the point of its space from which vertices are measured.
func (r *Request) Set(entity uint32, origin mgl64.Vec3) {
	if r.Entity != entity || r.origin != origin {
		r.own = 0
	}
	r.Object, r.origin = rendertree.EntityObject(entity), origin
}

// New returns an empty log.
func New(tree *rendertree.Tree, gpu *frame.Builder) *Log {
	l := &Log{tree: tree, gpu: gpu, first: 1, next: 1}
	l.write = l.writeRecords
	return l
}

// Update fills the Items of the visible sets and of the requests, and uploads the records that they
// lack. Those are written to memory, which must last until the frame has been drawn.
func (l *Log) Update(visible []*culling.Visible, requests []*Request, memory *[]shader.Record) error {
	start := l.assign(visible, requests)
	if l.freshFrom, l.changed = uint32(start), l.changed[:0]; l.Table.ID == 0 || start+len(l.fresh) > l.capacity {
		l.lacking, l.fresh = l.fresh, l.lacking
		l.restart()
		start = l.assign(visible, requests)
		l.findChanged()
		limit := min(resources.TableLimit(l.gpu.Limits)/recordVectors, lastSerial/4)
		if len(l.fresh) > limit {
			return fmt.Errorf("%d entities and instances are in view, and this GPU holds %d", len(l.fresh), limit)
		}
		if wanted := min(max(headroom*len(l.fresh), leastRecords), limit); l.capacity < max(len(l.fresh), wanted/2) {
			l.Table.Replace("records", wanted*recordVectors, l.gpu)
			l.capacity = wanted
		}
	}
	*memory = arrays.Resized(*memory, len(l.fresh))
	l.records = *memory
	l.tree.Pool.For(len(l.fresh), recordGrain, l.write)
	for _, r := range l.moved {
		var m affine.Matrix
		l.tree.Matrix(l.fresh[r.index], &m)
		x, y, z := m.Apply(r.origin.Elem())
		for axis, value := range [...]float64{x, y, z} {
			l.records[r.index].High[axis], l.records[r.index].Rows[axis][3] = shader.Split(value)
		}
	}
	l.Table.Write(start*recordVectors, arrays.Cast[byte](l.records), l.gpu)
	return nil
}

func (l *Log) findChanged() {
	l.changed = arrays.Resized(l.changed, len(l.fresh)/64+1)
	clear(l.changed)
	for _, o := range l.lacking {
		if o.Entity != rendertree.None {
			l.changed.Add(uint32(*l.tree.Record(o)>>1) - l.first)
		}
	}
}

// Changed reports whether the object in a slot is new in this frame, or may differ from the last.
func (l *Log) Changed(slot uint32) bool {
	if len(l.changed) > 0 {
		return l.changed.Has(slot)
	}
	return slot >= l.freshFrom
}

// assign gives serial numbers to the objects that have none, and returns the slot of the first.
func (l *Log) assign(visible []*culling.Visible, requests []*Request) int {
	start := int(l.next - l.first)
	l.fresh, l.moved = l.fresh[:0], l.moved[:0]
	for _, v := range visible {
		v.Items = l.appendItems(arrays.Resized(v.Items, len(v.Entities)+len(v.Instances))[:0], v)
	}
	for _, r := range requests {
		record := l.tree.Record(r.Object)
		if r.Item = l.item(r.Object, record); r.origin == (mgl64.Vec3{}) {
			continue
		}
		if r.entityRecord != *record || r.own == 0 {
			r.entityRecord, r.own = *record, *record&rendertree.Mirrored
		}
		before := len(l.fresh)
		if r.Item = l.item(r.Object, &r.own); len(l.fresh) > before {
			l.moved = append(l.moved, moved{before, r.origin})
		}
	}
	return start
}

func (l *Log) appendItems(items []culling.Item, v *culling.Visible) []culling.Item {
	t := l.tree
	l.fresh = slices.Grow(l.fresh, len(v.Entities))
	if t.AnyModified() {
		for o := range v.Objects(t) {
			items = append(items, l.item(o, t.Record(o)))
		}
		return items
	}
	// With no call in the loop, its cache misses overlap.
	for _, i := range v.Entities {
		o := rendertree.EntityObject(i)
		items = append(items, l.place(o, culling.Kind(t.DrawableID(i))<<culling.KindBits, t.Record(o)))
	}
	return items
}

// item is place for an object that may have a pose.
func (l *Log) item(o rendertree.Object, record *rendertree.Record) culling.Item {
	before := len(l.fresh)
	item := l.place(o, culling.Kind(l.tree.DrawableID(o.Entity))<<culling.KindBits, record)
	if pose := l.tree.Pose(o.Entity); pose != nil {
		item.Kind |= culling.Kind(pose.Variant() << 1)
		for n := poseRecords(pose) * (len(l.fresh) - before); n > 0; n-- {
			l.fresh, l.next = append(l.fresh, rendertree.EntityObject(rendertree.None)), l.next+1
		}
	}
	return item
}

// place returns an object with its slot, which is a new one unless its record is current.
func (l *Log) place(o rendertree.Object, kind culling.Kind, record *rendertree.Record) culling.Item {
	mirrored := *record & rendertree.Mirrored
	if uint32(*record>>1) < l.first {
		*record, l.next, l.fresh = rendertree.Record(l.next<<1)|mirrored, l.next+1, append(l.fresh, o)
	}
	return culling.Item{Object: o, Kind: kind | culling.Kind(mirrored), Slot: uint32(*record>>1) - l.first}
}

// poseRecords returns the room that a pose takes after a record.
func poseRecords(pose rendertree.Pose) int { return (pose.Len() + recordVectors - 1) / recordVectors }

// restart empties the log, which outdates every serial number given so far.
func (l *Log) restart() {
	if l.next >= lastSerial {
		for i := range l.tree.Len() {
			l.tree.ForgetRecords(uint32(i))
		}
		l.next = 1
	}
	l.first = l.next
}

func (l *Log) writeRecords(lo, hi int) {
	for i := lo; i < hi; i++ {
		o, into := l.fresh[i], &l.records[i]
		if o.Entity == rendertree.None {
			continue
		}
		var m affine.Matrix
		l.tree.Matrix(o, &m)
		for axis := range 3 {
			from, row := m[4*axis:][:4], &into.Rows[axis]
			row[0], row[1], row[2] = float32(from[0]), float32(from[1]), float32(from[2])
			into.High[axis], row[3] = shader.Split(from[3])
		}
		if into.Tint = l.tree.Tint(o); o.Instance != rendertree.None {
			if scalars := l.tree.Instances(o.Entity).Scalars; len(scalars) > 0 {
				into.SetScalar(scalars[o.Instance])
			}
		}
		if pose := l.tree.Pose(o.Entity); pose != nil {
			vectors := arrays.Cast[mgl32.Vec4](l.records[i+1:][:poseRecords(pose)])
			clear(vectors[pose.Len():])
			pose.Write(vectors[:pose.Len()], o.Instance != rendertree.None, m)
		}
	}
}
