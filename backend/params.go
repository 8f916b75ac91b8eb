package backend

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// fieldTypes gives, for each type of uniform field, its length in words and the
// parameters that fill it.
var fieldTypes = map[string]struct {
	words  int
	params []arbiter.ParamType
}{
	"f32": {1, []arbiter.ParamType{arbiter.FloatParam}}, "i32": {1, []arbiter.ParamType{arbiter.IntParam}}, "u32": {1, []arbiter.ParamType{arbiter.IntParam}},
	"vec2f": {2, []arbiter.ParamType{arbiter.Vec2Param}}, "vec3f": {3, []arbiter.ParamType{arbiter.Vec3Param, arbiter.ColorParam}}, "vec4f": {4, []arbiter.ParamType{arbiter.Vec4Param, arbiter.ColorParam}},
	"mat4x4f": {16, []arbiter.ParamType{arbiter.Mat4Param}},
}

// typed returns the parameter for a name, if it is of one of these types.
func (b *binder) typed(name, declared string, line int, types ...arbiter.ParamType) (*arbiter.Param, error) {
	p, wanted := b.find(name), "asset."+strings.ReplaceAll(strings.Trim(fmt.Sprint(types), "[]"), " ", " or asset.")
	if p == nil {
		return nil, b.faultAt(line, "%s has no value; give it a parameter of that name, an %s", name, wanted)
	}
	if !slices.Contains(types, p.Type) {
		return nil, b.faultAt(line, "%s is a %s, which takes an %s, but the %s gives it an asset.%s", name, declared, wanted, p.Level, p.Type)
	}
	return p, nil
}

// fillUniform checks a uniform's fields, and uploads them if they have changed.
func (b *binder) fillUniform(v *wgsl.Variable, u *uniform) error {
	data := make([]byte, v.Size)
	for _, field := range v.Fields {
		typ := fieldTypes[field.Type]
		p, err := b.typed(field.Name, field.Type, field.Line, typ.params...)
		if err != nil {
			return err
		}
		if field.Type == "u32" && p.Int < 0 {
			return b.faultAt(field.Line, "%s is a u32, but the %s gives it %d", field.Name, p.Level, p.Int)
		}
		binary.LittleEndian.PutUint32(data[field.Offset:], uint32(p.Int))
		for i, value := range p.Floats[:min(typ.words, len(p.Floats))] {
			binary.LittleEndian.PutUint32(data[field.Offset+4*i:], math.Float32bits(value))
			if value*0 != 0 {
				b.doubt = fmt.Errorf("%s has a NaN or an infinity", field.Name)
			}
		}
	}
	if u.id == 0 {
		u.id = b.backend.out.newBuffer("parameters", frame.UniformBuffer, len(data))
	}
	if !slices.Equal(data, u.data) {
		u.data = data
		b.backend.out.write(u.id, 0, data)
	}
	return nil
}

// resource finds what fills a variable that is not a uniform.
func (b *binder) resource(v *wgsl.Variable) (frame.SlotKind, frame.Entry, error) {
	if r := b.own.resourceFor(v); r != nil {
		slot, entry, err := r.fill(v)
		if err != nil {
			err = b.faultAt(v.Line, "%s is a %s, but %v", v.Name, v.Type, err)
		}
		return slot, entry, err
	}
	switch v.Kind {
	case wgsl.StorageTexture, wgsl.StorageTextureArray:
		return 0, frame.Entry{}, b.faultAt(v.Line, "%s is a storage texture, which only an extension's resources can fill", v.Name)
	case wgsl.ReadOnlyStorage, wgsl.Storage:
		return b.storage(v)
	case wgsl.Sampler:
		return b.sampler(v)
	case wgsl.ComparisonSampler:
		return frame.ComparisonSampler, frame.Entry{Sampler: frame.Sampler{WrapU: frame.Clamp, WrapV: frame.Clamp}}, nil
	default:
		return b.texture(v)
	}
}

func (b *binder) storage(v *wgsl.Variable) (slot frame.SlotKind, entry frame.Entry, err error) {
	p, err := b.typed(v.Name, "storage buffer", v.Line, arbiter.BufferParam)
	if err != nil {
		return slot, entry, err
	}
	assets := &b.backend.assets
	buffer := assets.buffers[p.Buffer]
	if buffer.id == 0 || buffer.size < v.Size {
		err = b.faultAt(v.Line, "%s has %d bytes; its type needs at least %d, and this GPU takes up to %d", v.Name, buffer.size, v.Size, assets.limits.StorageSize)
	}
	return storageSlot(v), frame.Entry{Object: buffer.id, Size: uint64(buffer.size)}, err
}

func storageSlot(v *wgsl.Variable) frame.SlotKind {
	if v.Kind == wgsl.Storage {
		return frame.Storage
	}
	return frame.ReadOnlyStorage
}

// sampler takes its settings from the texture whose name it extends.
func (b *binder) sampler(v *wgsl.Variable) (slot frame.SlotKind, entry frame.Entry, err error) {
	name, paired := strings.CutSuffix(v.Name, "_sampler")
	if !paired {
		return slot, entry, b.faultAt(v.Line, "name the sampler %s after its texture, with _sampler added", v.Name)
	}
	p, err := b.typed(name, "texture", v.Line, arbiter.MapParam, arbiter.ValuesParam, arbiter.AttachmentParam)
	if err != nil {
		return slot, entry, err
	}
	if entry.Sampler = sampler(p.Map.Sampler); p.Type == arbiter.AttachmentParam {
		nearest := p.Attachment.Nearest
		entry.Sampler = frame.Sampler{WrapU: frame.Clamp, WrapV: frame.Clamp, NearestMag: nearest, NearestMin: nearest}
	}
	return frame.FilteringSampler, entry, nil
}

func (b *binder) texture(v *wgsl.Variable) (slot frame.SlotKind, entry frame.Entry, err error) {
	depth := v.Kind == wgsl.DepthTexture || v.Kind == wgsl.DepthTextureArray
	array := v.Kind == wgsl.TextureArray || v.Kind == wgsl.DepthTextureArray
	types := []arbiter.ParamType{arbiter.AttachmentParam, arbiter.MapParam, arbiter.ValuesParam}
	if slot = frame.FloatTexture; depth {
		slot, types = frame.DepthTexture, types[:1]
	}
	p, err := b.typed(v.Name, v.Type, v.Line, types...)
	switch {
	case err != nil:
	case p.Type != arbiter.AttachmentParam:
		entry.Object = b.twinOf(v.Name, p)
	default:
		b.hasAttachments = true
		var format frame.Format
		if entry.Object, format, err = b.backend.assembler.targets.read(p.Attachment, b.step, depth, array); err != nil {
			err = b.faultAt(v.Line, "%s, in %s: %v", v.Name, b.step.Path, err)
		}
		if format == frame.R32Float {
			slot = frame.UnfilteredTexture
		}
	}
	if array {
		slot++ // Each kind is followed by its array.
	}
	return slot, entry, err
}

// twinOf returns a parameter's texture, as the variable of this name reads it.
func (b *binder) twinOf(name string, p *arbiter.Param) frame.ID {
	a, r, m := &b.backend.assets, reading{colors: p.Type == arbiter.MapParam}, b.material.features.Maps[shader.ColorMap]
	r.premultiplied = name == "color_map" && b.linked.Premultiplies(m)
	if r.premultiplied && m.CutOut {
		r.cutoff = b.cutoff()
	}
	w := a.twin(slot(&a.textures, p.Map.Texture), r, b.backend.out)
	if r.cutoff > 0 {
		b.cutOut = w
		w.users++
	}
	return w.id
}

// cutoff returns the least alpha of a texel that the material keeps, from 1 to 255.
func (b *binder) cutoff() uint8 {
	cutoff, color := b.find("alpha_cutoff"), b.find("color")
	if cutoff == nil || color == nil || len(cutoff.Floats) < 1 || len(color.Floats) < 4 {
		return 128 // The binding has a fault.
	}
	least := math.Ceil(255*float64(cutoff.Floats[0]/color.Floats[3]) - 1e-4)
	if !(least < 255) {
		return 255
	}
	return uint8(max(least, 1))
}
