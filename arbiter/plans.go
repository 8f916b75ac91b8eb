package arbiter

import (
	"slices"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

// plans tracks a scene's frame graph. Its materials stay in use whether or not
// their steps are on, so that a buffer keeps its contents meanwhile.
type plans struct {
	// sent was made from source, and holds a use of each of its materials.
	source *plan.Plan
	sent   *Plan
	// passing says that sent has steps that were on for one frame.
	passing bool
	// anchors are the entities of its proximity filters.
	anchors []ecs.Entity
	world   *ecs.World
}

func (p *plans) pending(port *Port) bool {
	return p.source != port.Plan || p.passing || len(port.SwitchedOnce) > 0 ||
		slices.ContainsFunc(p.anchors, func(e ecs.Entity) bool { return !p.world.Alive(e) })
}

// pack returns the new plan, or nil if it has not changed.
func (p *plans) pack(port *Port, materials *materials) *Plan {
	if !p.pending(port) {
		return nil
	}
	from := port.Plan
	made := &Plan{Targets: from.Targets, Shadows: from.Shadows, Windows: from.Windows, Antialias: from.Antialias, Linear: from.Linear}
	var err error
	if made.CropMargin, err = from.CropMargin(); err != nil {
		made.CropMargin = -1
	}
	if p.source == nil || !slices.Equal(p.source.Warnings, from.Warnings) {
		made.Warnings = from.Warnings
	}
	isOff := func(name string) bool {
		return !slices.Contains(port.SwitchedOn, name) && !slices.Contains(port.SwitchedOnce, name)
	}
	p.anchors = nil
	for _, step := range from.Steps {
		if !slices.ContainsFunc(step.Switches, isOff) {
			step.Near = p.anchor(step.Near)
			made.Steps = append(made.Steps, step)
		}
	}
	for _, material := range from.Materials {
		made.Materials = append(made.Materials, materials.use(material))
	}
	if p.sent != nil {
		for _, id := range p.sent.Materials {
			materials.release(id)
		}
	}
	p.source, p.sent, p.passing, port.SwitchedOnce = from, made, len(port.SwitchedOnce) > 0, nil
	return made
}

// anchor returns the filters with the zero entity for any that has died, whose
// index a backend could not tell from its next owner's.
func (p *plans) anchor(filters []plan.Proximity) []plan.Proximity {
	filters = slices.Clone(filters)
	for i, near := range filters {
		if p.world.Alive(near.Entity) {
			p.anchors = append(p.anchors, near.Entity)
		} else {
			filters[i].Entity = 0
		}
	}
	return filters
}
