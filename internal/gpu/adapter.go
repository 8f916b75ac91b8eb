package gpu

import (
	"fmt"

	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/diorama3d/diorama/internal/wgpu"
)

func findAdapter(instance wgpu.Instance, options Options) (wgpu.Adapter, error) {
	if options.Adapter != "" && !options.Software {
		return adapterCalled(instance, options.Adapter)
	}
	wanted := wgpu.RequestAdapterOptions{PowerPreference: wgpu.PowerPreferenceHighPerformance, ForceFallbackAdapter: wgpu.BoolOf(options.Software)}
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
