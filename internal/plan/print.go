package plan

import (
	"fmt"
	"strings"

	"github.com/diorama3d/diorama/asset"
)

// String lists the steps, one a line.
func (p Plan) String() string {
	var b strings.Builder
	for _, step := range p.Steps {
		fmt.Fprintf(&b, "%s: %s\n", step.Path, strings.Join(p.details(&step), ", "))
	}
	return b.String()
}

func (p Plan) details(s *Step) (details []string) {
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			details = append(details, fmt.Sprintf(format, args...))
		}
	}
	add(s.Action.usesTarget(), "viewport %v", s.Viewport)
	add(s.Action.usesTarget() && s.Target != "", "layer %d of %q", s.Layer, s.Target)
	add(s.Action.Draws(), "sort %v", s.Sort)
	add(s.Camera != 0, "camera %v", s.Camera)
	add(len(s.Filters) > 0, "layers %+v", s.Filters)
	add(len(s.Near) > 0, "near %v", s.Near)
	add(s.Shadows != "", "shadows %q", s.Shadows)
	add(s.NoCulling, "no culling")
	add(s.Action.Draws() && !s.Occlusion, "no occlusion culling")
	add(s.Action == DrawOpaque && s.Smoothed && !s.SecondSample, "no second sample")
	add(s.Action.Draws() && s.Detail != DefaultDetail, "detail %g", s.Detail)
	add(s.Action == CopyColor, "copies %q", s.Source)
	add(s.PointBudget > 0, "at most %d points", s.PointBudget)
	add(s.NoPicking, "no picking")
	add(len(s.TechniqueKeys) > 0, "technique %q", s.TechniqueKeys)
	add(len(s.PassKeys) > 0, "passes %q", s.PassKeys)
	add(s.State != asset.State{}, "state %v", s.State)
	add(s.Action == Dispatch, "workgroups %v", s.Workgroups)
	add(s.Action == TakeCapture || s.Action == TakeBuffer, "as %q", s.Capture)
	for _, read := range p.reads(s) {
		add(true, "reads %q", read.Target)
	}
	return details
}

// DOT draws the plan for Graphviz: the steps in order, and the targets that they
// write and read.
func (p Plan) DOT() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", "", "&", "&amp;")
	var b strings.Builder
	b.WriteString("digraph plan {\n\tnode [shape=box];\n\ttarget0 [shape=ellipse, label=\"picture\"];\n")
	targets := map[string]int{}
	for i, t := range p.Targets {
		targets[t.Name] = i + 1
		fmt.Fprintf(&b, "\ttarget%d [shape=ellipse, label=\"%s\"];\n", i+1, quote.Replace(t.Name))
	}
	for i, step := range p.Steps {
		fmt.Fprintf(&b, "\tstep%d [label=\"%s\"];\n", i, quote.Replace(step.Path+"\n"+strings.Join(p.details(&step), "\n")))
		if i > 0 {
			fmt.Fprintf(&b, "\tstep%d -> step%d [style=dotted];\n", i-1, i)
		}
		for _, read := range p.reads(&step) {
			fmt.Fprintf(&b, "\ttarget%d -> step%d;\n", targets[read.Target], i)
		}
		if step.Action == CopyColor {
			fmt.Fprintf(&b, "\ttarget%d -> step%d;\n", targets[step.Source], i)
		}
		if step.Shadows != "" {
			fmt.Fprintf(&b, "\ttarget%d -> step%d;\n", targets[step.Shadows], i)
		}
		if step.Action == TakeCapture {
			fmt.Fprintf(&b, "\ttarget%d -> step%d;\n", targets[step.Target], i)
		} else if step.Action.usesTarget() {
			fmt.Fprintf(&b, "\tstep%d -> target%d;\n", i, targets[step.Target])
		}
	}
	return b.String() + "}\n"
}
