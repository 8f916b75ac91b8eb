package detail

import (
	"context"
	"runtime"
	"sync"
	"weak"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/simplify"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// Cache holds levels of detail for as long as their geometry lasts, for the engines on one device.
// It is goroutine-safe. The zero value is empty, and a nil one holds nothing.
type Cache struct {
	mu      sync.Mutex
	entries map[identity]*entry
}

type entry struct {
	// building is held by whoever may make or read built.
	building chan struct{}
	built    *simplify.Hierarchy
}

// identity tells geometry by its memory, which never changes. Meshes may share some of theirs.
type identity struct {
	positions, normals weak.Pointer[mgl32.Vec3]
	tangents, weights  weak.Pointer[mgl32.Vec4]
	uvs                [2]weak.Pointer[mgl32.Vec2]
	colors             weak.Pointer[asset.Color]
	indices            weak.Pointer[uint32]
	joints             weak.Pointer[[4]uint16]
	targets            weak.Pointer[asset.MorphTarget]
	lengths            [3]int
}

func start[T any](values []T) (first weak.Pointer[T]) {
	if len(values) > 0 {
		first = weak.Make(&values[0])
	}
	return first
}

func identityOf(g *asset.Geometry) identity {
	return identity{
		start(g.Positions), start(g.Normals), start(g.Tangents), start(g.Weights), [2]weak.Pointer[mgl32.Vec2]{start(g.UVs[0]), start(g.UVs[1])},
		start(g.Colors), start(g.Indices), start(g.Joints), start(g.Targets), [3]int{len(g.Positions), len(g.Indices), len(g.Targets)},
	}
}

// get returns nil if the context ends first.
func (c *Cache) get(ctx context.Context, g *asset.Geometry, pool *jobs.Pool) *simplify.Hierarchy {
	e := c.find(g)
	select {
	case e.building <- struct{}{}:
		defer func() { <-e.building }()
	case <-ctx.Done():
		return nil
	}
	if e.built == nil {
		if built, err := simplify.Build(ctx, g, pool); err == nil {
			e.built = built
		}
	}
	return e.built
}

func (c *Cache) find(g *asset.Geometry) *entry {
	fresh := &entry{building: make(chan struct{}, 1)}
	if c == nil {
		return fresh
	}
	key := identityOf(g)
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.entries[key]; known != nil {
		return known
	}
	if c.entries == nil {
		c.entries = map[identity]*entry{}
	}
	c.entries[key] = fresh
	// The geometry may outlive the device, and must not keep its cache.
	runtime.AddCleanup(&g.Positions[0], func(cache weak.Pointer[Cache]) { cache.Value().forget(key) }, weak.Make(c))
	return fresh
}

func (c *Cache) forget(key identity) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.entries, key)
	}
}
