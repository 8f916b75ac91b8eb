// Package webp decodes WebP pictures in their true colours.
package webp

import (
	"errors"
	"image"
	"io"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

// DecodeConfig returns a picture's size without decoding it.
func DecodeConfig(r io.Reader) (image.Config, error) { return webp.DecodeConfig(r) }

// Lossy reports whether a picture's colours are coded with loss. One that is damaged is not.
func Lossy(r io.Reader) bool {
	_, chunks, err := riff.NewReader(r)
	for err == nil {
		var id riff.FourCC
		if id, _, _, err = chunks.Next(); string(id[:3]) == "VP8" && id[3] != 'X' {
			return id[3] == ' '
		}
	}
	return false
}

// Decode returns an [*image.NRGBA]. It converts lossy pictures itself: their samples
// have video's limited range, and package image takes them for JPEG's full one.
func Decode(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	if err == nil && img.Bounds().Empty() {
		return nil, errors.New("webp: the picture has no pixels")
	}
	switch lossy := img.(type) {
	case *image.YCbCr:
		return fromLimitedRange(lossy), err
	case *image.NYCbCrA:
		out := fromLimitedRange(&lossy.YCbCr)
		for y := range out.Rect.Max.Y {
			for x, alpha := range lossy.A[y*lossy.AStride:][:out.Rect.Max.X] {
				out.Pix[y*out.Stride+4*x+3] = alpha
			}
		}
		return out, err
	}
	return img, err
}

// fromLimitedRange interpolates the chroma bilinearly and rounds as libwebp does,
// so that the colours are those that browsers and GDAL show.
func fromLimitedRange(img *image.YCbCr) *image.NRGBA {
	// BT.601's weights in 2.14 fixed point, for luma from 16 to 235 and chroma from 16 to 240. The sums are in 64ths.
	const (
		fromY, redFromCr, greenFromCb, greenFromCr, blueFromCb = 19077, 26149, 6419, 13320, 33050
		redBase, greenBase, blueBase                           = -14234, 8708, -17685
	)
	toByte := func(v int32) uint8 { return uint8(min(max(v>>6, 0), 255)) }
	out := image.NewNRGBA(img.Rect)
	width, height := img.Rect.Max.X, img.Rect.Max.Y
	blues, reds := make([]int32, width+1), make([]int32, width+1)
	for y := range height {
		near, far := y/2*img.CStride, min(max(y/2+y%2*2-1, 0), (height-1)/2)*img.CStride
		widen(blues, img.Cb[near:][:(width+1)/2], img.Cb[far:])
		widen(reds, img.Cr[near:][:(width+1)/2], img.Cr[far:])
		row := out.Pix[y*out.Stride:]
		for x, sample := range img.Y[y*img.YStride:][:width] {
			luma, cb, cr, pixel := fromY*int32(sample)>>8, blues[x], reds[x], row[4*x:][:4]
			pixel[0] = toByte(luma + redFromCr*cr>>8 + redBase)
			pixel[1] = toByte(luma - greenFromCb*cb>>8 - greenFromCr*cr>>8 + greenBase)
			pixel[2] = toByte(luma + blueFromCb*cb>>8 + blueBase)
			pixel[3] = 255
		}
	}
	return out
}

// widen makes two samples of each in a row of chroma. The nearer row or column weighs three times the farther.
func widen(into []int32, near, far []uint8) {
	last := 3*int32(near[0]) + int32(far[0])
	into[0] = (last + 2) >> 2
	for i := 1; i < len(near); i++ {
		next := 3*int32(near[i]) + int32(far[i])
		into[2*i-1], into[2*i] = (3*last+next+8)>>4, (last+3*next+8)>>4
		last = next
	}
	into[2*len(near)-1] = (last + 2) >> 2
}
