package draco

import (
	"context"
	"encoding/binary"
	"math/bits"
)

// maxAxes bounds the components of a cloud's attributes together, and so the depth of its tree.
const maxAxes = 256

// treeCloud reads points that are sorted into a k-d tree, with an axis for each component of each attribute.
func (d *decoder) treeCloud() (task[shape], []*column) {
	if d.version < v2_3 {
		d.retired("k-d tree")
	}
	points := d.atMost("points", d.fixed(4), maxCount)
	d.part = "attributes"
	groups := make([][]*column, d.uint8())
	var all []*column
	for i := range groups {
		groups[i] = d.describe(len(all))
		all = append(all, groups[i]...)
	}
	for _, group := range groups {
		d.treeColumns(group, points)
	}
	return ready(shape{points: points}), all
}

func (d *decoder) treeColumns(group []*column, points int) {
	d.part = "k-d tree"
	axes := 0
	for _, c := range group {
		if c.layout, c.coding, axes = pointByPoint(points), integers, axes+c.Components; c.Type == Float32 {
			c.coding = quantized
		} else if c.Type > Uint32 {
			d.fail("it cannot hold the type of %s", c.name)
		}
	}
	if d.atMost("components", uint64(axes), maxAxes) == 0 {
		d.fail("it has no attributes")
	}
	t := d.tree(points, axes)
	if !d.afford(points, 4*axes) {
		return
	}
	rows, before := start(d, func() ([]int32, error) { return t.decode(points) }), 0
	for _, c := range group {
		first := min(before, points*axes)
		c.stride, c.numbers = axes, then(d, rows, func(rows []int32) ([]int32, error) { return rows[first:], nil })
		before += c.Components
		d.scale(c)
	}
	for _, c := range group {
		for i := 0; c.Type.isSigned() && i < c.Components; i++ {
			c.bias = append(c.bias, signed(int32(d.varint())))
		}
	}
}

// tree halves a cell again and again, and says how many points each half has.
type tree struct {
	place
	ctx context.Context
	// imbalances says by how much the smaller half falls short. If there are flags, they say it
	// instead: one stream, or one for each bit.
	imbalances words
	flags      []flagStream
	// remainders has the low bits of the points in cells of one or two, and sides says which half is smaller.
	remainders, axes, sides words
	choosesAxes             bool

	// The current cell starts at corner, and has so many bits yet to be decided on each axis.
	corner    []int32
	undecided []uint8
	// out is the rows that are yet to be filled.
	out   []int32
	cells int
}

func (d *decoder) tree(points, axes int) *tree {
	t := &tree{place: d.place, ctx: d.ctx}
	level := d.choice("compression level", 7)
	depth := uint8(d.atMost("bits", d.fixed(4), 32))
	if held := d.fixed(4); held != uint64(points) {
		d.fail("it holds %d points, not %d", held, points)
	}
	if points == 0 || d.err != nil {
		return t
	}
	if t.flags = make([]flagStream, [...]int{0, 1, 33, 33}[level/2]); len(t.flags) == 0 {
		t.imbalances = d.words()
	}
	for i := range t.flags {
		t.flags[i] = d.flagStream()
	}
	t.remainders, t.axes, t.sides, t.choosesAxes = d.words(), d.words(), d.words(), level == 6
	t.corner, t.undecided = make([]int32, axes), make([]uint8, axes)
	for axis := range t.undecided {
		t.undecided[axis] = depth
	}
	return t
}

func (t *tree) decode(points int) ([]int32, error) {
	if points == 0 {
		return nil, nil
	}
	rows := make([]int32, points*len(t.corner))
	if t.out = rows; !t.cell(uint32(points), 0) || t.overran() {
		return nil, t.errorf("it is damaged at point %d", points-len(t.out)/len(t.corner))
	}
	for i := range t.flags {
		if err := t.flags[i].checkEnd(); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (t *tree) overran() bool {
	return t.imbalances.overran || t.remainders.overran || t.axes.overran || t.sides.overran
}

// cell decodes the points in the current cell, whose parent was split on an axis.
func (t *tree) cell(points uint32, axis int) bool {
	if t.cells++; t.cells%grain == 0 && (t.overran() || t.ctx.Err() != nil) {
		return false
	}
	if axis = t.nextAxis(points, axis); axis >= len(t.corner) {
		return false
	}
	if t.undecided[axis] == 0 {
		for range points {
			t.out = t.out[copy(t.out, t.corner):]
		}
		return true
	}
	if points <= 2 {
		for range points {
			t.point(axis)
		}
		return true
	}
	short := t.imbalance(uint(bits.Len32(points) - 1))
	if short > points/2 {
		return false
	}
	lower := points/2 - short
	if 2*lower != points && t.sides.read(1) == 0 {
		lower = points - lower
	}
	t.undecided[axis]--
	half := int32(1) << (t.undecided[axis] % 32)
	t.corner[axis] += half
	ok := lower == points || t.cell(points-lower, axis)
	t.corner[axis] -= half
	ok = ok && (lower == 0 || t.cell(lower, axis))
	t.undecided[axis]++
	return ok
}

func (t *tree) nextAxis(points uint32, last int) (axis int) {
	const worthChoosing, axisBits = 64, 4
	switch {
	case !t.choosesAxes && last+1 < len(t.corner):
		return last + 1
	case !t.choosesAxes:
		return 0
	case points >= worthChoosing:
		return int(t.axes.read(axisBits))
	}
	var widest uint8
	for i, width := range t.undecided {
		if width > widest {
			axis, widest = i, width
		}
	}
	return axis
}

func (t *tree) imbalance(length uint) (n uint32) {
	if len(t.flags) == 0 {
		return t.imbalances.read(length)
	}
	for i := range int(length) {
		n = n<<1 | t.flags[min(i, len(t.flags)-1)].next()
	}
	return n
}

// point reads the rest of a point's bits, from an axis on and round.
func (t *tree) point(axis int) {
	row := t.out[:len(t.corner)]
	for range row {
		row[axis] = t.corner[axis] | int32(t.remainders.read(uint(t.undecided[axis])))
		if axis++; axis == len(row) {
			axis = 0
		}
	}
	t.out = t.out[len(row):]
}

// words holds bits in 32-bit words, highest first.
type words struct {
	data []byte
	// The lowest left bits of held are yet to be read.
	held    uint64
	left    uint
	overran bool
}

func (r *reader) words() words { return words{data: r.take(r.fixed(4))} }

func (w *words) read(n uint) uint32 {
	if w.left < n {
		if w.held, w.left = w.held<<32, w.left+32; len(w.data) >= 4 {
			w.held, w.data = w.held|uint64(binary.LittleEndian.Uint32(w.data)), w.data[4:]
		} else {
			w.overran = true
		}
	}
	w.left -= n
	return uint32(w.held >> (w.left % 64) & (1<<(n%64) - 1))
}
