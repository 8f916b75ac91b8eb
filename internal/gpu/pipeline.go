package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// attributes is indexed by frame.Attribute.
var attributes = [...]struct {
	native wgpu.VertexFormat
	bytes  uint64
}{
	frame.Float2: {wgpu.VertexFormatFloat32x2, 8},
	frame.Float3: {wgpu.VertexFormatFloat32x3, 12},
	frame.Float4: {wgpu.VertexFormatFloat32x4, 16},
	frame.Uint:   {wgpu.VertexFormatUint32, 4},
	frame.Uint4:  {wgpu.VertexFormatUint32x4, 16},
}

// pipelineKey describes a pipeline. If color is set, it is the only colour format,
// because windows have formats that frames do not.
type pipelineKey struct {
	frame.Pipeline
	color wgpu.TextureFormat
	// sized is for bind group 1.
	sized sizedSlot
}

// sharedPipeline is a context's use of a pipeline that the device's cache owns.
type sharedPipeline struct {
	// handle is a render or a compute pipeline, or nil for one that is skipped.
	handle   object
	giveBack func()
	// fault, if not nil, is why the pipeline is not the one asked for.
	fault *Fault
	// share is that of its description.
	share float32
}

func (p sharedPipeline) Release() {
	if p.giveBack != nil {
		p.giveBack()
	}
}

func (d *driver) sharePipeline(named frame.NamedPipeline) (shared sharedPipeline, err error) {
	p := named.Pipeline
	if err := checkPipeline(&p); err != nil {
		return shared, err
	}
	shared.share = p.Share
	shared.handle, shared.giveBack, err = d.pipelines.borrow(pipelineKey{Pipeline: p}, d.createPipeline)
	for i := 0; err == nil && i < len(named.Checks); i++ {
		if !d.passes(p, named.Checks[i]) {
			shared.Release()
			shared, err = sharedPipeline{}, errors.New(named.Checks[i].Failure)
		}
	}
	if err == nil || named.Fallback == "" {
		return shared, err
	}
	if shared.fault = (&Fault{p.Label, p.Source, err.Error()}); p.Compute {
		return shared, nil
	}
	p.Source, p.Fragment, p.Custom = named.Fallback, "", false
	shared.handle, shared.giveBack, err = d.pipelines.borrow(pipelineKey{Pipeline: p}, d.createPipeline)
	return shared, err
}

// passes makes a sound pipeline again, with a layout that promises no more than the buffer's size.
// Otherwise the library would find out only at the draw, and refuse the whole frame.
func (d *driver) passes(p frame.Pipeline, check frame.SizeCheck) bool {
	made, err := d.createPipeline(pipelineKey{Pipeline: p, sized: sizedSlot{check.Binding, check.Bytes}})
	if err == nil {
		made.Release()
	}
	return err == nil
}

func checkPipeline(p *frame.Pipeline) error {
	switch color := slices.Max(p.Colors[:]); {
	case isDepth(color) || int(color) >= len(formats):
		return fmt.Errorf("%d is not a colour format", color)
	case p.Depth != frame.NoFormat && !isDepth(p.Depth):
		return fmt.Errorf("%d is not a depth format", p.Depth)
	case int(p.Topology) >= len(topologies) || p.State.Validate() != nil:
		return errors.New("the topology, or a test or a mode, is unknown")
	}
	for _, stream := range p.Streams {
		if int(stream.Attribute) >= len(attributes) {
			return fmt.Errorf("%d is not a type of attribute", stream.Attribute)
		}
	}
	return checkSamples(p.Samples)
}

// shaderKey is what a pipeline's shader is compiled from.
type shaderKey struct {
	source string
	custom bool
}

// compile keeps a user's uniforms out of lavapipe's sight. Where a branch depends on
// uniforms alone, that driver compiles the shader again with their values as constants each
// time that it is bound, and never frees the result: a megabyte a frame, in Mesa 22.3.
func (d *driver) compile(key shaderKey) (wgpu.ShaderModule, error) {
	plain, err := checked(d, d.device.CreateShaderModule("", key.source))
	if err != nil || !key.custom || !d.lavapipe {
		return plain, err
	}
	veiled, err := checked(d, d.device.CreateShaderModule("", wgsl.VeilUniforms(key.source)))
	if err != nil {
		return plain, nil //nolint:nilerr // It names the type of a pointer to a uniform, and runs as it is.
	}
	plain.Release()
	return veiled, nil
}

func (d *driver) createPipeline(key pipelineKey) (object, error) {
	p, err := d.draft(key)
	if err != nil {
		return nil, err
	}
	defer p.release()
	return checked(d, d.build(&p))
}

// draft is all that a pipeline is made from.
type draft struct {
	pipelineKey
	shader   wgpu.ShaderModule
	layout   wgpu.PipelineLayout
	giveBack func()
}

func (p *draft) release() {
	p.layout.Release()
	p.giveBack()
}

func (d *driver) draft(key pipelineKey) (p draft, err error) {
	p.pipelineKey = key
	if p.shader, p.giveBack, err = d.shaders.borrow(shaderKey{key.Source, key.Custom}, d.compile); err != nil {
		return p, err
	}
	if p.layout, err = d.createPipelineLayout(&key); err != nil {
		p.giveBack()
	}
	return p, err
}

// build may run on any goroutine, and leaves its error to be taken.
func (d *driver) build(p *draft) object {
	if p.Compute {
		return d.device.CreateComputePipeline(p.Label, p.layout, p.shader, "compute_main")
	}
	return d.device.CreateRenderPipeline(&wgpu.RenderPipelineDescriptor{
		Label:  wgpu.Text(p.Label),
		Layout: p.layout,
		Vertex: p.vertexState(p.shader),
		Primitive: wgpu.PrimitiveState{
			Topology:  choose(p.Strip, wgpu.PrimitiveTopologyTriangleStrip, topologies[p.Topology]),
			FrontFace: choose(p.Clockwise, wgpu.FrontFaceCW, wgpu.FrontFaceCCW),
			CullMode:  cullModes[p.State.Cull],
		},
		DepthStencil: p.depthState(d.native(p.Depth)),
		Multisample:  wgpu.MultisampleState{Count: uint32(max(p.Samples, 1)), Mask: math.MaxUint32},
		Fragment:     p.fragmentState(p.shader),
	})
}

func (d *driver) createPipelineLayout(p *pipelineKey) (wgpu.PipelineLayout, error) {
	var groups []wgpu.BindGroupLayout
	for i, layout := range p.Layouts {
		if layout[0] == frame.NoSlot {
			break
		}
		group, err := d.layout(layout)
		if err != nil {
			return 0, err
		}
		if i == 1 && p.sized.bytes > 0 {
			if group, err = d.createLayout(layout, p.sized); err != nil {
				return 0, err
			}
			defer group.Release()
		}
		groups = append(groups, group)
	}
	return checked(d, d.device.CreatePipelineLayout(groups))
}

func (p *pipelineKey) vertexState(shader wgpu.ShaderModule) wgpu.VertexState {
	var buffers []wgpu.VertexBufferLayout
	for _, stream := range p.Streams {
		if stream.Attribute == frame.NoAttribute {
			break
		}
		attribute := attributes[stream.Attribute]
		pair := []wgpu.VertexAttribute{
			{Format: attribute.native, ShaderLocation: uint32(stream.Location)},
			{Format: attribute.native, Offset: attribute.bytes, ShaderLocation: uint32(stream.Location) + 8},
		}
		count := choose(stream.Paired, 2, 1)
		buffers = append(buffers, wgpu.VertexBufferLayout{
			StepMode:       choose(stream.PerInstance, wgpu.VertexStepModeInstance, wgpu.VertexStepModeVertex),
			ArrayStride:    choose(stream.Constant, 0, attribute.bytes*uint64(count)),
			AttributeCount: count, Attributes: &pair[0],
		})
	}
	return wgpu.VertexState{
		Module: shader, EntryPoint: wgpu.Text("vertex_main"),
		BufferCount: len(buffers), Buffers: unsafe.SliceData(buffers),
	}
}

// These are indexed by package asset's constants. Where those start at 1, zero means the first.
var (
	topologies = [...]wgpu.PrimitiveTopology{wgpu.PrimitiveTopologyTriangleList, wgpu.PrimitiveTopologyLineList, wgpu.PrimitiveTopologyPointList}
	wraps      = [...]wgpu.AddressMode{wgpu.AddressModeRepeat, wgpu.AddressModeClampToEdge, wgpu.AddressModeMirrorRepeat}
	cullModes  = [...]wgpu.CullMode{wgpu.CullModeNone, wgpu.CullModeNone, wgpu.CullModeBack, wgpu.CullModeFront}
	compares   = [...]wgpu.CompareFunction{
		wgpu.CompareFunctionAlways, wgpu.CompareFunctionAlways, wgpu.CompareFunctionNever, wgpu.CompareFunctionLess, wgpu.CompareFunctionLessEqual,
		wgpu.CompareFunctionEqual, wgpu.CompareFunctionNotEqual, wgpu.CompareFunctionGreaterEqual, wgpu.CompareFunctionGreater,
	}
	// depthCompares are the other way round, since depth is reversed.
	depthCompares = [...]wgpu.CompareFunction{
		wgpu.CompareFunctionAlways, wgpu.CompareFunctionAlways, wgpu.CompareFunctionNever, wgpu.CompareFunctionGreater, wgpu.CompareFunctionGreaterEqual,
		wgpu.CompareFunctionEqual, wgpu.CompareFunctionNotEqual, wgpu.CompareFunctionLessEqual, wgpu.CompareFunctionLess,
	}
	stencilOps = [...]wgpu.StencilOperation{
		wgpu.StencilOperationKeep, wgpu.StencilOperationReplace, wgpu.StencilOperationZero,
		wgpu.StencilOperationIncrementWrap, wgpu.StencilOperationDecrementWrap, wgpu.StencilOperationInvert,
	}
)

func (p *pipelineKey) depthState(format wgpu.TextureFormat) *wgpu.DepthStencilState {
	if p.Depth == frame.NoFormat {
		return nil
	}
	// A face that is square on has no slope, and needs a few steps of bias all the same.
	const stepsPerPixel = 8
	state := &wgpu.DepthStencilState{
		Format:            format,
		DepthWriteEnabled: choose(p.State.DepthWrite == asset.On, wgpu.OptionalBoolTrue, wgpu.OptionalBoolFalse),
		DepthCompare:      depthCompares[p.State.DepthTest],
		DepthBias:         int32(p.State.DepthBias * stepsPerPixel), DepthBiasSlopeScale: p.State.DepthBias,
	}
	face := wgpu.StencilFaceState{Compare: wgpu.CompareFunctionAlways}
	if s := p.State.Stencil; p.Depth == frame.DepthStencil {
		face = wgpu.StencilFaceState{
			Compare: compares[s.Test], FailOp: stencilOps[s.OnFail], DepthFailOp: stencilOps[s.OnDepthFail], PassOp: stencilOps[s.OnPass],
		}
		state.StencilReadMask, state.StencilWriteMask = 0xff, 0xff
	}
	state.StencilFront, state.StencilBack = face, face
	return state
}

// written returns the colour images that the pipeline changes. It leaves out those that the shader
// has no output for, since a driver may write anything there.
func (p *pipelineKey) written() wgsl.Locations {
	if hasColor := p.color != wgpu.TextureFormatUndefined || p.Colors[0] != frame.NoFormat; !hasColor || p.State.ColorWrite == asset.Off {
		return 0
	}
	module, err := wgsl.Parse(p.Source)
	if err != nil || p.Fragment != "" {
		return wgsl.AllLocations
	}
	return module.Outputs
}

func (p *pipelineKey) fragmentState(shader wgpu.ShaderModule) *wgpu.FragmentState {
	var targets []wgpu.ColorTargetState
	written := p.written()
	maskOf := func(location int) wgpu.ColorWriteMask {
		return choose(written.Has(location), wgpu.ColorWriteMaskAll, wgpu.ColorWriteMaskNone)
	}
	if p.color != wgpu.TextureFormatUndefined {
		targets = append(targets, wgpu.ColorTargetState{Format: p.color, WriteMask: maskOf(0)})
	}
	for location, format := range p.Colors {
		if format == frame.NoFormat {
			break
		}
		mask := maskOf(location)
		blend := choose(format == frame.R32Float || mask == wgpu.ColorWriteMaskNone, nil, blendState(p.State.Blending, p.Share != 0))
		targets = append(targets, wgpu.ColorTargetState{Format: formats[format].native, Blend: blend, WriteMask: mask})
	}
	return &wgpu.FragmentState{
		Module: shader, EntryPoint: wgpu.Text(cmp.Or(p.Fragment, "fragment_main")), TargetCount: len(targets), Targets: unsafe.SliceData(targets),
	}
}

// blendState returns nil for no blending.
func blendState(blend asset.Blending, byShare bool) *wgpu.BlendState {
	sum := func(source, target wgpu.BlendFactor) wgpu.BlendComponent {
		return wgpu.BlendComponent{Operation: wgpu.BlendOperationAdd, SrcFactor: source, DstFactor: target}
	}
	if byShare {
		mix := sum(wgpu.BlendFactorConstant, wgpu.BlendFactorOneMinusConstant)
		return &wgpu.BlendState{Color: mix, Alpha: mix}
	}
	over, keep := sum(wgpu.BlendFactorOne, wgpu.BlendFactorOneMinusSrcAlpha), sum(wgpu.BlendFactorZero, wgpu.BlendFactorOne)
	switch blend {
	case asset.BlendOver:
		return &wgpu.BlendState{Color: over, Alpha: over}
	case asset.BlendAdd:
		return &wgpu.BlendState{Color: sum(wgpu.BlendFactorOne, wgpu.BlendFactorOne), Alpha: keep}
	case asset.BlendMultiply:
		return &wgpu.BlendState{Color: sum(wgpu.BlendFactorDst, wgpu.BlendFactorZero), Alpha: keep}
	default:
		return nil
	}
}
