package gltf

import (
	"slices"

	"github.com/diorama3d/diorama/asset"
)

const indexBytes = 4

// mode is the way in which a primitive joins its vertices.
type mode whole

const (
	points mode = iota
	lines
	lineLoop
	lineStrip
	triangles
	triangleStrip
	triangleFan
)

func (m mode) topology() asset.Topology {
	switch {
	case m == points:
		return asset.Points
	case m < triangles:
		return asset.Lines
	}
	return asset.Triangles
}

func (m mode) isList() bool { return m == points || m == lines || m == triangles }

// corners returns the length of the list that a run of n vertices becomes.
func (m mode) corners(n whole) whole {
	switch {
	case m == points:
		return n
	case m == lines:
		return n - n%2
	case m == triangles:
		return n - n%3
	case n < 2:
		return 0
	case m == lineLoop:
		return 2 * n
	case m == lineStrip:
		return 2 * (n - 1)
	}
	return 3 * (n - 2)
}

// unroll turns a strip, loop or fan into a list.
func (m mode) unroll(run selection) []uint32 {
	list := make([]uint32, 0, m.corners(run.count))
	for i := 0; len(list) < cap(list); i++ {
		switch m {
		case triangleStrip: // every other triangle is turned, to keep the winding
			list = append(list, run.source(i), run.source(i+1+i%2), run.source(i+2-i%2))
		case triangleFan:
			list = append(list, run.source(i+1), run.source(i+2), run.source(0))
		default:
			list = append(list, run.source(i), run.source((i+1)%int(run.count)))
		}
	}
	return list
}

// selection is the elements of its accessors that a primitive keeps as vertices.
type selection struct {
	count whole
	// picked is nil when they are the first count elements.
	picked []uint32
}

// source returns the element that a vertex comes from.
func (s selection) source(vertex int) uint32 {
	if s.picked == nil {
		return uint32(vertex)
	}
	return s.picked[vertex]
}

// selectUsed picks the elements that indices use, and renumbers the indices to
// match. Its cost follows the indices, however many elements there are.
func selectUsed(indices []uint32, elements whole) selection {
	if usesAll(indices, elements) {
		return selection{count: elements}
	}
	var picked []uint32
	renumbered := map[uint32]uint32{}
	for i, index := range indices {
		vertex, ok := renumbered[index]
		if !ok {
			vertex = uint32(len(picked))
			renumbered[index] = vertex
			picked = append(picked, index)
		}
		indices[i] = vertex
	}
	return selection{whole(len(picked)), picked}
}

func usesAll(indices []uint32, elements whole) bool {
	if elements > whole(len(indices)) {
		return false
	}
	used := make([]bool, elements)
	for _, index := range indices {
		used[index] = true
	}
	return !slices.Contains(used, false)
}
