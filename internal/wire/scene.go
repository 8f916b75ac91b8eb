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
	*columns
	sections []section

	head        head
	cameraOrder []ecs.Entity
	plan        *arbiter.Plan
	materials   map[arbiter.ID]arbiter.Material
	shaders     map[arbiter.ID]arbiter.Shader
	extensions  []mirroredExtension
	// sent holds the scene's time at which each mesh, and each buffer, last came whole.
	sent [2]map[arbiter.ID]float64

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

// section is a part of a frame, which follows its place in the list, and is left out
// if write adds nothing.
type section struct {
	write func(*writer, *arbiter.Batch)
	read  func(*reader, *arbiter.Batch)
}

// firstColumn leaves room for more sections of other kinds.
const firstColumn = 32

func newScene() *scene {
	s := &scene{columns: newColumns(), materials: map[arbiter.ID]arbiter.Material{}, shaders: map[arbiter.ID]arbiter.Shader{}}
	s.sent = [2]map[arbiter.ID]float64{{}, {}}
	s.sections = append(make([]section, 0, firstColumn),
		section{s.writeCameras, func(r *reader, _ *arbiter.Batch) { read(r, &s.cameraOrder) }},
		section{writePlan, func(r *reader, b *arbiter.Batch) { read(r, &b.Plan) }},
		section{s.writeSmallAssets, func(r *reader, b *arbiter.Batch) { read(r, &b.Assets) }},
		section{s.writeWholes, readWholes},
		section{s.writeMaterials, s.readMaterials},
		section{func(w *writer, b *arbiter.Batch) { writeSome(w, b.Disjointed) }, func(r *reader, b *arbiter.Batch) { read(r, &b.Disjointed) }},
		section{s.writeDeclarations, s.readDeclarations},
		section{s.writeExtensions, s.readExtensions},
	)[:firstColumn]
	for _, c := range s.all {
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

// remember takes in what the sections have not.
func (s *scene) remember(b *arbiter.Batch) {
	a := &b.Assets
	if b.Plan != nil {
		s.plan = b.Plan
	}
	update(s.materials, a.ReleasedMaterials, a.Materials, func(m arbiter.Material) (arbiter.ID, arbiter.Material) { return m.ID, m })
	update(s.shaders, a.ReleasedShaders, a.Shaders, func(m arbiter.Shader) (arbiter.ID, arbiter.Shader) { return m.ID, m })
	update(s.sent[meshKind], a.ReleasedMeshes, a.Meshes, func(m arbiter.Mesh) (arbiter.ID, float64) { return m.ID, b.Clock.Time })
	update(s.sent[bufferKind], a.ReleasedBuffers, a.Buffers, func(m arbiter.Buffer) (arbiter.ID, float64) { return m.ID, b.Clock.Time })
	s.findEvolving(a)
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
	changed := slices.Values(a.Materials)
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
