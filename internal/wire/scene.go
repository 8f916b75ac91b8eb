package wire

import (
	"cmp"
	"errors"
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
		2: {s.writeInlineAssets, readInlineAssets},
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

// largeAssets are those whose large slices become blobs.
type largeAssets struct {
	Meshes   []arbiter.Mesh
	Textures []arbiter.Texture
	Buffers  []arbiter.Buffer
}

// divide separates the assets whose large slices become blobs from those that travel in the frame:
// patches, and what is replaced so often that its hash would never be seen again.
func (s *scene) divide(a *arbiter.Assets) (large, inline largeAssets) {
	large.Meshes, inline.Meshes = partition(a.Meshes, func(m *arbiter.Mesh) bool { return !m.Lazy && s.justSent(s.meshesSent, m.ID) })
	large.Textures, inline.Textures = partition(a.Textures, func(t *arbiter.Texture) bool { return t.Patch })
	large.Buffers, inline.Buffers = partition(a.Buffers, func(b *arbiter.Buffer) bool { return s.justSent(s.buffersSent, b.ID) })
	return large, inline
}

func partition[T any](all []T, second func(*T) bool) (first, rest []T) {
	for i := range all {
		if second(&all[i]) {
			rest = append(rest, all[i])
		} else {
			first = append(first, all[i])
		}
	}
	return first, rest
}

// justSent reports whether an asset was last sent whole within a second.
func (s *scene) justSent(times map[arbiter.ID]float64, id arbiter.ID) bool {
	sent, ok := times[id]
	return ok && s.head.Clock.Time-sent < 1
}

// writeInlineAssets writes all but the materials and those that become blobs.
func (s *scene) writeInlineAssets(w *writer, b *arbiter.Batch) {
	rest := b.Assets
	_, inline := s.divide(&b.Assets)
	rest.Meshes, rest.Textures, rest.Buffers, rest.Materials = inline.Meshes, inline.Textures, inline.Buffers, nil
	if !coderFor[arbiter.Assets]().equal(&rest, &arbiter.Assets{}) {
		write(w, &rest)
	}
}

func (s *scene) writeLargeAssets(w *writer, b *arbiter.Batch) {
	if large, _ := s.divide(&b.Assets); len(large.Meshes)+len(large.Textures)+len(large.Buffers) > 0 {
		w.makesBlobs = true
		write(w, &large)
		w.makesBlobs = false
	}
}

func readLargeAssets(r *reader, b *arbiter.Batch) {
	var large largeAssets
	read(r, &large)
	a := &b.Assets
	a.Meshes, a.Textures, a.Buffers = append(a.Meshes, large.Meshes...), append(a.Textures, large.Textures...), append(a.Buffers, large.Buffers...)
}

// blankMaterial is the base of a new material, so that plain ones share its techniques.
var blankMaterial = arbiter.Material{Techniques: []arbiter.Technique{{Passes: make([]arbiter.Pass, 1)}}}

func readInlineAssets(r *reader, b *arbiter.Batch) {
	if read(r, &b.Assets); len(b.Assets.Materials) > 0 {
		r.fail(errUnknown)
	}
}

// writeMaterials writes each against the last of its id, and ends with a zero id.
func (s *scene) writeMaterials(w *writer, b *arbiter.Batch) {
	c := coderFor[arbiter.Material]()
	for _, m := range b.Assets.Materials {
		w.uint(uint64(m.ID))
		c.write(w, m, cmp.Or(s.materials[m.ID], &blankMaterial))
	}
	if len(b.Assets.Materials) > 0 {
		w.uint(0)
	}
}

func (s *scene) readMaterials(r *reader, b *arbiter.Batch) {
	c, a := coderFor[arbiter.Material](), &b.Assets
	for id := r.mask(32); id != 0; id = r.mask(32) {
		m := new(*cmp.Or(s.materials[arbiter.ID(id)], &blankMaterial))
		c.read(r, m)
		a.Materials = append(a.Materials, m)
	}
}

// rememberMaterials fails on an edit that does not fit, which only a decoder can meet.
func (s *scene) rememberMaterials(a *arbiter.Assets) error {
	for _, id := range a.ReleasedMaterials {
		delete(s.materialsV2, id)
	}
	update(s.materials, a.ReleasedMaterials, a.Materials, func(m *arbiter.Material) (arbiter.ID, *arbiter.Material) { return m.ID, m })
	for i := range a.MaterialEdits {
		edit := &a.MaterialEdits[i]
		m := s.materials[edit.ID]
		if m == nil || !edit.Fits(m) {
			return errors.New("an edit does not fit its material")
		}
		s.materials[edit.ID] = edit.Apply(m)
	}
	return nil
}
