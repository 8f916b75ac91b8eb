package rendertree

import (
	"math"
	"math/bits"
	"runtime"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/spatial"
)

const (
	// boundsGrain is the number of 64-entity words that one job bounds.
	boundsGrain = 256
	// largestPart is above any sound rotation or scale.
	largestPart = 1e300
)

// UpdateBounds gives each stale entity its sphere and outdates its record. The meshes must have loaded.
func (t *Tree) UpdateBounds(modifiers []Modifier) {
	s := &t.modified
	s.modifiers = modifiers
	for i := range modifiers {
		if start := modifiers[i].Start; start != nil {
			start()
		}
	}
	t.updateDrawables()
	t.findModified()
	t.markOutdated()
	t.Pool.For(len(t.stale), boundsGrain, t.loops.bound)
	t.Pool.For(len(s.stale), modifyGrain, t.loops.modify)
	s.instanced = 0
	for _, i := range s.list {
		if s.of[i].Instances != nil {
			s.instanced++
		}
	}
	t.Index.Update(t.stale)
	clear(t.stale)
}

// block is the 64 entities of one word of a set, and what they refer to.
type block struct {
	rows *[64]row
	// ahead are rows whose transforms and parents are worth fetching meanwhile.
	ahead     *[64]row
	spheres   *[64]spatial.Sphere
	locals    []components.Transform
	nodes     []node
	drawables []Drawable
}

func (t *Tree) boundWords(lo, hi int) {
	b := block{locals: t.locals, nodes: t.nodes, drawables: t.Drawables}
	runtime.KeepAlive(t.fetchFirsts(lo, hi))
	for w := lo; w < hi; w++ {
		marks := t.stale[w]
		if marks == 0 {
			continue
		}
		b.rows, b.spheres = (*[64]row)(t.rows[w*64:]), (*[64]spatial.Sphere)(t.Index.Spheres[w*64:])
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
// stale, this short loop has their cache misses overlap, as those of the longer loop in bound would not.
func (t *Tree) fetchFirsts(lo, hi int) (sum uint64) {
	var firsts [boundsGrain]uint32
	count := 0
	for w, marks := range t.stale[lo:min(hi, lo+boundsGrain)] {
		firsts[count%boundsGrain] = uint32((lo+w)*64 + bits.TrailingZeros64(marks))
		count += int((marks | -marks) >> 63)
	}
	for _, i := range firsts[:count] {
		local := t.local(i)
		sum += math.Float64bits(local.Position[0]) + math.Float64bits(local.Scale[2]) + uint64(math.Float32bits(t.Index.Spheres[i].X))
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
		local, parent, mesh := &b.locals[r.local], &b.nodes[r.parent], &b.drawables[r.drawable].Bounds
		r.record, b.spheres[i] = NewRecord(parent.mirrored != Mirrors(local)), spatial.Absent()
		if parent.hidden {
			continue
		}

		q := &local.Rotation
		sx, sy, sz := math.Abs(local.Scale[0]), math.Abs(local.Scale[1]), math.Abs(local.Scale[2])
		parts := q.W*q.W + q.V[0]*q.V[0] + q.V[1]*q.V[1] + q.V[2]*q.V[2] + sx + sy + sz
		x, y, z := mesh.CenterIn(&parent.world, local)
		sphere, finite := spatial.Enclose(x, y, z, Larger(sx, Larger(sy, sz))*mesh.Radius*parent.stretch)
		if !finite || !(parts > 0 && parts < largestPart) {
			broken |= 1 << i
		} else if mesh.Solid {
			b.spheres[i] = sphere
		}
	}
	return broken
}

// Larger is max without its costly care for NaNs.
func Larger(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// CellAt returns the nearest to a place of a row of cells, each one wide.
func CellAt(place float64, cells int) int { return int(Larger(-Larger(-place, float64(1-cells)), 0)) }

// Mirrors reports whether a transform turns a shape inside out.
func Mirrors(t *components.Transform) bool {
	return (math.Float64bits(t.Scale[0])^math.Float64bits(t.Scale[1])^math.Float64bits(t.Scale[2]))>>63 != 0
}
