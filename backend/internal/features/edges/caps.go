package edges

import "github.com/diorama3d/diorama/asset"

// bordersOf returns the outline of a cap. It goes by indices, so that cells that touch each keep their own.
func bordersOf(g *asset.Geometry) (borders []asset.Edge) {
	side := func(corner int) (from, to uint32) { return g.Indices[corner], g.Indices[corner-corner%3+(corner+1)%3] }
	sides := make(map[[2]uint32]bool, len(g.Indices))
	for corner := range g.Indices {
		from, to := side(corner)
		sides[[2]uint32{from, to}] = true
	}
	for corner := range g.Indices {
		if from, to := side(corner); !sides[[2]uint32{to, from}] {
			e := asset.Edge{From: from, To: to}
			e.Normals[0], e.Normals[1] = g.Normals[from], g.Normals[from]
			borders = append(borders, e)
		}
	}
	return borders
}
