package tiles

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/parallel"
)

const (
	// retrySeconds is how long a window leaves a tile that failed.
	retrySeconds = 2
	// mostJobs is the tiles that load at once. Half may be ones that no view needs yet.
	mostJobs = 16
)

// fill makes a tile's content from what the application has and from its parent's,
// which is ready and does not change. It runs beside the frames.
func (g *ground) fill(ctx context.Context, fetch extension.Fetch, t *tile) error {
	if g.fetches(t.Level) {
		data, err := fetch(ctx, Request{g.entity, int32(t.Face), int32(t.Level), int32(t.X), int32(t.Y)}.encode())
		if err == nil {
			t.content, err = g.decodeTile(data, t.Region)
		}
		if err != nil {
			return err
		}
	}
	if t.patch == nil {
		t.patch = g.Refine(t.parent.patch, t.Region)
	}
	if t.parent != nil {
		t.survey(&g.Layout, g.floor)
	}
	return nil
}

// start begins the jobs of the most pressing tiles: those to be drawn, coarsest first.
func (g *ground) start(f extension.Frame) {
	running := 0
	for _, t := range g.pending {
		priority := -t.Level
		if !t.urgent {
			priority -= 100
		}
		if t.job != nil {
			if running++; priority != t.priority {
				t.job.SetPriority(priority)
			}
		}
		t.priority = priority
	}
	slices.SortStableFunc(g.pending, func(a, b *tile) int { return cmp.Compare(b.priority, a.priority) })
	for _, t := range g.pending {
		if running >= mostJobs || running >= mostJobs/2 && !t.urgent {
			return
		}
		if t.job == nil && t.failure == nil {
			running++
			t.job = f.Background("terrain tile", t.priority, func(ctx context.Context, fetch extension.Fetch) error { return g.fill(ctx, fetch, t) })
		}
	}
}

// admit makes ready up to a number of the tiles whose jobs have ended, and reports
// whether it left any.
func (g *ground) admit(f extension.Frame, most int) (left bool) {
	for _, t := range g.pending {
		if t.job == nil || !ended(t) {
			continue
		}
		if most == 0 {
			left = true
			break
		}
		t.failure, t.failedAt = t.job.Wait(context.Background()), f.Time()
		if t.job = nil; t.failure == nil {
			g.assignSlot(t)
			g.fresh, most = append(g.fresh, t), most-1
		}
	}
	g.pending = slices.DeleteFunc(g.pending, (*tile).ready)
	return left
}

func ended(t *tile) bool {
	select {
	case <-t.job.Done():
		return true
	default:
		return false
	}
}

// await loads every pending tile, and reports whether there were any. If the frame's context
// ends first it reports none, and the jobs go on for a later frame.
func (g *ground) await(f extension.Frame) (loaded bool) {
	for {
		g.start(f)
		next := slices.IndexFunc(g.pending, func(t *tile) bool { return t.job != nil })
		if next < 0 {
			return loaded
		}
		if !parallel.Await(f.Context(), g.pending[next].job.Done()) {
			return false
		}
		loaded = true
		g.admit(f, len(g.pending))
	}
}

// retry gives the tiles that failed another chance: in each still, and now and then in a window.
func (g *ground) retry(f extension.Frame) {
	for _, t := range g.pending {
		if t.failure != nil && (f.Still() || f.Time() >= t.failedAt+retrySeconds) {
			t.failure = nil
		}
	}
}

// reportProblems says what the frame lacks. One failure stands for all, so that a source that
// has gone does not fill the log.
func (g *ground) reportProblems(f extension.Frame) {
	failed := slices.IndexFunc(g.pending, func(t *tile) bool { return t.failure != nil && t.urgent })
	switch {
	case failed >= 0 && g.failure == "":
		g.failure = fmt.Sprintf("the terrain is drawn coarser where it failed to load: %v", g.pending[failed].failure)
	case failed < 0 && len(g.pending) == 0:
		g.failure = ""
	}
	if g.failure != "" {
		f.Problem(g.entity, g.failure)
	}
	if g.detail < 1 || g.refused {
		f.Problem(g.entity, g.shortage)
	}
}
