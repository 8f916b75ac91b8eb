package backend

import (
	"image"
	"testing"
	"unsafe"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
)

var roomy = frame.Limits{TextureSize: 4096, TextureLayers: 256, BufferSize: 1 << 28, StorageSize: 1 << 27}

// sender commits a scene.
type sender struct {
	*arbiter.Source
	pool *jobs.Pool
}

func newSender(t *testing.T, scene *frontend.Scene, workers int) sender {
	pool := jobs.NewPool(workers)
	s := sender{arbiter.NewSource(arbiter.Inside(scene), pool), pool}
	t.Cleanup(func() { s.Close(); s.pool.Close() })
	return s
}

func (s sender) commit(t *testing.T) *arbiter.Batch {
	var b arbiter.Batch
	s.Commit(t.Context(), &b, true)
	return &b
}

// rig is a backend, with the memory that its frames would leave on a GPU.
type rig struct {
	*Backend
	out       Output
	live      map[frame.ID]bool
	buffers   map[frame.ID][]byte
	groups    map[frame.ID]frame.BindGroup
	pipelines map[frame.ID]frame.Pipeline
}

func newRig(pool *jobs.Pool, limits frame.Limits) *rig {
	return &rig{
		Backend: New(pool, limits), live: map[frame.ID]bool{}, buffers: map[frame.ID][]byte{},
		groups: map[frame.ID]frame.BindGroup{}, pipelines: map[frame.ID]frame.Pipeline{},
	}
}

// builtInParams is the start of the built-in shader's uniform.
type builtInParams struct {
	Color    asset.Color
	_        [4]float32
	Metallic float32
}

// drawn is one instance of one draw, with every id resolved to what it names.
type drawn struct {
	viewport         image.Rectangle
	record           shader.Instance
	material         builtInParams
	corners          uint32
	clockwise, blend bool
}

func (r *rig) build(t *testing.T, batch *arbiter.Batch) []drawn {
	t.Helper()
	if err := r.Build(&Request{Batch: batch, Width: 200, Height: 100}, &r.out); err != nil {
		t.Fatal(err)
	}
	f := &r.out.Frame
	for _, b := range f.Buffers {
		r.buffers[b.ID], r.live[b.ID] = make([]byte, b.Size), true
	}
	for _, w := range f.Writes {
		copy(r.buffers[w.Buffer][w.Offset:][:len(w.Data)], w.Data)
	}
	for _, texture := range f.Textures {
		if r.live[texture.ID] = true; texture.Format == frame.RGBA32Uint {
			r.buffers[texture.ID] = make([]byte, texture.Width*texture.Height*vectorBytes)
		}
	}
	for _, p := range f.Paints {
		for y, row := 0, p.Rect.Dx()*vectorBytes; y < p.Rect.Dy(); y++ {
			copy(r.buffers[p.Texture][((p.Rect.Min.Y+y)*shader.TableWidth+p.Rect.Min.X)*vectorBytes:][:row], p.Pixels[y*row:][:row])
		}
	}
	for _, p := range f.Pipelines {
		r.pipelines[p.ID] = p.Pipeline
	}
	for _, g := range f.Groups {
		r.groups[g.ID], r.live[g.ID] = g, true
	}
	var all []drawn
	for _, pass := range f.Passes {
		for i := range pass.Draws {
			all = r.appendInstances(all, &pass.Draws[i])
		}
	}
	for _, id := range f.Releases {
		if !r.live[id] {
			t.Fatalf("object %d is released but does not exist", id)
		}
		delete(r.live, id)
		delete(r.buffers, id)
	}
	return all
}

func (r *rig) appendInstances(all []drawn, d *frame.Draw) []drawn {
	p := r.pipelines[d.Pipeline]
	if p.Label == "fill" {
		return all
	}
	for n := range d.Instances {
		slot := load[uint32](r.buffers[d.Streams[0].Buffer], d.FirstInstance+n)
		all = append(all, drawn{
			viewport: d.Viewport,
			record:   load[shader.Instance](r.buffers[r.groups[d.Groups[0].Group].Entries[1].Object], slot),
			material: load[builtInParams](r.buffers[r.groups[d.Groups[1].Group].Entries[0].Object], 0),
			corners:  d.Count, clockwise: p.Clockwise, blend: p.Blend == frame.Over,
		})
	}
	return all
}

func load[T any](buffer []byte, index uint32) T {
	return *(*T)(unsafe.Pointer(&buffer[int(index)*sizeOf[T]():][:sizeOf[T]()][0]))
}
