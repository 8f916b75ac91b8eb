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
	// trailers has those that are leaving particles behind.
	trailers map[ecs.Entity]*trailer
}

func (m *emitters) init(s *Scene) {
	m.query, m.added, m.trailers = ecs.NewQuery[components.Emitter](s.world), map[ecs.Entity]float64{}, map[ecs.Entity]*trailer{}
	ecs.OnRemove(s.world, func(entity ecs.Entity, _ *components.Emitter) {
		delete(m.added, entity)
		m.dropTrail(s.world, entity)
	})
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
			alive := s.elapsed.Seconds() < filled.End()
			if m.emitting = m.emitting || alive && !s.Hidden(rows.Entities[i]); alive && filled.LeftBehind && filled.Validate() == nil {
				m.extendTrail(s, rows.Entities[i], &filled)
			} else {
				m.dropTrail(s.world, rows.Entities[i])
			}
		}
	}
	if wasEmitting || m.emitting {
		s.Redraw()
	}
}
