package extension

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// Extension is a set of mirrored components and the system that reads them.
type Extension struct {
	// Name is stable, and unique in a scene. An import path makes a good one.
	Name string
	// Version changes when the components' types do.
	Version    int
	Components []Component
	// NewSystem is called once for each engine that draws the scene.
	NewSystem func() System
	// OnReply receives what the system passed to [Frame.Reply], on the
	// application's goroutine, before a later update. It may be nil.
	OnReply func(data []byte)
	// Serve answers the system's [Fetch]. It runs beside the application, wherever the
	// backend is, on any number of goroutines. A request must always get the same
	// answer, which nobody changes afterwards. It may be nil.
	Serve Fetch
	// Raycast lets the scene's picks hit the entities whose Views the system asked for.
	// It runs on the scene's goroutine, and may be nil.
	Raycast func(ecs.Entity, Ray) (Hit, bool)
}

// Fetch asks the application for data that is too large to mirror, and waits for it.
type Fetch func(ctx context.Context, request []byte) ([]byte, error)

// Ray is the points Origin + t×Direction in an entity's space, for t from 0 to Reach.
type Ray struct {
	Origin, Direction mgl64.Vec3
	Reach             float64
}

// Hit is the least t at which a [Ray] meets a surface, and its normal in the same space.
type Hit struct {
	T      float64
	Normal mgl64.Vec3
}

// Component is a mirrored type of component. Make one with [Mirror].
type Component arbiter.Declared

// Mirror declares that components of type T cross to the backend, under a name
// that is stable and unique within the extension. It panics unless T is made of
// numbers and booleans alone.
func Mirror[T any](name string) Component {
	return Component(arbiter.Declare(arbiter.Mirror[T](name)))
}

// System runs once a frame, after world transforms and bounds are up to date
// and before views are built; for a picture drawn in tiles, once a tile. Different
// extensions' systems run in parallel. An error stops the engine, unless it is that of the
// frame's Context; misuse, such as naming a released resource, panics and does so too.
// The frame, and the slices that it returns, are valid only during the call.
type System func(Frame) error

// Frame is what a system sees of one frame, and how it adds to it. Only the engine
// implements it. The methods that add to it are for one goroutine at a time.
//
// The GPU does all of a frame's writes, then its dispatches in order, and then the
// steps of the frame graph.
type Frame interface {
	arbiter.EngineOnly

	// Time returns the seconds since the scene began.
	Time() float64
	// WorldMatrix returns the matrix from a living entity's space to the world's.
	WorldMatrix(ecs.Entity) mgl64.Mat4
	// Views lists the frame's views that would draw a living entity, wherever it is:
	// those that its material, its layers and its level of detail suit. There are none
	// if it is hidden or has no Drawable.
	Views(ecs.Entity) []View
	// MaterialVersion returns a number that is new whenever an entity's material changes, or a
	// texture or a buffer among its parameters does. It is zero if the entity has no Drawable.
	MaterialVersion(ecs.Entity) uint64
	// Jobs returns the pool on which the system may split its work.
	Jobs() *jobs.Pool
	// Background starts a job on that pool which may outlast the frame. Its end has a
	// frame drawn, and closing the engine cancels it and waits.
	Background(name string, priority int, body func(context.Context, Fetch) error) *jobs.Job
	// Fetch holds up the frame, and so is for what it cannot do without.
	Fetch(request []byte) ([]byte, error)
	// Still reports whether the frame must show everything, as a saved picture must. The
	// system should then wait for its jobs, until Context ends. In a window it should not.
	Still() bool
	Context() context.Context
	// Redraw asks for another frame, even if the scene does not change.
	Redraw()

	// NewBuffer returns a buffer of zeros, if the GPU can hold it. The size is in
	// bytes, a multiple of four.
	NewBuffer(size int) (Buffer, error)
	// NewTexture returns a texture of zeros, if the GPU can hold it.
	NewTexture(TextureOptions) (Texture, error)
	// NewMesh returns a mesh, if the geometry is valid. It must not be changed afterwards.
	NewMesh(asset.Geometry) (Mesh, error)
	// Release frees something after this frame. All else lasts as long as the engine.
	Release(Handle)
	// WriteBuffer copies data into a buffer. Offset and length are multiples of four.
	WriteBuffer(to Buffer, offset int, data []byte)
	// WriteTexture puts rows of texels, from the top, over a whole layer. They must not
	// be changed afterwards.
	WriteTexture(to Layer, texels []byte)
	// Dispatch runs a compute shader, and Draw adds a draw to a view, in this frame alone.
	Dispatch(Dispatch)
	Draw(Draw)

	// Reply sends a copy of data to the extension's OnReply.
	Reply(data []byte)
	// Problem says what the scene asks for, of an entity or of none, and this frame lacks.
	Problem(e ecs.Entity, message string)
}

// source is the rest of what the engine's Frame offers.
type source interface {
	Columns() ([]Component, []arbiter.RawColumn)
}

// Delta is what happened to one type of component in one frame. Apply Removed
// first; it may name entities that were never in Entities. A system's first
// frame lists everything.
type Delta[T any] struct {
	Removed []ecs.Entity
	// Entities had their component added or changed, to Values.
	Entities []ecs.Entity
	Values   []T
}

// Changes returns the frame's changes to T. It panics if T is not among the
// extension's components.
func Changes[T any](f Frame) Delta[T] {
	components, columns := f.(source).Columns()
	for _, declared := range components {
		component := arbiter.Declared(declared).Open()
		if mirrored, ok := component.(arbiter.Mirrored[T]); ok {
			at := slices.IndexFunc(columns, func(c arbiter.RawColumn) bool { return c.Name == component.Name() })
			if at < 0 { // The recording is older than this component.
				return Delta[T]{}
			}
			column := &columns[at]
			return Delta[T]{column.Removed, column.Entities, mirrored.Values(column)}
		}
	}
	panic(fmt.Sprintf("extension: %v is not mirrored; add it to the extension's Components", reflect.TypeFor[T]()))
}
