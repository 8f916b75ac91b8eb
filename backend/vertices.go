package backend

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// indexBlock is the block that follows those of the attributes.
const indexBlock = shader.Attributes

// packed is geometry as the bytes to upload, most of them still the asset's own.
type packed struct {
	blocks [indexBlock + 1][]byte
	morphs morphs
	short  bool
	// count is of the vertices.
	count, corners int
}

// vertices is geometry on the GPU: one buffer, holding the blocks one after another.
type vertices struct {
	buffer frame.ID
	// offsets ends with the buffer's size.
	offsets        [indexBlock + 2]uint64
	has            [shader.Attributes]bool
	indexed, short bool
	corners        uint32
	morphs         morphs
}

// pack keeps indices long if they may be edited.
func pack(g asset.Geometry, edited bool) packed {
	p := packed{short: len(g.Positions) < math.MaxUint16 && !edited, count: len(g.Positions), corners: cmp.Or(len(g.Indices), len(g.Positions)), morphs: packMorphs(&g)}
	p.blocks = [...][]byte{
		bytesOf(g.Positions), bytesOf(g.Normals), bytesOf(g.Tangents),
		bytesOf(g.UVs[0]), bytesOf(g.UVs[1]), bytesOf(g.Colors), bytesOf(packJoints(&g)), bytesOf(g.Indices),
	}
	if p.short {
		// Uploads come in fours of bytes.
		indices := make([]uint16, len(g.Indices)+len(g.Indices)%2)
		for i, index := range g.Indices {
			indices[i] = uint16(index)
		}
		p.blocks[indexBlock] = bytesOf(indices)
	}
	return p
}

func (p *packed) size() (bytes int) {
	for _, block := range p.blocks {
		bytes += len(block)
	}
	return bytes
}

func (p *packed) fits(limits frame.Limits) error {
	if size := p.size(); uint64(size) > limits.BufferSize {
		return fmt.Errorf("a mesh of %d vertices takes %d MiB, and this GPU's buffers hold %d; split it", p.count, size>>20, limits.BufferSize>>20)
	}
	if moves := len(p.morphs.moves); moves > tableLimit(limits) {
		return fmt.Errorf("the morph targets of a mesh of %d vertices have %d vectors, and this GPU holds %d; split it", p.count, moves, tableLimit(limits))
	}
	return nil
}

// room returns how many times the geometry its buffer should hold.
func (p *packed) room(grows bool, limits frame.Limits) int {
	if grows && uint64(2*p.size()) <= limits.BufferSize {
		return 2
	}
	return 1
}

// upload leaves room for this many times the geometry. It makes no buffer for none.
func (p *packed) upload(room int, out *Output) vertices {
	if p.corners == 0 {
		return vertices{}
	}
	v := vertices{
		buffer:  out.newBuffer("mesh", frame.VertexBuffer|frame.IndexBuffer, room*p.size()),
		indexed: len(p.blocks[indexBlock]) > 0, short: p.short, corners: uint32(p.corners), morphs: p.morphs.upload(out),
	}
	for i, block := range p.blocks {
		out.write(v.buffer, int(v.offsets[i]), block)
		v.offsets[i+1] = v.offsets[i] + uint64(room*len(block))
	}
	for i := range v.has {
		v.has[i] = len(p.blocks[i]) > 0
	}
	return v
}

// holds reports whether the buffer has room for this many vertices and indices.
func (v *vertices) holds(count, indices int) bool {
	indexBytes := 4
	if v.short {
		indexBytes = 2
	}
	return uint64(count*sizeOf[mgl32.Vec3]()) <= v.offsets[1] && uint64(indices*indexBytes) <= v.offsets[indexBlock+1]-v.offsets[indexBlock]
}

// overwrite needs the room, and long indices if the patch has any.
func (v *vertices) overwrite(patch *asset.MeshPatch, out *Output) {
	p := pack(patch.Geometry, true)
	for attribute, block := range p.blocks[:indexBlock] {
		out.write(v.buffer, int(v.offsets[attribute])+patch.FirstVertex*shader.Strides[attribute], block)
	}
	out.write(v.buffer, int(v.offsets[indexBlock])+4*patch.FirstIndex, p.blocks[indexBlock])
}

func (v *vertices) release(out *Output) {
	out.release(&v.buffer)
	v.morphs.release(out)
	*v = vertices{}
}

// bind sets the draw's indices, and its streams after the first to start at a vertex.
func (v *vertices) bind(d *frame.Draw, first uint32) {
	next := 1
	for attribute, has := range v.has {
		if has {
			d.Streams[next] = frame.Slice{Buffer: v.buffer, Offset: v.offsets[attribute] + uint64(first)*uint64(shader.Strides[attribute])}
			next++
		}
	}
	if v.indexed {
		d.Indices, d.ShortIndices = frame.Slice{Buffer: v.buffer, Offset: v.offsets[indexBlock]}, v.short
	}
}

// gathered returns these vertices of g, in this order, with no indices.
func gathered(g *asset.Geometry, order []uint32, pool *jobs.Pool) asset.Geometry {
	to := asset.Geometry{
		Topology: g.Topology, Positions: gather(g.Positions, order, pool), Normals: gather(g.Normals, order, pool), Tangents: gather(g.Tangents, order, pool),
		UVs:    [2][]mgl32.Vec2{gather(g.UVs[0], order, pool), gather(g.UVs[1], order, pool)},
		Colors: gather(g.Colors, order, pool), Joints: gather(g.Joints, order, pool), Weights: gather(g.Weights, order, pool),
	}
	for _, t := range g.Targets {
		to.Targets = append(to.Targets, asset.MorphTarget{Positions: gather(t.Positions, order, pool), Normals: gather(t.Normals, order, pool), Tangents: gather(t.Tangents, order, pool)})
	}
	return to
}

func gather[T any](values []T, order []uint32, pool *jobs.Pool) []T {
	if len(values) == 0 {
		return nil
	}
	picked := make([]T, len(order))
	pool.For(len(order), 1<<16, func(lo, hi int) {
		for i, from := range order[lo:hi] {
			picked[lo+i] = values[from]
		}
	})
	return picked
}
