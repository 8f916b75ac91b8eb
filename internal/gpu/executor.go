package gpu

import (
	"cmp"
	"fmt"
	"time"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// executor is the part of a Context that only the GPU goroutine touches.
type executor struct {
	*driver
	crew    crew
	objects table
	staging stagingPool
	slabs   slabs
	parcel  parcel
	// stale are the textures whose mipmaps the frame that is being started has outdated.
	stale []*texture
	// surfaces are by the window's name.
	surfaces map[string]*surface
}

// flight is a frame that has been started and not yet finished.
type flight struct {
	result     Result
	submission wgpu.SubmissionIndex
	reads      []readBack
	done       func(Result)
}

// note keeps the first error of a frame.
func (fl *flight) note(err error) {
	fl.result.Err = cmp.Or(fl.result.Err, err)
}

// start hands a frame to the GPU without waiting for it.
func (e *executor) start(f *frame.Frame, done func(Result)) *flight {
	fl := &flight{done: done}
	fl.note(e.call(func() error {
		began := time.Now()
		e.create(f, fl)
		e.draw(f, fl)
		fl.result.Encode = time.Since(began)
		for i := 0; i < len(f.Presents) && fl.result.Err == nil; i++ {
			stale, err := e.present(f.Presents[i])
			fl.result.Stale, fl.result.Err = fl.result.Stale || stale, err
		}
		fl.result.Wait = time.Since(began) - fl.result.Encode
		for _, id := range f.Releases {
			fl.note(e.objects.remove(id))
		}
		return nil
	}))
	fl.submission = e.submitted
	return fl
}

// create carries on past errors, because the frames behind this one count on
// its objects.
func (e *executor) create(f *frame.Frame, fl *flight) {
	for _, b := range f.Buffers {
		fl.note(e.objects.add("buffer", b.ID, b.Label, func() (object, error) { return e.createBuffer(b) }))
	}
	for i := range f.Writes {
		fl.note(e.write(&f.Writes[i]))
	}
	fl.note(e.slabs.upload(e.driver))
	for _, t := range f.Textures {
		fl.note(e.objects.add("texture", t.ID, t.Label, func() (object, error) { return e.createTexture(t) }))
	}
	for _, p := range f.Paints {
		fl.note(e.paint(p))
	}
	fl.note(e.derive())
	if len(f.Pipelines) > 1 {
		defer e.compileAhead(f.Pipelines, e.crew)()
	}
	for _, p := range f.Pipelines {
		fl.note(e.objects.add("pipeline", p.ID, p.Pipeline.Label, func() (object, error) {
			return e.sharePipeline(p)
		}))
	}
	for _, g := range f.Groups {
		fl.note(e.objects.add("bind group", g.ID, "", func() (object, error) { return e.createGroup(g) }))
	}
}

// draw submits the frame's passes and asks for its reads to be mapped.
func (e *executor) draw(f *frame.Frame, fl *flight) {
	if fl.result.Err == nil {
		fl.note(e.submit(func(encoder wgpu.CommandEncoder) error { return e.encodePasses(encoder, f.Passes, fl) }))
	}
	if fl.result.Err != nil {
		fl.note(e.flush())
		return
	}
	for i, r := range fl.reads {
		fl.reads[i].mapping = r.staging.MapForReading(r.size())
	}
	fl.note(e.device.TakeError())
}

// finish waits for a frame and collects its pixels.
func (e *executor) finish(fl *flight) Result {
	fl.note(e.call(func() error {
		if began := time.Now(); fl.submission != 0 {
			e.device.Wait(fl.submission)
			fl.result.Wait += time.Since(began)
		}
		for _, read := range fl.reads {
			e.collect(read, fl)
		}
		return e.device.TakeError()
	}))
	if fl.result.Err != nil {
		fl.result.Err, fl.result.Pixels, fl.result.Buffers = fmt.Errorf("gpu: %w", fl.result.Err), nil, nil
	}
	return fl.result
}

func (e *executor) close() error {
	releaseAll(e.objects)
	for _, b := range e.staging {
		b.Release()
	}
	for _, s := range e.surfaces {
		s.release()
	}
	return e.device.TakeError()
}
