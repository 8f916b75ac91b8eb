package clipping

import (
	"slices"

	"github.com/diorama3d/diorama/backend/internal/rendertree"
)

// aroundPoses returns a modifier that follows the one that poses meshes. It has the sphere of an entity
// hold the caps that it shares with its siblings, wherever their own poses take them.
func (s *solids) aroundPoses(poses rendertree.Modifier) rendertree.Modifier {
	moved := func(other share) bool { return s.tree.Stale(other.entity) || poses.Outdated(other.entity) }
	return rendertree.Modifier{
		Outdated: func(i uint32) bool { return slices.ContainsFunc(s.partners(i), moved) },
		Modify: func(i uint32, m *rendertree.Modified) error {
			if m.Pose == nil {
				return nil
			}
			for _, other := range s.partners(i) {
				// Its own job may be posing it now, so this poses a copy.
				if posed := s.tree.Unmodified(other.entity); poses.Modify(other.entity, &posed) == nil {
					m.Radius = max(m.Radius, posed.Center.Sub(m.Center).Len()+posed.Radius)
				}
			}
			return nil
		},
	}
}

// partners returns the shares that siblings have in an entity's body.
func (s *solids) partners(i uint32) []share {
	if b := s.joined(i); b != nil {
		return b.shares[1:]
	}
	return nil
}
