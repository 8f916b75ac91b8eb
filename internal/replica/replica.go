// Package replica draws a scene from its batches. A [Renderer] is a backend with a GPU, which an
// engine feeds directly. A [Replica] feeds renderers from bytes, wherever those come from: a
// recording, or a wall's master.
package replica

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/wire"
)

// Replica follows one stream of frames, from its start or from a snapshot. It belongs to one goroutine.
type Replica struct {
	*wire.Decoder
	screens []*Renderer
}

// New returns a replica that draws on these screens. Reset any that has drawn before, by the first Draw.
func New(screens ...*Renderer) *Replica { return &Replica{wire.NewDecoder(), screens} }

// View is what one screen shows of the picture. The zero value is all of it, with one eye.
type View struct {
	Crop image.Rectangle
	// Rooms has the [backend.Request]'s Room for each eye.
	Rooms [2]*camera.Room
}

// Draw gives a decoded frame to every screen, each with its view, and waits for their outcomes.
// The frame and the views complete the request. A frame that is not wanted only brings the
// screens up to date, at the least cost. After an error, the screens must be reset.
func (r *Replica) Draw(f wire.Frame, request backend.Request, wanted bool, views ...View) []Outcome {
	outcomes := make([]Outcome, len(r.screens))
	draw := func(i int, request backend.Request) {
		request.Again, request.Crop = f.Again, views[i].Crop
		if !wanted {
			skip(&request, f.Width > 0 && r.KeepsState() && r.screens[i].gpu != nil)
		}
		outcomes[i] = r.drawScreen(r.screens[i], request, views[i])
	}
	var others sync.WaitGroup
	for i := 1; i < len(r.screens); i++ {
		own := request
		own.Batch = f.Copy()
		others.Go(func() { draw(i, own) })
	}
	request.Batch = f.Batch
	draw(0, request)
	others.Wait()
	return outcomes
}

// skip has a request draw nothing. If the GPU keeps state from frame to frame, the frame graph
// must still run, and draws one pixel.
func skip(r *backend.Request, keepsState bool) {
	r.Read, r.Still = false, false
	if keepsState {
		r.Crop.Max = r.Crop.Min.Add(image.Pt(1, 1))
	} else {
		r.Width, r.Height, r.Crop = 0, 0, image.Rectangle{}
	}
}

// drawScreen reads back only the first eye's picture and captures.
func (r *Replica) drawScreen(screen *Renderer, request backend.Request, view View) Outcome {
	if err := checkSize(&request, r.CropMargin(), screen.limits.TextureSize); err != nil {
		return Outcome{Err: err}
	}
	var secondErr error
	if len(screen.eyes) > 1 {
		second := request
		second.Batch, second.Read, second.Room = request.Batch.Copy(), false, view.Rooms[1]
		second.Batch.Captures = nil
		secondErr = screen.draw(1, &second).Err
	}
	request.Room = view.Rooms[0]
	o := screen.draw(0, &request)
	o.Err = errors.Join(o.Err, secondErr)
	return o
}

func checkSize(r *backend.Request, margin, limit int) error {
	whole := image.Rect(0, 0, r.Width, r.Height)
	drawn, why := whole, ""
	if margin >= 0 {
		drawn = cmp.Or(r.Crop, whole).Inset(-margin).Intersect(whole)
	} else if !r.Crop.Empty() {
		why = ", and the frame graph has a target that is not Croppable"
	}
	if max(drawn.Dx(), drawn.Dy()) > limit {
		return fmt.Errorf("cannot draw %d×%d pixels: this GPU takes %d a side%s", drawn.Dx(), drawn.Dy(), limit, why)
	}
	return nil
}
