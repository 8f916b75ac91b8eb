package resources

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/plan"
)

// NoEntity is above the index of every entity.
const NoEntity = math.MaxUint32

// Material has nothing on the GPU until one of its passes is drawn: see [Assets.Bind].
type Material struct {
	*arbiter.Material
	Traits shader.Material
	// Solid says that it is glass with a thickness, and Frosted that it is glass that may be rough.
	Solid, Frosted bool
	// Dense says that it is glass that stops most light or bends it away, and Patchy that it may be so only in places.
	Dense, Patchy bool
	// LeavesBounds says that it may draw a mesh anywhere, whatever its bounds are.
	LeavesBounds bool
	// Few materials have any packs.
	packs  []pack
	packed []packed
	// FirstUser is the lowest index of an entity that has it, or NoEntity. The render tree keeps it.
	FirstUser uint32
	// replaced is the frame in which it last came whole, and edited that in which its numbers last changed.
	replaced, edited uint64
	bindings         Bindings
}

var noMaterial arbiter.Material

// Material returns the material of an id, which is empty while the id is free.
func (a *Assets) Material(id arbiter.ID) *Material {
	m := arrays.At(&a.materials, id)
	if *m == nil {
		*m = &Material{Material: &noMaterial, FirstUser: NoEntity}
	}
	return *m
}

func (a *Assets) releaseMaterial(m *Material) {
	a.count(m, -1)
	m.bindings.Release(a.gpu)
	for i := range m.packed {
		a.gpu.Release(&m.packed[i].id)
	}
	*m = Material{Material: &noMaterial, FirstUser: NoEntity}
}

func (a *Assets) applyMaterial(from *arbiter.Material) {
	m := a.Material(from.ID)
	if m.ID != 0 && (m.Displacement != from.Displacement || m.Billboard != from.Billboard) {
		a.BoundsChanged = true
	}
	a.count(m, -1)
	m.Material, m.replaced = from, a.FrameNumber
	a.findTraits(m)
	a.count(m, 1)
}

func (a *Assets) editMaterial(edit *arbiter.MaterialEdit) {
	m := a.Material(edit.ID)
	m.Material, m.edited = edit.Apply(m.Material), a.FrameNumber
	a.updateTraits(m)
}

// count adds a material to the tallies of what is in use, or takes it off.
func (a *Assets) count(m *Material, by int) {
	a.countTraits(m, by)
	for pass := range m.AllPasses() {
		if pass.State.Stencil != (asset.Stencil{}) {
			a.Stencilling += by
		}
	}
	for p := range m.AllParams() {
		switch target := p.Attachment.Target; {
		case target == "":
		case by < 0:
			if delete(a.readers[target], m); len(a.readers[target]) == 0 {
				delete(a.readers, target)
			}
		case a.readers[target] == nil:
			a.readers[target] = map[*Material]bool{m: true}
		default:
			a.readers[target][m] = true
		}
	}
}

// Readers returns the materials that read a target of the frame graph.
func (a *Assets) Readers(target string) map[*Material]bool { return a.readers[target] }

// Mentions reports whether a name appears in any of a material's shaders.
func (a *Assets) Mentions(m *Material, name string) bool {
	for pass := range m.AllPasses() {
		if a.programs[pass.Shader].source.Mentions(name) {
			return true
		}
	}
	return false
}

// MovesVertices reports whether any of a material's shaders may.
func (a *Assets) MovesVertices(m *Material) bool {
	return a.Mentions(m, "displace") || a.Mentions(m, "vertex_main")
}

// ShadowChanged returns the last frame in which the shadow of a mesh with a material may have changed.
// A user's shader, a billboard or a mask that reads a target may give another in every frame.
func (a *Assets) ShadowChanged(m *Material, overridden bool) uint64 {
	mask := m.AlphaMode == asset.Mask
	for pass := range m.AllPasses() {
		if source := a.programs[pass.Shader].source; m.Billboard != 0 || source.Shapes() || mask && (source != nil || overridden) {
			return a.FrameNumber
		}
	}
	if mask || m.Traits.Glass {
		for p := range m.AllParams() {
			if p.Attachment.Target != "" {
				return a.FrameNumber
			}
		}
		return max(m.replaced, m.edited, a.texturesChanged)
	}
	return m.replaced
}

// ParamsChanged returns the last frame in which a material did, or a texture or a buffer among its parameters.
func (a *Assets) ParamsChanged(m *Material) uint64 {
	last := max(m.replaced, m.edited)
	for p := range m.AllParams() {
		if p.Map.Texture != 0 {
			last = max(last, a.textures[p.Map.Texture].changed)
		} else if p.Buffer != 0 {
			last = max(last, a.buffers[p.Buffer].changed)
		}
	}
	return last
}

// String names the material in a message.
func (m *Material) String() string {
	if m.Name == "" {
		return "a material with no name"
	}
	return fmt.Sprintf("the material %q", m.Name)
}

// Technique returns the index of the first that has all the keys, or -1.
func (m *Material) Technique(keys []string) int {
	return slices.IndexFunc(m.Techniques, func(t arbiter.Technique) bool { return hasAll(t.Keys, keys) })
}

// Pass names one pass of one of a material's techniques.
type Pass struct{ technique, pass int32 }

// Passes yields those that have a step's keys, each with its whole state.
func (m *Material) Passes(step *plan.Step, use shader.Use) iter.Seq2[Pass, asset.State] {
	return func(yield func(Pass, asset.State) bool) {
		t := m.Technique(step.TechniqueKeys)
		for i := 0; t >= 0 && i < len(m.Techniques[t].Passes); i++ {
			pass := &m.Techniques[t].Passes[i]
			if hasAll(pass.Keys, step.PassKeys) && !yield(Pass{int32(t), int32(i)}, pass.State.Over(step.State).Over(m.Traits.DefaultState(use))) {
				return
			}
		}
	}
}

func hasAll(has, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(key string) bool { return !slices.Contains(has, key) })
}
