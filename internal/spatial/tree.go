package spatial

import (
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/go-gl/mathgl/mgl32"
)

const (
	// bucketSize is the most ids that a leaf holds.
	bucketSize = 128
	// leeway enlarges the spheres that boxes are fitted to, so that a small move
	// needs no mending.
	leeway = 1.5
	// root is the root's node. Node 0 and bucket 0 stand for none.
	root = 1
)

// tree is a k-d tree of sphere centres with a box around each node's spheres.
// The planes only route insertions. The boxes, which may be loose, decide culling.
type tree struct {
	nodes   []node
	boxes   []box
	buckets []bucket
	// places holds bucket*bucketSize + position for each id, or 0.
	places                 []uint32
	freeNodes, freeBuckets []uint32

	// pending are the subtrees left to build, and divided the nodes built that
	// still lack their boxes, parents first.
	pending []subtree
	divided []uint32
	points  []point
}

type node struct {
	parent uint32
	// children is zero in a leaf, which has a bucket instead.
	children [2]uint32
	bucket   uint32
	split    float32
	axis     uint8
}

type bucket struct {
	node  uint32
	count uint32
	// edits counts what may have loosened the box since it was last fitted.
	edits uint32
	ids   [bucketSize]uint32
}

func (b *bucket) members() []uint32 { return b.ids[:b.count] }

func (t *tree) cull(c *Culler, n uint32, planes uint8) {
	planes, outside := c.frustum.clip(&t.boxes[n], planes)
	switch at := &t.nodes[n]; {
	case outside:
	case at.bucket == 0:
		t.cull(c, at.children[0], planes)
		t.cull(c, at.children[1], planes)
	default:
		for _, id := range t.buckets[at.bucket].members() {
			if planes == 0 || c.frustum.Touches(&c.spheres[id]) {
				c.found.Add(id)
			}
		}
	}
}

// strays lists, in the given memory, the changed ids that the tree is now wrong about.
func (t *tree) strays(spheres []Sphere, changed bitset.Set, memory []uint32) []uint32 {
	t.places = slices.Grow(t.places, len(spheres)-len(t.places))[:len(spheres)]
	return slices.DeleteFunc(changed.AppendTo(memory[:0]), func(id uint32) bool {
		s, place := &spheres[id], t.places[id]
		if place == 0 || !s.Present() {
			return place == 0 && !s.Present()
		}
		bounds := s.box(1)
		return t.boxes[t.buckets[place/bucketSize].node].holds(&bounds)
	})
}

// update mends the tree for the strays. All of them leave it first, since
// splitting a leaf reads the spheres of everything in it.
func (t *tree) update(spheres []Sphere, strays []uint32) {
	for _, id := range strays {
		if t.places[id] != 0 {
			t.remove(spheres, id)
		}
	}
	for _, id := range strays {
		if spheres[id].Present() {
			t.insert(spheres, id)
		}
	}
}

func (t *tree) remove(spheres []Sphere, id uint32) {
	place := t.places[id]
	b := &t.buckets[place/bucketSize]
	b.count--
	last := b.ids[b.count]
	b.ids[place%bucketSize] = last
	t.places[last] = place
	t.places[id] = 0

	b.edits++
	switch {
	case b.count == 0 && b.node != root:
		t.prune(b.node)
	case b.edits > b.count:
		t.fit(spheres, b)
		t.refitAbove(b.node)
	}
}

// prune removes an empty leaf, whose sibling takes their parent's place.
func (t *tree) prune(leaf uint32) {
	parent := t.nodes[leaf].parent
	children := t.nodes[parent].children
	sibling := children[0] ^ children[1] ^ leaf
	moved := t.nodes[sibling]
	moved.parent = t.nodes[parent].parent
	t.nodes[parent], t.boxes[parent] = moved, t.boxes[sibling]
	if moved.bucket != 0 {
		t.buckets[moved.bucket].node = parent
	} else {
		t.nodes[moved.children[0]].parent, t.nodes[moved.children[1]].parent = parent, parent
	}
	t.freeBuckets = append(t.freeBuckets, t.nodes[leaf].bucket)
	t.freeNodes = append(t.freeNodes, leaf, sibling)
	t.refitAbove(parent)
}

func (t *tree) insert(spheres []Sphere, id uint32) {
	center, bounds := spheres[id].center(), spheres[id].box(leeway)
	n, depth := uint32(root), 0
	for at := &t.nodes[n]; at.bucket == 0; at = &t.nodes[n] {
		n = at.children[oneIf(center[at.axis] >= at.split)]
		depth++
	}
	index := t.nodes[n].bucket
	b := &t.buckets[index]
	b.ids[b.count] = id
	t.places[id] = index*bucketSize + b.count
	b.count++
	for up := n; up != 0 && !t.boxes[up].holds(&bounds); up = t.nodes[up].parent {
		t.boxes[up].extend(&bounds)
	}
	if b.count == bucketSize {
		t.rebuildUnder(spheres, t.scapegoat(n, depth))
	}
}

// scapegoat returns the node to rebuild in order to split a full leaf: the leaf
// itself or, if the tree has grown lopsided, the lowest ancestor that is too
// tall for its size.
func (t *tree) scapegoat(leaf uint32, depth int) uint32 {
	tooTall := func(height, leaves int) bool { return height > 2*bits.Len(uint(leaves))+2 }
	if !tooTall(depth, len(t.buckets)-len(t.freeBuckets)) {
		return leaf
	}
	n, leaves := leaf, 1
	for height := 0; n != root && !tooTall(height, leaves); height++ {
		parent := t.nodes[n].parent
		children := t.nodes[parent].children
		leaves += t.leaves(children[0] ^ children[1] ^ n)
		n = parent
	}
	return n
}

func (t *tree) leaves(n uint32) int {
	if at := &t.nodes[n]; at.bucket == 0 {
		return t.leaves(at.children[0]) + t.leaves(at.children[1])
	}
	return 1
}

// fit shrinks a leaf's box to its members.
func (t *tree) fit(spheres []Sphere, b *bucket) {
	fitted := box{Box: affine.EmptyBox()}
	for _, id := range b.members() {
		if s := &spheres[id]; s.Present() {
			bounds := s.box(leeway)
			fitted.extend(&bounds)
		}
	}
	t.boxes[b.node], b.edits = fitted, 0
}

func (t *tree) refitAbove(n uint32) {
	for n = t.nodes[n].parent; n != 0; n = t.nodes[n].parent {
		t.unite(n)
	}
}

func (t *tree) unite(n uint32) {
	children := t.nodes[n].children
	t.boxes[n] = t.boxes[children[0]]
	t.boxes[n].extend(&t.boxes[children[1]])
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// box is the bounds of some spheres.
type box struct {
	affine.Box
	// radius is at least that of the largest sphere in it.
	radius float32
}

func (s *Sphere) center() mgl32.Vec3 { return mgl32.Vec3{s.X, s.Y, s.Z} }

func (s *Sphere) box(enlarged float32) box {
	r := s.Radius * enlarged
	return box{affine.Box{Min: mgl32.Vec3{s.X - r, s.Y - r, s.Z - r}, Max: mgl32.Vec3{s.X + r, s.Y + r, s.Z + r}}, s.Radius}
}

func (b *box) holds(o *box) bool { return b.Contains(&o.Box) && b.radius >= o.radius }

func (b *box) extend(o *box) {
	b.Union(&o.Box)
	if o.radius > b.radius {
		b.radius = o.radius
	}
}
