package gltf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// stored returns a part's geometry before it is posed, which is as large and costs nothing.
func stored(p model.Part) asset.Geometry {
	g, _ := p.Mesh.Geometry()
	return g
}

// merge joins the triangles of a model at rest. An attribute that some parts lack is
// filled in so that they look the same: flat normals, white, or zero coordinates.
// Tangents are kept only if all have them.
func merge(ctx context.Context, from *model.Model, room *source.Budget) (asset.Geometry, error) {
	var parts []model.Part
	for p := range from.Pose(nil, 0).Parts() {
		if stored(p).Topology == asset.Triangles {
			parts = append(parts, p)
		}
	}
	if len(parts) == 0 {
		return asset.Geometry{}, errors.New("the scene has no triangles; gltf.Load reads points and lines")
	}
	m := merger{has: mergedAttributes(parts)}
	if err := m.reserve(parts, room); err != nil {
		return asset.Geometry{}, fmt.Errorf("%w; gltf.Load shares repeated meshes instead of copying them", err)
	}
	for _, p := range parts {
		if err := ctx.Err(); err != nil {
			return asset.Geometry{}, err
		}
		m.add(p.Geometry(), newPlacement(p.Matrix))
	}
	return m.out, nil
}

func mergedAttributes(parts []model.Part) (has [attributeCount]bool) {
	has[position], has[tangent] = true, true
	for _, p := range parts {
		g := stored(p)
		has[normal] = has[normal] || len(g.Normals) > 0
		has[tangent] = has[tangent] && len(g.Tangents) > 0
		has[texCoord0] = has[texCoord0] || len(g.UVs[0]) > 0
		has[texCoord1] = has[texCoord1] || len(g.UVs[1]) > 0
		has[color0] = has[color0] || len(g.Colors) > 0
	}
	return has
}

type merger struct {
	has [attributeCount]bool
	out asset.Geometry
	// vertices is the number of out's vertices that have been written.
	vertices uint32
}

// flattens reports whether g needs flat normals, and so a vertex for each corner.
func (m *merger) flattens(g asset.Geometry) bool { return m.has[normal] && len(g.Normals) == 0 }

// reserve allocates the whole result, if it fits.
func (m *merger) reserve(parts []model.Part, room *source.Budget) error {
	var vertices, corners, vertexBytes int64
	for _, p := range parts {
		g := stored(p)
		corners += 3 * int64(g.Primitives())
		if m.flattens(g) {
			vertices += 3 * int64(g.Primitives())
		} else {
			vertices += int64(len(g.Positions))
		}
	}
	var counts [attributeCount]int64
	for a := range attributeCount {
		if m.has[a] {
			counts[a] = vertices
			vertexBytes += a.bytes()
		}
	}
	if vertices > math.MaxUint32 {
		return fmt.Errorf("%d vertices are more than 32-bit indices can reach", vertices)
	}
	if err := cmp.Or(room.Spend(vertices, vertexBytes), room.Spend(corners, indexBytes)); err != nil {
		return err
	}
	m.out = asset.Geometry{
		Positions: make([]mgl32.Vec3, vertices),
		Normals:   make([]mgl32.Vec3, counts[normal]),
		Tangents:  make([]mgl32.Vec4, counts[tangent]),
		UVs:       [2][]mgl32.Vec2{make([]mgl32.Vec2, counts[texCoord0]), make([]mgl32.Vec2, counts[texCoord1])},
		Colors:    slices.Repeat([]asset.Color{asset.White()}, int(counts[color0])),
		Indices:   make([]uint32, 0, corners),
	}
	return nil
}

func (m *merger) add(g asset.Geometry, at placement) {
	first, flat := m.vertices, m.flattens(g)
	if !flat {
		for i := range g.Positions {
			m.addVertex(&g, uint32(i), &at)
		}
	}
	for i := range g.Primitives() {
		corners := triangleOf(&g, i)
		if at.handedness < 0 {
			corners[1], corners[2] = corners[2], corners[1]
		}
		if flat {
			m.addFlatTriangle(&g, corners, &at)
		} else {
			m.out.Indices = append(m.out.Indices, first+corners[0], first+corners[1], first+corners[2])
		}
	}
}

func (m *merger) addFlatTriangle(g *asset.Geometry, corners [3]uint32, at *placement) {
	first := m.vertices
	for _, corner := range corners {
		m.out.Indices = append(m.out.Indices, m.vertices)
		m.addVertex(g, corner, at)
	}
	p := m.out.Positions[first:]
	n := unit(affine.Widen(p[1]).Sub(affine.Widen(p[0])).Cross(affine.Widen(p[2]).Sub(affine.Widen(p[0]))))
	copy(m.out.Normals[first:], []mgl32.Vec3{n, n, n})
}

func (m *merger) addVertex(g *asset.Geometry, from uint32, at *placement) {
	to := m.vertices
	m.vertices++
	m.out.Positions[to] = affine.Narrow(at.linear.Mul3x1(affine.Widen(g.Positions[from])).Add(at.offset))
	if len(g.Normals) > 0 {
		m.out.Normals[to] = unit(at.normals.Mul3x1(affine.Widen(g.Normals[from])))
	}
	if m.has[tangent] {
		t := g.Tangents[from]
		m.out.Tangents[to] = unit(at.linear.Mul3x1(affine.Widen(t.Vec3()))).Vec4(t.W() * float32(at.handedness))
	}
	for set, uvs := range g.UVs {
		if len(uvs) > 0 {
			m.out.UVs[set][to] = uvs[from]
		}
	}
	if len(g.Colors) > 0 {
		m.out.Colors[to] = g.Colors[from]
	}
}

// placement is a node's matrix in the forms that vertices need.
type placement struct {
	linear, normals mgl64.Mat3
	offset          mgl64.Vec3
	// handedness is -1 if the matrix mirrors, and otherwise 1.
	handedness float64
}

func newPlacement(world mgl64.Mat4) placement {
	at := placement{linear: world.Mat3(), offset: world.Col(3).Vec3(), handedness: 1}
	x, y, z := at.linear.Cols()
	if at.linear.Det() < 0 {
		at.handedness = -1
	}
	// Cofactors turn normals as the inverse transpose does, and exist at zero scale too.
	at.normals = mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(at.handedness)
	return at
}

// unit normalises v. What has collapsed has no direction, so any will do.
func unit(v mgl64.Vec3) mgl32.Vec3 { return cmp.Or(affine.Unit(v), mgl32.Vec3{0, 1, 0}) }
