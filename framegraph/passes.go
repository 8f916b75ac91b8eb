package framegraph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/plan"
)

// Technique has its children draw each material by its first technique that has
// this key, and those of outer Technique nodes. One with none is not drawn.
func Technique(key string, children ...Node) Node {
	return setting("Technique", children, func(s *place) { s.TechniqueKeys = slices.Concat(s.TechniqueKeys, []string{key}) })
}

// Pass has its children draw only the passes that have this key, and those of
// outer Pass nodes.
func Pass(key string, children ...Node) Node {
	return setting("Pass", children, func(s *place) { s.PassKeys = slices.Concat(s.PassKeys, []string{key}) })
}

// State changes how its children draw. Its zero fields change nothing.
func State(state asset.State, children ...Node) Node {
	return branch("State", children, func(_ *resolver, s *place) error {
		s.State = state.Over(s.State)
		return state.Validate()
	})
}

// Override makes a material's Params win over those of whatever its children draw.
// Nothing else of that material counts, and its SetParam reaches the next frame.
func Override(params *asset.Material, children ...Node) Node {
	return branch("Override", children, func(r *resolver, s *place) error {
		if params == nil {
			return errors.New("the material is nil")
		}
		s.Overrides = slices.Concat([]int{r.material(params)}, s.Overrides)
		return nil
	})
}

// Fullscreen runs a material's shader on every pixel of the viewport. Unless a
// state says otherwise, it neither tests nor writes depth.
func Fullscreen(material *asset.Material) Node {
	return running("Fullscreen", plan.DrawScreen, material, nil)
}

// maxTriangles keeps the count of vertices within 32 bits.
const maxTriangles = 1 << 30

// Triangles is like [Fullscreen] for a shader with a vertex_main of its own, which makes
// this many triangles from its vertex_index alone. Both sides of them are drawn.
func Triangles(material *asset.Material, count int) Node {
	return running("Triangles", plan.DrawScreen, material, func(_ *resolver, s *place) error {
		if s.Vertices = 3 * uint32(count); count < 1 || count > maxTriangles {
			return fmt.Errorf("it has %d triangles; give it 1 to %d", count, maxTriangles)
		}
		return nil
	})
}

// maxWorkgroups is what every GPU takes along an axis.
const maxWorkgroups = 65535

// Compute runs a material's compute shader, in this many workgroups along each axis.
func Compute(material *asset.Material, x, y, z int) Node {
	return running("Compute", plan.Dispatch, material, func(_ *resolver, s *place) error {
		if s.Workgroups = [3]uint32{uint32(x), uint32(y), uint32(z)}; min(x, y, z) < 1 || max(x, y, z) > maxWorkgroups {
			return fmt.Errorf("it has %d×%d×%d workgroups; give each axis 1 to %d", x, y, z, maxWorkgroups)
		}
		return nil
	})
}

const blitSource = `
var blit_source: texture_2d<f32>;
var blit_source_sampler: sampler;
var<uniform> blit_source_crop: vec4f;
var<uniform> blit_part: vec4f;

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let uv = blit_part.xy + in.uv * blit_part.zw;
    return textureSample(blit_source, blit_source_sampler, blit_source_crop.xy + uv * blit_source_crop.zw);
}`

// Blit stretches part of a target's colour image over the viewport. The zero Rect
// is all of it.
func Blit(from asset.Attachment, part Rect) Node {
	if part == (Rect{}) {
		part = Rect{Width: 1, Height: 1}
	}
	material := asset.NewMaterial(asset.MaterialOptions{
		Name: "Blit", Effect: asset.EffectOf(asset.NewShader("Blit", blitSource)),
		Params: asset.Params{"blit_source": from, "blit_part": part.param()},
	})
	return running("Blit", plan.DrawScreen, material, func(r *resolver, s *place) error {
		s.TechniqueKeys, s.PassKeys = nil, nil
		if t := r.plan.Target(from.Target); from.Depth || t != nil && (t.Layers > 1 || from.Color >= 0 && from.Color < len(t.Colors) && t.Colors[from.Color] == plan.Float32) {
			return errors.New("it cannot stretch a depth, a Float32 image or one with layers; read that in a Fullscreen shader")
		}
		return part.validate()
	})
}

// CaptureBuffer offers a buffer, as the steps before it leave it, under a name that
// the scene can ask for. It costs nothing until then.
func CaptureBuffer(name string, buffer *asset.Buffer) Node {
	var holder *asset.Material
	if buffer != nil {
		holder = asset.NewMaterial(asset.MaterialOptions{Params: asset.Params{"buffer": buffer}})
	}
	return running("CaptureBuffer", plan.TakeBuffer, holder, func(r *resolver, s *place) error {
		s.Capture, s.Overrides = name, nil
		return r.claimCapture(name)
	})
}

// running returns a leaf that acts on one material.
func running(kind string, action plan.Action, material *asset.Material, prepare func(*resolver, *place) error) Node {
	return Node{kind: kind, empty: true, enter: func(r *resolver, s *place) error {
		if material == nil {
			return errors.New("what it was given is nil")
		}
		s.Action, s.Material, s.Filters, s.Sort, s.Near = action, r.material(material), nil, nil, nil
		if prepare != nil {
			if err := prepare(r, s); err != nil {
				return err
			}
		}
		r.add(s.Step, *s)
		return nil
	}}
}

// material returns a material's place in the plan.
func (r *resolver) material(m *asset.Material) int {
	i, ok := r.materials[m]
	if !ok {
		i, r.plan.Materials = len(r.plan.Materials), append(r.plan.Materials, m)
		r.materials[m] = i
	}
	return i
}
