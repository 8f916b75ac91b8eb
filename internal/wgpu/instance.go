package wgpu

import (
	"errors"
	"unsafe"
)

// Instance is the root of a set of adapters and surfaces.
type Instance uintptr

// CreateInstance creates an instance without the GL backend, which aborts when
// adapters are requested concurrently. Any flag turns off the default one, with which each device
// compiles shaders to check indirect draws. There are none of those.
func CreateInstance() Instance {
	extras := instanceExtras{chain: chainedStruct{sType: STypeInstanceExtras}, backends: instanceBackendPrimary, flags: instanceFlagDiscardHalLabels}
	desc := instanceDescriptor{nextInChain: &extras.chain}
	return Instance(lib.CreateInstance.call(uintptr(unsafe.Pointer(&desc))))
}

// RequestAdapter returns the adapter that suits options best.
func (i Instance) RequestAdapter(options *RequestAdapterOptions) (Adapter, error) {
	var r reply
	lib.InstanceRequestAdapter(i, options, r.via(lib.afterTwo))
	if requestAdapterStatus(r.first) != requestAdapterStatusSuccess {
		return 0, errors.New(r.message)
	}
	return Adapter(r.second), nil
}

// Adapters returns every adapter. Each must be released.
func (i Instance) Adapters() []Adapter {
	adapters := make([]Adapter, lib.InstanceEnumerateAdapters.call(uintptr(i), 0, 0))
	if len(adapters) > 0 {
		lib.InstanceEnumerateAdapters.call(uintptr(i), 0, uintptr(unsafe.Pointer(&adapters[0])))
	}
	return adapters
}

// LiveObjects counts the handles of this instance that have not been released.
func (i Instance) LiveObjects() int {
	var report globalReport
	lib.GenerateReport.call(uintptr(i), uintptr(unsafe.Pointer(&report)))
	live := report.surfaces.numKeptFromUser
	for _, registry := range report.hub {
		live += registry.numKeptFromUser
	}
	return live
}

// Release gives up the handle.
func (i Instance) Release() { lib.InstanceRelease.call(uintptr(i)) }

// Adapter is a GPU, or a driver that stands in for one.
type Adapter uintptr

// AdapterDescription is what an adapter says of itself.
type AdapterDescription struct {
	Name, Driver string
	Backend      BackendType
	Type         AdapterType
}

// Describe returns the adapter's description.
func (a Adapter) Describe() AdapterDescription {
	var info adapterInfo
	lib.AdapterGetInfo.call(uintptr(a), uintptr(unsafe.Pointer(&info)))
	defer lib.AdapterInfoFreeMembers(info)
	return AdapterDescription{
		Name:    info.device.String(),
		Driver:  info.description.String(),
		Backend: info.backendType,
		Type:    info.adapterType,
	}
}

// Limits returns the most that a device of this adapter may ask for.
func (a Adapter) Limits() Limits {
	var limits Limits
	lib.AdapterGetLimits.call(uintptr(a), uintptr(unsafe.Pointer(&limits)))
	return limits
}

// Has reports whether the adapter offers a feature.
func (a Adapter) Has(feature FeatureName) bool {
	return uint32(lib.AdapterHasFeature.call(uintptr(a), uintptr(feature))) != 0
}

// RequestDevice opens a device with the given limits and features.
func (a Adapter) RequestDevice(limits *Limits, features ...FeatureName) (*Device, error) {
	d := new(Device)
	desc := deviceDescriptor{
		requiredFeatureCount:        len(features),
		requiredFeatures:            unsafe.SliceData(features),
		requiredLimits:              limits,
		deviceLostCallbackInfo:      d.fault.via(lib.afterTwo),
		uncapturedErrorCallbackInfo: uncapturedErrorCallbackInfo{callback: lib.afterTwo, userdata1: &d.fault},
	}
	var r reply
	lib.AdapterRequestDevice(a, &desc, r.via(lib.afterTwo))
	if requestDeviceStatus(r.first) != requestDeviceStatusSuccess {
		return nil, errors.New(r.message)
	}
	d.handle = r.second
	d.queue = lib.DeviceGetQueue.call(d.handle)
	return d, nil
}

// Release gives up the handle.
func (a Adapter) Release() { lib.AdapterRelease.call(uintptr(a)) }
