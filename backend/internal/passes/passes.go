// Package passes joins the commands of a frame's views into as few GPU passes as it can, and adds
// the reads and the presents.
package passes

import (
	"cmp"
	"fmt"
	"image"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

// PictureTag marks the read of the whole picture. Capture i has the tag i+1.
const PictureTag = 0

// PlaneTag is added to a capture's tag for each plane that it senses, times one more than the plane's number.
const PlaneTag = 1 << 32

// Request is what a frame must hand back.
type Request struct {
	// Captures get their answers, in order, in the report.
	Captures []arbiter.Request
	// Read asks for the picture, or its crop. Piece says that captures too are of the crop alone.
	Read, Piece bool
}

// Encoder makes a frame's passes.
type Encoder struct {
	Layout  *targets.Layout
	Targets *targets.Pool
	Assets  *resources.Assets
	Report  *report.Report

	frame *frame.Frame
	// asked has the indices of each of the frame's requests for a capture.
	asked map[arbiter.Request][]int
	// first is the first view of the last pass, to whose commands those of the others are added.
	first *views.RenderView
	// into and layer are where the last pass draws. Into is nil if it does not.
	into  *targets.Images
	layer int
}

// Run fills f's passes and presents. It returns where the picture, or its crop, will be.
func (e *Encoder) Run(all []*views.RenderView, r Request, f *frame.Frame) (picture frame.Pane) {
	if e.frame = f; len(r.Captures) > 0 {
		e.asked = map[arbiter.Request][]int{}
	}
	for i, request := range r.Captures {
		e.asked[request] = append(e.asked[request], i)
		node := "Capture"
		if request.Buffer {
			node = "CaptureBuffer"
		}
		failure := fmt.Sprintf("capture: the frame graph has no %s node called %q that is on and not empty", node, request.Name)
		e.Report.Captures = append(e.Report.Captures, arbiter.Capture{Failure: failure})
	}
	for _, kept := range e.Targets.Kept {
		e.clean(kept)
	}
	for _, v := range all {
		e.add(v, &r)
	}
	if texture, part := e.present(""); texture != 0 {
		if picture = (frame.Pane{Texture: texture, From: cmp.Or(e.Layout.Crop, part).Sub(part.Min)}); r.Read {
			e.read(frame.Read{Texture: texture, Rect: picture.From, Tag: PictureTag})
		}
	}
	for _, w := range e.Layout.Plan.Windows {
		e.present(w.Name)
	}
	e.frame, e.first, e.into, e.asked = nil, nil, nil, nil
	return picture
}

func (e *Encoder) add(v *views.RenderView, r *Request) {
	for _, p := range v.Report.Problems {
		e.Report.Once(p.Message)
	}
	if v.Whole != nil {
		e.clean(v.Whole)
	}
	if v.Target != nil {
		if e.clean(v.Target); v.ClearsLayer {
			e.open(v.Target.Images, v.Layer).ClearDepth = true
		}
	}
	switch action := v.Step.Action; {
	case len(v.Commands) > 0:
		pass := e.passInto(v.Target.Images, v.Layer)
		if len(pass.Draws) == 0 {
			e.first = v
		} else {
			e.first.Commands = append(e.first.Commands, v.Commands...)
		}
		pass.Draws = e.first.Commands
	case len(v.Dispatches) > 0:
		pass := e.passInto(nil, 0)
		pass.Dispatches = append(pass.Dispatches, v.Dispatches...)
	case v.Source != nil:
		e.clean(v.Source)
		c := frame.Copy{From: v.Source.Results[0], To: v.Target.Results[0], Layer: v.Layer, Rect: v.Viewport, Mipmaps: v.Target.Levels > 1}
		if c.To == 0 {
			c.From, c.To, c.Rect = v.Source.DepthImage, v.Target.DepthImage, image.Rectangle{Max: v.Target.Size}
		}
		e.copy(c)
	case action.Clears() && v.Target != nil:
		e.clear(v)
	case action == plan.TakeCapture && v.Target != nil, action == plan.TakeBuffer && e.Layout.Shown():
		for _, i := range e.asked[views.RequestOf(v.Step)] {
			e.capture(v, i, r.Piece)
		}
	}
}

// copy widens the last copy, if nothing has come since and that is not mostly waste. Only what was asked for is read.
func (e *Encoder) copy(c frame.Copy) {
	if n := len(e.frame.Passes); n > 0 {
		area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
		last := &e.frame.Passes[n-1].Copy
		if both := last.Rect.Union(c.Rect); last.From == c.From && last.To == c.To && last.Layer == c.Layer && area(both) <= 2*(area(last.Rect)+area(c.Rect)) {
			last.Rect = both
			return
		}
	}
	e.open(nil, 0).Copy = c
}

// clean clears a target's images, if this is their first use in the frame.
func (e *Encoder) clean(t *targets.Target) {
	for layer := t.Layers - 1; layer >= 0 && t.Dirty; layer-- {
		pass := e.open(t.Images, layer)
		pass.ClearColor, pass.ClearDepth = true, true
	}
	t.Dirty = false
}

// open starts a pass, with no attachments for nil images.
func (e *Encoder) open(into *targets.Images, layer int) *frame.Pass {
	var pass frame.Pass
	if e.into, e.layer = into, layer; into != nil {
		pass = into.Pass(layer)
	}
	e.frame.Passes = append(e.frame.Passes, pass)
	return &e.frame.Passes[len(e.frame.Passes)-1]
}

// passInto returns a pass to which more can be added: the last, if it will do.
func (e *Encoder) passInto(into *targets.Images, layer int) *frame.Pass {
	if n := len(e.frame.Passes); n > 0 && e.into == into && e.layer == layer {
		if last := &e.frame.Passes[n-1]; len(last.Reads)+len(last.BufferReads) == 0 && last.Copy.To == 0 {
			return last
		}
	}
	return e.open(into, layer)
}

func (e *Encoder) clear(v *views.RenderView) {
	pass := e.passInto(v.Target.Images, v.Layer)
	if len(pass.Draws) > 0 {
		pass = e.open(v.Target.Images, v.Layer)
	}
	if pass.ClearDepth = true; v.Step.Action == plan.ClearAll {
		pass.ClearColor = true
		for i, value := range views.Premultiplied(v.Step.Color) {
			pass.Background[i] = float64(value)
		}
	}
}

// capture answers the request at an index, unless there is nothing to read.
func (e *Encoder) capture(v *views.RenderView, request int, piece bool) {
	answer, tag := &e.Report.Captures[request], uint64(request+1)
	if v.Step.Action == plan.TakeBuffer {
		if buffer := e.Assets.Buffer(v.Material.Params[0].Buffer); buffer != 0 {
			pass := e.passInto(nil, 0)
			pass.BufferReads, answer.Failure = append(pass.BufferReads, frame.BufferRead{Buffer: buffer, Tag: tag}), ""
		}
		return
	}
	part := v.Viewport
	if piece {
		_, crop := e.Layout.Within(v.Step.Target, e.Layout.Crop)
		part = part.Intersect(crop.Sub(v.Origin))
		answer.Corner, answer.Whole = part.Min.Add(v.Origin).Sub(v.FullViewport.Min), v.FullViewport.Size()
	}
	if !part.Empty() {
		e.read(frame.Read{Texture: v.Target.Results[0], Layer: v.Layer, Rect: part, Tag: tag})
		answer.Failure = ""
	}
}

// read follows the last pass. A kept target can be read before the frame has any.
func (e *Encoder) read(read frame.Read) {
	if len(e.frame.Passes) == 0 {
		e.open(nil, 0)
	}
	last := &e.frame.Passes[len(e.frame.Passes)-1]
	last.Reads = append(last.Reads, read)
}

// present shows a window's picture if all of it is drawn. It returns zero if none is.
func (e *Encoder) present(window string) (texture frame.ID, part image.Rectangle) {
	size, part := e.Layout.Extent(window)
	if part.Empty() {
		return 0, part
	}
	t := e.Targets.Hold(window, len(e.Layout.Plan.Steps))
	if e.clean(t); part.Size() == size {
		e.frame.Presents = append(e.frame.Presents, frame.Present{Window: window, Texture: t.Results[0]})
	}
	return t.Results[0], part
}
