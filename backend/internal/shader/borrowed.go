package shader

import "strings"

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
// fragments, and that takes only what the engine's does.
func (v *variant) Borrowed() *borrowed {
	const name = "engine_users_fragment"
	p := v.program
	if !v.Defines["fragment_main"] || v.Writes() || !v.Over && !p.Mentions("discard") && !p.Mentions("frag_depth") {
		return nil
	}
	c := p.module.Callable("fragment_main", name)
	if c == nil {
		return nil
	}
	for i, input := range c.Inputs {
		if c.Inputs[i] = map[string]string{"Fragment": "in", "builtin(position)": "in.clip", "builtin(front_facing)": "front"}[input]; c.Inputs[i] == "" {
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
