package node

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/parallel"
)

// pulser gathers what the next pulse will say. Any goroutine may add to it.
type pulser struct {
	mu      sync.Mutex
	pending link.Pulse
	// received and answered are a pulse's Received and Next.
	received, answered atomic.Uint64
	// wanted sends it early.
	wanted chan struct{}
}

// wantFrame asks the master for a frame, since something has loaded.
func (p *pulser) wantFrame() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending.Redraw = true
	parallel.Signal(p.wanted)
}

// note takes input. A dropped file stays here, since its path means nothing on the master.
func (p *pulser) note(events []frontend.Event) {
	const mostEvents = 1024
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range events {
		next := &p.pending
		next.Held = slices.DeleteFunc(next.Held, func(key frontend.Key) bool {
			return e.Kind == frontend.FocusLost || key == e.Key && (e.Kind == frontend.Press || e.Kind == frontend.Release)
		})
		if e.Kind == frontend.Press {
			next.Held = append(next.Held, e.Key)
		}
		if e.Kind != frontend.Drop && len(next.Events) < mostEvents {
			next.Events = append(next.Events, e)
		}
	}
	parallel.Signal(p.wanted)
}

// keepPulse has its own goroutine, so that a node which is busy is not taken for dead.
func (s *session) keepPulse() {
	ticker := time.NewTicker(link.Heartbeat)
	defer ticker.Stop()
	for number := uint64(1); ; number++ {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
		case <-s.wanted:
		}
		s.mu.Lock()
		pulse := s.pending
		s.pending = link.Pulse{Held: slices.Clone(pulse.Held)}
		s.mu.Unlock()
		pulse.Received, pulse.Next = s.received.Load(), s.answered.Load()
		tell(s, link.PulseKind, number, pulse, false)
	}
}
