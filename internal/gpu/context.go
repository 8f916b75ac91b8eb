package gpu

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/diorama3d/diorama/internal/frame"
)

// Result is the outcome of a frame.
type Result struct {
	// Err is the first fault in the frame. A frame that fails still creates,
	// writes and releases all that it can, but runs all of its passes or none.
	Err error
	// Pixels holds the frame's reads in order, and nothing if it failed.
	Pixels  []Pixels
	Buffers []Bytes
	// Faults are those of the pipelines for which the frame used a fallback.
	Faults []*Fault
	// Encode is the CPU time taken to upload, encode and submit, without the
	// wait for the window.
	Encode time.Duration
	// Wait is that for the window, and for the GPU to finish.
	Wait time.Duration
	// Stale says that the window could not show this frame and needs another.
	Stale bool
}

// Fault is the library's complaint about a pipeline. It must not be changed.
type Fault struct{ Label, Source, Message string }

// Bytes are the outcome of a frame.BufferRead.
type Bytes struct {
	Tag  uint64
	Data []byte
}

// Pixels are the outcome of a frame.Read.
type Pixels struct {
	Tag           uint64
	Width, Height int
	// Linear says that the texture was RGBA8, and not SRGBA8.
	Linear bool
	// Data is the receiver's own: tight rows from the top, four bytes a pixel.
	Data []byte
}

// Context is one engine's share of a device. Its methods are goroutine-safe.
type Context struct {
	device   *Device
	executor *executor
	// unfinished is the frame that was started last, until it is finished. It belongs to the GPU goroutine.
	unfinished *flight

	mu       sync.Mutex
	closed   bool
	inFlight sync.WaitGroup
	closing  sync.Once
}

// NewContext creates a context that presents to a window, or draws off screen
// if that is nil. The window must outlive the context.
func (d *Device) NewContext(window *Window) (*Context, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.driver == nil {
		return nil, errors.New("gpu: the device is closed")
	}
	if err := d.renew(); err != nil {
		return nil, fmt.Errorf("gpu: %w", err)
	}
	e := &executor{driver: d.driver, crew: d.crew, objects: table{}, slabs: slabs{shelves: map[slotClass]*shelf{}}, surfaces: map[string]*surface{}}
	if window != nil {
		err := d.thread.Do("create surface", func() error { return e.attach("", window) })
		if err != nil {
			return nil, fmt.Errorf("gpu: %w", err)
		}
	}
	d.contexts++
	e.wear.served++
	e.wear.open++
	return &Context{device: d, executor: e}, nil
}

// Attach has later frames present to a window under this name. Nil ends that, and
// the last window of the name can then be destroyed.
func (c *Context) Attach(name string, window *Window) error {
	if !c.admit() {
		return errors.New("gpu: the context is closed")
	}
	defer c.inFlight.Done()
	if err := c.device.thread.Do("attach window", func() error { return c.executor.attach(name, window) }); err != nil {
		return fmt.Errorf("gpu: %w", err)
	}
	return nil
}

// Submit queues a frame and returns at once. The GPU goroutine calls done once
// the frame has finished or failed, in the order of submission; until then the
// caller must leave the frame alone. On a closed context, Submit itself calls
// done with an error.
func (c *Context) Submit(f *frame.Frame, done func(Result)) {
	if !c.admit() {
		done(Result{Err: errors.New("gpu: the context is closed")})
		return
	}
	thread := c.device.thread
	thread.Post(func() {
		// The GPU has this frame to go on with while the one before is awaited. Starting more
		// first would have results come in bursts, where presenting waits for the drawing.
		started := c.executor.start(f, done)
		c.finish()
		c.unfinished = started
		thread.Post(func() {
			if c.unfinished == started {
				c.finish()
			}
		})
	})
}

func (c *Context) finish() {
	if fl := c.unfinished; fl != nil {
		defer c.inFlight.Done()
		c.unfinished = nil
		fl.done(c.executor.finish(fl))
	}
}

// Run submits a frame and waits for it.
func (c *Context) Run(f *frame.Frame) Result {
	done := make(chan Result, 1)
	c.Submit(f, func(r Result) { done <- r })
	return <-done
}

// Forget releases every object, for frames that start from nothing. The windows keep
// what they show.
func (c *Context) Forget() {
	if c.admit() {
		c.device.thread.Post(func() {
			defer c.inFlight.Done()
			// The next frame reports any fault.
			_ = c.executor.free(func() error { releaseAll(c.executor.objects); return nil })
		})
	}
}

func (c *Context) admit() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.inFlight.Add(1)
	}
	return !c.closed
}

// Close waits for the context's frames, and releases its objects and its
// surface. It must not be called from a done function. Closing a closed context
// does nothing.
func (c *Context) Close() (err error) {
	c.closing.Do(func() {
		c.mu.Lock()
		c.closed = true
		c.mu.Unlock()
		c.inFlight.Wait()

		d := c.device
		d.mu.Lock()
		defer d.mu.Unlock()
		d.contexts--
		e := c.executor
		e.wear.open--
		err = d.thread.Do("close context", func() error { return errors.Join(e.free(e.close), d.retire(e.driver)) })
	})
	return err
}
