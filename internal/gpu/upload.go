package gpu

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/wgpu"
)

const (
	// mostStaged is the bytes written after which they are submitted, so that the library can reuse their memory.
	mostStaged = 8 << 20
	// smallTexels is the most whose mipmaps the CPU makes in less time than it takes to encode a pass for each.
	smallTexels = 256 * 256
)

// mipmaps is what a texture's levels are derived from.
type mipmaps struct {
	// top is the first level, if the CPU derives the others. It is the frame's memory, unless owned.
	top    []byte
	owned  bool
	cutoff uint8
	// stale says that it is among those that the frame will derive.
	stale bool
}

func (t *texture) small() bool { return t.bounds.Dx()*t.bounds.Dy() <= smallTexels }

func (t *texture) levelRect(level int) image.Rectangle {
	return image.Rect(0, 0, max(t.bounds.Dx()>>level, 1), max(t.bounds.Dy()>>level, 1))
}

func (t *texture) bytesOf(part image.Rectangle) int {
	return part.Dx() * part.Dy() * formats[t.format].texelBytes
}

// fill uploads the levels that a new texture comes with.
func (e *executor) fill(t *texture, desc *frame.Texture) error {
	if desc.Levels > 0 {
		return e.uploadLevels(t, 0, desc.Levels, desc.Pixels)
	}
	err := e.uploadLevels(t, 0, 1, desc.Pixels)
	if err == nil {
		e.outdate(t, desc.Cutoff)
	}
	return err
}

func (e *executor) outdate(t *texture, cutoff uint8) {
	if t.cutoff = cutoff; t.levels > 1 && !t.stale {
		t.stale, e.stale = true, append(e.stale, t)
	}
}

// uploadLevels takes them one after another from pixels.
func (e *executor) uploadLevels(t *texture, first, end int, pixels []byte) (err error) {
	for level := first; level < end && err == nil; level++ {
		whole := t.levelRect(level)
		err, pixels = e.upload(t, level, 0, whole, pixels[:t.bytesOf(whole)]), pixels[t.bytesOf(whole):]
	}
	return err
}

// upload may read pixels until [executor.derive] returns.
func (e *executor) upload(t *texture, level, layer int, part image.Rectangle, pixels []byte) error {
	origin := wgpu.Origin3D{X: uint32(part.Min.X), Y: uint32(part.Min.Y), Z: uint32(layer)}
	p := parcelPart{
		to:     wgpu.TexelCopyTextureInfo{Texture: t.handle, MipLevel: uint32(level), Origin: origin, Aspect: wgpu.TextureAspectAll},
		layout: wgpu.TexelCopyBufferLayout{BytesPerRow: uint32(len(pixels) / part.Dy()), RowsPerImage: uint32(part.Dy())}, size: *extent(part), pixels: pixels,
	}
	// All of a texture's uploads go one way, which keeps them in order.
	if t.top != nil && t.small() {
		if e.parcel.add(p); e.parcel.bytes > mostStaged {
			return e.parcel.send(e.driver)
		}
		return nil
	}
	e.device.WriteTexture(new(p.to), pixels, new(p.layout), new(p.size))
	return e.wrote(len(pixels))
}

func (e *executor) paint(p frame.Paint) error {
	t, err := lookUp[*texture](e.objects, "texture", p.Texture)
	if err == nil && p.Pixels == nil && p.Cutoff > 0 {
		e.outdate(t, p.Cutoff)
		return nil
	}
	if err == nil {
		err = checkWithin(p.Rect, t.bounds)
	}
	if err != nil {
		return fmt.Errorf("painting: %w", err)
	}
	if want := t.bytesOf(p.Rect); len(p.Pixels) != want || want == 0 || p.Layer < 0 || p.Layer >= t.layers {
		return fmt.Errorf("painting: %d bytes do not fill %v of layer %d of texture %d", len(p.Pixels), p.Rect, p.Layer, p.Texture)
	}
	if t.top != nil {
		if !t.owned {
			t.top, t.owned = slices.Clone(t.top), true
		}
		for y, row := 0, p.Rect.Dx()*pixelBytes; y < p.Rect.Dy(); y++ {
			copy(t.top[((p.Rect.Min.Y+y)*t.bounds.Dx()+p.Rect.Min.X)*pixelBytes:], p.Pixels[y*row:][:row])
		}
	}
	e.outdate(t, p.Cutoff)
	return e.upload(t, 0, p.Layer, p.Rect, p.Pixels)
}

// derive makes the levels of the textures that a frame has filled or painted. They are whole
// even if the rest of the frame fails.
func (e *executor) derive() (err error) {
	var onCPU, onGPU []*texture
	bytes := 0
	for _, t := range e.stale {
		if t.stale = false; t.top == nil {
			onGPU = append(onGPU, t)
		} else if onCPU, bytes = append(onCPU, t), bytes+len(t.top); bytes > mostStaged {
			err, onCPU, bytes = cmp.Or(err, e.deriveOnCPU(onCPU)), onCPU[:0], 0
		}
	}
	if e.stale = nil; len(onCPU) > 0 {
		err = cmp.Or(err, e.deriveOnCPU(onCPU))
	}
	err = cmp.Or(err, e.parcel.send(e.driver))
	// The library keeps a command buffer for each pass until it is submitted.
	const mostAtOnce = 64
	for some := range slices.Chunk(onGPU, mostAtOnce) {
		err = cmp.Or(err, e.submit(func(encoder wgpu.CommandEncoder) error { return e.deriveOnGPU(encoder, some) }))
	}
	return err
}

func (e *executor) deriveOnCPU(textures []*texture) error {
	chains := make([][]byte, len(textures))
	err := parallel.For(context.Background(), len(textures), runtime.GOMAXPROCS(0), func(_ context.Context, i int) error {
		chains[i] = textures[i].chain()
		return nil
	})
	for i, t := range textures {
		err = cmp.Or(err, e.uploadLevels(t, 1, t.levels, chains[i]))
	}
	return err
}

// chain returns the levels after the first.
func (t *texture) chain() []byte {
	bytes := 0
	for level := 1; level < t.levels; level++ {
		bytes += t.bytesOf(t.levelRect(level))
	}
	chain := make([]byte, bytes)
	for level, above, rest := 1, t.top, chain; level < t.levels; level++ {
		shrink(rest, above, t.levelRect(level-1).Max, t.format == frame.SRGBA8, choose(level == 1, t.cutoff, 0))
		end := t.bytesOf(t.levelRect(level))
		above, rest = rest[:end], rest[end:]
	}
	return chain
}

func (d *driver) deriveOnGPU(encoder wgpu.CommandEncoder, textures []*texture) error {
	for _, t := range textures {
		for level := 1; level < t.levels; level++ {
			if err := d.downsample(encoder, t, level, choose(level == 1, t.cutoff, 0)); err != nil {
				return err
			}
		}
	}
	return nil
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
