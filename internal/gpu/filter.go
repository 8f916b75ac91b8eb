package gpu

import (
	"image"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// filterPrelude covers the target with one triangle.
const filterPrelude = `
@group(0) @binding(0) var source: texture_2d<f32>;

@vertex fn vertex_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
	return vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}
`

// downsampleShader averages the area that a texel covers in the level above. An
// sRGB texture is decoded when loaded and encoded when stored, so the average
// is of linear light.
const downsampleShader = filterPrelude + `
// The shares of source texels 2i, 2i+1 and 2i+2 in texel i, along an axis of n.
fn shares(i: u32, n: u32) -> vec3f {
	if n == 1u { return vec3f(1.0, 0.0, 0.0); }
	if n % 2u == 0u { return vec3f(0.5, 0.5, 0.0); }
	return vec3f(vec3u(n / 2u - i, n / 2u, i + 1u)) / f32(n);
}

fn row(first: vec2u, across: vec3f) -> vec4f {
	var sum = across.x * load(first);
	if across.y > 0.0 { sum += across.y * load(first + vec2u(1u, 0u)); }
	if across.z > 0.0 { sum += across.z * load(first + vec2u(2u, 0u)); }
	return sum;
}

@fragment fn fragment_main(@builtin(position) position: vec4f) -> @location(0) vec4f {
	let texel = vec2u(position.xy);
	let size = textureDimensions(source);
	let across = shares(texel.x, size.x);
	let down = shares(texel.y, size.y);
	var sum = down.x * row(2u * texel, across);
	if down.y > 0.0 { sum += down.y * row(2u * texel + vec2u(0u, 1u), across); }
	if down.z > 0.0 { sum += down.z * row(2u * texel + vec2u(0u, 2u), across); }
	return sum;
}
`

// These give downsampleShader its texels: as they are, or as a cut-out shows them.
const (
	loadTexel = `
fn load(at: vec2u) -> vec4f { return textureLoad(source, at, 0); }
`
	loadCutOut = `
@group(0) @binding(1) var<uniform> cutoff: vec4f;

fn load(at: vec2u) -> vec4f {
	let texel = textureLoad(source, at, 0);
	return texel * step(cutoff.x, texel.a) / max(texel.a, 1e-4);
}
`
)

// filter records a pass in which a shader computes target from a source, and perhaps a uniform
// after that. It computes one part and keeps the rest, unless that is empty.
func (d *driver) filter(encoder wgpu.CommandEncoder, shader string, target wgpu.TextureView, format wgpu.TextureFormat, part image.Rectangle, inputs ...wgpu.BindGroupEntry) error {
	if err := d.device.TakeError(); err != nil {
		return err
	}
	slots := frame.Layout{frame.FloatTexture, choose(len(inputs) > 1, frame.Uniform, frame.NoSlot)}
	desc := frame.Pipeline{Label: "filter", Source: shader, Layouts: [frame.MaxGroups]frame.Layout{slots}}
	pipeline, giveBack, err := d.pipelines.borrow(pipelineKey{Pipeline: desc, color: format}, d.createPipeline)
	if err != nil {
		return err
	}
	defer giveBack()
	layout, err := d.layout(slots)
	if err != nil {
		return err
	}
	group := d.device.CreateBindGroup(layout, inputs)
	defer group.Release()

	pass := encoder.BeginRenderPass(wgpu.RenderPassDepthStencilAttachment{}, colorAttachment(target, part.Empty()))
	if !part.Empty() {
		pass.SetScissorRect(part.Min.X, part.Min.Y, part.Dx(), part.Dy())
	}
	pass.SetPipeline(pipeline.(wgpu.RenderPipeline))
	pass.SetBindGroup(0, group)
	pass.Draw(3, 1, 0)
	pass.End()
	return d.device.TakeError()
}
