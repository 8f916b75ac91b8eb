// Package packed reads pixels that are little-endian words, with a run of bits for each channel.
package packed

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"sync"
)

// maxChannelBits bounds a channel's width.
const maxChannelBits = 16

// Layout is the size of a pixel, from 1 to 8 bytes, and the masks of its red, green, blue and
// alpha. A colour with no mask is 0, and an alpha with none is 255.
type Layout struct {
	Bytes int
	Masks [4]uint64
}

// Check says why a layout from a file cannot be read.
func (l Layout) Check() error {
	if l.Bytes < 1 || l.Bytes > 8 {
		return fmt.Errorf("a pixel takes %d bytes, and not 1 to 8", l.Bytes)
	}
	for _, mask := range l.Masks {
		if full := mask >> bits.TrailingZeros64(mask); full&(full+1) != 0 || bits.Len64(full) > maxChannelBits || bits.Len64(mask) > 8*l.Bytes {
			return fmt.Errorf("the mask %#x is not a run of up to %d of a pixel's %d bits", mask, maxChannelBits, 8*l.Bytes)
		}
	}
	return nil
}

// channel scales a run of bits to a byte, in fixed point. It rounds down, as ImageMagick and Pillow do.
type channel struct {
	mask, scale uint64
	shift       uint8
}

const point = 40

func (c *channel) of(word uint64) uint8 {
	return uint8(word & c.mask >> (c.shift & 63) * c.scale >> point)
}

// Unpacker is a Layout that is ready for use.
type Unpacker struct {
	bytes    int
	channels [4]channel
	// bgr marks the commonest layouts: bytes of blue, green, red and perhaps alpha. Fill is the alpha, if that is absent.
	bgr  bool
	fill uint8
}

// Unpacker takes a layout that passes Check.
func (l Layout) Unpacker() *Unpacker {
	u := &Unpacker{bytes: l.Bytes, bgr: l.Bytes <= 4 && [3]uint64(l.Masks[:]) == [3]uint64{0xff0000, 0xff00, 0xff} && (l.Masks[3] == 0 || l.Masks[3] == 0xff000000)}
	for i, mask := range l.Masks {
		if mask != 0 {
			shift := uint8(bits.TrailingZeros64(mask))
			u.channels[i] = channel{mask, 255<<point/(mask>>shift) + 1, shift}
		}
	}
	if l.Masks[3] == 0 {
		u.fill = 255
	}
	return u
}

// Unpack fills rgba from the pixels that data starts with.
func (u *Unpacker) Unpack(rgba, data []byte) {
	if u.bgr {
		done := unpackBGR(rgba, data, u.bytes, uint32(u.fill)<<24)
		rgba, data = rgba[4*done:], data[u.bytes*done:]
	}
	r, g, b, a := u.channels[0], u.channels[1], u.channels[2], u.channels[3]
	for ; len(rgba) >= 4; rgba, data = rgba[4:], data[u.bytes:] {
		w := word(data)
		rgba[0], rgba[1], rgba[2], rgba[3] = r.of(w), g.of(w), b.of(w), a.of(w)|u.fill
	}
}

// unpackBGR takes pixels two at a time, and returns how many it did. It leaves the last few.
func unpackBGR(rgba, data []byte, size int, fill uint32) (done int) {
	const green, blue = 0xff00ff00_ff00ff00, 0x000000ff_000000ff
	fills, second := uint64(fill)<<32|uint64(fill), uint(8*size)&63
	for at := 0; 4*done+8 <= len(rgba) && at+8 <= len(data); done, at = done+2, at+2*size {
		w := binary.LittleEndian.Uint64(data[at:])
		w = uint64(uint32(w)) | w>>second<<32
		binary.LittleEndian.PutUint64(rgba[4*done:], w&green|w&blue<<16|w>>16&blue|fills)
	}
	return done
}

// word returns up to the first eight bytes.
func word(data []byte) uint64 {
	if len(data) >= 8 {
		return binary.LittleEndian.Uint64(data)
	}
	var last [8]byte
	copy(last[:], data)
	return binary.LittleEndian.Uint64(last[:])
}

// Unpremultiply divides each pixel's colour by its alpha.
func Unpremultiply(rgba []byte) {
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		for i, alpha := 0, uint32(rgba[3]); i < 3 && alpha != 0 && alpha != 255; i++ {
			rgba[i] = uint8(min((uint32(rgba[i])*255+alpha/2)/alpha, 255))
		}
	}
}

// AddZ makes blue what gives each normal unit length.
func AddZ(rgba []byte) {
	for blues := zOfSquare(); len(rgba) >= 4; rgba = rgba[4:] {
		x, y := 2*int(rgba[0])-255, 2*int(rgba[1])-255
		rgba[2] = blues[(x*x+y*y)>>3]
	}
}

// zOfSquare is by an eighth of X² + Y², where a unit is 255. Both are odd, so that sum is always 2 over a multiple of 8.
var zOfSquare = sync.OnceValue(func() *[1 << 14]uint8 {
	var blues [1 << 14]uint8
	for i := range blues {
		blues[i] = uint8(128 + math.Sqrt(float64(max(255*255-8*i-2, 0)))/2)
	}
	return &blues
})

// MakeOpaque sets each pixel's alpha to 255.
func MakeOpaque(rgba []byte) {
	for i := 3; i < len(rgba); i += 4 {
		rgba[i] = 255
	}
}
