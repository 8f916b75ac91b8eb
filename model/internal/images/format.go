package images

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// The most that each kind of compression can pack into a byte.
const (
	deflateBytes = 1032 // a match of 258 bytes in two bits
	lzwPixels    = 2731 // a run of 4,096 in twelve bits
	jpegPixels   = 512  // a block of 64 in one bit
)

type format struct {
	magic  string
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	// capacity returns the most pixels that a file with a valid header could hold.
	// Decoders allocate what the header asks for before they find out.
	capacity func(data []byte) int64
}

// formatOf goes by content, since files often give the wrong media type. It does
// not ask package image, whose answer depends on what else a program imports.
func formatOf(data []byte) (format, error) {
	for _, f := range []format{
		{"\x89PNG", png.DecodeConfig, png.Decode, pngCapacity},
		{"\xff\xd8\xff", jpeg.DecodeConfig, jpeg.Decode, perByte(jpegPixels)},
		{"RIFF", webp.DecodeConfig, decodeWebP, webpCapacity},
		{"GIF8", gif.DecodeConfig, gif.Decode, perByte(lzwPixels)},
		{"BM", bmp.DecodeConfig, bmp.Decode, perByte(8)},
		{"II*\x00", tiff.DecodeConfig, tiff.Decode, perByte(8 * deflateBytes)},
		{"MM\x00*", tiff.DecodeConfig, tiff.Decode, perByte(8 * deflateBytes)},
	} {
		if bytes.HasPrefix(data, []byte(f.magic)) {
			return f, nil
		}
	}
	return format{}, fmt.Errorf("not a PNG, JPEG, WebP, GIF, BMP or TIFF image: it starts with %.16q", data)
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

// decodeWebP converts lossy images itself: their samples have video's limited
// range, and package image takes them for JPEG's full one.
func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch lossy := img.(type) {
	case *image.YCbCr:
		return fromLimitedRange(lossy, func(int, int) uint8 { return 255 }), err
	case *image.NYCbCrA:
		return fromLimitedRange(&lossy.YCbCr, func(x, y int) uint8 { return lossy.A[lossy.AOffset(x, y)] }), err
	}
	return img, err
}

func fromLimitedRange(img *image.YCbCr, alpha func(x, y int) uint8) *image.NRGBA {
	// BT.601's weights, in 16.16 fixed point, for luma from 16 to 235 and chroma from 16 to 240.
	const fromY, redFromCr, greenFromCb, greenFromCr, blueFromCb = 76309, 104597, 25675, 53279, 132201
	toByte := func(v int32) uint8 { return uint8(min(max((v+1<<15)>>16, 0), 255)) }
	out := image.NewNRGBA(img.Rect)
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			at := img.COffset(x, y)
			luma, cb, cr := fromY*(int32(img.Y[img.YOffset(x, y)])-16), int32(img.Cb[at])-128, int32(img.Cr[at])-128
			out.SetNRGBA(x, y, color.NRGBA{
				R: toByte(luma + redFromCr*cr),
				G: toByte(luma - greenFromCb*cb - greenFromCr*cr),
				B: toByte(luma + blueFromCb*cb),
				A: alpha(x, y),
			})
		}
	}
	return out
}
