package spatial

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

const (
	// builtBucket is the most ids that a new leaf gets, which leaves it room to grow.
	builtBucket = bucketSize * 3 / 4
	// splitSamples is the number of points that a split is chosen from.
	splitSamples = 15
)

type point struct {
	center mgl32.Vec3
	id     uint32
}

// subtree is a node, whose parent is set, and the points that go under it.
type subtree struct {
	node   uint32
	points []point
}

// begin starts the tree afresh, for build to finish.
func (t *tree) begin(spheres []Sphere) {
	leaves := 2*len(spheres)/builtBucket + 2
	*t = tree{
		nodes:   make([]node, root+1, 2*leaves),
		boxes:   make([]box, root+1, 2*leaves),
		buckets: make([]bucket, 1, leaves),
		places:  make([]uint32, len(spheres)),
	}
	points := make([]point, 0, len(spheres))
	for id := range spheres {
		if s := &spheres[id]; s.Present() {
			points = append(points, point{s.center(), uint32(id)})
		}
	}
	t.pending = []subtree{{root, points}}
}

// rebuildUnder balances the subtree of n.
func (t *tree) rebuildUnder(spheres []Sphere, n uint32) {
	t.points = t.points[:0]
	t.dismantle(spheres, n)
	t.pending = append(t.pending, subtree{n, t.points})
	t.build(spheres, math.MaxInt)
	// Fitting gives leeway to spheres that had used theirs up, so boxes may have grown.
	t.refitAbove(n)
}

// dismantle frees all that is under n, collecting its points.
func (t *tree) dismantle(spheres []Sphere, n uint32) {
	at := t.nodes[n]
	if at.bucket != 0 {
		for _, id := range t.buckets[at.bucket].members() {
			t.points = append(t.points, point{spheres[id].center(), id})
		}
		t.freeBuckets = append(t.freeBuckets, at.bucket)
		return
	}
	for _, child := range at.children {
		t.dismantle(spheres, child)
		t.freeNodes = append(t.freeNodes, child)
	}
}

// build goes through about this many points, and reports whether it has finished.
func (t *tree) build(spheres []Sphere, work int) bool {
	for work > 0 && len(t.pending) > 0 {
		last := len(t.pending) - 1
		n, points := t.pending[last].node, t.pending[last].points
		t.pending[last], t.pending = subtree{}, t.pending[:last]
		work -= len(points)
		if len(points) <= builtBucket {
			t.buildLeaf(spheres, n, points)
			continue
		}
		axis, split, below := divide(points)
		children := [2]uint32{t.newNode(n), t.newNode(n)}
		t.nodes[n] = node{parent: t.nodes[n].parent, children: children, split: split, axis: axis}
		t.pending = append(t.pending, subtree{children[1], points[below:]}, subtree{children[0], points[:below]})
		t.divided = append(t.divided, n)
	}
	if len(t.pending) > 0 {
		return false
	}
	for _, n := range slices.Backward(t.divided) {
		t.unite(n)
	}
	t.divided = t.divided[:0]
	return true
}

func (t *tree) buildLeaf(spheres []Sphere, n uint32, points []point) {
	index := take(&t.freeBuckets, &t.buckets)
	t.nodes[n] = node{parent: t.nodes[n].parent, bucket: index}
	b := &t.buckets[index]
	b.node, b.count = n, uint32(len(points))
	for i, p := range points {
		b.ids[i] = p.id
		t.places[p.id] = index*bucketSize + uint32(i)
	}
	t.fit(spheres, b)
}

func (t *tree) newNode(parent uint32) uint32 {
	n := take(&t.freeNodes, &t.nodes)
	if int(n) == len(t.boxes) {
		t.boxes = append(t.boxes, box{})
	}
	t.nodes[n].parent = parent
	return n
}

// take returns the index of an unused item, adding one if none is free.
func take[T any](free *[]uint32, items *[]T) uint32 {
	if last := len(*free) - 1; last >= 0 {
		index := (*free)[last]
		*free = (*free)[:last]
		return index
	}
	var zero T
	*items = append(*items, zero)
	return uint32(len(*items) - 1)
}

// divide splits the points near their median along their longest axis, putting
// the first `below` on the low side.
func divide(points []point) (axis uint8, split float32, below int) {
	// An even stride would resonate with points laid out in rows.
	var samples [splitSamples]mgl32.Vec3
	for i := range samples {
		const goldenRatio = 0x9e3779b9
		samples[i] = points[uint64(uint32(i+1)*goldenRatio)*uint64(len(points))>>32].center
	}
	extent := affine.BoxOf(samples[:])
	axis = uint8(extent.LongestAxis())
	var along [splitSamples]float32
	for i, sample := range samples {
		along[i] = sample[axis]
	}
	slices.Sort(along[:])
	split = along[splitSamples/2]
	if split == along[0] {
		split = along[splitSamples-1]
	}

	for i, p := range points {
		points[i], points[below] = points[below], p
		below += oneIf(p.center[axis] < split)
	}
	if below < len(points)/8 || below > len(points)*7/8 {
		// Coincident points cannot be parted by a plane, and need not be.
		below = len(points) / 2
	}
	return axis, split, below
}
