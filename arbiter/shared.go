package arbiter

// watchable is an asset that says when it changes.
type watchable interface {
	comparable
	Watch(changed func()) (stop func())
}

// shared tracks the assets of one kind that materials use.
type shared[A watchable] struct {
	// The state of each entry stops its watch.
	registry[A, func()]
	changed inbox
}

// use returns 0 for a nil asset.
func (s *shared[A]) use(asset A, waker *Waker) ID {
	if asset == *new(A) {
		return 0
	}
	e, added := s.acquire(asset)
	if added {
		e.state = asset.Watch(s.changed.notice(e.id, waker))
	}
	return e.id
}

// pack lists the assets that went out of use, and passes those that changed to send.
func (s *shared[A]) pack(released *[]ID, send func(ID, A)) {
	s.sweep(func(e *entry[A, func()]) {
		e.state()
		*released = append(*released, e.id)
	})
	for _, id := range s.changed.drain() {
		if e := s.entries[id]; e != nil {
			send(id, e.key)
		}
	}
}

func (s *shared[A]) close() {
	for e := range s.all() {
		e.state()
	}
}
