package arbiter

import (
	"slices"
	"sync"
)

// inbox collects, once each, the ids of assets that changed on any goroutine.
type inbox struct {
	mu  sync.Mutex
	ids map[ID]struct{}
}

func (b *inbox) put(id ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ids == nil {
		b.ids = map[ID]struct{}{}
	}
	b.ids[id] = struct{}{}
}

func (b *inbox) empty() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.ids) == 0
}

// take empties the inbox and returns the ids in increasing order.
func (b *inbox) take() []ID {
	b.mu.Lock()
	defer b.mu.Unlock()
	ids := make([]ID, 0, len(b.ids))
	for id := range b.ids {
		ids = append(ids, id)
	}
	clear(b.ids)
	slices.Sort(ids)
	return ids
}
