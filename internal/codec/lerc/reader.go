package lerc

import (
	"fmt"
	"io"
	"math"
)

// reader takes little-endian numbers from a blob. It keeps its first failure, and gives zeros after it.
type reader struct {
	data []byte
	at   int
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("LERC, byte %d: %w", r.at, fmt.Errorf(format, args...))
	}
}

// take returns the next bytes, or nil.
func (r *reader) take(n int) []byte {
	if n < 0 || n > len(r.data)-r.at {
		r.fail("%w", io.ErrUnexpectedEOF)
	}
	if r.err != nil {
		return nil
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

// within lets read see the next bytes alone, and goes on after them.
func (r *reader) within(n int, read func()) {
	all, start := r.data, r.at
	if r.take(n) != nil {
		r.data, r.at = all[:start+n], start
		read()
		r.data, r.at = all, start+n
	}
}

func (r *reader) unsigned(size int) (v uint64) {
	for i, b := range r.take(size) {
		v |= uint64(b) << (8 * i)
	}
	return v
}

func (r *reader) byte() byte { return byte(r.unsigned(1)) }

func (r *reader) int32() int { return int(int32(r.unsigned(4))) }

func (r *reader) number(k kind) float64 {
	size := k.bytes()
	switch v := r.unsigned(size); k {
	case kindFloat64:
		return math.Float64frombits(v)
	case kindFloat32:
		return float64(math.Float32frombits(uint32(v)))
	case kindInt8, kindInt16, kindInt32:
		return float64(int64(v<<(64-8*size)) >> (64 - 8*size))
	default:
		return float64(v)
	}
}

// run reads n bytes, or one to repeat n times, and returns what is left to fill.
func (r *reader) run(into []byte, n int, repeats bool) []byte {
	switch {
	case n > len(into):
		r.fail("a run of %d bytes has room for %d", n, len(into))
		return nil
	case repeats:
		b := r.byte()
		for i := range into[:n] {
			into[i] = b
		}
	default:
		copy(into, r.take(n))
	}
	return into[n:]
}
