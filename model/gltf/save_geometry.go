package gltf

import (
	"math"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// shape is the accessors of a geometry.
type shape struct {
	attributes  map[string]whole
	indices     *whole
	targets     []targetJSON
	targetNames []string
	vertices    int
	// These add theirs when a primitive first needs them. Zeros is a view with a VEC3 for each vertex.
	zeroUVs, zeros func() whole
	influences     func() influences
}

type shapeKey struct {
	geometry *asset.Geometry
	// tangents says how they are to be made, if at all.
	tangents uvLayout
}

func (w *writer) newShape(key shapeKey) (_ *shape, err error) {
	g := *key.geometry
	if key.tangents.tangentUV >= 0 {
		if g, err = withTangents(g, key.tangents); err != nil {
			return nil, err
		}
	}
	s := &shape{attributes: w.storeAttributes(&g), indices: w.storeIndices(&g), vertices: len(g.Positions)}
	s.zeroUVs = sync.OnceValue(func() whole {
		return store(w, accessorOf("VEC2", float), vertexTarget, make([]mgl32.Vec2, len(g.Positions)))
	})
	s.zeros = sync.OnceValue(func() whole {
		view := w.view(arrays.Cast[byte](make([]mgl32.Vec3, s.vertices)), vertexTarget)
		w.doc.BufferViews[view].ByteStride = whole(position.bytes()) // as accessors share it
		return view
	})
	s.influences = sync.OnceValue(func() influences { return w.storeInfluences(&g) })
	for _, target := range g.Targets {
		moves := func(all []mgl32.Vec3, wanted bool) *whole {
			if !wanted || unlessAll(all, mgl32.Vec3{}) == nil {
				return nil
			}
			return new(w.storeMoves(s, all))
		}
		// A target cannot be empty, so it always has positions.
		t := targetJSON{Position: new(w.storeMoves(s, target.Positions)), Normal: moves(target.Normals, len(g.Normals) > 0), Tangent: moves(target.Tangents, hasTangents(&g))}
		s.targets, s.targetNames = append(s.targets, t), append(s.targetNames, target.Name)
	}
	return s, nil
}

func (w *writer) storeAttributes(g *asset.Geometry) map[string]whole {
	attributes := map[string]whole{position.String(): store(w, boundedAccessor(g.Positions), vertexTarget, g.Positions)}
	if len(g.Normals) > 0 {
		normals := w.unitNormals(g)
		attributes[normal.String()] = store(w, accessorOf("VEC3", float), vertexTarget, normals)
		if len(g.Tangents) > 0 {
			attributes[tangent.String()] = store(w, accessorOf("VEC4", float), vertexTarget, unitTangents(g.Tangents, normals))
		}
	}
	for set, uvs := range g.UVs {
		if len(uvs) > 0 {
			uvs = arrays.Cast[mgl32.Vec2](w.finite(arrays.Cast[float32](uvs)))
			attributes[(texCoord0 + attribute(set)).String()] = store(w, accessorOf("VEC2", float), vertexTarget, uvs)
		}
	}
	if len(g.Colors) > 0 {
		attributes[color0.String()] = w.storeColors(g.Colors, vertexTarget)
	}
	return attributes
}

func boundedAccessor(positions []mgl32.Vec3) accessorJSON {
	a, box := accessorOf("VEC3", float), affine.BoxOf(positions)
	a.Min, a.Max = new(affine.Widen(box.Min))[:], new(affine.Widen(box.Max))[:]
	return a
}

func (w *writer) storeIndices(g *asset.Geometry) *whole {
	switch {
	case len(g.Indices) == 0:
		return nil
	case len(g.Positions) > math.MaxUint16: // whose last value would restart a strip
		return new(store(w, accessorOf("SCALAR", unsignedInt), indexTarget, g.Indices))
	}
	short := make([]uint16, len(g.Indices))
	for i, index := range g.Indices {
		short[i] = uint16(index)
	}
	return new(store(w, accessorOf("SCALAR", unsignedShort), indexTarget, short))
}

// storeMoves writes a target's displacements, which may be none. If few vertices move, as in a face,
// it lists only those. The rest are a view of zeros, since assimp and VTK cannot do without one.
func (w *writer) storeMoves(s *shape, moves []mgl32.Vec3) whole {
	var moved []uint32
	var values []mgl32.Vec3
	for i, move := range moves {
		if move != (mgl32.Vec3{}) {
			moved, values = append(moved, uint32(i)), append(values, move)
		}
	}
	if len(moves) == 0 {
		moves = make([]mgl32.Vec3, s.vertices)
	}
	a := boundedAccessor(moves)
	if 2*len(moved) > len(moves) || !w.mayOmit(len(moves)*int(position.bytes())) {
		return store(w, a, vertexTarget, moves)
	}
	if a.BufferView, a.Count = new(s.zeros()), whole(len(moves)); len(moved) > 0 {
		a.Sparse = &sparseJSON{Count: whole(len(moved))}
		a.Sparse.Indices.BufferView, a.Sparse.Indices.ComponentType = new(w.view(arrays.Cast[byte](moved), 0)), whole(unsignedInt)
		a.Sparse.Values.BufferView = new(w.view(arrays.Cast[byte](values), 0))
	}
	return push(&w.doc.Accessors, a)
}

// storeColors uses 16 bits of linear light, which tell apart all the steps of 8-bit sRGB.
func (w *writer) storeColors(colors []asset.Color, target whole) whole {
	const brightest = 1.001
	channels, clipped := arrays.Cast[float32](colors), false
	fractions := arrays.Resized[uint16](nil, len(channels))
	for i, v := range channels {
		if v >= 1 {
			fractions[i], clipped = math.MaxUint16, clipped || v > brightest
		} else if v > 0 {
			fractions[i] = uint16(float32(v*math.MaxUint16) + 0.5)
		}
	}
	if clipped {
		w.warn("the colours of vertices and instances are cut off at 1")
	}
	a := accessorOf("VEC4", unsignedShort)
	a.Normalized = true
	return store(w, a, target, arrays.Cast[[4]uint16](fractions))
}

// finite returns the numbers, or a copy with zero for those that are not finite.
func (w *writer) finite(numbers []float32) []float32 {
	if allFinite(arrays.Cast[uint32](numbers)) {
		return numbers
	}
	w.warn("numbers that are not finite are saved as zero")
	numbers = slices.Clone(numbers)
	for i, number := range numbers {
		if number*0 != 0 {
			numbers[i] = 0
		}
	}
	return numbers
}

// isUnit allows a tenth of what Khronos's validator does.
func isUnit(x, y, z float32) bool {
	square := x*x + y*y + z*z
	return square > 0.999 && square < 1.001
}

// unitNormals gives one that has no direction that of a triangle which uses it.
func (w *writer) unitNormals(g *asset.Geometry) []mgl32.Vec3 {
	if !slices.ContainsFunc(g.Normals, func(n mgl32.Vec3) bool { return !isUnit(n[0], n[1], n[2]) }) {
		return g.Normals
	}
	normals := make([]mgl32.Vec3, len(g.Normals))
	for i, n := range g.Normals {
		normals[i] = affine.Unit(affine.Widen(n))
	}
	for i := 0; i < g.Primitives() && g.Topology == asset.Triangles; i++ {
		corners := triangleOf(g, i)
		for _, vertex := range corners {
			if normals[vertex] == (mgl32.Vec3{}) {
				a, b, c := affine.Widen(g.Positions[corners[0]]), affine.Widen(g.Positions[corners[1]]), affine.Widen(g.Positions[corners[2]])
				normals[vertex] = affine.Unit(b.Sub(a).Cross(c.Sub(a)))
			}
		}
	}
	for i, n := range normals {
		if n == (mgl32.Vec3{}) {
			normals[i][1] = 1
		}
	}
	return normals
}

func unitTangents(tangents []mgl32.Vec4, normals []mgl32.Vec3) []mgl32.Vec4 {
	if !slices.ContainsFunc(tangents, func(t mgl32.Vec4) bool { return !isUnit(t[0], t[1], t[2]) || t[3]*t[3] != 1 }) {
		return tangents
	}
	mended := make([]mgl32.Vec4, len(tangents))
	for i, t := range tangents {
		direction := affine.Unit(affine.Widen(t.Vec3()))
		if direction == (mgl32.Vec3{}) {
			direction = affine.Narrow(across(affine.Widen(normals[i]), mgl64.Vec3{}, 0))
		}
		if mended[i] = direction.Vec4(1); t[3] < 0 {
			mended[i][3] = -1
		}
	}
	return mended
}
