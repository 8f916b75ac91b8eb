package rendertree

import "iter"

// Name returns an entity's, which may be empty.
func (t *Tree) Name(i uint32) string { return string(t.names[t.Entity(i)]) }

// Instanced yields the entities that are drawn many times, in order.
func (t *Tree) Instanced() iter.Seq2[uint32, *Instances] {
	return func(yield func(uint32, *Instances) bool) {
		for _, i := range t.modified.list {
			if in := t.modified.of[i].Instances; in != nil && !yield(i, in) {
				return
			}
		}
	}
}
