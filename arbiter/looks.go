package arbiter

import (
	"cmp"
	"context"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/arrays"
)

// looks turns each entity's Drawable into an id, and so decides which assets
// are in use.
type looks struct {
	registry[components.Drawable, Look]
	meshes    meshes
	materials materials
	tracker   *ecs.Tracker[components.Drawable]
	// of is each entity's look, by index.
	of []ID
	// plain stands in for a nil material.
	plain *asset.Material
}

func newLooks(w *ecs.World, port *Port) *looks {
	l := &looks{
		tracker: ecs.NewTracker[components.Drawable](w),
		plain:   asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(0.8, 0.8, 0.8), Roughness: 1}),
	}
	l.meshes.port, l.materials.port = port, port
	l.meshes.background, l.meshes.cancel = context.WithCancel(context.Background())
	return l
}

func (l *looks) pack(b *Batch) {
	l.of = arrays.Resized(l.of, b.IndexLimit)
	if l.tracker.Pending() {
		l.packRows(b)
	} else {
		b.Looks.reset(nil, 0)
	}
	l.sweep(func(e *entry[components.Drawable, Look]) {
		l.meshes.release(e.state.Mesh)
		l.materials.release(e.state.Material)
	})
	l.meshes.pack(&b.Assets)
	l.materials.pack(&b.Assets)
}

func (l *looks) packRows(b *Batch) {
	column := &b.Looks
	column.reset(l.tracker.Removed(), l.tracker.Count())
	for _, e := range column.Removed {
		l.assign(e, 0)
	}
	at := 0
	for entities, drawables := range l.tracker.Changed() {
		for i, e := range entities {
			id := l.use(drawables[i], &b.Assets)
			l.assign(e, id)
			column.Entities[at], column.Values[at] = e, id
			at++
		}
	}
}

func (l *looks) assign(e ecs.Entity, id ID) {
	l.release(l.of[e.Index()])
	l.of[e.Index()] = id
}

func (l *looks) use(drawable components.Drawable, into *Assets) ID {
	if drawable == (components.Drawable{}) {
		return 0
	}
	e, added := l.acquire(drawable)
	if added {
		e.state = Look{e.id, l.meshes.use(drawable.Mesh), l.materials.use(cmp.Or(drawable.Material, l.plain))}
		into.Looks = append(into.Looks, e.state)
	}
	return e.id
}

// Pending reports whether a drawable or an asset has changed, or a mesh has loaded.
func (l *looks) Pending() bool {
	return l.tracker.Pending() || l.meshes.pending() || l.materials.pending()
}

// Close stops watching, and waits for the loads that it cancels.
func (l *looks) Close() {
	l.tracker.Close()
	l.meshes.close()
	l.materials.close()
}
