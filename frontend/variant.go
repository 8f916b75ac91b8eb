package frontend

import (
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

// instance is on the root of a copy of a model.
type instance struct {
	model *model.Model
	// parts are listed only if the model has variants.
	parts []drawnPart
}

// drawnPart is an entity that draws one of a node's drawables.
type drawnPart struct {
	entity ecs.Entity
	node   *model.Node
	index  int
	// shown is what the model last gave it, whatever the program has done since.
	shown components.Drawable
}

// SetVariant switches the copy of a model that has this root to one of the model's Variants, by name
// or else by index; the empty name switches it back. Only the parts that differ are touched,
// and other copies are not. For an unknown name it changes nothing, and the error lists the names.
// The first use of a variant decodes its textures, unless [model.Model.Variant] has done so.
func (s *Scene) SetVariant(root ecs.Entity, name string) error {
	s.mustBeAlive(root)
	copied, ok := ecs.Lookup[instance](s.world, root)
	if !ok {
		return errors.New("set variant: the entity is not the root of a model; give the one that Instantiate returned")
	}
	variant, err := copied.model.Variant(name)
	if err != nil {
		return fmt.Errorf("set variant: %w", err)
	}
	for i := range copied.parts {
		p := &copied.parts[i]
		if p.index >= len(p.node.Drawables) || !s.world.Alive(p.entity) {
			continue
		}
		if drawable := variant.Drawable(p.node, p.index); drawable != p.shown {
			p.shown = drawable
			ecs.Set(s.world, p.entity, drawable)
		}
	}
	return nil
}
