package terrain

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/terrain/internal/tiles"
)

// Spawn gives a scene an entity that shows the terrain, with any other components, such as
// a Transform. It is moved, hidden, picked and destroyed like any other. Call it on the
// scene's goroutine.
func (t *Terrain) Spawn(scene *frontend.Scene, others ...any) ecs.Entity {
	r := registryOf(scene)
	e := scene.Spawn(slices.Concat([]any{components.Drawable{Material: t.material}, t.extent}, others)...)
	var marker tiles.Marker
	if t.sky != nil {
		marker.Sky = scene.SpawnChild(e, components.Drawable{Material: t.sky})
	}
	var parameters tiles.Parameters
	for i, l := range t.description.Layers {
		if m := t.producers[l.Name]; m != nil {
			parameters.Of[i] = scene.SpawnChild(e, components.Drawable{Material: m}, components.Hidden{})
		}
	}
	if len(t.producers) > 0 {
		ecs.Set(scene.World(), e, parameters)
	}
	r.mu.Lock()
	r.terrains[e] = t
	r.mu.Unlock()
	r.living = append(r.living, e)
	ecs.Set(scene.World(), e, marker)
	return e
}

// In yields a scene's terrains, with their entities, oldest first. Call it on the scene's goroutine.
func In(scene *frontend.Scene) iter.Seq2[ecs.Entity, *Terrain] {
	return func(yield func(ecs.Entity, *Terrain) bool) {
		r := ecs.Resource[registry](scene.World())
		for i := 0; r != nil && i < len(r.living); i++ {
			if !yield(r.living[i], r.terrainOf(r.living[i])) {
				return
			}
		}
	}
}

// Extension returns what a wall's node, or a replay, needs in order to draw terrains. A
// scene gets its own from [Terrain.Spawn].
func Extension() extension.Extension {
	return extension.Extension{
		Name: "github.com/diorama3d/diorama/terrain", Version: 1,
		Components: []extension.Component{extension.Mirror[tiles.Marker]("terrain"), extension.Mirror[tiles.Parameters]("parameters")},
		NewSystem:  func() extension.System { return new(tiles.System).Run },
	}
}

// registry is a scene's terrains.
type registry struct {
	scene *frontend.Scene
	// mu guards terrains, which the backend reads.
	mu       sync.Mutex
	terrains map[ecs.Entity]*Terrain
	living   []ecs.Entity
	// dying are kept until an update, since frames under way may still ask for their tiles.
	dying map[ecs.Entity]uint64
	// tick is the latest.
	tick frontend.Tick
}

// lingering is more updates than can be in flight.
const lingering = 32

func registryOf(scene *frontend.Scene) *registry {
	w := scene.World()
	if r := ecs.Resource[registry](w); r != nil {
		return r
	}
	r := &registry{scene: scene, terrains: map[ecs.Entity]*Terrain{}, dying: map[ecs.Entity]uint64{}}
	ecs.SetResource(w, r)
	ecs.OnRemove(w, func(e ecs.Entity, _ *tiles.Marker) {
		r.living, r.dying[e] = slices.DeleteFunc(r.living, func(other ecs.Entity) bool { return other == e }), r.tick.Frame+lingering
	})
	own := Extension()
	own.Serve, own.OnReply, own.Raycast = r.serve, r.hear, r.cast
	scene.AddExtension(own)
	scene.AddSystemWith(frontend.SystemOptions{Passive: true, Order: -1}, r.update)
	addControls(r)
	return r
}

func (r *registry) update(tick frontend.Tick) {
	r.tick = tick
	r.mu.Lock()
	defer r.mu.Unlock()
	for e, until := range r.dying {
		if tick.Frame >= until {
			delete(r.terrains, e)
			delete(r.dying, e)
		}
	}
}

func (r *registry) terrainOf(e ecs.Entity) *Terrain {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.terrains[e]
}

func (r *registry) serve(ctx context.Context, data []byte) ([]byte, error) {
	request, err := tiles.Decode[tiles.Request](data)
	if err != nil {
		return nil, err
	}
	t := r.terrainOf(request.Entity)
	if t == nil {
		return nil, fmt.Errorf("%v has no terrain", request.Entity)
	}
	return t.serve(ctx, request)
}

func (r *registry) hear(data []byte) {
	if report, err := tiles.Decode[tiles.Report](data); err == nil {
		if t := r.terrainOf(report.Entity); t != nil {
			t.report.Store(&report)
		}
	}
}

func (r *registry) cast(e ecs.Entity, ray extension.Ray) (extension.Hit, bool) {
	t := r.terrainOf(e)
	if t == nil || !slices.Contains(r.living, e) {
		return extension.Hit{}, false
	}
	ctx := r.scene.Context()
	if r.tick.Live {
		ctx = cancelled
	}
	// Where a source fails or is not waited for, the hit is on coarser ground.
	c := t.cast(ctx, ray)
	return extension.Hit{T: c.Reach, Normal: c.normal}, c.hit
}
