package arbiter

import (
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// keeper finds the lazy meshes whose geometry a backend must keep after all, since it makes edges, strips
// or caps of them. They are sent as other meshes are, so walls and recordings have them too.
type keeper struct {
	world     *ecs.World
	drawables *ecs.Query[components.Drawable]
	edges     *ecs.Query[components.Edges]
	clips     capping
	// lazy and strips say that there has been such a mesh, and such a material.
	lazy, strips bool
}

func newKeeper(w *ecs.World) keeper {
	return keeper{world: w, drawables: ecs.NewQuery[components.Drawable](w), edges: ecs.NewQuery[components.Edges](w)}
}

// update follows the packing of a batch's rows, and loads again those that have already been dropped.
func (k *keeper) update(b *Batch, d *drawables) {
	a := &b.Assets
	k.lazy = k.lazy || slices.ContainsFunc(a.Meshes, func(m Mesh) bool { return m.Loading })
	k.strips = k.strips || slices.ContainsFunc(a.Materials, (*Material).HasStrips)
	changes := len(a.Meshes) + len(a.Materials) + len(Drawables.In(b).Entities) + len(Parents.In(b).Entities) + len(Edges.In(b).Entities)
	if reclipped := k.clips.update(b); !k.lazy || changes == 0 && !reclipped || !k.strips && k.edges.Count()+len(k.clips.layers) == 0 {
		return
	}
	for rows := range k.drawables.All() {
		for i, drawable := range rows.A.Read() {
			if drawable.Mesh == nil {
				continue
			}
			ids := d.entries[d.of[rows.Entities[i].Index()]].state
			mesh := &d.meshes.entries[ids.Mesh].state
			if mesh.load == nil && !mesh.dropped[asset.Triangles] && !mesh.dropped[asset.Lines] {
				continue
			}
			mesh.keep[asset.Triangles] = mesh.keep[asset.Triangles] || k.hasEdges(rows.Entities[i]) || k.clips.caps(k.world, rows.Entities[i])
			mesh.keep[asset.Lines] = mesh.keep[asset.Lines] || d.materials.entries[ids.Material].state.HasStrips()
			if sent := slices.Index(mesh.dropped[:], true); mesh.load == nil && mesh.keep[sent] {
				mesh.load = d.meshes.startLoad(ids.Mesh, drawable.Mesh)
			}
		}
	}
}

func (k *keeper) hasEdges(e ecs.Entity) bool {
	for e != 0 && !ecs.Has[components.Edges](k.world, e) {
		parent, _ := ecs.Lookup[Parent](k.world, e)
		e = ecs.Entity(parent)
	}
	return e != 0
}
