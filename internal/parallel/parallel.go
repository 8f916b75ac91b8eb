// Package parallel runs work that waits, or has no job pool at hand, on goroutines of its own.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do for each of n items, on up to this many goroutines. It stops at the first error,
// or when ctx ends.
func For(ctx context.Context, n, goroutines int, do func(ctx context.Context, i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, goroutines) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := do(ctx, i); err != nil {
					stop(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// Runs is [For] on every core, for many small items. It gives do up to grain of them at once.
func Runs(ctx context.Context, n, grain int, do func(lo, hi int) error) error {
	return For(ctx, (n+grain-1)/grain, runtime.GOMAXPROCS(0), func(_ context.Context, i int) error { return do(i*grain, min(i*grain+grain, n)) })
}

// Await receives from c, and reports false if ctx ends first.
func Await[T any](ctx context.Context, c <-chan T) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

// Signal wakes whoever waits on a channel with room for one, and never waits itself.
func Signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
