package section

import "slices"

// misturned marks the triangles that face the other way from most of their surface, as some do in many
// an STL file. It returns nil if none does. Loose has what [pairEdges] left, and of each triangle's shell.
func misturned(t *Triangles, loose [][]uint64, of []uint32, shells int) []bool {
	// Each shell has two sides here, and those that are one side of a surface are joined.
	var sides sets
	for _, corners := range loose {
		if len(corners) != 2 {
			continue
		}
		a, b := int(uint32(corners[0])), int(uint32(corners[1]))
		if t.corner(following(following(a))) == t.corner(following(following(b))) {
			continue // It is one triangle twice.
		}
		if sides == nil {
			sides = newSets(2 * shells)
		}
		sides.join(2*of[a/3], 2*of[b/3]+1)
		sides.join(2*of[a/3]+1, 2*of[b/3])
	}
	if sides == nil {
		return nil
	}
	fronts, turned := make([]int, len(sides)), make([]bool, len(of))
	for _, shell := range of {
		fronts[sides.root(2*shell)]++
	}
	for n, shell := range of {
		front, back := sides.root(2*shell), sides.root(2*shell+1)
		turned[n] = fronts[front] < fronts[back] || fronts[front] == fronts[back] && front > back
	}
	return turned
}

// turnedOver returns the triangles with some of them reversed.
func turnedOver(t *Triangles, turned []bool) Triangles {
	indices := make([]uint32, 3*len(turned))
	for corner := range indices {
		indices[corner] = t.vertex(corner)
	}
	for n := range turned {
		if turned[n] {
			slices.Reverse(indices[3*n:][:3])
		}
	}
	return Triangles{Positions: t.Positions, Indices: indices}
}
