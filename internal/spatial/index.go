// Package spatial finds the spheres that a camera may see, that a ray meets, or that lie at
// certain distances. While few of them move it keeps a tree; while many do, mending the
// tree would cost more than it saves, so it scans them all instead.
package spatial

import (
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/jobs"
)

const (
	// smallScene is the size below which a scan always wins.
	smallScene = 2048
	// Mending the tree for one sphere costs about as much as scanning busyShare.
	busyShare = 256
	// patience is the number of calm frames whose scans cost about one rebuild.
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
	// current means that it matches the spheres.
	current
)

// Index holds a sphere for each id. Cull may run on several goroutines at once.
type Index struct {
	// Spheres is written by the owner, who then calls Update. Its length is a
	// multiple of 64.
	Spheres []Sphere

	tree  tree
	state state
	// missed holds the ids that changed while the tree was being built.
	missed bitset.Set
	// wait is the number of calm frames left before the tree is rebuilt.
	wait  int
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
	switch busy := changed.Count() > len(x.Spheres)/busyShare; {
	case len(x.Spheres) < smallScene:
	case busy:
		x.state = outdated
		if len(x.tree.nodes) > 0 { // The first tree need not wait.
			x.wait = patience
		}
	case x.state == current:
		x.mend(changed)
	case x.state == building:
		x.build(changed)
	case x.wait > 0:
		x.wait--
	default:
		x.tree.begin(x.Spheres)
		x.state, x.missed = building, nil
	}
}

// build does about one level of the tree, so that no frame stalls for all of it.
func (x *Index) build(changed bitset.Set) {
	x.missed.Grow(len(x.Spheres))
	for w, word := range changed {
		x.missed[w] |= word
	}
	if x.tree.build(x.Spheres, max(len(x.Spheres), leastBuildWork)) {
		x.mend(x.missed)
		x.state, x.missed = current, nil
	}
}

func (x *Index) mend(changed bitset.Set) {
	x.moved = changed.AppendTo(x.moved[:0])
	x.tree.update(x.Spheres, x.moved)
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
