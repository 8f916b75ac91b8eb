package arbiter

import "iter"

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
