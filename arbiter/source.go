package arbiter

import (
	"context"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/jobs"
)

// Source turns the changes in a world into batches. The first builds the whole
// scene. It belongs to the goroutine that updates the scene.
type Source struct {
	scene     *ScenePort
	waker     *Waker
	pool      *jobs.Pool
	drawables *drawables
	plans     plans
	keeper    keeper
	skins     *ecs.Query[components.Skin]

	// trackers are those of every component, which the packers below read.
	trackers   []tracker
	builtIn    []packFunc
	extensions [][]rawPacker
}

// NewSource starts tracking a scene, which need have no engine: pass it [Inside] of one.
func NewSource(ports *Ports, pool *jobs.Pool) *Source {
	w := ports.Scene.World
	s := &Source{scene: &ports.Scene, waker: ports.Waker, pool: pool, drawables: newDrawables(w, ports.Waker, pool), skins: ecs.NewQuery[components.Skin](w)}
	s.trackers, s.keeper = []tracker{s.drawables}, newKeeper(w)
	for _, kind := range kinds {
		if kind.track != nil {
			t, pack := kind.track(w)
			s.trackers, s.builtIn = append(s.trackers, t), append(s.builtIn, pack)
		}
	}
	return s
}

// Pending reports whether a batch made now could change the picture.
func (s *Source) Pending() bool {
	return s.waker.outdated.Load() || s.plans.pending(s.scene) || len(s.scene.Captures) > 0 ||
		len(s.extensions) < len(s.scene.Extensions) || slices.ContainsFunc(s.trackers, tracker.Pending)
}

// CommitOptions say what a batch waits for, and what it leaves for a later one.
type CommitOptions struct {
	// AwaitLoads waits for the meshes that are loading, unless the context ends.
	AwaitLoads bool
	// KeepPlan suits another part of the last batch's picture.
	KeepPlan, KeepCaptures bool
	// SingleStill goes into each plan.
	SingleStill bool
}

// Commit fills b with all that changed since the last call.
func (s *Source) Commit(ctx context.Context, b *Batch, o CommitOptions) {
	b.Clock, b.IndexLimit, b.Assets, b.Plan, b.Captures = s.scene.Clock, s.scene.World.IndexLimit(), Assets{}, nil, nil
	if !o.KeepPlan {
		if b.Plan = s.plans.pack(s.scene, &s.drawables.materials); b.Plan != nil {
			b.Plan.SingleStill = o.SingleStill
		}
	} else if s.plans.sent == nil {
		// A sync may come before the first frame, and must not make what a still has no use for.
		b.Plan = &Plan{SingleStill: o.SingleStill}
	}
	if !o.KeepCaptures {
		b.Captures, s.scene.Captures = s.scene.Captures, nil
	}
	s.waker.outdated.Store(false)
	s.drawables.pack(b)
	b.CameraOrder = append(b.CameraOrder[:0], s.scene.Cameras()...)
	for _, pack := range s.builtIn {
		pack(b, s.pool)
	}
	s.findBrokenSkins(b)
	s.packExtensions(b)
	s.keeper.update(b, s.drawables)
	if o.AwaitLoads {
		s.drawables.meshes.await(ctx)
	}
	s.drawables.meshes.packLoaded(&b.Assets)
}

// Close stops tracking.
func (s *Source) Close() {
	for _, t := range s.trackers {
		t.Close()
	}
}

func (s *Source) packExtensions(b *Batch) {
	for i, extension := range s.scene.Extensions {
		if i == len(s.extensions) {
			var packers []rawPacker
			for _, component := range extension.Components {
				p := component.track(s.scene.World)
				packers, s.trackers = append(packers, p), append(s.trackers, p)
			}
			s.extensions = append(s.extensions, packers)
		}
		if i == len(b.Extensions) {
			b.Extensions = append(b.Extensions, ExtensionChanges{
				extension.Name, extension.Version, make([]RawColumn, len(extension.Components)),
			})
		}
		for j, p := range s.extensions[i] {
			p.packRaw(&b.Extensions[i].Columns[j], s.pool)
		}
	}
}

func (s *Source) findBrokenSkins(b *Batch) {
	b.BrokenSkins = b.BrokenSkins[:0]
	if len(Skins.In(b).Entities)+len(Transforms.In(b).Removed)+len(Parents.In(b).Removed) == 0 {
		return
	}
	dead := func(joint ecs.Entity) bool { return !s.scene.World.Alive(joint) }
	for rows := range s.skins.All() {
		for i, skin := range rows.A.Read() {
			if slices.ContainsFunc(skin.Joints, dead) {
				b.BrokenSkins = append(b.BrokenSkins, rows.Entities[i])
			}
		}
	}
}

// plans tracks a scene's frame graph. Its materials stay in use whether or not
// their steps are on, so that a buffer keeps its contents meanwhile.
type plans struct {
	// sent was made from source, and holds a use of each of its materials.
	source *plan.Plan
	sent   *Plan
	// temporary says that sent has steps that were on for one frame.
	temporary bool
	// anchors are the entities of its proximity filters.
	anchors []ecs.Entity
}

func (p *plans) pending(port *ScenePort) bool {
	return p.source != port.Plan || p.temporary || len(port.SwitchedOnce) > 0 ||
		slices.ContainsFunc(p.anchors, func(e ecs.Entity) bool { return !port.World.Alive(e) })
}

// pack returns the new plan, or nil if it has not changed.
func (p *plans) pack(port *ScenePort, materials *materials) *Plan {
	if !p.pending(port) {
		return nil
	}
	from, once := port.Plan, port.SwitchedOnce
	port.SwitchedOnce = nil
	made := &Plan{Targets: from.Targets, Shadows: from.Shadows, Windows: from.Windows, Antialias: from.Antialias, Linear: from.Linear}
	var err error
	if made.CropMargin, err = from.CropMargin(); err != nil {
		made.CropMargin = -1
	}
	if p.source == nil || !slices.Equal(p.source.Warnings, from.Warnings) {
		made.Warnings = from.Warnings
	}
	isOff := func(name string) bool {
		return !port.SwitchedOn[name] && !slices.Contains(once, name)
	}
	p.anchors = nil
	for _, step := range from.Steps {
		if !slices.ContainsFunc(step.Switches, isOff) {
			step.Near = p.anchor(step.Near, port.World)
			made.Steps = append(made.Steps, step)
		}
	}
	for _, material := range from.Materials {
		made.Materials = append(made.Materials, materials.use(material, materials.waker))
	}
	if p.sent != nil {
		for _, id := range p.sent.Materials {
			materials.release(id)
		}
	}
	p.source, p.sent, p.temporary = from, made, len(once) > 0
	return made
}

// anchor returns the filters with zero in place of each dead entity. A backend knows entities
// by index, and would mistake it for the next to have that index.
func (p *plans) anchor(filters []plan.Proximity, w *ecs.World) []plan.Proximity {
	filters = slices.Clone(filters)
	for i, near := range filters {
		if w.Alive(near.Entity) {
			p.anchors = append(p.anchors, near.Entity)
		} else {
			filters[i].Entity = 0
		}
	}
	return filters
}
