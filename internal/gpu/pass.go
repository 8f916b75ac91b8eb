package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

func (e *executor) encodePasses(encoder wgpu.CommandEncoder, passes []frame.Pass, fl *flight) error {
	for i := range passes {
		if err := e.encodePass(encoder, &passes[i], fl); err != nil {
			return fmt.Errorf("pass %d: %w", i, err)
		}
		if err := e.encodeCopy(encoder, &passes[i].Copy); err != nil {
			return fmt.Errorf("pass %d: copying: %w", i, err)
		}
		if err := e.encodeReads(encoder, &passes[i], fl); err != nil {
			return fmt.Errorf("pass %d: reading: %w", i, err)
		}
	}
	return nil
}

func (e *executor) encodePass(encoder wgpu.CommandEncoder, p *frame.Pass, fl *flight) error {
	for i := range p.Dispatches {
		if err := e.dispatch(encoder, &p.Dispatches[i], fl); err != nil {
			return fmt.Errorf("dispatch %d: %w", i, err)
		}
	}
	if p.Colors[0] == 0 && p.Depth == 0 {
		if len(p.Draws) > 0 || p.Resolves[0] != 0 {
			return errors.New("there is no attachment")
		}
		return nil
	}
	r, err := e.beginPass(encoder, p, fl)
	if err != nil {
		return err
	}
	defer r.pass.End()
	for i := range p.Draws {
		if err := r.draw(&p.Draws[i]); err != nil {
			return fmt.Errorf("draw %d: %w", i, err)
		}
	}
	return e.device.TakeError()
}

func (e *executor) encodeCopy(encoder wgpu.CommandEncoder, c *frame.Copy) error {
	if *c == (frame.Copy{}) {
		return nil
	}
	from, fromErr := lookUp[*texture](e.objects, "texture", c.From)
	to, toErr := lookUp[*texture](e.objects, "texture", c.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if err := checkWithin(c.Rect, from.bounds.Intersect(to.bounds)); err != nil {
		return err
	}
	source := wgpu.TexelCopyTextureInfo{Texture: from.handle, Origin: wgpu.Origin3D{X: uint32(c.Rect.Min.X), Y: uint32(c.Rect.Min.Y)}, Aspect: wgpu.TextureAspectAll}
	target := source
	source.Origin.Z, target.Texture = uint32(c.Layer), to.handle
	encoder.CopyTextureToTexture(&source, &target, extent(c.Rect))
	for level := 1; c.Mipmaps && level < to.levels; level++ {
		if err := e.downsample(encoder, to, level, 0); err != nil {
			return err
		}
	}
	return nil
}

func (e *executor) beginPass(encoder wgpu.CommandEncoder, p *frame.Pass, fl *flight) (recorder, error) {
	store := choose(p.Discard, wgpu.StoreOpDiscard, wgpu.StoreOpStore)
	depth, err := e.attachment(p.Depth, p.Layer, true)
	colors, bounds := make([]wgpu.RenderPassColorAttachment, 0, frame.MaxColors), depth.bounds
	for i := 0; err == nil && i < len(p.Colors) && p.Colors[i] != 0; i++ {
		color, colorErr := e.attachment(p.Colors[i], p.Layer, false)
		resolve, resolveErr := e.attachment(p.Resolves[i], p.Layer, false)
		target := colorAttachment(color.view, p.ClearColor)
		target.ResolveTarget, target.StoreOp = resolve.view, store
		target.ClearValue = wgpu.Color{R: p.Background[0], G: p.Background[1], B: p.Background[2], A: p.Background[3]}
		colors, bounds, err = append(colors, target), color.bounds, cmp.Or(colorErr, resolveErr)
	}
	if err != nil {
		return recorder{}, err
	}
	behind := wgpu.RenderPassDepthStencilAttachment{View: depth.view, DepthLoadOp: loadOp(p.ClearDepth), DepthStoreOp: store}
	if depth.format == frame.DepthStencil {
		behind.StencilLoadOp, behind.StencilStoreOp = behind.DepthLoadOp, store
	}
	// A pass starts with the whole attachment as its viewport.
	return recorder{executor: e, flight: fl, pass: encoder.BeginRenderPass(behind, colors...), bounds: bounds, set: frame.Draw{Viewport: bounds, Scissor: bounds}}, nil
}

// attachment is a layer of a texture, to draw into.
type attachment struct {
	view   wgpu.TextureView
	format frame.Format
	bounds image.Rectangle
}

// attachment returns the zero attachment for the zero ID.
func (e *executor) attachment(id frame.ID, layer int, depth bool) (attachment, error) {
	if id == 0 {
		return attachment{}, nil
	}
	t, err := lookUp[*texture](e.objects, "texture", id)
	if err != nil {
		return attachment{}, err
	}
	if depth && t.layers == 1 {
		layer = 0
	}
	if depth != isDepth(t.format) || t.levels > 1 || layer < 0 || layer >= t.layers {
		return attachment{}, fmt.Errorf("texture %d is not a %s attachment with a layer %d", id, choose(depth, "depth", "colour"), layer)
	}
	return attachment{t.layerView(layer), t.format, t.bounds}, nil
}

func colorAttachment(view wgpu.TextureView, cleared bool) wgpu.RenderPassColorAttachment {
	return wgpu.RenderPassColorAttachment{
		View: view, DepthSlice: wgpu.DepthSliceUndefined, LoadOp: loadOp(cleared), StoreOp: wgpu.StoreOpStore,
	}
}

func loadOp(cleared bool) wgpu.LoadOp {
	return choose(cleared, wgpu.LoadOpClear, wgpu.LoadOpLoad)
}

// recorder records the draws of one pass, setting only the state that changes.
type recorder struct {
	executor *executor
	flight   *flight
	pass     *wgpu.RenderPass
	bounds   image.Rectangle
	// set is the state that the pass has now.
	set     frame.Draw
	streams [frame.MaxStreams]frame.Slice
	indices indexBinding
}

type indexBinding struct {
	buffer wgpu.Buffer
	offset uint64
	short  bool
}

func (r *recorder) draw(d *frame.Draw) error {
	if d.Count == 0 || d.Instances == 0 {
		return nil
	}
	if d.StencilValue != r.set.StencilValue {
		r.pass.SetStencilReference(d.StencilValue)
		r.set.StencilValue = d.StencilValue
	}
	err := cmp.Or(r.setPipeline(d.Pipeline), r.setViewport(d.Viewport, d.AtCorners), r.setScissor(cmp.Or(d.Scissor, d.Viewport)), r.setGroups(d), r.setStreams(d))
	switch {
	case err != nil:
		return err
	case d.Indices.Buffer == 0:
		r.pass.Draw(d.Count, d.Instances, d.FirstInstance)
	default:
		return r.drawIndexed(d)
	}
	return nil
}

func (r *recorder) setPipeline(id frame.ID) error {
	if id == r.set.Pipeline && id != 0 {
		return nil
	}
	pipeline, err := r.executor.usePipeline(id, r.flight)
	if err != nil {
		return err
	}
	render, ok := pipeline.handle.(wgpu.RenderPipeline)
	if !ok {
		return errors.New("the pipeline is not a render one")
	}
	if r.pass.SetPipeline(render); pipeline.share != 0 {
		r.pass.SetBlendConstant(float64(pipeline.share))
	}
	r.set.Pipeline = id
	return nil
}

func (r *recorder) setViewport(v image.Rectangle, atCorners bool) error {
	if v == r.set.Viewport && atCorners == r.set.AtCorners {
		return nil
	}
	if err := checkWithin(v, r.bounds); err != nil {
		return fmt.Errorf("viewport %w", err)
	}
	shift := choose[float32](atCorners, 0.5, 0)
	r.pass.SetViewport(float32(v.Min.X)+shift, float32(v.Min.Y)+shift, v.Dx(), v.Dy())
	r.set.Viewport, r.set.AtCorners = v, atCorners
	return nil
}

func (r *recorder) setScissor(s image.Rectangle) error {
	if s == r.set.Scissor {
		return nil
	}
	if err := checkWithin(s, r.bounds); err != nil {
		return fmt.Errorf("scissor %w", err)
	}
	r.pass.SetScissorRect(s.Min.X, s.Min.Y, s.Dx(), s.Dy())
	r.set.Scissor = s
	return nil
}

func (r *recorder) setGroups(d *frame.Draw) error {
	for i, binding := range &d.Groups {
		if binding.Group == 0 {
			break
		}
		if binding == r.set.Groups[i] {
			continue
		}
		g, err := r.executor.group(binding)
		if err != nil {
			return err
		}
		r.pass.SetBindGroup(i, g.BindGroup, choose(g.dynamic, []uint32{binding.Offset}, nil)...)
		r.set.Groups[i] = binding
	}
	return nil
}

func (r *recorder) setStreams(d *frame.Draw) (err error) {
	first := 0
	if d.Slots.Buffer != 0 {
		first, err = 1, r.setStream(0, d.Slots)
	}
	for i := 0; i < len(d.Streams) && err == nil; i++ {
		err = r.setStream(first+i, d.Streams[i])
	}
	return err
}

func (r *recorder) setStream(i int, stream frame.Slice) error {
	if stream == r.streams[i] {
		return nil
	}
	b, err := r.executor.slice(stream)
	if err == nil {
		r.pass.SetVertexBuffer(i, b.Buffer, b.offset+stream.Offset, b.size-stream.Offset)
		r.streams[i] = stream
	}
	return err
}

// drawIndexed binds the whole of a slab, which the next mesh is likely to be in too.
func (r *recorder) drawIndexed(d *frame.Draw) error {
	b, err := r.executor.slice(d.Indices)
	if err != nil {
		return err
	}
	bound, width := indexBinding{b.Buffer, d.Indices.Offset, d.ShortIndices}, choose[uint64](d.ShortIndices, 2, 4)
	if d.Indices.Offset%width != 0 || uint64(d.Count)*width > b.size-d.Indices.Offset {
		return fmt.Errorf("%d indices at %d are not aligned, or reach beyond buffer %d", d.Count, d.Indices.Offset, d.Indices.Buffer)
	}
	first := b.offset + d.Indices.Offset
	if b.slab != nil {
		b, bound.offset = b.slab.whole, 0
	}
	if bound != r.indices {
		r.pass.SetIndexBuffer(b.Buffer, choose(d.ShortIndices, wgpu.IndexFormatUint16, wgpu.IndexFormatUint32), bound.offset, b.size-bound.offset)
		r.indices = bound
	}
	r.pass.DrawIndexed(d.Count, d.Instances, uint32((first-bound.offset)/width), d.FirstInstance)
	return nil
}

// usePipeline finds a pipeline, and notes its fault, if it has one, once in the frame.
func (e *executor) usePipeline(id frame.ID, fl *flight) (sharedPipeline, error) {
	p, err := lookUp[sharedPipeline](e.objects, "pipeline", id)
	if p.fault != nil && !slices.Contains(fl.result.Faults, p.fault) {
		fl.result.Faults = append(fl.result.Faults, p.fault)
	}
	return p, err
}

func (e *executor) dispatch(encoder wgpu.CommandEncoder, d *frame.Dispatch, fl *flight) error {
	pipeline, err := e.usePipeline(d.Pipeline, fl)
	if err != nil || pipeline.handle == nil {
		return err
	}
	compute, ok := pipeline.handle.(wgpu.ComputePipeline)
	if !ok {
		return errors.New("the pipeline is not a compute one")
	}
	pass := encoder.BeginComputePass()
	defer pass.End()
	pass.SetPipeline(compute)
	for i, binding := range d.Groups {
		if binding.Group == 0 {
			break
		}
		g, err := e.group(binding)
		if err != nil {
			return err
		}
		pass.SetBindGroup(i, g.BindGroup, choose(g.dynamic, []uint32{binding.Offset}, nil)...)
	}
	pass.Dispatch(d.Workgroups)
	return nil
}
