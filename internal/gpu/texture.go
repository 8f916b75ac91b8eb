package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/memo"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// formats is indexed by frame.Format.
var formats = [...]struct {
	native     wgpu.TextureFormat
	texelBytes int
}{
	frame.NoFormat:     {wgpu.TextureFormatUndefined, 0},
	frame.RGBA8:        {wgpu.TextureFormatRGBA8Unorm, 4},
	frame.SRGBA8:       {wgpu.TextureFormatRGBA8UnormSrgb, 4},
	frame.RGBA16Float:  {wgpu.TextureFormatRGBA16Float, 8},
	frame.R32Float:     {wgpu.TextureFormatR32Float, 4},
	frame.RGBA32Uint:   {wgpu.TextureFormatRGBA32Uint, 16},
	frame.Depth32Float: {wgpu.TextureFormatDepth32Float, 4},
	frame.DepthStencil: {}, // See [driver.native].
}

func isDepth(f frame.Format) bool { return f == frame.Depth32Float || f == frame.DepthStencil }

func (d *driver) native(f frame.Format) wgpu.TextureFormat {
	return choose(f == frame.DepthStencil, d.depthStencil, formats[f].native)
}

type texture struct {
	handle wgpu.Texture
	// view spans all the levels.
	view                    wgpu.TextureView
	format                  frame.Format
	bounds                  image.Rectangle
	levels, samples, layers int
	// others are the views made since, by their descriptions.
	others memo.Map[wgpu.TextureViewDescriptor, wgpu.TextureView]
	mipmaps
}

func (t *texture) viewOf(desc wgpu.TextureViewDescriptor) wgpu.TextureView {
	// A view that is not valid fails where it is used.
	view, _ := t.others.Get(desc, func() (wgpu.TextureView, error) { return t.handle.CreateView(new(desc)), nil })
	return view
}

func (t *texture) layerView(layer int) wgpu.TextureView {
	if t.layers == 1 {
		return t.view
	}
	return t.viewOf(wgpu.TextureViewDescriptor{
		Dimension: wgpu.TextureViewDimension2D, MipLevelCount: 1, BaseArrayLayer: uint32(layer), ArrayLayerCount: 1,
	})
}

// sampledView is the whole texture, but for any stencil, as a shader declares it.
func (t *texture) sampledView(dimension wgpu.TextureViewDimension) wgpu.TextureView {
	if t.layers == 1 && dimension == wgpu.TextureViewDimension2D && t.format != frame.DepthStencil {
		return t.view
	}
	return t.viewOf(wgpu.TextureViewDescriptor{
		Dimension: dimension, MipLevelCount: uint32(t.levels), ArrayLayerCount: uint32(t.layers),
		Aspect: choose(t.format == frame.DepthStencil, wgpu.TextureAspectDepthOnly, wgpu.TextureAspectAll),
	})
}

func (t *texture) Release() {
	releaseAll(t.others)
	t.view.Release()
	t.handle.Release()
}

func (e *executor) createTexture(desc frame.Texture) (*texture, error) {
	d := e.driver
	if err := checkTexture(desc, d.limits); err != nil {
		return nil, err
	}
	t := &texture{
		format: desc.Format, bounds: image.Rect(0, 0, desc.Width, desc.Height),
		levels: max(desc.Levels, 1), samples: max(desc.Samples, 1), layers: max(desc.Layers, 1),
	}
	usage := wgpu.TextureUsageRenderAttachment
	if t.samples == 1 || isDepth(t.format) {
		usage |= wgpu.TextureUsageTextureBinding | wgpu.TextureUsageCopySrc | wgpu.TextureUsageCopyDst
	}
	if desc.Pixels != nil {
		t.levels = cmp.Or(desc.Levels, bits.Len(uint(max(desc.Width, desc.Height))))
		// The CPU and the GPU round differently, so a texture keeps to one of them, however it is painted.
		if formats[t.format].texelBytes == pixelBytes && (d.software || t.small()) {
			// The library would make a view of each level of an attachment.
			t.top, usage = desc.Pixels[:t.bytesOf(t.bounds)], usage&^wgpu.TextureUsageRenderAttachment
		}
	}
	if desc.Writable {
		usage |= choose(desc.Format == frame.SRGBA8, 0, wgpu.TextureUsageStorageBinding)
	}
	size := *extent(t.bounds)
	size.DepthOrArrayLayers = uint32(t.layers)
	t.handle = d.device.CreateTexture(&wgpu.TextureDescriptor{
		Label: wgpu.Text(desc.Label), Usage: usage, Dimension: wgpu.TextureDimension2D, Size: size,
		Format: d.native(t.format), MipLevelCount: uint32(t.levels), SampleCount: uint32(t.samples),
	})
	t.view = t.handle.CreateView(nil)
	if _, err := checked(d, t); err != nil {
		return nil, err
	}
	if d.lavapipe {
		d.wear.note(t)
	}
	if desc.Pixels != nil {
		if err := e.fill(t, &desc); err != nil {
			t.Release()
			return nil, err
		}
	}
	return t, nil
}

func checkTexture(t frame.Texture, limits frame.Limits) error {
	switch {
	case t.Format == frame.NoFormat || int(t.Format) >= len(formats):
		return fmt.Errorf("%d is not a format", t.Format)
	case min(t.Width, t.Height) < 1 || max(t.Width, t.Height) > limits.TextureSize:
		return fmt.Errorf("a size of %d×%d is outside the device's 1 to %d texels a side", t.Width, t.Height, limits.TextureSize)
	case t.Pixels == nil:
		return checkSamples(t.Samples)
	case isDepth(t.Format) || t.Format == frame.R32Float || t.Layers != 0 || t.Samples < 0 || t.Samples > 1:
		return errors.New("an array, or a depth, R32Float or multisampled texture, cannot have pixels")
	}
	want := 0
	for level := range max(t.Levels, 1) {
		want += max(t.Width>>level, 1) * max(t.Height>>level, 1) * formats[t.Format].texelBytes
	}
	if len(t.Pixels) != want {
		return fmt.Errorf("%d×%d texels need %d bytes, not %d", t.Width, t.Height, want, len(t.Pixels))
	}
	return nil
}

func checkSamples(samples int) error {
	if samples != 0 && samples != 1 && samples != 4 {
		return fmt.Errorf("there can be 1 or 4 samples, not %d", samples)
	}
	return nil
}

func extent(r image.Rectangle) *wgpu.Extent3D {
	return &wgpu.Extent3D{Width: uint32(r.Dx()), Height: uint32(r.Dy()), DepthOrArrayLayers: 1}
}

// checkWithin reports a rectangle that is empty or reaches outside bounds.
func checkWithin(r, bounds image.Rectangle) error {
	if r.Empty() || !r.In(bounds) {
		return fmt.Errorf("%v is empty or outside %v", r, bounds)
	}
	return nil
}
