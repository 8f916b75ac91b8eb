package arbiter

import (
	"context"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

// Source turns the changes in a world into batches. The first builds the whole
// scene. It belongs to the goroutine that updates the scene.
type Source struct {
	world     *ecs.World
	port      *Port
	columns   *columns
	drawables *drawables
	plans     plans
}

// NewSource starts tracking a world, using the port's Jobs.
func NewSource(w *ecs.World, port *Port) *Source {
	return &Source{world: w, port: port, columns: newColumns(w), drawables: newDrawables(w, port), plans: plans{world: w}}
}

// Pending reports whether a batch made now could change the picture.
func (s *Source) Pending() bool {
	return s.port.Redraw || s.port.outdated.Load() || s.plans.pending(s.port) || len(s.port.Captures) > 0 || len(s.columns.extensions) < len(s.port.Extensions) ||
		s.drawables.Pending() || slices.ContainsFunc(s.columns.trackers, tracker.Pending)
}

// Commit fills b with all that changed since the last call. With settle, it
// first waits for the meshes that are loading, unless ctx ends.
func (s *Source) Commit(ctx context.Context, b *Batch, settle bool) {
	b.Clock, b.IndexLimit, b.Assets = s.port.Clock, s.world.IndexLimit(), Assets{}
	if b.Plan = nil; !s.port.Again {
		b.Plan = s.plans.pack(s.port, &s.drawables.materials)
	}
	b.Captures, s.port.Captures, s.port.Redraw = s.port.Captures, nil, false
	s.port.outdated.Store(false)
	s.drawables.pack(b)
	s.columns.pack(b, s.port)
	if settle {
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
	builtIn    []columnPacker
	extensions [][]rawPacker
	skins      *ecs.Query[components.Skin]
}

func newColumns(w *ecs.World) *columns {
	c := &columns{world: w, skins: ecs.NewQuery[components.Skin](w)}
	for _, kind := range kinds {
		if kind.track != nil {
			p := kind.track(w)
			c.trackers, c.builtIn = append(c.trackers, p), append(c.builtIn, p)
		}
	}
	return c
}

func (c *columns) pack(b *Batch, port *Port) {
	b.CameraOrder = append(b.CameraOrder[:0], port.Cameras...)
	for _, p := range c.builtIn {
		p.packInto(b, port.Jobs)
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
			p.packRaw(&b.Extensions[i].Columns[j], port.Jobs)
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
