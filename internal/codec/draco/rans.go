package draco

import (
	"context"
	"encoding/binary"
	"math/bits"
)

// rans is a stream of range asymmetric numeral system codes. It is read from its end. An encoder
// starts with its state at the floor, so a decoder that ends anywhere else has met damage.
type rans struct {
	place
	data         []byte
	state, floor uint32
}

// rans opens a stream, whose last byte's top bits say how many hold the state.
func (r *reader) rans(data []byte, floor uint32) rans {
	s := rans{place: place{r.part, r.at - len(data)}, floor: floor, state: floor}
	size := 1
	if len(data) > 0 {
		size += int(data[len(data)-1] >> 6)
	}
	if size > len(data) {
		r.fail("entropy-coded data lacks its state")
		return s
	}
	s.data = data[:len(data)-size]
	if s.state += bitsAt(data[len(s.data):], 0, uint(8*size-2)); s.state >= floor<<8 {
		r.keep(s.damaged())
	}
	return s
}

func (s *rans) spent() bool { return len(s.data) == 0 && s.state <= s.floor }

func (s *rans) checkEnd() error {
	if len(s.data) > 0 || s.state != s.floor {
		return s.damaged()
	}
	return nil
}

func (s *rans) damaged() error { return s.errorf("the entropy-coded data is damaged") }

// flagStream holds bits, each of which has the same chance in 256 of being set.
type flagStream struct {
	rans
	chance uint32
}

const flagFloor = 4096

func (r *reader) flagStream() flagStream {
	chance := uint32(uint8(-r.uint8()))
	return flagStream{r.rans(r.block(v2_2, 4), flagFloor), chance}
}

func (s *flagStream) next() (bit uint32) {
	share, slot := s.state>>8*s.chance, s.state&0xff
	state := s.state - share - s.chance
	if slot < s.chance {
		state, bit = share+slot, 1
	}
	if last := len(s.data) - 1; state < flagFloor && last >= 0 {
		state, s.data = state<<8|uint32(s.data[last]), s.data[:last]
	}
	s.state = state
	return bit
}

// flags reads a stream of n bits.
func (d *decoder) flags(n int) task[[]bool] {
	s := d.flagStream()
	if !d.afford(n, 1) {
		return nil
	}
	return start(d, func() ([]bool, error) {
		flags := make([]bool, n)
		for i := range flags {
			flags[i] = s.next() == 1
		}
		return flags, s.checkEnd()
	})
}

// symbolStream holds numbers, each of which owns some of 2^precision slots.
type symbolStream struct {
	rans
	precision uint
	symbols   []symbol
}

type symbol struct {
	value            int32
	slots, firstSlot uint32
}

// symbolStream opens one whose count of different symbols has this many bits.
func (r *reader) symbolStream(countBits int) *symbolStream {
	const maxAlphabet, zeroRun = 1 << 30, 3
	s := &symbolStream{precision: uint(min(max(3*countBits/2, 12), 20))}
	alphabet, taken := r.count("symbols", v2_0, maxAlphabet), uint32(0)
	s.symbols = make([]symbol, 0, min(alphabet, 1<<countBits, len(r.data)-r.at))
	for value := 0; value < alphabet && taken <= 1<<s.precision && r.err == nil; value++ {
		head := r.uint8()
		if head&3 == zeroRun {
			value += head >> 2
		} else if slots := uint32(head>>2) | uint32(r.fixed(head&3))<<6; slots > 0 {
			s.symbols = append(s.symbols, symbol{int32(value), slots, taken})
			taken += slots
		}
	}
	if taken != 1<<s.precision {
		r.fail("the symbols' frequencies add up to %d, not %d", taken, 1<<s.precision)
	}
	s.rans = r.rans(r.block(v2_0, 8), 4<<s.precision)
	return s
}

// decode returns all the stream's n symbols.
func (s *symbolStream) decode(ctx context.Context, n int) ([]int32, error) {
	// The search for a slot's owner starts from an index, which is kept small enough to stay
	// in the cache, and to be worth making.
	const maxIndexBits = 12
	shift := s.precision - min(maxIndexBits, uint(bits.Len(uint(n))))
	index, at := make([]indexed, 1<<(s.precision-shift)), uint32(0)
	for i, symbol := range s.symbols {
		for ; at<<shift < symbol.firstSlot+symbol.slots; at++ {
			index[at] = indexed{symbol, uint32(i)}
		}
	}
	out := make([]int32, n)
	if err := inOrder(ctx, n, func(lo, hi int) error { s.fill(out[lo:hi], index, shift); return nil }); err != nil {
		return nil, err
	}
	return out, s.checkEnd()
}

type indexed struct {
	symbol
	number uint32
}

func (s *symbolStream) fill(out []int32, index []indexed, shift uint) {
	state, floor, left := s.state, s.floor, len(s.data)
	for i := range out {
		slot := state & (floor/4 - 1)
		first := &index[slot>>(shift%32)]
		owner := first.symbol
		for number := first.number; slot-owner.firstSlot >= owner.slots; owner = s.symbols[number] {
			number++
		}
		out[i] = owner.value
		state = state>>(s.precision%32)*owner.slots + (slot - owner.firstSlot)
		if left >= 2 { // A branch on how many bytes the state needs would often be mispredicted.
			needed := (state-floor)>>31 + (state-floor>>8)>>31
			state = uint32((uint64(state)<<16 | uint64(binary.LittleEndian.Uint16(s.data[left-2:left]))) >> ((16 - 8*needed) % 64))
			left -= int(needed)
		}
		for ; state < floor && left > 0; left-- {
			state = state<<8 | uint32(s.data[left-1])
		}
	}
	s.state, s.data = state, s.data[:left]
}

// numbers reads count groups of width unsigned numbers.
func (d *decoder) numbers(count, width int) task[[]int32] {
	const tagged, maxSymbolBits = 0, 18
	if count == 0 {
		return ready[[]int32](nil)
	}
	if !d.afford(count, 4*width) {
		return nil
	}
	if d.choice("symbol coding", 2) == tagged {
		return d.taggedNumbers(count, width)
	}
	s := d.symbolStream(d.between("bits in a symbol", 1, maxSymbolBits))
	if d.err != nil {
		return nil
	}
	return start(d, func() ([]int32, error) { return s.decode(d.ctx, count*width) })
}

// taggedNumbers reads the kind in which a symbol gives the length in bits of a group's numbers.
// Only those lengths say where the bits end, so they cannot be left to a task.
func (d *decoder) taggedNumbers(count, width int) task[[]int32] {
	const tagBits, longest = 5, 32
	s := d.symbolStream(tagBits)
	if d.err == nil && s.symbols[len(s.symbols)-1].value > longest {
		d.fail("a number has more than %d bits", longest)
	}
	if d.err != nil {
		return nil
	}
	lengths, err := s.decode(d.ctx, count)
	d.keep(err)
	var total uint64
	for _, length := range lengths {
		total += uint64(length)
	}
	data := d.take((total*uint64(width) + 7) / 8)
	if d.err != nil {
		return nil
	}
	return start(d, func() ([]int32, error) {
		out, at := make([]int32, count*width), uint(0)
		for i, length := range lengths {
			group := out[i*width:][:width]
			for j := range group {
				group[j] = int32(bitsAt(data, at, uint(length)))
				at += uint(length)
			}
		}
		return out, nil
	})
}

// plainNumbers reads n numbers of a size in bytes.
func (d *decoder) plainNumbers(n, size int) task[[]int32] {
	data := d.take(uint64(n) * uint64(size))
	if !d.afford(n, 4) {
		return nil
	}
	return start(d, func() ([]int32, error) {
		out := make([]int32, n)
		for i := range out {
			out[i] = int32(bitsAt(data, uint(8*size*i), uint(8*size)))
		}
		return out, nil
	})
}
