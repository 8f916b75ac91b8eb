// Package dds decodes DirectDraw Surface textures, with either kind of header. It reads the largest
// mipmap of the first face, layer or slice, in BC1 to BC5, BC7, or whole numbers of up to 16 bits.
package dds

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"

	"github.com/diorama3d/diorama/internal/codec/bc"
)

// Magic is what a file starts with.
const Magic = "DDS "

// PixelsPerByte is the most that a file can pack. A side is at most [bc.MaxSide].
const PixelsPerByte = 2

type header struct {
	Magic                                      [4]byte
	Size, Flags, Height, Width, Pitch, _, Mips uint32
	_                                          [11]uint32
	Pixel                                      pixelFormat
	_                                          [5]uint32
}

// extension follows a header whose code is DX10.
type extension struct{ Format, _, _, _, AlphaMode uint32 }

// surface is a file, with its headers read.
type surface struct {
	header
	format
	data []byte
}

func open(data []byte) (*surface, error) {
	const size = 124
	s := &surface{}
	var e extension
	at, err := binary.Decode(data, binary.LittleEndian, &s.header)
	extended := s.Pixel.code() == "DX10"
	if err == nil && extended {
		_, err = binary.Decode(data[at:], binary.LittleEndian, &e)
		at += binary.Size(e)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("truncated: it ends at byte %d of its header", len(data))
	case string(s.Magic[:]) != Magic || s.Size != size:
		return nil, fmt.Errorf("damaged: its header starts with %q, and not %q and a size of %d", data[:8], Magic, size)
	case min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > bc.MaxSide:
		return nil, fmt.Errorf("it is %d×%d pixels, outside the limit of 1 to %d a side", s.Width, s.Height, bc.MaxSide)
	case extended:
		s.format, err = e.format()
	default:
		s.format, err = s.Pixel.format()
	}
	s.data = data[at:]
	return s, err
}

// DecodeConfig reads the headers, and refuses the formats that Decode would.
func DecodeConfig(data []byte) (image.Config, error) {
	s, err := open(data)
	if err != nil {
		return image.Config{}, err
	}
	return image.Config{ColorModel: color.NRGBAModel, Width: int(s.Width), Height: int(s.Height)}, nil
}

// Decode returns an *image.NRGBA. A format with red alone gives grey, and one with
// red and green is taken for a normal map, and gets its Z in blue.
func Decode(data []byte) (image.Image, error) {
	s, err := open(data)
	if err != nil {
		return nil, err
	}
	var img *image.NRGBA
	if s.layout.Bytes > 0 {
		img, err = s.unpack()
	} else {
		img, err = s.blocks.Decode(s.data, int(s.Width), int(s.Height))
	}
	if err != nil {
		return nil, err
	}
	for _, step := range s.steps {
		step(img.Pix)
	}
	return img, nil
}

func (s *surface) unpack() (*image.NRGBA, error) {
	width, height, pitch := int(s.Width), int(s.Height), s.pitch()
	if rows := len(s.data) / pitch; rows < height {
		return nil, fmt.Errorf("truncated: it ends in row %d of %d", rows, height)
	}
	img, unpacker := image.NewNRGBA(image.Rect(0, 0, width, height)), s.layout.Unpacker()
	for y := range height {
		unpacker.Unpack(img.Pix[y*img.Stride:][:img.Stride], s.data[y*pitch:])
	}
	return img, nil
}

// pitch returns the bytes from one row to the next. Some old writers pad rows to four
// bytes, and others only say that they do, which the file's length tells apart.
func (s *surface) pitch() int {
	const maxMips = 16
	padded := func(level uint32) int { return (int(max(s.Width>>level, 1))*s.layout.Bytes + 3) &^ 3 }
	var total int64
	for level := range min(max(s.Mips, 1), maxMips) {
		total += int64(padded(level)) * int64(max(s.Height>>level, 1))
	}
	if int(s.Pitch) == padded(0) && int64(len(s.data)) == total {
		return padded(0)
	}
	return int(s.Width) * s.layout.Bytes
}

// A step changes decoded pixels in place.
type step func(rgba []byte)

func greyFromRed(rgba []byte) {
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		rgba[1], rgba[2] = rgba[0], rgba[0]
	}
}

// redFromAlpha undoes a trick for normal maps, which keeps X in DXT5's finer channel.
func redFromAlpha(rgba []byte) {
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		rgba[0], rgba[3] = rgba[3], 255
	}
}

// fromSigned takes two's complement in red and green.
func fromSigned(rgba []byte) {
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		rgba[0], rgba[1] = rgba[0]^0x80, rgba[1]^0x80
	}
}
