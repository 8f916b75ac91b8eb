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
	// temporary says that sent has steps that were on for one frame.
	temporary bool
	// anchors are the entities of its proximity filters.
	anchors []ecs.Entity
}

func (p *plans) pending(port *ScenePort) bool {
	return p.source != port.Plan || p.temporary || len(port.SwitchedOnce) > 0 ||
		slices.ContainsFunc(p.anchors, func(e ecs.Entity) bool { return !port.World.Alive(e) })
}

// pack returns the new plan, or nil if it has not changed.
func (p *plans) pack(port *ScenePort, materials *materials) *Plan {
	if !p.pending(port) {
		return nil
	}
	from, once := port.Plan, port.SwitchedOnce
	port.SwitchedOnce = nil
	made := &Plan{Targets: from.Targets, Shadows: from.Shadows, Windows: from.Windows, Antialias: from.Antialias, Linear: from.Linear}
	var err error
	if made.CropMargin, err = from.CropMargin(); err != nil {
		made.CropMargin = -1
	}
	if p.source == nil || !slices.Equal(p.source.Warnings, from.Warnings) {
		made.Warnings = from.Warnings
	}
	isOff := func(name string) bool {
		return !slices.Contains(port.SwitchedOn, name) && !slices.Contains(once, name)
	}
	p.anchors = nil
	for _, step := range from.Steps {
		if !slices.ContainsFunc(step.Switches, isOff) {
			step.Near = p.anchor(step.Near, port.World)
			made.Steps = append(made.Steps, step)
		}
	}
	for _, material := range from.Materials {
		made.Materials = append(made.Materials, materials.use(material, materials.waker))
	}
	if p.sent != nil {
		for _, id := range p.sent.Materials {
			materials.release(id)
		}
	}
	p.source, p.sent, p.temporary = from, made, len(once) > 0
	return made
}

// anchor returns the filters with zero in place of each dead entity. A backend knows entities
// by index, and would mistake it for the next to have that index.
func (p *plans) anchor(filters []plan.Proximity, w *ecs.World) []plan.Proximity {
	filters = slices.Clone(filters)
	for i, near := range filters {
		if w.Alive(near.Entity) {
			p.anchors = append(p.anchors, near.Entity)
		} else {
			filters[i].Entity = 0
		}
	}
	return filters
}
