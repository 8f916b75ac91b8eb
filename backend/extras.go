package backend

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// extraGrain is the number of extras that one job updates.
const extraGrain = 32

// extras are what the few entities have whose mesh is posed, or drawn many times.
type extras struct {
	// of and has are indexed by entity, and stay empty until one has an extra.
	of  []*extra
	has bitset.Set
	// list holds those entities, and stale the ones that this frame updates.
	list, stale []uint32
	// copying counts those that have copies.
	copying int
	update  func(lo, hi int)
}

type extra struct {
	// Each component is nil if the entity lacks it.
	skin      *components.Skin
	morph     *components.Morph
	instances *components.Instances
	emitter   *components.Emitter
	// disjointed says that one of the skin's joints is dead.
	disjointed bool
	fromGroups

	// The rest is as of the last update, when the mesh was the one loaded then.
	loaded uint64
	// fault says why the entity is not drawn.
	fault  error
	middle mgl64.Vec3
	radius float64
	pose   pose
	// copies is nil without instances or an emitter.
	copies *copies
}

// repeats reports whether e, which may be nil, has instances or particles of its own.
func (e *extra) repeats() bool { return e != nil && (e.instances != nil || e.emitter != nil) }

// extraOf returns nil for most entities.
func (t *tree) extraOf(i uint32) *extra {
	if x := &t.extras; len(x.list) > 0 && x.has.Has(i) {
		return x.of[i]
	}
	return nil
}

func (t *tree) applyExtras(b *arbiter.Batch) {
	x := &t.extras
	if len(x.list)+len(arbiter.Skins.In(b).Entities)+len(arbiter.Morphs.In(b).Entities)+len(arbiter.Instances.In(b).Entities)+len(arbiter.Emitters.In(b).Entities) == 0 {
		return
	}
	x.has.Grow(len(t.rows))
	applyExtra(t, arbiter.Skins.In(b), func(e *extra, skin *components.Skin) { e.skin, e.disjointed = skin, false })
	applyExtra(t, arbiter.Morphs.In(b), func(e *extra, morph *components.Morph) { e.morph = morph })
	applyExtra(t, arbiter.Instances.In(b), func(e *extra, in *components.Instances) { e.instances = in })
	applyExtra(t, arbiter.Emitters.In(b), func(e *extra, emitter *components.Emitter) {
		if e.emitter = emitter; emitter != nil {
			*emitter = emitter.WithDefaults()
		}
	})
	for _, e := range b.BrokenSkins {
		x.of[e.Index()].disjointed = true
		t.stale.Add(e.Index())
	}
	x.relist()
}

// relist drops the extras that have nothing left.
func (x *extras) relist() {
	x.list = slices.DeleteFunc(x.has.AppendTo(x.list[:0]), func(i uint32) bool {
		if e := x.of[i]; e.skin != nil || e.morph != nil || e.repeats() || e.repeated || e.morphed {
			return false
		}
		x.has.Remove(i)
		x.of[i] = nil
		return true
	})
}

func (x *extras) ensure(i uint32) *extra {
	if !x.has.Has(i) {
		*slot(&x.of, i) = &extra{}
		x.has.Add(i)
	}
	return x.of[i]
}

func applyExtra[T any](t *tree, c *arbiter.Column[T], set func(*extra, *T)) {
	x := &t.extras
	for _, e := range c.Removed {
		if x.has.Has(e.Index()) {
			set(x.of[e.Index()], nil)
			t.stale.Add(e.Index())
		}
	}
	for n, e := range c.Entities {
		i := t.admit(e)
		set(x.ensure(i), new(c.Values[n]))
		t.stale.Add(i)
	}
}

// markExtras makes stale the entities whose joints have moved, whose mesh has changed,
// or whose particles have.
func (t *tree) markExtras() {
	t.joinGroups()
	x := &t.extras
	x.stale, x.copying = x.stale[:0], 0
	moved := func(joint ecs.Entity) bool { return t.stale.Has(joint.Index()) }
	for _, i := range x.list {
		e := x.of[i]
		if e.repeats() || e.repeated {
			x.copying++
		}
		if t.stale.Has(i) || x.of[t.repeaterOf(i)].emitter != nil || e.loaded != t.assets.meshOf(t.rows[i].look).loaded ||
			e.skin != nil && !e.disjointed && slices.ContainsFunc(e.skin.Joints, moved) {
			x.stale = append(x.stale, i)
		} else if e.copies != nil {
			e.copies.index.Update(nil)
		}
	}
	for _, i := range x.stale {
		t.stale.Add(i)
	}
}

// repeaterOf returns the entity whose instances or particles those of entity i, which has an extra, would be.
func (t *tree) repeaterOf(i uint32) uint32 {
	if t.extras.of[i].repeated {
		return t.inheritedBy(i).repeater
	}
	return i
}

// updateExtras replaces the spheres that stale entities would have without their extras.
func (t *tree) updateExtras(lo, hi int) {
	for _, i := range t.extras.stale[lo:hi] {
		e, sphere := t.extras.of[i], &t.index.Spheres[i]
		e.loaded, e.fault = t.assets.meshOf(t.rows[i].look).loaded, nil
		if e.pose.reset(); !e.repeats() && !e.repeated {
			e.copies = nil
		} else {
			e.copies = cmp.Or(e.copies, &copies{})
		}
		if !sphere.Present() {
			continue
		}
		if e.middle, e.radius, e.fault = t.updatePose(i, e); e.copies != nil && e.fault == nil {
			e.middle, e.radius, e.fault = t.updateCopies(i, e)
		}
		var finite bool
		if *sphere, finite = spatial.Enclose(e.middle[0], e.middle[1], e.middle[2], e.radius); !finite || e.fault != nil || e.radius < 0 {
			*sphere = spatial.Absent()
		}
	}
}

// reportExtras lists the first few that have faults.
func (b *Backend) reportExtras() {
	listed := 0
	for _, i := range b.tree.extras.list {
		switch extra, e := b.tree.extras.of[i], b.tree.entity(i); {
		case listed == maxListed:
		case extra.fault != nil:
			b.out.problem(e, "%s is not drawn: %v", b.sparse.describe(e), extra.fault)
			listed++
		case extra.copies != nil && b.tree.meshless.Has(i) && slices.ContainsFunc(b.anchors, func(d *anchoredDraw) bool { return d.View.Entity == e }):
			b.out.problem(e, "%s is drawn once: Instances and an Emitter cannot repeat what an extension draws, such as a terrain", b.sparse.describe(e))
			listed++
		}
	}
}
