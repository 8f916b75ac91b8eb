package jobs

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/arrays"
)

// forName stands for a loop, which has no name, in traces and panics.
const forName = "For"

// For calls body on the pieces [k*grain, min(n, (k+1)*grain)) of the range
// [0, n) and returns when all have run. The pieces are the same for any number
// of workers, so lo/grain can index a result for each. On a nil Pool they run
// in order on the caller. For may be called from any body, its own included.
//
// If a piece panics, no more are started, and once those running have ended
// For panics with a *[PanicError].
//
// For allocates nothing, but body escapes to the heap: on a hot path, make the
// closure or method value once and keep it.
func (p *Pool) For(n, grain int, body func(lo, hi int)) {
	if grain < 1 {
		panic(fmt.Sprintf("jobs: For with a grain of %d; pass 1 or more", grain))
	}
	if n <= 0 {
		return
	}
	work := pieces{n: n, grain: grain, count: (n-1)/grain + 1, body: body, trace: p.Trace()}
	if work.count > 1 && p.Workers() > 1 {
		// The caller runs pieces, and so do any workers that are free.
		l := p.openLoop(work)
		l.drain()
		if failure := p.closeLoop(l); failure != nil {
			panic(failure)
		}
		return
	}
	for k := range work.count {
		if failure := work.run(k); failure != nil {
			panic(failure)
		}
	}
}

// pieces is the work of one call of For.
type pieces struct {
	n, grain, count int
	body            func(lo, hi int)
	trace           *Trace
}

func (w *pieces) run(k int) (failure *PanicError) {
	start := w.trace.now()
	defer func() {
		if value := recover(); value != nil {
			failure = newPanicError(forName, value)
		}
		w.trace.recordSince(loopLane, forName, start)
	}()
	lo := k * w.grain
	w.body(lo, lo+min(w.grain, w.n-lo))
	return nil
}

// A loop hands out pieces to the caller of For and the workers that join it.
type loop struct {
	pieces
	claimed atomic.Int64
	failure atomic.Pointer[PanicError] // the first
	helpers int                        // guarded by Pool.mu
	alone   sync.Cond                  // signalled when the last helper leaves
}

func (l *loop) needsHelp() bool { return l.claimed.Load() < int64(l.count) }

// drain runs pieces until none is left to claim.
func (l *loop) drain() {
	for {
		k := l.claimed.Add(1) - 1
		if k >= int64(l.count) {
			return
		}
		if failure := l.run(int(k)); failure != nil {
			l.claimed.Store(int64(l.count))
			l.failure.CompareAndSwap(nil, failure)
		}
	}
}

func (p *Pool) openLoop(work pieces) *loop {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spareLoops) == 0 {
		p.spareLoops = append(p.spareLoops, &loop{alone: sync.Cond{L: &p.mu}})
	}
	last := len(p.spareLoops) - 1
	l := p.spareLoops[last]
	p.spareLoops = p.spareLoops[:last]

	l.pieces = work
	l.claimed.Store(0)
	p.loops = append(p.loops, l)
	p.wake(work.count - 1)
	return l
}

// closeLoop waits for the helpers of a drained loop, and returns its failure.
func (p *Pool) closeLoop(l *loop) *PanicError {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.loops = arrays.Without(p.loops, l)
	for l.helpers > 0 {
		p.sleep(&l.alone)
	}
	l.pieces = pieces{}
	p.spareLoops = append(p.spareLoops, l)
	return l.failure.Swap(nil)
}

// helpLoop is called with p.mu held, and releases it while pieces run.
func (p *Pool) helpLoop(l *loop) {
	l.helpers++
	p.mu.Unlock()
	l.drain()
	p.mu.Lock()
	l.helpers--
	if l.helpers == 0 {
		l.alone.Signal()
	}
}
