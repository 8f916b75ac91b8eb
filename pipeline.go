package diorama

import (
	"cmp"
	"context"
	"image"
	"sync"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/internal/recording"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/internal/wire"
)

// pipeline is the two stages behind the scene's goroutine: the backend, on a
// goroutine of its own, and the GPU. Every order comes back as one result, in order.
type pipeline struct {
	orders  *arbiter.Ring[order]
	frames  *arbiter.Ring[flight]
	results chan result
	stopped chan struct{}
	// unbuilt counts the orders sent and not yet built.
	unbuilt sync.WaitGroup

	backend *backend.Backend
	outlets
}

// outlets are where frames go. Any may be nil.
type outlets struct {
	gpu      *gpu.Context
	remote   *replica.Remote
	recorder *recording.Recorder
}

// order is a batch on its way to the backend.
type order struct {
	batch   arbiter.Batch
	request backend.Request
	stats   Stats
}

// flight is a built frame on its way to the GPU.
type flight struct {
	backend.Output
	stats       Stats
	size        image.Point
	read, piece bool
	err         error
	land        func(gpu.Result)
	// take is nil without a recorder, and await without a remote.
	take  *recording.Take
	await func(*replica.Outcome)
}

// result is a finished frame on its way back to the scene.
type result struct {
	replica.Outcome
	stats Stats
	size  image.Point
	// unread is where the GPU has the picture, if that is whole, settled and was not read.
	unread frame.ID
	// These are as its request's Piece, and its output's Animated.
	piece, animated bool
}

func startPipeline(b *backend.Backend, to outlets, framesInFlight int) *pipeline {
	p := &pipeline{
		// The backend gives a batch back as soon as it is applied, so one is enough
		// to keep three stages busy, and a batch can be as large as the scene.
		orders:  arbiter.NewRing[order](min(2, max(1, framesInFlight-2))),
		frames:  arbiter.NewRing[flight](framesInFlight),
		results: make(chan result, framesInFlight),
		stopped: make(chan struct{}),
		backend: b,
		outlets: to,
	}
	go p.build()
	return p
}

func (p *pipeline) send(o *order) {
	p.unbuilt.Add(1)
	p.orders.Send(o)
}

// settled returns the backend once it has built every frame ordered. The scene's
// goroutine may use it until it next sends an order.
func (p *pipeline) settled() *backend.Backend {
	p.unbuilt.Wait()
	return p.backend
}

func (p *pipeline) build() {
	defer close(p.stopped)
	var (
		held    *order
		request backend.Request
		failure error
	)
	giveBack := func() {
		if held != nil {
			p.orders.Release(held)
			held = nil
		}
	}
	for held = range p.orders.Sent() {
		f := p.nextFlight()
		f.stats, request = held.stats, held.request
		f.size, f.read, f.piece = image.Pt(request.Width, request.Height), request.Read, request.Piece
		request.Batch, request.Applied = &held.batch, giveBack
		if failure == nil {
			failure = p.buildFrame(&request, f)
		}
		giveBack()
		p.unbuilt.Done()
		if f.err = failure; failure != nil {
			f.Frame.Reset()
		}
		if p.gpu != nil {
			p.gpu.Submit(&f.Frame, f.land)
		} else {
			f.land(gpu.Result{})
		}
	}
}

// buildFrame gives the batch to those that copy it before the backend spends it.
func (p *pipeline) buildFrame(r *backend.Request, f *flight) error {
	if p.recorder != nil {
		f.take, r.Extensions = p.recorder.Take(wire.Frame{Batch: r.Batch, Width: r.Width, Height: r.Height, Again: r.Again}), p.recorder.Tee(r.Extensions)
	}
	if p.remote != nil {
		f.await = p.remote.Send(r)
	}
	err := p.backend.Build(r, &f.Output)
	if f.take != nil {
		p.backend.ReadBuffers(&f.Frame, f.take.Evolving)
	}
	return err
}

// nextFlight never waits, since the engine orders no more frames than there are flights.
func (p *pipeline) nextFlight() *flight {
	f, _ := p.frames.Acquire(context.Background())
	if f.land == nil {
		f.land = func(drawn gpu.Result) {
			r := f.result(drawn)
			if f.take != nil && r.Err == nil {
				p.recorder.Write(f.take, r.Evolved)
			}
			f.take, f.await = nil, nil
			f.Frame.Reset() // Lets go of the meshes that it uploaded.
			p.frames.Release(f)
			p.results <- r
		}
	}
	return f
}

func (f *flight) result(drawn gpu.Result) result {
	r := result{Outcome: replica.Collect(&f.Output, drawn), stats: f.stats, size: f.size, piece: f.piece, animated: f.Animated}
	if f.Settled && !f.read && f.Picture.From == (image.Rectangle{Max: f.size}) {
		r.unread = f.Picture.Texture
	}
	if r.Err = cmp.Or(f.err, r.Err); f.await != nil && r.Err == nil {
		outcome := r.Outcome // Only this copy goes on the heap.
		f.await(&outcome)
		r.Outcome = outcome
	}
	s, t := &r.stats, &r.stats.Times
	s.Finished = time.Now()
	s.Points = f.Counts.Points
	s.Drawn, s.DrawCalls, s.Triangles, s.UploadedBytes = f.Counts.Drawn, f.Counts.DrawCalls, f.Counts.Triangles, f.Counts.UploadedBytes
	s.GPUBytes, s.TargetBytes = f.Counts.GPUBytes, f.Counts.TargetBytes
	t.Apply, t.Transforms, t.Bounds, t.Extensions = f.Times.Apply, f.Times.Transforms, f.Times.Bounds, f.Times.Systems
	t.Cull, t.Commands, t.Encode, t.Wait = f.Times.Cull, f.Times.Commands, drawn.Encode, drawn.Wait
	return r
}

// develop makes the frame's images, or says why a capture has none.
func (r *result) develop() {
	r.Develop()
	for i := range r.Captures {
		if c := &r.Captures[i]; c.Image == nil && c.Bytes == nil && c.Failure == "" {
			c.Failure = "capture: " + errNoGPU.Error()
		}
	}
}

// readAgain returns part of the last frame's picture, while no frame is under way.
func (p *pipeline) readAgain(picture frame.ID, part image.Rectangle) (*image.NRGBA, error) {
	read := frame.Read{Texture: picture, Rect: part, Tag: backend.PictureTag}
	outcome := replica.Collect(&backend.Output{}, p.gpu.Run(&frame.Frame{Passes: []frame.Pass{{Reads: []frame.Read{read}}}}))
	outcome.Develop()
	return outcome.Picture, outcome.Err
}

// stop ends the backend's goroutine once it has built all that was ordered, and drops
// the results that have not been taken.
func (p *pipeline) stop(untaken int) {
	p.orders.Close()
	<-p.stopped
	p.backend.Close()
	for range untaken {
		<-p.results
	}
}
