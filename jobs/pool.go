package jobs

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Pool runs graphs, loops and background jobs. Its methods may be called
// from any number of goroutines at once.
//
// A goroutine that calls Run or For works on that call and on nothing else, so
// it is never caught in another caller's work. When it has nothing left to do
// but wait, a spare worker takes its place.
type Pool struct {
	size       int
	trace      atomic.Pointer[Trace]
	background backgroundQueue
	workers    sync.WaitGroup

	mu         sync.Mutex // guards what follows, and the runs and loops in progress
	hasWork    sync.Cond  // idle workers sleep here
	runs       []*run
	loops      []*loop
	spareLoops []*loop
	busy       int // workers that are running something
	waiting    int // callers asleep in Run or For
	closed     bool
}

// NewPool starts a pool that spreads work over the given number of goroutines,
// or GOMAXPROCS for 0. The caller of Run or For counts as one, so a pool of 1
// runs tasks and loops entirely on the caller.
func NewPool(workers int) *Pool {
	if workers < 0 {
		panic(fmt.Sprintf("jobs: NewPool with %d workers; pass 0 for one a processor", workers))
	}
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	p := &Pool{size: workers}
	p.hasWork.L = &p.mu
	// Leave a processor to the frame, but do not let one blocked job stop the rest.
	p.background.limit = max(2, workers-1)
	if workers > 1 {
		for range workers {
			p.workers.Go(p.work)
		}
	}
	return p
}

// Workers returns the size of the pool, the caller included. A nil Pool has 1.
func (p *Pool) Workers() int {
	if p == nil {
		return 1
	}
	return p.size
}

// Close cancels the background jobs, waits for them, and ends the workers.
// Afterwards Run and For work on the caller alone, and Background fails with
// [ErrClosed]. It may be called again, but not from a body.
func (p *Pool) Close() {
	p.background.close()
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.hasWork.Broadcast()
	p.workers.Wait()
}

// SetTrace records the pool's work in t from now on. Nil stops recording.
func (p *Pool) SetTrace(t *Trace) { p.trace.Store(t) }

// Trace returns the trace being recorded, or nil. A nil Pool has none.
func (p *Pool) Trace() *Trace {
	if p == nil {
		return nil
	}
	return p.trace.Load()
}

// work is the life of a worker. It and all that follows in this file hold p.mu.
func (p *Pool) work() {
	p.mu.Lock()
	for !p.closed {
		if p.vacancies() <= 0 || !p.help() {
			p.hasWork.Wait()
		}
	}
	p.mu.Unlock()
}

// help joins a loop or a run, and reports whether there was one to join.
// Loops come first, because a task that has already begun may wait for them.
func (p *Pool) help() bool {
	p.busy++
	defer func() { p.busy-- }()
	if i := slices.IndexFunc(p.loops, (*loop).needsHelp); i >= 0 {
		p.helpLoop(p.loops[i])
		return true
	}
	if i := slices.IndexFunc(p.runs, (*run).needsHelp); i >= 0 {
		p.runs[i].drain()
		return true
	}
	return false
}

// vacancies is how many more workers may be busy. One is held back for as
// long as no caller is waiting.
func (p *Pool) vacancies() int {
	return p.size - 1 + min(p.waiting, 1) - p.busy
}

// wake rouses up to n idle workers.
func (p *Pool) wake(n int) {
	for range min(n, p.vacancies()) {
		p.hasWork.Signal()
	}
}

// sleep blocks a caller until c is signalled, and lends its place meanwhile.
func (p *Pool) sleep(c *sync.Cond) {
	p.waiting++
	if slices.ContainsFunc(p.loops, (*loop).needsHelp) || slices.ContainsFunc(p.runs, (*run).needsHelp) {
		p.wake(1)
	}
	c.Wait()
	p.waiting--
}
