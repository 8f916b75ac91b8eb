package resources

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// indexBlock is the block that follows those of the attributes.
const indexBlock = shader.Attributes

// Packed is geometry as the bytes to upload, most of them still the asset's own.
type Packed struct {
	blocks [indexBlock + 1][]byte
	// moves holds, for each vertex and each morph target, moveKinds vectors: the moves of the
	// position, the normal and the tangent, as far as any target has those.
	moves        []mgl32.Vec4
	moveKinds    int
	shortIndices bool
	// count is the number of indices or, without those, of vertices.
	vertices, count int
}

// Vertices are geometry on the GPU: one buffer, with a block for each attribute and one for the indices.
type Vertices struct {
	Buffer  frame.ID
	Has     [shader.Attributes]bool
	Indexed bool
	// Count is the number of indices or, without those, of vertices.
	Count uint32
	// Targets is a bind group with the table of morph targets, which has MoveKinds vectors for each vertex and target.
	Targets   frame.ID
	MoveKinds uint32

	table frame.ID
	// streams are those of the attributes that it has but for its scalars, and scaled those but for its colours.
	streams, scaled []frame.Slice
	// offsets are the blocks', and then the buffer's size.
	offsets      [indexBlock + 2]uint64
	shortIndices bool
}

// Pack uses 16-bit indices where it can, unless they may be edited.
func Pack(g asset.Geometry, editable bool) Packed {
	p := Packed{shortIndices: len(g.Positions) < math.MaxUint16 && !editable, vertices: len(g.Positions), count: cmp.Or(len(g.Indices), len(g.Positions))}
	p.blocks = [...][]byte{
		arrays.Cast[byte](g.Positions), arrays.Cast[byte](g.Normals), arrays.Cast[byte](g.Tangents), arrays.Cast[byte](g.UVs[0]),
		arrays.Cast[byte](g.UVs[1]), arrays.Cast[byte](g.Colors), arrays.Cast[byte](PackJoints(&g)), arrays.Cast[byte](g.Scalars), arrays.Cast[byte](g.Indices),
	}
	if p.shortIndices {
		// Uploads come in fours of bytes.
		indices := make([]uint16, len(g.Indices)+len(g.Indices)%2)
		for i, index := range g.Indices {
			indices[i] = uint16(index)
		}
		p.blocks[indexBlock] = arrays.Cast[byte](indices)
	}
	moved := 0
	for _, t := range g.Targets {
		moved = max(moved, len(t.Positions), len(t.Normals), len(t.Tangents))
		p.moveKinds = max(p.moveKinds, 1, 2*min(len(t.Normals), 1), 3*min(len(t.Tangents), 1))
	}
	p.moves = make([]mgl32.Vec4, len(g.Targets)*cmp.Or(moved, len(g.Positions))*p.moveKinds)
	for n, t := range g.Targets {
		for kind, moves := range [...][]mgl32.Vec3{t.Positions, t.Normals, t.Tangents} {
			for i, move := range moves {
				p.moves[(i*len(g.Targets)+n)*p.moveKinds+kind] = move.Vec4(0)
			}
		}
	}
	return p
}

// PackJoints puts each joint above its weight, in 16 bits each. A vertex with no
// weight goes with its first joint.
func PackJoints(g *asset.Geometry) [][4]uint32 {
	packed := make([][4]uint32, len(g.Joints))
	for i, joints := range g.Joints {
		weights := g.Weights[i]
		sum := float64(weights[0]) + float64(weights[1]) + float64(weights[2]) + float64(weights[3])
		if sum == 0 {
			weights[0], sum = 1, 1
		}
		for k, joint := range joints {
			// Files name any joint for a weight of zero, even one that the skin lacks.
			if weight := uint32(float64(weights[k])/sum*math.MaxUint16 + 0.5); weight > 0 {
				packed[i][k] = uint32(joint)<<16 | weight
			}
		}
	}
	return packed
}

func (p *Packed) size() (bytes int) {
	for _, block := range p.blocks {
		bytes += len(block)
	}
	return bytes
}

// Fits says why a GPU cannot hold the geometry, or returns nil.
func (p *Packed) Fits(limits frame.Limits) error {
	if size := p.size(); uint64(size) > limits.BufferSize {
		return fmt.Errorf("a mesh of %d vertices takes %d MiB, and this GPU's buffers hold %d; split it", p.vertices, size>>20, limits.BufferSize>>20)
	}
	if moves := len(p.moves); moves > TableLimit(limits) {
		return fmt.Errorf("the morph targets of a mesh of %d vertices have %d vectors, and this GPU holds %d; split it", p.vertices, moves, TableLimit(limits))
	}
	return nil
}

// Upload makes no buffer for empty geometry. For geometry that grows, it leaves room for as much again.
func (p *Packed) Upload(grows bool, gpu *frame.Builder) Vertices {
	if p.count == 0 {
		return Vertices{}
	}
	room := 1
	if grows && uint64(2*p.size()) <= gpu.Limits.BufferSize {
		room = 2
	}
	v := Vertices{
		Buffer:  gpu.NewBuffer("mesh", frame.VertexBuffer|frame.IndexBuffer, room*p.size()),
		Indexed: len(p.blocks[indexBlock]) > 0, shortIndices: p.shortIndices, Count: uint32(p.count), MoveKinds: uint32(p.moveKinds),
	}
	for i, block := range p.blocks {
		gpu.Write(v.Buffer, int(v.offsets[i]), block)
		v.offsets[i+1] = v.offsets[i] + uint64(room*len(block))
	}
	for i := range v.Has {
		v.Has[i] = len(p.blocks[i]) > 0
	}
	var streams [shader.Attributes]frame.Slice
	if v.Has[shader.Scalar] {
		v.scaled = v.appendStreams(nil, v.Drawn(true), 0)
	}
	if v.streams = slices.Clone(v.appendStreams(streams[:0], v.Drawn(false), 0)); len(p.moves) > 0 {
		var table Table
		table.Replace("morph targets", len(p.moves), gpu)
		table.Write(0, arrays.Cast[byte](p.moves), gpu)
		v.table, v.Targets = table.ID, gpu.NewGroup(shader.TableLayout, frame.Entry{Object: table.ID})
	}
	return v
}

// Holds reports whether the buffer has room for this many vertices.
func (v *Vertices) Holds(vertices int) bool {
	return uint64(vertices*shader.Strides[shader.Position]) <= v.offsets[1]
}

// takes reports whether patches, which have made g, can be written in place.
func (v *Vertices) takes(g *asset.Geometry, patches []asset.MeshPatch) bool {
	indexBytes := 4
	if v.shortIndices {
		if indexBytes = 2; slices.ContainsFunc(patches, func(p asset.MeshPatch) bool { return len(p.Indices) > 0 }) {
			return false
		}
	}
	return len(g.Positions) > 0 && v.Holds(len(g.Positions)) && v.Indexed == (len(g.Indices) > 0) &&
		uint64(len(g.Indices)*indexBytes) <= v.offsets[indexBlock+1]-v.offsets[indexBlock]
}

// Overwrite uploads a patch, for which the buffer must have room.
func (v *Vertices) Overwrite(patch *asset.MeshPatch, gpu *frame.Builder) {
	p := Pack(patch.Geometry, true)
	for attribute, block := range p.blocks[:indexBlock] {
		gpu.Write(v.Buffer, int(v.offsets[attribute])+patch.FirstVertex*shader.Strides[attribute], block)
	}
	gpu.Write(v.Buffer, int(v.offsets[indexBlock])+4*patch.FirstIndex, p.blocks[indexBlock])
}

// Release frees the vertices, if there are any.
func (v *Vertices) Release(gpu *frame.Builder) {
	gpu.Release(&v.Buffer)
	gpu.Release(&v.Targets)
	gpu.Release(&v.table)
	*v = Vertices{}
}

// Drawn returns the attributes that are drawn by a material with a colour scale, or by one without.
func (v *Vertices) Drawn(scaled bool) [shader.Attributes]bool {
	has := v.Has
	has[shader.Scalar] = has[shader.Scalar] && scaled
	has[shader.Color] = has[shader.Color] && !has[shader.Scalar]
	return has
}

// Bind sets a draw's indices, and its streams, which start at a vertex. Scaled is as for [Vertices.Drawn].
func (v *Vertices) Bind(d *frame.Draw, first uint32, scaled bool, gpu *frame.Builder) {
	if d.Streams = v.streams; scaled && v.scaled != nil {
		d.Streams = v.scaled
	}
	if first > 0 {
		d.Streams = v.appendStreams(arrays.Cast[frame.Slice](gpu.Scratch(len(arrays.Cast[byte](d.Streams))))[:0], v.Drawn(scaled), first)
	}
	if v.Indexed {
		d.Indices, d.ShortIndices = frame.Slice{Buffer: v.Buffer, Offset: v.offsets[indexBlock]}, v.shortIndices
	}
}

func (v *Vertices) appendStreams(streams []frame.Slice, drawn [shader.Attributes]bool, first uint32) []frame.Slice {
	for attribute, has := range drawn {
		if has {
			streams = append(streams, frame.Slice{Buffer: v.Buffer, Offset: v.offsets[attribute] + uint64(first)*uint64(shader.Strides[attribute])})
		}
	}
	return streams
}

// Gather returns these vertices of g, in this order, with no indices.
func Gather(g *asset.Geometry, order []uint32, pool *jobs.Pool) asset.Geometry {
	to := asset.Geometry{
		Topology: g.Topology, Positions: gather(g.Positions, order, pool), Normals: gather(g.Normals, order, pool), Tangents: gather(g.Tangents, order, pool),
		UVs:    [2][]mgl32.Vec2{gather(g.UVs[0], order, pool), gather(g.UVs[1], order, pool)},
		Colors: gather(g.Colors, order, pool), Joints: gather(g.Joints, order, pool), Weights: gather(g.Weights, order, pool), Scalars: gather(g.Scalars, order, pool),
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
