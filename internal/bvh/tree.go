// Package bvh finds the first triangle of a mesh that a ray meets, through a
// hierarchy of bounding boxes.
package bvh

import (
	"cmp"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

const (
	// leafSize is the most triangles that a leaf holds.
	leafSize = 8
	// spatialDepth is the depth below which nodes are halved by count, so that no
	// spacing of the triangles makes the tree tall.
	spatialDepth = 48
)

// Tree is the boxes around one mesh's triangles. It never changes, so any number
// of goroutines may use it.
type Tree struct {
	positions []mgl32.Vec3
	indices   []uint32
	// nodes starts with the root, and has each node's first child right after it.
	nodes []node
	// order lists the triangles, leaf by leaf.
	order []uint32
}

type node struct {
	box affine.Box
	// A leaf has count triangles from order[at]. Otherwise count is zero, and at is
	// the second child.
	at, count uint32
}

// New returns the tree of a list of triangles, whose slices it keeps and never
// writes. Without indices, the positions are taken in order.
func New(positions []mgl32.Vec3, indices []uint32) *Tree {
	t := &Tree{positions: positions, indices: indices, order: make([]uint32, cmp.Or(len(indices), len(positions))/3)}
	centers := make([]mgl32.Vec3, len(t.order))
	for i := range t.order {
		b := affine.EmptyBox()
		t.enclose(&b, uint32(i))
		t.order[i], centers[i] = uint32(i), b.Min.Mul(0.5).Add(b.Max.Mul(0.5))
	}
	if len(centers) > 0 {
		t.build(centers, 0, 0)
	}
	return t
}

func (t *Tree) corner(triangle uint32, k int) *mgl32.Vec3 {
	at := 3*int(triangle) + k
	if len(t.indices) > 0 {
		at = int(t.indices[at])
	}
	return &t.positions[at]
}

func (t *Tree) enclose(b *affine.Box, triangle uint32) {
	for k := range 3 {
		b.Extend(t.corner(triangle, k))
	}
}

// build adds the subtree of the triangles from order[first], which have these centres.
func (t *Tree) build(centers []mgl32.Vec3, first, depth int) uint32 {
	index, order := len(t.nodes), t.order[first:][:len(centers)]
	t.nodes = append(t.nodes, node{})
	n := node{box: affine.EmptyBox()}
	if len(order) <= leafSize {
		n.at, n.count = uint32(first), uint32(len(order))
		for _, triangle := range order {
			t.enclose(&n.box, triangle)
		}
	} else {
		below := divide(centers, order)
		if below == 0 || below == len(order) || depth > spatialDepth {
			below = len(order) / 2
		}
		low := t.build(centers[:below], first, depth+1)
		n.at = t.build(centers[below:], first+below, depth+1)
		n.box = t.nodes[low].box
		n.box.Union(&t.nodes[n.at].box)
	}
	t.nodes[index] = n
	return uint32(index)
}

// divide puts first the triangles below the middle of the centres' longest axis,
// and returns their number.
func divide(centers []mgl32.Vec3, order []uint32) (below int) {
	extent := affine.BoxOf(centers)
	axis := extent.LongestAxis()
	middle := extent.Min[axis]/2 + extent.Max[axis]/2
	for i := range centers {
		if centers[i][axis] < middle {
			centers[i], centers[below] = centers[below], centers[i]
			order[i], order[below] = order[below], order[i]
			below++
		}
	}
	return below
}
