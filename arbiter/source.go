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
	world   *ecs.World
	port    *Port
	columns *columns
	looks   *looks
	plans   plans
}

// NewSource starts tracking a world, using the port's Jobs.
func NewSource(w *ecs.World, port *Port) *Source {
	return &Source{world: w, port: port, columns: newColumns(w), looks: newLooks(w, port), plans: plans{world: w}}
}

// Pending reports whether a batch made now could change the picture.
func (s *Source) Pending() bool {
	return s.port.Redraw || s.port.outdated.Load() || s.plans.pending(s.port) || len(s.port.Captures) > 0 || len(s.columns.extensions) < len(s.port.Extensions) ||
		s.looks.Pending() || slices.ContainsFunc(s.columns.trackers, tracker.Pending)
}

// Commit fills b with all that changed since the last call. With settle, it
// first waits for the meshes that are loading, unless ctx ends.
func (s *Source) Commit(ctx context.Context, b *Batch, settle bool) {
	b.Clock, b.IndexLimit, b.Assets = s.port.Clock, s.world.IndexLimit(), Assets{}
	if b.Plan = nil; !s.port.Again {
		b.Plan = s.plans.pack(s.port, &s.looks.materials)
	}
	b.Captures, s.port.Captures, s.port.Redraw = s.port.Captures, nil, false
	s.port.outdated.Store(false)
	s.looks.pack(b)
	s.columns.pack(b, s.port)
	if settle {
		s.looks.meshes.await(ctx)
	}
	s.looks.meshes.packLoaded(&b.Assets)
}

// Close stops tracking.
func (s *Source) Close() {
	s.columns.close()
	s.looks.Close()
}

// columns packs the components that cross as they are.
type columns struct {
	world      *ecs.World
	trackers   []tracker
	builtIn    []func(*Batch, *jobs.Pool)
	extensions [][]rawPacker
}

func newColumns(w *ecs.World) *columns {
	c := &columns{world: w}
	follow(c, func(b *Batch) *Column[components.Transform] { return &b.Transforms })
	follow(c, func(b *Batch) *Column[Parent] { return &b.Parents })
	follow(c, func(b *Batch) *Column[components.Tint] { return &b.Tints })
	follow(c, func(b *Batch) *Column[components.Layers] { return &b.Layers })
	follow(c, func(b *Batch) *Column[components.Hidden] { return &b.Hidden })
	follow(c, func(b *Batch) *Column[components.Name] { return &b.Names })
	follow(c, func(b *Batch) *Column[components.Camera] { return &b.Cameras })
	follow(c, func(b *Batch) *Column[components.DirectionalLight] { return &b.Suns })
	follow(c, func(b *Batch) *Column[components.AmbientLight] { return &b.Ambients })
	follow(c, func(b *Batch) *Column[components.PointLight] { return &b.Points })
	follow(c, func(b *Batch) *Column[components.SpotLight] { return &b.Spots })
	follow(c, func(b *Batch) *Column[components.Fog] { return &b.Fogs })
	follow(c, func(b *Batch) *Column[components.LOD] { return &b.LODs })
	follow(c, func(b *Batch) *Column[components.Extent] { return &b.Extents })
	followAs(c, environmentOf, func(b *Batch) *Column[Environment] { return &b.Environments })
	followExtras(c)
	return c
}

func follow[T any](c *columns, column func(*Batch) *Column[T]) {
	p := newPacker[T](c.world)
	c.trackers = append(c.trackers, p)
	c.builtIn = append(c.builtIn, func(b *Batch, pool *jobs.Pool) { p.pack(column(b), pool) })
}

// followAs is follow for a component that must be turned into plain data.
func followAs[T, Plain any](c *columns, convert func(T) Plain, column func(*Batch) *Column[Plain]) {
	t := ecs.NewTracker[T](c.world)
	c.trackers = append(c.trackers, t)
	c.builtIn = append(c.builtIn, func(b *Batch, _ *jobs.Pool) {
		into := column(b)
		clear(into.Values)
		if into.reset(t.Removed(), 0); !t.Pending() {
			return
		}
		for entities, values := range t.Changed() {
			into.Entities = append(into.Entities, entities...)
			for _, value := range values {
				into.Values = append(into.Values, convert(value))
			}
		}
	})
}

func (c *columns) pack(b *Batch, port *Port) {
	b.CameraOrder = append(b.CameraOrder[:0], port.Cameras...)
	for _, pack := range c.builtIn {
		pack(b, port.Jobs)
	}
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
			p.packRaw(&b.Extensions[i].Columns[j], port.Jobs)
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
