package wgpu

import "unsafe"

// CommandEncoder records commands. Their errors appear when it is finished.
type CommandEncoder uintptr

// CommandBuffer is a finished recording.
type CommandBuffer uintptr

// CreateCommandEncoder starts a recording.
func (d *Device) CreateCommandEncoder() CommandEncoder {
	return CommandEncoder(d.args.call(lib.DeviceCreateCommandEncoder, d.handle, 0))
}

// CopyTextureToBuffer records a copy.
func (e CommandEncoder) CopyTextureToBuffer(from *TexelCopyTextureInfo, to *TexelCopyBufferInfo, size *Extent3D) {
	lib.CommandEncoderCopyTextureToBuffer.call(uintptr(e),
		uintptr(unsafe.Pointer(from)), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(size)))
}

// CopyBufferToTexture records a copy.
func (e CommandEncoder) CopyBufferToTexture(from *TexelCopyBufferInfo, to *TexelCopyTextureInfo, size *Extent3D) {
	lib.CommandEncoderCopyBufferToTexture.call(uintptr(e),
		uintptr(unsafe.Pointer(from)), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(size)))
}

// CopyTextureToTexture records a copy.
func (e CommandEncoder) CopyTextureToTexture(from, to *TexelCopyTextureInfo, size *Extent3D) {
	lib.CommandEncoderCopyTextureToTexture.call(uintptr(e),
		uintptr(unsafe.Pointer(from)), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(size)))
}

// CopyBufferToBuffer records a copy of the first bytes.
func (e CommandEncoder) CopyBufferToBuffer(from, to Buffer, size uint64) {
	lib.CommandEncoderCopyBufferToBuffer.call(uintptr(e), uintptr(from), 0, uintptr(to), 0, uintptr(size))
}

// Finish ends the recording. Ask [Device.TakeError] before submitting it.
func (e CommandEncoder) Finish() CommandBuffer {
	return CommandBuffer(lib.CommandEncoderFinish.call(uintptr(e), 0))
}

// Release gives up the handle.
func (e CommandEncoder) Release() { lib.CommandEncoderRelease.call(uintptr(e)) }

// Release gives up the handle.
func (c CommandBuffer) Release() { lib.CommandBufferRelease.call(uintptr(c)) }

// RenderPass records draws. Only SetViewport allocates.
type RenderPass struct {
	handle  uintptr
	args    arguments
	offsets [1]uint32
	blend   Color
	desc    renderPassDescriptor
	colors  [4]RenderPassColorAttachment
	depth   RenderPassDepthStencilAttachment
}

// BeginRenderPass starts a pass on up to four colours, and the depth if that has a view.
func (e CommandEncoder) BeginRenderPass(depth RenderPassDepthStencilAttachment, colors ...RenderPassColorAttachment) *RenderPass {
	p := &RenderPass{depth: depth}
	p.desc.colorAttachmentCount, p.desc.colorAttachments = copy(p.colors[:], colors), &p.colors[0]
	if depth.View != 0 {
		p.desc.depthStencilAttachment = &p.depth
	}
	p.handle = p.args.call(lib.CommandEncoderBeginRenderPass, uintptr(e), uintptr(unsafe.Pointer(&p.desc)))
	return p
}

// SetPipeline selects a pipeline.
func (p *RenderPass) SetPipeline(pipeline RenderPipeline) {
	p.args.call(lib.RenderPassEncoderSetPipeline, p.handle, uintptr(pipeline))
}

// SetBindGroup binds a group, with an offset if it has a dynamic buffer.
func (p *RenderPass) SetBindGroup(index int, group BindGroup, offsets ...uint32) {
	count := copy(p.offsets[:], offsets)
	p.args.call(lib.RenderPassEncoderSetBindGroup, p.handle, uintptr(index), uintptr(group), uintptr(count), uintptr(unsafe.Pointer(&p.offsets)))
}

// SetVertexBuffer binds size bytes of a buffer. Zero bytes abort the process.
func (p *RenderPass) SetVertexBuffer(slot int, b Buffer, offset, size uint64) {
	p.args.call(lib.RenderPassEncoderSetVertexBuffer, p.handle, uintptr(slot), uintptr(b), uintptr(offset), uintptr(size))
}

// SetIndexBuffer binds size bytes of a buffer. Zero bytes abort the process.
func (p *RenderPass) SetIndexBuffer(b Buffer, format IndexFormat, offset, size uint64) {
	p.args.call(lib.RenderPassEncoderSetIndexBuffer, p.handle, uintptr(b), uintptr(format), uintptr(offset), uintptr(size))
}

// SetViewport maps clip space to a rectangle of pixels and the whole depth range.
func (p *RenderPass) SetViewport(x, y float32, width, height int) {
	lib.RenderPassEncoderSetViewport(p.handle, x, y, float32(width), float32(height), 0, 1)
}

// SetScissorRect confines drawing to a rectangle of pixels.
func (p *RenderPass) SetScissorRect(x, y, width, height int) {
	p.args.call(lib.RenderPassEncoderSetScissorRect, p.handle, uintptr(x), uintptr(y), uintptr(width), uintptr(height))
}

// SetStencilReference sets the value that the stencil compares with and writes.
func (p *RenderPass) SetStencilReference(value uint8) {
	p.args.call(lib.RenderPassEncoderSetStencilReference, p.handle, uintptr(value))
}

// SetBlendConstant sets the factor of every channel.
func (p *RenderPass) SetBlendConstant(factor float64) {
	p.blend = Color{factor, factor, factor, factor}
	p.args.call(lib.RenderPassEncoderSetBlendConstant, p.handle, uintptr(unsafe.Pointer(&p.blend)))
}

// Draw draws instances of the first vertices.
func (p *RenderPass) Draw(vertices, instances, firstInstance uint32) {
	p.args.call(lib.RenderPassEncoderDraw, p.handle, uintptr(vertices), uintptr(instances), 0, uintptr(firstInstance))
}

// DrawIndexed draws instances of a run of indices.
func (p *RenderPass) DrawIndexed(indices, instances, firstIndex, firstInstance uint32) {
	p.args.call(lib.RenderPassEncoderDrawIndexed, p.handle, uintptr(indices), uintptr(instances), uintptr(firstIndex), 0, uintptr(firstInstance))
}

// End ends the pass and releases it.
func (p *RenderPass) End() {
	p.args.call(lib.RenderPassEncoderEnd, p.handle)
	p.args.call(lib.RenderPassEncoderRelease, p.handle)
}

// ComputePass records dispatches.
type ComputePass uintptr

// BeginComputePass starts a pass.
func (e CommandEncoder) BeginComputePass() ComputePass {
	return ComputePass(lib.CommandEncoderBeginComputePass.call(uintptr(e), 0))
}

// SetPipeline selects a pipeline.
func (p ComputePass) SetPipeline(pipeline ComputePipeline) {
	lib.ComputePassEncoderSetPipeline.call(uintptr(p), uintptr(pipeline))
}

// SetBindGroup binds a group, with an offset for each of its dynamic buffers.
func (p ComputePass) SetBindGroup(index int, group BindGroup, offsets ...uint32) {
	lib.ComputePassEncoderSetBindGroup.call(uintptr(p), uintptr(index), uintptr(group),
		uintptr(len(offsets)), uintptr(unsafe.Pointer(unsafe.SliceData(offsets))))
}

// Dispatch runs this many workgroups along each axis.
func (p ComputePass) Dispatch(workgroups [3]uint32) {
	lib.ComputePassEncoderDispatchWorkgroups.call(uintptr(p), uintptr(workgroups[0]), uintptr(workgroups[1]), uintptr(workgroups[2]))
}

// End ends the pass and releases it.
func (p ComputePass) End() {
	lib.ComputePassEncoderEnd.call(uintptr(p))
	lib.ComputePassEncoderRelease.call(uintptr(p))
}
