package rendertree

import (
	"math/bits"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// modifyGrain is the number of entities that one job modifies.
const modifyGrain = 32

// Modifier is a feature's part in [Tree.UpdateBounds], for entities with a [Modifying] component.
// Any function may be nil.
type Modifier struct {
	// Start runs first, whatever entities have, and may change the bounds of meshes.
	Start func()
	// Outdated reports whether an entity must be modified again, although it has not changed.
	Outdated func(i uint32) bool
	// Modify runs in parallel for different entities, after the modifiers before it. An error
	// keeps the entity from being drawn.
	Modify func(i uint32, m *Modified) error
}

// Modified is what modifiers have made of an entity.
type Modified struct {
	// Visible is false if there is nothing to draw, and so nothing to compute.
	Visible bool
	Fault   error
	// Center and Radius are of a sphere in the world that holds all that it draws.
	Center   mgl64.Vec3
	Radius   float64
	Mirrored bool
	// Pose is nil unless its mesh is bent, and Instances unless it is drawn many times.
	Pose      Pose
	Instances *Instances

	// meshChanged is its mesh's Changed, as of the last call of Modify.
	meshChanged uint64
}

type modifiedSet struct {
	scopes    []*Scope
	modifiers []Modifier
	// of and has are indexed by entity. Of stays empty until one is modified.
	of  []*Modified
	has bitset.Set
	// list holds those entities, and stale the ones that this frame modifies.
	list, stale []uint32
	instanced   int
}

// Modified returns nil for most entities.
func (t *Tree) Modified(i uint32) *Modified {
	if s := &t.modified; len(s.list) > 0 && s.has.Has(i) {
		return s.of[i]
	}
	return nil
}

// AnyModified reports whether any entity is.
func (t *Tree) AnyModified() bool { return len(t.modified.list) > 0 }

// Stale reports, during [Tree.UpdateBounds], whether an entity or an ancestor has changed in this frame.
func (t *Tree) Stale(i uint32) bool { return t.stale.Has(i) }

// Invalidate has this frame treat an entity as changed.
func (t *Tree) Invalidate(i uint32) { t.stale.Add(i) }

// findModified updates the set, for the stale entities.
func (t *Tree) findModified() {
	s, changed := &t.modified, false
	if len(s.list) == 0 && !slices.ContainsFunc(s.scopes, func(s *Scope) bool { return s.count > 0 }) {
		return
	}
	for w, stale := range t.stale {
		if stale == 0 {
			continue
		}
		wanted := t.inScope(w, stale)
		for rest := wanted | stale&s.has[w]; rest != 0; rest &= rest - 1 {
			i := uint32(w*64 + bits.TrailingZeros64(rest))
			switch modified := wanted>>(i%64)&1 != 0 && t.rows[i].drawable != 0; {
			case modified == s.has.Has(i):
			case modified:
				*arrays.At(&s.of, i), changed = &Modified{}, true
				s.has.Add(i)
			default:
				s.of[i], changed = nil, true
				s.has.Remove(i)
			}
		}
	}
	if changed {
		s.list = s.has.AppendTo(s.list[:0])
	}
}

// inScope returns the marked entities, in one word of a set, that have or inherit a modifying component.
func (t *Tree) inScope(w int, marks uint64) (found uint64) {
	for _, s := range t.modified.scopes {
		if s.count > 0 {
			found |= s.has[w] & marks
		}
		for rest := marks; rest != 0 && len(s.ofNode) > 0; rest &= rest - 1 {
			if s.Above(uint32(w*64+bits.TrailingZeros64(rest))) != 0 {
				found |= rest & -rest
			}
		}
	}
	return found
}

// markOutdated lists the entities to modify, and makes them stale.
func (t *Tree) markOutdated() {
	s := &t.modified
	s.stale = s.stale[:0]
	for _, i := range s.list {
		if m := s.of[i]; t.stale.Has(i) || m.meshChanged != t.Drawable(i).Mesh.Changed ||
			slices.ContainsFunc(s.modifiers, func(by Modifier) bool { return by.Outdated != nil && by.Outdated(i) }) {
			s.stale = append(s.stale, i)
		} else if m.Instances != nil {
			m.Instances.Index.Update(nil) // An index builds its tree while nothing moves.
		}
	}
	for _, i := range s.stale {
		t.stale.Add(i)
	}
}

// Unmodified returns what modifiers start from for an entity that is seen, but for its mirroring. Any of their jobs may call it.
func (t *Tree) Unmodified(i uint32) Modified {
	center, radius := t.restSphere(i)
	return Modified{Visible: true, Center: center, Radius: radius}
}

func (t *Tree) restSphere(i uint32) (center mgl64.Vec3, radius float64) {
	var world affine.Matrix
	t.WorldMatrix(i, &world)
	b := &t.Drawable(i).Bounds
	center[0], center[1], center[2] = world.Apply(b.Center.Elem())
	return center, b.Radius * world.Stretch()
}

// modify replaces the spheres that some of the stale entities would have had unmodified.
func (t *Tree) modify(lo, hi int) {
	for _, i := range t.modified.stale[lo:hi] {
		m, d, sphere := t.modified.of[i], t.Drawable(i), &t.Index.Spheres[i]
		m.Center, m.Radius = t.restSphere(i)
		m.Mirrored = t.rows[i].record&Mirrored != 0
		m.Visible, m.Fault, m.meshChanged = sphere.Present(), nil, d.Mesh.Changed
		for _, by := range t.modified.modifiers {
			if by.Modify == nil {
				continue
			}
			if err := by.Modify(i, m); err != nil {
				m.Visible, m.Fault = false, err
			}
		}
		var finite bool
		if *sphere, finite = spatial.Enclose(m.Center[0], m.Center[1], m.Center[2], m.Radius); !finite || !m.Visible {
			*sphere = spatial.Absent()
		}
		t.rows[i].record = NewRecord(m.Mirrored)
	}
}
