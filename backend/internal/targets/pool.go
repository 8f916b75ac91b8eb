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
	// spare holds the images of each shape that can be lent now, with the next last.
	spare map[Shape]*[]*Images
	// due is indexed by step, and lists the images that are spare after it. Those before returned have been.
	due      [][]*Images
	returned int
	// lastRuns has the last step that may run each of the plan's materials.
	lastRuns map[*resources.Material]int
	// multisampled finds such images by their first attachment.
	multisampled map[frame.ID]*Images
	// held are this frame's targets, and byName finds them.
	held    []*Target
	byName  map[string]*Target
	stencil bool
	// own finds the features' among them, and mixed are the images of [Pool.Mix].
	own   map[Shape]*Target
	mixed []*Images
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
	// Levels, unless zero, gives the colour images mipmaps. They can then be copied to, but not drawn into.
	Levels int
	// purpose keeps a feature's images from being lent to a target of the plan, or for another use.
	purpose string
}

// Images are the attachments of a target.
type Images struct {
	Shape
	// Results are the colour images that can be read. With antialiasing, multisampled are drawn into.
	Results, multisampled [frame.MaxColors]frame.ID
	DepthImage            frame.ID

	bytes int
	// spare is the pool's list for their shape.
	spare *[]*Images
	// lent says that a target has had them in this frame, and wanted that a later pass needs their samples.
	lent, wanted bool
	// depthRead says that a feature reads their depth in this frame.
	depthRead bool
	// keptFor is the kept target that had them in the last frame, if any.
	keptFor string
}

// NewPool returns an empty pool, which reports the targets that are too large.
func NewPool(layout *Layout, assets *resources.Assets, gpu *frame.Builder, r *report.Report) *Pool {
	return &Pool{
		layout: layout, assets: assets, gpu: gpu, report: r, byName: map[string]*Target{}, own: map[Shape]*Target{},
		spare: map[Shape]*[]*Images{}, lastRuns: map[*resources.Material]int{}, multisampled: map[frame.ID]*Images{},
	}
}

// Begin starts a frame, and gives the kept targets their images of the last, where those still fit.
func (p *Pool) Begin() {
	steps := p.layout.Plan.Steps
	p.held, p.Kept, p.stencil = p.held[:0], p.Kept[:0], p.assets.Stencilling > 0
	for i := range steps {
		p.stencil = p.stencil || steps[i].State.Stencil != asset.Stencil{}
	}
	p.mixed = p.mixed[:0]
	clear(p.own)
	clear(p.byName)
	clear(p.lastRuns)
	for n, id := range p.layout.Plan.Materials {
		p.lastRuns[p.assets.Material(id)] = max(p.lastRuns[p.assets.Material(id)], p.layout.lastRuns[n])
	}
	p.returned = 0
	for step := range p.due {
		p.due[step] = arrays.Emptied(p.due[step])
	}
	for _, i := range slices.Backward(p.images) {
		if name := i.keptFor; p.layout.keeps(name) && (p.Shape(name) == i.Shape || p.Shape(name).Size.X == 0) {
			p.lend(i, name, -1).Dirty = false
		} else {
			i.keptFor, *i.spare = "", append(*i.spare, i)
		}
	}
	for _, t := range p.layout.Plan.Targets {
		if p.layout.keeps(t.Name) && p.Shape(t.Name).Size.X > 0 {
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
	for ; p.returned < min(step, len(p.due)); p.returned++ {
		for _, i := range p.due[p.returned] {
			*i.spare = append(*i.spare, i)
		}
	}
	return p.lend(p.take(p.Shape(name)), name, step)
}

// take returns spare images, or new ones.
func (p *Pool) take(shape Shape) *Images {
	spare := p.spare[shape]
	if spare == nil {
		spare = new([]*Images)
		p.spare[shape] = spare
	}
	if n := len(*spare) - 1; n >= 0 {
		last := (*spare)[n]
		*spare = slices.Delete(*spare, n, n+1)
		return last
	}
	made := newImages(shape, p.gpu)
	if made.spare, p.images = spare, append(p.images, made); shape.Samples > 1 && shape.Outputs() > 0 {
		p.multisampled[made.multisampled[0]] = made
	}
	return made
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
	due := arrays.At(&p.due, uint32(max(p.lastUse(name), step)))
	images.lent, *due = true, append(*due, images)
	return t
}

// Shape returns that of one of the plan's targets.
func (p *Pool) Shape(name string) Shape {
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
	o := p.layout.options[name]
	if o.window == name || p.layout.keeps(name) {
		return len(p.layout.Plan.Steps)
	}
	last := o.lastStep
	for m := range p.assets.Readers(name) {
		if last = max(last, p.lastRuns[m]); m.FirstUser != resources.NoEntity {
			last = max(last, p.layout.lastDraw)
		}
	}
	return last
}

func newImages(shape Shape, gpu *frame.Builder) *Images {
	made := &Images{Shape: shape}
	attachment := func(format frame.Format, samples int) frame.ID {
		if format == frame.NoFormat {
			return 0
		}
		t := frame.Texture{Label: "target", Format: format, Width: shape.Size.X, Height: shape.Size.Y, Samples: samples, Levels: shape.Levels}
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
	clear(p.spare)
	p.images = slices.DeleteFunc(p.images, func(i *Images) (unused bool) {
		if unused, i.lent = !i.lent, false; !unused {
			p.spare[i.Shape], *i.spare, i.wanted = i.spare, arrays.Emptied(*i.spare), i.keptFor != "" || i.depthRead
			bytes, i.depthRead = bytes+i.bytes, false
			return false
		}
		delete(p.multisampled, i.multisampled[0])
		for n := range i.Results {
			p.gpu.Release(&i.Results[n])
			p.gpu.Release(&i.multisampled[n])
		}
		p.gpu.Release(&i.DepthImage)
		return true
	})
	p.markDiscards(passes)
	return bytes
}

// markDiscards marks the passes after which multisampled images are of no more use: the next pass
// into them clears them, or there is none and they are not kept.
func (p *Pool) markDiscards(passes []frame.Pass) {
	for n := len(passes) - 1; n >= 0 && len(p.multisampled) > 0; n-- {
		pass := &passes[n]
		if i := p.multisampled[pass.Colors[0]]; i != nil {
			pass.Discard, i.wanted = !i.wanted, !pass.ClearColor || !pass.ClearDepth
		}
	}
}
