package gltf

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// tangentBytes is what generating costs a vertex: its tangent, its sums and its entry in a map.
const tangentBytes = 96

// frame is what the vertices that share a tangent have in common.
type frame struct {
	position, normal mgl32.Vec3
	uv               mgl32.Vec2
}

// tangentSums hold the tangents of the triangles around each frame, apart for those
// whose texture is mirrored.
type tangentSums struct {
	// first is, for each vertex, the first with the same frame.
	first []uint32
	sums  [][2]mgl32.Vec3
	// mirrored is 1 for such a triangle and 0 for another, or -1 if its texture has no area.
	mirrored []int8
}

// addTangents makes those that a normal map was most likely baked with. As in MikkTSpace,
// each is the average, by corner angle, of the way that U runs on the triangles around it.
// A vertex on a mirror seam becomes two.
func addTangents(g *asset.Geometry, layout uvLayout, spend func(count, size int64) error) error {
	if layout.tangentUV < 0 || len(g.UVs[layout.tangentUV]) == 0 || len(g.Normals) == 0 || len(g.Tangents) > 0 || g.Topology != asset.Triangles {
		return nil
	}
	if err := spend(int64(len(g.Positions)), tangentBytes); err != nil {
		return err
	}
	t := sumTangents(g, g.UVs[layout.tangentUV], layout.tangentTransform.Matrix())
	sides, twins := t.split(g)
	if err := spend(int64(len(twins)), 112+24*int64(len(g.Targets))); err != nil {
		return err
	}
	duplicate(g, twins)
	g.Tangents = make([]mgl32.Vec4, len(g.Positions))
	for i, first := range withCopies(t.first, twins) {
		side := max(sides[i], 0)
		direction := across(affine.Widen(unit(affine.Widen(g.Normals[i]))), affine.Widen(t.sums[first][side]), 0)
		g.Tangents[i] = affine.Narrow(direction).Vec4(float32(1 - 2*side))
	}
	return nil
}

func sumTangents(g *asset.Geometry, uvs []mgl32.Vec2, transform mgl32.Mat2x3) *tangentSums {
	t := &tangentSums{first: make([]uint32, len(uvs)), sums: make([][2]mgl32.Vec3, len(uvs)), mirrored: make([]int8, g.Primitives())}
	firsts := make(map[frame]uint32, len(uvs))
	for i, uv := range uvs {
		key := frame{g.Positions[i], g.Normals[i], uv}
		if _, ok := firsts[key]; !ok {
			firsts[key] = uint32(i)
		}
		t.first[i] = firsts[key]
	}
	for i := range t.mirrored {
		corners := triangleOf(g, i)
		var p [3]mgl64.Vec3
		var uv [3]mgl64.Vec2
		for k, vertex := range corners {
			moved := transform.Mul3x1(uvs[vertex].Sub(uvs[corners[0]]).Vec3(0))
			p[k], uv[k] = affine.Widen(g.Positions[vertex]), mgl64.Vec2{float64(moved[0]), float64(moved[1])}
		}
		// V points down the image, so an unmirrored triangle has a negative area.
		area := uv[1][0]*uv[2][1] - uv[2][0]*uv[1][1]
		if t.mirrored[i] = -1; area == 0 || area*0 != 0 {
			continue
		}
		t.mirrored[i] = int8(max(math.Copysign(1, area), 0))
		alongU := p[1].Sub(p[0]).Mul(uv[2][1] / area).Sub(p[2].Sub(p[0]).Mul(uv[1][1] / area))
		for k, vertex := range corners {
			sum := &t.sums[t.first[vertex]][t.mirrored[i]]
			*sum = sum.Add(cornerTangent(affine.Widen(unit(affine.Widen(g.Normals[vertex]))), alongU, p[(k+1)%3].Sub(p[k]), p[(k+2)%3].Sub(p[k])))
		}
	}
	return t
}

// cornerTangent lays a direction in the normal's plane, as long as the angle there between two edges.
func cornerTangent(normal, direction, a, b mgl64.Vec3) mgl32.Vec3 {
	flatten := func(v mgl64.Vec3) mgl64.Vec3 { return v.Sub(normal.Mul(v.Dot(normal))) }
	direction, a, b = flatten(direction), flatten(a), flatten(b)
	if length := direction.Len(); length > 0 && length <= math.MaxFloat64 {
		return affine.Narrow(direction.Mul(math.Atan2(a.Cross(b).Len(), a.Dot(b)) / length))
	}
	return mgl32.Vec3{}
}

// split returns which side each vertex is on. For one that is on both, it points the
// second side's corners to a new vertex at the end, and lists the original in twins.
func (t *tangentSums) split(g *asset.Geometry) (sides []int8, twins []uint32) {
	sides = slices.Repeat([]int8{-1}, len(g.Positions))
	twinOf := map[uint32]uint32{}
	for i, side := range t.mirrored {
		for k, vertex := range triangleOf(g, i) {
			if sides[vertex] < 0 {
				sides[vertex] = side
			}
			if side < 0 || sides[vertex] == side {
				continue
			}
			if twinOf[vertex] == 0 {
				twinOf[vertex], sides, twins = uint32(len(sides)), append(sides, side), append(twins, vertex)
			}
			g.Indices[3*i+k] = twinOf[vertex] // without indices, no vertex is on two triangles
		}
	}
	return sides, twins
}

func triangleOf(g *asset.Geometry, i int) [3]uint32 {
	if len(g.Indices) > 0 {
		return [3]uint32(g.Indices[3*i:])
	}
	return [3]uint32{uint32(3 * i), uint32(3*i + 1), uint32(3*i + 2)}
}

func duplicate(g *asset.Geometry, vertices []uint32) {
	g.Positions, g.Normals, g.Colors = withCopies(g.Positions, vertices), withCopies(g.Normals, vertices), withCopies(g.Colors, vertices)
	g.UVs = [2][]mgl32.Vec2{withCopies(g.UVs[0], vertices), withCopies(g.UVs[1], vertices)}
	g.Joints, g.Weights = withCopies(g.Joints, vertices), withCopies(g.Weights, vertices)
	for i := range g.Targets {
		t := &g.Targets[i]
		t.Positions, t.Normals = withCopies(t.Positions, vertices), withCopies(t.Normals, vertices)
	}
}

func withCopies[T any](attribute []T, vertices []uint32) []T {
	if len(attribute) > 0 {
		for _, vertex := range vertices {
			attribute = append(attribute, attribute[vertex])
		}
	}
	return attribute
}
