package shader

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
)

// Target is what a pipeline must know of the images that it draws into.
type Target struct {
	Colors  [frame.MaxColors]frame.Format
	Depth   frame.Format
	Samples int
}

// Outputs returns the number of colour images.
func (t Target) Outputs() int {
	if n := slices.Index(t.Colors[:], frame.NoFormat); n >= 0 {
		return n
	}
	return len(t.Colors)
}

// Job is everything that decides a pipeline.
type Job struct {
	// Linked is nil to draw magenta, or to clear.
	Linked *Linked
	Layout frame.Layout
	// Unsure has eight bytes for each of Linked's buffers whose type has an unsure size: the size given.
	Unsure string
	Use    Use
	// Clears fills the viewport from a [Fill].
	Clears bool
	Surface
	Target Target
}

// ViewLayout is bind group 0: a [View] or a [Fill], the [Instance] records, the
// frame's data, and the panorama and the shadow maps, each with its sampler.
// Compute shaders have only the first, so that they can bind more of their own.
func ViewLayout(use Use) frame.Layout {
	if use == ForCompute {
		return frame.Layout{frame.DynamicUniform}
	}
	return frame.Layout{
		frame.DynamicUniform, frame.UintTexture, frame.UintTexture,
		frame.FloatTexture, frame.FilteringSampler, frame.DepthTextureArray, frame.ComparisonSampler,
	}
}

// MorphLayout is the bind group of a mesh's morph targets.
var MorphLayout = frame.Layout{frame.UintTexture}

// MorphGroup returns that group's number, which follows the material's if there is one.
func (j *Job) MorphGroup() int {
	if j.Layout[0] == frame.NoSlot {
		return 1
	}
	return 2
}

// Pipeline describes the job's pipeline. A mesh's streams are the instances' slots,
// then the attributes that it has. For a user's shader there is also a fallback.
func (j *Job) Pipeline() (p frame.Pipeline, fallback string) {
	p = frame.Pipeline{Label: "fill", Layouts: [frame.MaxGroups]frame.Layout{ViewLayout(j.Use), j.Layout}, Compute: j.Use == ForCompute}
	if !p.Compute {
		j.setState(&p)
	}
	if j.Use == ForMeshes {
		j.setStreams(&p)
	}
	l := j.Linked
	if l == nil {
		p.Source = j.fill()
		return p, ""
	}
	v, parts := j.variant(l.program, l.standard), []string{"view"}
	if !p.Compute {
		if parts = append(parts, "data", "surroundings", "lighting"); v.Lit {
			parts = append(parts, "lights")
		}
	}
	parts = append(parts, [...][]string{ForMeshes: {"vertex", "fragment"}, ForScreen: {"screen"}, ForCompute: nil}[j.Use]...)
	if j.Thick {
		parts = append(parts, "thick")
	}
	if j.MorphKinds > 0 {
		v.MorphGroup, p.Layouts[j.MorphGroup()] = j.MorphGroup(), MorphLayout
	}
	p.Label, p.Source, p.Custom = l.Name, l.head+v.expand(parts...), !l.BuiltIn()
	if l.BuiltIn() && j.Target.Outputs() <= 1 {
		return p, ""
	}
	return p, j.fill()
}

// Checks returns those that the buffers of an unsure size must pass.
func (j *Job) Checks() (checks []frame.SizeCheck) {
	sizes := []byte(j.Unsure)
	for i := 0; len(sizes) > 0; i++ {
		if v := &j.Linked.Variables[i]; v.Unsure {
			size := binary.LittleEndian.Uint64(sizes)
			checks, sizes = append(checks, frame.SizeCheck{Binding: i, Bytes: size, Failure: fmt.Sprintf("%s has %d bytes; its type needs more", v.Name, size)}), sizes[8:]
		}
	}
	return checks
}

// fill returns the shader that draws the job's shape in one colour.
func (j *Job) fill() string {
	plain := Surface{Features: Features{Shading: asset.Unlit, Billboard: j.Billboard, Thick: j.Thick}, Topology: j.Topology, Mirrored: j.Mirrored, Skinned: j.Skinned}
	v := plain.variant(nil, false)
	v.Outputs, v.Fills, v.Clears = j.Target.Outputs(), true, j.Clears
	if j.Use != ForMeshes {
		return v.expand("screen", "fill")
	}
	v.Custom = true // which leaves out the material
	if j.Thick {
		return v.expand("view", "vertex", "thick", "fill")
	}
	return v.expand("view", "vertex", "fill")
}

// setState relies on the constants of both packages being in the same order.
func (j *Job) setState(p *frame.Pipeline) {
	s := j.State
	p.Colors, p.Depth, p.Samples = j.Target.Colors, j.Target.Depth, j.Target.Samples
	p.Cull, p.Clockwise = frame.Cull(s.Cull-asset.CullNone), j.Mirrored
	p.DepthTest, p.DepthWrite = frame.Compare(s.DepthTest-asset.Always), s.DepthWrite == asset.On
	if j.Topology == asset.Triangles && s.DepthBias != 0 {
		// A face that is square on has no slope, and needs a few steps all the same.
		const stepsPerPixel = 8
		p.SlopeBias, p.DepthBias = s.DepthBias, int32(s.DepthBias*stepsPerPixel)
	}
	p.StencilTest = frame.Compare(cmp.Or(s.Stencil.Test, asset.Always) - asset.Always)
	p.OnPass, p.OnFail, p.OnDepthFail = frame.StencilOp(s.Stencil.OnPass), frame.StencilOp(s.Stencil.OnFail), frame.StencilOp(s.Stencil.OnDepthFail)
	if p.Blend = frame.Blend(s.Blending - asset.BlendReplace); s.ColorWrite == asset.Off {
		p.Blend = frame.Keep
	}
}

func (j *Job) setStreams(p *frame.Pipeline) {
	p.Topology = [...]frame.Topology{frame.Triangles, frame.Lines, frame.Points}[j.Topology]
	p.Streams[0] = frame.Stream{Attribute: frame.Uint, PerInstance: true, Constant: j.Anchored || j.Thick}
	if j.Thick {
		p.Topology, p.Cull = frame.TriangleStrip, frame.CullNone
	}
	types := [Attributes]frame.Attribute{frame.Float3, frame.Float3, frame.Float4, frame.Float2, frame.Float2, frame.Float4, frame.Uint4}
	next := 1
	for attribute, has := range j.Has {
		if has {
			p.Streams[next] = frame.Stream{Attribute: types[attribute], Location: uint8(attribute + 1), PerInstance: j.Thick, Paired: j.Thick && j.Topology == asset.Lines}
			next++
		}
	}
}
