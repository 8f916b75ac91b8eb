package meshopt

import (
	"encoding/binary"
	"math"
	"slices"
)

const (
	maxStride = 256
	// leastTail is what the first element's baseline, at the stream's end, is padded to.
	leastTail = 32
	groupSize = 16
	// A block has as many whole groups as fit in blockBytes, and at most blockElements.
	blockBytes, blockElements = 8192, 256
)

// decodeAttributes reads blocks of elements. A block holds the first byte of all its
// elements, then the second, and so on, each as its difference from the one before.
func decodeAttributes(out []byte, stride int, body []byte) error {
	r := reader{data: body[:len(body)-max(stride, leastTail)]}
	latest := slices.Clone(body[len(body)-stride:])
	var deltas [blockElements]byte
	for block := range slices.Chunk(out, stride*min(blockBytes/stride/groupSize*groupSize, blockElements)) {
		count := len(block) / stride
		for lane, value := range latest {
			r.lane(deltas[:(count+groupSize-1)/groupSize*groupSize])
			for i, delta := range deltas[:count] {
				value += unzigzag(delta)
				block[i*stride+lane] = value
			}
			latest[lane] = value
		}
		if r.short {
			break
		}
	}
	return r.finish()
}

// lane reads two bits for each group, which give the size of its deltas, and then the groups.
func (r *reader) lane(deltas []byte) {
	var sizes [blockElements / groupSize / 4]byte
	groups := len(deltas) / groupSize
	for i := range (groups + 3) / 4 {
		sizes[i] = r.byte()
	}
	for i := range groups {
		group := (*[groupSize]byte)(deltas[i*groupSize:])
		if size := sizes[i/4] >> (i % 4 * 2) & 3; size == 0 {
			clear(group[:])
		} else {
			r.group(group, 1<<size)
		}
	}
}

// group reads deltas of 2, 4 or 8 bits, highest first. A short one of all ones stands
// for a whole byte that follows the group.
func (r *reader) group(deltas *[groupSize]byte, bits int) {
	for i := 0; i < groupSize; {
		packed := r.byte()
		for range 8 / bits {
			deltas[i], packed = packed>>(8-bits), packed<<bits
			i++
		}
	}
	if bits == 8 {
		return
	}
	for i, delta := range deltas {
		if delta == 1<<bits-1 {
			deltas[i] = r.byte()
		}
	}
}

// filter returns what finishes the stream's decoded bytes, or nil if its filter does not suit it.
func (s Stream) filter() func([]byte) {
	switch {
	case s.Filter == "" || s.Filter == "NONE":
		return func([]byte) {}
	case s.Mode != "ATTRIBUTES":
		return nil
	case s.Filter == "OCTAHEDRAL" && s.Stride == 4:
		return octahedralBytes
	case s.Filter == "OCTAHEDRAL" && s.Stride == 8:
		return func(data []byte) { eachOfShorts(data, octahedralShorts) }
	case s.Filter == "QUATERNION" && s.Stride == 8:
		return func(data []byte) { eachOfShorts(data, quaternion) }
	case s.Filter == "EXPONENTIAL":
		return exponential
	}
	return nil
}

func eachOfShorts(data []byte, convert func([4]int16) [4]int16) {
	for element := range slices.Chunk(data, 8) {
		var in [4]int16
		for i := range in {
			in[i] = int16(binary.LittleEndian.Uint16(element[2*i:]))
		}
		for i, number := range convert(in) {
			binary.LittleEndian.PutUint16(element[2*i:], uint16(number))
		}
	}
}

func octahedralBytes(data []byte) {
	for e := range slices.Chunk(data, 4) {
		for i, number := range unfold(int16(int8(e[0])), int16(int8(e[1])), int16(int8(e[2])), math.MaxInt8) {
			e[i] = byte(number)
		}
	}
}

func octahedralShorts(in [4]int16) [4]int16 {
	v := unfold(in[0], in[1], in[2], math.MaxInt16)
	return [4]int16{v[0], v[1], v[2], in[3]}
}

// unfold turns a point of the flattened octahedron with a radius into a vector of a length.
func unfold(u, v, radius int16, length float64) [3]int16 {
	x, y := float64(u), float64(v)
	z := float64(max(radius, 1)) - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	scale := length / math.Sqrt(x*x+y*y+z*z)
	return [3]int16{round(x * scale), round(y * scale), round(z * scale)}
}

// quaternion restores the largest component. The last number holds its place, in two bits,
// and above those the scale of the other three.
func quaternion(in [4]int16) (out [4]int16) {
	largest, scale, left := int(in[3]&3), 1/(math.Sqrt2*float64(in[3]|3)), 1.0
	for i, number := range in[:3] {
		v := float64(number) * scale
		out[(largest+1+i)%4], left = round(v*math.MaxInt16), left-v*v
	}
	out[largest] = round(math.Sqrt(max(left, 0)) * math.MaxInt16)
	return out
}

// exponential makes floats of 8-bit exponents and 24-bit mantissas.
func exponential(data []byte) {
	for number := range slices.Chunk(data, 4) {
		v := int32(binary.LittleEndian.Uint32(number))
		binary.LittleEndian.PutUint32(number, math.Float32bits(float32(math.Ldexp(float64(v<<8>>8), int(v>>24)))))
	}
}

func round(v float64) int16 { return int16(math.Round(min(max(v, math.MinInt16), math.MaxInt16))) }
