package diorama

import "github.com/diorama3d/diorama/arbiter"

// offerPicking lets the scene question the backend until the engine closes.
func (e *Engine) offerPicking() {
	picker := e.pipeline.settled().NewPicker(e.scene.World().Alive)
	e.port.Picker = func() arbiter.Picker {
		e.pipeline.settled()
		return picker
	}
	e.onClose(func() { e.port.Picker = nil })
}
