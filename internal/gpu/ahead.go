package gpu

import "github.com/diorama3d/diorama/internal/frame"

// compileAhead compiles in parallel the pipelines that the cache lacks, and keeps them there until
// release is called. It is the one place where other goroutines call the library. The library does
// not say which pipeline an error is for, so after any error none is kept, and they are made again
// one by one.
func (d *driver) compileAhead(wanted []frame.NamedPipeline, compilers crew) (release func()) {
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
	made := make([]object, len(drafts))
	compilers.each(len(drafts), func(i int) { made[i] = d.build(&drafts[i]) })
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
