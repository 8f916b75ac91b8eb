// Package webp decodes WebP pictures in their true colours.
package webp

import (
	"image"
	"image/color"
	"io"

	"golang.org/x/image/webp"
)

// DecodeConfig returns a picture's size without decoding it.
func DecodeConfig(r io.Reader) (image.Config, error) { return webp.DecodeConfig(r) }

// Decode converts lossy images itself: their samples have video's limited
// range, and package image takes them for JPEG's full one.
func Decode(r io.Reader) (image.Image, error) {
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
