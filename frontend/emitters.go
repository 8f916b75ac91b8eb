package frontend

import (
	"cmp"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// emitters keeps frames coming while there are particles, which change with no edit.
type emitters struct {
	query    *ecs.Query[components.Emitter]
	emitting bool
	// added has the time at which each was, for one that is set again with no Start.
	added map[ecs.Entity]float64
}

func (m *emitters) init(s *Scene) {
	m.query, m.added = ecs.NewQuery[components.Emitter](s.world), map[ecs.Entity]float64{}
	ecs.OnRemove(s.world, func(entity ecs.Entity, _ *components.Emitter) { delete(m.added, entity) })
	ecs.OnAdd(s.world, func(entity ecs.Entity, _ *components.Emitter) {
		m.added[entity], m.emitting = s.elapsed.Seconds(), true
	})
	onSet(s.world, func(entity ecs.Entity, e *components.Emitter) { *e = m.filled(entity, *e) })
}

func (m *emitters) filled(entity ecs.Entity, e components.Emitter) components.Emitter {
	e.Start = cmp.Or(e.Start, m.added[entity])
	return e.WithDefaults()
}

// update also asks for the frame after the last particle has died.
func (m *emitters) update(s *Scene) {
	wasEmitting := m.emitting
	m.emitting = false
	for rows := range m.query.All() {
		for i, e := range rows.A.Read() {
			filled := m.filled(rows.Entities[i], e)
			if filled != e {
				*rows.A.Mut(i) = filled
			}
			m.emitting = m.emitting || s.elapsed.Seconds() < filled.End() && !s.Hidden(rows.Entities[i])
		}
	}
	if wasEmitting || m.emitting {
		s.Redraw()
	}
}
