package gpu

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// slotKinds is indexed by frame.SlotKind.
var slotKinds = [...]wgpu.BindGroupLayoutEntry{
	frame.Uniform:                   {Buffer: wgpu.BufferBindingLayout{Type: wgpu.BufferBindingTypeUniform}},
	frame.DynamicUniform:            {Buffer: wgpu.BufferBindingLayout{Type: wgpu.BufferBindingTypeUniform, HasDynamicOffset: 1}},
	frame.ReadOnlyStorage:           {Buffer: wgpu.BufferBindingLayout{Type: wgpu.BufferBindingTypeReadOnlyStorage}},
	frame.Storage:                   {Buffer: wgpu.BufferBindingLayout{Type: wgpu.BufferBindingTypeStorage}},
	frame.FloatTexture:              textureSlot(wgpu.TextureSampleTypeFloat, wgpu.TextureViewDimension2D),
	frame.FloatTextureArray:         textureSlot(wgpu.TextureSampleTypeFloat, wgpu.TextureViewDimension2DArray),
	frame.UnfilteredTexture:         textureSlot(wgpu.TextureSampleTypeUnfilterableFloat, wgpu.TextureViewDimension2D),
	frame.UnfilteredTextureArray:    textureSlot(wgpu.TextureSampleTypeUnfilterableFloat, wgpu.TextureViewDimension2DArray),
	frame.UintTexture:               textureSlot(wgpu.TextureSampleTypeUint, wgpu.TextureViewDimension2D),
	frame.DepthTexture:              textureSlot(wgpu.TextureSampleTypeDepth, wgpu.TextureViewDimension2D),
	frame.DepthTextureArray:         textureSlot(wgpu.TextureSampleTypeDepth, wgpu.TextureViewDimension2DArray),
	frame.FilteringSampler:          {Sampler: wgpu.SamplerBindingLayout{Type: wgpu.SamplerBindingTypeFiltering}},
	frame.ComparisonSampler:         {Sampler: wgpu.SamplerBindingLayout{Type: wgpu.SamplerBindingTypeComparison}},
	frame.VertexUintTexture:         stageSlot(wgpu.ShaderStageVertex, wgpu.TextureSampleTypeUint, 0),
	frame.FragmentFloatTexture:      stageSlot(wgpu.ShaderStageFragment, wgpu.TextureSampleTypeFloat, 0),
	frame.FragmentUnfilteredTexture: stageSlot(wgpu.ShaderStageFragment, wgpu.TextureSampleTypeUnfilterableFloat, 0),
	frame.FragmentDepthTexture:      stageSlot(wgpu.ShaderStageFragment, wgpu.TextureSampleTypeDepth, 0),
	frame.FragmentMultisampledDepth: stageSlot(wgpu.ShaderStageFragment, wgpu.TextureSampleTypeDepth, 1),
	frame.WrittenRGBA8:              writtenSlot(frame.RGBA8, wgpu.TextureViewDimension2D),
	frame.WrittenRGBA8Array:         writtenSlot(frame.RGBA8, wgpu.TextureViewDimension2DArray),
	frame.WrittenRGBA16Float:        writtenSlot(frame.RGBA16Float, wgpu.TextureViewDimension2D),
	frame.WrittenRGBA16FloatArray:   writtenSlot(frame.RGBA16Float, wgpu.TextureViewDimension2DArray),
	frame.WrittenR32Float:           writtenSlot(frame.R32Float, wgpu.TextureViewDimension2D),
	frame.WrittenR32FloatArray:      writtenSlot(frame.R32Float, wgpu.TextureViewDimension2DArray),
}

func writtenSlot(format frame.Format, dimension wgpu.TextureViewDimension) wgpu.BindGroupLayoutEntry {
	return wgpu.BindGroupLayoutEntry{StorageTexture: wgpu.StorageTextureBindingLayout{
		Access: wgpu.StorageTextureAccessWriteOnly, Format: formats[format].native, ViewDimension: dimension,
	}}
}

func textureSlot(samples wgpu.TextureSampleType, dimension wgpu.TextureViewDimension) wgpu.BindGroupLayoutEntry {
	return wgpu.BindGroupLayoutEntry{Texture: wgpu.TextureBindingLayout{SampleType: samples, ViewDimension: dimension}}
}

func stageSlot(stage wgpu.ShaderStage, samples wgpu.TextureSampleType, multisampled wgpu.Bool) wgpu.BindGroupLayoutEntry {
	entry := textureSlot(samples, wgpu.TextureViewDimension2D)
	entry.Visibility, entry.Texture.Multisampled = stage, multisampled
	return entry
}

type samplerKey struct {
	asset.Sampler
	compares bool
}

type group struct {
	wgpu.BindGroup
	dynamic bool
	// room is the largest dynamic offset that stays within its buffer.
	room uint64
}

// group checks the offset itself, since the library sees only the end of a slab.
func (e *executor) group(b frame.Binding) (*group, error) {
	g, err := lookUp[*group](e.objects, "bind group", b.Group)
	if err == nil && g.dynamic && uint64(b.Offset) > g.room {
		return nil, fmt.Errorf("offset %d overruns the buffer of bind group %d", b.Offset, b.Group)
	}
	return g, err
}

func slotsOf(layout frame.Layout) []frame.SlotKind {
	if end := slices.Index(layout[:], frame.NoSlot); end >= 0 {
		return layout[:end]
	}
	return layout[:]
}

// sizedSlot states the size of one buffer of a layout. The zero value states none.
type sizedSlot struct {
	binding int
	bytes   uint64
}

func (d *driver) layout(slots frame.Layout) (wgpu.BindGroupLayout, error) {
	return d.layouts.Get(slots, func() (wgpu.BindGroupLayout, error) { return d.createLayout(slots, sizedSlot{}) })
}

func (d *driver) createLayout(layout frame.Layout, sized sizedSlot) (wgpu.BindGroupLayout, error) {
	var entries []wgpu.BindGroupLayoutEntry
	for i, kind := range slotsOf(layout) {
		if int(kind) >= len(slotKinds) {
			return 0, fmt.Errorf("%d is not a kind of slot", kind)
		}
		entry := slotKinds[kind]
		if entry.Binding = uint32(i); i == sized.binding {
			entry.Buffer.MinBindingSize = sized.bytes
		}
		if entry.Visibility == 0 {
			entry.Visibility = wgpu.ShaderStageFragment | wgpu.ShaderStageCompute | choose(kind.Written(), 0, wgpu.ShaderStageVertex)
		}
		entries = append(entries, entry)
	}
	return checked(d, d.device.CreateBindGroupLayout(entries))
}

func (e *executor) createGroup(g frame.BindGroup) (*group, error) {
	layout, err := e.layout(g.Layout)
	if err != nil {
		return nil, err
	}
	slots := slotsOf(g.Layout)
	if len(g.Entries) != len(slots) {
		return nil, fmt.Errorf("%d entries do not fill %d slots", len(g.Entries), len(slots))
	}
	made, entries := &group{}, make([]wgpu.BindGroupEntry, len(slots))
	for i, kind := range slots {
		if entries[i], err = e.resolveEntry(kind, g.Entries[i]); err != nil {
			return nil, fmt.Errorf("slot %d: %w", i, err)
		}
		if entries[i].Binding = uint32(i); kind == frame.DynamicUniform {
			made.dynamic, made.room = true, e.objects[g.Entries[i].Object].(*buffer).size-entries[i].Size
		}
	}
	made.BindGroup = e.device.CreateBindGroup(layout, entries)
	return checked(e.driver, made)
}

func (e *executor) resolveEntry(kind frame.SlotKind, entry frame.Entry) (wgpu.BindGroupEntry, error) {
	if kind == frame.FilteringSampler || kind == frame.ComparisonSampler {
		key := samplerKey{entry.Sampler, kind == frame.ComparisonSampler}
		sampler, err := e.samplers.Get(key, func() (wgpu.Sampler, error) { return e.createSampler(key) })
		return wgpu.BindGroupEntry{Sampler: sampler}, err
	}
	if dimension := cmp.Or(slotKinds[kind].Texture.ViewDimension, slotKinds[kind].StorageTexture.ViewDimension); dimension != 0 {
		t, err := lookUp[*texture](e.objects, "texture", entry.Object)
		if err != nil {
			return wgpu.BindGroupEntry{}, err
		}
		if entry.OneLayer {
			return wgpu.BindGroupEntry{TextureView: t.layerView(entry.Layer)}, nil
		}
		return wgpu.BindGroupEntry{TextureView: t.sampledView(dimension)}, nil
	}
	b, err := e.slice(frame.Slice{Buffer: entry.Object})
	if err != nil {
		return wgpu.BindGroupEntry{}, err
	}
	if entry.Size > b.size {
		return wgpu.BindGroupEntry{}, fmt.Errorf("%d bytes overrun the %d of buffer %d", entry.Size, b.size, entry.Object)
	}
	return wgpu.BindGroupEntry{Buffer: b.Buffer, Offset: b.offset, Size: cmp.Or(entry.Size, b.size)}, nil
}

func (d *driver) createSampler(s samplerKey) (wgpu.Sampler, error) {
	if wrap := max(s.WrapU, s.WrapV); int(wrap) >= len(wraps) {
		return 0, fmt.Errorf("%d is not a wrap mode", wrap)
	}
	// At a level of detail of zero a GPU magnifies, so a sampler without mipmaps
	// stops just above it, where the nearest level is still the top one.
	const topLevelOnly, allLevels = 0.25, 32
	return checked(d, d.device.CreateSampler(&wgpu.SamplerDescriptor{
		AddressModeU: wraps[s.WrapU], AddressModeV: wraps[s.WrapV], AddressModeW: wgpu.AddressModeClampToEdge,
		MagFilter:     choose(s.NearestMag, wgpu.FilterModeNearest, wgpu.FilterModeLinear),
		MinFilter:     choose(s.NearestMin, wgpu.FilterModeNearest, wgpu.FilterModeLinear),
		MipmapFilter:  choose(s.NearestMip || s.NoMipmaps, wgpu.MipmapFilterModeNearest, wgpu.MipmapFilterModeLinear),
		LodMaxClamp:   choose[float32](s.NoMipmaps, topLevelOnly, allLevels),
		Compare:       choose(s.compares, wgpu.CompareFunctionGreaterEqual, 0),
		MaxAnisotropy: 1,
	}))
}
