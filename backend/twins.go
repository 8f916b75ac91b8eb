package backend

import (
	"image"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"golang.org/x/image/draw"
)

// twin is a texture on the GPU, for one way of reading it.
type twin struct {
	reading
	id frame.ID
	// users counts the bindings that rely on its cutoff. With none, it can be given another.
	users int
}

// reading is what decides a texture's texels and mipmaps.
type reading struct {
	// colors are sRGB, and not plain numbers.
	colors bool
	// premultiplied keeps the colour of what is transparent out of the filtering.
	premultiplied bool
	// cutoff is that of a [frame.Texture].
	cutoff uint8
}

// twin returns the texture on the GPU, making it on first use, and scaled down if it must be.
func (a *assets) twin(t *texture, r reading, out *Output) *twin {
	if t.empty() {
		t, r = &a.white, reading{}
	}
	if at := slices.IndexFunc(t.twins, func(w *twin) bool { return w.reading == r }); at >= 0 {
		return t.twins[at]
	}
	// A cutoff that is animated then costs new mipmaps, and no upload.
	if at := slices.IndexFunc(t.twins, func(w *twin) bool { return w.users == 0 && w.colors == r.colors && min(w.cutoff, r.cutoff) > 0 }); at >= 0 {
		t.twins[at].reading = r
		out.paint(frame.Paint{Texture: t.twins[at].id, Cutoff: r.cutoff})
		return t.twins[at]
	}
	size, pixels := image.Pt(min(t.image.Rect.Dx(), a.limits.TextureSize), min(t.image.Rect.Dy(), a.limits.TextureSize)), r.texels(t.image.Pix)
	if size != t.image.Rect.Size() {
		// Seen as RGBA, each channel is scaled by itself.
		scaled := image.NewRGBA(image.Rectangle{Max: size})
		draw.ApproxBiLinear.Scale(scaled, scaled.Rect, &image.RGBA{Pix: pixels, Stride: t.image.Stride, Rect: t.image.Rect}, t.image.Rect, draw.Src, nil)
		pixels = scaled.Pix
	}
	format := frame.RGBA8
	if r.colors {
		format = frame.SRGBA8
	}
	w := &twin{reading: r, id: out.newTexture(frame.Texture{Label: "texture", Format: format, Width: size.X, Height: size.Y, Pixels: pixels, Cutoff: r.cutoff})}
	// The upload reads the pixels later, so the next patch copies them again.
	t.twins, t.copied = append(t.twins, w), false
	return w
}

// texels returns pixels as the twin holds them, which may be the same memory.
func (r reading) texels(pixels []byte) []byte {
	if !r.premultiplied {
		return pixels
	}
	texels, products := slices.Clone(pixels), srgbProducts()
	for p := texels; len(p) >= 4; p = p[4:] {
		switch alpha := p[3]; {
		case alpha == 255:
		case r.colors:
			p[0], p[1], p[2] = products[alpha][p[0]], products[alpha][p[1]], products[alpha][p[2]]
		default:
			for i, value := range p[:3] {
				p[i] = uint8((int(value)*int(alpha) + 127) / 255)
			}
		}
	}
	return texels
}

// srgbProducts holds each sRGB value times each alpha, in linear light.
var srgbProducts = sync.OnceValue(func() *[256][256]uint8 {
	var products [256][256]uint8
	for value := range products {
		light := asset.SRGB(uint8(value), 0, 0).R
		for alpha := range products {
			products[alpha][value], _, _, _ = asset.RGB(light*float32(alpha)/255, 0, 0).SRGB()
		}
	}
	return &products
})
