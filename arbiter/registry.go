package arbiter

import (
	"iter"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
)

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

// watchable is an asset that says when it changes.
type watchable interface {
	comparable
	Watch(changed func()) (stop func())
}

// watchList is a registry that also hears when its assets change.
type watchList[A watchable, State any] struct {
	registry[A, State]
	inbox inbox
}

// use returns 0 for a nil asset. A new one counts as changed.
func (l *watchList[A, State]) use(asset A, waker *Waker) ID {
	if asset == *new(A) {
		return 0
	}
	e, added := l.acquire(asset)
	if id := e.id; added {
		l.inbox.put(id)
		e.stopWatching = asset.Watch(func() {
			l.inbox.put(id)
			waker.Wake()
		})
	}
	return e.id
}

// dropUnused returns the ids of the assets that went out of use. Drop may be nil.
func (l *watchList[A, State]) dropUnused(drop func(*State)) (released []ID) {
	l.sweep(func(e *entry[A, State]) {
		if e.stopWatching(); drop != nil {
			drop(&e.state)
		}
		released = append(released, e.id)
	})
	return released
}

// changed yields the assets in use that have changed since the last call, in order of id.
func (l *watchList[A, State]) changed() iter.Seq[*entry[A, State]] {
	return func(yield func(*entry[A, State]) bool) {
		for _, id := range l.inbox.drain() {
			if e := l.entries[id]; e != nil && !yield(e) {
				return
			}
		}
	}
}

func (l *watchList[A, State]) close() {
	for _, e := range l.entries {
		if e != nil {
			e.stopWatching()
		}
	}
}

// inbox collects, once each, the ids of assets that changed on any goroutine.
type inbox struct {
	mu  sync.Mutex
	ids []ID
	// listed says, by id, which are in ids.
	listed []bool
	// drained is the last result of drain, whose memory the next ids will reuse.
	drained []ID
}

func (b *inbox) put(id ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if listed := arrays.At(&b.listed, id); !*listed {
		b.ids, *listed = append(b.ids, id), true
	}
}

func (b *inbox) count() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.ids)
}

// drain empties the inbox. It returns the ids in increasing order, good until the next call.
func (b *inbox) drain() []ID {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ids, b.drained = b.drained[:0], b.ids
	for _, id := range b.drained {
		b.listed[id] = false
	}
	slices.Sort(b.drained)
	return b.drained
}
