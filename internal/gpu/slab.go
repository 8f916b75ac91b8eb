package gpu

import (
	"cmp"
	"math/bits"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// Each of the library's buffers, and each write, costs kilobytes and microseconds whatever its
// size. So a frame's small buffers are slots in larger ones, called slabs.
const (
	largestSlot, largestSlab = 32 << 10, 1 << 20
	// These divide the offset of any vertex format, and of a uniform on any device.
	vertexAlignment, uniformAlignment = 16, 256
)

// slotClass is what the slots of a slab have in common.
type slotClass struct {
	usage wgpu.BufferUsage
	size  uint64
}

// classOf rounds a size up by at most an eighth, and to its alignment.
func classOf(usage wgpu.BufferUsage, size uint64) slotClass {
	step := max(choose[uint64](usage&wgpu.BufferUsageUniform != 0, uniformAlignment, vertexAlignment), 1<<bits.Len64(size)/16)
	return slotClass{usage, (size + step - 1) / step * step}
}

// shelf is the slabs of one class.
type shelf struct {
	// roomy are those that have a free slot.
	roomy []*slab
	// used is the bytes of the slots in use.
	used uint64
}

type slab struct {
	whole *buffer
	shelf *shelf
	slot  uint64
	// free holds the offsets of the slots that are not in use.
	free []uint64
	// last is its latest stretch in the frame that is being started.
	last *stretch
}

// stretch is the first contents of neighbouring slots, which one write uploads.
type stretch struct {
	slab   *slab
	offset uint64
	slots  []*buffer
	writes []slotWrite
}

type slotWrite struct {
	to *buffer
	*frame.Write
}

// slabs are a context's.
type slabs struct {
	shelves   map[slotClass]*shelf
	stretches []*stretch
}

// take returns a buffer that is not zeroed until [slabs.upload].
func (s *slabs) take(d *driver, usage wgpu.BufferUsage, size uint64) (*buffer, error) {
	class := classOf(usage, size)
	if s.shelves[class] == nil {
		s.shelves[class] = &shelf{}
	}
	from, offset, err := s.shelves[class].take(d, class)
	if err != nil {
		return nil, err
	}
	if r := from.last; r == nil || r.offset+uint64(len(r.slots))*class.size != offset {
		from.last = &stretch{slab: from, offset: offset}
		s.stretches = append(s.stretches, from.last)
	}
	b := &buffer{Buffer: from.whole.Buffer, offset: offset, size: size, slab: from, fresh: from.last}
	from.last.slots = append(from.last.slots, b)
	return b, nil
}

func (s *shelf) take(d *driver, class slotClass) (from *slab, offset uint64, _ error) {
	if len(s.roomy) == 0 {
		// A new slab doubles the shelf, so that a size which is rare takes no more than it needs.
		slots := max(min(s.used, largestSlab)/class.size, 1)
		whole, err := d.allocate("small buffers", class.usage, slots*class.size)
		if err != nil {
			return nil, 0, err
		}
		from = &slab{whole: whole, shelf: s, slot: class.size, free: make([]uint64, slots)}
		for i := range slots {
			from.free[i] = (slots - 1 - i) * class.size
		}
		s.roomy = append(s.roomy, from)
	}
	from, s.used = s.roomy[len(s.roomy)-1], s.used+class.size
	if offset, from.free = from.free[len(from.free)-1], from.free[:len(from.free)-1]; len(from.free) == 0 {
		s.roomy = arrays.Without(s.roomy, from)
	}
	return from, offset, nil
}

// giveBack frees a slot, and the slab with its last. The queue keeps a later write to the
// slot behind the draws that read it.
func (s *slab) giveBack(offset uint64) {
	if s.free, s.shelf.used = append(s.free, offset), s.shelf.used-s.slot; len(s.free) == 1 {
		s.shelf.roomy = append(s.shelf.roomy, s)
	}
	if uint64(len(s.free))*s.slot == s.whole.size {
		s.shelf.roomy = arrays.Without(s.shelf.roomy, s)
		s.whole.Release()
	}
}

// upload writes the slots that have been taken since the last call.
func (s *slabs) upload(d *driver) (err error) {
	var data []byte
	for _, r := range s.stretches {
		data = arrays.Resized(data, len(r.slots)*int(r.slab.slot))
		clear(data)
		for _, w := range r.writes {
			copy(data[w.to.offset-r.offset+w.Offset:], w.Data)
		}
		err, r.slab.last = cmp.Or(err, d.writeBuffer(r.slab.whole, r.offset, data)), nil
		for _, b := range r.slots {
			b.fresh = nil
		}
	}
	s.stretches = arrays.Emptied(s.stretches)
	return err
}
