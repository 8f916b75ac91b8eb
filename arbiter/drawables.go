package arbiter

import (
	"cmp"
	"context"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/jobs"
)

// drawables turns each entity's Drawable into an id, and so decides which assets
// are in use.
type drawables struct {
	registry[components.Drawable, Drawable]
	meshes    meshes
	materials materials
	tracker   *ecs.Tracker[components.Drawable]
	// of is each entity's id, by index.
	of []ID
	// plain stands in for a nil material.
	plain *asset.Material
}

func newDrawables(w *ecs.World, waker *Waker, pool *jobs.Pool) *drawables {
	d := &drawables{
		tracker: ecs.NewTracker[components.Drawable](w),
		plain:   asset.NewMaterial(components.Drawable{}.MaterialOptions()),
	}
	d.meshes.pool, d.meshes.waker, d.materials.waker = pool, waker, waker
	d.meshes.background, d.meshes.cancel = context.WithCancel(context.Background())
	return d
}

func (d *drawables) pack(b *Batch) {
	d.of = arrays.Resized(d.of, b.IndexLimit)
	if d.tracker.Pending() {
		d.packRows(b)
	} else {
		Drawables.In(b).reset(nil, 0)
	}
	d.sweep(func(e *entry[components.Drawable, Drawable]) {
		d.meshes.release(e.state.Mesh)
		d.materials.release(e.state.Material)
	})
	d.meshes.pack(&b.Assets, b.Clock.Frame)
	d.materials.pack(&b.Assets)
}

func (d *drawables) packRows(b *Batch) {
	column := Drawables.In(b)
	column.reset(d.tracker.Removed(), d.tracker.Count())
	for _, e := range column.Removed {
		d.assign(e, 0)
	}
	at := 0
	for entities, values := range d.tracker.Changed() {
		for i, e := range entities {
			id := d.use(values[i], &b.Assets)
			d.assign(e, id)
			column.Entities[at], column.Values[at] = e, id
			at++
		}
	}
}

func (d *drawables) assign(e ecs.Entity, id ID) {
	d.release(d.of[e.Index()])
	d.of[e.Index()] = id
}

func (d *drawables) use(drawable components.Drawable, into *Assets) ID {
	if drawable == (components.Drawable{}) {
		return 0
	}
	e, added := d.acquire(drawable)
	if added {
		e.state = Drawable{e.id, d.meshes.use(drawable.Mesh, d.meshes.waker), d.materials.use(cmp.Or(drawable.Material, d.plain), d.materials.waker)}
		*arrays.At(&into.Drawables, uint32(len(into.Drawables))) = e.state
	}
	return e.id
}

// Pending reports whether a drawable or an asset has changed, or a mesh has loaded.
func (d *drawables) Pending() bool {
	return d.tracker.Pending() || d.meshes.pending() || d.materials.pending()
}

// Close stops watching, and waits for the loads that it cancels.
func (d *drawables) Close() {
	d.tracker.Close()
	d.meshes.close()
	d.materials.close()
}
