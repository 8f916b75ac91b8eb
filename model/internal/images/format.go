package images

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/diorama3d/diorama/internal/codec/dds"
	"github.com/diorama3d/diorama/internal/codec/tga"
	"github.com/diorama3d/diorama/internal/codec/webp"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// The most that each kind of compression can pack into a byte.
const (
	deflateBytes = 1032 // a match of 258 bytes in two bits
	lzwPixels    = 2731 // a run of 4,096 in twelve bits
	jpegPixels   = 512  // a block of 64 in one bit
)

type format struct {
	magic  string
	config func(data []byte) (image.Config, error)
	decode func(data []byte) (image.Image, error)
	// capacity returns the most pixels that a file with a valid header could hold.
	// Decoders allocate what the header asks for before they find out.
	capacity func(data []byte) int64
}

// formatOf goes by content, since files often give the wrong media type. It does
// not ask package image, whose answer depends on what else a program imports.
func formatOf(data []byte) (format, error) {
	for _, f := range []format{
		{"\x89PNG", reading(png.DecodeConfig), reading(png.Decode), pngCapacity},
		{"\xff\xd8\xff", reading(jpeg.DecodeConfig), reading(jpeg.Decode), perByte(jpegPixels)},
		{"RIFF", reading(webp.DecodeConfig), reading(webp.Decode), webpCapacity},
		{"GIF8", reading(gif.DecodeConfig), reading(gif.Decode), perByte(lzwPixels)},
		{"BM", reading(bmp.DecodeConfig), reading(bmp.Decode), perByte(8)},
		{"II*\x00", reading(tiff.DecodeConfig), reading(tiff.Decode), perByte(8 * deflateBytes)},
		{"MM\x00*", reading(tiff.DecodeConfig), reading(tiff.Decode), perByte(8 * deflateBytes)},
		{dds.Magic, dds.DecodeConfig, dds.Decode, perByte(dds.PixelsPerByte)},
	} {
		if bytes.HasPrefix(data, []byte(f.magic)) {
			return f, nil
		}
	}
	if _, err := tga.DecodeConfig(data); err == nil { // which has no magic number
		return format{"", tga.DecodeConfig, tga.Decode, perByte(tga.PixelsPerByte)}, nil
	}
	return format{}, fmt.Errorf("not a PNG, JPEG, WebP, GIF, BMP, TIFF, KTX2, DDS or TGA image: it starts with %.16q", data)
}

func reading[T any](read func(io.Reader) (T, error)) func([]byte) (T, error) {
	return func(data []byte) (T, error) { return read(bytes.NewReader(data)) }
}

func perByte(pixels int64) func([]byte) int64 {
	return func(data []byte) int64 { return pixels * int64(len(data)) }
}

func pngCapacity(data []byte) int64 {
	const depthAt, colorTypeAt = 24, 25
	channels := map[byte]int64{2: 3, 4: 2, 6: 4}[data[colorTypeAt]]
	return int64(len(data)) * deflateBytes * 8 / (max(channels, 1) * int64(max(data[depthAt], 1)))
}

// webpCapacity tells only a truncated file from a whole one, since a few bytes
// of WebP can rightly hold a flat colour of any size.
func webpCapacity(data []byte) int64 {
	if int64(binary.LittleEndian.Uint32(data[4:])) > int64(len(data)) {
		return 0
	}
	return maxSide * maxSide
}
