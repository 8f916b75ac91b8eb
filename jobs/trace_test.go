package jobs_test

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/diorama3d/diorama/jobs"
)

// An event is a span as a viewer reads it, with times in microseconds.
type event struct {
	Name, Ph string
	Tid      int
	TS, Dur  float64
	Args     struct{ Name string }
	row      string
}

func readTrace(t *testing.T, trace *jobs.Trace) (spans []event) {
	var data bytes.Buffer
	if n, err := trace.WriteTo(&data); err != nil || n != int64(data.Len()) {
		t.Fatalf("WriteTo returned %d, %v for %d bytes", n, err, data.Len())
	}
	var file struct{ TraceEvents []event }
	if err := json.Unmarshal(data.Bytes(), &file); err != nil {
		t.Fatal(err)
	}
	rows := map[int]string{}
	for _, e := range file.TraceEvents {
		if e.Ph == "M" {
			rows[e.Tid] = e.Args.Name
			continue
		}
		e.row = rows[e.Tid]
		spans = append(spans, e)
	}
	return spans
}

func TestTraceRecordsEveryKindOfWork(t *testing.T) {
	const awkward = "say \"é\"\n<\\>"
	p := newPool(t, 1)
	trace := jobs.NewTrace()
	p.SetTrace(trace)
	var g jobs.Graph
	g.Add("cull", func(c *jobs.Context) error {
		p.For(3, 1, func(_, _ int) {})
		c.Spawn(awkward, nothing)
		return nil
	}).Perpetual()
	g.Add("submit", nothing).PinTo(newThread(t))
	mustRun(t, p, &g)
	<-p.Background(t.Context(), "tile", 0, func(context.Context) error { return nil }).Done()
	p.Trace().Span("app", "systems", time.Now(), time.Now())

	p.SetTrace(nil)
	mustRun(t, p, &g)
	p.Trace().Span("app", "unrecorded", time.Now(), time.Now())

	got := map[string]int{}
	for _, e := range readTrace(t, trace) {
		got[e.row+": "+e.Name]++
	}
	want := map[string]int{
		"tasks: cull": 1, "tasks: " + awkward: 1, "loops: For": 3,
		"gpu: submit": 1, "background: tile": 1, "app: systems": 1,
	}
	if !maps.Equal(got, want) {
		t.Errorf("the trace holds %v, want %v", got, want)
	}
	if spans := readTrace(t, nil); len(spans) > 0 {
		t.Errorf("a nil trace holds %v", spans)
	}
}

func TestSpansOnARowNestOrAreDisjoint(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	trace := jobs.NewTrace()
	origin := time.Now().Add(-time.Hour)
	for range 500 {
		start := origin.Add(time.Duration(rng.IntN(1000)) * time.Microsecond)
		trace.Span("app", "span", start, start.Add(time.Duration(rng.IntN(60)-5)*time.Microsecond))
	}
	spans := readTrace(t, trace)
	if len(spans) != 500 {
		t.Fatalf("the trace holds %d spans, want 500", len(spans))
	}
	for _, a := range spans {
		if a.TS < 0 || a.Dur < 0 {
			t.Fatalf("%v has a negative time", a)
		}
		for _, b := range spans {
			if a.Tid == b.Tid && a.TS < b.TS && b.TS < a.TS+a.Dur && a.TS+a.Dur < b.TS+b.Dur {
				t.Fatalf("%v and %v overlap in part", a, b)
			}
		}
	}
}

func TestParallelPiecesGetARowEach(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(t, 3)
		p.SetTrace(jobs.NewTrace())
		together := barrier(3)
		p.For(3, 1, func(_, _ int) {
			together()
			time.Sleep(time.Millisecond) // The bubble's clock moves only while they sleep.
		})
		rows := map[string]bool{}
		for _, e := range readTrace(t, p.Trace()) {
			rows[e.row] = true
		}
		if want := map[string]bool{"loops": true, "loops 2": true, "loops 3": true}; !maps.Equal(rows, want) {
			t.Errorf("the rows are %v, want %v", rows, want)
		}
	})
}
