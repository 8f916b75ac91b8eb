package arbiter

import (
	"context"
	"sync/atomic"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// Port is where a scene and its engine meet. The scene keeps it as a resource of
// its world, which keeps all this out of the public API. Except where noted, it
// belongs to the goroutine that updates the scene.
type Port struct {
	// The scene writes these.
	Clock Clock
	// Plan is replaced, never changed.
	Plan *plan.Plan
	// SwitchedOn changes only with Plan. SwitchedOnce is for the next batch.
	SwitchedOn, SwitchedOnce []string
	// Cameras are the entities with a Camera, oldest first.
	Cameras []ecs.Entity
	// Redraw asks for the next batch, even an empty one.
	Redraw bool
	// Captures are waiting for the next batch.
	Captures []Request
	// Extensions only grows.
	Extensions []Extension
	// Restless is true while some system wants every update.
	Restless bool
	// Receive takes each frame's feedback, in order.
	Receive func(Feedback)
	// Detach tells the scene that no more feedback will come.
	Detach func()
	// Refresh brings what each update ends by drawing, such as labels, up to date for a
	// picture that is taken without one.
	Refresh func()

	// Density is the pixels to a point of the main window's display, or zero. That window writes it.
	Density float64

	// The engine writes these.
	Jobs          *jobs.Pool
	Width, Height int
	// Context is that of the engine's call during an update, and nil otherwise.
	Context context.Context
	// Live is true while the engine runs in real time.
	Live bool
	// Again says that the next batch is for another part of the last one's picture.
	Again bool
	// Explain is nil without an engine.
	Explain func(ecs.Entity) []Verdict
	// Picker waits until the last frame committed has been built. What it returns is
	// good until the next commit. It is nil without an engine.
	Picker func() Picker
	// Surround is nil unless the picture is on screens around a viewer. It gives the pixel at
	// which a point of the camera's space is seen, if any screen shows it.
	Surround func(mgl64.Vec3) (mgl64.Vec2, bool)
	// Attached is true while an engine has the scene. Any goroutine may use it.
	Attached atomic.Bool

	wake     chan struct{}
	outdated atomic.Bool
}

// NewPort returns a port with nothing attached.
func NewPort() *Port { return &Port{wake: make(chan struct{}, 1)} }

// Wake ends the engine's sleep, now or when it next sleeps. Any goroutine may call it.
func (p *Port) Wake() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// Woken receives once after any number of calls to Wake.
func (p *Port) Woken() <-chan struct{} { return p.wake }

// Outdate is Redraw for any goroutine.
func (p *Port) Outdate() {
	p.outdated.Store(true)
	p.Wake()
}
