package plan

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

func (a Action) usesTarget() bool { return a != Dispatch && a != TakeBuffer }

// reads lists the attachments that a step's own materials name. Those that the
// scene's materials name are checked as they are drawn.
func (p Plan) reads(s *Step) (reads []asset.Attachment) {
	if s.Action != DrawScreen && s.Action != Dispatch {
		return nil
	}
	params := asset.Params{}
	maps.Copy(params, p.Materials[s.Material].Options().Params)
	for _, override := range slices.Backward(s.Overrides) {
		for name, value := range p.Materials[override].Options().Params {
			if params[name] != nil {
				params[name] = value
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if read, ok := params[name].(asset.Attachment); ok {
			reads = append(reads, read)
		}
	}
	return reads
}

// CheckFlow follows the targets from step to step.
func (p *Plan) CheckFlow() error {
	written := map[string]bool{}
	for i := range p.Steps {
		s := &p.Steps[i]
		faults := []error{p.checkTarget(s)}
		for _, read := range p.reads(s) {
			faults = append(faults, p.checkRead(s, read, written[read.Target]))
		}
		if err := errors.Join(faults...); err != nil {
			return fmt.Errorf("frame graph: %s: %w", s.Path, err)
		}
		if s.Action.usesTarget() && s.Action != TakeCapture {
			written[s.Target] = true
		}
		p.warnOfWaste(i)
		p.warnOfShadows(s)
	}
	return nil
}

func (p *Plan) checkTarget(s *Step) error {
	switch t := p.Target(s.Target); {
	case t == nil || !s.Action.usesTarget():
	case p.IsShadows(t.Name) && (!s.Action.Draws() || s.Shadows != ""):
		return errors.New("inside CastShadows, nodes can only filter and draw entities")
	case s.Action == TakeCapture && (len(t.Colors) == 0 || t.Colors[0] > Linear8):
		return fmt.Errorf("the first image of %q is not of 8-bit colour; blit it to a target that is, and capture that", t.Name)
	case t.NoDepth && s.State.Stencil != asset.Stencil{}:
		return fmt.Errorf("it uses the stencil, which %q lacks, having NoDepth", t.Name)
	}
	return nil
}

func (p *Plan) checkRead(s *Step, read asset.Attachment, written bool) error {
	switch t := p.Target(read.Target); {
	case t == nil:
		return fmt.Errorf("it reads %q, and no Target has that name", read.Target)
	case s.Action.usesTarget() && s.Target == read.Target:
		return fmt.Errorf("it reads %q while drawing into it; draw into another target", read.Target)
	case !written && !t.Keep:
		return fmt.Errorf("it reads %q before anything has drawn into it; move that Target earlier", read.Target)
	case read.Depth && (t.NoDepth || t.Antialias):
		return fmt.Errorf("it reads the depth of %q, which has NoDepth or is antialiased", read.Target)
	case !read.Depth && (read.Color < 0 || read.Color >= len(t.Colors)):
		return fmt.Errorf("it reads colour image %d of %q, which has %d", read.Color, read.Target, len(t.Colors))
	}
	return nil
}

// warnOfShadows notices a view whose shadows are fitted to the default camera, and not its own.
func (p *Plan) warnOfShadows(s *Step) {
	if i, ok := p.shadows[s.Shadows]; ok {
		if maps := &p.Shadows[i]; s.Action == DrawOpaque && maps.Camera == 0 && s.Camera != 0 && maps.Bounds == (asset.Bounds{}) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("the shadows of %s are fitted to the default camera; put the Shadows inside its Camera", s.Path))
		}
	}
}

// warnOfWaste compares a step with the run of steps before it that share its target.
func (p *Plan) warnOfWaste(i int) {
	const lookBack = 64
	s := &p.Steps[i]
	for n := i - 1; n >= max(0, i-lookBack); n-- {
		earlier := &p.Steps[n]
		drew := earlier.Action.Draws() || earlier.Action == DrawScreen
		if !drew || earlier.Target != s.Target || earlier.Layer != s.Layer || !slices.Equal(earlier.Switches, s.Switches) {
			return
		}
		switch {
		case s.Action == ClearAll && s.Viewport.holds(earlier.Viewport):
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s erases what %s drew, which nothing has read", s.Path, earlier.Path))
			return
		case s.Action.Draws() && s.repeats(earlier):
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s draws just what %s did", s.Path, earlier.Path))
			return
		}
	}
}

// repeats reports whether two steps differ only in their paths.
func (s *Step) repeats(other *Step) bool {
	if s.Action != other.Action || s.Viewport != other.Viewport || s.Camera != other.Camera {
		return false // Reflection is slow.
	}
	renamed := *other
	renamed.Path = s.Path
	return reflect.DeepEqual(&renamed, s)
}

func (r Rect) holds(o Rect) bool {
	return r.X <= o.X && r.Y <= o.Y && r.X+r.Width >= o.X+o.Width && r.Y+r.Height >= o.Y+o.Height
}
