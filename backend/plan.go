package backend

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/plan"
)

func (b *Backend) applyPlan(p *arbiter.Plan) {
	b.plan, b.planStencils, b.overrideKeys = *p, false, make([]string, len(p.Steps))
	b.out.Warnings = append(b.out.Warnings, p.Warnings...)
	b.findTargets()
	for i, step := range p.Steps {
		b.planStencils = b.planStencils || step.State.Stencil != asset.Stencil{}
		for _, override := range step.Overrides {
			b.overrideKeys[i] += fmt.Sprint(p.Materials[override], " ")
		}
	}
}

func (b *Backend) planMaterial(i int) *material { return &b.assets.materials[b.plan.Materials[i]] }

// lastUse returns the last step that draws into a target or may read it.
func (b *Backend) lastUse(target string) int {
	if options := b.targetOptions[target]; options.window == target || options.Keep {
		return len(b.plan.Steps)
	}
	readers, byEntities := b.assets.readers[target], false
	for id := range readers {
		byEntities = byEntities || b.assets.materials[id].first != nobody
	}
	reads := func(material int) bool { return readers[b.plan.Materials[material]] }
	for i := len(b.plan.Steps) - 1; i >= 0; i-- {
		s := &b.plan.Steps[i]
		runs := s.Action == plan.DrawScreen || s.Action == plan.Dispatch
		if s.Target == target || s.Shadows == target || s.Action.Draws() && byEntities || runs && reads(s.Material) || slices.ContainsFunc(s.Overrides, reads) {
			return i
		}
	}
	return -1
}
