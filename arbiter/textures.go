package arbiter

import (
	"bytes"
	"image"
	"image/draw"
)

// Texture is a texture's pixels, or part of them.
type Texture struct {
	ID    ID
	Image *image.NRGBA
	// Patch says that Image replaces only its own bounds, in an image sent earlier.
	Patch bool
}

// Apply paints the texture's pixels over the same place in an image.
func (t *Texture) Apply(to *image.NRGBA) {
	// Seen as RGBA, the bytes are copied as they are.
	draw.Draw((*image.RGBA)(to), t.Image.Rect, (*image.RGBA)(t.Image), t.Image.Rect.Min, draw.Src)
}

// Copy returns a new image with a part of the texture's pixels, or all of them to be patched.
func (t *Texture) Copy(part image.Rectangle) *image.NRGBA {
	copied := image.NewNRGBA(part)
	t.Apply(copied)
	return copied
}

// textureChange returns what takes a backend from one image, which may be nil, to the next.
func textureChange(id ID, old, next *image.NRGBA) (t Texture, changed bool) {
	if old == nil || old.Rect != next.Rect {
		return Texture{ID: id, Image: next}, true
	}
	part := difference(old, next)
	if part == next.Rect {
		return Texture{id, next, true}, !part.Empty()
	}
	return Texture{id, (&Texture{Image: next}).Copy(part), true}, !part.Empty()
}

// difference returns the bounds of the pixels in which two tight images of one size differ.
func difference(a, b *image.NRGBA) (part image.Rectangle) {
	for y := range a.Rect.Dy() {
		rowA, rowB := a.Pix[y*a.Stride:][:a.Stride], b.Pix[y*b.Stride:][:b.Stride]
		if bytes.Equal(rowA, rowB) {
			continue
		}
		first, last := 0, len(rowA)-1
		for rowA[first] == rowB[first] {
			first++
		}
		for rowA[last] == rowB[last] {
			last--
		}
		part = part.Union(image.Rect(first/4, y, last/4+1, y+1))
	}
	return part
}
