package shader

import (
	"fmt"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/wgsl"
)

// borrowed is a user's fragment stage, for a feature's stage to run in order to know what it covers.
type borrowed struct {
	// Source declares it, and Call is an expression of in and front.
	Source, Call string
	// Alpha and Depth are expressions of own, its result. They are empty unless it gives those.
	Alpha, Depth string
}

// Writes reports whether the user's shader may change a buffer, so that its fragments must not be run twice.
func (v *variant) Writes() bool { return v.program.Mentions("read_write") }

// Borrowed returns nil unless the user has a fragment stage that may leave holes or move
// fragments, and that can be run again.
func (v *variant) Borrowed() *borrowed {
	if !v.Defines["fragment_main"] || v.Writes() || !v.Over && !v.program.dropsFragments() {
		return nil
	}
	return v.program.borrowed()
}

func (p *Program) dropsFragments() bool { return p.Mentions("discard") || p.Mentions("frag_depth") }

// arguments has what stands for each input that a borrowed stage may take.
var arguments = map[string]string{
	"Fragment": "in", "builtin(position)": "in.clip", "builtin(front_facing)": "front", "builtin(sample_index)": "0u", "builtin(sample_mask)": "1u",
}

// borrow returns nil unless the fragment stage takes only what the engine's has.
func (p *Program) borrow() *borrowed {
	const name = "engine_users_fragment"
	c := p.module.Callable("fragment_main", name)
	if c == nil {
		return nil
	}
	for i, input := range c.Inputs {
		if c.Inputs[i] = arguments[input]; c.Inputs[i] == "" {
			return nil
		}
	}
	b := &borrowed{Source: c.Source, Call: name + "(" + strings.Join(c.Inputs, ", ") + ")"}
	if member, ok := c.Outputs["location(0) vec4f"]; ok {
		b.Alpha = "own" + member + ".a"
	}
	if member, ok := c.Outputs["builtin(frag_depth) f32"]; ok {
		b.Depth = "own" + member
	}
	return b
}

// CheckDrawnAgain says why a feature's stage cannot know what the key's own would cover, or returns nil.
func (k *Key) CheckDrawnAgain() error {
	if k.Linked == nil || k.Linked.BuiltIn() {
		return nil
	}
	p := k.Linked.program
	own, over := p.module.Functions["fragment_main"], k.State.Blending == asset.BlendOver
	givesAlpha := own && over || p.module.Functions["surface"] && k.AlphaMode != asset.Opaque
	switch {
	case !p.dropsFragments() && !givesAlpha:
		return nil
	case p.Mentions("read_write"):
		return fmt.Errorf("%s writes to a buffer, and so cannot be run again", p.name)
	case own && p.borrowed() == nil:
		return fmt.Errorf("the fragment_main of %s takes more than a Fragment and built-in values", p.name)
	}
	return nil
}

// withSlot has the user's vertex stage give its record, even if it does not start from place_vertex.
func (l *Linked) withSlot() string {
	if l.OwnVertexStage() || !wgsl.Returns(l.head, "vertex_main", "Fragment") {
		return l.head
	}
	source, ok := wgsl.CallFirst(l.head, "vertex_main", "engine_note_slot", wgsl.Varying{Struct: "Attributes", Member: "slot", Attributes: "@location(0)", Type: "u32"})
	if !ok {
		return l.head
	}
	return wgsl.WrapReturns(source, "vertex_main", "engine_with_slot")
}
