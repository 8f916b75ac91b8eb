// Package report collects what a frame has to tell the application.
package report

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
)

// MaxListed is how many entities with one kind of fault are named in a frame.
const MaxListed = 8

// Report is one frame's feedback and warnings. It belongs to one goroutine at a time.
type Report struct {
	arbiter.Feedback
	// Warnings say what was changed to fit the device, or is probably a mistake.
	Warnings []string
}

// Problem says what the scene asks of an entity, or of none, that the picture lacks.
func (r *Report) Problem(e ecs.Entity, format string, args ...any) {
	r.Problems = append(r.Problems, arbiter.Problem{Entity: e, Message: fmt.Sprintf(format, args...)})
}

// Once is for a problem that many draws may run into. It drops repeats, and all past the first few.
func (r *Report) Once(message string) {
	const most = 64
	if p := (arbiter.Problem{Message: message}); len(r.Problems) < most && !slices.Contains(r.Problems, p) {
		r.Problems = append(r.Problems, p)
	}
}

// Warn adds a warning.
func (r *Report) Warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
