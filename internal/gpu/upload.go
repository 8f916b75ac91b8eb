package gpu

import (
	"fmt"
	"image"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// fill uploads the first levels of a texture and derives the others. It submits
// that work at once, which bounds staging memory and leaves the texture whole
// even if the rest of its frame fails.
func (d *driver) fill(t *texture, pixels []byte, given int, cutoff uint8) error {
	for level := range given {
		pixels = pixels[d.upload(t, level, 0, image.Rect(0, 0, max(t.bounds.Dx()>>level, 1), max(t.bounds.Dy()>>level, 1)), pixels):]
	}
	return d.derive(t, given, cutoff)
}

// derive makes a texture's levels, from this one on, out of those above.
func (d *driver) derive(t *texture, first int, cutoff uint8) error {
	return d.submit(func(encoder wgpu.CommandEncoder) error {
		for level := first; level < t.levels; level++ {
			if err := d.downsample(encoder, t, level, choose(level == 1, cutoff, 0)); err != nil {
				return err
			}
		}
		return nil
	})
}

// upload fills part of a texture from the start of pixels, and returns how many bytes that took.
func (d *driver) upload(t *texture, level, layer int, part image.Rectangle, pixels []byte) int {
	row, origin := part.Dx()*formats[t.format].texelBytes, wgpu.Origin3D{X: uint32(part.Min.X), Y: uint32(part.Min.Y), Z: uint32(layer)}
	d.device.WriteTexture(
		&wgpu.TexelCopyTextureInfo{Texture: t.handle, MipLevel: uint32(level), Origin: origin, Aspect: wgpu.TextureAspectAll},
		pixels[:row*part.Dy()], &wgpu.TexelCopyBufferLayout{BytesPerRow: uint32(row), RowsPerImage: uint32(part.Dy())}, extent(part))
	return row * part.Dy()
}

func (e *executor) paint(p frame.Paint) error {
	t, err := lookUp[*texture](e.objects, "texture", p.Texture)
	if err == nil && p.Pixels == nil && p.Cutoff > 0 {
		return e.derive(t, 1, p.Cutoff)
	}
	if err == nil {
		err = checkWithin(p.Rect, t.bounds)
	}
	if err != nil {
		return fmt.Errorf("painting: %w", err)
	}
	if want := p.Rect.Dx() * p.Rect.Dy() * formats[t.format].texelBytes; len(p.Pixels) != want || want == 0 || p.Layer < 0 || p.Layer >= t.layers {
		return fmt.Errorf("painting: %d bytes do not fill %v of layer %d of texture %d", len(p.Pixels), p.Rect, p.Layer, p.Texture)
	}
	e.upload(t, 0, p.Layer, p.Rect, p.Pixels)
	if err := e.device.TakeError(); err != nil || t.levels == 1 {
		return err
	}
	return e.derive(t, 1, p.Cutoff)
}

func (d *driver) downsample(encoder wgpu.CommandEncoder, t *texture, level int, cutoff uint8) error {
	above, target := t.levelView(level-1), t.levelView(level)
	defer above.Release()
	defer target.Release()
	shader, inputs := downsampleShader+loadTexel, []wgpu.BindGroupEntry{{TextureView: above}}
	if cutoff > 0 {
		uniform, err := d.uniform([]float32{(float32(cutoff) - 0.5) / 255, 0, 0, 0})
		if err != nil {
			return err
		}
		defer uniform.Release()
		shader, inputs = downsampleShader+loadCutOut, append(inputs, uniform.entry(1))
	}
	return d.filter(encoder, shader, target, formats[t.format].native, image.Rectangle{}, inputs...)
}

func (t *texture) levelView(level int) wgpu.TextureView {
	return t.handle.CreateView(&wgpu.TextureViewDescriptor{BaseMipLevel: uint32(level), MipLevelCount: 1, ArrayLayerCount: 1})
}
