// Package spatial finds the spheres that a camera may see, that a ray meets, or that lie at
// certain distances. While few of them move it keeps a tree; while many do, mending the
// tree would cost more than it saves, so it scans them all instead. Each ray is one more
// scan that a tree would save, so rays keep it in use while more move.
package spatial

import (
	"math"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/jobs"
)

const (
	// smallScene is the size below which a scan always wins.
	smallScene = 2048
	// Mending the tree for one sphere costs about as much as scanning busyShare.
	busyShare = 256
	// Finding that a sphere is still inside its leaf costs about as much as scanning checkShare.
	checkShare = 16
	// patience is the number of scans that cost about one rebuild.
	patience = 60
	// leastBuildWork is the fewest points that a frame gives to building the tree.
	leastBuildWork = 1 << 16
	// scanGrain is the number of 64-sphere words that one job scans.
	scanGrain = 512
)

// state says what the tree is good for.
type state uint8

const (
	outdated state = iota
	building
	// behind means that it matches the spheres, but for the missed ones.
	behind
	// current means that it matches the spheres.
	current
)

// Index holds a sphere for each id. Cull and Search may run on several goroutines at once, but
// Cast may mend the tree, and so must run alone.
type Index struct {
	// Spheres is written by the owner, who then calls Update. Its length is a
	// multiple of 64.
	Spheres []Sphere

	tree  tree
	state state
	// missed holds the ids that changed while the tree was being built, or was behind.
	missed bitset.Set
	// wait is the number of scans in calm frames that are left before the tree is rebuilt.
	wait int
	// rays counts those since the last update.
	rays  int
	moved []uint32
}

// Grow makes room for the ids below n, which start absent.
func (x *Index) Grow(n int) {
	old, n := len(x.Spheres), (n+63)&^63
	if n <= old {
		return
	}
	x.Spheres = arrays.Resized(x.Spheres, n)
	for i := old; i < n; i++ {
		x.Spheres[i] = Absent()
	}
}

// Update takes note of the spheres written since the last call. Call it once a
// frame, even with none.
func (x *Index) Update(changed bitset.Set) {
	// This frame is taken to have as many rays as the last.
	count, rays, size := changed.Count(), x.rays, len(x.Spheres)
	x.rays = 0
	switch busy := count > size/busyShare+rays*(size/checkShare); {
	case size < smallScene:
	case busy:
		x.stepAside()
		x.miss(changed)
	case x.state == current:
		if !x.mend(changed, 1+rays) {
			x.stepAside()
			x.miss(changed)
		}
	case x.state == building:
		// About one level a frame, so that no frame stalls for all of it.
		x.miss(changed)
		x.build(max(size, leastBuildWork))
	case x.wait > 0:
		x.miss(changed)
		x.wait -= 1 + rays
	default:
		x.begin()
	}
	if rays > 0 {
		x.catchUp(1 + rays)
	}
}

// stepAside leaves the work to scans.
func (x *Index) stepAside() {
	switch x.state {
	case building:
		x.state = outdated
	case current:
		x.state = behind
	}
	if len(x.tree.nodes) > 0 { // The first tree need not wait.
		x.wait = patience
	}
}

func (x *Index) miss(changed bitset.Set) {
	if x.state == outdated {
		return
	}
	x.missed.Grow(len(x.Spheres))
	for w, word := range changed {
		x.missed[w] |= word
	}
}

// countRay has the tree catch up once the frame's rays have spent as much on scans as that would cost.
func (x *Index) countRay() {
	if x.rays++; x.rays&(x.rays-1) == 0 {
		x.catchUp(x.rays)
	}
}

// catchUp makes the tree current at once, if that costs no more than some scans.
func (x *Index) catchUp(scans int) {
	size := len(x.Spheres)
	if x.state == current || size < smallScene {
		return
	}
	if x.state == behind && x.missed.Count() <= scans*(size/checkShare) && x.mend(x.missed, scans) {
		x.state = current
		clear(x.missed)
	} else if scans >= patience {
		x.begin()
		x.build(math.MaxInt)
	}
}

func (x *Index) begin() {
	x.tree.begin(x.Spheres)
	x.state = building
	clear(x.missed)
}

// build goes through about this many points.
func (x *Index) build(work int) {
	if x.tree.build(x.Spheres, work) {
		x.moved = x.tree.strays(x.Spheres, x.missed, x.moved)
		x.tree.update(x.Spheres, x.moved)
		x.state = current
		clear(x.missed)
	}
}

// mend does nothing, and reports false, if it would cost more than some scans or than a rebuild.
func (x *Index) mend(changed bitset.Set, scans int) bool {
	x.moved = x.tree.strays(x.Spheres, changed, x.moved)
	if len(x.moved) > min(scans, patience)*len(x.Spheres)/busyShare {
		return false
	}
	x.tree.update(x.Spheres, x.moved)
	return true
}

// Culler holds the memory of one goroutine's searches.
type Culler struct {
	found     bitset.Set
	frustum   Frustum
	spheres   []Sphere
	scanWords func(lo, hi int)
}

// Cull appends to ids, in increasing order, those whose spheres touch f.
func (c *Culler) Cull(x *Index, f Frustum, pool *jobs.Pool, ids []uint32) []uint32 {
	c.frustum, c.spheres = f, x.Spheres
	c.found = arrays.Resized(c.found, len(x.Spheres)/64)
	if x.state == current {
		clear(c.found)
		x.tree.cull(c, root, allPlanes)
		return c.found.AppendTo(ids)
	}
	if c.scanWords == nil {
		c.scanWords = func(lo, hi int) { scan(&c.frustum, c.spheres[lo*64:hi*64], c.found[lo:hi]) }
	}
	pool.For(len(c.found), scanGrain, c.scanWords)
	return c.found.AppendTo(ids)
}
