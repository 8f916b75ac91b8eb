package arbiter

import (
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/jobs"
)

// followExtras follows the components that bend or multiply a mesh.
func followExtras(c *columns) {
	follow(c, func(b *Batch) *Column[components.Skin] { return &b.Skins })
	follow(c, func(b *Batch) *Column[components.Emitter] { return &b.Emitters })
	followAs(c, func(m components.Morph) components.Morph { return components.Morph{Weights: slices.Clone(m.Weights)} },
		func(b *Batch) *Column[components.Morph] { return &b.Morphs })
	followAs(c, func(in components.Instances) components.Instances {
		return components.Instances{Positions: slices.Clone(in.Positions), Rotations: slices.Clone(in.Rotations), Scales: slices.Clone(in.Scales), Colors: slices.Clone(in.Colors)}
	}, func(b *Batch) *Column[components.Instances] { return &b.Instances })

	skins := ecs.NewQuery[components.Skin](c.world)
	c.builtIn = append(c.builtIn, func(b *Batch, _ *jobs.Pool) {
		b.Disjointed = b.Disjointed[:0]
		if len(b.Skins.Entities)+len(b.Transforms.Removed)+len(b.Parents.Removed) == 0 {
			return
		}
		dead := func(joint ecs.Entity) bool { return !c.world.Alive(joint) }
		for rows := range skins.All() {
			for i, skin := range rows.A.Read() {
				if slices.ContainsFunc(skin.Joints, dead) {
					b.Disjointed = append(b.Disjointed, rows.Entities[i])
				}
			}
		}
	})
}
