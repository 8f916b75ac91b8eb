package gpu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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

func adapterCalled(instance wgpu.Instance, wanted string) (wgpu.Adapter, error) {
	adapters := instance.Adapters()
	chosen, err := strconv.Atoi(wanted)
	// A model number, such as 4090, is part of a name.
	if err != nil || chosen < 0 || chosen >= max(len(adapters), 16) {
		chosen = slices.IndexFunc(adapters, func(a wgpu.Adapter) bool {
			return strings.Contains(strings.ToLower(a.Describe().Name), strings.ToLower(wanted))
		})
	}
	var others []string
	for i, a := range adapters {
		if i != chosen {
			others = append(others, fmt.Sprintf("%d (%s)", i, a.Describe().Name))
			a.Release()
		}
	}
	if len(others) == len(adapters) {
		return 0, fmt.Errorf("there is no GPU %q; this machine has %d: %s", wanted, len(others), strings.Join(others, ", "))
	}
	return adapters[chosen], nil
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
