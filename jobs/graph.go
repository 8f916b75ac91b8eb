package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A Graph is a set of tasks and the order between them. The zero value is
// empty and ready, and must not be copied once used. Build it from one
// goroutine, before or between runs.
type Graph struct {
	tasks   []*Task
	acyclic bool // checked since the last change

	once    sync.Once
	turn    chan struct{} // holds a token while the graph runs
	running atomic.Bool
	run     run
}

// Add adds a task that starts once its inputs are done. The name appears in
// errors and traces. A nil body makes a task that only joins its inputs.
func (g *Graph) Add(name string, body func(*Context) error, inputs ...*Task) *Task {
	t := &Task{graph: g, name: name, body: body}
	t.After(inputs...)
	g.tasks = append(g.tasks, t)
	return t
}

// Run runs the tasks of g that are due, each after its inputs, and returns when
// none is running. A task is due if it has never run, is perpetual, has been
// invalidated, failed last time, or has an input that has run since it did.
//
// A task that returns an error or panics holds back its dependents; the others
// go on. The result joins the errors, each naming its task. Once ctx is
// cancelled no more tasks start, and if any was due the result wraps the
// context's error. Whatever did not run stays due. A cycle among the inputs
// gives [ErrCycle] before anything runs.
//
// Runs of one graph take turns, so a body must not run its own graph.
func (p *Pool) Run(ctx context.Context, g *Graph) error {
	if err := g.acquire(ctx); err != nil {
		return err
	}
	defer g.release()
	if err := g.checkCycles(); err != nil {
		return err
	}
	return g.run.perform(ctx, p, g.tasks)
}

// acquire waits until no other goroutine is running g.
func (g *Graph) acquire(ctx context.Context) error {
	g.once.Do(func() { g.turn = make(chan struct{}, 1) })
	// Try without ctx first, because its Done method may allocate.
	select {
	case g.turn <- struct{}{}:
	default:
		select {
		case g.turn <- struct{}{}:
		case <-ctx.Done():
			return fmt.Errorf("jobs: waiting for another run of the graph: %w", ctx.Err())
		}
	}
	g.running.Store(true)
	return nil
}

func (g *Graph) release() {
	g.running.Store(false)
	<-g.turn
}

func (g *Graph) checkCycles() error {
	if g.acyclic {
		return nil
	}
	cleared := make(map[*Task]bool, len(g.tasks))
	if cycle := findCycle(g.tasks, nil, cleared); cycle != nil {
		return cycleError(cycle, " waits for ")
	}
	g.acyclic = true
	return nil
}

// findCycle walks depth first along inputs. Cleared is false for a task while it is on the path.
func findCycle(tasks, path []*Task, cleared map[*Task]bool) []*Task {
	for _, t := range tasks {
		if done, seen := cleared[t]; done {
			continue
		} else if seen {
			return append(path[slices.Index(path, t):], t)
		}
		cleared[t] = false
		if cycle := findCycle(t.inputs, append(path, t), cleared); cycle != nil {
			return cycle
		}
		cleared[t] = true
	}
	return nil
}

func cycleError(tasks []*Task, separator string) error {
	names := make([]string, len(tasks))
	for i, t := range tasks {
		names[i] = fmt.Sprintf("%q", t.path())
	}
	return fmt.Errorf("jobs: %w: %s", ErrCycle, strings.Join(names, separator))
}
