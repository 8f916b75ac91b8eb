package replica

import (
	"cmp"
	"image"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/jobs"
)

// Options configure a [Renderer].
type Options struct {
	// Device is nil to build frames and draw nothing, and Window is nil to draw off screen.
	Device *gpu.Device
	Window *gpu.Window
	Jobs   *jobs.Pool
	// Cache, if not nil, is shared with other renderers.
	Cache *backend.Cache
	// Eyes is 2 for stereo. Zero means 1.
	Eyes int
}

// Renderer has a backend build each frame, and a GPU execute it. A stereo one has a backend for
// each eye. It belongs to one goroutine.
type Renderer struct {
	options Options
	limits  frame.Limits
	// gpu is nil without a device.
	gpu  *gpu.Context
	eyes []eye
}

type eye struct {
	backend *backend.Backend
	// failure is the first error of the backend, which is then of no more use.
	failure error
	// last is the frame that Draw uses.
	last Frame
}

// Frame is the memory of a frame that is under way. It can be used again once Done has been called.
type Frame struct {
	backend.Output
	// Done receives the outcome, on the GPU's goroutine if there is one.
	Done func(Outcome)

	failure error
	// finish is kept, so that a frame allocates nothing.
	finish func(gpu.Result)
}

// NewRenderer returns one with an empty scene.
func NewRenderer(o Options) (r *Renderer, err error) {
	r = &Renderer{options: o, eyes: make([]eye, max(o.Eyes, 1))}
	if o.Device == nil {
		r.limits = frame.Limits{TextureSize: arbiter.MaxSide, TextureLayers: 1 << 11, BufferSize: 1 << 31, StorageSize: 1 << 31}
	} else if r.gpu, err = o.Device.NewContext(o.Window); err != nil {
		return nil, err
	} else {
		r.limits = o.Device.Limits()
	}
	r.startBackends()
	return r, nil
}

func (r *Renderer) startBackends() {
	for i := range r.eyes {
		r.eyes[i] = eye{backend: backend.New(r.options.Jobs, r.limits, r.options.Cache, i)}
	}
}

func (r *Renderer) stopBackends() {
	for i := range r.eyes {
		r.eyes[i].backend.Close()
	}
}

// Reset forgets the scene, and any error. The window keeps what it shows.
func (r *Renderer) Reset() {
	r.stopBackends()
	if r.startBackends(); r.gpu != nil {
		r.gpu.Forget()
	}
}

// Close ends the background jobs, waits for the frames under way, and frees what they used.
func (r *Renderer) Close() error {
	if r.stopBackends(); r.gpu == nil {
		return nil
	}
	return r.gpu.Close()
}

// Limits returns those of the GPU, or generous ones without it.
func (r *Renderer) Limits() frame.Limits { return r.limits }

// Backend returns the first eye's.
func (r *Renderer) Backend() *backend.Backend { return r.eyes[0].backend }

// Attach is [gpu.Context.Attach], for a renderer with a device. Any goroutine may call it.
func (r *Renderer) Attach(name string, window *gpu.Window) error { return r.gpu.Attach(name, window) }

// Build fills a frame for one eye, which must then be submitted even if this fails.
func (r *Renderer) Build(which int, request *backend.Request, f *Frame) error {
	e := &r.eyes[which]
	if e.failure == nil {
		e.failure = e.backend.Build(request, &f.Output)
	}
	f.failure = e.failure
	return e.failure
}

// Submit hands a frame to the GPU. Frames finish in the order of these calls.
func (r *Renderer) Submit(f *Frame) {
	if f.finish == nil {
		f.finish = func(drawn gpu.Result) {
			drawn.Err = cmp.Or(f.failure, drawn.Err)
			f.Frame.Reset() // Lets go of the meshes that it uploaded.
			f.Done(collect(&f.Output, drawn))
		}
	}
	if f.failure != nil {
		f.Frame.Reset()
	}
	if r.gpu == nil {
		f.finish(gpu.Result{})
	} else {
		r.gpu.Submit(&f.Frame, f.finish)
	}
}

// run submits a frame, and waits for its outcome and its images.
func (r *Renderer) run(f *Frame) Outcome {
	done := make(chan Outcome, 1)
	f.Done = func(o Outcome) { done <- o }
	r.Submit(f)
	o := <-done
	o.MakeImages()
	return o
}

// draw builds and runs one eye's frame, and leaves presenting it to Present.
func (r *Renderer) draw(which int, request *backend.Request) Outcome {
	f := &r.eyes[which].last
	_ = r.Build(which, request, f) // The outcome has the error.
	f.Frame.Presents = nil
	return r.run(f)
}

// Present shows each eye's last picture in its part of a window of this size, unless that
// frame was not drawn. It reports whether the window could not show them, and needs another try.
func (r *Renderer) Present(size image.Point, parts ...image.Rectangle) (stale bool, err error) {
	present := frame.Present{Size: size}
	for i, to := range parts {
		pane := r.eyes[i].last.Picture
		if pane.To = to; pane.Texture == 0 || to.Empty() {
			return false, nil
		}
		present.Panes = append(present.Panes, pane)
	}
	var f Frame
	f.Frame.Presents = []frame.Present{present}
	o := r.run(&f)
	return o.Stale, o.Err
}

// ReadPicture returns part of the picture that the last frame left in a texture.
func (r *Renderer) ReadPicture(texture frame.ID, part image.Rectangle) (*image.NRGBA, error) {
	var f Frame
	f.Frame.Passes = []frame.Pass{{Reads: []frame.Read{{Texture: texture, Rect: part, Tag: backend.PictureTag}}}}
	o := r.run(&f)
	return o.Picture, o.Err
}

// ReadBuffers returns what some of the scene's buffers now hold.
func (r *Renderer) ReadBuffers(ids []arbiter.ID) ([]arbiter.Buffer, error) {
	var f Frame
	r.Backend().ReadBuffers(&f.Frame, ids)
	o := r.run(&f)
	return o.Buffers, o.Err
}
