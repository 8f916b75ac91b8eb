package gpu

import (
	"unsafe"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// These are indexed by package asset's constants. Where those start at 1, zero means the first.
var (
	topologies = [...]wgpu.PrimitiveTopology{wgpu.PrimitiveTopologyTriangleList, wgpu.PrimitiveTopologyLineList, wgpu.PrimitiveTopologyPointList}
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

func (p *pipelineKey) fragmentState(shader wgpu.ShaderModule) *wgpu.FragmentState {
	var targets []wgpu.ColorTargetState
	mask := choose(p.State.ColorWrite == asset.Off, wgpu.ColorWriteMaskNone, wgpu.ColorWriteMaskAll)
	if p.color != wgpu.TextureFormatUndefined {
		targets = append(targets, wgpu.ColorTargetState{Format: p.color, WriteMask: mask})
	}
	for _, format := range p.Colors {
		if format == frame.NoFormat {
			break
		}
		blend := choose(format == frame.R32Float || mask == wgpu.ColorWriteMaskNone, nil, blendState(p.State.Blending))
		targets = append(targets, wgpu.ColorTargetState{Format: formats[format].native, Blend: blend, WriteMask: mask})
	}
	return &wgpu.FragmentState{
		Module: shader, EntryPoint: wgpu.Text("fragment_main"), TargetCount: len(targets), Targets: unsafe.SliceData(targets),
	}
}

// blendState returns nil for no blending.
func blendState(blend asset.Blending) *wgpu.BlendState {
	sum := func(source, target wgpu.BlendFactor) wgpu.BlendComponent {
		return wgpu.BlendComponent{Operation: wgpu.BlendOperationAdd, SrcFactor: source, DstFactor: target}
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
