// Package resources mirrors a scene's assets, and keeps their objects on the GPU: meshes,
// textures, buffers, the bind groups of materials, and pipelines. A mesh is uploaded when it
// arrives, and the rest when it is first drawn.
package resources

import (
	"image"
	"maps"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

// Assets are indexed by the ids that the arbiter gave them.
type Assets struct {
	gpu     *frame.Builder
	shaders *shader.Library

	// A mesh or a material stays at one address, even while its id is free.
	meshes    []*Mesh
	materials []*Material
	textures  []texture
	programs  []Program
	buffers   []buffer
	// white stands in for a texture that is missing or empty.
	white texture

	// loads wait for [Assets.LoadMeshes].
	loads []arbiter.Mesh
	// failed holds the meshes that cannot be drawn, for a reason worth reporting.
	failed map[arbiter.ID]string
	// BoundsChanged is set when [Drawn] may give another answer than before. The caller clears it.
	BoundsChanged bool
	// Blending counts the materials that blend or are glass, Refracting the glass that is solid or
	// frosted, and Stencilling the passes that use the stencil.
	Blending, Refracting, Stencilling int
	// readers holds, for each target of the frame graph, the materials that read it.
	readers map[string]map[*Material]bool

	// FrameNumber counts from 1. ResourcesReplaced is the last frame in which a texture, a shader or a buffer
	// was replaced, which outdates every bind group.
	FrameNumber, resourcesReplaced uint64
	// texturesChanged is the last frame in which any texel did, or any scalar: either may open a mask.
	texturesChanged uint64

	// mu guards what views make while they run in parallel: GPU textures, linked programs and pipelines.
	mu        sync.Mutex
	pipelines pipelines
}

// New returns an empty set, which adds to the builder's frames.
func New(gpu *frame.Builder, shaders *shader.Library) *Assets {
	return &Assets{
		gpu: gpu, shaders: shaders, programs: []Program{{}}, pipelines: newPipelines(gpu),
		failed: map[arbiter.ID]string{}, readers: map[string]map[*Material]bool{},
		white: texture{image: &image.NRGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}},
	}
}

// Apply starts a frame with a batch's changes. New meshes wait for [Assets.LoadMeshes].
func (a *Assets) Apply(changes *arbiter.Assets, hooks []MeshHooks, r *report.Report) {
	a.FrameNumber++
	for _, id := range changes.ReleasedMeshes {
		a.releaseMesh(a.Mesh(id))
	}
	for _, id := range changes.ReleasedMaterials {
		a.releaseMaterial(a.Material(id))
	}
	for _, id := range changes.ReleasedTextures {
		arrays.At(&a.textures, id).replace(nil, a.gpu)
	}
	for _, id := range changes.ReleasedShaders {
		a.replaceProgram(id, Program{})
	}
	for _, id := range changes.ReleasedBuffers {
		a.applyBuffer(arbiter.Buffer{ID: id})
	}

	// An empty texture counts as none, which takes another shader. A shader may turn a material into glass.
	traitsChanged := a.applyTextures(changes.Textures, r)
	if len(changes.Textures) > 0 {
		a.texturesChanged = a.FrameNumber
	}
	for _, s := range changes.Shaders {
		traitsChanged = traitsChanged || arrays.At(&a.programs, s.ID).source != nil
		a.replaceProgram(s.ID, NewProgram(s.Name, s.Source))
		a.resourcesReplaced = a.FrameNumber
	}
	for _, b := range changes.Buffers {
		a.applyBuffer(b)
	}
	a.gpu.Expect(len(changes.Materials) * 17 / 16) // The rest is for the frame's other objects.
	for _, m := range changes.Materials {
		a.applyMaterial(m)
	}
	for i := range changes.MaterialEdits {
		a.editMaterial(&changes.MaterialEdits[i])
	}
	if traitsChanged {
		a.updateAllTraits()
	}
	a.loads = append(a.loads, changes.Meshes...)
	for i := range changes.MeshEdits {
		a.editMesh(&changes.MeshEdits[i], hooks)
	}
}

// EndFrame releases the pipelines that are of no more use, and reports the meshes that cannot be drawn.
func (a *Assets) EndFrame(r *report.Report) {
	a.pipelines.trim()
	if len(a.failed) > 0 {
		for _, message := range slices.Sorted(maps.Values(a.failed)) {
			r.Once(message)
		}
	}
}

// buffer is a user's buffer. Its id is 0 if it is empty or too large.
type buffer struct {
	id   frame.ID
	size int
	// changed is the last frame in which the scene gave it bytes.
	changed uint64
}

func (a *Assets) applyBuffer(from arbiter.Buffer) {
	b := arrays.At(&a.buffers, from.ID)
	if b.changed = a.FrameNumber; b.size != len(from.Bytes) {
		a.resourcesReplaced = a.FrameNumber
		a.gpu.Release(&b.id)
		if b.size = len(from.Bytes); b.size > 0 && uint64(b.size) <= a.gpu.Limits.StorageSize {
			b.id = a.gpu.NewBuffer("buffer", frame.StorageBuffer, b.size)
		}
	}
	if b.id != 0 {
		a.gpu.Write(b.id, 0, from.Bytes)
	}
}

// Buffer returns a user's buffer on the GPU, or zero.
func (a *Assets) Buffer(id arbiter.ID) frame.ID {
	if int(id) >= len(a.buffers) {
		return 0
	}
	return a.buffers[id].id
}
