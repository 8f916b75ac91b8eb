package wire

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
)

// ledger is what a decoder remembers in order to refuse a batch that no scene could
// have made, and on which a backend would hang, crash or allocate without bound.
type ledger struct {
	// meshes holds the lengths of each one's attributes, and then of its indices.
	meshes   map[arbiter.ID]lengths
	textures map[arbiter.ID]image.Rectangle
	buffers  map[arbiter.ID]bool
	looks    map[arbiter.ID]bool
	// walks counts the searches for a cycle, and walked holds the last to pass each entity.
	walks  uint64
	walked table[uint64]
}

type lengths [7]int

func lengthsOf(g *asset.Geometry) lengths {
	return lengths{len(g.Positions), len(g.Normals), len(g.Tangents), len(g.UVs[0]), len(g.UVs[1]), len(g.Colors), len(g.Indices)}
}

func newLedger() ledger {
	return ledger{meshes: map[arbiter.ID]lengths{}, textures: map[arbiter.ID]image.Rectangle{}, buffers: map[arbiter.ID]bool{}, looks: map[arbiter.ID]bool{}}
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
	update(d.buffers, a.ReleasedBuffers, a.Buffers, func(b arbiter.Buffer) (arbiter.ID, bool) { return b.ID, true })
	update(d.looks, nil, a.Looks, func(l arbiter.Look) (arbiter.ID, bool) { return l.ID, true })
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
		each(a.Materials, d.checkMaterial),
		each(a.Looks, func(l *arbiter.Look) error {
			return cmp.Or(checkID(&l.ID), need((l.Mesh == 0 || has(d.meshes, l.Mesh)) && has(d.materials, l.Material), "a look lacks its mesh or its material"))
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
		return need(!t.Image.Rect.Empty() && t.Image.Rect.In(d.textures[t.ID]), "a patch does not fit its texture")
	}
	d.textures[t.ID] = t.Image.Rect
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
	ok := len(m.Techniques) > 0 && m.Shading <= asset.Unlit && m.AlphaMode <= asset.Blend && m.Billboard <= asset.FaceUpright
	for _, t := range m.Techniques {
		ok = ok && len(t.Passes) > 0 && !slices.ContainsFunc(t.Passes, func(p arbiter.Pass) bool {
			return p.State.Validate() != nil || p.Shader != 0 && !has(d.shaders, p.Shader)
		})
	}
	for p := range m.AllParams() {
		ok = ok && (p.Texture == 0 || has(d.textures, p.Texture)) && (p.Type != "Buffer" || d.buffers[p.Buffer]) &&
			max(p.Sampler.WrapU, p.Sampler.WrapV) <= asset.Mirror && p.UV <= 1
	}
	return cmp.Or(checkID(&m.ID), need(ok, "a material lacks a pass or an asset, or has a value out of range"))
}

func (d *Decoder) checkEntity(e *ecs.Entity) error {
	return need(int(e.Index()) < d.head.IndexLimit || *e == 0, "it names an entity beyond its limit")
}

func (d *Decoder) checkRows(b *arbiter.Batch) error {
	for _, skin := range b.Skins.Values {
		if err := each(skin.Joints, d.checkEntity); err != nil {
			return err
		}
	}
	return cmp.Or(
		each(b.CameraOrder, d.checkEntity),
		each(b.Looks.Values, func(id *arbiter.ID) error {
			return need(*id == 0 || d.looks[*id], "an entity has a look that was not sent")
		}),
		each(b.Disjointed, func(e *ecs.Entity) error {
			return need(d.skins.find(e.Index()) != nil, "an entity with no skin has lost a joint")
		}),
		each(b.Environments.Values, func(e *arbiter.Environment) error {
			return need(min(e.Width, e.Height) >= 0 && max(e.Width, e.Height) <= maxSide && len(e.Pixels) == e.Width*e.Height, "a panorama's pixels do not fit its size")
		}),
		d.checkParents(&b.Parents),
	)
}

// checkParents climbs from each entity that moved, but never twice over the same ground.
func (d *Decoder) checkParents(moved *arbiter.Column[arbiter.Parent]) error {
	before := d.walks
	for _, e := range moved.Entities {
		d.walks++
		for child := d.parents.find(e.Index()); child != nil; child = d.parents.find(ecs.Entity(child.value).Index()) {
			last, parent := &d.walked.at(child.entity.Index()).value, ecs.Entity(child.value)
			if *last == d.walks || parent.Index() == 0 || d.checkEntity(&parent) != nil {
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
