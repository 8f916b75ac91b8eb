package backend

import (
	"image"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/features/extensions"
	"github.com/diorama3d/diorama/backend/internal/passes"
	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/jobs"
)

// frameState is what the stages of a frame hand on to each other.
type frameState struct {
	Request
	out *Output
	// clock is the batch's, and seconds the time since the last frame.
	clock    arbiter.Clock
	seconds  float64
	captures []arbiter.Request
	views    []*views.RenderView
	visible  []*culling.Visible
	// waiting is what features need of the request.
	waiting feature.Request
	// cullJobs holds a job for each index of visible.
	cullJobs []func(*jobs.Context) error
}

// addStages builds the graph of a frame. A stage starts once the jobs that the last one spawned have ended.
func (b *Backend) addStages() {
	var previous []*jobs.Task
	add := func(name string, total *time.Duration, body func(*jobs.Context) error) {
		previous = []*jobs.Task{b.graph.Add(name, body, previous...).Perpetual()}
		b.stages = append(b.stages, stage{previous[0], total})
	}
	t := &b.times
	add("apply", &t.Apply, b.apply)
	add("load meshes", &t.Apply, func(c *jobs.Context) error { b.assets.LoadMeshes(c, b.tree.Pool, b.meshHooks); return nil })
	add("transforms", &t.Transforms, func(*jobs.Context) error { b.tree.UpdateTransforms(); return nil })
	add("bounds", &t.Bounds, func(*jobs.Context) error { b.tree.UpdateBounds(b.modifiers); return nil })
	add("views", &t.Cull, b.setUpViews)
	add("update", &t.Systems, b.update)
	add("cull", &t.Cull, b.cull)
	add("records", &t.Commands, func(*jobs.Context) error {
		return b.log.Update(b.frame.visible, b.extensions.Records(), &b.frame.out.records)
	})
	add("select", &t.Cull, b.selectItems)
	sort := func(v *views.RenderView) { v.Sort(b.setup.Hooks) }
	add("sort", &t.Commands, func(*jobs.Context) error { views.Each(b.tree.Pool, b.frame.views, sort); return nil })
	add("commands", &t.Commands, b.emitCommands)
	add("passes", &t.Commands, b.encodePasses)
}

func (b *Backend) apply(*jobs.Context) error {
	f, batch := &b.frame, b.frame.Batch
	// Frames and updates do not pair up, so shaders get the time between frames.
	if b.assets.FrameNumber == 0 {
		f.seconds = batch.Clock.Seconds
	} else if !f.Again {
		f.seconds = batch.Clock.Time - f.clock.Time
	}
	f.clock, f.captures = batch.Clock, append(f.captures[:0], batch.Captures...)
	b.layout.SetPicture(targets.Picture{Size: image.Pt(f.Width, f.Height), Crop: f.Crop, Windows: f.Windows})
	if b.cameras.Room = f.Room; batch.Plan != nil {
		b.layout.SetPlan(batch.Plan)
		b.report.Warnings = append(b.report.Warnings, batch.Plan.Warnings...)
	}
	b.assets.Apply(&batch.Assets, b.meshHooks, &b.report)
	b.tree.Apply(batch)
	b.cameras.Apply(batch)
	b.cameras.Fitter.Apply(batch)
	for i := range b.features {
		if apply := b.features[i].Apply; apply != nil {
			apply(batch)
		}
	}
	err := b.extensions.Start(batch, extensions.Request{Known: f.Extensions, Still: f.Still, Context: f.Context, Redraw: f.Redraw})
	if batch.DropAssets(); f.Applied != nil {
		f.Applied()
	}
	return err
}

func (b *Backend) setUpViews(*jobs.Context) error {
	for i := range b.features {
		if prepare := b.features[i].Prepare; prepare != nil {
			prepare()
		}
	}
	b.frame.views = b.setup.Run(b.frame.captures)
	b.last.Views = b.frame.views
	b.emitter.Targets.Begin()
	return nil
}

func (b *Backend) update(c *jobs.Context) error {
	for i := range b.features {
		if update := b.features[i].Update; update != nil {
			update(c, b.frame.views)
		}
	}
	return nil
}

func (b *Backend) cull(c *jobs.Context) error {
	f := &b.frame
	for i := range b.features {
		if cull := b.features[i].Cull; cull != nil {
			cull(c, f.views)
		}
	}
	f.visible = b.setup.Group()
	for i := range f.visible {
		if i == len(f.cullJobs) {
			f.cullJobs = append(f.cullJobs, func(*jobs.Context) error { f.visible[i].Find(b.tree); return nil })
		}
		c.Spawn("camera", f.cullJobs[i])
	}
	return nil
}

func (b *Backend) selectItems(*jobs.Context) error {
	views.Each(b.tree.Pool, b.frame.views, (*views.RenderView).Filter)
	for i := range b.features {
		if selectItems := b.features[i].Select; selectItems != nil {
			selectItems(b.frame.views)
		}
	}
	return nil
}

func (b *Backend) emitCommands(*jobs.Context) error {
	f := &b.frame
	for i := range b.features {
		if follow := b.features[i].Follow; follow != nil {
			f.views = follow(f.views)
		}
	}
	b.emitter.Run(f.views, views.Inputs{Time: f.clock.Time, Seconds: f.seconds, Again: f.Again, Unseen: f.clock.Unseen, Records: b.log.Table.ID, Memory: &f.out.views})
	return nil
}

func (b *Backend) encodePasses(*jobs.Context) error {
	f, out, counts := &b.frame, b.frame.out, &b.frame.out.Counts
	out.Picture = b.encoder.Run(f.views, passes.Request{Captures: f.captures, Read: f.Read, Piece: f.Piece}, &out.Frame)
	for i := range b.features {
		if read := b.features[i].Read; read != nil {
			read(&out.Frame, out.Picture)
		}
	}
	counts.TargetBytes = b.encoder.Targets.End(out.Frame.Passes)
	for i := range out.Frame.Passes {
		counts.DrawCalls += len(out.Frame.Passes[i].Draws)
	}
	out.views.Keep(f.views)
	for _, v := range f.views {
		counts.Add(&v.Counts)
		out.Animated = out.Animated || v.Animated
	}
	b.tree.ReportFaults(&b.report)
	b.assets.EndFrame(&b.report)
	b.last.WarnIfEmpty(&b.report)
	return nil
}
