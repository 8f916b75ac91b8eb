package jobs

import (
	"container/heap"
	"context"
	"fmt"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
)

// A Job is background work, queued or running. Its methods may be called from
// any goroutine.
type Job struct {
	pool   *Pool
	name   string
	body   func(context.Context) error
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
	err    error // set before done is closed

	// Guarded by backgroundQueue.mu.
	priority  int
	sequence  uint64      // the order of arrival
	index     int         // in the heap, or notQueued
	stopWatch func() bool // ends the watch on ctx that a queued job has
}

// Background queues body and returns at once. Jobs start highest priority
// first, ties in order of arrival. They have goroutines of their own, so one
// that blocks holds up no task and no loop. Workers()-1 of them run at once,
// but never fewer than two; a job that waits for another keeps its place.
//
// The body's context ends with ctx, with [Job.Cancel] and with [Pool.Close].
// A job cancelled while it is queued never starts.
func (p *Pool) Background(ctx context.Context, name string, priority int, body func(context.Context) error) *Job {
	if c, ok := ctx.(*Context); ok {
		ctx = c.Context // the job may outlive the task, whose Context is reused
	}
	j := &Job{pool: p, name: name, body: body, done: make(chan struct{}), priority: priority, index: notQueued}
	j.ctx, j.cancel = context.WithCancel(ctx)
	p.background.add(j)
	return j
}

// Cancel ends a queued job at once, and cancels the context of a running one
// without waiting for it.
func (j *Job) Cancel() {
	j.cancel()
	j.pool.background.withdraw(j)
}

// SetPriority moves a queued job. It does nothing to one that has started.
func (j *Job) SetPriority(priority int) {
	q := &j.pool.background
	q.mu.Lock()
	defer q.mu.Unlock()
	if j.index != notQueued {
		j.priority = priority
		heap.Fix(&q.queued, j.index)
	}
}

// Done is closed when the body has returned, or is certain never to start.
func (j *Job) Done() <-chan struct{} { return j.done }

// Wait returns the job's error, which names it and wraps the body's error, the
// cancellation or [ErrClosed], or is a *[PanicError]. If ctx ends before the
// job does, Wait returns an error that wraps the context's, and the job goes on.
func (j *Job) Wait(ctx context.Context) error {
	select {
	case <-j.done:
	case <-ctx.Done():
	}
	select {
	case <-j.done:
		return j.err
	default:
		return fmt.Errorf("jobs: waiting for %q: %w", j.name, ctx.Err())
	}
}

func (j *Job) call() (err error) {
	if err := j.ctx.Err(); err != nil {
		return taskError(j.name, err)
	}
	trace := j.pool.Trace()
	defer trace.recordSince(backgroundLane, j.name, trace.now())
	defer catch(j.name, &err)
	return taskError(j.name, j.body(j.ctx))
}

func (j *Job) end(err error) {
	j.cancel()
	j.body, j.err = nil, err
	close(j.done)
}

// A backgroundQueue starts jobs in order of priority, a few at a time.
type backgroundQueue struct {
	limit      int
	goroutines sync.WaitGroup // of running jobs, and of watches on queued ones

	mu       sync.Mutex
	queued   jobHeap
	running  []*Job
	arrivals uint64
	closed   bool
}

func (q *backgroundQueue) add(j *Job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		j.end(taskError(j.name, fmt.Errorf("the pool is %w", ErrClosed)))
	case len(q.running) < q.limit:
		q.start(j)
	default:
		q.enqueue(j)
	}
}

// withdraw ends a cancelled job, if it is still queued.
func (q *backgroundQueue) withdraw(j *Job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if j.index != notQueued {
		q.dequeue(j.index).end(taskError(j.name, j.ctx.Err()))
	}
}

// retire ends a job that ran, and gives its place to the next.
func (q *backgroundQueue) retire(j *Job, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	j.end(err)
	q.running = arrays.Without(q.running, j)
	if len(q.queued) > 0 {
		q.start(q.dequeue(0))
	}
}

func (q *backgroundQueue) close() {
	q.mu.Lock()
	q.closed = true
	for len(q.queued) > 0 {
		j := q.dequeue(0)
		j.end(taskError(j.name, context.Canceled))
	}
	for _, j := range q.running {
		j.cancel()
	}
	q.mu.Unlock()
	q.goroutines.Wait()
}

// start, enqueue and dequeue are called with q.mu held.
func (q *backgroundQueue) start(j *Job) {
	q.running = append(q.running, j)
	q.goroutines.Go(func() { q.retire(j, j.call()) })
}

// enqueue also watches the job's context, so that a cancelled job ends without
// waiting for its turn.
func (q *backgroundQueue) enqueue(j *Job) {
	q.arrivals++
	j.sequence = q.arrivals
	heap.Push(&q.queued, j)
	q.goroutines.Add(1)
	j.stopWatch = context.AfterFunc(j.ctx, func() {
		defer q.goroutines.Done()
		q.withdraw(j)
	})
}

func (q *backgroundQueue) dequeue(index int) *Job {
	j := heap.Remove(&q.queued, index).(*Job)
	if j.stopWatch() {
		q.goroutines.Done()
	}
	return j
}

const notQueued = -1

// A jobHeap is a heap.Interface with the next job to start on top.
type jobHeap []*Job

func (h *jobHeap) Len() int { return len(*h) }

func (h *jobHeap) Less(i, k int) bool {
	a, b := (*h)[i], (*h)[k]
	if a.priority != b.priority {
		return a.priority > b.priority
	}
	return a.sequence < b.sequence
}

func (h *jobHeap) Swap(i, k int) {
	jobs := *h
	jobs[i], jobs[k] = jobs[k], jobs[i]
	jobs[i].index, jobs[k].index = i, k
}

func (h *jobHeap) Push(item any) {
	j := item.(*Job)
	j.index = len(*h)
	*h = append(*h, j)
}

func (h *jobHeap) Pop() any {
	jobs, last := *h, len(*h)-1
	j := jobs[last]
	j.index, jobs[last] = notQueued, nil
	*h = jobs[:last]
	return j
}
