package arbiter

import (
	"slices"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
)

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
