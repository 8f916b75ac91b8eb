package images

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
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
	p.texture.SetEncoded(bytes.Clone(file), p.size, func() image.Image { return img }) // or it would keep its whole buffer alive
	p.texture.Image()
}

func (p *pending) decodeLater(file []byte) {
	decode, size := p.format.decode, p.size
	p.texture.SetEncoded(file, size, func() image.Image {
		img, err := decode(file)
		if err != nil {
			blank := image.NewRGBA(image.Rectangle{Max: size})
			draw.Draw(blank, blank.Rect, image.White, image.Point{}, draw.Src)
			return blank
		}
		return img
	})
}

// isWhole reports whether a file is a PNG whose checksums hold, or a JPEG whose last scan has its end.
func isWhole(file []byte) bool {
	const startOfScan, endOfImage = "\xff\xda", "\xff\xd9"
	switch MediaType(file) {
	case "image/png":
		return hasWholeChunks(file[len(pngSignature):])
	case "image/jpeg":
		end := bytes.LastIndex(file, []byte(endOfImage))
		return end >= 0 && !bytes.Contains(file[end:], []byte(startOfScan))
	}
	return false
}

func hasWholeChunks(rest []byte) bool {
	const frame = 12 // a length, a kind and a checksum
	for len(rest) >= frame {
		length := int64(binary.BigEndian.Uint32(rest))
		if length > int64(len(rest)-frame) || crc32.ChecksumIEEE(rest[4:8+length]) != binary.BigEndian.Uint32(rest[8+length:]) {
			return false
		}
		if string(rest[4:8]) == "IEND" {
			return true
		}
		rest = rest[frame+length:]
	}
	return false
}
