package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// A Task is a node of a [Graph], or a subtask that one of them spawned.
type Task struct {
	graph     *Graph
	parent    *Task // nil unless this is a subtask
	name      string
	body      func(*Context) error
	inputs    []*Task
	perpetual bool
	thread    *Thread
	onThread  func() // what is posted to thread, made once

	due     atomic.Bool
	elapsed atomic.Int64

	progress
}

// progress is a task's part in the current run, guarded by Pool.mu.
type progress struct {
	context    Context
	dependents []*Task
	awaited    int // inputs that are not done
	open       int // the body and the subtasks that are not done
	start      time.Time
	inBody     bool
	ran        bool
	failed     bool // it, a subtask or an input failed, or it was cancelled
	done       bool
}

// After adds inputs, which must belong to the same graph, and makes t due.
// It returns t.
func (t *Task) After(inputs ...*Task) *Task {
	t.mustBeEditable()
	for _, input := range inputs {
		if input == nil || input.graph != t.graph || input.parent != nil {
			panic(fmt.Sprintf("jobs: bad input for task %q; pass tasks that Add returned for the same graph", t.name))
		}
	}
	t.inputs = append(t.inputs, inputs...)
	t.graph.acyclic = false
	t.due.Store(true)
	return t
}

// Perpetual makes t due on every run. It returns t.
func (t *Task) Perpetual() *Task {
	t.mustBeEditable()
	t.perpetual = true
	return t
}

// PinTo runs the body of t on th, or on the pool again if th is nil. Subtasks
// still run on the pool. Run must not then be called from th, where it would
// wait for itself. PinTo returns t.
func (t *Task) PinTo(th *Thread) *Task {
	t.mustBeEditable()
	t.thread = th
	t.onThread = func() { t.graph.run.executePinned(t) }
	return t
}

// Invalidate makes t due. It may be called from any goroutine; if t has already
// started in the current run, it runs again in the next. For a subtask, it is
// the graph's task above it that becomes due.
func (t *Task) Invalidate() {
	for t.parent != nil {
		t = t.parent
	}
	t.due.Store(true)
}

// Elapsed returns the time from the start of the body to the end of the last
// subtask in the latest run, or zero if t did not run. It may be called from
// any goroutine.
func (t *Task) Elapsed() time.Duration { return time.Duration(t.elapsed.Load()) }

func (t *Task) mustBeEditable() {
	if t.parent != nil {
		panic(fmt.Sprintf("jobs: subtask %q may have started and cannot be changed; give its inputs to Spawn", t.path()))
	}
	if t.graph.running.Load() {
		panic(fmt.Sprintf("jobs: task %q added or changed while its graph runs; use Context.Spawn, or edit between runs", t.name))
	}
}

// path is the name of t after those of the tasks that spawned it.
func (t *Task) path() string {
	if t.parent == nil {
		return t.name
	}
	return t.parent.path() + "/" + t.name
}

// reset forgets the previous run but keeps its memory.
func (t *Task) reset(ctx context.Context) {
	t.progress = progress{context: Context{ctx, t}, dependents: t.dependents[:0], open: 1}
}

// await makes t wait for input, unless that is done already.
func (t *Task) await(input *Task) {
	if input.done {
		t.failed = t.failed || input.failed
		return
	}
	input.dependents = append(input.dependents, t)
	t.awaited++
}

// call runs the body, without Pool.mu.
func (t *Task) call(trace *Trace, on lane) (err error) {
	t.start = time.Now()
	defer func() {
		if value := recover(); value != nil {
			err = newPanicError(t.path(), value)
		}
		trace.recordSince(on, t.name, t.start)
	}()
	if t.body == nil {
		return nil
	}
	if err := t.body(&t.context); err != nil {
		return taskError(t.path(), err)
	}
	return nil
}

// A Context is given to the body of a task, and is valid until the body
// returns. It is reused: for work that lasts longer, keep the embedded
// context, which is the one given to Run.
type Context struct {
	context.Context
	task *Task
}

// Spawn adds a subtask, which may start as soon as the tasks in after are done.
// Those may be any tasks of this run, but waiting for one that waits for the
// subtask gives [ErrCycle]. The spawning task is done only when all its
// subtasks are, and fails if one does.
//
// Spawn may be called from any goroutine until the body returns. The result
// is valid until the graph's next run, which reuses it.
func (c *Context) Spawn(name string, body func(*Context) error, after ...*Task) *Task {
	parent := c.task
	r := &parent.graph.run
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	if !parent.inBody {
		panic(fmt.Sprintf("jobs: Spawn of %q after the body of %q returned; use the Context of the running body", name, parent.path()))
	}
	for _, input := range after {
		if input == nil || input.graph != parent.graph {
			panic(fmt.Sprintf("jobs: bad input for subtask %q; pass tasks of the same graph", name))
		}
	}
	return r.spawn(parent, name, body, after)
}

var (
	// ErrClosed is wrapped by the error of work given to a closed Pool or Thread.
	ErrClosed = errors.New("closed")
	// ErrCycle is wrapped by the error of a run whose tasks wait for each other.
	ErrCycle = errors.New("dependency cycle")
)

// A PanicError is a panic caught in a body.
type PanicError struct {
	Task  string // the work that panicked; a subtask is "parent/child"
	Value any    // what was passed to panic
	Stack []byte // the stack of the goroutine that panicked, at the panic
}

// Error gives the task, the value and the stack.
func (e *PanicError) Error() string {
	return fmt.Sprintf("jobs: task %q panicked: %v\n\n%s", e.Task, e.Value, e.Stack)
}

// Unwrap returns Value if it is an error, and nil otherwise.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// newPanicError must be called by the deferred function that recovered value,
// while the panic is still on the stack. A panic that For passed on keeps its
// first value and stack, and takes the name of the work around the loop.
func newPanicError(task string, value any) *PanicError {
	if inner, ok := value.(*PanicError); ok {
		return &PanicError{Task: task, Value: inner.Value, Stack: inner.Stack}
	}
	return &PanicError{Task: task, Value: value, Stack: debug.Stack()}
}

// catch is deferred to turn a panic into *err.
func catch(task string, err *error) {
	if value := recover(); value != nil {
		*err = newPanicError(task, value)
	}
}

// taskError adds the name of the task to err, which may be nil.
func taskError(task string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("jobs: task %q: %w", task, err)
}
