package extensions

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// resource is a system's buffer, texture or mesh.
type resource struct {
	handle extension.Handle
	id     frame.ID
	// size is the bytes of a buffer, or of a texture's layer.
	size    int
	texture extension.TextureOptions
	mesh    *resources.Mesh
}

// boundResource is a resource as one variable gets it.
type boundResource struct {
	*resource
	oneLayer bool
	layer    int
}

// add gives a resource the next handle of its type.
func add[H interface {
	~uint64
	extension.Handle
}](s *system, r *resource) H {
	s.last++
	r.handle, s.resources[H(s.last)] = H(s.last), r
	return H(s.last)
}

func (s *system) resource(h extension.Handle) *resource {
	r := s.resources[h]
	if r == nil {
		panic(fmt.Sprintf("extension: the system has no %T %v; it was released, or is another's", h, h))
	}
	return r
}

func (s *system) NewBuffer(size int) (extension.Buffer, error) {
	gpu := s.shared.gpu
	if most := gpu.Limits.StorageSize; size < 4 || size%4 != 0 || uint64(size) > most {
		return 0, fmt.Errorf("a buffer of %d bytes is not a multiple of four from 4 to this GPU's %d", size, most)
	}
	return add[extension.Buffer](s, &resource{size: size, id: gpu.NewBuffer(s.extension.Name, frame.StorageBuffer, size)}), nil
}

func (s *system) NewTexture(o extension.TextureOptions) (extension.Texture, error) {
	gpu := s.shared.gpu
	most, mostLayers := gpu.Limits.TextureSize, gpu.Limits.TextureLayers
	if o.Format > framegraph.Float32 || min(o.Width, o.Height) < 1 || max(o.Width, o.Height) > most || o.Layers < 0 || o.Layers > mostLayers {
		return 0, fmt.Errorf("the texture %+v needs a named format, sides from 1 to this GPU's %d, and up to %d layers", o, most, mostLayers)
	}
	o.Layers = max(o.Layers, 1)
	t := frame.Texture{Label: s.extension.Name, Format: targets.Formats[o.Format], Width: o.Width, Height: o.Height, Layers: o.Layers, Writable: true}
	return add[extension.Texture](s, &resource{texture: o, size: t.Bytes() / o.Layers, id: gpu.NewTexture(t)}), nil
}

func (s *system) NewMesh(g asset.Geometry) (extension.Mesh, error) {
	if err := g.Validate(); err != nil {
		return 0, fmt.Errorf("mesh: %w", err)
	}
	g.Joints, g.Weights, g.Targets = nil, nil, nil
	packed := resources.Pack(g, false)
	if err := packed.Fits(s.shared.gpu.Limits); err != nil {
		return 0, err
	}
	mesh := &resources.Mesh{Topology: g.Topology, Vertices: packed.Upload(false, s.shared.gpu)}
	return add[extension.Mesh](s, &resource{mesh: mesh, id: mesh.Vertices.Buffer}), nil
}

func (s *system) Release(h extension.Handle) {
	// This frame's draws may still need the id, so it is a copy that is zeroed.
	s.shared.gpu.Release(new(s.resource(h).id))
	delete(s.resources, h)
}

func (s *system) WriteBuffer(to extension.Buffer, offset int, data []byte) {
	r, gpu := s.resource(to), s.shared.gpu
	if offset < 0 || (offset|len(data))%4 != 0 || len(data) > r.size-offset {
		panic(fmt.Sprintf("extension: cannot write %d bytes at %d of %d; stay within the buffer, in multiples of four", len(data), offset, r.size))
	}
	gpu.Write(r.id, offset, append(gpu.Scratch(len(data))[:0], data...))
}

func (s *system) WriteTexture(to extension.Layer, texels []byte) {
	r := s.bound(to)
	if len(texels) != r.size {
		panic(fmt.Sprintf("extension: a layer of %+v takes %d bytes, not %d", r.texture, r.size, len(texels)))
	}
	s.shared.gpu.Paint(frame.Paint{Texture: r.id, Layer: to.Index, Rect: image.Rect(0, 0, r.texture.Width, r.texture.Height), Pixels: texels})
}

func handleOf(r extension.Resource) extension.Handle {
	if layer, ok := r.(extension.Layer); ok {
		return layer.Texture
	}
	whole, _ := r.(extension.Handle)
	return whole
}

func (s *system) bound(r extension.Resource) *boundResource {
	layer, oneLayer := r.(extension.Layer)
	b := &boundResource{s.resource(handleOf(r)), oneLayer, layer.Index}
	if oneLayer && (layer.Index < 0 || layer.Index >= b.texture.Layers) {
		panic(fmt.Sprintf("extension: a texture of %d layers has no layer %d", b.texture.Layers, layer.Index))
	}
	return b
}

// writtenSlots gives the slot for each format that a shader can write, by its name in WGSL.
var writtenSlots = map[framegraph.Format]struct {
	name string
	slot frame.SlotKind
}{
	framegraph.Linear8: {"rgba8unorm", frame.WrittenRGBA8},
	framegraph.Float16: {"rgba16float", frame.WrittenRGBA16Float},
	framegraph.Float32: {"r32float", frame.WrittenR32Float},
}

// fill says how the resource fills a variable, or why it cannot.
func (r *boundResource) fill(v *wgsl.Variable) (slot frame.SlotKind, entry frame.Entry, err error) {
	entry = frame.Entry{Object: r.id, OneLayer: r.oneLayer, Layer: r.layer}
	_, isBuffer := r.handle.(extension.Buffer)
	array := v.Kind == wgsl.TextureArray || v.Kind == wgsl.StorageTextureArray
	switch written, writable := writtenSlots[r.texture.Format]; {
	case isBuffer != (v.Kind == wgsl.ReadOnlyStorage || v.Kind == wgsl.Storage):
		return slot, entry, fmt.Errorf("it is given an %T", r.handle)
	case isBuffer && r.size < v.Size:
		return slot, entry, fmt.Errorf("its buffer has %d bytes, of the %d that it needs", r.size, v.Size)
	case isBuffer:
		entry.Size = uint64(r.size)
		return resources.StorageSlot(v), entry, nil
	case v.Kind == wgsl.Sampler:
		return frame.FilteringSampler, frame.Entry{Sampler: resources.Clamped()}, nil
	case array && r.oneLayer || !array && !r.oneLayer && r.texture.Layers > 1:
		return slot, entry, errors.New("an array takes a Texture, and any other a Layer")
	case v.Kind == wgsl.Texture || v.Kind == wgsl.TextureArray:
		if slot = frame.FloatTexture; r.texture.Format == framegraph.Float32 {
			slot = frame.UnfilteredTexture
		}
	case writable && strings.HasSuffix(v.Type, "<"+written.name+",write>"):
		slot = written.slot
	default:
		return slot, entry, errors.New("its texture has another format")
	}
	if array {
		slot++ // Each kind is followed by its array.
	}
	return slot, entry, nil
}
