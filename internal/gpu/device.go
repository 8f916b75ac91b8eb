// Package gpu executes frames. A [Device] owns the one goroutine that calls the
// GPU, and the caches that its engines share. Each engine has a [Context],
// which maps the IDs in its frames to GPU objects.
//
// The library aborts the process on some kinds of invalid use, so this package
// checks for those itself and leaves the rest to the library's validation.
// Either way, a fault in a frame comes back as an error.
package gpu

import (
	"fmt"
	"sync"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/lookup"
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
	crew   crew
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
	d.crew = newCrew()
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

// Close releases the device and ends its goroutines, and reports any GPU object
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
	d.crew.close()
	d.driver = nil
	if err != nil {
		return fmt.Errorf("gpu: %w", err)
	}
	return nil
}

func findAdapter(instance wgpu.Instance, options Options) (wgpu.Adapter, error) {
	if options.Adapter != "" && !options.Software {
		return adapterCalled(instance, options.Adapter)
	}
	wanted := wgpu.RequestAdapterOptions{PowerPreference: wgpu.PowerPreferenceHighPerformance, ForceFallbackAdapter: choose[wgpu.Bool](options.Software, 1, 0)}
	// With no driver at all, asking for a surface aborts.
	if options.Window != nil && hasAdapters(instance) {
		surface, err := options.Window.surfaceOn(instance)
		if err != nil {
			return 0, err
		}
		defer surface.Release()
		wanted.CompatibleSurface = surface
	}
	adapter, err := instance.RequestAdapter(&wanted)
	if err != nil {
		// The library's own message only lists the backends that it tried.
		return 0, fmt.Errorf("no %s was found: install your GPU's driver, or one that runs on the CPU "+
			"(on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)",
			choose(options.Software, "software adapter", "adapter for Vulkan, Metal or Direct3D 12")+
				choose(options.Window != nil, " that can present to the window", ""))
	}
	return adapter, nil
}

func hasAdapters(instance wgpu.Instance) bool {
	adapters := instance.Adapters()
	for _, adapter := range adapters {
		adapter.Release()
	}
	return len(adapters) > 0
}

func adapterCalled(instance wgpu.Instance, wanted string) (found wgpu.Adapter, _ error) {
	adapters := instance.Adapters()
	var names []string
	for _, a := range adapters {
		names = append(names, a.Describe().Name)
	}
	chosen, err := lookup.Device("GPU", names, wanted)
	for i, a := range adapters {
		if i == chosen && err == nil {
			found = a
		} else {
			a.Release()
		}
	}
	return found, err
}

// Adapters describes them all, in the order of their numbers.
func Adapters() (all []Info, err error) {
	library, err := wgpu.Load()
	if err != nil {
		return nil, fmt.Errorf("gpu: %w", err)
	}
	instance := wgpu.CreateInstance()
	defer instance.Release()
	for _, adapter := range instance.Adapters() {
		all = append(all, describe(adapter, library))
		adapter.Release()
	}
	return all, nil
}

func describe(adapter wgpu.Adapter, library string) Info {
	d := adapter.Describe()
	apis := map[wgpu.BackendType]string{
		wgpu.BackendTypeVulkan: "Vulkan", wgpu.BackendTypeMetal: "Metal", wgpu.BackendTypeD3D12: "Direct3D 12",
	}
	return Info{
		Name: d.Name, Driver: d.Driver, API: apis[d.Backend], Software: d.Type == wgpu.AdapterTypeCPU,
		Library: library, MaxSize: int(adapter.Limits().MaxTextureDimension2D),
	}
}
