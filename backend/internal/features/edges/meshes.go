package edges

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/features/lines"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

// keptFrames is how long edges last that no view draws.
const keptFrames = 60

// meshes holds the lines that have been made of meshes' edges.
type meshes struct {
	gpu    *frame.Builder
	report *report.Report
	made   map[meshKey]*made
}

type meshKey struct {
	mesh   *resources.Mesh
	crease float64
}

type made struct {
	*resources.Mesh
	err error
	// changed and scalarsChanged are those of the mesh that it was made of, and idle counts the frames since it was needed.
	changed, scalarsChanged uint64
	idle                    int
	// ends are that mesh's vertices, if it has scalars.
	ends []uint32
}

// trim starts a frame.
func (m *meshes) trim(wanted bool) {
	for key, own := range m.made {
		if own.idle++; !wanted || own.idle > keptFrames || own.changed != key.mesh.Changed {
			lines.Release(own.Mesh, m.gpu)
			delete(m.made, key)
		}
	}
}

// need makes the edges of an entity's mesh if it must, and reports whether there are any.
func (m *meshes) need(mesh *resources.Mesh, crease float64, showsScalars bool, tree *rendertree.Tree, entity uint32) bool {
	own := m.made[meshKey{mesh, crease}]
	if own == nil {
		own = &made{changed: mesh.Changed, scalarsChanged: mesh.ScalarsChanged, idle: 1}
		g, ends := edgesOf(mesh, crease, tree)
		if own.Mesh, own.err = lines.NewMesh(g, false, m.gpu); len(g.Scalars) > 0 {
			own.ends = ends
		}
		m.made[meshKey{mesh, crease}] = own
	}
	if own.scalarsChanged != mesh.ScalarsChanged && showsScalars {
		own.scalarsChanged = mesh.ScalarsChanged
		lines.CopyScalars(own.Mesh, mesh, own.ends, m.gpu)
	}
	if e := tree.Entity(entity); own.err != nil && own.idle > 0 {
		m.report.Problem(e, "the edges of %s are not drawn: %v", tree.Describe(e), own.err)
	}
	own.idle = 0
	return own.Vertices.Count > 0
}

// edgesOf returns lines whose ends have, as their tangents, the normals of the faces on both sides,
// and the vertex at each end.
func edgesOf(mesh *resources.Mesh, crease float64, tree *rendertree.Tree) (_ asset.Geometry, ends []uint32) {
	g := &mesh.Geometry
	var all []asset.Edge
	if isCap := mesh.ID == 0; isCap {
		all = bordersOf(g)
	} else {
		all = g.Edges(crease)
	}
	ends, faces := make([]uint32, 2*len(all)), make([]mgl32.Vec4, 2*len(all))
	for i := range all {
		e := &all[i]
		ends[2*i], ends[2*i+1] = e.From, e.To
		faces[2*i][0], faces[2*i][1] = fold(e.Normals[0])
		faces[2*i][2], faces[2*i][3] = fold(e.Normals[1])
		faces[2*i+1] = faces[2*i]
	}
	out := resources.Gather(g, ends, tree.Pool)
	out.Topology, out.Tangents = asset.Lines, faces
	return out, ends
}

// fold returns where a direction is on an octahedron that is unfolded into a square.
func fold(n mgl32.Vec3) (x, y float32) {
	scale := 1 / max(mgl32.Abs(n[0])+mgl32.Abs(n[1])+mgl32.Abs(n[2]), 1e-30)
	if x, y = n[0]*scale, n[1]*scale; n[2] >= 0 {
		return x, y
	}
	return float32(math.Copysign(float64(1-mgl32.Abs(y)), float64(x))), float32(math.Copysign(float64(1-mgl32.Abs(x)), float64(y)))
}
