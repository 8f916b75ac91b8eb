package targets

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
)

// antialiasSamples is the one sample count above 1 that WebGPU guarantees.
const antialiasSamples = 4

// Formats is indexed by [plan.Format].
var Formats = [...]frame.Format{frame.SRGBA8, frame.RGBA8, frame.RGBA16Float, frame.R32Float}

// Pool lends images to targets, each from its first step to its last. Then another target of the
// same shape can have them.
type Pool struct {
	// Kept are the targets that carry their images from frame to frame.
	Kept []*Target

	layout *Layout
	assets *resources.Assets
	gpu    *frame.Builder
	report *report.Report
	images []*Images
	// held are this frame's targets, and byName finds them.
	held    []*Target
	byName  map[string]*Target
	stencil bool
}

// Target is a target with its images, for one frame.
type Target struct {
	*Images
	// Dirty says that they hold something else, and must be cleared first.
	Dirty bool
	// firstStep is the index of the first that uses it.
	firstStep int
}

// Shape is what makes images interchangeable.
type Shape struct {
	shader.Target
	Size   image.Point
	Layers int
}

// Images are the attachments of a target.
type Images struct {
	Shape
	// Results are the colour images that can be read. With antialiasing, multisampled are drawn into.
	Results, multisampled [frame.MaxColors]frame.ID
	DepthImage            frame.ID

	bytes int
	// lent says that a target has had them in this frame, and lastStep until when.
	lent     bool
	lastStep int
	// keptFor is the kept target that had them in the last frame, if any.
	keptFor string
}

// NewPool returns an empty pool, which reports the targets that are too large.
func NewPool(layout *Layout, assets *resources.Assets, gpu *frame.Builder, r *report.Report) *Pool {
	return &Pool{layout: layout, assets: assets, gpu: gpu, report: r, byName: map[string]*Target{}}
}

// Begin starts a frame, and gives the kept targets their images of the last, where those still fit.
func (p *Pool) Begin() {
	steps := p.layout.Plan.Steps
	p.held, p.Kept, p.stencil = p.held[:0], p.Kept[:0], p.assets.Stencilling > 0
	for i := range steps {
		p.stencil = p.stencil || steps[i].State.Stencil != asset.Stencil{}
	}
	clear(p.byName)
	for _, i := range p.images {
		if name := i.keptFor; p.layout.keeps(name) && (p.shape(name) == i.Shape || p.shape(name).Size.X == 0) {
			p.lend(i, name, -1).Dirty = false
		} else {
			i.keptFor = ""
		}
	}
	for _, t := range p.layout.Plan.Targets {
		if (t.Keep || p.layout.KeptDepth[t.Name]) && p.shape(t.Name).Size.X > 0 {
			kept := p.Hold(t.Name, -1)
			kept.keptFor, p.Kept = t.Name, append(p.Kept, kept)
		}
	}
}

// Hold returns a target for the step at an index of the plan. Steps must ask in order.
func (p *Pool) Hold(name string, step int) *Target {
	if t := p.byName[name]; t != nil {
		return t
	}
	shape := p.shape(name)
	at := slices.IndexFunc(p.images, func(i *Images) bool { return (!i.lent || i.lastStep < step) && i.Shape == shape })
	if at < 0 {
		at, p.images = len(p.images), append(p.images, newImages(shape, p.gpu))
	}
	return p.lend(p.images[at], name, step)
}

// Held returns a target if the step at an index, or an earlier one, has held it, and otherwise nil.
func (p *Pool) Held(name string, step int) *Target {
	if t := p.byName[name]; t != nil && t.firstStep <= step {
		return t
	}
	return nil
}

func (p *Pool) lend(images *Images, name string, step int) *Target {
	t := arrays.Next(&p.held)
	*t, p.byName[name] = Target{images, true, step}, t
	images.lent, images.lastStep = true, p.lastUse(name)
	return t
}

func (p *Pool) shape(name string) Shape {
	o := p.layout.options[name]
	_, part, cutDown := p.layout.extent(name)
	if cutDown {
		p.report.Once(fmt.Sprintf("the target %q was cut down to this GPU's limit of %d pixels a side", name, p.layout.MaxSide))
	}
	layers := p.layout.DepthLayers[name]
	s := Shape{Target: shader.Target{Depth: frame.Depth32Float, Samples: 1}, Size: part.Size(), Layers: cmp.Or(layers, o.Layers, 1)}
	for i, format := range o.Colors {
		s.Colors[i] = Formats[format]
	}
	if o.Antialias {
		s.Samples = antialiasSamples
	}
	if o.NoDepth {
		s.Depth = frame.NoFormat
	} else if p.stencil && layers == 0 {
		s.Depth = frame.DepthStencil
	}
	return s
}

// lastUse returns the last step that draws into a target or may read it.
func (p *Pool) lastUse(name string) int {
	graph := &p.layout.Plan
	if o := p.layout.options[name]; o.window == name || p.layout.keeps(name) {
		return len(graph.Steps)
	}
	readers, byEntities := p.assets.Readers(name), false
	for m := range readers {
		byEntities = byEntities || m.FirstUser != resources.NoEntity
	}
	reads := func(material int) bool { return readers[p.assets.Material(graph.Materials[material])] }
	for i := len(graph.Steps) - 1; i >= 0; i-- {
		s := &graph.Steps[i]
		runs := s.Action == plan.DrawScreen || s.Action == plan.Dispatch
		if s.Target == name || s.Shadows == name || s.Action.Draws() && byEntities || runs && reads(s.Material) || slices.ContainsFunc(s.Overrides, reads) {
			return i
		}
	}
	return -1
}

func newImages(shape Shape, gpu *frame.Builder) *Images {
	made := &Images{Shape: shape}
	attachment := func(format frame.Format, samples int) frame.ID {
		if format == frame.NoFormat {
			return 0
		}
		t := frame.Texture{Label: "target", Format: format, Width: shape.Size.X, Height: shape.Size.Y, Samples: samples}
		if shape.Layers > 1 {
			t.Layers = shape.Layers
		}
		made.bytes += t.Bytes()
		return gpu.NewTexture(t)
	}
	made.DepthImage = attachment(shape.Depth, shape.Samples)
	for i, format := range shape.Colors {
		if made.Results[i] = attachment(format, 1); shape.Samples > 1 {
			made.multisampled[i] = attachment(format, shape.Samples)
		}
	}
	return made
}

// Pass returns one that draws over what a layer holds.
func (i *Images) Pass(layer int) frame.Pass {
	if i.Samples > 1 {
		return frame.Pass{Colors: i.multisampled, Resolves: i.Results, Depth: i.DepthImage}
	}
	return frame.Pass{Colors: i.Results, Depth: i.DepthImage, Layer: layer}
}

// End frees the images that the frame had no use for, and returns the bytes of the rest.
func (p *Pool) End(passes []frame.Pass) (bytes int) {
	p.images = slices.DeleteFunc(p.images, func(i *Images) (unused bool) {
		if unused, i.lent = !i.lent, false; !unused {
			i.markDiscards(passes)
			bytes += i.bytes
			return false
		}
		for n := range i.Results {
			p.gpu.Release(&i.Results[n])
			p.gpu.Release(&i.multisampled[n])
		}
		p.gpu.Release(&i.DepthImage)
		return true
	})
	return bytes
}

// markDiscards marks the passes after which multisampled images are of no more use: the next pass
// into them clears them, or there is none and they are not kept.
func (i *Images) markDiscards(passes []frame.Pass) {
	wanted := i.keptFor != ""
	for n := len(passes) - 1; n >= 0 && i.Samples > 1; n-- {
		if p := &passes[n]; p.Colors == i.multisampled && p.Depth == i.DepthImage {
			p.Discard, wanted = !wanted, !p.ClearColor || !p.ClearDepth
		}
	}
}
