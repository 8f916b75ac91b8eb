package resources

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl64"
)

// convexity is what was found of a mesh, as it was in one frame.
type convexity struct {
	convex  bool
	changed uint64
}

func (*convexity) Release(*frame.Builder) {}

// Convex reports whether a mesh, as a material draws it, is known to have no front face in front of
// another, as a pane, a box or a ball has not. Only one goroutine may call it at a time.
func (a *Assets) Convex(m *Mesh, material *Material, posed bool) bool {
	if posed || m.Topology != asset.Triangles || a.MovesVertices(material) {
		return false
	}
	c := PartOf[*convexity](m)
	if c == nil {
		c = &convexity{}
		m.Parts = append(m.Parts, c)
	}
	if c.changed != m.Changed {
		c.convex, c.changed = isConvex(&m.Geometry, m.Bounds.Radius), m.Changed
	}
	return c.convex
}

// isConvex tries every vertex against every face, and so gives up on a large mesh.
func isConvex(g *asset.Geometry, radius float64) bool {
	const mostTries, tolerance = 1 << 22, 1e-4
	if tries := g.Primitives() * len(g.Positions); tries == 0 || tries > mostTries {
		return false
	}
	for face := range g.Primitives() {
		var corners [3]mgl64.Vec3
		for i := range corners {
			vertex := 3*face + i
			if len(g.Indices) > 0 {
				vertex = int(g.Indices[vertex])
			}
			corners[i] = affine.Widen(g.Positions[vertex])
		}
		normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
		// A sliver's normal is mostly rounding.
		limit := normal.Dot(corners[0]) + tolerance*radius*(normal.Len()+0.01*radius*radius)
		for _, p := range g.Positions {
			if normal[0]*float64(p[0])+normal[1]*float64(p[1])+normal[2]*float64(p[2]) > limit {
				return false
			}
		}
	}
	return true
}
