package arbiter

import (
	"context"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/jobs"
)

// Source turns the changes in a world into batches. The first builds the whole
// scene. It belongs to the goroutine that updates the scene.
type Source struct {
	scene     *ScenePort
	waker     *Waker
	pool      *jobs.Pool
	columns   *columns
	drawables *drawables
	plans     plans
}

// NewSource starts tracking a scene, which need have no engine: pass it [Inside] of one.
func NewSource(ports *Ports, pool *jobs.Pool) *Source {
	w := ports.Scene.World
	return &Source{scene: &ports.Scene, waker: ports.Waker, pool: pool, columns: newColumns(w), drawables: newDrawables(w, ports.Waker, pool)}
}

// Pending reports whether a batch made now could change the picture.
func (s *Source) Pending() bool {
	return s.waker.outdated.Load() || s.plans.pending(s.scene) || len(s.scene.Captures.Items()) > 0 ||
		len(s.columns.extensions) < len(s.scene.Extensions) || s.drawables.Pending() || slices.ContainsFunc(s.columns.trackers, tracker.Pending)
}

// CommitOptions say what a batch waits for, and what it leaves for a later one.
type CommitOptions struct {
	// AwaitLoads waits for the meshes that are loading, unless the context ends.
	AwaitLoads bool
	// KeepPlan suits another part of the last batch's picture.
	KeepPlan, KeepCaptures bool
}

// Commit fills b with all that changed since the last call. See [CommitOptions] for awaitLoads.
func (s *Source) Commit(ctx context.Context, b *Batch, awaitLoads bool) {
	s.CommitWith(ctx, b, CommitOptions{AwaitLoads: awaitLoads})
}

// CommitWith is like Commit, with options.
func (s *Source) CommitWith(ctx context.Context, b *Batch, o CommitOptions) {
	b.Clock, b.IndexLimit, b.Assets, b.Plan, b.Captures = s.scene.Clock, s.scene.World.IndexLimit(), Assets{}, nil, nil
	if !o.KeepPlan {
		b.Plan = s.plans.pack(s.scene, &s.drawables.materials)
	}
	if !o.KeepCaptures {
		b.Captures = s.scene.Captures.Drain()
	}
	s.waker.outdated.Store(false)
	s.drawables.pack(b)
	s.columns.pack(b, s.scene, s.pool)
	if o.AwaitLoads {
		s.drawables.meshes.await(ctx)
	}
	s.drawables.meshes.packLoaded(&b.Assets)
}

// Close stops tracking.
func (s *Source) Close() {
	s.columns.close()
	s.drawables.Close()
}

// columns packs the components that refer to no asset by id.
type columns struct {
	world      *ecs.World
	trackers   []tracker
	builtIn    []packFunc
	extensions [][]rawPacker
	skins      *ecs.Query[components.Skin]
}

func newColumns(w *ecs.World) *columns {
	c := &columns{world: w, skins: ecs.NewQuery[components.Skin](w)}
	for _, kind := range kinds {
		if kind.track != nil {
			t, pack := kind.track(w)
			c.trackers, c.builtIn = append(c.trackers, t), append(c.builtIn, pack)
		}
	}
	return c
}

func (c *columns) pack(b *Batch, port *ScenePort, pool *jobs.Pool) {
	b.CameraOrder = append(b.CameraOrder[:0], port.Cameras...)
	for _, pack := range c.builtIn {
		pack(b, pool)
	}
	c.findBrokenSkins(b)
	for i, extension := range port.Extensions {
		if i == len(c.extensions) {
			c.followExtension(extension)
		}
		if i == len(b.Extensions) {
			b.Extensions = append(b.Extensions, ExtensionChanges{
				extension.Name, extension.Version, make([]RawColumn, len(extension.Components)),
			})
		}
		for j, p := range c.extensions[i] {
			p.packRaw(&b.Extensions[i].Columns[j], pool)
		}
	}
}

func (c *columns) findBrokenSkins(b *Batch) {
	b.BrokenSkins = b.BrokenSkins[:0]
	if len(Skins.In(b).Entities)+len(Transforms.In(b).Removed)+len(Parents.In(b).Removed) == 0 {
		return
	}
	dead := func(joint ecs.Entity) bool { return !c.world.Alive(joint) }
	for rows := range c.skins.All() {
		for i, skin := range rows.A.Read() {
			if slices.ContainsFunc(skin.Joints, dead) {
				b.BrokenSkins = append(b.BrokenSkins, rows.Entities[i])
			}
		}
	}
}

func (c *columns) followExtension(extension Extension) {
	var packers []rawPacker
	for _, component := range extension.Components {
		p := component.track(c.world)
		packers, c.trackers = append(packers, p), append(c.trackers, p)
	}
	c.extensions = append(c.extensions, packers)
}

func (c *columns) close() {
	for _, t := range c.trackers {
		t.Close()
	}
}
