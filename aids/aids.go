// Package aids draws what makes data readable: [Axes], [Arrows], [Lines] and [Tubes]. Each is a plain
// value, which [Add] turns into an entity and [Set] changes. Grids, edges and wireframes need no mesh,
// and are components: see [components.Grid] and [components.Edges].
package aids

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
)

// Aid is an [Axes], an [Arrows], a [Lines] or a [Tubes]. Its slices are copied, and stay the caller's.
type Aid interface {
	// build changes nothing if it fails.
	build(*ecs.World, *drawing) error
}

// drawing is the component that holds what an entity's aid is drawn with, for the next one to reuse.
type drawing struct {
	mesh     *asset.Mesh
	material *asset.Material
	// instances count only if repeated is set.
	instances components.Instances
	repeated  bool
	// shared, unless zero, takes the place of the mesh and the material. It comes from the world's [sharedAxes].
	shared components.Drawable
	// arrowSides is zero unless the mesh is an arrow.
	arrowSides int
}

// Add spawns an entity that shows an aid in its own space. Parent may be zero, for none.
// On an error it spawns nothing.
func Add(scene *frontend.Scene, parent ecs.Entity, aid Aid) (ecs.Entity, error) {
	if parent != 0 && !scene.World().Alive(parent) {
		return 0, fmt.Errorf("aids: the parent %v is not alive", parent)
	}
	d, err := built(scene.World(), drawing{}, aid)
	if err != nil {
		return 0, err
	}
	e := scene.Spawn(components.Transform{})
	if d.show(scene.World(), e); parent != 0 {
		scene.SetParent(e, parent)
	}
	return e, nil
}

// Set has an entity show an aid, in place of its Drawable and its Instances. It may be called in every
// frame, and keeps the entity's mesh and material, but for those that [Axes] share. On an error it changes nothing.
func Set(scene *frontend.Scene, e ecs.Entity, aid Aid) error {
	if !scene.World().Alive(e) {
		return fmt.Errorf("aids: %v is not alive", e)
	}
	old, _ := ecs.Lookup[drawing](scene.World(), e)
	d, err := built(scene.World(), old, aid)
	if err == nil {
		d.show(scene.World(), e)
	}
	return err
}

// ScaleOf returns the colour scale that an entity is drawn with, for a legend. That of an aid has the
// range that it was fitted to. It is zero if there is none.
func ScaleOf(scene *frontend.Scene, e ecs.Entity) asset.ColorScale {
	d, _ := ecs.Lookup[components.Drawable](scene.World(), e)
	return *cmp.Or(d.MaterialOptions().ColorScale, &asset.ColorScale{})
}

func built(w *ecs.World, d drawing, aid Aid) (drawing, error) {
	if aid == nil {
		return d, errors.New("aids: the aid is nil")
	}
	if d.shared = (components.Drawable{}); d.mesh == nil {
		d.mesh, d.material = &asset.Mesh{}, &asset.Material{}
	}
	if err := aid.build(w, &d); err != nil {
		return d, fmt.Errorf("%T: %w", aid, err)
	}
	return d, nil
}

func (d *drawing) show(w *ecs.World, e ecs.Entity) {
	ecs.Set(w, e, *d)
	if ecs.Set(w, e, cmp.Or(d.shared, components.Drawable{Mesh: d.mesh, Material: d.material})); d.repeated {
		ecs.Set(w, e, d.instances)
	} else {
		ecs.Remove[components.Instances](w, e)
	}
}
