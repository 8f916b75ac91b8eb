package asset_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

// shuffled returns loose triangles, in any order and wound either way.
func shuffled(g asset.Geometry, random *rand.Rand) (loose asset.Geometry) {
	for _, triangle := range random.Perm(g.Primitives()) {
		for _, corner := range random.Perm(3) {
			loose.Positions = append(loose.Positions, g.Positions[g.Indices[3*triangle+corner]])
		}
	}
	return loose
}

func TestEdgesAreFoundOnceHoweverTrianglesAreListed(t *testing.T) {
	of := func(m *asset.Mesh) asset.Geometry { g, _ := m.Geometry(); return g }
	book := asset.Geometry{Positions: []mgl32.Vec3{{}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {2, 0, 0}}, Indices: []uint32{0, 1, 2, 0, 1, 3, 0, 1, 4, 2, 2, 3}}
	torus, random := of(asset.Torus(1, 0.3, 300)), rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		asset.Geometry
		crease float64
		want   int
	}{
		"box": {of(asset.Box(1, 2, 3)), 0, 18}, "creases of a box": {of(asset.Box(1, 2, 3)), 1.57, 12}, "blunt box": {of(asset.Box(1, 2, 3)), 1.58, 0},
		"NaN crease": {of(asset.Box(1, 2, 3)), math.NaN(), 18}, "border": {of(asset.Plane(1, 1)), math.Inf(1), 4},
		"rims": {of(asset.Cylinder(1, 1, 20)), 0.5, 40}, "three pages": {book, 4, 7},
		"torus": {torus, 0, 3 * torus.Primitives() / 2}, "smooth torus": {torus, 0.1, 0},
	} {
		for _, g := range []asset.Geometry{c.Geometry, shuffled(c.Geometry, random)} {
			edges := g.Edges(c.crease)
			if len(edges) != c.want {
				t.Errorf("%s has %d edges, want %d", name, len(edges), c.want)
			}
			for _, e := range edges {
				along := g.Positions[e.To].Sub(g.Positions[e.From]).Normalize()
				if !(mgl32.Abs(along.Dot(e.Normals[0]))+mgl32.Abs(along.Dot(e.Normals[1]))+mgl32.Abs(e.Normals[0].Len()*e.Normals[1].Len()-1) < 1e-3) {
					t.Fatalf("%s: %v does not lie in its faces", name, e)
				}
			}
		}
	}
}

func TestWhatIsNoSurfaceHasNoEdges(t *testing.T) {
	points := []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}}
	for _, g := range []asset.Geometry{{}, {Topology: asset.Points, Positions: points}, {Positions: points, Indices: []uint32{0, 1, 3}}} {
		if edges := g.Edges(0); edges != nil {
			t.Errorf("%v has %v", g, edges)
		}
	}
}

func TestDashesThatCannotBeDrawnPanic(t *testing.T) {
	for _, s := range []asset.Strips{{Dash: -1}, {Dash: 1, Gap: float32(math.NaN())}, {Dash: float32(math.Inf(1))}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%v was taken", s)
				}
			}()
			asset.NewMaterial(asset.MaterialOptions{Strips: &s})
		}()
	}
}
