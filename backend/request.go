package backend

import (
	"context"
	"image"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/passes"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
)

const (
	// PictureTag marks the read of the whole picture. Capture i has the tag i+1.
	PictureTag = passes.PictureTag
	// BufferTag is added to a buffer's id to mark a read by [Backend.ReadBuffers].
	BufferTag = 1 << 32
)

// Request asks for one frame.
type Request struct {
	// Batch is used up by being applied: the backend may keep its memory, and leave other memory in its place.
	Batch *arbiter.Batch
	// Applied, if not nil, is called once the batch is no longer needed.
	Applied func()
	// Extensions must include those that the batch names.
	Extensions []extension.Extension
	// Width and Height are the picture's, in pixels, and zero while it cannot be seen.
	Width, Height int
	// Crop, if not empty, is the only part of it that is wanted.
	Crop image.Rectangle
	// Again says that the last frame showed the same moment, and ran its compute steps.
	Again bool
	// Piece says that other machines draw the rest, so captures too are of the crop alone.
	Piece bool
	// Room is nil unless the picture is on screens around a viewer.
	Room *camera.Room
	// Windows holds the sizes of the other windows that are open.
	Windows map[string]image.Point
	// Read asks for the finished picture, or its crop, under [PictureTag].
	Read bool
	// Still has the systems wait for what they are loading, until Context ends.
	Still   bool
	Context context.Context
	// Redraw, if not nil, asks for another frame. Any goroutine may call it, until Close returns.
	Redraw func()
}

// Output is a built frame, with the memory that it points into. It can be used
// again once the GPU has finished it.
type Output struct {
	Frame frame.Frame
	// Feedback lacks only the captures' images.
	Feedback arbiter.Feedback
	// Warnings say what was changed to fit the device, or is probably a mistake.
	Warnings []string
	Counts   Counts
	Times    Times
	// Picture is where the GPU has the picture, or its crop, until the next frame. It has
	// no texture if that was not drawn, and never a To.
	Picture frame.Pane
	// Settled says that the frame is a still, and was not cut short by its context.
	Settled bool
	// Animated says that one of its shaders reads the time.
	Animated bool

	records []shader.Record
	views   views.Memory
}

// Counts are how much a frame holds.
type Counts struct {
	// Drawn counts an entity once for each view that draws it.
	Drawn, DrawCalls, Triangles, Points int
	// Records is the number of entities whose place or tint was uploaded.
	Records                              int
	UploadedBytes, GPUBytes, TargetBytes int
}

// Times are how long each stage of a frame took.
type Times struct{ Apply, Transforms, Bounds, Systems, Cull, Commands time.Duration }
