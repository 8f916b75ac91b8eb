package backend

import (
	"math"
	"sync/atomic"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl64"
)

// tree is the render tree. Its slices and sets are indexed by entity, and an
// index with no entity looks like an entity with no components. Only entities
// with children have a world matrix; a leaf has just a sphere until it is seen.
type tree struct {
	pool   *jobs.Pool
	assets *assets

	// locals alone is not indexed by entity: see [tree.local].
	locals []components.Transform
	rows   []row
	// generations tell which entity has an index.
	generations []uint32
	index       spatial.Index
	hidden      bitset.Set
	// meshless are the entities that have a material and no mesh, for which extensions draw.
	meshless      bitset.Set
	meshlessCount int
	// stale holds the entities whose sphere and record must be made again.
	stale bitset.Set
	// broken holds the entities whose own transform is not finite.
	broken bitset.Set

	// These stay short until an entity needs them. Tints are stored inverted, so
	// that zero is white.
	tints     []uint32
	layers    []components.Layers
	hasLayers bitset.Set
	// tinted counts the tints that are not white.
	tinted atomic.Int64

	// vacated lists the looks whose first user has left in this batch.
	vacated []arbiter.ID

	details details
	extras  extras
	// time is the scene's, in seconds.
	time float64

	hierarchy
	applier    applier
	worlds     worldPass
	boundsBody func(lo, hi int)
}

// row is what every stage needs of an entity.
type row struct {
	look arbiter.ID
	// parent is a node, or 0.
	parent uint32
	// record is twice the serial number of the entity's record on the GPU, or
	// zero for none, plus one if its world matrix mirrors.
	record uint32
	// local is the place of its transform in the tree's locals.
	local uint32
}

func newTree(pool *jobs.Pool, assets *assets) *tree {
	t := &tree{pool: pool, assets: assets}
	t.nodes = []node{{world: affine.Identity(), stretch: 1, layers: components.DefaultLayer}}
	t.applier.bind(t)
	t.worlds.bind(t)
	t.boundsBody, t.extras.update = t.boundWords, t.updateExtras
	return t
}

func (t *tree) grow(limit int) {
	limit = (limit + 63) &^ 63
	t.rows, t.generations = lengthened(t.rows, limit), lengthened(t.generations, limit)
	t.index.Grow(limit)
	for _, set := range []*bitset.Set{&t.hidden, &t.stale, &t.broken, &t.hasLayers, &t.inner, &t.meshless} {
		set.Grow(limit)
	}
}

func (t *tree) entity(i uint32) ecs.Entity {
	return ecs.Entity(t.generations[i])<<32 | ecs.Entity(i)
}

func (t *tree) parentOf(i uint32) *node { return &t.nodes[t.rows[i].parent] }

// worldMatrix sets m to entity i's world matrix.
func (t *tree) worldMatrix(i uint32, m *affine.Matrix) {
	local := t.local(i)
	if isBlank(local) { // The bounds stage passes over what is hidden, such as a camera.
		local = new(local.WithDefaults())
	}
	m.ComposeUnder(&t.parentOf(i).world, &local.Position, &local.Rotation, &local.Scale)
}

// originOf returns where an entity is. The zero entity is nowhere, and so near nothing.
func (t *tree) originOf(e ecs.Entity) mgl64.Vec3 {
	if e == 0 {
		return mgl64.Vec3{math.NaN()}
	}
	var m affine.Matrix
	t.worldMatrix(e.Index(), &m)
	return m.Column(3)
}

// isHidden reports whether entity i is hidden or has a broken transform, itself
// or through an ancestor.
func (t *tree) isHidden(i uint32) bool {
	return t.hidden.Has(i) || t.broken.Has(i) || t.parentOf(i).hidden
}

func (t *tree) layersOf(i uint32) components.Layers {
	if t.hasLayers.Has(i) {
		return t.layers[i]
	}
	return t.parentOf(i).layers
}
