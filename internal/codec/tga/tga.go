// Package tga decodes Truevision's TGA images: colour-mapped, true-colour and grey, with or without runs.
package tga

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"

	"github.com/diorama3d/diorama/internal/codec/packed"
)

// maxRun is the most pixels that a packet holds.
const maxRun = 128

// PixelsPerByte is the most that a file can pack. A side is at most 65,535 pixels.
const PixelsPerByte = maxRun / 2

// DecodeConfig reads the header. TGA has no magic number, so its error is how to tell that a file is not one.
func DecodeConfig(data []byte) (image.Config, error) {
	h, err := readHeader(data)
	if err != nil {
		return image.Config{}, err
	}
	return image.Config{ColorModel: color.NRGBAModel, Width: int(h.Width), Height: int(h.Height)}, nil
}

// Decode returns an *image.NRGBA. It is opaque if the file says that its alpha is
// unused, or says nothing and has only zeros there.
func Decode(data []byte) (image.Image, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	mapAt := headerBytes + int(h.IDLength)
	start := mapAt + int(h.HasMap)*int(h.MapLength)*bytesOf(h.MapDepth)
	if start > len(data) {
		return nil, fmt.Errorf("truncated: it ends at byte %d, and its pixels start at %d", len(data), start)
	}
	end, err := h.measure(data, start)
	if err != nil {
		return nil, err
	}
	pixels := data[start:end]
	if h.Type&runLength != 0 {
		pixels = h.expand(pixels)
	}
	img, err := h.image(pixels, data[mapAt:start])
	if err != nil {
		return nil, err
	}
	if h.layout().Masks[3] != 0 {
		settleAlpha(img.Pix, alphaType(data, end))
	}
	return img, nil
}

// packet reads a packet's first byte. A run stores one pixel, and any other packet all of its own.
func packet(first byte) (pixels, stored int) {
	if pixels = int(first%maxRun) + 1; first >= maxRun {
		return pixels, 1
	}
	return pixels, pixels
}

// measure returns where the pixels end, so that nothing is allocated for those that the file lacks.
func (h *header) measure(data []byte, at int) (end int, _ error) {
	size, total, done := bytesOf(h.Depth), int64(h.Width)*int64(h.Height), int64(0)
	if h.Type&runLength == 0 {
		done = min(int64((len(data)-at)/size), total)
		at += int(done) * size
	}
	for h.Type&runLength != 0 && done < total && at < len(data) {
		pixels, stored := packet(data[at])
		if done+int64(pixels) > total {
			return 0, fmt.Errorf("damaged: the packet at byte %d goes past the last pixel", at)
		}
		if at += 1 + stored*size; at <= len(data) {
			done += int64(pixels)
		}
	}
	if done < total {
		return 0, fmt.Errorf("truncated: it ends at byte %d, in row %d of %d", len(data), done/int64(h.Width), h.Height)
	}
	return at, nil
}

// expand takes packets that have been measured. They may cross from one row to the next.
func (h *header) expand(packets []byte) []byte {
	size := bytesOf(h.Depth)
	out := make([]byte, int(h.Width)*int(h.Height)*size)
	for rest := out; len(packets) > 0; {
		pixels, stored := packet(packets[0])
		run := rest[:pixels*size]
		for filled := copy(run, packets[1:][:stored*size]); filled < len(run); {
			filled += copy(run[filled:], run[:filled])
		}
		rest, packets = rest[len(run):], packets[1+stored*size:]
	}
	return out
}

func (h *header) image(pixels, colorMap []byte) (*image.NRGBA, error) {
	width, height, unpacker := int(h.Width), int(h.Height), h.layout().Unpacker()
	var palette []byte
	if h.kind() == mapped {
		palette = make([]byte, 4*int(h.MapLength))
		unpacker.Unpack(palette, colorMap)
	}
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range height {
		y := height - 1 - i
		if h.Descriptor&fromTop != 0 {
			y = i
		}
		row, from := img.Pix[y*img.Stride:][:img.Stride], pixels[i*width*bytesOf(h.Depth):]
		if palette == nil {
			unpacker.Unpack(row, from)
		} else if err := h.lookUp(row, from, palette); err != nil {
			return nil, fmt.Errorf("damaged: row %d: %w", i, err)
		}
		if h.Descriptor&fromRight != 0 {
			mirror(row)
		}
	}
	return img, nil
}

func (h *header) lookUp(row, indices, palette []byte) error {
	for size := bytesOf(h.Depth); len(row) > 0; row, indices = row[4:], indices[size:] {
		index := int(indices[0])
		if size == 2 {
			index = int(binary.LittleEndian.Uint16(indices))
		}
		entry := index - int(h.MapFirst)
		if entry < 0 || 4*entry >= len(palette) {
			return fmt.Errorf("colour %d is not among the map's %d from number %d", index, h.MapLength, h.MapFirst)
		}
		*(*[4]byte)(row) = [4]byte(palette[4*entry:])
	}
	return nil
}

func mirror(row []byte) {
	for ; len(row) >= 8; row = row[4 : len(row)-4] {
		left, right := (*[4]byte)(row), (*[4]byte)(row[len(row)-4:])
		*left, *right = *right, *left
	}
}

func settleAlpha(rgba []byte, kind uint8) {
	switch kind {
	case noAlpha, ignoredAlpha:
		packed.MakeOpaque(rgba)
	case straightAlpha:
	case premultipliedAlpha:
		packed.Unpremultiply(rgba)
	default:
		for i := 3; i < len(rgba); i += 4 {
			if rgba[i] != 0 {
				return
			}
		}
		packed.MakeOpaque(rgba)
	}
}
