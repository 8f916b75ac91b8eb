package backend

import (
	"cmp"
	"fmt"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
)

// assembler turns the steps of a frame graph into as few passes as it can.
type assembler struct {
	backend   *Backend
	targets   targets
	pipelines map[shader.Job]*pipeline
	// uniforms has a block for each view, slots holds the views' slots, and data their lamps.
	uniforms, slots scratchBuffer
	data            table
	groups          viewGroups

	// These are the frame's.
	out *Output
	// shown says that an entity has been drawn, other than into a shadow map.
	shown bool
	// lastUses is by the place of the target in the plan.
	lastUses []int
	// into and layer are where the last pass draws. Into is nil if it does not.
	into  *images
	layer int
}

// scratchBuffer is a GPU buffer that each frame writes afresh.
type scratchBuffer struct {
	id   frame.ID
	size int
}

func (s *scratchBuffer) reserve(label string, usage frame.BufferUsage, size int, out *Output) {
	if s.id == 0 || size > s.size {
		out.release(&s.id)
		s.size = max(2*size, shader.UniformStride)
		s.id = out.newBuffer(label, usage, s.size)
	}
}

func (b *Backend) assemble(*jobs.Context) error {
	for _, request := range b.captures {
		node := "Capture"
		if request.Buffer {
			node = "CaptureBuffer"
		}
		failure := fmt.Sprintf("capture: the frame graph has no %s node called %q that is on and not empty", node, request.Name)
		b.out.Feedback.Captures = append(b.out.Feedback.Captures, arbiter.Capture{Failure: failure})
	}
	b.assembler.assemble(b.out)
	b.assembler.releasePipelines(b.out)
	b.reportScene()
	b.warnIfEmpty()
	return nil
}

func (a *assembler) assemble(out *Output) {
	b := a.backend
	a.begin(out)
	a.holdKept()
	a.dispatchSystems()
	views, screens := b.views, b.screens
	for i := 0; i < len(b.plan.Steps) && (b.request.Width > 0 || len(b.request.Windows) > 0); i++ {
		switch step := &b.plan.Steps[i]; step.Action {
		case plan.DrawOpaque, plan.DrawBlended:
			for ; len(views) > 0 && views[0].step == step; views = views[1:] {
				a.drawView(views[0], b.overrideKeys[i])
			}
		case plan.DrawScreen, plan.Dispatch:
			a.run(&screens[0], b.overrideKeys[i])
			screens = screens[1:]
		case plan.ClearAll, plan.ClearDepthOnly:
			a.clear(step)
		case plan.TakeCapture, plan.TakeBuffer:
			a.capture(step)
		}
		for n, last := range a.lastUses {
			if last == i {
				a.targets.giveBack(b.plan.Targets[n].Name)
			}
		}
	}
	a.present("")
	for _, w := range b.plan.Windows {
		a.present(w.Name)
	}
	out.write(a.uniforms.id, 0, out.uniforms)
	out.write(a.slots.id, 0, bytesOf(out.slots))
	a.data.write(0, bytesOf(out.data), out)
	out.Counts.DrawCalls = len(out.draws)
	a.targets.discardSamples(out.Frame.Passes)
	a.targets.endFrame(out)
	a.groups.endFrame(out)
	a.out, a.into = nil, nil
}

// present shows a window's picture, unless it cannot be seen, and reads the main one's if asked.
func (a *assembler) present(window string) {
	size, part := a.backend.extentOf(window)
	if part.Empty() {
		return
	}
	picture := a.hold(window).colors[0]
	if r := &a.backend.request; window == "" {
		if a.out.Picture = (frame.Pane{Texture: picture, From: cmp.Or(r.Crop, part).Sub(part.Min)}); r.Read {
			a.read(frame.Read{Texture: picture, Rect: a.out.Picture.From, Tag: PictureTag})
		}
	}
	if part.Size() == size {
		a.out.Frame.Presents = append(a.out.Frame.Presents, frame.Present{Window: window, Texture: picture})
	}
}

// begin sizes the frame's buffers, and gathers what all its steps share.
func (a *assembler) begin(out *Output) {
	b, slots := a.backend, 0
	a.out, a.shown = out, false
	for _, v := range b.views {
		slots += len(v.anchored)
		for _, c := range v.commands {
			slots += int(c.count)
		}
	}
	for i := range b.lights.moreSuns {
		out.data = append(out.data, wordsAt(&b.lights.moreSuns[i])...)
	}
	for _, c := range b.clusters {
		c.uniform.Lamps, c.uniform.Starts = uint32(len(out.data)/vectorWords), c.uniform.Starts+uint32(len(out.data))
		out.data = append(out.data, c.words...)
	}
	a.slots.reserve("slots", frame.VertexBuffer, slots*sizeOf[uint32](), out)
	if vectors := len(out.data) / vectorWords; a.data.id == 0 || vectors > a.data.capacity {
		a.data.replace("frame data", max(vectors, min(2*vectors, tableLimit(b.assets.limits))), out)
	}
	a.uniforms.reserve("views", frame.UniformBuffer, (len(b.plan.Steps)+len(b.views)+len(b.systems))*shader.UniformStride, out)
	a.lastUses = a.lastUses[:0]
	for _, t := range b.plan.Targets {
		a.lastUses = append(a.lastUses, b.lastUse(t.Name))
	}
}

// hold returns a target's images, cleared if this is their first use in the frame.
func (a *assembler) hold(name string) *images {
	held := a.targets.held[name]
	if held == nil {
		held = a.targets.take(name, a.backend.shapeOf(name), a.out)
		for layer := held.layers - 1; layer >= 0; layer-- {
			pass := a.openPass(held, layer)
			pass.ClearColor, pass.ClearDepth = true, true
		}
	}
	return held
}

func (a *assembler) lastPass() *frame.Pass { return &a.out.Frame.Passes[len(a.out.Frame.Passes)-1] }

// openPass starts a pass, with no attachments for nil images.
func (a *assembler) openPass(into *images, layer int) *frame.Pass {
	var pass frame.Pass
	if a.into, a.layer = into, layer; into != nil {
		pass = into.pass(layer)
	}
	a.out.Frame.Passes = append(a.out.Frame.Passes, pass)
	return a.lastPass()
}

// passInto returns a pass to which more can be added, the last if it will do.
func (a *assembler) passInto(into *images, layer int) *frame.Pass {
	if len(a.out.Frame.Passes) == 0 || a.into != into || a.layer != layer || len(a.lastPass().Reads)+len(a.lastPass().BufferReads) > 0 {
		return a.openPass(into, layer)
	}
	return a.lastPass()
}

func (a *assembler) clear(step *plan.Step) {
	f := a.backend.frame(step)
	if f.viewport.Empty() {
		return
	}
	into, color := a.hold(step.Target), step.Action == plan.ClearAll
	if f.viewport.Size() != into.size {
		a.fill(&f, into, color)
		return
	}
	pass := a.passInto(into, step.Layer)
	if len(pass.Draws) > 0 {
		pass = a.openPass(into, step.Layer)
	}
	if pass.ClearDepth = true; color {
		pass.ClearColor = true
		for i, value := range premultiplied(step.Color) {
			pass.Background[i] = float64(value)
		}
	}
}

func premultiplied(c asset.Color) mgl32.Vec4 { return rgb(c).Mul(c.A).Vec4(c.A) }
