package diorama

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"sync"
	"sync/atomic"
)

// windows are an engine's windows beside the main one.
type windows struct {
	// mu guards surfaces, and orders the changes to sizes.
	mu       sync.Mutex
	surfaces map[string]Surface
	// sizes is replaced by each change, and drawn is the one last ordered.
	sizes atomic.Pointer[map[string]image.Point]
	drawn *map[string]image.Point
}

// SetWindow shows the frame graph's Window of this name on a surface, and has it
// drawn again. Call it whenever the size changes, with 0×0 while it cannot be seen.
// Once a call with a nil surface has returned, the native window can be destroyed.
// Any goroutine may call it. Package window does all this by itself.
func (e *Engine) SetWindow(name string, surface *Surface, width, height int) error {
	if limit := e.textureLimit(); min(width, height) < 0 || (width == 0) != (height == 0) || max(width, height) > limit {
		return fmt.Errorf("cannot draw a window of %d×%d pixels: each side must be from 1 to %d", width, height, limit)
	}
	if name == "" || e.options.NoGPU {
		return errors.New("another window needs a name, and an engine with a GPU")
	}
	w := &e.windows
	w.mu.Lock()
	defer w.mu.Unlock()
	sizes := maps.Clone(*w.sizes.Load())
	delete(sizes, name)
	err := e.attach(name, surface)
	if err == nil && surface != nil {
		sizes[name] = image.Pt(width, height)
	}
	w.sizes.Store(&sizes)
	e.ports.Wake()
	return err
}

func (e *Engine) attach(name string, surface *Surface) error {
	w := &e.windows
	if old, ok := w.surfaces[name]; surface != nil && ok && old == *surface {
		return nil
	}
	delete(w.surfaces, name)
	if err := e.pipeline.renderer.Attach(name, surface.native()); err != nil || surface == nil {
		return err
	}
	w.surfaces[name] = *surface
	return nil
}
