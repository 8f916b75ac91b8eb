package ktx2

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/packed"
	"github.com/x448/float16"
)

// A Curve turns a channel of more than eight bits into a byte. Full brightness is 1.
type Curve func(float32) uint8

func inProportion(v float32) uint8 {
	if !(v > 0) { // NaN too
		return 0
	}
	return uint8(min(v, 1)*255 + 0.5)
}

// number is what a field's bits mean.
type number uint8

const (
	unsigned number = iota
	// signed runs from -1 to 1, and is moved to run from 0 to 1, as normal maps do.
	signed
	float
	// sharedExponent has a mantissa in each field, and their exponent in the texel's top five bits.
	sharedExponent
)

// plain is a format without blocks. Its fields are listed from the texel's lowest bit.
type plain struct {
	channels string
	bits     [4]int
	number   number
}

var (
	bits4, bits8   = [4]int{4, 4, 4, 4}, [4]int{8, 8, 8, 8}
	bits16, bits32 = [4]int{16, 16, 16, 16}, [4]int{32, 32, 32, 32}
)

// plainFormats are by Vulkan's numbers.
var plainFormats = map[uint32]plain{
	1: {"gr", bits4, unsigned},
	2: {"abgr", bits4, unsigned}, 3: {"argb", bits4, unsigned},
	1000340000: {"bgra", bits4, unsigned}, 1000340001: {"rgba", bits4, unsigned},
	4: {"bgr", [4]int{5, 6, 5}, unsigned}, 5: {"rgb", [4]int{5, 6, 5}, unsigned},
	6: {"abgr", [4]int{1, 5, 5, 5}, unsigned}, 7: {"argb", [4]int{1, 5, 5, 5}, unsigned}, 8: {"bgra", [4]int{5, 5, 5, 1}, unsigned},

	9: {"r", bits8, unsigned}, 10: {"r", bits8, signed}, 15: {"r", bits8, unsigned},
	16: {"rg", bits8, unsigned}, 17: {"rg", bits8, signed}, 22: {"rg", bits8, unsigned},
	23: {"rgb", bits8, unsigned}, 24: {"rgb", bits8, signed}, 29: {"rgb", bits8, unsigned},
	30: {"bgr", bits8, unsigned}, 31: {"bgr", bits8, signed}, 36: {"bgr", bits8, unsigned},
	37: {"rgba", bits8, unsigned}, 38: {"rgba", bits8, signed}, 43: {"rgba", bits8, unsigned},
	44: {"bgra", bits8, unsigned}, 45: {"bgra", bits8, signed}, 50: {"bgra", bits8, unsigned},
	51: {"rgba", bits8, unsigned}, 52: {"rgba", bits8, signed}, 57: {"rgba", bits8, unsigned},

	58: {"bgra", [4]int{10, 10, 10, 2}, unsigned}, 64: {"rgba", [4]int{10, 10, 10, 2}, unsigned},

	70: {"r", bits16, unsigned}, 71: {"r", bits16, signed}, 76: {"r", bits16, float},
	77: {"rg", bits16, unsigned}, 78: {"rg", bits16, signed}, 83: {"rg", bits16, float},
	84: {"rgb", bits16, unsigned}, 85: {"rgb", bits16, signed}, 90: {"rgb", bits16, float},
	91: {"rgba", bits16, unsigned}, 92: {"rgba", bits16, signed}, 97: {"rgba", bits16, float},

	100: {"r", bits32, float}, 103: {"rg", bits32, float}, 106: {"rgb", bits32, float}, 109: {"rgba", bits32, float},
	122: {"rgb", [4]int{11, 11, 10}, float}, 123: {"rgb", [4]int{9, 9, 9}, sharedExponent},
}

func (p plain) texelBytes() int {
	total := 0
	for _, n := range p.bits[:len(p.channels)] {
		total += n
	}
	return (total + 7) / 8
}

func (p plain) format() format {
	f := format{side: 1, blockBytes: p.texelBytes(), deep: p.bits[0] > 8, paint: p.paint}
	f.channels = map[int]Channels{1: Red, 2: RedGreen}[len(p.channels)]
	if p.bits != bits8 || p.number != unsigned {
		return f
	}
	layout := packed.Layout{Bytes: f.blockBytes}
	for i, name := range p.channels {
		layout.Masks[strings.IndexRune("rgba", name)] = 0xff << (8 * i)
	}
	unpacker := layout.Unpacker()
	f.paint = func(texels []uint32, data []byte, _ *[4]Curve) error {
		if p.channels == "rgba" {
			copy(arrays.Cast[byte](texels), data)
		} else {
			unpacker.Unpack(arrays.Cast[byte](texels), data)
		}
		return nil
	}
	return f
}

// paint rounds each field to the nearest byte, as a GPU does, or takes it through a curve.
func (p plain) paint(texels []uint32, data []byte, curves *[4]Curve) error {
	for i := range texels {
		texels[i] = 0xff << 24
	}
	out, size, at := arrays.Cast[byte](texels), p.texelBytes(), 0
	for i, name := range p.channels {
		channel := strings.IndexRune("rgba", name)
		value, curve := p.field(at, p.bits[i]), curves[channel]
		for x := range texels {
			out[4*x+channel] = curve(value(data[x*size:][:size]))
		}
		at += p.bits[i]
	}
	return nil
}

// field returns what reads the n bits at a place in a texel.
func (p plain) field(at, n int) func(texel []byte) float32 {
	most := uint32(1<<n - 1)
	raw := func(texel []byte) (word uint32) {
		for i := (at + n - 1) / 8; i >= at/8; i-- {
			word = word<<8 | uint32(texel[i])
		}
		return word >> (at % 8) & most
	}
	switch {
	case p.number == unsigned:
		return func(texel []byte) float32 { return float32(raw(texel)) / float32(most) }
	case p.number == signed:
		return func(texel []byte) float32 { return float32(int32(raw(texel)<<(32-n))>>(32-n))/float32(most-1) + 0.5 }
	case p.number == sharedExponent:
		const bias = 15
		return func(texel []byte) float32 { return float32(math.Ldexp(float64(raw(texel)), int(texel[3]>>3)-bias-n)) }
	case n == 32:
		return func(texel []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(texel[at/8:])) }
	}
	// The floats of 10 and 11 bits are halves without the sign and the lowest bits.
	return func(texel []byte) float32 { return float16.Frombits(uint16(raw(texel) << max(15-n, 0))).Float32() }
}
