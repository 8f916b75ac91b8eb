package backend

import (
	"math"

	"github.com/diorama3d/diorama/arbiter"
)

// nobody is the first user of what has none.
const nobody = math.MaxUint32

// applyLooks also keeps each look's and each material's first user. Draws are
// ordered by those, since an order by id would make the winner of a tie in depth
// depend on the scene's history.
func (t *tree) applyLooks(c *arbiter.Column[arbiter.ID]) {
	t.vacated = t.vacated[:0]
	for _, e := range c.Removed {
		t.setLook(e.Index(), 0)
	}
	for i, e := range c.Entities {
		t.setLook(t.admit(e), c.Values[i])
	}
	if len(t.vacated) > 0 {
		t.findFirstUsers()
	}
}

func (t *tree) setLook(i uint32, id arbiter.ID) {
	a, r := t.assets, &t.rows[i]
	if old := &a.looks[r.look]; r.look != 0 {
		if old.users--; old.first == i {
			t.vacated = append(t.vacated, r.look)
		}
	}
	if l := &a.looks[id]; id != 0 {
		m := &a.materials[l.material]
		l.users, l.first, m.first = l.users+1, min(l.first, i), min(m.first, i)
	}
	if t.meshless.Has(i) {
		t.meshless.Remove(i)
		t.meshlessCount--
	}
	if id != 0 && a.looks[id].mesh == 0 {
		t.meshless.Add(i)
		t.meshlessCount++
	}
	r.look = id
	t.stale.Add(i)
}

// findFirstUsers replaces the first users that have left, in one pass that starts
// at the lowest of them and ends as soon as it can.
func (t *tree) findFirstUsers() {
	a := t.assets
	from, wanted, materialLost := uint32(nobody), 0, false
	for _, id := range t.vacated {
		l := &a.looks[id]
		if l.first == nobody || t.rows[l.first].look == id {
			continue
		}
		materialLost = materialLost || a.materials[l.material].first == l.first
		if l.users > 0 {
			from, wanted = min(from, l.first), wanted+1
		}
		l.first = nobody
	}
	for i := from; wanted > 0; i++ {
		if l := &a.looks[t.rows[i].look]; l.first == nobody {
			l.first, wanted = i, wanted-1
		}
	}
	if !materialLost {
		return
	}
	for i := range a.materials {
		a.materials[i].first = nobody
	}
	for i := range a.looks {
		if l := &a.looks[i]; l.users > 0 {
			a.materials[l.material].first = min(a.materials[l.material].first, l.first)
		}
	}
}
