package bc

import mathbits "math/bits"

// bits are what is left of a block, lowest first.
type bits struct{ low, high uint64 }

// take returns the next n bits, for n below 64.
func (b *bits) take(n uint8) uint64 {
	n &= 63
	v := b.low & (1<<n - 1)
	b.low, b.high = b.low>>n|b.high<<1<<(63-n), b.high>>n
	return v
}

// mode gives the number of a block's subsets, and the widths of its fields.
type mode struct {
	subsets                        uint8
	partition, rotation, selection uint8
	color, alpha                   uint8
	// A p-bit is the lowest of all an endpoint's channels. It has its own, or shares its subset's.
	ownP, sharedP      uint8
	index, secondIndex uint8
}

var modes = [8]mode{
	{subsets: 3, partition: 4, color: 4, ownP: 1, index: 3},
	{subsets: 2, partition: 6, color: 6, sharedP: 1, index: 3},
	{subsets: 3, partition: 6, color: 5, index: 2},
	{subsets: 2, partition: 6, color: 7, ownP: 1, index: 2},
	{subsets: 1, rotation: 2, selection: 1, color: 5, alpha: 6, index: 2, secondIndex: 3},
	{subsets: 1, rotation: 2, color: 7, alpha: 8, index: 2, secondIndex: 2},
	{subsets: 1, color: 7, alpha: 7, ownP: 1, index: 4},
	{subsets: 2, partition: 6, color: 5, alpha: 5, ownP: 1, index: 2},
}

// weights are the second endpoint's, out of 64, by the width of an index.
var weights = [5][16]uint8{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

// lanes hold red, blue, green and alpha in 16 bits each, so that one product weighs them all.
// That order lets one shift pack them.
type lanes uint64

const (
	eachLane  lanes = 0x0001_0001_0001_0001
	alphaLane lanes = 0xffff << 48
)

// mix returns a texel between two endpoints.
func mix(a, b lanes, weight uint8) uint32 {
	v := (a*lanes(64-weight) + b*lanes(weight) + 32*eachLane) >> 6 & (0xff * eachLane)
	return uint32(v | v>>24)
}

func (t *texels) setBC7(b bits) {
	number := uint8(mathbits.TrailingZeros8(uint8(b.low)))
	if int(number) == len(modes) { // which is reserved, and defined to be blank
		*t = texels{}
		return
	}
	b.take(number + 1)
	m := &modes[number]
	p := partitionOf(m.subsets, b.take(m.partition))
	rotation, selection := b.take(m.rotation), b.take(m.selection)
	var ends [8]lanes
	m.readEndpoints(&b, ends[:2*m.subsets])
	first := readIndices(&b, m.index, p.anchors[:m.subsets])
	if m.secondIndex == 0 {
		for i, subsets := 0, p.subsets; i < len(t); i, subsets = i+1, subsets>>2 {
			t[i] = mix(ends[subsets&3*2], ends[subsets&3*2+1], first.next())
		}
		return
	}
	color, alpha := first, readIndices(&b, m.secondIndex, p.anchors[:1])
	if selection == 1 {
		color, alpha = alpha, color
	}
	// A rotation swaps alpha with red, green or blue.
	alphaBits := uint32(opaque)
	if rotation > 0 {
		alphaBits = 0xff << (8 * (rotation - 1))
		for i, end := range ends[:2] {
			shift := laneShifts[rotation-1]
			difference := (end>>48 ^ end>>shift) & 0xff
			ends[i] ^= difference<<48 | difference<<shift
		}
	}
	for i := range t {
		t[i] = mix(ends[0], ends[1], color.next())&^alphaBits | mix(ends[0], ends[1], alpha.next())&alphaBits
	}
}

// laneShifts are those of red, green, blue and alpha.
var laneShifts = [4]uint8{0, 32, 16, 48}

func (m *mode) readEndpoints(b *bits, ends []lanes) {
	for channel, width := range [4]uint8{m.color, m.color, m.color, m.alpha} {
		values := b.take(width * uint8(len(ends)))
		for i := range ends {
			ends[i] |= lanes(values&(1<<(width&63)-1)) << (laneShifts[channel] & 63)
			values >>= width & 63
		}
	}
	extra := m.ownP + m.sharedP
	pBits := b.take((2*m.ownP + m.sharedP) * m.subsets)
	for i, end := range ends {
		end = end<<(extra&1) | lanes(pBits>>(i>>(m.sharedP&1)&7)&1)*eachLane
		alpha := 0xff * eachLane
		if m.alpha > 0 {
			alpha = end.widen(m.alpha + extra)
		}
		ends[i] = end.widen(m.color+extra)&^alphaLane | alpha&alphaLane
	}
}

func (l lanes) widen(width uint8) lanes {
	l <<= (8 - width) & 7
	return (l | l>>(width&15)) & (0xff * eachLane)
}

// indices are those of the texels that are left, all of one width.
type indices struct {
	values  uint64
	width   uint8
	weights *[16]uint8
}

// readIndices restores the highest bit of each anchor's, which is zero and is not stored.
// The anchors are in rising order.
func readIndices(b *bits, width uint8, anchors []uint8) indices {
	values := b.take(16*width - uint8(len(anchors)))
	for _, anchor := range anchors {
		below := uint64(1)<<(((anchor+1)*width-1)&63) - 1
		values = values&below | values&^below<<1
	}
	return indices{values, width, &weights[width]}
}

// next returns the next texel's weight.
func (in *indices) next() uint8 {
	index := in.values & (1<<(in.width&7) - 1)
	in.values >>= in.width & 7
	return in.weights[index&15]
}
