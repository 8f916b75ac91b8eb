package diorama

import (
	"cmp"

	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/internal/malloc"
)

// DeviceOptions choose a device. The zero value is the fastest one.
type DeviceOptions struct {
	// Software asks for a driver that runs on the CPU, even if there is a GPU.
	Software bool
	// GPU, if not empty, picks one by a part of its name, or by its number, counted from 0.
	GPU string
	// Surface, if not nil, is a window that the device will show. Of several GPUs, the
	// fastest may not be connected to it.
	Surface *Surface
}

// Device is an open GPU, which any number of engines can share, along with the
// shaders compiled on it and its last four panoramas. It is safe for use by several goroutines.
type Device struct {
	gpu   *gpu.Device
	cache *backend.Cache
}

// DeviceInfo describes a device.
type DeviceInfo struct {
	Name, Driver string
	// API is Vulkan, Metal or Direct3D 12.
	API string
	// Software says that the driver runs on the CPU.
	Software bool
	// Library is the path of wgpu-native.
	Library string
	// MaxSize is the most pixels along a side of a window or a texture.
	MaxSize int
}

// OpenDevice opens a device. Nil options are the defaults. If the library or a
// driver is missing, the error says how to get it.
func OpenDevice(options *DeviceOptions) (*Device, error) {
	o := cmp.Or(options, &DeviceOptions{})
	device, err := gpu.Open(gpu.Options{Software: o.Software, Adapter: o.GPU, Window: o.Surface.native()})
	if err != nil {
		return nil, err
	}
	return &Device{cache: &backend.Cache{}, gpu: device}, nil
}

// Devices describes those that could be opened, in the order of their numbers.
func Devices() (all []DeviceInfo, err error) {
	adapters, err := gpu.Adapters()
	for _, info := range adapters {
		all = append(all, DeviceInfo(info))
	}
	return all, err
}

// Info describes the device.
func (d *Device) Info() DeviceInfo { return DeviceInfo(d.gpu.Info()) }

// Close releases the device. It fails, and changes nothing, while an engine is
// using it. It also reports any GPU object that was leaked.
func (d *Device) Close() error { return d.gpu.Close() }

// KeepFreedMemory has glibc's malloc hold on to up to 64 MiB of freed memory, for the whole
// process and for good. Call it from main if the program may draw on the CPU: such a driver
// allocates and frees megabytes in each frame, and glibc would hand them back to the kernel
// and fault them in again. On lavapipe, the frames in docs/performance.md take 25% to 80%
// more CPU time without it.
//
// Nothing else in Diorama changes malloc's settings, but the nodes that package app starts
// on this machine follow their program's choice. Without glibc it does nothing.
func KeepFreedMemory() { malloc.KeepFreedMemory() }
