package tga

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/internal/codec/packed"
)

const headerBytes = 18

// The types of image, to which runLength may be added.
const mapped, trueColor, grey, runLength = 1, 2, 3, 8

// The bits of a header's descriptor.
const alphaBits, fromRight, fromTop, interleaved = 0x0f, 0x10, 0x20, 0xc0

type header struct {
	IDLength, HasMap, Type uint8
	MapFirst, MapLength    uint16
	MapDepth               uint8
	_                      [2]uint16
	Width, Height          uint16
	Depth, Descriptor      uint8
}

func (h *header) kind() uint8 { return h.Type &^ runLength }

// readHeader is strict, since the format has no other mark.
func readHeader(data []byte) (*header, error) {
	h := &header{}
	if _, err := binary.Decode(data, binary.LittleEndian, h); err != nil {
		return nil, fmt.Errorf("truncated: it ends at byte %d of its header", len(data))
	}
	colorDepths := []uint8{15, 16, 24, 32}
	depths := []uint8{8, 16}
	if h.kind() == trueColor {
		depths = colorDepths
	}
	switch {
	case h.kind() < mapped || h.kind() > grey || h.HasMap > 1 || h.kind() == mapped && h.HasMap == 0:
		return nil, fmt.Errorf("its header has the image type %d and the colour map type %d", h.Type, h.HasMap)
	case !slices.Contains(depths, h.Depth):
		return nil, fmt.Errorf("its header has %d bits a pixel, and its type takes one of %d", h.Depth, depths)
	case h.kind() == mapped && !slices.Contains(colorDepths, h.MapDepth):
		return nil, fmt.Errorf("its colour map has %d bits an entry, and not one of %d", h.MapDepth, colorDepths)
	case h.Width == 0 || h.Height == 0 || h.Descriptor&interleaved != 0:
		return nil, fmt.Errorf("its header has %d×%d pixels and the descriptor %#x", h.Width, h.Height, h.Descriptor)
	}
	return h, nil
}

func bytesOf(depth uint8) int { return (int(depth) + 7) / 8 }

// layout returns that of the pixels, or of the colour map's entries. Many writers leave
// the count of alpha bits at 0, so it matters only where one bit is spare.
func (h *header) layout() packed.Layout {
	depth := h.Depth
	if h.kind() == mapped {
		depth = h.MapDepth
	}
	l := packed.Layout{Bytes: bytesOf(depth)}
	switch {
	case h.kind() == grey:
		l.Masks = [4]uint64{0xff, 0xff, 0xff, 0xff00 & (1<<depth - 1)}
	case depth > 16:
		l.Masks = [4]uint64{0xff0000, 0xff00, 0xff, 0xff000000 & (1<<depth - 1)}
	case depth == 16 && h.Descriptor&alphaBits != 0:
		l.Masks = [4]uint64{0x7c00, 0x3e0, 0x1f, 0x8000}
	default:
		l.Masks = [4]uint64{0x7c00, 0x3e0, 0x1f}
	}
	return l
}

// The types of alpha that an extension area may give.
const (
	noAlpha = iota
	ignoredAlpha
	undefinedAlpha
	straightAlpha
	premultipliedAlpha
)

// alphaType returns what the extension area says, if there is one from this byte on.
func alphaType(data []byte, from int) uint8 {
	const footerBytes, areaBytes, signature = 26, 495, "TRUEVISION-XFILE.\x00"
	footer := len(data) - footerBytes
	if footer < from || !bytes.HasSuffix(data, []byte(signature)) {
		return undefinedAlpha
	}
	area := int64(binary.LittleEndian.Uint32(data[footer:]))
	if area < int64(from) || area+areaBytes > int64(footer) || binary.LittleEndian.Uint16(data[area:]) < areaBytes {
		return undefinedAlpha
	}
	return data[area+areaBytes-1]
}
