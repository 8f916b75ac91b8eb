package gpu

import (
	"fmt"
	"sync"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
	"github.com/diorama3d/diorama/jobs"
)

// Options choose a device.
type Options struct {
	// Software asks for a driver that runs on the CPU, and not the fastest adapter.
	Software bool
	// Adapter, if not empty, is part of an adapter's name, or its number, counted from 0.
	Adapter string
	// Window, if not nil, is one that the adapter must be able to present to.
	Window *Window
}

// Info describes a device.
type Info struct {
	Name, Driver string
	// API is Vulkan, Metal or Direct3D 12.
	API string
	// Software says that the driver runs on the CPU.
	Software bool
	// Library is the path of wgpu-native.
	Library string
	// MaxSize is the most texels along a side of a texture.
	MaxSize int
}

// Device is an open GPU. Its methods are goroutine-safe, but those that wait for
// the GPU goroutine must not be called from a frame's done function.
type Device struct {
	thread *jobs.Thread
	// driver takes the new contexts. It is nil once the device is closed.
	driver *driver
	info   Info
	limits frame.Limits

	mu       sync.Mutex
	contexts int
}

// FindLibrary says why no device could be opened for lack of the library, or returns nil.
func FindLibrary() error {
	_, err := wgpu.Load()
	return err
}

// Open loads the library if need be, and opens a device.
func Open(options Options) (*Device, error) {
	library, err := wgpu.Load()
	if err != nil {
		return nil, fmt.Errorf("gpu: %w", err)
	}
	d := &Device{thread: jobs.NewThread("gpu")}
	err = d.thread.Do("open device", func() (err error) {
		if d.driver, err = openDriver(options); err != nil {
			return err
		}
		d.info, d.limits = describe(d.driver.adapter, library), d.driver.limits
		return nil
	})
	if err != nil {
		d.thread.Close()
		return nil, fmt.Errorf("gpu: %w", err)
	}
	return d, nil
}

// Info describes the device.
func (d *Device) Info() Info { return d.info }

// Limits returns what the device can hold.
func (d *Device) Limits() frame.Limits { return d.limits }

// LiveObjects counts the GPU objects of the newest driver, cached ones included. It is
// zero for a device that has just been opened, and for a closed one.
func (d *Device) LiveObjects() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.driver == nil {
		return 0
	}
	count := make(chan int)
	d.thread.Post(func() { count <- d.driver.liveObjects() })
	return <-count
}

// Close releases the device and ends its goroutine, and reports any GPU object
// that was leaked. While contexts are open it fails and changes nothing.
// Closing a closed device does nothing.
func (d *Device) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.driver == nil {
		return nil
	}
	if d.contexts > 0 {
		return fmt.Errorf("gpu: the device still serves %d engines: close them first", d.contexts)
	}
	err := d.thread.Do("close device", func() error { return d.driver.free(d.driver.close) })
	d.thread.Close()
	d.driver = nil
	if err != nil {
		return fmt.Errorf("gpu: %w", err)
	}
	return nil
}
