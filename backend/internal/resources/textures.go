package resources

import (
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"golang.org/x/image/draw"
)

// texture is an image, with a copy on the GPU for each encoding in which materials read it.
type texture struct {
	// image is the asset's own, which must not be written to, unless owned.
	image *image.NRGBA
	owned bool
	// mipmaps are the asset's, if it has its own.
	mipmaps []*image.NRGBA
	onGPU   []*gpuTexture
	// changed is the last frame in which a texel did.
	changed uint64
}

type gpuTexture struct {
	encoding
	id frame.ID
	// users counts the bindings that rely on its cutoff. With none, it can be given another.
	users atomic.Int32
}

// encoding decides a GPU texture's texels and mipmaps.
type encoding struct {
	srgb bool
	// premultiplied keeps the colour of what is transparent out of the filtering.
	premultiplied bool
	// cutoff is the alpha whose coverage the mipmaps keep, or 0.
	cutoff uint8
}

func (t *texture) empty() bool { return t.image == nil || t.image.Rect.Empty() }

func (t *texture) replace(img *image.NRGBA, gpu *frame.Builder) {
	for _, g := range t.onGPU {
		gpu.Release(&g.id)
	}
	*t = texture{image: img}
}

// applyTextures reports whether any has become empty, or ceased to be.
func (a *Assets) applyTextures(textures []arbiter.Texture, r *report.Report) (emptinessChanged bool) {
	for _, t := range textures {
		old := arrays.At(&a.textures, t.ID)
		if t.Patch {
			a.patch(old, &t)
			old.changed = a.FrameNumber
			continue
		}
		if size, limit := t.Image.Rect.Size(), a.gpu.Limits.TextureSize; max(size.X, size.Y) > limit {
			r.Warn("a texture of %d×%d was scaled down to this GPU's limit of %d a side", size.X, size.Y, limit)
		}
		a.resourcesReplaced = a.FrameNumber
		emptinessChanged = emptinessChanged || old.image != nil && old.empty() != t.Image.Rect.Empty()
		old.replace(t.Image, a.gpu)
		old.mipmaps, old.changed = t.Mipmaps, a.FrameNumber
	}
	return emptinessChanged
}

// patch paints part of a texture. One that was scaled down is uploaded again whole.
func (a *Assets) patch(t *texture, patch *arbiter.Texture) {
	part := patch.Image
	if part.Rect == t.image.Rect {
		t.image, t.owned = part, false
	} else {
		if !t.owned {
			t.image, t.owned = &image.NRGBA{Pix: slices.Clone(t.image.Pix), Stride: t.image.Stride, Rect: t.image.Rect}, true
		}
		patch.Apply(t.image)
	}
	if size := t.image.Rect.Size(); max(size.X, size.Y) > a.gpu.Limits.TextureSize {
		t.replace(t.image, a.gpu)
		a.resourcesReplaced = a.FrameNumber
	}
	for _, g := range t.onGPU {
		a.gpu.Paint(frame.Paint{Texture: g.id, Rect: part.Rect, Pixels: g.texels(part.Pix), Cutoff: g.cutoff})
	}
}

// upload returns a texture on the GPU, making it on first use. One with a cutoff gains a user.
func (a *Assets) upload(id arbiter.ID, e encoding) *gpuTexture {
	a.mu.Lock()
	defer a.mu.Unlock()
	t, wanted := arrays.At(&a.textures, id), e
	if t.empty() {
		t, e = &a.white, encoding{}
	}
	at := slices.IndexFunc(t.onGPU, func(g *gpuTexture) bool { return g.encoding == e })
	if at < 0 {
		// Reusing a copy means that an animated cutoff costs new mipmaps, and no upload.
		if at = slices.IndexFunc(t.onGPU, func(g *gpuTexture) bool {
			return g.users.Load() == 0 && g.srgb == e.srgb && min(g.cutoff, e.cutoff) > 0
		}); at >= 0 {
			t.onGPU[at].encoding = e
			a.gpu.Paint(frame.Paint{Texture: t.onGPU[at].id, Cutoff: e.cutoff})
		}
	}
	if at < 0 {
		// The upload reads the pixels later, so the next patch must copy them again.
		at, t.owned = len(t.onGPU), false
		t.onGPU = append(t.onGPU, &gpuTexture{encoding: e, id: a.gpu.NewTexture(e.describe(t.image, a.gpu.Limits.TextureSize, t.mipmaps...))})
	}
	if wanted.cutoff > 0 {
		t.onGPU[at].users.Add(1)
	}
	return t.onGPU[at]
}

// describe returns an image as a texture, scaled down if a side is over the limit. Then, and
// where they must keep coverage, the mipmaps are the GPU's to make.
func (e encoding) describe(img *image.NRGBA, limit int, mipmaps ...*image.NRGBA) frame.Texture {
	t := frame.Texture{Label: "texture", Format: frame.RGBA8, Width: min(img.Rect.Dx(), limit), Height: min(img.Rect.Dy(), limit), Pixels: e.texels(img.Pix), Cutoff: e.cutoff}
	if e.srgb {
		t.Format = frame.SRGBA8
	}
	if image.Pt(t.Width, t.Height) != img.Rect.Size() {
		// Seen as RGBA, each channel is scaled by itself.
		scaled := image.NewRGBA(image.Rect(0, 0, t.Width, t.Height))
		draw.ApproxBiLinear.Scale(scaled, scaled.Rect, &image.RGBA{Pix: t.Pixels, Stride: img.Stride, Rect: img.Rect}, img.Rect, draw.Src, nil)
		t.Pixels = scaled.Pix
	} else if len(mipmaps) > 0 && e.cutoff == 0 {
		levels := [][]byte{t.Pixels}
		for _, level := range mipmaps {
			levels = append(levels, e.texels(level.Pix))
		}
		t.Pixels, t.Levels = slices.Concat(levels...), len(levels)
	}
	return t
}

// texels returns pixels in this encoding, which may be the same memory.
func (e encoding) texels(pixels []byte) []byte {
	if !e.premultiplied {
		return pixels
	}
	texels, products := slices.Clone(pixels), srgbProducts()
	for p := texels; len(p) >= 4; p = p[4:] {
		switch alpha := p[3]; {
		case alpha == 255:
		case e.srgb:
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

// VectorWords is the number of 32-bit words in each of a table's vectors.
const VectorWords = 4

// Table is an array of vectors on the GPU. It is a texture, filled row after row, since a
// driver that runs on the CPU reads that much faster than a buffer.
type Table struct {
	ID frame.ID
	// Capacity is in vectors.
	Capacity int
}

// TableLimit returns the most vectors that a table can hold.
func TableLimit(limits frame.Limits) int { return shader.TableWidth * limits.TextureSize }

// Replace drops the table for an empty one of at least this many vectors.
func (t *Table) Replace(label string, vectors int, gpu *frame.Builder) {
	gpu.Release(&t.ID)
	rows := max((vectors+shader.TableWidth-1)/shader.TableWidth, 1)
	t.ID = gpu.NewTexture(frame.Texture{Label: label, Format: frame.RGBA32Uint, Width: shader.TableWidth, Height: rows, Writable: true})
	t.Capacity = rows * shader.TableWidth
}

// Write uploads whole vectors, from the one at an index on.
func (t *Table) Write(at int, data []byte, gpu *frame.Builder) {
	const vectorBytes = 4 * VectorWords
	for len(data) > 0 {
		x, y, count := at%shader.TableWidth, at/shader.TableWidth, len(data)/vectorBytes
		part := image.Rect(x, y, min(x+count, shader.TableWidth), y+1)
		if part.Dx() == shader.TableWidth {
			part.Max.Y = y + count/shader.TableWidth
		}
		count = part.Dx() * part.Dy()
		gpu.Paint(frame.Paint{Texture: t.ID, Rect: part, Pixels: data[:count*vectorBytes]})
		at, data = at+count, data[count*vectorBytes:]
	}
}
