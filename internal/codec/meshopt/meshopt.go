// Package meshopt decodes the streams of glTF's EXT_meshopt_compression.
package meshopt

import (
	"errors"
	"fmt"
)

var (
	errShort = errors.New("truncated: the stream ends before its last element")
	errLong  = errors.New("damaged: the stream goes on after its last element")
)

// Stream is a compressed buffer view. Mode and Filter are spelt as in the file.
type Stream struct {
	Data          []byte
	Count, Stride int64
	Mode, Filter  string
}

// Check says why the stream cannot hold what it claims to, without decoding it. If it
// can, the result is at most 64 times as long as the data.
func (s Stream) Check() error {
	var header byte
	var least int64
	switch s.Mode {
	case "ATTRIBUTES":
		if s.Stride%4 != 0 || s.Stride < 4 || s.Stride > maxStride {
			return fmt.Errorf("byteStride is %d, want a multiple of 4 up to %d", s.Stride, maxStride)
		}
		header, least = 0xa0, (s.Count+63)/64*s.Stride+max(s.Stride, leastTail)
	case "TRIANGLES":
		if s.Count%3 != 0 {
			return fmt.Errorf("count is %d, which does not make whole triangles", s.Count)
		}
		header, least = 0xe1, s.Count/3+tableSize
	case "INDICES":
		header, least = 0xd1, s.Count+sequenceTail
	default:
		return fmt.Errorf("mode %.16q does not exist", s.Mode)
	}
	switch {
	case s.Mode != "ATTRIBUTES" && s.Stride != 2 && s.Stride != 4:
		return fmt.Errorf("byteStride is %d, but indices take 2 or 4", s.Stride)
	case s.filter() == nil:
		return fmt.Errorf("there is no filter %.16q for %s with a byteStride of %d", s.Filter, s.Mode, s.Stride)
	case int64(len(s.Data)) <= least:
		return fmt.Errorf("truncated: %d bytes cannot hold %d elements", len(s.Data), s.Count)
	case s.Data[0] != header:
		return fmt.Errorf("the stream starts with %#x, but %s start with %#x", s.Data[0], s.Mode, header)
	}
	return nil
}

// Decode returns Count elements of Stride bytes.
func (s Stream) Decode() (out []byte, err error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	out = make([]byte, s.Count*s.Stride)
	switch body, stride := s.Data[1:], int(s.Stride); s.Mode {
	case "ATTRIBUTES":
		err = decodeAttributes(out, stride, body)
	case "TRIANGLES":
		err = decodeTriangles(out, stride, body)
	default:
		err = decodeSequence(out, stride, body)
	}
	if err != nil {
		return nil, err
	}
	s.filter()(out)
	return out, nil
}

// reader gives zeros past its end, and remembers that it did.
type reader struct {
	data  []byte
	short bool
}

func (r *reader) byte() (b byte) {
	if len(r.data) == 0 {
		r.short = true
		return 0
	}
	b, r.data = r.data[0], r.data[1:]
	return b
}

// varint reads up to five groups of seven bits, lowest first.
func (r *reader) varint() (v uint32) {
	for shift := 0; shift < 32; shift += 7 {
		b := r.byte()
		if v |= uint32(b&0x7f) << shift; b < 0x80 {
			break
		}
	}
	return v
}

// finish checks that exactly all was read.
func (r *reader) finish() error {
	switch {
	case r.short:
		return errShort
	case len(r.data) > 0:
		return errLong
	}
	return nil
}

// unzigzag turns 0, 1, 2, 3… into 0, −1, 1, −2…, wrapped.
func unzigzag[T uint8 | uint32](v T) T { return v>>1 ^ -(v & 1) }
