package backend

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// sparseComponents are those that few entities have, or that few frames read.
type sparseComponents struct {
	cameras      few[components.Camera]
	suns         few[components.DirectionalLight]
	ambients     few[components.AmbientLight]
	points       few[components.PointLight]
	spots        few[components.SpotLight]
	environments few[arbiter.Environment]
	fogs         few[components.Fog]
	extents      few[components.Extent]
	// cameraOrder is oldest first.
	cameraOrder []ecs.Entity
	names       map[ecs.Entity]components.Name
}

func (s *sparseComponents) apply(b *arbiter.Batch) {
	s.cameras.apply(arbiter.Cameras.In(b))
	s.cameraOrder = append(s.cameraOrder[:0], b.CameraOrder...)
	s.suns.apply(arbiter.Suns.In(b))
	s.ambients.apply(arbiter.Ambients.In(b))
	s.points.apply(arbiter.PointLights.In(b))
	s.spots.apply(arbiter.SpotLights.In(b))
	s.environments.apply(arbiter.Environments.In(b))
	s.fogs.apply(arbiter.Fogs.In(b))
	s.extents.apply(arbiter.Extents.In(b))
	if s.names == nil {
		s.names = map[ecs.Entity]components.Name{}
	}
	for _, e := range arbiter.Names.In(b).Removed {
		delete(s.names, e)
	}
	for i, e := range arbiter.Names.In(b).Entities {
		s.names[e] = arbiter.Names.In(b).Values[i]
	}
}

// describe names an entity in a message.
func (s *sparseComponents) describe(e ecs.Entity) string {
	if name, ok := s.names[e]; ok {
		return fmt.Sprintf("%v (%q)", e, name)
	}
	return e.String()
}

// few holds one component in order of entity index.
type few[T any] []owned[T]

type owned[T any] struct {
	entity ecs.Entity
	value  T
}

func (f few[T]) find(e ecs.Entity) (at int, found bool) {
	at, found = slices.BinarySearchFunc(f, e.Index(), func(o owned[T], index uint32) int { return cmp.Compare(o.entity.Index(), index) })
	return at, found && f[at].entity == e
}

func (f *few[T]) apply(c *arbiter.Column[T]) {
	for _, e := range c.Removed {
		if at, found := f.find(e); found {
			*f = slices.Delete(*f, at, at+1)
		}
	}
	for i, e := range c.Entities {
		if at, found := f.find(e); found {
			(*f)[at].value = c.Values[i]
		} else {
			*f = slices.Insert(*f, at, owned[T]{e, c.Values[i]})
		}
	}
}
