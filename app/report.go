package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/diorama3d/diorama/jobs"
)

// report is what --stats and --trace give at the end of a run. After Ctrl-C, another
// goroutine may write it.
type report struct {
	flags *Flags
	trace *jobs.Trace

	mu      sync.Mutex
	where   string
	last    diorama.Stats
	written bool
}

func (r *report) noteDevice(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.where = name
}

func (r *report) noteFrame(stats diorama.Stats) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last = stats
}

// write does nothing the second time.
func (r *report) write() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.written {
		return nil
	}
	if r.written = true; r.flags.Stats {
		printStats(r.last, r.where)
	}
	if r.trace == nil {
		return nil
	}
	// This may run while the program exits, when it is too late to hold that off.
	return outfile.Save(context.Background(), r.flags.Trace, func(w io.Writer) error {
		_, err := r.trace.WriteTo(w)
		return err
	})
}

func (r *report) writeOrWarn() {
	if err := r.write(); err != nil {
		slog.Warn(err.Error())
	}
}

func printStats(s diorama.Stats, where string) {
	fmt.Fprintf(os.Stderr, "frame %d on %s\n", s.Frame, where)
	fmt.Fprintf(os.Stderr, "%d entities, %d changes, %d drawn in %d draw calls, %d triangles, %d bytes uploaded\n",
		s.Entities, s.Changes, s.Drawn, s.DrawCalls, s.Triangles, s.UploadedBytes)
	fmt.Fprintf(os.Stderr, "%d simplified, %d hidden, %d casters kept, %d resampled\n", s.Simplified, s.Hidden, s.KeptCasters, s.Resampled)
	t := s.Times
	fmt.Fprintf(os.Stderr, "update %v, commit %v, apply %v, transforms %v, bounds %v, extensions %v, cull %v, commands %v, encode %v, wait %v\n",
		t.Update, t.Commit, t.Apply, t.Transforms, t.Bounds, t.Extensions, t.Cull, t.Commands, t.Encode, t.Wait)
}
