package jobs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"
)

const maxSpans = 1 << 20

// A Trace records when work ran. It keeps the first 1,048,576 spans (about
// 60 MB) and counts the rest, which it drops. Its methods may be called from
// any goroutine, and a nil Trace records nothing.
type Trace struct {
	origin time.Time

	mu      sync.Mutex
	spans   []span // only ever appended to
	dropped int
}

// A lane is a kind of work. It is drawn as many rows as its spans need.
type lane struct {
	name string
	// nests means that a span within another is part of it and shares its row.
	// On the pool's lanes it is parallel work instead.
	nests bool
}

var (
	taskLane       = lane{name: "tasks"}
	loopLane       = lane{name: "loops"}
	backgroundLane = lane{name: "background"}
)

type span struct {
	lane       lane
	name       string
	start, end time.Duration // since Trace.origin
}

// NewTrace returns an empty trace, to be given to [Pool.SetTrace].
func NewTrace() *Trace { return &Trace{origin: time.Now()} }

// Span records work done outside the pool, on the lane of the given name.
// A span that lies within another is drawn nested in it; one that overlaps
// another in part gets a further row.
func (t *Trace) Span(laneName, name string, start, end time.Time) {
	if t != nil {
		t.record(lane{name: laneName, nests: true}, name, start, end)
	}
}

// now reads the clock only when there is a trace to record in.
func (t *Trace) now() time.Time {
	if t == nil {
		return time.Time{}
	}
	return time.Now()
}

func (t *Trace) recordSince(on lane, name string, start time.Time) {
	if t != nil {
		t.record(on, name, start, time.Now())
	}
}

func (t *Trace) record(on lane, name string, start, end time.Time) {
	from, to := start.Sub(t.origin), end.Sub(t.origin)
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.spans) == maxSpans {
		t.dropped++
		return
	}
	t.spans = append(t.spans, span{lane: on, name: name, start: from, end: max(from, to)})
}

func (t *Trace) snapshot() (spans []span, dropped int) {
	if t == nil {
		return nil, 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.spans, t.dropped
}

// chromeTrace is a file in Chrome's trace event format.
type chromeTrace struct {
	Events []chromeEvent `json:"traceEvents"`
	Other  struct {
		Dropped int `json:"droppedSpans"`
	} `json:"otherData"`
}

type chromeEvent struct {
	Name     string            `json:"name"`
	Phase    string            `json:"ph"`
	Process  int               `json:"pid"`
	Row      int               `json:"tid"`
	Start    float64           `json:"ts"`  // microseconds
	Duration float64           `json:"dur"` // microseconds
	Args     map[string]string `json:"args,omitempty"`
}

// WriteTo writes the spans so far as Chrome trace JSON, which Perfetto opens.
// The pool's lanes are "tasks", "loops", "background" and one for each Thread.
// A lane has a row for each span that ran at the same time, so a row is not
// one goroutine. The number of spans dropped is otherData.droppedSpans.
func (t *Trace) WriteTo(w io.Writer) (int64, error) {
	spans, dropped := t.snapshot()
	file := chromeTrace{Events: chromeEvents(spans)}
	file.Other.Dropped = dropped
	data, err := json.Marshal(file)
	if err != nil {
		return 0, fmt.Errorf("jobs: encoding the trace: %w", err)
	}
	n, err := w.Write(data)
	return int64(n), err
}

func chromeEvents(spans []span) []chromeEvent {
	lanes := map[string][]span{}
	var origin time.Duration // earlier than the trace if a span is: viewers reject negative times
	for _, s := range spans {
		lanes[s.lane.name] = append(lanes[s.lane.name], s)
		origin = min(origin, s.start)
	}
	events := make([]chromeEvent, 0, len(spans))
	id := 0
	for _, name := range slices.Sorted(maps.Keys(lanes)) {
		for i, r := range packRows(lanes[name]) {
			id++
			title := name
			if i > 0 {
				title = fmt.Sprintf("%s %d", name, i+1)
			}
			events = append(events, chromeEvent{Name: "thread_name", Phase: "M", Process: 1, Row: id, Args: map[string]string{"name": title}})
			for _, s := range r.spans {
				events = append(events, chromeEvent{
					Name: s.name, Phase: "X", Process: 1, Row: id,
					Start: microseconds(s.start - origin), Duration: microseconds(s.end - s.start),
				})
			}
		}
	}
	return events
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// A row holds spans that are disjoint or nested, as the format demands.
type row struct {
	spans []span
	open  []time.Duration // the ends of the spans in progress, outermost first
}

// packRows sorts spans, and puts each on the first row where it fits.
func packRows(spans []span) []row {
	slices.SortStableFunc(spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
	})
	var rows []row
	for _, s := range spans {
		i := 0
		for i < len(rows) && !rows[i].place(s) {
			i++
		}
		if i == len(rows) {
			rows = append(rows, row{spans: []span{s}, open: []time.Duration{s.end}})
		}
	}
	return rows
}

// place adds s if it fits. Spans must come in order of their start.
func (r *row) place(s span) bool {
	depth := len(r.open)
	for depth > 0 && r.open[depth-1] <= s.start {
		depth--
	}
	if depth > 0 && (!s.lane.nests || s.end > r.open[depth-1]) {
		return false
	}
	r.open = append(r.open[:depth], s.end)
	r.spans = append(r.spans, s)
	return true
}
