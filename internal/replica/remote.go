package replica

import (
	"github.com/diorama3d/diorama/backend"
	"github.com/go-gl/mathgl/mgl64"
)

// Remote draws an engine's frames on other machines. A wall's master puts one in its engine's options.
type Remote struct {
	// Send is called before the engine's own backend builds the frame, and may set the
	// request's Room. Wait is called after, and adds what the other machines drew.
	Send func(*backend.Request) (wait func(*Outcome))
	// Surround is for the [arbiter.EnginePort].
	Surround func(mgl64.Vec3) (mgl64.Vec2, bool)
}
