package backend

import (
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
)

// antialiasSamples is the one sample count above 1 that WebGPU guarantees.
const antialiasSamples = 4

// formats is indexed by plan.Format.
var formats = [...]frame.Format{frame.SRGBA8, frame.RGBA8, frame.RGBA16Float, frame.R32Float}

// targets is a pool of images. A frame graph's target holds some from its first
// step to its last, and then another of the same shape can have them.
type targets struct {
	pool []*images
	// held is by name. The picture's is "".
	held map[string]*images
}

// imageShape is what makes images interchangeable.
type imageShape struct {
	shader.Target
	size   image.Point
	layers int
}

type images struct {
	imageShape
	// colors hold the result. With antialiasing, multisampled are drawn into.
	colors, multisampled [frame.MaxColors]frame.ID
	depth                frame.ID
	bytes                int
	// busy is true while a target holds them, and used if any has in this frame.
	busy, used bool
	// keeper is the kept target that had them in the last frame, if any.
	keeper string
}

// shapeOf returns the shape of a named target, or of the picture.
func (b *Backend) shapeOf(name string) imageShape {
	options := b.targetOptions[name]
	_, part := b.extentOf(name)
	s := imageShape{Target: shader.Target{Depth: frame.Depth32Float, Samples: 1}, size: part.Size(), layers: max(options.Layers, 1)}
	shadows := b.shadowsCalled(name)
	if shadows != nil {
		s.layers = shadows.layers
	}
	for i, format := range options.Colors {
		s.Colors[i] = formats[format]
	}
	if options.Antialias {
		s.Samples = antialiasSamples
	}
	if options.NoDepth {
		s.Depth = frame.NoFormat
	} else if shadows == nil && (b.planStencils || b.assets.stencilling > 0) {
		s.Depth = frame.DepthStencil
	}
	return s
}

// take gives a target images, which hold whatever they last did.
func (t *targets) take(name string, shape imageShape, out *Output) *images {
	at := slices.IndexFunc(t.pool, func(i *images) bool { return !i.busy && i.imageShape == shape })
	if at < 0 {
		at, t.pool = len(t.pool), append(t.pool, newImages(shape, out))
	}
	taken := t.pool[at]
	taken.busy, taken.used, t.held[name] = true, true, taken
	return taken
}

// holdKept gives the kept targets their images of the last frame, where those still fit.
func (a *assembler) holdKept() {
	b, t := a.backend, &a.targets
	for _, i := range t.pool {
		if name := i.keeper; b.targetOptions[name].Keep && (b.shapeOf(name) == i.imageShape || b.shapeOf(name).size.X == 0) {
			i.busy, i.used, t.held[name] = true, true, i
		} else {
			i.keeper = ""
		}
	}
	for _, target := range b.plan.Targets {
		if target.Keep && b.shapeOf(target.Name).size.X > 0 {
			a.hold(target.Name).keeper = target.Name
		}
	}
}

func newImages(shape imageShape, out *Output) *images {
	made := &images{imageShape: shape}
	attachment := func(format frame.Format, samples int) frame.ID {
		if format == frame.NoFormat {
			return 0
		}
		t := frame.Texture{Label: "target", Format: format, Width: shape.size.X, Height: shape.size.Y, Samples: samples}
		if shape.layers > 1 {
			t.Layers = shape.layers
		}
		made.bytes += t.Bytes()
		return out.newTexture(t)
	}
	made.depth = attachment(shape.Depth, shape.Samples)
	for i, format := range shape.Colors {
		if made.colors[i] = attachment(format, 1); shape.Samples > 1 {
			made.multisampled[i] = attachment(format, shape.Samples)
		}
	}
	return made
}

func (t *targets) giveBack(name string) {
	if held := t.held[name]; held != nil {
		held.busy = false
		delete(t.held, name)
	}
}

// discardSamples marks the passes after which multisampled images are of no more use: the
// next pass into them clears them, or there is none and they are not kept.
func (t *targets) discardSamples(passes []frame.Pass) {
	for _, i := range t.pool {
		wanted := i.keeper != ""
		for n := len(passes) - 1; n >= 0 && i.Samples > 1; n-- {
			if p := &passes[n]; p.Colors == i.multisampled && p.Depth == i.depth {
				p.Discard, wanted = !wanted, !p.ClearColor || !p.ClearDepth
			}
		}
	}
}

// endFrame frees the images that the frame had no use for.
func (t *targets) endFrame(out *Output) {
	clear(t.held)
	t.pool = slices.DeleteFunc(t.pool, func(i *images) (unused bool) {
		if unused, i.busy, i.used = !i.used, false, false; unused {
			for n := range i.colors {
				out.release(&i.colors[n])
				out.release(&i.multisampled[n])
			}
			out.release(&i.depth)
		} else {
			out.Counts.TargetBytes += i.bytes
		}
		return unused
	})
}

// pass returns a pass that keeps what a layer holds.
func (i *images) pass(layer int) frame.Pass {
	if i.Samples > 1 {
		return frame.Pass{Colors: i.multisampled, Resolves: i.colors, Depth: i.depth}
	}
	return frame.Pass{Colors: i.colors, Depth: i.depth, Layer: layer}
}

// read returns the image that a step's shader, with a variable of this kind, asks for.
func (t *targets) read(a asset.Attachment, step *plan.Step, depth, array bool) (frame.ID, frame.Format, error) {
	var fault string
	switch held := t.held[a.Target]; {
	case held == nil || a.Target == "":
		fault = "has not been drawn into yet in this frame"
	case a.Target == step.Target && step.Action != plan.Dispatch:
		fault = "is being drawn into; keep this material out of that view, with a layer"
	case a.Depth != depth:
		fault = "is read as depth by only one of the parameter and the variable's type"
	case held.layers > 1 && !array:
		fault = "has layers, so the variable must be an array"
	case depth && (held.depth == 0 || held.Samples > 1):
		fault = "has no depth that can be read"
	case depth:
		return held.depth, held.Depth, nil
	case a.Color < 0 || a.Color >= held.Outputs():
		fault = fmt.Sprintf("has no colour image %d", a.Color)
	default:
		return held.colors[a.Color], held.Colors[a.Color], nil
	}
	return 0, frame.NoFormat, fmt.Errorf("the target %q %s", a.Target, fault)
}
