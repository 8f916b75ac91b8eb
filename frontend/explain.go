package frontend

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/ecs"
)

// Verdict is what one view did with an entity.
type Verdict struct {
	// View is the path of the frame graph's leaf.
	View string
	// Drawn means sent to the GPU. Something nearer may still cover it.
	Drawn bool
	// Reason says why it was not.
	Reason string
}

// String gives the verdict as a line.
func (v Verdict) String() string {
	if v.Drawn {
		return v.View + ": drawn"
	}
	return v.View + ": " + v.Reason
}

// Explain says, for each view of the last frame that the engine was given, that it
// drew e or why not. It waits for that frame to be built. Without an engine, or
// before its first frame, there are no views.
func (s *Scene) Explain(e ecs.Entity) []Verdict {
	s.mustBeAlive(e)
	if s.engine.Backend == nil {
		return nil
	}
	var verdicts []Verdict
	for _, v := range s.engine.Backend.Explain(e) {
		verdicts = append(verdicts, Verdict(v))
	}
	for _, step := range s.graph.whole.Steps {
		ran := slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.View == step.Path })
		if off := s.graph.offSwitch(step); step.Action.Draws() && !ran && off >= 0 {
			verdicts = append(verdicts, Verdict{View: step.Path, Reason: fmt.Sprintf("the Switch %q is off", step.Switches[off])})
		}
	}
	for _, path := range s.graph.whole.Muted {
		verdicts = append(verdicts, Verdict{View: path, Reason: "the view is under a NoDraw"})
	}
	return verdicts
}
