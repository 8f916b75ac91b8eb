package arbiter

import "github.com/diorama3d/diorama/internal/arrays"

// registry gives ids to the assets of one kind and counts their uses.
type registry[K comparable, V any] struct {
	ids map[K]ID
	// entries is indexed by id. An entry is nil while its id is free.
	entries []*entry[K, V]
	free    []ID
	// unused lists the ids whose count has touched zero since the last sweep.
	unused []ID
}

type entry[K comparable, V any] struct {
	id    ID
	uses  int32
	key   K
	state V
	// stopWatching is for a watchList.
	stopWatching func()
}

// acquire counts one more use of key, and reports whether it is new.
func (r *registry[K, V]) acquire(key K) (e *entry[K, V], added bool) {
	if id := r.ids[key]; id != 0 {
		r.entries[id].uses++
		return r.entries[id], false
	}
	if r.ids == nil {
		r.ids, r.entries = map[K]ID{}, make([]*entry[K, V], 1)
	}
	e = &entry[K, V]{key: key, uses: 1}
	if last := len(r.free) - 1; last >= 0 {
		e.id, r.free = r.free[last], r.free[:last]
	} else {
		e.id = ID(len(r.entries))
	}
	r.ids[key], *arrays.At(&r.entries, e.id) = e.id, e
	return e, true
}

// release counts one use fewer. The entry lasts until the next sweep, so an
// asset that passes from one entity to another within a frame is not sent again.
func (r *registry[K, V]) release(id ID) {
	if id == 0 {
		return
	}
	e := r.entries[id]
	if e.uses--; e.uses == 0 {
		r.unused = append(r.unused, id)
	}
}

// sweep frees the entries that nothing uses, and calls drop for each.
func (r *registry[K, V]) sweep(drop func(*entry[K, V])) {
	for _, id := range r.unused {
		if e := r.entries[id]; e != nil && e.uses == 0 {
			delete(r.ids, e.key)
			r.entries[id] = nil
			r.free = append(r.free, id)
			drop(e)
		}
	}
	r.unused = r.unused[:0]
}
