package wire

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

// checker is what a decoder remembers in order to refuse a batch that no scene could
// have made, and on which a backend would hang, crash or allocate without bound.
type checker struct {
	// meshes holds the lengths of each one's attributes, and then of its indices.
	meshes    map[arbiter.ID]lengths
	textures  map[arbiter.ID]image.Rectangle
	drawables map[arbiter.ID]bool
	// walks counts the searches for a cycle, and walked holds the last to pass each entity.
	walks  uint64
	walked table
}

type lengths [8]int

func lengthsOf(g *asset.Geometry) lengths {
	return lengths{len(g.Positions), len(g.Normals), len(g.Tangents), len(g.UVs[0]), len(g.UVs[1]), len(g.Colors), len(g.Scalars), len(g.Indices)}
}

func newChecker() checker {
	return checker{
		meshes: map[arbiter.ID]lengths{}, textures: map[arbiter.ID]image.Rectangle{}, drawables: map[arbiter.ID]bool{},
		walked: newTable(reflect.TypeFor[uint64]()),
	}
}

func has[T any](held map[arbiter.ID]T, id arbiter.ID) bool {
	_, ok := held[id]
	return ok
}

// each returns the first error of a check of each item.
func each[T any](items []T, check func(*T) error) error {
	for i := range items {
		if err := check(&items[i]); err != nil {
			return err
		}
	}
	return nil
}

func need(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

func checkID(id *arbiter.ID) error {
	return need(*id > 0 && *id < maxID, "an asset's id is out of range")
}

func (d *Decoder) check(b *arbiter.Batch) error {
	a := &b.Assets
	update(d.meshes, a.ReleasedMeshes, a.Meshes, func(m arbiter.Mesh) (arbiter.ID, lengths) { return m.ID, lengthsOf(&m.Geometry) })
	update(d.drawables, nil, a.Drawables, func(l arbiter.Drawable) (arbiter.ID, bool) { return l.ID, true })
	for _, id := range a.ReleasedTextures {
		delete(d.textures, id)
	}
	return cmp.Or(
		each(slices.Concat(a.ReleasedMeshes, a.ReleasedTextures, a.ReleasedShaders, a.ReleasedBuffers, a.ReleasedMaterials), checkID),
		each(a.Meshes, func(m *arbiter.Mesh) error { return cmp.Or(checkID(&m.ID), m.Geometry.Validate()) }),
		each(a.MeshEdits, d.checkEdit),
		each(a.Textures, d.checkTexture),
		each(a.Shaders, func(s *arbiter.Shader) error { return checkID(&s.ID) }),
		each(a.Buffers, func(b *arbiter.Buffer) error {
			return cmp.Or(checkID(&b.ID), need(len(b.Bytes)%4 == 0, "a buffer is not of whole words"))
		}),
		each(a.Materials, func(m **arbiter.Material) error { return d.checkMaterial(*m) }),
		each(a.Drawables, func(l *arbiter.Drawable) error {
			return cmp.Or(checkID(&l.ID), need((l.Mesh == 0 || has(d.meshes, l.Mesh)) && has(d.materials, l.Material), "a drawable lacks its mesh or its material"))
		}),
		d.checkRows(b),
		d.checkPlan(b),
	)
}

func (d *Decoder) checkEdit(e *arbiter.MeshEdit) error {
	const indices = len(lengths{}) - 1
	size, ok := d.meshes[e.ID]
	for _, p := range e.Patches {
		for i, count := range lengthsOf(&p.Geometry) {
			first := p.FirstVertex
			if i == indices {
				first = p.FirstIndex
			}
			if count > 0 {
				ok, size[i] = ok && first >= 0 && first <= size[i], max(size[i], first+count)
			}
		}
		ok = ok && !slices.ContainsFunc(p.Indices, func(index uint32) bool { return int(index) >= e.Vertices })
	}
	for i := range indices {
		size[i] = min(size[i], e.Vertices)
		ok = ok && (size[i] == e.Vertices || i > 0 && size[i] == 0)
	}
	ok, size[indices] = ok && e.Whole == nil && min(e.Vertices, e.Indices) >= 0 && size[indices] >= e.Indices, e.Indices
	d.meshes[e.ID] = size
	return need(ok, "an edit does not fit its mesh")
}

func (d *Decoder) checkTexture(t *arbiter.Texture) error {
	if t.Image == nil || CheckImage(t.Image) != nil {
		return errors.New("a texture's pixels do not fit its size")
	}
	if t.Patch {
		return need(len(t.Mipmaps) == 0 && !t.Image.Rect.Empty() && t.Image.Rect.In(d.textures[t.ID]), "a patch does not fit its texture")
	}
	d.textures[t.ID] = t.Image.Rect
	if len(t.Mipmaps) > 0 {
		d.textures[t.ID] = image.Rectangle{} // which no patch fits
		if err := new(asset.Texture).SetLevels(append([]*image.NRGBA{t.Image}, t.Mipmaps...)...); err != nil {
			return err
		}
	}
	return cmp.Or(checkID(&t.ID), need(t.Image.Rect.Min == image.Point{}, "a texture does not start at its corner"))
}

// CheckImage refuses a decoded image whose pixels are not tight rows of its size.
func CheckImage(img *image.NRGBA) error {
	r := img.Rect
	if min(r.Min.X, r.Min.Y, r.Dx(), r.Dy()) < 0 || max(r.Min.X, r.Min.Y, r.Max.X, r.Max.Y) > maxSide ||
		len(img.Pix) != 4*r.Dx()*r.Dy() || img.Stride != 4*r.Dx() && !r.Empty() {
		return fmt.Errorf("%d bytes are not an image of %v", len(img.Pix), r)
	}
	return nil
}

func (d *Decoder) checkMaterial(m *arbiter.Material) error {
	ok := len(m.Techniques) > 0 && m.Shading <= asset.ShadowOnly && m.AlphaMode <= asset.Blend && m.Billboard <= asset.FaceUpright
	ok = ok && !slices.ContainsFunc(m.Techniques, func(t arbiter.Technique) bool { return len(t.Passes) == 0 })
	for pass := range m.AllPasses() {
		ok = ok && pass.State.Validate() == nil && (pass.Shader == 0 || has(d.shaders, pass.Shader))
	}
	for _, used := range m.Maps {
		ok = ok && d.validMap(used)
	}
	for p := range m.AllParams() {
		ok = ok && p.Level <= arbiter.FieldLevel && p.Type <= arbiter.BufferParam && len(p.Floats) == p.Type.Floats() &&
			d.validMap(p.Map) && (p.Type != arbiter.BufferParam || has(d.buffersSent, p.Buffer))
	}
	return cmp.Or(checkID(&m.ID), need(ok, "a material lacks a pass or an asset, or has a value out of range"))
}

func (d *Decoder) validMap(m arbiter.Map) bool {
	return (m.Texture == 0 || has(d.textures, m.Texture)) && max(m.Sampler.WrapU, m.Sampler.WrapV) <= asset.Mirror && m.UV <= 1
}

// HasEntity implements [arbiter.Scope].
func (d *Decoder) HasEntity(e ecs.Entity) bool { return int(e.Index()) < d.head.IndexLimit || e == 0 }

// HasDrawable implements [arbiter.Scope].
func (d *Decoder) HasDrawable(id arbiter.ID) bool { return d.drawables[id] }

func (d *Decoder) checkEntity(e *ecs.Entity) error {
	return need(d.HasEntity(*e), "it names an entity beyond its limit")
}

func (d *Decoder) checkRows(b *arbiter.Batch) error {
	for _, kind := range arbiter.Kinds() {
		if err := kind.Check(b, d); err != nil {
			return err
		}
	}
	return cmp.Or(
		each(b.CameraOrder, d.checkEntity),
		each(b.BrokenSkins, func(e *ecs.Entity) error {
			return need(valueOf(d.scene, arbiter.Skins, *e) != nil, "an entity with no skin has lost a joint")
		}),
		d.checkParents(arbiter.Parents.In(b).Entities),
	)
}

// checkParents climbs from each entity that moved, and stops at one that an earlier climb has passed.
func (d *Decoder) checkParents(moved []ecs.Entity) error {
	before := d.walks
	for _, e := range moved {
		d.walks++
		for parent := valueOf(d.scene, arbiter.Parents, e); parent != nil; parent = valueOf(d.scene, arbiter.Parents, e) {
			_, mark := d.walked.at(e.Index())
			last := (*uint64)(mark)
			if e = ecs.Entity(*parent); *last == d.walks || e.Index() == 0 || !d.HasEntity(e) {
				return errors.New("an entity has no such parent, or is its own ancestor")
			}
			if *last > before {
				break
			}
			*last = d.walks
		}
	}
	return nil
}

func (d *Decoder) checkPlan(b *arbiter.Batch) error {
	p := b.Plan
	if p == nil {
		return nil
	}
	return cmp.Or(
		each(p.Materials, func(id *arbiter.ID) error { return need(has(d.materials, *id), "the frame graph lacks a material") }),
		each(p.Steps, func(s *plan.Step) error { return d.checkStep(p, s) }),
		each(p.Targets, checkTarget),
		each(p.Shadows, checkShadows),
		each(p.Windows, func(w *plan.WindowOptions) error {
			return need(within(w.Width, 0, maxSide) && within(w.Height, 0, maxSide), "a window's size is out of range")
		}),
	)
}

func within(value, low, high int) bool { return low <= value && value <= high }

func (d *Decoder) checkStep(p *arbiter.Plan, s *plan.Step) error {
	missing := func(material int) bool { return !within(material, 0, len(p.Materials)-1) }
	ok := s.Action <= plan.CopyColor && !slices.ContainsFunc(s.Overrides, missing) && s.Layer >= 0 && s.Detail >= 0 && s.Detail <= plan.MaxDetail
	ok = ok && s.ToneMap <= plan.ACES && within(s.BlendLayers, 0, plan.MaxBlendLayers) && s.OcclusionRadius >= 0 &&
		min(s.AmbientOcclusion, s.DepthShading) >= 0 && max(s.AmbientOcclusion, s.DepthShading) <= plan.MaxStrength
	switch s.Action {
	case plan.DrawScreen, plan.Dispatch:
		ok = ok && !missing(s.Material)
	case plan.TakeBuffer:
		ok = ok && !missing(s.Material) && has(d.materials, p.Materials[s.Material]) && len(d.materials[p.Materials[s.Material]].Params) == 1
	}
	return cmp.Or(
		need(ok, "a step of the frame graph lacks a material, or has a value out of range"),
		s.State.Validate(),
		each(s.Near, func(near *plan.Proximity) error { return d.checkEntity(&near.Entity) }),
	)
}

func checkTarget(t *plan.TargetOptions) error {
	const maxColors, maxLayers = 4, 256
	return need(len(t.Colors) <= maxColors && !slices.ContainsFunc(t.Colors, func(f plan.Format) bool { return f > plan.Float32 }) &&
		within(t.Width, 0, maxSide) && within(t.Height, 0, maxSide) && within(t.Layers, 0, maxLayers), "a target has a value out of range")
}

func checkShadows(s *plan.ShadowMaps) error {
	const maxCascades, maxLamps = 4, 32
	return need(within(s.Size, 1, maxSide) && within(s.LampSize, 1, s.Size) && within(s.Cascades, 0, maxCascades) && s.Lamps <= maxLamps && s.Lamps >= 0,
		"a shadow map has a value out of range")
}
