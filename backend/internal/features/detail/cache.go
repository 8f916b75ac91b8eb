package detail

import (
	"context"
	"runtime"
	"sync"
	"weak"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/simplify"
	"github.com/diorama3d/diorama/jobs"
)

// Cache holds the levels of each mesh for as long as it lasts, for the engines on one device. It is
// goroutine-safe. The zero value is empty, and a nil one holds nothing.
type Cache struct {
	mu      sync.Mutex
	entries map[weak.Pointer[asset.Mesh]]*entry
}

type entry struct {
	version uint64
	// building is held by whoever may make or read built.
	building chan struct{}
	built    *simplify.Hierarchy
}

// get returns nil if the context ends first.
func (c *Cache) get(ctx context.Context, m *arbiter.Mesh, pool *jobs.Pool) *simplify.Hierarchy {
	e := c.find(m.Origin())
	select {
	case e.building <- struct{}{}:
		defer func() { <-e.building }()
	case <-ctx.Done():
		return nil
	}
	if e.built == nil {
		if built, err := simplify.Build(ctx, &m.Geometry, pool); err == nil {
			e.built = built
		}
	}
	return e.built
}

func (c *Cache) find(key weak.Pointer[asset.Mesh], version uint64) *entry {
	mesh, fresh := key.Value(), &entry{version: version, building: make(chan struct{}, 1)}
	if c == nil || mesh == nil {
		return fresh
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch known := c.entries[key]; {
	case known == nil:
		// The mesh may outlive the device, and must not keep its cache.
		runtime.AddCleanup(mesh, func(cache weak.Pointer[Cache]) { cache.Value().forget(key) }, weak.Make(c))
	case known.version == version:
		return known
	}
	if c.entries == nil {
		c.entries = map[weak.Pointer[asset.Mesh]]*entry{}
	}
	c.entries[key] = fresh
	return fresh
}

func (c *Cache) forget(key weak.Pointer[asset.Mesh]) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.entries, key)
	}
}
