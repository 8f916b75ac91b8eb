package app

import "github.com/diorama3d/diorama"

type opened struct {
	device *diorama.Device
	err    error
}

// OpenEarly starts to open the GPU for [Flags.Show], so that a program which saves pictures
// can read its files meanwhile. Show reports any error. Call release at the end, which closes
// the device if Show did not get to it. For a window or a wall it does nothing.
func (f *Flags) OpenEarly() (release func()) {
	if !f.saves() || f.Wall != "" || f.early != nil {
		return func() {}
	}
	early, options := make(chan opened, 1), f.deviceOptions(nil)
	go func() {
		defer close(early)
		device, err := diorama.OpenDevice(options)
		early <- opened{device, err}
	}()
	f.early = early
	return func() {
		if unused := <-early; unused.device != nil {
			_ = unused.device.Close() // It has made nothing to leak.
		}
	}
}

func (f *Flags) deviceOptions(surface *diorama.Surface) *diorama.DeviceOptions {
	return &diorama.DeviceOptions{Software: f.Software, GPU: f.GPU, Surface: surface}
}

func (f *Flags) openDevice(surface *diorama.Surface) (*diorama.Device, error) {
	if f.early != nil && surface == nil {
		if first, ok := <-f.early; ok {
			return first.device, first.err
		}
	}
	return diorama.OpenDevice(f.deviceOptions(surface))
}
