package wire

import (
	"maps"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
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

	// writers is the source of the shaders that can write to a buffer.
	writers  string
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

// Evolving lists the buffers that a shader may have written to, so that only a GPU which has
// run every frame knows what they hold. The list must not be changed.
func (s *scene) Evolving() []arbiter.ID { return s.evolving }

// findEvolving keeps a buffer listed until it is released, since it outlasts the shader that wrote to it.
func (s *scene) findEvolving(a *arbiter.Assets) {
	for _, id := range a.ReleasedBuffers {
		if at, listed := slices.BinarySearch(s.evolving, id); listed {
			s.evolving = slices.Concat(s.evolving[:at], s.evolving[at+1:])
		}
	}
	changed := func(yield func(*arbiter.Material) bool) {
		for i := 0; i < len(a.Materials) && yield(&a.Materials[i]); i++ {
		}
	}
	if len(a.Shaders)+len(a.ReleasedShaders) > 0 {
		var writers strings.Builder
		for _, shader := range s.shaders {
			if strings.Contains(shader.Source, "read_write") {
				writers.WriteString(shader.Source)
			}
		}
		s.writers, changed = writers.String(), maps.Values(s.materials)
	}
	if s.writers == "" {
		return
	}
	for m := range changed {
		for p := range m.AllParams() {
			if at, listed := slices.BinarySearch(s.evolving, p.Buffer); p.Buffer != 0 && !listed && strings.Contains(s.writers, p.Name) {
				s.evolving = slices.Insert(slices.Clip(s.evolving), at, p.Buffer)
			}
		}
	}
}

// Keeps reports whether the frame graph keeps a target from frame to frame, which no snapshot holds.
func (s *scene) Keeps() bool {
	return s.plan != nil && slices.ContainsFunc(s.plan.Targets, func(t plan.TargetOptions) bool { return t.Keep })
}

// KeepsState reports whether the GPU holds anything that depends on its having run every frame.
func (s *scene) KeepsState() bool { return s.Keeps() || len(s.Evolving()) > 0 }
