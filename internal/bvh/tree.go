// Package bvh finds the first triangle of a mesh that a ray meets, and the lines or points
// near a pixel, through a hierarchy of bounding boxes.
package bvh

import (
	"cmp"
	"math/bits"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// leafSize is the most triangles that a leaf holds.
	leafSize = 8
	// A key has a triangle's number in its low half. Above that, gridBits of each of its centre's
	// coordinates are interleaved, so that each bit halves a cell of a grid.
	gridBits, numberBits = 10, 32
)

// Tree is the boxes around one mesh's triangles. It never changes, so any number
// of goroutines may use it.
type Tree struct {
	positions []mgl32.Vec3
	indices   []uint32
	// last is the number of a triangle's last corner, 2. A page of [Marks] has a tree too, with 1 or 0.
	last, leafSize int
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
	t := &Tree{positions: positions, indices: indices, last: 2, leafSize: leafSize}
	t.grow()
	return t
}

// grow makes the nodes, and leaves out the points that are not finite.
func (t *Tree) grow() {
	keys := make([]uint64, 0, t.len())
	for i := range uint32(t.len()) {
		if t.last > 0 || affine.Finite(t.corner(i, 0)) {
			keys = append(keys, uint64(i))
		}
	}
	if len(keys) > 0 {
		// Leaves are mostly over half full.
		t.order, t.nodes = make([]uint32, len(keys)), make([]node, 0, 3*len(keys)/t.leafSize+1)
		t.build(keys, 0, t.locate(keys))
	}
}

func (t *Tree) len() int { return cmp.Or(len(t.indices), len(t.positions)) / (t.last + 1) }

// corner repeats the last of a line or a point.
func (t *Tree) corner(triangle uint32, k int) *mgl32.Vec3 {
	at := (t.last+1)*int(triangle) + min(k, t.last)
	if len(t.indices) > 0 {
		at = int(t.indices[at])
	}
	return &t.positions[at]
}

func (t *Tree) enclose(b *affine.Box, triangle uint32) {
	for k := range t.last + 1 {
		b.Extend(t.corner(triangle, k))
	}
}

// box returns one around the corners that are finite, without the nodes.
func (t *Tree) box() affine.Box {
	if len(t.indices) == 0 {
		b, _ := affine.FiniteBoxOf(t.positions)
		return b
	}
	b := affine.EmptyBox()
	for _, index := range t.indices {
		if p := &t.positions[index]; affine.Finite(p) {
			b.Extend(p)
		}
	}
	return b
}

// center returns three times a triangle's.
func (t *Tree) center(triangle uint32) (x, y, z float64) {
	a, b, c := t.corner(triangle, 0), t.corner(triangle, 1), t.corner(triangle, 2)
	return float64(a[0]) + float64(b[0]) + float64(c[0]), float64(a[1]) + float64(b[1]) + float64(c[1]), float64(a[2]) + float64(b[2]) + float64(c[2])
}

// locate gives keys their places in a grid around their centres, and returns the bits in which they differ.
func (t *Tree) locate(keys []uint64) (differing uint64) {
	around := affine.EmptyBox()
	for _, key := range keys {
		x, y, z := t.center(uint32(key))
		around.Extend(&mgl32.Vec3{float32(x / 3), float32(y / 3), float32(z / 3)})
	}
	low, size := affine.Widen(around.Min).Mul(3), around.Size()
	if size == (mgl64.Vec3{}) {
		return 0
	}
	scale := (1 << gridBits) / (3 * size[around.LongestAxis()])
	spread := func(offset float64) uint64 {
		return affine.Spread(uint64(min(max(int64(offset*scale), 0), 1<<gridBits-1)))
	}
	for i, key := range keys {
		x, y, z := t.center(uint32(key))
		keys[i] = (spread(x-low[0])<<2|spread(y-low[1])<<1|spread(z-low[2]))<<numberBits | uint64(uint32(key))
		differing |= keys[i] ^ keys[0]
	}
	return differing >> numberBits << numberBits
}

// build adds the subtree of the triangles from order[first], which have these keys. Their
// places differ in no bits but the given ones.
func (t *Tree) build(keys []uint64, first int, differing uint64) uint32 {
	index := len(t.nodes)
	t.nodes = append(t.nodes, node{box: affine.EmptyBox()})
	if len(keys) <= t.leafSize {
		n := &t.nodes[index]
		n.at, n.count = uint32(first), uint32(len(keys))
		for i, key := range keys {
			t.order[first+i] = uint32(key)
			t.enclose(&n.box, uint32(key))
		}
		return uint32(index)
	}
	below, differing := t.divide(keys, differing)
	low := t.build(keys[:below], first, differing)
	high := t.build(keys[below:], first+below, differing)
	n := &t.nodes[index]
	n.at, n.box = high, t.nodes[low].box
	n.box.Union(&t.nodes[high].box)
	return uint32(index)
}

// divide puts first the keys that lack the highest bit in which they differ. It returns their
// number, and the bits that are left.
func (t *Tree) divide(keys []uint64, differing uint64) (below int, left uint64) {
	for below == 0 || below == len(keys) {
		// Those in one cell get a finer grid, and those that none parts are halved as they come.
		if differing == 0 {
			if differing = t.locate(keys); differing == 0 {
				return len(keys) / 2, 0
			}
		}
		bit := uint(bits.Len64(differing)-1) % 64
		below, differing = 0, differing&^(1<<bit)
		// Swapping every key leaves no branch to mispredict.
		for i, key := range keys {
			keys[i], keys[below] = keys[below], key
			below += int(^key >> bit & 1)
		}
	}
	return below, differing
}
