package overlay

import (
	"time"

	"github.com/diorama3d/diorama/frontend"
)

const (
	// rayTime is how long the rays of one update may take in real time.
	rayTime = 4 * time.Millisecond
	// longestSweep is the seconds after which one starts again, so that new labels cannot hold up those that show.
	longestSweep = 1
)

// sweep gives each label one ray. A running engine spreads it over as many updates as it needs, and
// makes another only if a frame has been drawn since it began.
type sweep struct {
	number uint64
	// drawn and began are the tick's Drawn and Time when it began.
	drawn uint64
	began float64
	// rays counts this update's, which must end by deadline.
	rays     int
	deadline time.Time
	// cut says that some label went without.
	cut bool
}

// begin starts an update's part.
func (s *sweep) begin(t *frontend.Tick) {
	if s.number == 0 || t.Drawn != s.drawn && (!s.cut || t.Time > s.began+longestSweep) {
		s.number, s.drawn, s.began = s.number+1, t.Drawn, t.Time
	}
	s.rays, s.cut = 0, false
}

// allows reports whether there is time for another ray. The first is not timed, since it waits for the last frame.
func (s *sweep) allows() bool {
	switch s.rays++; {
	case s.rays == 2:
		s.deadline = time.Now().Add(rayTime)
	case s.rays > 2:
		s.cut = s.cut || time.Now().After(s.deadline)
	}
	return !s.cut
}

// behind reports whether some label has had no ray since the last frame.
func (s *sweep) behind(t *frontend.Tick) bool { return s.cut || t.Drawn != s.drawn }
