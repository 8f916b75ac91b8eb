package lerc

import "github.com/diorama3d/diorama/internal/arrays"

// A block's first byte has its coding in bits 0 and 1, some bits of its column as a check,
// and in bits 6 and 7 the type of its base. From version 5 on, bit 2 says that its values add to those at the depth before.
const (
	blockPlain = iota
	blockPacked
	blockZero
	blockConstant

	relativeBit = 4
)

// narrower has, for each type, the types that a block's base may be stored in.
var narrower = [...][]kind{
	kindInt8:    {kindInt8},
	kindUint8:   {kindUint8},
	kindInt16:   {kindInt16, kindUint8, kindInt8},
	kindUint16:  {kindUint16, kindUint8},
	kindInt32:   {kindInt32, kindUint16, kindInt16, kindUint8},
	kindUint32:  {kindUint32, kindUint16, kindUint8},
	kindFloat32: {kindFloat32, kindInt16, kindUint8},
	kindFloat64: {kindFloat64, kindFloat32, kindInt32, kindInt16},
}

// block is a square of pixels, or what the raster has of one.
type block[T Number] struct {
	left, top, width, height int
	// places are those of its valid pixels in the values, counted from its corner.
	places []int
	plain  []T
}

func (r *Raster[T]) readBlocks() {
	r.unpacker.highFirst = r.version < 3
	b := &block[T]{}
	for b.top = 0; b.top < r.Height; b.top += r.blockSide {
		for b.left = 0; b.left < r.Width && r.err == nil; b.left += r.blockSide {
			width, height := min(r.blockSide, r.Width-b.left), min(r.blockSide, r.Height-b.top)
			if len(r.Valid) > 0 || width != b.width || height != b.height {
				b.width, b.height = width, height
				r.findPlaces(b)
			}
			for depth := range r.Depth {
				r.readBlock(b, depth)
			}
		}
	}
}

func (r *Raster[T]) findPlaces(b *block[T]) {
	b.places = b.places[:0]
	for y := range b.height {
		for x := range b.width {
			if r.isValid((b.top+y)*r.Width + b.left + x) {
				b.places = append(b.places, (y*r.Width+x)*r.Depth)
			}
		}
	}
}

func (r *Raster[T]) readBlock(b *block[T], depth int) {
	head, checked := r.byte(), byte(0x3c)
	coding, relative, bases := head&3, false, narrower[r.kind]
	if r.version >= 5 {
		relative, checked = head&relativeBit != 0, checked&^relativeBit
	}
	if relative && r.kind < kindFloat32 {
		bases = narrower[kindInt32]
	}
	if (head^byte(b.left>>1))&checked != 0 || int(head>>6) >= len(bases) || relative && (depth == 0 || coding == blockPlain) {
		r.fail("the block at column %d, row %d is damaged", b.left, b.top)
		return
	}
	first := (b.top*r.Width+b.left)*r.Depth + depth
	values := r.Values[first:]
	if coding == blockPlain {
		b.plain = arrays.Resized(b.plain, len(b.places))
		r.readPlain(b.plain)
		for i, place := range b.places {
			values[place] = b.plain[i]
		}
		return
	}
	base, steps := 0.0, noSteps[:len(b.places)]
	if coding != blockZero {
		base = r.number(bases[head>>6])
	}
	if coding == blockPacked {
		steps = r.unpacker.read(&r.reader, len(b.places))
	}
	// The conversions forbid a fused multiply-add, whose result would differ between processors.
	step, top := 2*r.maxError, float64(r.tops[depth])
	if !relative {
		for i, place := range b.places {
			values[place] = T(atMost(base+float64(float64(steps[i])*step), top))
		}
		return
	}
	before := r.Values[first-1:]
	if coding == blockZero {
		top = r.high // The values are copied as they are.
	}
	for i, place := range b.places {
		values[place] = T(atMost(base+float64(float64(steps[i])*step)+float64(before[place]), top))
	}
}

var noSteps [maxBlockSide * maxBlockSide]uint32

// atMost is several times faster than min, which minds NaNs.
func atMost(v, top float64) float64 {
	if v > top {
		return top
	}
	return v
}
