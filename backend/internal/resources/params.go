package resources

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// find returns the parameter of a name that wins.
func (b *binder) find(name string) (arbiter.Param, bool) {
	if b.own != nil {
		if p := b.own.Params.Find(name); p != nil {
			return *p, true
		}
	}
	for _, override := range b.overrides {
		if p := override.Params.Find(name); p != nil {
			winner := *p
			winner.Level = arbiter.GraphLevel
			return winner, true
		}
	}
	own := b.material.Params.Find(name)
	if own == nil || own.Level == arbiter.FieldLevel {
		own = cmp.Or(b.source.Params.Find(name), own)
	}
	if own != nil {
		return *own, true
	}
	if p, ok := b.material.Field(name); ok {
		return p, true
	}
	return b.derived(name)
}

// derived returns a parameter that the engine makes from a texture's: NAME_transform or NAME_crop.
func (b *binder) derived(name string) (arbiter.Param, bool) {
	if texture, ok := strings.CutSuffix(name, "_transform"); ok {
		if p, ok := b.find(texture); ok && (p.Type == arbiter.MapParam || p.Type == arbiter.ValuesParam) {
			m := p.Map.Transform.Matrix()
			return arbiter.Param{Level: arbiter.EngineLevel, Type: arbiter.Mat4Param, Floats: []float32{0: m[0], m[1], 4: m[2], m[3], 10: 1, 12: m[4], m[5], 15: 1}}, true
		}
	}
	if texture, ok := strings.CutSuffix(name, "_crop"); ok {
		if p, ok := b.find(texture); ok && p.Type == arbiter.AttachmentParam {
			crop := b.context.Attachments.Crop(p.Attachment.Target)
			b.hasAttachments = true
			return arbiter.Param{Level: arbiter.EngineLevel, Type: arbiter.Vec4Param, Floats: crop[:]}, true
		}
	}
	return arbiter.Param{}, false
}

// unusedParam finds a parameter that none of the material's shaders could read, which is likely misspelt.
func (b *binder) unusedParam() error {
	for _, params := range [...]arbiter.Params{b.material.Params, b.source.Params} {
		for i := range params {
			p := &params[i]
			if !b.material.HasField(p.Name) && !b.assets.Mentions(b.material, p.Name) {
				return fmt.Errorf("the %v has a parameter %q, which no shader declares", p.Level, p.Name)
			}
		}
	}
	return nil
}

// typed returns the parameter for a name, if it is of one of these types.
func (b *binder) typed(name, declared string, line int, types ...arbiter.ParamType) (arbiter.Param, error) {
	p, ok := b.find(name)
	if ok && slices.Contains(types, p.Type) {
		return p, nil
	}
	wanted := "asset." + types[0].String()
	for _, other := range types[1:] {
		wanted += " or asset." + other.String()
	}
	if !ok {
		return p, b.faultAt(line, "%s has no value; give it a parameter of that name, an %s", name, wanted)
	}
	return p, b.faultAt(line, "%s is a %s, which takes an %s, but the %v gives it an asset.%v", name, declared, wanted, p.Level, p.Type)
}

// fieldTypes gives, for each type of uniform field, its length in words and the parameters that fill it.
var fieldTypes = map[string]struct {
	words  int
	params []arbiter.ParamType
}{
	"f32":     {1, []arbiter.ParamType{arbiter.FloatParam}},
	"i32":     {1, []arbiter.ParamType{arbiter.IntParam}},
	"u32":     {1, []arbiter.ParamType{arbiter.IntParam}},
	"vec2f":   {2, []arbiter.ParamType{arbiter.Vec2Param}},
	"vec3f":   {3, []arbiter.ParamType{arbiter.Vec3Param, arbiter.ColorParam}},
	"vec4f":   {4, []arbiter.ParamType{arbiter.Vec4Param, arbiter.ColorParam}},
	"mat4x4f": {16, []arbiter.ParamType{arbiter.Mat4Param}},
}

// fillUniform checks a uniform's fields, and uploads them if they differ from what its buffer holds.
func (b *binder) fillUniform(v *wgsl.Variable, buffer *frame.ID, held *[]byte) error {
	data := make([]byte, v.Size)
	for _, field := range v.Fields {
		typ := fieldTypes[field.Type]
		p, err := b.typed(field.Name, field.Type, field.Line, typ.params...)
		if err != nil {
			return err
		}
		if field.Type == "u32" && p.Int < 0 {
			return b.faultAt(field.Line, "%s is a u32, but the %v gives it %d", field.Name, p.Level, p.Int)
		}
		binary.LittleEndian.PutUint32(data[field.Offset:], uint32(p.Int))
		for i, value := range p.Floats[:min(typ.words, len(p.Floats))] {
			binary.LittleEndian.PutUint32(data[field.Offset+4*i:], math.Float32bits(value))
			if value*0 != 0 {
				b.warning = fmt.Errorf("%s has a NaN or an infinity", field.Name)
			}
		}
	}
	if *buffer == 0 {
		*buffer = b.assets.gpu.NewBuffer("parameters", frame.UniformBuffer, len(data))
	}
	if !bytes.Equal(data, *held) {
		*held = data
		b.assets.gpu.Write(*buffer, 0, data)
	}
	return nil
}

// resource finds what fills a variable that is not a uniform.
func (b *binder) resource(v *wgsl.Variable) (slot frame.SlotKind, entry frame.Entry, err error) {
	name := v.Name
	if v.Kind == wgsl.Sampler {
		name = strings.TrimSuffix(name, "_sampler")
	}
	if b.own != nil && b.own.Resources[name] != nil {
		if slot, entry, err = b.own.Resources[name](v); err != nil {
			err = b.faultAt(v.Line, "%s is a %s, but %v", v.Name, v.Type, err)
		}
		return slot, entry, err
	}
	switch v.Kind {
	case wgsl.StorageTexture, wgsl.StorageTextureArray:
		return slot, entry, b.faultAt(v.Line, "%s is a storage texture, which only an extension's resources can fill", v.Name)
	case wgsl.ReadOnlyStorage, wgsl.Storage:
		return b.storage(v)
	case wgsl.Sampler:
		return b.sampler(v, name)
	case wgsl.ComparisonSampler:
		return frame.ComparisonSampler, frame.Entry{Sampler: Clamped()}, nil
	default:
		return b.texture(v)
	}
}

// Clamped returns the sampler that filters and does not wrap.
func Clamped() asset.Sampler { return asset.Sampler{WrapU: asset.Clamp, WrapV: asset.Clamp} }

func (b *binder) storage(v *wgsl.Variable) (slot frame.SlotKind, entry frame.Entry, err error) {
	p, err := b.typed(v.Name, "storage buffer", v.Line, arbiter.BufferParam)
	if err != nil {
		return slot, entry, err
	}
	buffer := b.assets.buffers[p.Buffer]
	if buffer.id == 0 || buffer.size < v.Size {
		err = b.faultAt(v.Line, "%s has %d bytes; its type needs at least %d, and this GPU takes up to %d", v.Name, buffer.size, v.Size, b.assets.gpu.Limits.StorageSize)
	}
	return StorageSlot(v), frame.Entry{Object: buffer.id, Size: uint64(buffer.size)}, err
}

// StorageSlot returns the slot for a storage buffer's variable.
func StorageSlot(v *wgsl.Variable) frame.SlotKind {
	if v.Kind == wgsl.Storage {
		return frame.Storage
	}
	return frame.ReadOnlyStorage
}

// sampler takes its settings from the texture whose name it extends.
func (b *binder) sampler(v *wgsl.Variable, texture string) (slot frame.SlotKind, entry frame.Entry, err error) {
	if texture == v.Name {
		return slot, entry, b.faultAt(v.Line, "name the sampler %s after its texture, with _sampler added", v.Name)
	}
	p, err := b.typed(texture, "texture", v.Line, arbiter.MapParam, arbiter.ValuesParam, arbiter.AttachmentParam)
	s := p.Map.Sampler
	if p.Type == arbiter.AttachmentParam {
		s = asset.Sampler{WrapU: asset.Clamp, WrapV: asset.Clamp, NearestMag: p.Attachment.Nearest, NearestMin: p.Attachment.Nearest}
	}
	return frame.FilteringSampler, frame.Entry{Sampler: s}, err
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
		entry.Object = b.image(v.Name, &p)
	default:
		b.hasAttachments = true
		var format frame.Format
		if entry.Object, format, err = b.context.Attachments.Read(p.Attachment, depth, array); err != nil {
			err = b.faultAt(v.Line, "%s, %v", v.Name, err)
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

// image returns a parameter's texture on the GPU, as the variable of this name reads it.
func (b *binder) image(name string, p *arbiter.Param) frame.ID {
	if i := slices.IndexFunc(b.material.packs, func(own pack) bool { return own.name == name }); i >= 0 {
		return b.assets.uploadPack(b.material, i)
	}
	e, color := encoding{srgb: p.Type == arbiter.MapParam}, b.material.Traits.Maps[shader.ColorMap]
	if e.premultiplied = name == "color_map" && b.Linked.Premultiplies(color); e.premultiplied && color.CutOut {
		e.cutoff = b.cutoff()
	}
	t := b.assets.upload(p.Map.Texture, e)
	if e.cutoff > 0 {
		b.dropCutOut()
		b.cutOut = t
	}
	return t.id
}

// cutoff returns the least alpha of a texel that the material keeps, from 1 to 255.
func (b *binder) cutoff() uint8 {
	cutoff, _ := b.find("alpha_cutoff")
	color, _ := b.find("color")
	if len(cutoff.Floats) < 1 || len(color.Floats) < 4 {
		return 128 // The binding has a fault.
	}
	least := math.Ceil(255*float64(cutoff.Floats[0]/color.Floats[3]) - 1e-4)
	if !(least < 255) {
		return 255
	}
	return uint8(max(least, 1))
}
