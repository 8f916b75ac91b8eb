package rendertree

import (
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
)

// Drawable is a mesh with a material. Entities that have the same one can share a draw.
type Drawable struct {
	// Bounds are copied here for the loops that run once for each entity.
	Bounds   resources.Bounds
	Mesh     *resources.Mesh
	Material *resources.Material
	// FirstUser is the lowest index of an entity that has it. Draws are ordered by that and by the
	// material's, since an order by id would let the scene's history decide a tie in depth.
	FirstUser uint32

	users uint32
	// resized says that its entities were bounded with other Bounds.
	resized bool
}

// Users counts the entities that have it.
func (d *Drawable) Users() int { return int(d.users) }

type drawables struct {
	assets *resources.Assets
	// Drawables is indexed by id. Number 0 is for entities that draw nothing.
	Drawables []Drawable
	// arrived wait for their meshes' bounds, and vacated have lost their first user in this batch.
	arrived, vacated []arbiter.ID
	// meshless are the entities with a material and no mesh, for which extensions draw.
	meshless      bitset.Set
	meshlessCount int
}

// DrawableID returns 0 for an entity that draws nothing.
func (t *Tree) DrawableID(i uint32) arbiter.ID { return t.rows[i].drawable }

// Drawable returns what an entity draws.
func (t *Tree) Drawable(i uint32) *Drawable { return &t.Drawables[t.rows[i].drawable] }

// Draws reports whether the tree knows an entity, and that has a Drawable.
func (t *Tree) Draws(e ecs.Entity) bool {
	return int(e.Index()) < len(t.rows) && t.rows[e.Index()].drawable != 0 && t.Entity(e.Index()) == e
}

// AppendMeshless appends the entities that have a material and no mesh.
func (t *Tree) AppendMeshless(list []uint32) []uint32 {
	if t.meshlessCount == 0 {
		return list
	}
	return t.meshless.AppendTo(list)
}

func (t *Tree) applyDrawables(arrived []arbiter.Drawable, c *arbiter.Column[arbiter.ID]) {
	// New ids mostly rise, so going backwards lengthens the list once.
	for _, d := range slices.Backward(arrived) {
		*arrays.At(&t.Drawables, d.ID) = Drawable{Mesh: t.assets.Mesh(d.Mesh), Material: t.assets.Material(d.Material), FirstUser: None}
		t.arrived = append(t.arrived, d.ID)
	}
	t.vacated = t.vacated[:0]
	for _, e := range c.Removed {
		t.setDrawable(e.Index(), 0)
	}
	for n, e := range c.Entities {
		t.setDrawable(t.admit(e), c.Values[n])
	}
	if len(t.vacated) > 0 {
		t.findFirstUsers()
	}
}

func (t *Tree) setDrawable(i uint32, id arbiter.ID) {
	r, d := &t.rows[i], &t.Drawables[id]
	if old := &t.Drawables[r.drawable]; r.drawable != 0 {
		if old.users--; old.FirstUser == i {
			t.vacated = append(t.vacated, r.drawable)
		}
	}
	if t.meshless.Has(i) {
		t.meshless.Remove(i)
		t.meshlessCount--
	}
	if id != 0 {
		d.users, d.FirstUser, d.Material.FirstUser = d.users+1, min(d.FirstUser, i), min(d.Material.FirstUser, i)
		if d.Mesh.ID == 0 {
			t.meshless.Add(i)
			t.meshlessCount++
		}
	}
	r.drawable = id
	t.stale.Add(i)
}

// findFirstUsers replaces the first users that have left, in one pass that starts
// at the lowest of them and ends as soon as it can.
func (t *Tree) findFirstUsers() {
	from, wanted, materialLost := uint32(None), 0, false
	for _, id := range t.vacated {
		d := &t.Drawables[id]
		if d.FirstUser == None || t.rows[d.FirstUser].drawable == id {
			continue
		}
		if d.Material.FirstUser == d.FirstUser {
			d.Material.FirstUser, materialLost = None, true
		}
		if d.users > 0 {
			from, wanted = min(from, d.FirstUser), wanted+1
		}
		d.FirstUser = None
	}
	for i := from; wanted > 0; i++ {
		if d := t.Drawable(i); d.FirstUser == None {
			d.FirstUser, wanted = i, wanted-1
		}
	}
	for i := 0; materialLost && i < len(t.Drawables); i++ {
		if d := &t.Drawables[i]; d.users > 0 {
			d.Material.FirstUser = min(d.Material.FirstUser, d.FirstUser)
		}
	}
}

// updateDrawables gives the drawables their meshes' bounds, and makes stale the entities whose
// bounds have changed. It searches for those only if a drawable has several.
func (t *Tree) updateDrawables() {
	for _, id := range t.arrived {
		d := &t.Drawables[id]
		d.Bounds = resources.Drawn(d.Mesh, d.Material)
	}
	if t.arrived = t.arrived[:0]; !t.assets.BoundsChanged {
		return
	}
	t.assets.BoundsChanged = false
	from, wanted := uint32(None), uint32(0)
	for id := range t.Drawables {
		d := &t.Drawables[id]
		if d.resized = false; d.users == 0 || d.Bounds == resources.Drawn(d.Mesh, d.Material) {
			continue
		}
		if d.Bounds, d.resized = resources.Drawn(d.Mesh, d.Material), d.users > 1; d.resized {
			from, wanted = min(from, d.FirstUser), wanted+d.users
		} else {
			t.stale.Add(d.FirstUser)
		}
	}
	for i := from; wanted > 0; i++ {
		if t.Drawable(i).resized {
			t.stale.Add(i)
			wanted--
		}
	}
}
