package backend

import (
	"math"
	"math/bits"
	"runtime"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
)

const (
	// boundsGrain is the number of 64-entity words that one job bounds.
	boundsGrain = 256
	// largestPart is above any sound rotation or scale.
	largestPart = 1e300
)

// updateBounds gives each stale entity its sphere and drops its record.
func (t *tree) updateBounds() {
	if t.assets.reshaped {
		t.markReshaped()
	}
	t.markExtras()
	t.pool.For(len(t.stale), boundsGrain, t.boundsBody)
	t.pool.For(len(t.extras.stale), extraGrain, t.extras.update)
	t.index.Update(t.stale)
	clear(t.stale)
}

// markReshaped makes stale the entities whose mesh has new bounds. It looks for them
// only if a look has several, from the first of those until it has found them all.
func (t *tree) markReshaped() {
	looks, from, wanted := t.assets.looks, uint32(nobody), uint32(0)
	for i := range looks {
		switch l := &looks[i]; {
		case !l.reshaped || l.users == 0:
		case l.users == 1:
			t.stale.Add(l.first)
		default:
			from, wanted = min(from, l.first), wanted+l.users
		}
	}
	for i := from; wanted > 0; i++ {
		if l := &looks[t.rows[i].look]; l.reshaped && l.users > 1 {
			t.stale.Add(i)
			wanted--
		}
	}
	t.assets.forgetReshaped()
}

// block is the 64 entities of one word of a set, and what they refer to.
type block struct {
	rows *[64]row
	// ahead are rows whose transforms and parents are worth fetching meanwhile.
	ahead   *[64]row
	spheres *[64]spatial.Sphere
	locals  []components.Transform
	nodes   []node
	looks   []look
}

func (t *tree) boundWords(lo, hi int) {
	b := block{locals: t.locals, nodes: t.nodes, looks: t.assets.looks}
	runtime.KeepAlive(t.fetchFirsts(lo, hi))
	for w := lo; w < hi; w++ {
		marks := t.stale[w]
		if marks == 0 {
			continue
		}
		b.rows, b.spheres = (*[64]row)(t.rows[w*64:]), (*[64]spatial.Sphere)(t.index.Spheres[w*64:])
		if b.ahead = b.rows; w+1 < hi && t.stale[w+1] == marks {
			b.ahead = (*[64]row)(t.rows[(w+1)*64:])
		}
		for hidden := marks & t.hidden[w]; hidden != 0; hidden &= hidden - 1 {
			b.spheres[bits.TrailingZeros64(hidden)] = spatial.Absent()
		}
		broken := b.bound(marks &^ t.hidden[w])
		if broken != 0 {
			for rest := broken; rest != 0; rest &= rest - 1 {
				t.fillBlank(uint32(w*64 + bits.TrailingZeros64(rest)))
			}
			broken = b.bound(broken)
		}
		t.broken[w] = t.broken[w]&^marks | broken
	}
}

// fetchFirsts reads what the first stale entity of each word needs. When few are
// stale, this short loop has their cache misses overlap, as the kernel's would not.
func (t *tree) fetchFirsts(lo, hi int) (sum uint64) {
	var firsts [boundsGrain]uint32
	count := 0
	for w, marks := range t.stale[lo:min(hi, lo+boundsGrain)] {
		firsts[count%boundsGrain] = uint32((lo+w)*64 + bits.TrailingZeros64(marks))
		count += int((marks | -marks) >> 63)
	}
	for _, i := range firsts[:count] {
		local := t.local(i)
		sum += math.Float64bits(local.Position[0]) + math.Float64bits(local.Scale[2]) + uint64(math.Float32bits(t.index.Spheres[i].X))
	}
	return sum
}

// boundPortable updates the marked entities, and returns those whose transform is
// broken and that would otherwise be seen. One with neither rotation nor scale
// counts as broken, for the caller to fill in.
func (b *block) boundPortable(marks uint64) (broken uint64) {
	for ; marks != 0; marks &= marks - 1 {
		i := bits.TrailingZeros64(marks) % 64
		r := &b.rows[i]
		local, parent, shape := &b.locals[r.local], &b.nodes[r.parent], &b.looks[r.look].shape
		r.record, b.spheres[i] = 0, spatial.Absent()
		if parent.mirrored != mirrors(local) {
			r.record = mirroredBit
		}
		if parent.hidden {
			continue
		}

		q := &local.Rotation
		sx, sy, sz := math.Abs(local.Scale[0]), math.Abs(local.Scale[1]), math.Abs(local.Scale[2])
		parts := q.W*q.W + q.V[0]*q.V[0] + q.V[1]*q.V[1] + q.V[2]*q.V[2] + sx + sy + sz
		x, y, z := shape.centerIn(&parent.world, local)
		sphere, finite := spatial.Enclose(x, y, z, larger(sx, larger(sy, sz))*shape.radius*parent.stretch)
		if !finite || !(parts > 0 && parts < largestPart) {
			broken |= 1 << i
		} else if shape.solid {
			b.spheres[i] = sphere
		}
	}
	return broken
}

// larger is max without its costly care for NaNs.
func larger(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// centerIn returns where the shape's middle is in the world.
func (s *shape) centerIn(parent *affine.Matrix, local *components.Transform) (x, y, z float64) {
	x, y, z = local.Position[0], local.Position[1], local.Position[2]
	if s.offCenter {
		var m affine.Matrix
		m.Compose(&local.Position, &local.Rotation, &local.Scale)
		x, y, z = m.Apply(s.center[0], s.center[1], s.center[2])
	}
	return parent.Apply(x, y, z)
}

// center returns the middle of entity i's mesh in the world.
func (t *tree) center(i uint32) (x, y, z float64) {
	if e := t.extraOf(i); e != nil {
		return e.middle.Elem()
	}
	return t.assets.looks[t.rows[i].look].shape.centerIn(&t.parentOf(i).world, t.local(i))
}

// mirrors reports whether a transform turns the right hand into the left.
func mirrors(t *components.Transform) bool {
	return (math.Float64bits(t.Scale[0])^math.Float64bits(t.Scale[1])^math.Float64bits(t.Scale[2]))>>63 != 0
}
