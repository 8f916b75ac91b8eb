package asset

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
)

// Texture is an image that materials sample, with mipmaps. It
// is read as sRGB where a material wants a colour, and as plain numbers
// elsewhere. An empty Texture counts as no texture.
type Texture struct {
	state watched[textureState]
}

type textureState struct {
	// pixels is nil for an empty texture.
	pixels  func() *image.NRGBA
	size    image.Point
	encoded []byte
	mipmaps []*image.NRGBA
}

// NewTexture returns a texture with a copy of img, at 8 bits a channel.
func NewTexture(img image.Image) *Texture {
	t := &Texture{}
	t.SetImage(img)
	return t
}

// SetImage replaces the texture's pixels with a copy of img, of any size. If that is
// the size it had, only the rectangle that differs is sent to the GPU.
func (t *Texture) SetImage(img image.Image) {
	own := straightCopy(img)
	t.state.set(textureState{pixels: func() *image.NRGBA { return own }, size: own.Rect.Size()})
}

// SetLevels is SetImage without the copy, so the images must not be written to afterwards. Each
// starts at 0, 0 and has no gaps between its rows, as [image.NewNRGBA] makes it. Any after the
// first are mipmaps, each half the size of the last, rounded down, and replace all of the engine's.
// A mask's colour map, an extension's map of single numbers and a texture too large for the GPU
// still get the engine's. If the images are not valid, it says why and leaves the texture as it was.
func (t *Texture) SetLevels(levels ...*image.NRGBA) error {
	if len(levels) == 0 || slices.Contains(levels, nil) {
		return errors.New("texture: a level is missing")
	}
	top, size := levels[0], levels[0].Rect.Size()
	for n, img := range levels {
		want := image.Rect(0, 0, max(size.X>>n, 1), max(size.Y>>n, 1))
		switch {
		case max(size.X, size.Y)>>n == 0:
			return fmt.Errorf("texture: %d×%d pixels have no level %d", size.X, size.Y, n)
		case img.Rect != want || img.Stride != 4*want.Dx() || len(img.Pix) != img.Stride*want.Dy():
			return fmt.Errorf("texture: level %d has %d bytes for %v, want tight rows for %v", n, len(img.Pix), img.Rect, want)
		}
	}
	t.state.set(textureState{pixels: func() *image.NRGBA { return top }, size: size, mipmaps: slices.Clone(levels[1:])})
	return nil
}

// SetEncoded is SetImage for loaders, and keeps the bytes of the image's file, so that the texture
// can be saved as it came. They must not be written to. Decode is called once, on any goroutine,
// when the pixels are first needed; if it fails, or gives another size, they are white. With no
// file, no decode or a side outside 1 to 16,384, it says so and leaves the texture as it was.
func (t *Texture) SetEncoded(file []byte, size image.Point, decode func() (image.Image, error)) error {
	const maxSide = 16384
	switch {
	case len(file) == 0 || decode == nil:
		return errors.New("texture: the file or its decoder is missing")
	case min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide:
		return fmt.Errorf("texture: %d×%d pixels are outside the limit of 1 to %d a side", size.X, size.Y, maxSide)
	}
	t.state.set(textureState{size: size, encoded: file, pixels: sync.OnceValue(func() *image.NRGBA {
		if img, err := decode(); err == nil && img != nil && img.Bounds().Size() == size {
			return straightCopy(img)
		}
		return &image.NRGBA{Pix: slices.Repeat([]byte{0xff}, 4*size.X*size.Y), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	})})
	return nil
}

// Encoded returns the file that [Texture.SetEncoded] gave, or nil if the pixels are from elsewhere.
func (t *Texture) Encoded() []byte { return t.state.get().encoded }

// Size returns the texture's width and height, without decoding it.
func (t *Texture) Size() image.Point { return t.state.get().size }

// Image returns the texture's pixels, which are shared and must not be written to.
func (t *Texture) Image() *image.NRGBA { return t.state.get().image() }

// Levels returns the texture's image, and after it any mipmaps that [Texture.SetLevels] gave.
func (t *Texture) Levels() []*image.NRGBA {
	s := t.state.get()
	return append([]*image.NRGBA{s.image()}, s.mipmaps...)
}

func (s textureState) image() *image.NRGBA {
	if s.pixels != nil {
		return s.pixels()
	}
	return &image.NRGBA{}
}

// Watch calls changed after each change, on the goroutine that made it, until
// stop is called.
func (t *Texture) Watch(changed func()) (stop func()) { return t.state.watch(changed) }

// straightCopy converts img without passing through premultiplied alpha where
// it can, since that loses the colour of transparent texels, which opaque
// materials and filtering both show.
func straightCopy(img image.Image) *image.NRGBA {
	from := img.Bounds()
	out := image.NewNRGBA(image.Rectangle{Max: from.Size()})
	if straight, ok := img.(*image.NRGBA); ok {
		for y := range from.Dy() {
			copy(out.Pix[y*out.Stride:][:out.Stride], straight.Pix[straight.PixOffset(from.Min.X, from.Min.Y+y):])
		}
		return out
	}
	if o, ok := img.(interface{ Opaque() bool }); ok && o.Opaque() {
		// Opaque texels are the same either way, and RGBA has the fast paths.
		draw.Draw((*image.RGBA)(out), out.Rect, img, from.Min, draw.Src)
		return out
	}
	if premultiplied, ok := img.(*image.RGBA); ok {
		draw.Draw((*image.RGBA)(out), out.Rect, premultiplied, from.Min, draw.Src)
		for p := out.Pix; len(p) >= 4; p = p[4:] {
			for i, alpha := 0, uint32(p[3]); i < 3 && alpha != 0 && alpha != 255; i++ {
				p[i] = uint8(min(uint32(p[i])*0xffff/alpha>>8, 255))
			}
		}
		return out
	}
	for y := range from.Dy() {
		for x := range from.Dx() {
			out.SetNRGBA(x, y, straightColor(img.At(from.Min.X+x, from.Min.Y+y)))
		}
	}
	return out
}

func straightColor(c color.Color) color.NRGBA {
	switch c := c.(type) {
	case color.NRGBA64:
		return color.NRGBA{R: uint8(c.R >> 8), G: uint8(c.G >> 8), B: uint8(c.B >> 8), A: uint8(c.A >> 8)}
	case color.NYCbCrA:
		r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		return color.NRGBA{R: r, G: g, B: b, A: c.A}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}

// Wrap is what a texture shows outside the coordinates 0 to 1.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Sampler says how a texture is read. The zero value is trilinear and repeats.
type Sampler struct {
	WrapU, WrapV Wrap
	// NearestMag, NearestMin and NearestMip take the nearest texel when the
	// texture is enlarged, the nearest when it is reduced, and the nearest
	// mipmap, instead of blending.
	NearestMag, NearestMin, NearestMip bool
	// NoMipmaps reads the full-size image at any distance.
	NoMipmaps bool
}

// Map is a texture as a material uses it. The zero value is no texture.
type Map struct {
	Texture *Texture
	Sampler Sampler
	// UV picks the mesh's set of texture coordinates, 0 or 1.
	UV uint8
	// Transform moves those coordinates before the texture is read.
	Transform UVTransform
}

// UVTransform scales, then rotates, then offsets texture coordinates, as glTF's
// KHR_texture_transform does. The zero value leaves them as they are.
type UVTransform struct {
	Offset mgl32.Vec2
	// Scale is how many times the texture repeats. Zero means 1 on both axes.
	Scale mgl32.Vec2
	// Rotation turns the coordinates counter-clockwise about the image's top left,
	// in radians, so that the image appears turned clockwise.
	Rotation float32
}

// Matrix returns the matrix that takes (u, v, 1) to the coordinates that are read.
func (t UVTransform) Matrix() mgl32.Mat2x3 {
	scale := cmp.Or(t.Scale, mgl32.Vec2{1, 1})
	sin, cos := math.Sincos(float64(t.Rotation))
	return mgl32.Mat2x3FromCols(
		mgl32.Vec2{float32(cos), float32(0 - sin)}.Mul(scale.X()),
		mgl32.Vec2{float32(sin), float32(cos)}.Mul(scale.Y()),
		t.Offset)
}
