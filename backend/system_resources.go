package backend

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// resource is a system's buffer, texture or mesh.
type resource struct {
	handle extension.Handle
	// id is zero until the system's edits have run.
	id frame.ID
	// size is the bytes of a buffer, or of a texture's layer.
	size    int
	texture extension.TextureOptions
	mesh    *mesh
}

// boundResource is a resource as one variable gets it.
type boundResource struct {
	*resource
	oneLayer bool
	layer    int
}

// bufferWrite is a run of a system's written bytes, and where it goes.
type bufferWrite struct {
	to                  *resource
	offset, from, until int
}

func (s *system) add(r *resource, create func(*Output)) {
	s.resources[r.handle], s.edits = r, append(s.edits, create)
}

func (s *system) resource(h extension.Handle) *resource {
	r := s.resources[h]
	if r == nil {
		panic(fmt.Sprintf("extension: the system has no %T %v; it was released, or is another's", h, h))
	}
	return r
}

func (s *system) NewBuffer(size int) (extension.Buffer, error) {
	if most := s.backend.assets.limits.StorageSize; size < 4 || size%4 != 0 || uint64(size) > most {
		return 0, fmt.Errorf("a buffer of %d bytes is not a multiple of four from 4 to this GPU's %d", size, most)
	}
	s.last++
	r := &resource{handle: extension.Buffer(s.last), size: size}
	s.add(r, func(out *Output) { r.id = out.newBuffer(s.extension.Name, frame.StorageBuffer, size) })
	return extension.Buffer(s.last), nil
}

func (s *system) NewTexture(o extension.TextureOptions) (extension.Texture, error) {
	most, mostLayers := s.backend.assets.limits.TextureSize, s.backend.assets.limits.TextureLayers
	if o.Format > framegraph.Float32 || min(o.Width, o.Height) < 1 || max(o.Width, o.Height) > most || o.Layers < 0 || o.Layers > mostLayers {
		return 0, fmt.Errorf("the texture %+v needs a named format, sides from 1 to this GPU's %d, and up to %d layers", o, most, mostLayers)
	}
	s.last++
	o.Layers = max(o.Layers, 1)
	r := &resource{handle: extension.Texture(s.last), texture: o, size: 4 * o.Width * o.Height}
	if o.Format == framegraph.Float16 {
		r.size *= 2
	}
	s.add(r, func(out *Output) {
		r.id = out.newTexture(frame.Texture{Label: s.extension.Name, Format: formats[o.Format], Width: o.Width, Height: o.Height, Layers: o.Layers, Writable: true})
	})
	return extension.Texture(s.last), nil
}

func (s *system) NewMesh(g asset.Geometry) (extension.Mesh, error) {
	if err := g.Validate(); err != nil {
		return 0, fmt.Errorf("mesh: %w", err)
	}
	g.Joints, g.Weights, g.Targets = nil, nil, nil
	packed := pack(g, false)
	if err := packed.fits(s.backend.assets.limits); err != nil {
		return 0, err
	}
	s.last++
	r := &resource{handle: extension.Mesh(s.last), mesh: &mesh{topology: g.Topology}}
	s.add(r, func(out *Output) {
		r.mesh.full = packed.upload(1, out)
		r.id = r.mesh.full.buffer
	})
	return extension.Mesh(s.last), nil
}

func (s *system) Release(h extension.Handle) {
	r := s.resource(h)
	delete(s.resources, h)
	// This frame's draws may still need the id.
	s.edits = append(s.edits, func(out *Output) { out.release(new(r.id)) })
}

func (s *system) WriteBuffer(to extension.Buffer, offset int, data []byte) {
	r := s.resource(to)
	if offset < 0 || (offset|len(data))%4 != 0 || len(data) > r.size-offset {
		panic(fmt.Sprintf("extension: cannot write %d bytes at %d of %d; stay within the buffer, in multiples of four", len(data), offset, r.size))
	}
	s.writes, s.written = append(s.writes, bufferWrite{r, offset, len(s.written), len(s.written) + len(data)}), append(s.written, data...)
}

func (s *system) WriteTexture(to extension.Layer, texels []byte) {
	r := s.bound(to)
	if len(texels) != r.size {
		panic(fmt.Sprintf("extension: a layer of %+v takes %d bytes, not %d", r.texture, r.size, len(texels)))
	}
	s.edits = append(s.edits, func(out *Output) {
		out.paint(frame.Paint{Texture: r.id, Layer: to.Index, Rect: image.Rect(0, 0, r.texture.Width, r.texture.Height), Pixels: texels})
	})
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

// resourceFor returns nil if the parameters, which may be nil, have none for a variable.
func (o *ownParams) resourceFor(v *wgsl.Variable) *boundResource {
	switch {
	case o == nil:
		return nil
	case v.Kind == wgsl.Sampler:
		return o.resources[strings.TrimSuffix(v.Name, "_sampler")]
	}
	return o.resources[v.Name]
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
		return storageSlot(v), entry, nil
	case v.Kind == wgsl.Sampler:
		return frame.FilteringSampler, frame.Entry{Sampler: frame.Sampler{WrapU: frame.Clamp, WrapV: frame.Clamp}}, nil
	case array && r.oneLayer || !array && !r.oneLayer && r.texture.Layers > 1:
		return slot, entry, errors.New("an array takes a Texture, and any other a Layer")
	case v.Kind == wgsl.Texture || v.Kind == wgsl.TextureArray:
		if slot = frame.FloatTexture; r.texture.Format == framegraph.Float32 {
			slot = frame.UnfilteredTexture
		}
	case writable && strings.Contains(v.Type, written.name):
		slot = written.slot
	default:
		return slot, entry, errors.New("its texture has another format")
	}
	if array {
		slot++ // Each kind is followed by its array.
	}
	return slot, entry, nil
}
