package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/diorama3d/diorama/internal/arrays"
)

// A run is the state of a graph while it runs, kept so that the next run finds
// its memory. But for perform and executePinned, which take it, its methods are
// called with pool.mu held.
type run struct {
	pool *Pool
	ctx  context.Context

	ready    []*Task // due tasks whose inputs are done, in that order
	started  int     // how many of ready have been taken
	subtasks []*Task // records for reuse
	spawned  int     // how many of subtasks are in use

	unfinished int // tasks and subtasks that are not done
	onPool     int // bodies running on the caller and the workers
	onThreads  int // bodies posted to threads that have not returned

	changed      sync.Cond // the caller sleeps here
	callerAsleep bool
	cancelled    bool
	errs         []error
}

// perform is the part that the caller of Run plays.
func (r *run) perform(ctx context.Context, p *Pool, tasks []*Task) error {
	p.mu.Lock()
	r.begin(ctx, p, tasks)
	p.runs = append(p.runs, r)
	for r.drain(); !r.over(); r.drain() {
		r.callerAsleep = true
		p.sleep(&r.changed)
	}
	p.runs = arrays.Without(p.runs, r)
	if r.unfinished > 0 {
		r.abandon(tasks)
	}
	p.mu.Unlock()
	for _, t := range r.subtasks[:r.spawned] {
		t.body = nil // a spare record must not keep what the body refers to alive
	}
	return r.result()
}

func (r *run) begin(ctx context.Context, p *Pool, tasks []*Task) {
	r.pool, r.ctx, r.changed.L = p, ctx, &p.mu
	r.ready, r.started, r.spawned = r.ready[:0], 0, 0
	r.unfinished, r.cancelled, r.errs = len(tasks), false, nil
	for _, t := range tasks {
		t.reset(ctx)
	}
	for _, t := range tasks {
		for _, input := range t.inputs {
			t.await(input)
		}
	}
	for _, t := range tasks {
		if len(t.inputs) == 0 {
			r.schedule(t)
		}
	}
}

func (r *run) spawn(parent *Task, name string, body func(*Context) error, after []*Task) *Task {
	if r.spawned == len(r.subtasks) {
		r.subtasks = append(r.subtasks, &Task{graph: parent.graph, perpetual: true})
	}
	t := r.subtasks[r.spawned]
	r.spawned++
	r.unfinished++
	parent.open++

	t.parent, t.name, t.body = parent, name, body
	t.reset(r.ctx)
	t.elapsed.Store(0)
	for _, input := range after {
		t.await(input)
	}
	if t.awaited == 0 {
		r.schedule(t)
		r.recruit()
	}
	return t
}

func (r *run) queued() int { return len(r.ready) - r.started }

func (r *run) needsHelp() bool { return r.queued() > 0 && r.onPool < r.pool.size }

// over reports that nothing is running and nothing can start.
func (r *run) over() bool { return r.queued()+r.onPool+r.onThreads == 0 }

// schedule decides what becomes of a task whose inputs are done.
func (r *run) schedule(t *Task) {
	switch {
	case t.failed, !t.perpetual && !t.due.Load():
		r.finish(t)
	case t.thread == nil:
		r.ready = append(r.ready, t)
	case t.thread.Post(t.onThread):
		r.onThreads++
	default:
		r.fail(t, taskError(t.name, t.thread.errClosed()))
		r.finish(t)
	}
}

// drain runs tasks until none can start. It takes its next task before it asks
// for help with the rest, so a chain stays on one goroutine and wakes nobody.
func (r *run) drain() {
	for r.needsHelp() {
		t := r.ready[r.started]
		r.started++
		r.onPool++
		r.recruit()
		r.execute(t, taskLane)
		r.onPool--
	}
	r.recruit()
}

func (r *run) executePinned(t *Task) {
	p := r.pool
	p.mu.Lock()
	r.execute(t, lane{name: t.thread.name, nests: true})
	r.onThreads--
	r.recruit()
	p.mu.Unlock()
}

// recruit wakes a goroutine for each task that could start, the caller first.
// It also wakes the caller when the run is over.
func (r *run) recruit() {
	wanted := min(r.queued(), r.pool.size-r.onPool)
	if r.callerAsleep && (wanted > 0 || r.over()) {
		r.callerAsleep = false
		r.changed.Signal()
		wanted--
	}
	r.pool.wake(wanted)
}

// execute runs the body of t, and releases pool.mu meanwhile.
func (r *run) execute(t *Task, on lane) {
	if r.ctx.Err() != nil {
		r.cancelled, t.failed = true, true
		r.finish(t)
		return
	}
	t.due.Store(false)
	t.ran, t.inBody = true, true
	r.pool.mu.Unlock()
	err := t.call(r.pool.Trace(), on)
	r.pool.mu.Lock()
	t.inBody = false
	if err != nil {
		r.fail(t, err)
	}
	r.finish(t)
}

func (r *run) fail(t *Task, err error) {
	t.failed = true
	r.errs = append(r.errs, err)
}

// finish closes the body of t or one of its subtasks. With the last of them t
// is done, and its dependents and its parent move on.
func (r *run) finish(t *Task) {
	t.open--
	if t.open > 0 {
		return
	}
	r.settle(t)
	for _, next := range t.dependents {
		next.failed = next.failed || t.failed
		next.awaited--
		if next.awaited == 0 {
			r.schedule(next)
		}
	}
	if t.parent != nil {
		t.parent.failed = t.parent.failed || t.failed
		r.finish(t.parent)
	}
}

// settle marks t done and records what the next run needs to know.
func (r *run) settle(t *Task) {
	t.done = true
	r.unfinished--
	if !t.ran {
		t.elapsed.Store(0)
		return
	}
	// A coarse clock must not make a task that ran look skipped.
	t.elapsed.Store(int64(max(time.Since(t.start), 1)))
	if t.failed {
		t.due.Store(true)
	}
	for _, next := range t.dependents {
		next.due.Store(true)
	}
}

// abandon ends a run that has stalled. The graph's own inputs have been checked
// for cycles, so the blame lies with the subtasks that still wait.
func (r *run) abandon(tasks []*Task) {
	var stuck []*Task
	for _, t := range slices.Concat(tasks, r.subtasks[:r.spawned]) {
		if t.done {
			continue
		}
		if t.parent != nil && t.awaited > 0 {
			stuck = append(stuck, t)
		}
		t.failed = true
		r.settle(t)
	}
	r.errs = append(r.errs, fmt.Errorf("%w can never start", cycleError(stuck, ", ")))
}

// result joins the errors, in an order that does not depend on timing.
func (r *run) result() error {
	if r.cancelled {
		r.errs = append(r.errs, fmt.Errorf("jobs: run stopped: %w", r.ctx.Err()))
	}
	slices.SortFunc(r.errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(r.errs...)
}
