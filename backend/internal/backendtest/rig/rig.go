// Package rig runs a whole backend for tests, and keeps what its frames would leave on a GPU.
package rig

import (
	"image"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/jobs"
)

// Rig is a backend whose pictures are 200×100.
type Rig struct {
	*backend.Backend
	// Out is the last frame.
	Out backend.Output
	// Records counts those that it uploaded.
	Records int
	// Live are the buffers, textures and bind groups that exist.
	Live      map[frame.ID]bool
	Pipelines map[frame.ID]frame.Pipeline

	tb     testing.TB
	log    frame.ID
	memory map[frame.ID][]byte
	groups map[frame.ID]frame.BindGroup
}

// New returns a rig with an empty scene.
func New(tb testing.TB, pool *jobs.Pool, limits frame.Limits) *Rig {
	return &Rig{
		Backend: backend.New(pool, limits, nil, 0), Live: map[frame.ID]bool{}, Pipelines: map[frame.ID]frame.Pipeline{},
		tb: tb, memory: map[frame.ID][]byte{}, groups: map[frame.ID]frame.BindGroup{},
	}
}

// Of returns a rig, and what builds the next frame of a scene on it.
func Of(tb testing.TB, scene *frontend.Scene) (*Rig, func() []Drawn) {
	s := backendtest.NewSender(tb, scene, 2)
	r := New(tb, s.Pool, backendtest.Roomy)
	return r, func() []Drawn { return r.Run(s.Commit()) }
}

// Params is the start of the built-in shader's uniform.
type Params struct {
	Color    asset.Color
	_        [4]float32
	Metallic float32
}

// Drawn is one instance of one draw with the built-in shader, with every id resolved to what it names.
type Drawn struct {
	Viewport                    image.Rectangle
	Record                      shader.Record
	Material                    Params
	Count                       uint32
	Clockwise, Blend, DepthOnly bool
}

// Run builds a frame, does its uploads and returns its instances. It fails if the frame names an object that does not exist.
func (r *Rig) Run(batch *arbiter.Batch) (all []Drawn) {
	r.tb.Helper()
	if err := r.Build(&backend.Request{Batch: batch, Width: 200, Height: 100}, &r.Out); err != nil {
		r.tb.Fatal(err)
	}
	f := &r.Out.Frame
	r.upload(f)
	for _, p := range f.Pipelines {
		r.Pipelines[p.ID] = p.Pipeline
	}
	for _, g := range f.Groups {
		r.groups[g.ID], r.Live[g.ID] = g, true
	}
	for _, pass := range f.Passes {
		for i := range pass.Draws {
			all = r.appendInstances(all, &pass.Draws[i])
		}
	}
	for _, id := range f.Releases {
		if _, isPipeline := r.Pipelines[id]; !r.Live[id] && !isPipeline {
			r.tb.Fatalf("object %d is released but does not exist", id)
		}
		delete(r.Live, id)
		delete(r.memory, id)
		delete(r.Pipelines, id)
	}
	return all
}

func (r *Rig) upload(f *frame.Frame) {
	const vectorBytes = 16
	r.Records = 0
	for _, b := range f.Buffers {
		r.memory[b.ID], r.Live[b.ID] = make([]byte, b.Size), true
	}
	for _, w := range f.Writes {
		copy(r.memory[w.Buffer][w.Offset:][:len(w.Data)], w.Data)
	}
	for _, t := range f.Textures {
		if t.Label == "records" {
			r.log = t.ID
		}
		if r.Live[t.ID] = true; t.Format == frame.RGBA32Uint {
			r.memory[t.ID] = make([]byte, t.Width*t.Height*vectorBytes)
		}
	}
	for _, p := range f.Paints {
		if p.Texture == r.log {
			r.Records += len(arrays.Cast[shader.Record](p.Pixels))
		}
		for y, row := 0, p.Rect.Dx()*vectorBytes; y < p.Rect.Dy() && r.memory[p.Texture] != nil; y++ {
			copy(r.memory[p.Texture][((p.Rect.Min.Y+y)*shader.TableWidth+p.Rect.Min.X)*vectorBytes:][:row], p.Pixels[y*row:][:row])
		}
	}
}

func (r *Rig) appendInstances(all []Drawn, d *frame.Draw) []Drawn {
	p := r.Pipelines[d.Pipeline]
	if p.Label != "the built-in shader" {
		return all
	}
	slots := arrays.Cast[uint32](r.memory[d.Slots.Buffer][d.Slots.Offset:])
	for n := range d.Instances {
		slot := slots[0]
		if !p.Streams[0].Constant {
			slot = slots[d.FirstInstance+n]
		}
		all = append(all, Drawn{
			Viewport: d.Viewport,
			Record:   arrays.Cast[shader.Record](r.memory[r.groups[d.Groups[0].Group].Entries[1].Object])[slot&^shader.BackFaces],
			Material: arrays.Cast[Params](r.memory[r.groups[d.Groups[1].Group].Entries[0].Object])[0],
			Count:    d.Count, Clockwise: p.Clockwise, Blend: p.State.Blending == asset.BlendOver && p.State.ColorWrite != asset.Off, DepthOnly: p.Colors[0] == frame.NoFormat,
		})
	}
	return all
}

// Sources returns the WGSL of all the pipelines that exist.
func (r *Rig) Sources() (all string) {
	for _, p := range r.Pipelines {
		all += p.Source
	}
	return all
}
