package backend

import (
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"golang.org/x/image/draw"
)

// texture has a twin on the GPU for each way in which materials read it.
type texture struct {
	// image is the asset's own, unless copied.
	image  *image.NRGBA
	copied bool
	twins  []*twin
}

func (a *assets) applyTextures(textures []arbiter.Texture, out *Output) {
	filled := false
	for _, t := range textures {
		old := slot(&a.textures, t.ID)
		if t.Patch {
			a.patch(old, t.Image, out)
			continue
		}
		if size, limit := t.Image.Rect.Size(), a.limits.TextureSize; max(size.X, size.Y) > limit {
			out.Warnings = append(out.Warnings, fmt.Sprintf("a texture of %d×%d was scaled down to this GPU's limit of %d a side", size.X, size.Y, limit))
		}
		a.resourcesChanged = a.clock
		filled = filled || old.image != nil && old.empty() != t.Image.Rect.Empty()
		old.replace(t.Image, out)
	}
	// An empty texture is no texture, which takes another shader.
	for i := 0; filled && i < len(a.materials); i++ {
		a.findFeatures(&a.materials[i])
	}
}

func (t *texture) empty() bool { return t.image == nil || t.image.Rect.Empty() }

// patch paints part of a texture, and of its twins unless they are scaled down.
func (a *assets) patch(t *texture, part *image.NRGBA, out *Output) {
	if part.Rect == t.image.Rect {
		t.image, t.copied = part, false
	} else {
		if !t.copied {
			t.image, t.copied = &image.NRGBA{Pix: slices.Clone(t.image.Pix), Stride: t.image.Stride, Rect: t.image.Rect}, true
		}
		// Seen as RGBA, the bytes are copied as they are.
		draw.Draw((*image.RGBA)(t.image), part.Rect, (*image.RGBA)(part), part.Rect.Min, draw.Src)
	}
	if size := t.image.Rect.Size(); max(size.X, size.Y) > a.limits.TextureSize {
		t.replace(t.image, out)
		a.resourcesChanged = a.clock
	}
	for _, w := range t.twins {
		out.paint(frame.Paint{Texture: w.id, Rect: part.Rect, Pixels: w.texels(part.Pix), Cutoff: w.cutoff})
	}
}

func (t *texture) replace(img *image.NRGBA, out *Output) {
	for _, w := range t.twins {
		out.release(&w.id)
	}
	*t = texture{image: img}
}

func sampler(s asset.Sampler) frame.Sampler {
	wraps := [...]frame.Wrap{asset.Repeat: frame.Repeat, asset.Clamp: frame.Clamp, asset.Mirror: frame.Mirror}
	return frame.Sampler{
		WrapU: wraps[s.WrapU], WrapV: wraps[s.WrapV],
		NearestMag: s.NearestMag, NearestMin: s.NearestMin, NearestMip: s.NearestMip, NoMipmaps: s.NoMipmaps,
	}
}
