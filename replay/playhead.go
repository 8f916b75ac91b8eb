package replay

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/diorama3d/diorama/jobs"
)

// playhead is a backend at some entry of a recording.
type playhead struct {
	*Recording
	renderer *replica.Renderer
	// live is for a window, whose pictures are not read, nor wait for what is loading.
	// Redraw is then called when more has loaded.
	live   bool
	redraw func()
	// density is that of the window's display.
	density float64
	// requests are answered by each frame that is shown, in place of its picture.
	requests []arbiter.Request

	// replica is nil before the start. Otherwise last is the entry applied, at this size.
	replica  *replica.Replica
	last     int
	size     image.Point
	problems []arbiter.Problem
}

func (r *Recording) newPlayhead(window *gpu.Window) (_ *playhead, err error) {
	if r.device == nil {
		if r.device, err = gpu.Open(gpu.Options{Software: r.options.Software, Adapter: r.options.GPU, Window: window}); err != nil {
			return nil, err
		}
		r.pool = jobs.NewPool(0)
	}
	p := &playhead{Recording: r, live: window != nil}
	if p.renderer, err = replica.NewRenderer(replica.Options{Device: r.device, Window: window, Jobs: r.pool}); err != nil {
		return nil, err
	}
	return p, nil
}

// show draws a frame, and reads its picture unless the playhead is live.
func (p *playhead) show(ctx context.Context, frame int, size image.Point) (replica.Outcome, error) {
	o, err := p.reach(ctx, p.entry(frame), size)
	if err != nil {
		p.replica = nil
		return replica.Outcome{}, fmt.Errorf("%s, frame %d: %w", p.path, frame, err)
	}
	for _, problem := range o.Problems {
		if !slices.Contains(p.problems, problem) {
			p.options.Logger.Warn(problem.Message, "frame", frame)
		}
	}
	p.problems = o.Problems
	return o, nil
}

func (p *playhead) reach(ctx context.Context, target int, size image.Point) (o replica.Outcome, err error) {
	// A snapshot is of the end of its frame, whose compute steps may follow its draws.
	snapshot := p.reader.SnapshotBefore(target)
	stale := p.replica == nil || p.last > target || p.restoringIsQuicker(snapshot, target) || p.replica.KeepsTargets() && (p.size != size || p.last == target)
	if p.size = size; stale {
		if err := p.restore(ctx, snapshot, target-leastPassed); err != nil {
			return o, err
		}
	}
	for p.last < target {
		f, err := p.reader.Frame(p.replica.Decoder, p.last+1)
		if err != nil {
			return o, err
		}
		p.last++
		wanted := p.last == target && f.Width > 0
		if o, err = p.draw(ctx, f, wanted); err != nil || wanted {
			return o, err
		}
	}
	return p.draw(ctx, p.replica.Again(), true)
}

const (
	// restoreCost is about how many frames can be passed in the time that it takes to upload a
	// scene again, and mergeGain how many can be merged in the time that it takes to pass one.
	restoreCost, mergeGain = 100, 16
	// leastPassed is how many frames are too few to be worth merging.
	leastPassed = 400
)

func (p *playhead) restoringIsQuicker(snapshot, target int) bool {
	ahead := target - p.last - restoreCost
	return ahead > target-snapshot || !p.replica.KeepsState() && ahead > leastPassed+(target-snapshot)/mergeGain
}

// restore goes to a snapshot, or to before the first frame for -1, and then merges the frames up
// to an entry. It stops sooner at one that the GPU must run.
func (p *playhead) restore(ctx context.Context, snapshot, upTo int) (err error) {
	p.renderer.Reset()
	p.replica, p.last = replica.New(p.renderer), snapshot
	var f wire.Frame
	merger := wire.NewMerger(p.replica.Decoder)
	if snapshot >= 0 {
		if f, err = p.reader.Snapshot(p.replica.Decoder, snapshot); err != nil {
			return err
		}
		merger.Add(f)
	}
	for ; p.last < upTo && !p.replica.KeepsState() && ctx.Err() == nil; p.last++ {
		if f, err = p.reader.Frame(p.replica.Decoder, p.last+1); err != nil {
			return err
		}
		merger.Add(f)
	}
	if p.last > snapshot {
		f = merger.Merged()
	}
	if p.last >= 0 {
		_, err = p.draw(ctx, f, false)
	}
	return err
}

func (p *playhead) draw(ctx context.Context, f wire.Frame, wanted bool) (replica.Outcome, error) {
	if f.Captures = nil; wanted {
		f.Captures = p.requests
	}
	if p.live {
		p.tellDensity(f.Assets.Materials)
	}
	o := p.replica.Draw(f, backend.Request{
		Extensions: p.options.Extensions, Width: p.size.X, Height: p.size.Y, Read: !p.live && p.requests == nil, Still: !p.live, Context: ctx, Redraw: p.redraw,
	}, wanted, replica.View{})[0]
	if o.Err != nil {
		return o, o.Err
	}
	return o, context.Cause(ctx)
}

// tellDensity has the overlay drawn at the size that suits this display. It leaves the decoder's memory alone.
func (p *playhead) tellDensity(materials []*arbiter.Material) {
	const name = "diorama_display_density" // as the overlay's shader has it
	for i, m := range materials {
		if at := slices.IndexFunc(m.Params, func(p arbiter.Param) bool { return p.Name == name }); at >= 0 {
			edit := arbiter.MaterialEdit{Params: []arbiter.ParamEdit{{Index: at, Floats: []float32{float32(p.density)}}}}
			materials[i] = edit.Apply(m)
		}
	}
}
