package wgpu

import (
	"slices"
	"unsafe"
)

// Surface is the drawable area of a window. Creating one from a zero handle, or
// for another operating system's windows, aborts the process.
type Surface uintptr

// CreateSurface creates a surface from the handles of one kind of source, in the order of its C struct.
func (i Instance) CreateSurface(kind SType, handles [2]uintptr) Surface {
	source := surfaceSource{chainedStruct{sType: kind}, handles}
	desc := surfaceDescriptor{nextInChain: &source.chain}
	return Surface(lib.InstanceCreateSurface.call(uintptr(i), uintptr(unsafe.Pointer(&desc))))
}

// Capabilities returns what an adapter can present to the surface: nothing, if
// it cannot reach the window.
func (s Surface) Capabilities(a Adapter) ([]TextureFormat, []PresentMode) {
	var c surfaceCapabilities
	if status(lib.SurfaceGetCapabilities.call(uintptr(s), uintptr(a), uintptr(unsafe.Pointer(&c)))) != statusSuccess {
		return nil, nil
	}
	defer lib.SurfaceCapabilitiesFreeMembers(c)
	return slices.Clone(unsafe.Slice(c.formats, c.formatCount)),
		slices.Clone(unsafe.Slice(c.presentModes, c.presentModeCount))
}

// Configure makes the surface's textures, as attachments. It aborts the process
// unless the device is alive, the size is within its limits and not zero, the
// format and mode are among the capabilities, and no texture is outstanding.
func (s Surface) Configure(d *Device, format TextureFormat, mode PresentMode, width, height int) {
	config := surfaceConfiguration{
		device: d.handle, format: format, usage: TextureUsageRenderAttachment,
		width: uint32(width), height: uint32(height), presentMode: mode,
	}
	lib.SurfaceConfigure.call(uintptr(s), uintptr(unsafe.Pointer(&config)))
}

// GetCurrentTexture waits for a texture to draw to, and returns zero if it gets
// none. It aborts the process unless the surface is configured and the last
// texture has been released.
func (s Surface) GetCurrentTexture() (Texture, SurfaceGetCurrentTextureStatus) {
	var current surfaceTexture
	lib.SurfaceGetCurrentTexture.call(uintptr(s), uintptr(unsafe.Pointer(&current)))
	return current.texture, current.status
}

// Present shows the current texture and reports whether it could.
func (s Surface) Present() bool {
	return status(lib.SurfacePresent.call(uintptr(s))) == statusSuccess
}

// Release gives up the handle.
func (s Surface) Release() { lib.SurfaceRelease.call(uintptr(s)) }
