package gpu

import (
	"image"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/malloc"
)

// Newer lavapipes compile code for each shape of texture that they see, and keep it until the
// device is closed: some hundreds of kilobytes a shape, in Mesa 26. So that a server stays flat,
// a worn driver takes no more contexts, and is closed with its last.
const (
	mostShapes = 256
	// leastServed spreads the cost of a new driver, where one scene alone has many shapes.
	leastServed = 16
)

type textureShape struct {
	format         frame.Format
	size           image.Point
	levels, layers int
}

// wear is how much a driver has been used.
type wear struct {
	// shapes belongs to the GPU goroutine.
	shapes map[textureShape]bool
	full   atomic.Bool
	// served and open count contexts, under the Device's lock.
	served, open int
}

func (w *wear) note(t *texture) {
	if w.full.Load() {
		return
	}
	w.shapes[textureShape{t.format, t.bounds.Size(), t.levels, t.layers}] = true
	w.full.Store(len(w.shapes) >= mostShapes)
}

// renew replaces the driver if it is worn. The caller holds the lock.
func (d *Device) renew() error {
	old := d.driver
	if !old.wear.full.Load() || old.wear.served < leastServed {
		return nil
	}
	return d.thread.Do("renew device", func() error {
		// If none opens, the old one still draws, and the next context tries again.
		if fresh, err := openDriver(Options{Adapter: d.info.Name}); err == nil {
			d.driver = fresh
		}
		return d.retire(old)
	})
}

// retire closes a driver that has been replaced, unless it has contexts. It runs on the GPU
// goroutine, for a caller that holds the lock.
func (d *Device) retire(old *driver) error {
	if old == d.driver || old.wear.open > 0 {
		return nil
	}
	defer malloc.ReturnFreedMemory()
	return old.free(old.close)
}
