package images

import (
	"bytes"
	"image"
)

const pngSignature, jpegSignature = "\x89PNG\r\n\x1a\n", "\xff\xd8\xff"

// MediaType returns that of a PNG or a JPEG, which any program reads, and "" for other files.
func MediaType(file []byte) string {
	switch {
	case bytes.HasPrefix(file, []byte(pngSignature)):
		return "image/png"
	case bytes.HasPrefix(file, []byte(jpegSignature)):
		return "image/jpeg"
	}
	return ""
}

// fill gives the texture its pixels, and its file too if saving would need that. A JPEG cannot be
// made again from its pixels. A PNG can, so it is kept only if it is small beside them.
func (p *pending) fill(img image.Image, file []byte) {
	const pixelsPerByte = 4
	kind := MediaType(file)
	if kind == "" || kind == "image/png" && len(file) > p.size.X*p.size.Y/pixelsPerByte {
		// An image that is already laid out as a texture needs no copy.
		if straight, ok := img.(*image.NRGBA); !ok || p.texture.SetLevels(straight) != nil {
			p.texture.SetImage(img)
		}
		return
	}
	// A copy, or it would keep its whole buffer alive.
	p.err = p.texture.SetEncoded(bytes.Clone(file), p.size, func() (image.Image, error) { return img, nil })
	p.texture.Image()
}

// decodeLater decodes now as well, and drops the pixels, since nothing less finds all damage.
func (p *pending) decodeLater(file []byte) {
	decode := p.format.decode
	if _, p.err = decode(file); p.err == nil {
		p.err = p.texture.SetEncoded(file, p.size, func() (image.Image, error) { return decode(file) })
	}
}
