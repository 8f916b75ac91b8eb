package framegraph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/plan"
)

const (
	// maxNodes bounds a graph, counting a reused subgraph at each use.
	maxNodes = 1 << 14
	// maxDepth bounds the path and the filters that each step carries.
	maxDepth = 128
)

// Plan is a graph resolved to the steps of a frame, for reading.
type Plan plan.Sealed

// String lists the steps, one a line.
func (p Plan) String() string { return plan.Sealed(p).Open().String() }

// DOT draws the steps for Graphviz, in order, with the targets that they write and read.
func (p Plan) DOT() string { return plan.Sealed(p).Open().DOT() }

// Warnings say what is allowed, and is probably a mistake.
func (p Plan) Warnings() []string { return slices.Clone(plan.Sealed(p).Open().Warnings) }

// Resolve checks graphs that run one after another, of up to 16,384 nodes in all and nested
// up to 128 deep. An error gives the path of the node at fault.
func Resolve(roots ...Node) (_ Plan, err error) {
	r := resolver{captures: map[string]bool{}, smoothed: map[string]smoothedTarget{}, materials: map[*asset.Material]int{}, filtered: map[string][]plan.Rect{}, inPicture: map[string]bool{}}
	var last []plan.Step
	for i, root := range roots {
		if err == nil && !root.IsZero() {
			r.nodes++
			err = r.visit(root, root.label(), 1, place{Step: plan.Step{Viewport: plan.Whole(), Detail: plan.DefaultDetail, Occlusion: true, SecondSample: true, BlendLayers: plan.DefaultBlendLayers, Overlay: i > 0}})
		}
		if i == 0 && len(roots) > 1 {
			last = r.takeWholeCaptures()
		}
	}
	r.plan.Steps = append(r.plan.Steps, last...)
	for name := range r.inPicture {
		if t := r.plan.Target(name); t != nil {
			t.Antialias = r.plan.Antialias
		}
	}
	if r.finishSmoothing(); err == nil {
		err = r.plan.CheckFlow()
	}
	if err != nil {
		return Plan{}, err
	}
	r.gatherFilters()
	return Plan(plan.Seal(&r.plan)), nil
}

// place is all that a node inherits.
type place struct {
	plan.Step
	noDraw bool
}

type resolver struct {
	plan     plan.Plan
	captures map[string]bool
	// inPicture names the targets that stand in for the picture.
	inPicture map[string]bool
	// enclosing names the Capture nodes that have children.
	enclosing []string
	// smoothed is keyed by the name of each target's copy, and so is filtered, which has the viewports.
	smoothed map[string]smoothedTarget
	filtered map[string][]plan.Rect
	// materials has the place of each in the plan.
	materials map[*asset.Material]int
	// nodes counts the root and the children of every node entered.
	nodes int
}

func (r *resolver) visit(n Node, path string, depth int, inherited place) error {
	if n.IsZero() {
		return nil
	}
	inherited.Path = path
	if err := r.enter(n, depth, &inherited); err != nil {
		return fmt.Errorf("frame graph: %s: %w", path, err)
	}
	if n.expand != nil {
		n.children = n.expand(r, &inherited, n.children)
	}
	for i, label := range labels(n.children) {
		if err := r.visit(n.children[i], path+"/"+label, depth+1, inherited); err != nil {
			return err
		}
	}
	if n.leave != nil {
		n.leave(r, inherited)
	}
	return nil
}

func (r *resolver) enter(n Node, depth int, inherited *place) error {
	r.nodes += len(n.children)
	switch {
	case r.nodes > maxNodes:
		return fmt.Errorf("the graph has more than %d nodes", maxNodes)
	case depth > maxDepth:
		return fmt.Errorf("the graph is more than %d nodes deep", maxDepth)
	case len(n.children) == 0 && !n.empty:
		return errors.New("it has no children, so it draws nothing; put Forward() inside it")
	case n.enter != nil:
		return n.enter(r, inherited)
	}
	return nil
}

// add appends a step at the place in the graph and on the target that at has.
func (r *resolver) add(step plan.Step, at place) {
	if at.noDraw && (step.Action.Draws() || step.Action == plan.DrawScreen || step.Action == plan.Dispatch) {
		if step.Action.Draws() {
			r.plan.Muted = append(r.plan.Muted, at.Path)
		}
		return
	}
	step.Path, step.Switches, step.Window, step.Overlay = at.Path, at.Switches, at.Window, at.Overlay
	step.Target, step.Layer, step.Offscreen, step.Viewport = at.Target, at.Layer, at.Offscreen, at.Viewport
	r.plan.Steps = append(r.plan.Steps, step)
}

func (r *resolver) claimCapture(name string) error {
	if r.captures[name] {
		return fmt.Errorf("another Capture is called %q", name)
	}
	r.captures[name] = true
	return nil
}

// takeWholeCaptures removes the captures that enclose the last of the main picture's drawing, so
// that they can wait for the overlays.
func (r *resolver) takeWholeCaptures() (taken []plan.Step) {
	for i, step := range slices.Backward(r.plan.Steps) {
		switch {
		case step.Target != "" || step.Action == plan.TakeBuffer || step.Action == plan.Dispatch:
		case step.Action != plan.TakeCapture:
			return taken
		case step.Viewport == plan.Whole() && slices.Contains(r.enclosing, step.Capture):
			taken, r.plan.Steps = append(taken, step), slices.Delete(r.plan.Steps, i, i+1)
		}
	}
	return taken
}

// labels names siblings, with their positions where they would read the same.
func labels(siblings []Node) []string {
	names, uses := make([]string, len(siblings)), map[string]int{}
	for i, n := range siblings {
		names[i] = n.label()
		uses[names[i]]++
	}
	for i, name := range names {
		if uses[name] > 1 {
			names[i] = fmt.Sprintf("%s[%d]", name, i)
		}
	}
	return names
}

func (n Node) label() string {
	if n.name == "" {
		return n.kind
	}
	return fmt.Sprintf("%s(%q)", n.kind, n.name)
}
