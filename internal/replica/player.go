// Package replica draws frames that arrive whole, from a recording or a master, with no
// scene and one at a time.
package replica

import (
	"cmp"
	"fmt"
	"image"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/jobs"
)

// NoLimits are those of a backend that has no GPU.
func NoLimits() frame.Limits {
	return frame.Limits{TextureSize: 1 << 17, TextureLayers: 1 << 11, BufferSize: 1 << 31, StorageSize: 1 << 31}
}

// Player draws for one window, or for none, with a backend for each of its eyes. It
// belongs to one goroutine.
type Player struct {
	pool   *jobs.Pool
	limits frame.Limits
	// gpu is nil for a player that builds its frames and draws nothing.
	gpu  *gpu.Context
	eyes []eye
}

type eye struct {
	*backend.Backend
	out backend.Output
	// margin is the CropMargin of its frame graph.
	margin int
}

// New takes a nil device for no GPU, and a nil window to draw off screen.
func New(device *gpu.Device, window *gpu.Window, pool *jobs.Pool, eyes int) (p *Player, err error) {
	p = &Player{pool: pool, limits: NoLimits(), eyes: make([]eye, eyes)}
	if device != nil {
		if p.gpu, err = device.NewContext(window); err != nil {
			return nil, err
		}
		p.limits = device.Limits()
	}
	p.Reset()
	return p, nil
}

// Reset forgets the scene. The window keeps what it shows.
func (p *Player) Reset() {
	p.stop()
	for i := range p.eyes {
		p.eyes[i] = eye{Backend: backend.New(p.pool, p.limits)}
		p.eyes[i].Share(i)
	}
	if p.gpu != nil {
		p.gpu.Forget()
	}
}

func (p *Player) stop() {
	for i := range p.eyes {
		if b := p.eyes[i].Backend; b != nil {
			b.Close()
		}
	}
}

// Close ends the background jobs, and frees all that the player holds.
func (p *Player) Close() error {
	if p.stop(); p.gpu == nil {
		return nil
	}
	return p.gpu.Close()
}

// Draw builds a frame for one eye and waits for the GPU. It presents nothing. After an
// outcome with an error, the player must be reset.
func (p *Player) Draw(which int, r backend.Request) Outcome {
	e := &p.eyes[which]
	if r.Batch.Plan != nil {
		e.margin = r.Batch.Plan.CropMargin
	}
	if err := p.checkSize(&r, e.margin); err != nil {
		return Outcome{Err: err}
	}
	if err := e.Build(&r, &e.out); err != nil {
		return Outcome{Err: err}
	}
	e.out.Frame.Presents = nil
	o := Collect(&e.out, p.run(&e.out.Frame))
	e.out.Frame.Reset() // Lets go of the meshes that it uploaded.
	o.Develop()
	return o
}

func (p *Player) checkSize(r *backend.Request, margin int) error {
	whole := image.Rect(0, 0, r.Width, r.Height)
	drawn, why := whole, ""
	if margin >= 0 {
		drawn = cmp.Or(r.Crop, whole).Inset(-margin).Intersect(whole)
	} else if !r.Crop.Empty() {
		why = ", and the frame graph has a target that is not Croppable"
	}
	if max(drawn.Dx(), drawn.Dy()) > p.limits.TextureSize {
		return fmt.Errorf("cannot draw %d×%d pixels: this GPU takes %d a side%s", drawn.Dx(), drawn.Dy(), p.limits.TextureSize, why)
	}
	return nil
}

func (p *Player) run(f *frame.Frame) gpu.Result {
	if p.gpu == nil {
		return gpu.Result{}
	}
	return p.gpu.Run(f)
}

// Present shows each eye's last picture in its part of a window of this size, unless that
// frame was not drawn. It reports whether the window could not show them, and needs another try.
func (p *Player) Present(size image.Point, parts ...image.Rectangle) (stale bool, err error) {
	present := frame.Present{Size: size}
	for i, to := range parts {
		pane := p.eyes[i].out.Picture
		if pane.To = to; pane.Texture == 0 || to.Empty() {
			return false, nil
		}
		present.Panes = append(present.Panes, pane)
	}
	drawn := p.run(&frame.Frame{Presents: []frame.Present{present}})
	return drawn.Stale, drawn.Err
}

// ReadBuffers returns what some of the scene's buffers now hold.
func (p *Player) ReadBuffers(ids []arbiter.ID) ([]arbiter.Buffer, error) {
	var out backend.Output
	p.eyes[0].ReadBuffers(&out.Frame, ids)
	o := Collect(&out, p.run(&out.Frame))
	return o.Evolved, o.Err
}

// Skip changes a request to one that leaves a backend as it would have, at the least cost.
// Where the GPU keeps something from frame to frame, the frame graph must still run.
func Skip(r *backend.Request, keepsState bool) {
	r.Read, r.Still = false, false
	if !keepsState || r.Width == 0 {
		r.Width, r.Height, r.Crop = 0, 0, image.Rectangle{}
	} else {
		r.Crop.Max = r.Crop.Min.Add(image.Pt(1, 1))
	}
}
