package wgpu

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/ebitengine/purego"
)

// functions holds the library's functions, each named as in C without "wgpu".
type functions struct {
	CreateInstance, InstanceCreateSurface, InstanceRelease, GenerateReport      proc
	InstanceEnumerateAdapters, AdapterGetInfo, AdapterGetLimits, AdapterRelease proc

	DeviceGetLimits, DeviceGetQueue, DevicePoll, DeviceDestroy, DeviceRelease proc
	QueueWriteBuffer, QueueWriteTexture, QueueSubmitForIndex, QueueRelease    proc

	DeviceCreateBuffer, BufferGetConstMappedRange, BufferUnmap, BufferRelease proc
	BufferGetMappedRange, DeviceCreateTexture, TextureRelease                 proc
	TextureCreateView, TextureViewRelease                                     proc
	DeviceCreateSampler, SamplerRelease                                       proc
	DeviceCreateBindGroupLayout, BindGroupLayoutRelease                       proc
	DeviceCreateBindGroup, BindGroupRelease                                   proc
	DeviceCreateShaderModule, ShaderModuleRelease                             proc
	DeviceCreatePipelineLayout, PipelineLayoutRelease                         proc
	DeviceCreateRenderPipeline, RenderPipelineRelease                         proc

	DeviceCreateCommandEncoder, CommandEncoderRelease                     proc
	CommandEncoderBeginRenderPass, CommandEncoderCopyTextureToBuffer      proc
	CommandEncoderCopyTextureToTexture, CommandEncoderCopyBufferToTexture proc
	CommandEncoderFinish, CommandBufferRelease                            proc

	RenderPassEncoderSetPipeline, RenderPassEncoderSetBindGroup       proc
	RenderPassEncoderSetVertexBuffer, RenderPassEncoderSetIndexBuffer proc
	RenderPassEncoderSetScissorRect                                   proc
	RenderPassEncoderDraw, RenderPassEncoderDrawIndexed               proc
	RenderPassEncoderEnd, RenderPassEncoderRelease                    proc

	AdapterHasFeature, RenderPassEncoderSetStencilReference, CommandEncoderCopyBufferToBuffer proc

	RenderPassEncoderSetBlendConstant proc

	DeviceCreateComputePipeline, ComputePipelineRelease, CommandEncoderBeginComputePass    proc
	ComputePassEncoderSetPipeline, ComputePassEncoderSetBindGroup                          proc
	ComputePassEncoderDispatchWorkgroups, ComputePassEncoderEnd, ComputePassEncoderRelease proc

	SurfaceGetCapabilities, SurfaceConfigure, SurfaceGetCurrentTexture proc
	SurfacePresent, SurfaceRelease                                     proc

	// Floats and structs by value need purego's slower, reflective call.
	InstanceRequestAdapter         func(Instance, *RequestAdapterOptions, callbackInfo) uint64
	AdapterRequestDevice           func(Adapter, *deviceDescriptor, callbackInfo) uint64
	AdapterInfoFreeMembers         func(adapterInfo)
	BufferMapAsync                 func(b Buffer, mode mapMode, offset, size uint64, info callbackInfo) uint64
	RenderPassEncoderSetViewport   func(pass uintptr, x, y, width, height, minDepth, maxDepth float32)
	SurfaceCapabilitiesFreeMembers func(surfaceCapabilities)
}

// lib is the process's one copy of the library. It is never unloaded, and only
// Load writes to it.
var lib struct {
	functions
	callbacks
	loading sync.Mutex
	path    string
}

// Load loads the library that [Find] finds, unless one is loaded already, and
// returns its path. It is goroutine-safe, and may be tried again after an error.
func Load() (string, error) {
	lib.loading.Lock()
	defer lib.loading.Unlock()
	if lib.path != "" {
		return lib.path, nil
	}
	path, err := Find()
	if err != nil {
		return "", err
	}
	if err := lib.bind(path); err != nil {
		return "", fmt.Errorf("loading %s: %w", path, err)
	}
	lib.callbacks = newCallbacks()
	lib.path = path
	return path, nil
}

func (f *functions) bind(path string) error {
	library, err := openLibrary(path)
	if err != nil {
		return err
	}
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		address, err := findSymbol(library, "wgpu"+field.Name)
		if err != nil {
			return fmt.Errorf("wgpu%s: %w", field.Name, err)
		}
		if value.Kind() == reflect.Func {
			purego.RegisterFunc(value.Addr().Interface(), address)
		} else {
			value.SetUint(uint64(address))
		}
	}
	_ = catchAborts(library) // Where that cannot be done, the library works all the same.
	return nil
}

// proc is a C function whose arguments are all integers or pointers.
type proc uintptr

// call keeps alive, and off the stack, every Go pointer that is converted to a
// uintptr in its argument list. It allocates that list.
//
//go:uintptrescapes
func (p proc) call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(p), args...)
	return result
}

// arguments is a reusable argument list, for calls too frequent to allocate.
type arguments [6]uintptr

// call does not keep pointers alive: what they point to must be reachable on the heap.
func (a *arguments) call(p proc, args ...uintptr) uintptr {
	return p.call(a[:copy(a[:], args)]...)
}
