package dds

import (
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/internal/codec/bc"
	"github.com/diorama3d/diorama/internal/codec/packed"
)

// format is how to make pixels: from a layout, or from blocks if that is zero, and then by some steps.
type format struct {
	layout packed.Layout
	blocks bc.Format
	steps  []step
}

func compressed(blocks bc.Format, steps ...step) (format, error) {
	return format{blocks: blocks, steps: steps}, nil
}

func plain(bytes int, r, g, b, a uint64, steps ...step) (format, error) {
	layout := packed.Layout{Bytes: bytes, Masks: [4]uint64{r, g, b, a}}
	return format{layout: layout, steps: steps}, layout.Check()
}

func (e extension) format() (format, error) {
	const modeBits, premultiplied, opaque = 7, 2, 3
	f, err := dxgi(e.Format)
	switch e.AlphaMode & modeBits {
	case premultiplied:
		f.steps = append(f.steps, packed.Unpremultiply)
	case opaque:
		f.steps = append(f.steps, packed.MakeOpaque)
	}
	return f, err
}

var errFloats = errors.New("its pixels are floating-point, for high dynamic range, and those are not read; save it as BC7 or PNG")

// dxgi takes a DXGI_FORMAT. The typeless, the normalised and the sRGB kind of each are read alike.
func dxgi(number uint32) (format, error) {
	switch number {
	case 70, 71, 72:
		return compressed(bc.BC1)
	case 73, 74, 75:
		return compressed(bc.BC2)
	case 76, 77, 78:
		return compressed(bc.BC3)
	case 79, 80:
		return compressed(bc.BC4, greyFromRed)
	case 81:
		return compressed(bc.BC4Signed, greyFromRed)
	case 82, 83:
		return compressed(bc.BC5, packed.AddZ)
	case 84:
		return compressed(bc.BC5Signed, packed.AddZ)
	case 97, 98, 99:
		return compressed(bc.BC7)
	case 11:
		return plain(8, 0xffff, 0xffff<<16, 0xffff<<32, 0xffff<<48)
	case 23, 24:
		return plain(4, 0x3ff, 0x3ff<<10, 0x3ff<<20, 3<<30)
	case 27, 28, 29:
		return plain(4, 0xff, 0xff00, 0xff0000, 0xff000000)
	case 35:
		return plain(4, 0xffff, 0xffff0000, 0, 0, packed.AddZ)
	case 37:
		return plain(4, 0xff00, 0xff000000, 0, 0, fromSigned, packed.AddZ)
	case 48, 49:
		return plain(2, 0xff, 0xff00, 0, 0, packed.AddZ)
	case 51:
		return plain(2, 0xff, 0xff00, 0, 0, fromSigned, packed.AddZ)
	case 56:
		return plain(2, 0xffff, 0xffff, 0xffff, 0)
	case 60, 61:
		return plain(1, 0xff, 0xff, 0xff, 0)
	case 65:
		return plain(1, 0, 0, 0, 0xff)
	case 85:
		return plain(2, 0xf800, 0x7e0, 0x1f, 0)
	case 86:
		return plain(2, 0x7c00, 0x3e0, 0x1f, 0x8000)
	case 87, 90, 91:
		return plain(4, 0xff0000, 0xff00, 0xff, 0xff000000)
	case 88, 92, 93:
		return plain(4, 0xff0000, 0xff00, 0xff, 0)
	case 115:
		return plain(2, 0xf00, 0xf0, 0xf, 0xf000)
	case 94, 95, 96:
		return format{}, fmt.Errorf("BC6H: %w", errFloats)
	case 2, 6, 10, 16, 26, 34, 41, 54, 67:
		return format{}, errFloats
	}
	return format{}, fmt.Errorf("its DXGI format is %d, which is not read; save it as BC7 or PNG", number)
}

// pixelFormat is the legacy header's.
type pixelFormat struct {
	_, Flags   uint32
	FourCC     [4]byte
	Bits       uint32
	R, G, B, A uint32
}

// The flags of a pixelFormat. The last is NVIDIA's.
const (
	hasAlpha  = 0x1
	onlyAlpha = 0x2
	hasCode   = 0x4
	rgb       = 0x40
	luminance = 0x20000
	signed    = 0x80000
	normalMap = 0x80000000
)

func (p *pixelFormat) code() string {
	if p.Flags&hasCode == 0 {
		return ""
	}
	return string(p.FourCC[:])
}

// codes gives the DXGI formats of those that have one. The first bytes of the last few are Direct3D 9's numbers.
var codes = map[string]uint32{
	"DXT1": 71, "DXT3": 74, "DXT5": 77, "ATI1": 80, "BC4U": 80, "BC4S": 81, "ATI2": 83, "BC5U": 83, "BC5S": 84,
	"\x24\x00\x00\x00": 11, "\x6f\x00\x00\x00": 54, "\x70\x00\x00\x00": 34, "\x71\x00\x00\x00": 10,
	"\x72\x00\x00\x00": 41, "\x73\x00\x00\x00": 16, "\x74\x00\x00\x00": 2,
}

func (p *pixelFormat) format() (format, error) {
	switch code := p.code(); {
	case code == "":
		return p.masked()
	case code == "DXT2":
		return compressed(bc.BC2, packed.Unpremultiply)
	case code == "DXT4":
		return compressed(bc.BC3, packed.Unpremultiply)
	case code == "RXGB":
		return compressed(bc.BC3, redFromAlpha)
	case code == "DXT5" && p.Flags&normalMap != 0:
		return compressed(bc.BC3, redFromAlpha, packed.AddZ)
	case codes[code] != 0:
		return dxgi(codes[code])
	}
	return format{}, fmt.Errorf("its format's code is %q, which is not read; save it as BC7 or PNG", p.code())
}

func (p *pixelFormat) masked() (format, error) {
	bytes, r, g, b, a := int(p.Bits/8), uint64(p.R), uint64(p.G), uint64(p.B), uint64(p.A)
	if p.Flags&(hasAlpha|onlyAlpha) == 0 {
		a = 0
	}
	switch {
	case p.Bits%8 != 0 || p.Bits > 32:
		return format{}, fmt.Errorf("damaged: its header has %d bits a pixel", p.Bits)
	case p.Flags&luminance != 0 && (p.Bits > 16 || (r|a)>>p.Bits != 0):
		// Pillow writes a byte of grey and any of alpha under a header for colours.
		return plain(1+int(min(a, 1)), 0xff, 0xff, 0xff, min(a, 1)*0xff00)
	case p.Flags&luminance != 0, p.Flags&rgb != 0 && r != 0 && g|b == 0:
		return plain(bytes, r, r, r, a)
	case p.Flags&rgb != 0 && r != 0 && b|a == 0:
		return plain(bytes, r, g, 0, 0, packed.AddZ)
	case p.Flags&rgb != 0 && r|g|b|a != 0:
		return plain(bytes, r, g, b, a)
	case p.Flags&onlyAlpha != 0 && a != 0:
		return plain(bytes, 0, 0, 0, a)
	case p.Flags&signed != 0 && r == 0xff && g == 0xff00 && b == 0:
		return dxgi(51)
	case p.Flags&signed != 0 && r == 0xffff && g == 0xffff0000:
		return dxgi(37)
	}
	return format{}, fmt.Errorf("its format has the flags %#x and the masks %#x, which are not read; save it as BC7 or PNG", p.Flags, []uint64{r, g, b, a})
}
