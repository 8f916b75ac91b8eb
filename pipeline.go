package diorama

import (
	"image"
	"sync"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/recording"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/internal/wire"
)

// pipeline runs a renderer on a goroutine of its own, so that the scene can go on to its next
// update. Every order comes back as one result, in order.
type pipeline struct {
	renderer *replica.Renderer
	// These also get each batch, unless they are nil.
	recorder *recording.Recorder
	remote   func(*backend.Request) (wait func(*replica.Outcome))

	picker arbiter.Picker
	// A fixed set of orders goes round, so a scene that gets ahead waits for a free one.
	free, orders chan *order
	results      chan result
	stopped      chan struct{}
	// unbuilt counts the orders sent and not yet built.
	unbuilt sync.WaitGroup

	// spare holds the finished frames. The latest is reused first, so that there are only as
	// many as have overlapped: each is as large as what is in view.
	spareMu sync.Mutex
	spare   []*pendingFrame
}

// order is a batch on its way to the backend.
type order struct {
	batch   arbiter.Batch
	request backend.Request
	stats   Stats
	// sync says that it is only for the scene's rays.
	sync bool
}

// pendingFrame is a frame that is being built or drawn.
type pendingFrame struct {
	replica.Frame
	stats             Stats
	size              image.Point
	read, piece, sync bool
	// recorded is nil without a recorder, and awaitRemote without a remote.
	recorded    *recording.Frame
	awaitRemote func(*replica.Outcome)
}

// result is a finished frame on its way back to the scene.
type result struct {
	replica.Outcome
	stats Stats
	size  image.Point
	// unread is the texture that holds the picture, if that is whole, complete and was not read.
	unread frame.ID
	// piece is its request's Piece, animated its output's Animated, and sync its order's.
	piece, animated, sync bool
}

func (p *pipeline) start(framesInFlight int, alive func(ecs.Entity) bool) {
	p.picker = p.renderer.Backend().NewPicker(alive)
	// The backend gives a batch back as soon as it is applied, so one is enough
	// to keep three stages busy, and a batch can be as large as the scene.
	count := min(2, max(1, framesInFlight-2))
	p.free, p.orders = make(chan *order, count), make(chan *order, count)
	for range count {
		p.free <- new(order)
	}
	p.results, p.stopped = make(chan result, framesInFlight), make(chan struct{})
	go p.run()
}

// stop returns once all that was ordered has been submitted. Results that nobody takes are
// left in their channel, which has room for all.
func (p *pipeline) stop() {
	close(p.orders)
	<-p.stopped
}

func (p *pipeline) send(o *order) {
	p.unbuilt.Add(1)
	p.orders <- o
}

// Explain implements [arbiter.Inspector].
func (p *pipeline) Explain(e ecs.Entity) []arbiter.Verdict {
	p.unbuilt.Wait()
	return p.renderer.Backend().Explain(e)
}

// Picker implements [arbiter.Inspector].
func (p *pipeline) Picker() arbiter.Picker {
	p.unbuilt.Wait()
	return p.picker
}

func (p *pipeline) run() {
	defer close(p.stopped)
	var (
		held    *order
		request backend.Request
		failure error
	)
	release := func() {
		if held != nil {
			p.free <- held
			held = nil
		}
	}
	for held = range p.orders {
		f := p.nextFrame()
		f.stats, f.sync, request = held.stats, held.sync, held.request
		f.size, f.read, f.piece = image.Pt(request.Width, request.Height), request.Read, request.Piece
		request.Batch, request.Applied = &held.batch, release
		if failure == nil {
			p.forward(&request, f)
		}
		if failure = p.renderer.Build(0, &request, &f.Frame); f.recorded != nil {
			p.renderer.Backend().ReadBuffers(&f.Output.Frame, f.recorded.Evolving)
		}
		release()
		p.unbuilt.Done()
		p.renderer.Submit(&f.Frame)
	}
}

// forward gives a batch to the recorder and the remote, before the backend takes its memory.
func (p *pipeline) forward(r *backend.Request, f *pendingFrame) {
	if p.recorder != nil {
		f.recorded = p.recorder.Encode(wire.Frame{Batch: r.Batch, Width: r.Width, Height: r.Height, Again: r.Again})
		r.Extensions = p.recorder.Tee(r.Extensions)
	}
	if p.remote != nil {
		f.awaitRemote = p.remote(r)
	}
}

func (p *pipeline) nextFrame() *pendingFrame {
	p.spareMu.Lock()
	defer p.spareMu.Unlock()
	if last := len(p.spare) - 1; last >= 0 {
		f := p.spare[last]
		p.spare = p.spare[:last]
		return f
	}
	f := &pendingFrame{}
	f.Done = func(o replica.Outcome) { p.finish(f, o) }
	return f
}

func (p *pipeline) finish(f *pendingFrame, o replica.Outcome) {
	r := f.result(o)
	if f.recorded != nil && r.Err == nil {
		p.recorder.Write(f.recorded, r.Buffers)
	}
	f.recorded, f.awaitRemote = nil, nil
	p.spareMu.Lock()
	p.spare = append(p.spare, f)
	p.spareMu.Unlock()
	p.results <- r
}

func (f *pendingFrame) result(o replica.Outcome) result {
	r := result{Outcome: o, stats: f.stats, size: f.size, piece: f.piece, animated: f.Animated, sync: f.sync}
	if f.Settled && !f.read && f.Picture.From == (image.Rectangle{Max: f.size}) {
		r.unread = f.Picture.Texture
	}
	if f.awaitRemote != nil && r.Err == nil {
		outcome := o // Only this copy goes on the heap.
		f.awaitRemote(&outcome)
		r.Outcome = outcome
	}
	s, t := &r.stats, &r.stats.Times
	s.Finished = time.Now()
	s.Points, s.Simplified, s.Hidden, s.KeptCasters = f.Counts.Points, f.Counts.Simplified, f.Counts.Hidden, f.Counts.Kept
	s.Resampled = f.Counts.Resampled
	s.Drawn, s.DrawCalls, s.Triangles, s.UploadedBytes = f.Counts.Objects, f.Counts.DrawCalls, f.Counts.Triangles, f.Counts.UploadedBytes
	s.GPUBytes, s.TargetBytes = f.Counts.GPUBytes, f.Counts.TargetBytes
	t.Apply, t.Transforms, t.Bounds, t.Extensions = f.Times.Apply, f.Times.Transforms, f.Times.Bounds, f.Times.Systems
	t.Cull, t.Commands, t.Encode, t.Wait = f.Times.Cull, f.Times.Commands, o.Encode, o.Wait
	return r
}

// makeImages also says why a capture has none.
func (r *result) makeImages() {
	r.MakeImages()
	for i := range r.Captures {
		if c := &r.Captures[i]; c.Image == nil && c.Bytes == nil && c.Failure == "" {
			c.Failure = "capture: " + errNoGPU.Error()
		}
	}
}
