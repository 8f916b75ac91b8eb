package wire

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
)

// scene is what an encoder and its decoders all remember.
type scene struct {
	columns  []*column
	sections []section

	head        head
	cameraOrder []ecs.Entity
	plan        *arbiter.Plan
	materials   map[arbiter.ID]*arbiter.Material
	materialsV2 map[arbiter.ID]materialV2
	shaders     map[arbiter.ID]arbiter.Shader
	extensions  []mirroredExtension
	// These hold the scene's time at which each mesh, and each buffer, last came whole.
	meshesSent, buffersSent map[arbiter.ID]float64

	// written names the buffers that a shader can write to, for each that has any.
	written  map[arbiter.ID][]string
	evolving []arbiter.ID
}

// head starts every frame.
type head struct {
	Clock         arbiter.Clock
	IndexLimit    int
	Width, Height int
	Again         bool
	Captures      []arbiter.Request
}

// section is a part of a frame, which starts with its number. It is left out if write adds nothing.
type section struct {
	write func(*writer, *arbiter.Batch)
	read  func(*reader, *arbiter.Batch)
}

// firstColumn leaves room for more sections of other kinds.
const firstColumn = 32

func newScene() *scene {
	s := &scene{
		columns: newColumns(), materials: map[arbiter.ID]*arbiter.Material{}, materialsV2: map[arbiter.ID]materialV2{},
		shaders: map[arbiter.ID]arbiter.Shader{}, meshesSent: map[arbiter.ID]float64{}, buffersSent: map[arbiter.ID]float64{},
		written: map[arbiter.ID][]string{},
	}
	s.sections = []section{
		0: {s.writeCameras, func(r *reader, _ *arbiter.Batch) { read(r, &s.cameraOrder) }},
		1: {writePlan, func(r *reader, b *arbiter.Batch) { read(r, &b.Plan) }},
		2: {s.writeInlineAssets, func(r *reader, b *arbiter.Batch) { read(r, &b.Assets) }},
		3: {s.writeLargeAssets, readLargeAssets},
		4: {nil, s.readMaterialsV2},
		5: {func(w *writer, b *arbiter.Batch) { writeSome(w, b.BrokenSkins) }, func(r *reader, b *arbiter.Batch) { read(r, &b.BrokenSkins) }},
		6: {s.writeDeclarations, s.readDeclarations},
		7: {s.writeExtensions, s.readExtensions},
		8: {s.writeMaterials, s.readMaterials},

		firstColumn - 1: {},
	}
	for _, c := range s.columns {
		s.sections = append(s.sections, section{c.write, c.read})
	}
	return s
}

func writeSome[T any](w *writer, list []T) {
	if len(list) > 0 {
		write(w, &list)
	}
}

func (s *scene) writeCameras(w *writer, b *arbiter.Batch) {
	if !slices.Equal(s.cameraOrder, b.CameraOrder) {
		s.cameraOrder = slices.Clone(b.CameraOrder)
		write(w, &s.cameraOrder)
	}
}

func writePlan(w *writer, b *arbiter.Batch) {
	if b.Plan != nil {
		write(w, &b.Plan)
	}
}

// remember keeps the plan and the assets, once a frame has been written or read.
func (s *scene) remember(b *arbiter.Batch) error {
	a := &b.Assets
	if b.Plan != nil {
		s.plan = b.Plan
	}
	err := s.rememberMaterials(a)
	update(s.shaders, a.ReleasedShaders, a.Shaders, func(m arbiter.Shader) (arbiter.ID, arbiter.Shader) { return m.ID, m })
	update(s.meshesSent, a.ReleasedMeshes, a.Meshes, func(m arbiter.Mesh) (arbiter.ID, float64) { return m.ID, b.Clock.Time })
	update(s.buffersSent, a.ReleasedBuffers, a.Buffers, func(m arbiter.Buffer) (arbiter.ID, float64) { return m.ID, b.Clock.Time })
	s.findEvolving(a)
	return err
}

func update[From, To any](held map[arbiter.ID]To, released []arbiter.ID, changed []From, keep func(From) (arbiter.ID, To)) {
	for _, id := range released {
		delete(held, id)
	}
	for _, from := range changed {
		id, to := keep(from)
		held[id] = to
	}
}

// CropMargin returns that of the frame graph.
func (s *scene) CropMargin() int {
	if s.plan == nil {
		return 0
	}
	return s.plan.CropMargin
}
