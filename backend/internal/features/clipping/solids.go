package clipping

import (
	"cmp"
	"maps"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/features/clipping/section"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
)

// mostSiblings is the most children of one entity among which solids are joined.
const mostSiblings = 4096

// body is the solids whose caps go with one entity.
type body struct {
	// shares starts with that entity's own.
	shares []share
	// box holds what it shares with others.
	box affine.Box
}

// share is the shells of one mesh that are in a body. Its entity is zero for the body's own.
type share struct {
	entity uint32
	*shape
	solids section.Solids
}

// family is the children of one entity that have open meshes. A file gives each material of a solid
// a mesh of its own, so those that are in the same place may close each other.
type family struct {
	members []member
	bodies  map[uint32]*body
}

type member struct {
	entity uint32
	// place is the first member that has the same matrix.
	place uint32
	mesh  *resources.Mesh
	*shape
}

// solids knows which triangles make closed surfaces.
type solids struct {
	tree    *rendertree.Tree
	assets  *resources.Assets
	regions *regions
	// families is keyed by parent, and parents has that of each member.
	families map[uint32]*family
	parents  map[uint32]uint32
	// watchers has the parents that must look again when a mesh changes, and dirty those that must in this frame.
	watchers map[arbiter.ID]map[uint32]bool
	dirty    map[uint32]bool
	// widened are the meshes whose bounds hold the caps of a whole family.
	widened map[*resources.Mesh]affine.Box
	list    []uint32
}

func newSolids(tree *rendertree.Tree, assets *resources.Assets, r *regions) *solids {
	return &solids{
		tree: tree, assets: assets, regions: r, families: map[uint32]*family{}, parents: map[uint32]uint32{},
		watchers: map[arbiter.ID]map[uint32]bool{}, dirty: map[uint32]bool{},
	}
}

// joined returns nil unless an entity has the caps of a solid that it makes with its siblings.
func (s *solids) joined(i uint32) *body {
	if f := s.families[s.parents[i]]; f != nil {
		return f.bodies[i]
	}
	return nil
}

func (s *solids) apply(a *arbiter.Assets) {
	if len(s.watchers) == 0 {
		return
	}
	changed := func(id arbiter.ID) {
		maps.Copy(s.dirty, s.watchers[id])
		delete(s.watchers, id)
	}
	for _, id := range a.ReleasedMeshes {
		changed(id)
	}
	for i := range a.Meshes {
		changed(a.Meshes[i].ID)
	}
	for i := range a.MeshEdits {
		changed(a.MeshEdits[i].ID)
	}
}

// update looks again at the families that may have changed, or at all. What is in view has no say, since bounds depend on them.
func (s *solids) update(all bool) {
	if !s.regions.any() && len(s.families) == 0 {
		clear(s.watchers)
		return
	}
	if all {
		for _, parent := range s.tree.AppendParents(nil) {
			s.dirty[parent] = true
		}
	}
	s.list = s.tree.AppendStale(s.list[:0])
	last := uint32(0)
	for _, i := range s.list {
		if parent := s.tree.Parent(i); parent != last && s.regions.keyOf(i) != (regionKey{}) {
			s.dirty[parent], last = true, parent
		}
		if old, ok := s.parents[i]; ok {
			s.dirty[old] = true
		}
	}
	changed := false
	for parent := range s.dirty {
		changed = parent != 0 && s.regroup(parent) || changed
	}
	if clear(s.dirty); changed {
		s.widen()
	}
}

// candidates returns the children of an entity that may have caps, and share their place with another, in order.
func (s *solids) candidates(parent uint32) (members []member) {
	children, count := s.tree.Children(parent)
	if count < 2 || count > mostSiblings {
		return nil
	}
	regions := finder{regions: s.regions}
	for i := range children {
		if mesh := s.tree.Drawable(i).Mesh; mesh.ID != 0 && !s.tree.Hidden(i) && regions.of(i).clipped && !regions.of(i).open {
			members = append(members, member{entity: i, mesh: mesh})
		}
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.entity, b.entity) })
	places, shared := map[affine.Matrix]uint32{}, map[uint32]bool{}
	for n := range members {
		m := &members[n]
		world := s.tree.World(s.tree.Entity(m.entity))
		m.place = cmp.Or(places[world], m.entity)
		places[world], shared[m.place] = m.place, m.place != m.entity
	}
	return slices.DeleteFunc(members, func(m member) bool { return !shared[m.place] || !s.watch(m.mesh, parent) })
}

// watch has a family follow a mesh's changes, and reports whether that has triangles now.
func (s *solids) watch(m *resources.Mesh, parent uint32) bool {
	if s.watchers[m.ID] == nil {
		s.watchers[m.ID] = map[uint32]bool{}
	}
	s.watchers[m.ID][parent] = true
	return hasTriangles(m)
}

// regroup reports whether an entity's family has changed.
func (s *solids) regroup(parent uint32) bool {
	members, old := s.candidates(parent), cmp.Or(s.families[parent], &family{})
	var meshes []*resources.Mesh
	for _, m := range members {
		meshes = append(meshes, m.mesh)
	}
	study(meshes, s.tree.Pool)
	for n := range members {
		members[n].shape = shapeOf(members[n].mesh)
	}
	if members = slices.DeleteFunc(members, func(m member) bool { return !m.open }); slices.Equal(members, old.members) {
		return false
	}
	// The sphere of one that is posed depends on the others.
	for _, m := range slices.Concat(members, old.members) {
		if s.tree.Modified(m.entity) != nil {
			s.tree.Invalidate(m.entity)
		}
	}
	for _, m := range old.members {
		if s.parents[m.entity] == parent {
			delete(s.parents, m.entity)
		}
	}
	if delete(s.families, parent); len(members) == 0 {
		return true
	}
	f, places := &family{members, map[uint32]*body{}}, map[uint32][]member{}
	for _, m := range members {
		s.parents[m.entity], places[m.place] = parent, append(places[m.place], m)
	}
	for _, together := range places {
		f.join(together)
	}
	s.families[parent] = f
	return true
}

// join finds the bodies of members that are in one place.
func (f *family) join(members []member) {
	var meshes []*section.Shells
	for _, m := range members {
		meshes = append(meshes, m.shells)
	}
	bends := func(n int) bool {
		return len(members[n].mesh.Geometry.Joints)+len(members[n].mesh.Geometry.Targets) > 0
	}
	for owner, found := range section.Join(meshes, bends) {
		b := &body{[]share{{0, members[owner].shape, found.Shares[owner]}}, found.Box}
		for _, n := range slices.Sorted(maps.Keys(found.Shares)) {
			if n != owner {
				b.shares = append(b.shares, share{members[n].entity, members[n].shape, found.Shares[n]})
			}
		}
		f.bodies[members[owner].entity] = b
	}
}

// widen has the bounds of each mesh hold the caps that go with it, so that every stage allows for them.
func (s *solids) widen() {
	boxes := map[*resources.Mesh]affine.Box{}
	for _, f := range s.families {
		for _, m := range f.members {
			if b := f.bodies[m.entity]; b != nil {
				box := b.box
				if other, ok := boxes[m.mesh]; ok {
					box.Union(&other)
				}
				boxes[m.mesh] = box
			}
		}
	}
	for mesh := range s.widened {
		mesh.Room = nil
	}
	for mesh, box := range boxes {
		mesh.Room = &box
	}
	s.assets.BoundsChanged, s.widened = s.assets.BoundsChanged || !maps.Equal(boxes, s.widened), boxes
}
