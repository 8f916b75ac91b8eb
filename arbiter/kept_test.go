package arbiter_test

import (
	"context"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
)

func TestOnlyTheLazyMeshesThatAreNeededAreKept(t *testing.T) {
	dashed := asset.NewMaterial(asset.MaterialOptions{Strips: &asset.Strips{}})
	for name, c := range map[string]struct {
		change func(*rig, ecs.Entity)
		kept   map[asset.Topology]bool
	}{
		"edges":        {func(r *rig, e ecs.Entity) { r.Add(e, components.Edges{}) }, map[asset.Topology]bool{asset.Triangles: true}},
		"caps":         {func(r *rig, e ecs.Entity) { r.Add(e, components.Clip{}) }, map[asset.Topology]bool{asset.Triangles: true}},
		"strips":       {func(r *rig, e ecs.Entity) { ecs.Mut[components.Drawable](r.World, e).Material = dashed }, map[asset.Topology]bool{asset.Lines: true}},
		"no caps":      {change: func(r *rig, e ecs.Entity) { r.Add(e, components.Clip{NoCaps: true}) }},
		"other layers": {change: func(r *rig, e ecs.Entity) { r.Add(e, components.Clip{Layers: 2}) }},
		"other edges":  {change: func(r *rig, _ ecs.Entity) { r.Spawn(components.Edges{}) }},
	} {
		for topology := range asset.Points + 1 {
			for _, later := range []bool{false, true} {
				r, loads := newRig(t), 0
				e := r.draw(asset.LazyMesh("six", func(context.Context) (asset.Geometry, error) {
					loads++
					return asset.Geometry{Topology: topology, Positions: make([]mgl32.Vec3, 6)}, nil
				}), nil)
				wantLoads := 1
				if later && r.settle().Assets.Meshes[0].Lazy && c.kept[topology] {
					wantLoads++
				}
				c.change(r, e)
				sent := r.settle().Assets.Meshes
				kept := len(sent) > 0 && !sent[0].Lazy
				c.change(r, e)
				if r.settle(); kept != c.kept[topology] || loads != wantLoads {
					t.Errorf("%s, topology %d, later %v: kept is %v after %d loads", name, topology, later, kept, loads)
				}
			}
		}
	}
}
