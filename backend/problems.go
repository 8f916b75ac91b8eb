package backend

import (
	"maps"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

// maxListed is the number of broken transforms that are named one by one.
const maxListed = 8

// reportView says why a view has no eye, unless another has said the same.
func (b *Backend) reportView(step *plan.Step, camera ecs.Entity, err error) {
	said := func(p arbiter.Problem) bool { return strings.HasSuffix(p.Message, err.Error()) }
	if !slices.ContainsFunc(b.out.Feedback.Problems, said) {
		b.out.problem(camera, "%s draws nothing: %v", step.Path, err)
	}
}

// reportScene lists the broken transforms and assets.
func (b *Backend) reportScene() {
	for n, i := range b.tree.broken.AppendTo(nil) {
		if n == maxListed {
			b.out.problem(0, "more entities have broken transforms")
			break
		}
		e := b.tree.entity(i)
		b.out.problem(e, "%s and its subtree are not drawn: its transform has a NaN or an infinity, or is too large", b.sparse.describe(e))
	}
	b.reportExtras()
	if faults := b.assets.meshFaults; len(faults) > 0 {
		for _, message := range slices.Sorted(maps.Values(faults)) {
			if message != stillLoading {
				b.out.problemOnce(message)
			}
		}
	}
}
