package backend

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// binding is one pass of a material on the GPU, under one set of overrides: its
// uniforms, and the bind group of all its variables.
type binding struct {
	linked *shader.Linked
	// uniforms has a buffer for each of linked's variables that is a uniform.
	uniforms []uniform
	layout   frame.Layout
	entries  []frame.Entry
	group    frame.ID
	// unsure is as a [shader.Job]'s.
	unsure string
	// cutOut is the colour map, if its mipmaps are for the material's cutoff.
	cutOut *twin

	// made is when, by the assets' clock. Attachments can change in any frame.
	made           uint64
	hasAttachments bool
	// fault has the pass drawn in magenta. Doubt is only reported.
	fault, doubt error
}

// uniform is a buffer and what it holds.
type uniform struct {
	id   frame.ID
	data []byte
}

type bindingKey struct {
	technique, pass int
	use             shader.Use
	// casts says that it is for a shadow map.
	casts bool
	// overrides is the ids of the step's, as text.
	overrides string
}

func (b *binding) dropCutOut() {
	if b.cutOut != nil {
		b.cutOut.users--
		b.cutOut = nil
	}
}

func (b *binding) release(out *Output) {
	b.dropCutOut()
	out.release(&b.group)
	for i := range b.uniforms {
		out.release(&b.uniforms[i].id)
	}
	*b = binding{}
}

// binder fills in a binding from the parameters that apply to it.
type binder struct {
	*binding
	backend  *Backend
	step     *plan.Step
	material *material
	pass     *arbiter.Pass
	// own is nil except for an extension's draw or dispatch.
	own *ownParams
}

// bind returns a pass's binding for a step, up to date, and reports its faults. Own
// parameters keep their own bindings.
func (b *Backend) bind(m *material, key bindingKey, step *plan.Step, own *ownParams) *binding {
	kept := &m.bindings
	if own != nil {
		kept = &own.bindings
	}
	bound := (*kept)[key]
	if bound == nil {
		if bound = (&binding{}); *kept == nil {
			*kept = map[bindingKey]*binding{}
		}
		(*kept)[key] = bound
	}
	changed := max(m.changed, b.assets.resourcesChanged)
	for _, override := range step.Overrides {
		changed = max(changed, b.planMaterial(override).changed)
	}
	if bound.made < changed || bound.hasAttachments {
		binder := binder{bound, b, step, m, &m.Techniques[key.technique].Passes[key.pass], own}
		bound.doubt, bound.hasAttachments = binder.unusedParam(), false
		bound.fault = binder.fill(key)
		bound.made = b.assets.clock
	}
	for _, err := range [...]error{bound.fault, bound.doubt} {
		if err != nil {
			b.out.problemOnce(fmt.Sprintf("%s: %v", m.describe(), err))
		}
	}
	return bound
}

func (b *binder) fill(key bindingKey) error {
	out, programs := b.backend.out, b.backend.assets.programs
	program := &programs[b.pass.Shader]
	switch {
	case b.own != nil && b.own.program != nil:
		program = b.own.program
	case key.casts && b.material.AlphaMode != asset.Mask && !program.Shapes():
		program = &programs[0]
	}
	linked, err := program.link(key.use, b.material.features)
	if err != nil {
		return err
	}
	if linked != b.linked {
		doubt := b.doubt
		b.release(out)
		b.linked, b.uniforms, b.doubt = linked, make([]uniform, len(linked.Variables)), doubt
	}
	b.dropCutOut()
	var layout frame.Layout
	var unsure []byte
	entries := make([]frame.Entry, len(linked.Variables))
	for i := range linked.Variables {
		v := &linked.Variables[i]
		if v.Kind == wgsl.Uniform {
			layout[i], err = frame.Uniform, b.fillUniform(v, &b.uniforms[i])
			entries[i].Object = b.uniforms[i].id
		} else {
			layout[i], entries[i], err = b.resource(v)
		}
		if err == nil && sharesWrites(layout[:i+1], entries[:i+1]) {
			err = b.faultAt(v.Line, "%s has a buffer or an image that another variable has, and one of them writes to it", v.Name)
		}
		if err != nil {
			return err
		}
		if v.Unsure {
			unsure = binary.LittleEndian.AppendUint64(unsure, entries[i].Size)
		}
	}
	if b.unsure = string(unsure); layout != b.layout || !slices.Equal(entries, b.entries) {
		out.release(&b.group)
		if b.layout, b.entries = layout, entries; len(entries) > 0 {
			b.group = out.newGroup(layout, entries...)
		}
	}
	return nil
}

// sharesWrites reports whether the last entry overlaps an earlier one, with either of
// them writable.
func sharesWrites(slots []frame.SlotKind, entries []frame.Entry) bool {
	last := len(slots) - 1
	for i, e := range entries[:last] {
		apart := e.Object != entries[last].Object || e.OneLayer && entries[last].OneLayer && e.Layer != entries[last].Layer
		if !apart && (slots[i].Written() || slots[last].Written()) {
			return true
		}
	}
	return false
}

// find returns the parameter that wins, or nil.
func (b *binder) find(name string) *arbiter.Param {
	if b.own != nil {
		if p := b.own.params.Find(name); p != nil {
			return p
		}
	}
	for _, override := range b.step.Overrides {
		if p := b.backend.planMaterial(override).Params.Find(name); p != nil {
			overriding := *p
			overriding.Level = arbiter.GraphLevel
			return &overriding
		}
	}
	for _, params := range [...]arbiter.Params{b.material.Params, b.pass.Params} {
		if p := params.Find(name); p != nil {
			return p
		}
	}
	if p := b.material.field(name); p != nil {
		return p
	}
	if texture, ok := strings.CutSuffix(name, "_transform"); ok {
		if p := b.find(texture); p != nil && (p.Type == arbiter.MapParam || p.Type == arbiter.ValuesParam) {
			m := p.Map.Transform.Matrix()
			return &arbiter.Param{Name: name, Level: arbiter.EngineLevel, Type: arbiter.Mat4Param, Floats: []float32{0: m[0], m[1], 4: m[2], m[3], 10: 1, 12: m[4], m[5], 15: 1}}
		}
	}
	if texture, ok := strings.CutSuffix(name, "_crop"); ok {
		if p := b.find(texture); p != nil && p.Type == arbiter.AttachmentParam {
			crop := b.backend.cropOf(p.Attachment.Target)
			b.hasAttachments = true
			return &arbiter.Param{Name: name, Level: arbiter.EngineLevel, Type: arbiter.Vec4Param, Floats: crop[:]}
		}
	}
	return nil
}

// unusedParam finds a parameter that none of the material's shaders could read,
// which is likely a slip of the pen.
func (b *binder) unusedParam() error {
	m := b.material
	for _, p := range slices.Concat(m.Params, b.pass.Params) {
		if m.field(p.Name) == nil && !b.backend.assets.mentions(m, p.Name) {
			return fmt.Errorf("the %s has a parameter %q, which no shader declares", p.Level, p.Name)
		}
	}
	return nil
}

// faultAt names the shader and, if that is in the user's part, the line.
func (b *binder) faultAt(line int, format string, args ...any) error {
	if line > b.linked.Lines {
		return errors.New(b.linked.Name + ": " + fmt.Sprintf(format, args...))
	}
	return fmt.Errorf("%s:%d: %s", b.linked.Name, line, fmt.Sprintf(format, args...))
}
