package gltf

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/draco"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
)

const dracoExtension = "KHR_draco_mesh_compression"

// dracoJSON is a primitive's KHR_draco_mesh_compression.
type dracoJSON struct {
	BufferView *whole
	// Attributes has the unique id in the stream of each that is there.
	Attributes map[string]whole
}

// dracoStream is a buffer view, decoded. Its error waits for a primitive to give it a place.
type dracoStream struct {
	*draco.Geometry
	index whole
	data  []byte
	err   error
}

// decodeDraco decodes the streams that some trees use, on every core.
func (l *loader) decodeDraco(roots []whole) error {
	l.dracoStreams = map[whole]*dracoStream{}
	var streams []*dracoStream
	for _, index := range l.meshesUnder(roots) {
		for _, p := range l.doc.Meshes[index].Primitives {
			if e := p.Extensions.Draco; e != nil && e.BufferView != nil && l.dracoStreams[*e.BufferView] == nil {
				v, err := l.view(*e.BufferView)
				s := &dracoStream{index: *e.BufferView, data: v.data, err: err}
				l.dracoStreams[*e.BufferView], streams = s, append(streams, s)
			}
		}
	}
	// The largest go first, so that no core is left with one at the end.
	slices.SortStableFunc(streams, func(a, b *dracoStream) int { return len(b.data) - len(a.data) })
	var room *source.Budget
	room, l.dracoBudget = mesh.DracoBudgets(l.files)
	var spending sync.Mutex
	spend := func(count, size int64) error {
		spending.Lock()
		defer spending.Unlock()
		return room.Spend(count, size)
	}
	return parallel.For(l.files.Context, len(streams), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		if s := streams[i]; s.err == nil {
			if s.Geometry, s.err = draco.Decode(ctx, s.data, spend); s.err != nil {
				s.err = fmt.Errorf("bufferViews[%d]: %w", s.index, s.err)
			}
		}
		return nil
	})
}

// meshesUnder lists those that exist, once each.
func (l *loader) meshesUnder(roots []whole) (meshes []whole) {
	for nodes := slices.Clone(roots); len(nodes) > 0; {
		n := &l.doc.Nodes[nodes[0]]
		if nodes = append(nodes[1:], n.Children...); n.Mesh != nil && *n.Mesh < whole(len(l.doc.Meshes)) {
			meshes = append(meshes, *n.Mesh)
		}
	}
	slices.Sort(meshes)
	return slices.Compact(meshes)
}

// unpacked is the contents of a primitive's stream, by the accessors that they stand in for.
type unpacked struct {
	accessors map[whole]*elements
	// indices is nil for a point cloud.
	indices *elements
	// identity is the same for primitives that take the same from the same stream.
	identity string
}

// vertexBudget returns the one for the vertices and indices of the primitive that is being read.
// If that is from Draco, its counts are those that its stream really has.
func (l *loader) vertexBudget() *source.Budget {
	if l.unpacked.accessors != nil {
		return l.dracoBudget
	}
	return l.geometryBudget
}

// spendOnDraco pays for the corners of the primitive that is being read, if it is from Draco.
// Those of points and lines cost the same as a triangle's.
func (l *loader) spendOnDraco(corners whole) error {
	if l.unpacked.accessors == nil {
		return nil
	}
	return l.dracoBudget.Spend(int64(corners/3), mesh.DracoTriangleBytes)
}

// unpack returns a primitive as it is to be read. For one that has Draco, that is a copy.
func (l *loader) unpack(p *primitiveJSON, warn func(string)) (*primitiveJSON, error) {
	if p.Extensions.Draco == nil {
		return p, nil
	}
	q, err := l.fromStream(*p, warn)
	if err == nil {
		return q, nil
	}
	err = fmt.Errorf("%s: %w", dracoExtension, err)
	if index := p.attribute(position.String()); index != absent && index < whole(len(l.doc.Accessors)) &&
		l.doc.Accessors[index].BufferView != nil && !slices.Contains(l.doc.ExtensionsRequired, dracoExtension) {
		warn(err.Error() + "; its uncompressed copy is used")
		return p, nil
	}
	return nil, err
}

// fromStream goes by the stream's counts. Many exporters give the accessors those from before
// compression, which merges and splits vertices and drops triangles that have no area.
func (l *loader) fromStream(p primitiveJSON, warn func(string)) (*primitiveJSON, error) {
	e := p.Extensions.Draco
	if e.BufferView == nil {
		return nil, errors.New("it has no bufferView")
	}
	s := l.dracoStreams[*e.BufferView]
	if s.err != nil {
		return nil, s.err
	}
	u := &unpacked{accessors: map[whole]*elements{}, identity: fmt.Sprint(*e.BufferView, e.Attributes)}
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		index := p.attribute(name)
		if index == absent {
			continue
		}
		var err error
		if u.accessors[index], err = l.standIn(index, s.Geometry, e.Attributes[name], name == color0.String()); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if m := mode(valueOr(p.Mode, whole(triangles))); s.Indices != nil && m != points {
		u.indices = &elements{component: unsignedInt, width: 1, count: whole(len(s.Indices)), stored: view{arrays.Cast[byte](s.Indices), indexBytes}}
		if m == triangleStrip || m == triangleFan { // Draco gives a list, whatever it was given.
			p.Mode = nil
		}
	}
	p.Indices, p.unpacked = nil, u
	l.dropMisfits(&p, whole(s.Points), warn)
	return &p, nil
}

// dropMisfits leaves out what is stored beside a stream, but is not for its vertices.
func (l *loader) dropMisfits(p *primitiveJSON, vertices whole, warn func(string)) {
	misfits := func(what string, index whole) bool {
		if index >= whole(len(l.doc.Accessors)) || p.unpacked.accessors[index] != nil || l.doc.Accessors[index].Count == vertices {
			return false
		}
		warn(fmt.Sprintf("%s is left out: it has %d elements, but the Draco stream has %d vertices", what, l.doc.Accessors[index].Count, vertices))
		return true
	}
	p.Attributes = maps.Clone(p.Attributes)
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		if misfits(name, p.Attributes[name]) {
			delete(p.Attributes, name)
		}
	}
	p.Targets = slices.Clone(p.Targets)
	for i, t := range p.Targets {
		if all := t.accessors(); slices.ContainsFunc(all[:], func(index whole) bool { return index != absent && misfits("a morph target", index) }) {
			p.Targets[i] = targetJSON{}
		}
	}
}

// standIn returns an attribute of a stream as the elements of an accessor. The stream's type
// of number prevails.
func (l *loader) standIn(index whole, g *draco.Geometry, id whole, isColor bool) (*elements, error) {
	a := g.ByID(uint32(id))
	if a == nil || whole(a.ID) != id {
		return nil, fmt.Errorf("the stream has no attribute with the id %d", id)
	}
	return follow("accessors", l.doc.Accessors, index, func(declared *accessorJSON) (*elements, error) {
		e := &elements{count: whole(g.Points), width: whole(a.Components), normalized: declared.Normalized}
		if e.width != widthOf(declared.Type) && (!isColor || e.width < 3 || e.width > 4) {
			return nil, fmt.Errorf("type is %.16q, but the stream has %d components", declared.Type, e.width)
		}
		if component(declared.ComponentType) == float {
			e.normalized = a.Normalized
		}
		e.component, e.stored.data = float, a.Data
		switch a.Type {
		case draco.Int8, draco.Uint8, draco.Int16, draco.Uint16:
			e.component = signedByte + component(a.Type-draco.Int8) // Both list them in this order.
		case draco.Float32:
		default:
			if err := l.dracoBudget.Spend(int64(e.count), int64(e.size())); err != nil {
				return nil, err
			}
			e.stored.data = asFloats(a, e.normalized)
		}
		e.normalized, e.stored.stride = e.normalized && e.component != float, e.size()
		return e, nil
	})
}

// asFloats converts numbers of a type that glTF's attributes cannot have.
func asFloats(a *draco.Attribute, normalized bool) []byte {
	out, full := a.Floats(), float32(a.Type.Full())
	for i := 0; normalized && i < len(out); i++ {
		out[i] /= full
	}
	return arrays.Cast[byte](out)
}
