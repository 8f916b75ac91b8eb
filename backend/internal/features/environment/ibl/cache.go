package ibl

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// remembered is how many panoramas a cache holds.
const remembered = 4

// Cache holds the last few panoramas that were prepared, for engines that come and go on one
// device. It is goroutine-safe. The zero value is empty, and a nil one holds nothing.
type Cache struct {
	mu sync.Mutex
	// lights is keyed by a panorama's first pixel, which tells it from another.
	lights *simplelru.LRU[*mgl32.Vec3, func() Light]
}

// Get returns what prepare did for these pixels, which must not be changed.
func (c *Cache) Get(pixels []mgl32.Vec3, prepare func() Light) Light {
	if c == nil {
		return prepare()
	}
	c.mu.Lock()
	if c.lights == nil {
		c.lights, _ = simplelru.NewLRU[*mgl32.Vec3, func() Light](remembered, nil) // Only a size under 1 fails.
	}
	light, ok := c.lights.Get(&pixels[0])
	if !ok {
		light = sync.OnceValue(prepare)
		c.lights.Add(&pixels[0], light)
	}
	c.mu.Unlock()
	return light()
}
