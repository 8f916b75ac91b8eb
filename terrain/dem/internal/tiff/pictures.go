package tiff

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"io"
	"slices"

	"github.com/diorama3d/diorama/internal/codec/webp"
)

const (
	jpegStart, jpegEnd = "\xff\xd8", "\xff\xd9"
	// adobeRGB is the segment that tells a JPEG decoder that the bands are not YCbCr.
	adobeRGB = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"
)

// readJPEGHead returns what goes before each block's own stream: the tables that they share.
func (l *Layout) readJPEGHead() []byte {
	head := []byte(jpegStart)
	if l.integer(tagPhotometric, blackIsZero) != yCbCr {
		head = append(head, adobeRGB...)
	}
	return append(head, bytes.TrimSuffix(bytes.TrimPrefix(l.data(tagJPEGTables), []byte(jpegStart)), []byte(jpegEnd))...)
}

func (l *Layout) decodeJPEG(packed io.Reader) (io.Reader, error) {
	own, err := io.ReadAll(packed)
	if err != nil {
		return nil, err
	}
	return l.decodePicture("JPEG", slices.Concat(l.jpegHead, bytes.TrimPrefix(own, []byte(jpegStart))), jpeg.DecodeConfig, jpeg.Decode)
}

func (l *Layout) decodeWebP(packed io.Reader) (io.Reader, error) {
	data, err := io.ReadAll(packed)
	if err != nil {
		return nil, err
	}
	return l.decodePicture("WebP", data, webp.DecodeConfig, webp.Decode)
}

func (l *Layout) decodePicture(name string, data []byte, measure func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error)) (io.Reader, error) {
	config, err := measure(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if config.Width != l.block.X || config.Height > l.block.Y {
		return nil, fmt.Errorf("its %s picture has another size", name)
	}
	picture, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return bytes.NewReader(interleave(picture, l.stride())), nil
}

// interleave returns the first few of each pixel's red, green, blue and alpha. It may use up the picture.
func interleave(picture image.Image, bands int) []byte {
	size := picture.Bounds().Size()
	var samples []byte
	if straight, ok := picture.(*image.NRGBA); ok {
		samples = straight.Pix[:4*size.X*size.Y]
	} else { // a JPEG, which is opaque
		opaque := image.NewRGBA(picture.Bounds())
		draw.Draw(opaque, opaque.Rect, picture, opaque.Rect.Min, draw.Src)
		samples = opaque.Pix
	}
	for from, to := 0, 0; bands < 4 && from < len(samples); from, to = from+4, to+bands {
		samples[to], samples[to+1], samples[to+2] = samples[from], samples[from+1], samples[from+2]
	}
	return samples[:bands*size.X*size.Y]
}
