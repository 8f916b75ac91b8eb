package arbiter

import (
	"context"
	"image"
	"sync/atomic"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// Ports are where a scene and its engine meet: [Inside] finds a scene's. The two ports
// belong to the goroutine that updates the scene, and the rest to any.
type Ports struct {
	Scene  ScenePort
	Engine EnginePort
	*Waker
	// Attached is true while an engine has the scene.
	Attached atomic.Bool
}

// ScenePort is what a scene tells its engine. Only the scene writes it, but for the requests.
type ScenePort struct {
	World    *ecs.World
	Listener Listener
	Clock    Clock
	// Plan is replaced, never changed, and SwitchedOn changes only with it.
	Plan       *plan.Plan
	SwitchedOn map[string]bool
	// Cameras returns the entities with a Camera, oldest first.
	Cameras func() []ecs.Entity
	// Extensions only grows.
	Extensions []Extension
	// Active is true while time alone can change the scene.
	Active bool

	// These wait for the next batch. The engine removes those that it sends.
	SwitchedOnce []string
	Captures     []Request
}

// Listener is the scene, as its engine calls it.
type Listener interface {
	// Ask adds a request to the next batch, and has its answer passed to a function.
	Ask(Request, func(Capture, error))
	// Receive takes each frame's feedback, in order.
	Receive(Feedback)
	// Refresh redraws labels and the like, for a picture that is taken without an update.
	Refresh()
	// Detach says that no more feedback will come.
	Detach()
}

// EnginePort is what an engine tells its scene. Only the engine writes it, and it is zero without one.
type EnginePort struct {
	Jobs          *jobs.Pool
	Width, Height int
	// Windows holds the sizes of the other windows that are open.
	Windows map[string]image.Point
	// Context is that of the engine's call during an update, and nil otherwise.
	Context context.Context
	// Live is true while the engine runs in real time.
	Live    bool
	Backend Inspector
	// Drawn is the number of the last update that was given to the Backend.
	Drawn uint64
	// Sync gives the Backend the changes so far, while there is a Context.
	Sync func()
	// Surround is nil unless the picture is on screens around a viewer. It gives the pixel at
	// which a point of the camera's space is seen, if any screen shows it.
	Surround func(mgl64.Vec3) (mgl64.Vec2, bool)
}

// Inspector answers questions about the last frame committed, once it has been built.
type Inspector interface {
	Explain(ecs.Entity) []Verdict
	// Picker returns one that is good until the next commit.
	Picker() Picker
}

// Waker lets any goroutine wake a sleeping engine, or ask it for a frame.
type Waker struct {
	wake     chan struct{}
	outdated atomic.Bool
}

// NewWaker returns one that has not been woken.
func NewWaker() *Waker { return &Waker{wake: make(chan struct{}, 1)} }

// Wake ends the engine's sleep, now or when it next sleeps.
func (w *Waker) Wake() { parallel.Signal(w.wake) }

// Woken receives once after any number of calls to Wake.
func (w *Waker) Woken() <-chan struct{} { return w.wake }

// Outdate asks for the next batch, even an empty one. It does not wake the engine.
func (w *Waker) Outdate() { w.outdated.Store(true) }

// Private gives a public struct a value that is no part of its API. The struct embeds it under
// an unexported alias, and the engine's other packages reach the value with [Inside].
type Private[T any] struct{ value T }

func (p *Private[T]) private() *Private[T] { return p } //nolint:unused // Inside calls it

// Inside returns the value of the Private that a struct embeds.
func Inside[T any](owner interface{ private() *Private[T] }) *T { return &owner.private().value }

// EngineOnly keeps users from implementing an interface that embeds it, which can therefore
// grow. The engine's types embed it too, and leave it nil.
type EngineOnly interface{ engineOnly() }
