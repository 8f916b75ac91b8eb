package diorama

import (
	"time"

	"github.com/diorama3d/diorama/ecs"
)

// Stats describe one finished frame. While a scene has an engine, its systems find the
// latest as a resource of its world: ecs.Resource[diorama.Stats].
type Stats struct {
	// Frame is the number of the scene's update that the frame shows.
	Frame uint64
	// Finished is when the GPU finished it or, without a GPU, when it was built.
	Finished time.Time

	// Entities is the number in the scene, and Changes the number of components
	// that were added, changed or removed.
	Entities, Changes int
	// Drawn counts an entity, or each of its instances, once for each view that draws it.
	Drawn, DrawCalls, Triangles, Points int
	// Simplified are those of Drawn that had fewer triangles than their meshes. Two more counts are
	// of what was not drawn: Hidden was behind other things, and KeptCasters were in a shadow map already.
	Simplified, Hidden, KeptCasters int
	// Resampled counts the objects, or parts of them, that were drawn again for a second sample.
	// They add to DrawCalls and Triangles, but not to Drawn.
	Resampled     int
	UploadedBytes int
	// GPUBytes is the memory of the engine's buffers and textures, by their sizes. TargetBytes
	// is the part that the picture and the frame graph's targets take.
	GPUBytes, TargetBytes int

	Times StageTimes
}

// StageTimes are the wall times of a frame's stages, in order. The stages of
// different frames overlap, so the sum may exceed the time between frames.
type StageTimes struct {
	// Update runs the scene's systems, and Commit collects what changed.
	Update, Commit time.Duration
	// Apply takes the changes into the backend, meshes included.
	Apply              time.Duration
	Transforms, Bounds time.Duration
	// Extensions runs their backend systems.
	Extensions time.Duration
	Cull       time.Duration
	// Commands sorts what is seen into draws, and prepares its upload.
	Commands time.Duration
	// Encode hands the frame to the driver. It leaves out the GPU's own time.
	Encode time.Duration
	// Wait is for the GPU to finish, and for the display. If it is most of a frame, those set the pace.
	Wait time.Duration
}

// Problem is something that the scene asks for and its picture lacks, such as an
// entity with a NaN in its transform, or a mesh that did not load.
type Problem struct {
	// Entity is at fault, or zero if no one entity is.
	Entity  ecs.Entity
	Message string
}

// Error returns the message.
func (p Problem) Error() string { return p.Message }
