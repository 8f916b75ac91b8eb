package backend

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
)

// material has nothing on the GPU until a pass of it is drawn: see [binding].
type material struct {
	arbiter.Material
	features shader.Features
	// changed is when, by the assets' clock.
	changed uint64
	// first is the lowest index of an entity that has it.
	first    uint32
	bindings map[bindingKey]*binding
}

func (a *assets) releaseMaterial(id arbiter.ID, out *Output) {
	m := slot(&a.materials, id)
	a.count(m, -1)
	for _, b := range m.bindings {
		b.release(out)
	}
	*m = material{}
}

func (a *assets) applyMaterial(from arbiter.Material) {
	m := slot(&a.materials, from.ID)
	if m.ID == 0 {
		m.first = nobody
	} else if m.Displacement != from.Displacement || m.Billboard != from.Billboard {
		a.remeshed = true
	}
	a.count(m, -1)
	m.Material, m.changed = from, a.clock
	a.count(m, 1)
	a.findFeatures(m)
}

func (a *assets) findFeatures(m *material) {
	m.features = shader.Features{Shading: m.Shading, AlphaMode: m.AlphaMode, DoubleSided: m.DoubleSided, Billboard: m.Billboard, Thick: m.Thickness > 1}
	for i := range shader.MapNames {
		if p := m.Map(i); !slot(&a.textures, p.Texture).empty() {
			m.features.Maps[i] = shader.Map{Present: true, UV: p.UV, Transformed: p.Transform != asset.UVTransform{}}
		}
	}
	if color := &m.features.Maps[shader.ColorMap]; color.Present {
		// With a cutoff of zero, even what is transparent shows its colour.
		cutoff := cmp.Or(m.Params.Find("alpha_cutoff"), m.field("alpha_cutoff"))
		cuts := m.AlphaMode == asset.Mask && cutoff != nil && len(cutoff.Floats) > 0 && cutoff.Floats[0] > 0
		color.SeeThrough, color.CutOut = cuts || m.AlphaMode == asset.Blend, cuts && !m.Map(0).Sampler.NoMipmaps
	}
}

func (m *material) field(name string) *arbiter.Param {
	if p, ok := m.Field(name); ok {
		return new(p)
	}
	return nil
}

// count adds a material to the tallies of what is in use, or takes it off.
func (a *assets) count(m *material, by int) {
	if m.AlphaMode == asset.Blend {
		a.blending += by
	}
	if m.Thickness > 1 {
		if a.thicknesses[m.Thickness] += by; a.thicknesses[m.Thickness] == 0 {
			delete(a.thicknesses, m.Thickness)
		}
	}
	params := m.Params
	for _, technique := range m.Techniques {
		for _, pass := range technique.Passes {
			if pass.State.Stencil != (asset.Stencil{}) {
				a.stencilling += by
			}
			params = slices.Concat(params, pass.Params)
		}
	}
	for _, p := range params {
		if target := p.Attachment.Target; target != "" {
			if a.readers[target] == nil {
				a.readers[target] = map[arbiter.ID]bool{}
			}
			if a.readers[target][m.ID] = true; by < 0 {
				delete(a.readers[target], m.ID)
			}
			if len(a.readers[target]) == 0 {
				delete(a.readers, target)
			}
		}
	}
}

// mentions reports whether a name appears in any of a material's shaders.
func (a *assets) mentions(m *material, name string) bool {
	return slices.ContainsFunc(m.Techniques, func(t arbiter.Technique) bool {
		return slices.ContainsFunc(t.Passes, func(pass arbiter.Pass) bool { return a.programs[pass.Shader].Mentions(name) })
	})
}

func (m *material) describe() string {
	if m.Name == "" {
		return "a material with no name"
	}
	return fmt.Sprintf("the material %q", m.Name)
}

// technique returns the place of the first that has all the keys, or -1.
func (m *material) technique(keys []string) int {
	return slices.IndexFunc(m.Techniques, func(t arbiter.Technique) bool { return hasAll(t.Keys, keys) })
}

// passesIn yields the passes that a step draws, each with its binding's key and its whole state.
func (m *material) passesIn(step *plan.Step, key bindingKey) iter.Seq2[bindingKey, asset.State] {
	return func(yield func(bindingKey, asset.State) bool) {
		if key.technique = m.technique(step.TechniqueKeys); key.technique < 0 {
			return
		}
		passes := m.Techniques[key.technique].Passes
		for key.pass = range passes {
			if pass := &passes[key.pass]; hasAll(pass.Keys, step.PassKeys) && !yield(key, pass.State.Over(step.State).Over(m.features.State(key.use))) {
				return
			}
		}
	}
}

func (m *material) hasPassIn(step *plan.Step) bool {
	for range m.passesIn(step, bindingKey{}) {
		return true
	}
	return false
}

func hasAll(has, wanted []string) bool {
	for _, key := range wanted {
		if !slices.Contains(has, key) {
			return false
		}
	}
	return true
}
