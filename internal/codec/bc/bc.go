// Package bc decodes the block-compressed texture formats BC1 to BC5 and BC7, which are
// also known as DXT, S3TC, RGTC and BPTC. Every block is 4×4 texels, and any bits are a valid one.
package bc

import (
	"encoding/binary"
	"fmt"
	"image"
)

// Format is a kind of block.
type Format uint8

// The formats. As on a GPU, a colour channel that a format lacks is 0, and an alpha that it
// lacks is 255. The signed ones give -1 as 0, 0 as 128 and 1 as 255.
const (
	// BC1 is colour with one bit of alpha.
	BC1 Format = iota
	// BC1Opaque is BC1 with black in place of clear texels.
	BC1Opaque
	// BC2 is colour with four bits of alpha.
	BC2
	// BC3 is colour with interpolated alpha.
	BC3
	// BC4 is red.
	BC4
	BC4Signed
	// BC5 is red and green.
	BC5
	BC5Signed
	// BC7 is colour and alpha, in one of eight modes for each block.
	BC7
)

// MaxSide bounds an image's width and height.
const MaxSide = 1 << 15

const (
	side   = 4
	opaque = 0xff << 24
)

// texels are a block's, by rows, each with red in its lowest byte and alpha in its highest.
type texels [side * side]uint32

func (f Format) blockBytes() int {
	if f == BC1 || f == BC1Opaque || f == BC4 || f == BC4Signed {
		return 8
	}
	return 16
}

// Size returns the bytes that an image takes.
func (f Format) Size(width, height int) int {
	return (width + side - 1) / side * ((height + side - 1) / side) * f.blockBytes()
}

// Decode returns the image that data starts with, which is at most eight times as long as it.
func (f Format) Decode(data []byte, width, height int) (*image.NRGBA, error) {
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return nil, fmt.Errorf("it is %d×%d pixels, outside the limit of 1 to %d a side", width, height, MaxSide)
	}
	size := f.blockBytes()
	if need := f.Size(width, height); len(data) < need {
		return nil, fmt.Errorf("truncated: it ends at block %d of %d", len(data)/size, need/size)
	}
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	var block texels
	for y := 0; y < height; y += side {
		for x := 0; x < width; x, data = x+side, data[size:] {
			f.decodeBlock(&block, data)
			block.store(img.Pix[img.PixOffset(x, y):], img.Stride, min(side, width-x), min(side, height-y))
		}
	}
	return img, nil
}

func (f Format) decodeBlock(t *texels, data []byte) {
	first := binary.LittleEndian.Uint64(data)
	switch f {
	case BC1:
		t.setColors(first, true, 0)
	case BC1Opaque:
		t.setColors(first, true, opaque)
	case BC2:
		t.setColors(binary.LittleEndian.Uint64(data[8:]), false, 0)
		for i := range t {
			t[i] = t[i]&^opaque | uint32(first>>(4*i)&15)*17<<24
		}
	case BC3:
		t.setColors(binary.LittleEndian.Uint64(data[8:]), false, 0)
		t.setChannel(first, false, 24, ^uint32(opaque))
	case BC4, BC4Signed, BC5, BC5Signed:
		signed := f == BC4Signed || f == BC5Signed
		for i := range t {
			t[i] = opaque
		}
		t.setChannel(first, signed, 0, opaque)
		if f >= BC5 {
			t.setChannel(binary.LittleEndian.Uint64(data[8:]), signed, 8, opaque|0xff)
		}
	default:
		t.setBC7(bits{first, binary.LittleEndian.Uint64(data[8:])})
	}
}

// store copies the block's top left corner to an image's pixels.
func (t *texels) store(pix []byte, stride, width, height int) {
	for y := range height {
		from, to := t[y*side:][:side], pix[y*stride:]
		if width == side {
			binary.LittleEndian.PutUint64(to[8:], uint64(from[2])|uint64(from[3])<<32)
			binary.LittleEndian.PutUint64(to, uint64(from[0])|uint64(from[1])<<32)
			continue
		}
		for x, texel := range from[:width] {
			binary.LittleEndian.PutUint32(to[4*x:], texel)
		}
	}
}
