package gpu

import (
	"context"
	"runtime"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/parallel"
)

// compileAhead compiles in parallel the pipelines that the cache lacks, and keeps them there until
// release is called. It is the one place where other goroutines call the library, while the GPU's
// waits. The library does not say which of them an error is for, so after any it keeps nothing,
// and they are made again one by one.
func (d *driver) compileAhead(wanted []frame.NamedPipeline) (release func()) {
	var drafts []draft
	seen := map[pipelineKey]bool{}
	for i := range wanted {
		key := pipelineKey{Pipeline: wanted[i].Pipeline}
		if seen[key] || d.pipelines.all[key] != nil || checkPipeline(&key.Pipeline) != nil {
			continue
		}
		seen[key] = true
		if p, err := d.draft(key); err == nil {
			drafts = append(drafts, p)
		}
	}
	made := d.buildAll(drafts)
	failed := d.device.TakeError() != nil
	var loans []func()
	for i, p := range drafts {
		if p.release(); failed {
			made[i].Release()
			continue
		}
		_, giveBack, _ := d.pipelines.borrow(p.pipelineKey, func(pipelineKey) (object, error) { return made[i], nil })
		loans = append(loans, giveBack)
	}
	return func() {
		for _, giveBack := range loans {
			giveBack()
		}
	}
}

// buildAll passes a panic on to the caller's goroutine, since that is how the library aborts.
func (d *driver) buildAll(drafts []draft) []object {
	made, panics := make([]object, len(drafts)), make(chan any, len(drafts))
	_ = parallel.For(context.Background(), len(drafts), runtime.GOMAXPROCS(0), func(_ context.Context, i int) (stop error) {
		defer func() {
			if cause := recover(); cause != nil {
				panics <- cause
				stop = context.Canceled
			}
		}()
		made[i] = d.build(&drafts[i])
		return nil
	})
	if len(panics) > 0 {
		panic(<-panics)
	}
	return made
}
