package wgpu

import (
	"errors"
	"unsafe"
)

// Handles to the objects that a device makes. Releasing one is safe while the
// GPU or another object still uses it.
type (
	// Buffer is linear GPU memory.
	Buffer uintptr
	// Texture is an image with mip levels.
	Texture uintptr
	// TextureView is the part of a texture that is bound or drawn to.
	TextureView uintptr
	// Sampler filters textures.
	Sampler uintptr
	// BindGroupLayout lists the slots of a bind group.
	BindGroupLayout uintptr
	// BindGroup is a set of resources that are bound together.
	BindGroup uintptr
	// ShaderModule is compiled WGSL.
	ShaderModule uintptr
	// PipelineLayout lists the bind groups of a pipeline.
	PipelineLayout uintptr
	// RenderPipeline is shaders with their fixed state.
	RenderPipeline uintptr
	// ComputePipeline is a compiled compute shader.
	ComputePipeline uintptr
)

// CreateBuffer creates a zeroed buffer.
func (d *Device) CreateBuffer(desc *BufferDescriptor) Buffer {
	return Buffer(lib.DeviceCreateBuffer.call(d.handle, uintptr(unsafe.Pointer(desc))))
}

// CreateTexture creates a zeroed texture.
func (d *Device) CreateTexture(desc *TextureDescriptor) Texture {
	return Texture(lib.DeviceCreateTexture.call(d.handle, uintptr(unsafe.Pointer(desc))))
}

// CreateView creates a view, of the whole texture if desc is nil.
func (t Texture) CreateView(desc *TextureViewDescriptor) TextureView {
	return TextureView(lib.TextureCreateView.call(uintptr(t), uintptr(unsafe.Pointer(desc))))
}

// CreateSampler creates a sampler.
func (d *Device) CreateSampler(desc *SamplerDescriptor) Sampler {
	return Sampler(lib.DeviceCreateSampler.call(d.handle, uintptr(unsafe.Pointer(desc))))
}

// CreateBindGroupLayout creates a bind group layout.
func (d *Device) CreateBindGroupLayout(entries []BindGroupLayoutEntry) BindGroupLayout {
	desc := bindGroupLayoutDescriptor{entryCount: len(entries), entries: unsafe.SliceData(entries)}
	return BindGroupLayout(lib.DeviceCreateBindGroupLayout.call(d.handle, uintptr(unsafe.Pointer(&desc))))
}

// CreateBindGroup creates a bind group.
func (d *Device) CreateBindGroup(layout BindGroupLayout, entries []BindGroupEntry) BindGroup {
	desc := bindGroupDescriptor{layout: layout, entryCount: len(entries), entries: unsafe.SliceData(entries)}
	return BindGroup(lib.DeviceCreateBindGroup.call(d.handle, uintptr(unsafe.Pointer(&desc))))
}

// CreateShaderModule compiles WGSL.
func (d *Device) CreateShaderModule(label, code string) ShaderModule {
	source := shaderSourceWGSL{chain: chainedStruct{sType: STypeShaderSourceWGSL}, code: Text(code)}
	desc := shaderModuleDescriptor{nextInChain: &source.chain, label: Text(label)}
	return ShaderModule(lib.DeviceCreateShaderModule.call(d.handle, uintptr(unsafe.Pointer(&desc))))
}

// CreatePipelineLayout creates a pipeline layout.
func (d *Device) CreatePipelineLayout(groups []BindGroupLayout) PipelineLayout {
	desc := pipelineLayoutDescriptor{bindGroupLayoutCount: len(groups), bindGroupLayouts: unsafe.SliceData(groups)}
	return PipelineLayout(lib.DeviceCreatePipelineLayout.call(d.handle, uintptr(unsafe.Pointer(&desc))))
}

// CreateRenderPipeline creates a render pipeline.
func (d *Device) CreateRenderPipeline(desc *RenderPipelineDescriptor) RenderPipeline {
	return RenderPipeline(lib.DeviceCreateRenderPipeline.call(d.handle, uintptr(unsafe.Pointer(desc))))
}

// CreateComputePipeline creates a compute pipeline.
func (d *Device) CreateComputePipeline(label string, layout PipelineLayout, module ShaderModule, entryPoint string) ComputePipeline {
	desc := computePipelineDescriptor{
		label: Text(label), layout: layout, compute: programmableStageDescriptor{module: module, entryPoint: Text(entryPoint)},
	}
	return ComputePipeline(lib.DeviceCreateComputePipeline.call(d.handle, uintptr(unsafe.Pointer(&desc))))
}

// Release gives up the handle.
func (b Buffer) Release() { lib.BufferRelease.call(uintptr(b)) }

// Release gives up the handle.
func (t Texture) Release() { lib.TextureRelease.call(uintptr(t)) }

// Release gives up the handle.
func (t TextureView) Release() { lib.TextureViewRelease.call(uintptr(t)) }

// Release gives up the handle.
func (s Sampler) Release() { lib.SamplerRelease.call(uintptr(s)) }

// Release gives up the handle.
func (b BindGroupLayout) Release() { lib.BindGroupLayoutRelease.call(uintptr(b)) }

// Release gives up the handle.
func (b BindGroup) Release() { lib.BindGroupRelease.call(uintptr(b)) }

// Release gives up the handle.
func (s ShaderModule) Release() { lib.ShaderModuleRelease.call(uintptr(s)) }

// Release gives up the handle.
func (p PipelineLayout) Release() { lib.PipelineLayoutRelease.call(uintptr(p)) }

// Release gives up the handle.
func (r RenderPipeline) Release() { lib.RenderPipelineRelease.call(uintptr(r)) }

// Release gives up the handle.
func (p ComputePipeline) Release() { lib.ComputePipelineRelease.call(uintptr(p)) }

// Mapping is a request to read a buffer from the CPU. It must stay reachable
// until it has completed or its buffer has been released.
type Mapping struct {
	buffer Buffer
	size   uint64
	reply  reply
}

// MapForReading asks for the first size bytes of the buffer. The mapping
// completes in the [Device.Wait] for the last submission that used the buffer.
func (b Buffer) MapForReading(size uint64) *Mapping {
	m := &Mapping{buffer: b, size: size}
	lib.BufferMapAsync(b, mapModeRead, 0, size, m.reply.via(lib.afterOne))
	return m
}

// Bytes returns the mapped memory, which is valid until the buffer is unmapped.
// It aborts the process if the device has been lost, even since the mapping completed.
func (m *Mapping) Bytes() ([]byte, error) {
	if !m.reply.received {
		return nil, errors.New("the buffer is not mapped yet")
	}
	if mapAsyncStatus(m.reply.first) != mapAsyncStatusSuccess {
		return nil, errors.New(m.reply.message)
	}
	return m.buffer.memory(lib.BufferGetConstMappedRange, int(m.size)), nil
}

// Mapped returns the first bytes of a buffer that was mapped at its creation, to write to until
// it is unmapped. It aborts the process if the buffer is not valid.
func (b Buffer) Mapped(size int) []byte { return b.memory(lib.BufferGetMappedRange, size) }

func (b Buffer) memory(get proc, size int) []byte {
	address := get.call(uintptr(b), 0, uintptr(size))
	// The memory is the library's, so the address may become a pointer.
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

// Unmap hands the buffer back to the GPU.
func (b Buffer) Unmap() { lib.BufferUnmap.call(uintptr(b)) }
