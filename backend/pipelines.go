package backend

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
)

// mostIdlePipelines is how many are kept beside a frame's own, for what comes back into view.
const mostIdlePipelines = 128

// pipeline is one on the GPU.
type pipeline struct {
	id frame.ID
	// used is when, by the assets' clock.
	used uint64
}

// pipeline returns the job's pipeline, making it on first use.
func (a *assembler) pipeline(job *shader.Job) frame.ID {
	p := a.pipelines[*job]
	if p == nil {
		p = &pipeline{id: a.out.newID()}
		a.pipelines[*job] = p
		described, fallback := job.Pipeline()
		a.out.Frame.Pipelines = append(a.out.Frame.Pipelines, frame.NamedPipeline{ID: p.id, Pipeline: described, Fallback: fallback, Checks: job.Checks()})
	}
	p.used = a.backend.assets.clock
	return p.id
}

// releasePipelines forgets those of shaders that have changed or gone, and those idle for longest
// if there are too many. It runs once the frame has all that it uses.
func (a *assembler) releasePipelines(out *Output) {
	assets, retired := &a.backend.assets, a.backend.assets.retired
	if assets.retired = nil; len(retired)+len(out.Frame.Pipelines) == 0 {
		return
	}
	var idle []shader.Job
	for job, p := range a.pipelines {
		if slices.Contains(retired, job.Linked) {
			out.release(&p.id)
			delete(a.pipelines, job)
		} else if p.used < assets.clock {
			idle = append(idle, job)
		}
	}
	slices.SortFunc(idle, func(x, y shader.Job) int {
		return cmp.Or(cmp.Compare(a.pipelines[y].used, a.pipelines[x].used), cmp.Compare(a.pipelines[y].id, a.pipelines[x].id))
	})
	for _, job := range idle[min(len(idle), mostIdlePipelines):] {
		out.release(&a.pipelines[job].id)
		delete(a.pipelines, job)
	}
}
