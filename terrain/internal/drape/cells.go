package drape

import (
	"context"
	"sync"
	"time"

	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// keptCells take about 8 MiB. Scattered places would each hold a whole block without them.
	keptCells = 1 << 14
	// mostRequests wait at a time, and mostReaders of them read.
	mostRequests, mostReaders = 1024, 4
	// A read is given up after patience, and one that failed is not tried again for rest.
	patience, rest = time.Minute, time.Second
)

// cells keeps the small patches that height queries ask for, and loads them in the background.
type cells struct {
	kept    *lru.Cache[heightfield.Region, *heightfield.Patch]
	readers chan struct{}

	mu        sync.Mutex
	requested map[heightfield.Region]bool
}

func newCells() *cells {
	kept, _ := lru.New[heightfield.Region, *heightfield.Patch](keptCells) // Only a size under 1 fails.
	return &cells{kept: kept, readers: make(chan struct{}, mostReaders), requested: map[heightfield.Region]bool{}}
}

// Cell is like Patch for one cell of a mesh, and keeps what it returns.
func (h *Heights) Cell(ctx context.Context, r heightfield.Region) (*heightfield.Patch, error) {
	if p, ok := h.cells.kept.Get(r); ok {
		return p, nil
	}
	p, err := h.Patch(ctx, r)
	if err == nil {
		h.cells.kept.Add(r, p)
	}
	return p, err
}

// Request has a cell loaded, unless too many are waiting. It returns at once.
func (h *Heights) Request(r heightfield.Region) {
	c := h.cells
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.requested[r] || len(c.requested) >= mostRequests {
		return
	}
	c.requested[r] = true
	go func() {
		forget := func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.requested, r)
		}
		if h.load(r) != nil {
			time.AfterFunc(rest, forget) // The frames report a source that fails.
			return
		}
		forget()
	}()
}

func (h *Heights) load(r heightfield.Region) error {
	h.cells.readers <- struct{}{}
	defer func() { <-h.cells.readers }()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := h.Cell(ctx, r)
	return err
}
