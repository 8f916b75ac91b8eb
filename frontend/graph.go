package frontend

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/plan"
)

// graph is the scene's frame graph and its overlays, and which of their switches are on.
type graph struct {
	root     framegraph.Node
	overlays []overlay
	whole    plan.Plan
	// switches are those with anything to do.
	switches, on map[string]bool
}

type overlay struct {
	name string
	root framegraph.Node
}

// SetFrameGraph says how the scene is drawn from the next frame on. If the graph
// is not valid, it says why and keeps the old one. Switches stay as they were.
func (s *Scene) SetFrameGraph(root framegraph.Node) error { return s.resolve(root, s.graph.overlays) }

// FrameGraph returns the graph that was last set, or the default one, without the overlays. To add to
// a graph that other code made, wrap this in more nodes and set that.
func (s *Scene) FrameGraph() framegraph.Node { return s.graph.root }

// SetOverlay is like SetFrameGraph for a further graph, which runs after whichever the scene
// has. It replaces the last of this name, and the zero Node draws nothing. Overlays run in the
// order of their names' first use. Package overlay uses its import path.
func (s *Scene) SetOverlay(name string, root framegraph.Node) error {
	overlays := slices.Clone(s.graph.overlays)
	if i := slices.IndexFunc(overlays, func(o overlay) bool { return o.name == name }); i >= 0 {
		overlays[i].root = root
	} else {
		overlays = append(overlays, overlay{name, root})
	}
	return s.resolve(s.graph.root, overlays)
}

func (s *Scene) resolve(root framegraph.Node, overlays []overlay) error {
	roots := []framegraph.Node{root}
	for _, o := range overlays {
		roots = append(roots, o.root)
	}
	resolved, err := framegraph.Resolve(roots...)
	if err != nil {
		return err
	}
	s.graph.root, s.graph.overlays, s.graph.whole = root, overlays, *plan.Sealed(resolved).Open()
	s.graph.switches = map[string]bool{}
	for i := range s.graph.whole.Steps {
		for _, name := range s.graph.whole.Steps[i].Switches {
			s.graph.switches[name] = true
		}
	}
	s.replan()
	return nil
}

// Windows returns those of the frame graph, beside the main one, that are not under a
// Switch that is off.
func (s *Scene) Windows() (open []framegraph.WindowOptions) {
	on := map[string]bool{}
	for i := range s.graph.whole.Steps {
		if step := &s.graph.whole.Steps[i]; step.Window != "" && s.graph.offSwitch(*step) < 0 {
			on[step.Window] = true
		}
	}
	for _, w := range s.graph.whole.Windows {
		if on[w.Name] {
			open = append(open, framegraph.WindowOptions(w))
		}
	}
	return open
}

// offSwitch returns the place of the first of a step's switches that is off, or -1.
func (g *graph) offSwitch(step plan.Step) int {
	return slices.IndexFunc(step.Switches, func(name string) bool { return !g.on[name] })
}

// Redraw asks for a frame although nothing has changed, as shaders that read the
// time need. Call it from a system.
func (s *Scene) Redraw() { s.waker.Outdate() }

// Switch turns on or off the frame graph's Switch nodes of this name. It panics if
// there are none.
func (s *Scene) Switch(name string, on bool) {
	s.mustHaveSwitch(name)
	if s.graph.on[name] != on {
		s.graph.on[name] = on
		s.replan()
	}
}

// SwitchOnce is like Switch, but turns them on for the next frame alone.
func (s *Scene) SwitchOnce(name string) {
	s.mustHaveSwitch(name)
	s.port.SwitchedOnce = append(s.port.SwitchedOnce, name)
}

func (s *Scene) mustHaveSwitch(name string) {
	if !s.graph.switches[name] {
		panic(fmt.Sprintf("frontend: the frame graph has no Switch called %q with anything to do; set the graph first", name))
	}
}

func (s *Scene) replan() { s.port.Plan = new(s.graph.whole) }
