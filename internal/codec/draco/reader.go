package draco

import (
	"encoding/binary"
	"fmt"
	"math"
)

// version is that of a bitstream, with its major number in the high byte.
type version uint16

const (
	v1_1 version = 0x101
	v1_2 version = 0x102
	v1_3 version = 0x103
	v2_0 version = 0x200
	v2_1 version = 0x201
	v2_2 version = 0x202
	v2_3 version = 0x203
)

func (v version) String() string { return fmt.Sprintf("%d.%d", v>>8, v&0xff) }

// place is where in a stream something is.
type place struct {
	part string
	at   int
}

func (p place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s, at byte %d: %w", p.part, p.at, fmt.Errorf(format, args...))
}

// reader keeps its first error, and reads zeros from then on.
type reader struct {
	place
	data    []byte
	version version
	err     error
}

func (r *reader) fail(format string, args ...any) { r.keep(r.errorf(format, args...)) }

func (r *reader) keep(err error) {
	if r.err == nil {
		r.err = err
	}
}

// retired refuses a method that encoders stopped using in 2017 or 2018.
func (r *reader) retired(method string) {
	r.fail("bitstream %v's %s is no longer written, and is not supported; draco_decoder can convert the file to PLY or OBJ", r.version, method)
}

func (r *reader) bytes(n int) []byte { return r.take(uint64(n)) }

func (r *reader) take(n uint64) []byte {
	if left := len(r.data) - r.at; n > uint64(left) {
		r.fail("truncated: %d bytes are needed, and %d are left", n, left)
	}
	if r.err != nil {
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

// fixed reads an unsigned number of up to 8 bytes.
func (r *reader) fixed(size int) (value uint64) {
	for i, b := range r.bytes(size) {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func (r *reader) uint8() int       { return int(r.fixed(1)) }
func (r *reader) int32() int32     { return int32(r.fixed(4)) }
func (r *reader) float32() float32 { return math.Float32frombits(uint32(r.fixed(4))) }

func (r *reader) varint() uint32 {
	value, size := binary.Uvarint(r.data[r.at:])
	switch {
	case size == 0:
		r.fail("truncated: it ends where a number should be")
	case size < 0 || value > math.MaxUint32:
		r.fail("a number has more than 32 bits")
	}
	if r.err != nil {
		return 0
	}
	r.at += size
	return uint32(value)
}

// number reads one that has been a varint since a version, and had a fixed size before.
func (r *reader) number(since version, size int) uint64 {
	if r.version < since {
		return r.fixed(size)
	}
	return uint64(r.varint())
}

// block reads some bytes that follow their number.
func (r *reader) block(since version, size int) []byte { return r.take(r.number(since, size)) }

// count reads a number of things, which had 4 bytes before a version.
func (r *reader) count(plural string, since version, limit int) int {
	return r.atMost(plural, r.number(since, 4), limit)
}

func (r *reader) atMost(plural string, count uint64, limit int) int {
	if count > uint64(limit) {
		r.fail("%d %s are over the limit of %d", count, plural, limit)
		return 0
	}
	return int(count)
}

// choice reads a byte that picks one of n things.
func (r *reader) choice(what string, n int) int { return r.between(what, 0, n-1) }

func (r *reader) between(what string, low, high int) int {
	value := r.uint8()
	if value < low || value > high {
		r.fail("%s is %d, not %d to %d", what, value, low, high)
		return low
	}
	return value
}

// bitsAt returns up to 32 bits that start at a bit of data, lowest first. Past the end they are zero.
func bitsAt(data []byte, at, n uint) uint32 {
	var word uint64
	if i := at / 8; i+8 <= uint(len(data)) {
		word = binary.LittleEndian.Uint64(data[i:])
	} else {
		for j := uint(len(data)); j > i; j-- {
			word = word<<8 | uint64(data[j-1])
		}
	}
	return uint32(word >> (at % 8) & (1<<(n%64) - 1))
}

// signed undoes the zigzag that puts a number's sign in its lowest bit.
func signed(n int32) int32 { return int32(uint32(n)>>1) ^ -(n & 1) }

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
