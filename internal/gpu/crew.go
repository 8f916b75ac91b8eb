package gpu

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/jobs"
)

// mostCompilers counts the GPU's own thread.
const mostCompilers = 8

// crew is the threads that help the GPU's to compile. They are always the same ones, because glibc
// gives each thread an arena, which stays as large as it has ever been. Goroutines move between
// threads, so resident memory would grow for as long as pipelines are made.
type crew []*jobs.Thread

func newCrew() crew {
	c := make(crew, min(runtime.GOMAXPROCS(0), mostCompilers)-1)
	for i := range c {
		c[i] = jobs.NewThread("compiler")
	}
	return c
}

// each calls do for n items, on the caller's thread and on the first few of the crew. It passes
// a panic on to the caller, since that is how the library aborts.
func (c crew) each(n int, do func(i int)) {
	var next atomic.Int64
	var working sync.WaitGroup
	panics := make(chan any, n)
	work := func() {
		defer working.Done()
		defer func() {
			if cause := recover(); cause != nil {
				panics <- cause
			}
		}()
		for i := int(next.Add(1)) - 1; i < n && len(panics) == 0; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	helpers := c[:min(len(c), max(n-1, 0))]
	working.Add(len(helpers) + 1)
	for _, helper := range helpers {
		helper.Post(work)
	}
	work()
	if working.Wait(); len(panics) > 0 {
		panic(<-panics)
	}
}

func (c crew) close() {
	for _, helper := range c {
		helper.Close()
	}
}
