package asset

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Topology is the kind of primitive that a mesh's vertices make.
type Topology uint8

// The topologies. Lines and points are unlit, cast no shadows, and are as wide as
// their material's Thickness.
const (
	// Triangles takes vertices in threes, counter-clockwise seen from the front.
	Triangles Topology = iota
	// Lines takes vertices in pairs.
	Lines
	// Points takes each vertex alone. One whose position has a NaN or an infinity keeps
	// its number, but is not drawn and has no part in bounds.
	Points
)

// corners returns the number of vertices in one primitive.
func (t Topology) corners() int { return 3 - int(t) }

// Geometry is the data of a mesh. Only Positions is required; every other
// attribute is either empty or as long as Positions.
type Geometry struct {
	Topology Topology
	// Positions are in metres. Those of triangles and lines must be finite.
	Positions []mgl32.Vec3
	// Normals point out of the front. Without them, triangles are shaded flat.
	Normals []mgl32.Vec3
	// Tangents orient a normal map, with the bitangent's sign in W, as in glTF.
	// Without them it is oriented by how its coordinates run across the surface.
	Tangents []mgl32.Vec4
	// UVs are two sets of texture coordinates; (0, 0) is an image's top left.
	UVs [2][]mgl32.Vec2
	// Colors multiply the material's colour.
	Colors []Color
	// Indices pick the vertices of each primitive. Without them, the vertices
	// are taken in order.
	Indices []uint32
	// Joints and Weights bind each vertex to four joints of the entity's Skin
	// component. Give both or neither. A vertex's weights should sum to 1.
	Joints  [][4]uint16
	Weights []mgl32.Vec4
	// Targets are the shapes that the entity's Morph component blends in, before
	// any skinning.
	Targets []MorphTarget
	// Scalars are numbers for the material's ColorScale, and where it has one they take the place of
	// Colors. A NaN is a missing value.
	Scalars []float32
}

// Primitives returns the number of triangles, lines or points, finite or not.
func (g Geometry) Primitives() int {
	return cmp.Or(len(g.Indices), len(g.Positions)) / g.Topology.corners()
}

// FinitePrimitives is like Primitives, but leaves out the points that are not finite, which takes a pass over them.
func (g Geometry) FinitePrimitives() (count int) {
	if g.Topology != Points {
		return g.Primitives()
	}
	for range g.Corners() {
		count++
	}
	return count
}

// Corners yields the position of each corner of each primitive, in order, but
// for points that are not finite.
func (g Geometry) Corners() iter.Seq[mgl32.Vec3] {
	return func(yield func(mgl32.Vec3) bool) {
		for vertex := range cmp.Or(len(g.Indices), len(g.Positions)) {
			if len(g.Indices) > 0 {
				vertex = int(g.Indices[vertex])
			}
			if p := &g.Positions[vertex]; (g.Topology != Points || affine.Finite(p)) && !yield(*p) {
				return
			}
		}
	}
}

// Validate says why g cannot be drawn, or returns nil. Empty geometry is valid.
func (g Geometry) Validate() error {
	if g.Topology > Points {
		return fmt.Errorf("unknown topology %d", g.Topology)
	}
	vertices := len(g.Positions)
	for _, a := range g.attributes() {
		if a.count != 0 && a.count != vertices {
			return fmt.Errorf("%d %s for %d positions", a.count, a.name, vertices)
		}
	}
	return cmp.Or(g.checkCorners(vertices, len(g.Indices), g.Indices), g.checkPositions(g.Positions), g.checkSkin(), g.checkTargets())
}

type attribute struct {
	name  string
	count int
}

func (g *Geometry) attributes() [9]attribute {
	return [...]attribute{
		{"positions", len(g.Positions)}, {"normals", len(g.Normals)}, {"tangents", len(g.Tangents)}, {"colours", len(g.Colors)},
		{"UVs in set 0", len(g.UVs[0])}, {"UVs in set 1", len(g.UVs[1])},
		{"sets of joints", len(g.Joints)}, {"sets of weights", len(g.Weights)}, {"scalars", len(g.Scalars)},
	}
}

// checkCorners checks g as it would be with these counts, and with these among its indices.
func (g *Geometry) checkCorners(vertices, indices int, some []uint32) error {
	if corners, per := cmp.Or(indices, vertices), g.Topology.corners(); corners%per != 0 {
		return fmt.Errorf("%d corners do not make whole primitives of %d", corners, per)
	}
	for i, index := range some {
		if uint64(index) >= uint64(vertices) {
			return fmt.Errorf("index %d is %d, but there are only %d positions", i, index, vertices)
		}
	}
	return nil
}

// checkPositions checks some that are meant for g.
func (g *Geometry) checkPositions(positions []mgl32.Vec3) error {
	if g.Topology == Points {
		return nil
	}
	return checkFinite("position", positions)
}

func checkFinite(what string, vectors []mgl32.Vec3) error {
	for i := range vectors {
		if !affine.Finite(&vectors[i]) {
			return fmt.Errorf("%s %d is %v, which is not finite", what, i, vectors[i])
		}
	}
	return nil
}

// Clone returns a copy of g that shares no memory with it.
func (g Geometry) Clone() Geometry {
	return Geometry{
		Topology:  g.Topology,
		Positions: slices.Clone(g.Positions),
		Normals:   slices.Clone(g.Normals),
		Tangents:  slices.Clone(g.Tangents),
		UVs:       [2][]mgl32.Vec2{slices.Clone(g.UVs[0]), slices.Clone(g.UVs[1])},
		Colors:    slices.Clone(g.Colors),
		Indices:   slices.Clone(g.Indices),
		Joints:    slices.Clone(g.Joints),
		Weights:   slices.Clone(g.Weights),
		Targets:   cloneTargets(g.Targets),
		Scalars:   slices.Clone(g.Scalars),
	}
}

// MorphTarget is another shape of a mesh, as displacements: a vertex gains each
// target's, times that target's weight. Each slice is either empty or as long as
// the geometry's Positions.
type MorphTarget struct {
	Name                         string
	Positions, Normals, Tangents []mgl32.Vec3
}

func (g Geometry) checkSkin() error {
	if len(g.Joints) != len(g.Weights) {
		return fmt.Errorf("%d sets of joints but %d of weights; give both or neither", len(g.Joints), len(g.Weights))
	}
	for i, weights := range g.Weights {
		for _, weight := range weights {
			if !(weight >= 0 && weight <= math.MaxFloat32) {
				return fmt.Errorf("the weights of vertex %d are %v, but must be finite and not negative", i, weights)
			}
		}
	}
	return nil
}

func (g Geometry) checkTargets() error {
	names := [...]string{"position", "normal", "tangent"}
	for i, target := range g.Targets {
		for kind, moves := range [...][]mgl32.Vec3{target.Positions, target.Normals, target.Tangents} {
			if len(moves) != 0 && len(moves) != len(g.Positions) {
				return fmt.Errorf("morph target %d: %d %ss for %d positions", i, len(moves), names[kind], len(g.Positions))
			}
			if err := checkFinite(names[kind], moves); err != nil {
				return fmt.Errorf("morph target %d: %w", i, err)
			}
		}
	}
	return nil
}

func cloneTargets(targets []MorphTarget) []MorphTarget {
	targets = slices.Clone(targets)
	for i, t := range targets {
		targets[i] = MorphTarget{t.Name, slices.Clone(t.Positions), slices.Clone(t.Normals), slices.Clone(t.Tangents)}
	}
	return targets
}

// Bounds is a box along the axes.
type Bounds struct{ Min, Max mgl64.Vec3 }

// EmptyBounds returns bounds that hold nothing, ready to be extended.
func EmptyBounds() Bounds {
	inf := math.Inf(1)
	return Bounds{mgl64.Vec3{inf, inf, inf}, mgl64.Vec3{-inf, -inf, -inf}}
}

// Empty reports whether b holds no point.
func (b Bounds) Empty() bool { return b.Min[0] > b.Max[0] }

// Extend grows b to hold p.
func (b *Bounds) Extend(p mgl64.Vec3) {
	// Most points are inside already, and comparing is quicker than min and max, which allow for NaNs.
	if p[0] >= b.Min[0] && p[0] <= b.Max[0] && p[1] >= b.Min[1] && p[1] <= b.Max[1] && p[2] >= b.Min[2] && p[2] <= b.Max[2] {
		return
	}
	for axis, v := range p {
		b.Min[axis] = min(b.Min[axis], v)
		b.Max[axis] = max(b.Max[axis], v)
	}
}

// Center returns the middle of b.
func (b Bounds) Center() mgl64.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Size returns the extent of b along each axis.
func (b Bounds) Size() mgl64.Vec3 { return b.Max.Sub(b.Min) }
