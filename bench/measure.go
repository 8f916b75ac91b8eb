//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"syscall"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/jobs"
	"github.com/google/renameio/v2/maybe"
)

const (
	warmUpFrames = 10
	// The ends of frames that are in flight together are noticed in bunches, so the
	// median is of the mean of that many. This is the engine's default.
	framesInFlight = 3
	step           = time.Second / 60
)

// figures are the output, under the names that the other engines' benchmarks use.
type figures struct {
	Engine   string  `json:"engine"`
	Workload string  `json:"workload"`
	N        int     `json:"n"`
	Frames   int     `json:"frames"`
	Setup    float64 `json:"setup_ms"`
	Median   float64 `json:"frame_ms_median"`
	P99      float64 `json:"frame_ms_p99"`
	CPU      float64 `json:"cpu_ms_per_frame"`
	PeakRSS  float64 `json:"peak_rss_mb"`
	// These come with -no-gpu alone.
	Copy   *float64 `json:"copy_ms,omitempty"`
	Allocs *float64 `json:"allocs_per_frame,omitempty"`
	// These come with a scene file alone, and are of its last frame.
	Triangles int `json:"triangles,omitempty"`
	*pictureErrors
}

// timeline is what the engine reports as its frames finish.
type timeline struct {
	frames []diorama.Stats
	// cpu is the process's, when the warm-up ended and when the timed frames did.
	cpu     []time.Duration
	mallocs uint64
}

func (r *run) measure(ctx context.Context) (*figures, error) {
	// Set-up is timed without a shader cache.
	if err := os.Setenv("MESA_SHADER_CACHE_DISABLE", "true"); err != nil {
		return nil, err
	}
	if r.sceneFile != "" {
		return r.measureScene(ctx)
	}
	start := time.Now()
	t, err := r.play(ctx)
	if err != nil {
		return nil, err
	}
	timed := t.frames[warmUpFrames:][:r.frames]
	gaps, evened := make([]time.Duration, len(timed)), make([]time.Duration, len(timed))
	for i := range timed {
		gaps[i] = timed[i].Finished.Sub(t.frames[warmUpFrames+i-1].Finished)
		evened[i] = timed[i].Finished.Sub(t.frames[warmUpFrames+i-framesInFlight].Finished) / framesInFlight
	}
	_, peakRSS := usage()
	f := &figures{
		Engine: "diorama", Workload: r.workload, N: r.n, Frames: r.frames,
		Setup: milliseconds(t.frames[0].Finished.Sub(start)), Median: percentile(evened, 50), P99: percentile(gaps, 99),
		CPU: milliseconds((t.cpu[1] - t.cpu[0]) / time.Duration(r.frames)), PeakRSS: math.Round(peakRSS*10) / 10,
	}
	if r.noGPU {
		f.Copy, f.Allocs = new(timeCopy(r.n)), new(math.Round(float64(t.mallocs)/float64(r.frames)*10)/10)
	}
	describe(timed, t.frames[len(t.frames)-1])
	return f, nil
}

// play runs the warm-up, the timed frames, and one more frame to check.
func (r *run) play(ctx context.Context) (t *timeline, err error) {
	scene, err := newScene(r.workload, r.n)
	if err != nil {
		return nil, err
	}
	t = &timeline{frames: make([]diorama.Stats, 0, warmUpFrames+r.frames+1)}
	options := diorama.Options{Width: width, Height: height, NoGPU: r.noGPU, OnFrame: func(s diorama.Stats) {
		if t.frames = append(t.frames, s); len(t.frames) == warmUpFrames || len(t.frames) == warmUpFrames+r.frames {
			cpu, _ := usage()
			t.cpu = append(t.cpu, cpu)
		}
	}}
	engine, closeEngine, err := r.newEngine(scene, &options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, closeEngine()) }()

	if err := steps(ctx, engine, warmUpFrames); err != nil {
		return nil, err
	}
	if t.mallocs, err = r.timedSteps(ctx, engine); err != nil {
		return nil, err
	}
	return t, r.checkFrame(ctx, engine)
}

// newEngine returns an engine, and a function that closes it and saves its trace.
func (r *run) newEngine(scene *frontend.Scene, options *diorama.Options) (*diorama.Engine, func() error, error) {
	options.Jobs = jobs.NewPool(0)
	if r.trace != "" {
		options.Jobs.SetTrace(jobs.NewTrace())
	}
	engine, err := diorama.NewEngine(scene, options)
	return engine, func() error {
		defer options.Jobs.Close()
		return errors.Join(engine.Close(), r.saveTrace(options.Jobs.Trace()))
	}, err
}

// startProfile returns a function that saves the profile, if one is wanted.
func (r *run) startProfile() (stop func() error, err error) {
	if r.profile == "" {
		return func() error { return nil }, nil
	}
	var profile bytes.Buffer
	return func() error {
		pprof.StopCPUProfile()
		return maybe.WriteFile(r.profile, profile.Bytes(), 0o666)
	}, pprof.StartCPUProfile(&profile)
}

func steps(ctx context.Context, engine *diorama.Engine, count int) error {
	for range count {
		if err := engine.Step(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) timedSteps(ctx context.Context, engine *diorama.Engine) (mallocs uint64, err error) {
	stop, err := r.startProfile()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, stop()) }()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err = steps(ctx, engine, r.frames)
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs, err
}

func (r *run) checkFrame(ctx context.Context, engine *diorama.Engine) error {
	if r.picture == "" {
		return errors.Join(engine.Step(ctx, step), engine.Flush(ctx))
	}
	for picture, err := range engine.Frames(ctx, 1, step) {
		if err == nil {
			err = diorama.SavePNG(r.picture, picture)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) saveTrace(trace *jobs.Trace) error {
	if trace == nil {
		return nil
	}
	var encoded bytes.Buffer
	if _, err := trace.WriteTo(&encoded); err != nil {
		return err
	}
	return maybe.WriteFile(r.trace, encoded.Bytes(), 0o666)
}

// describe prints the check frame's counts, and the median time of each stage.
func describe(timed []diorama.Stats, check diorama.Stats) {
	fmt.Fprintf(os.Stderr, "diorama: %d objects in %d draw calls in the check frame; ms:", check.Drawn, check.DrawCalls)
	for i, stage := range []string{"update", "commit", "apply", "transforms", "bounds", "cull", "commands", "encode"} {
		times := make([]time.Duration, len(timed))
		for frame := range timed {
			t := &timed[frame].Times
			times[frame] = [...]time.Duration{t.Update, t.Commit, t.Apply, t.Transforms, t.Bounds, t.Cull, t.Commands, t.Encode}[i]
		}
		fmt.Fprintf(os.Stderr, " %s %.2f", stage, percentile(times, 50))
	}
	fmt.Fprintln(os.Stderr)
}

// timeCopy returns the median time of copying n values of a transform's size,
// between memory that has already been touched.
func timeCopy(n int) float64 {
	from, to := slices.Repeat([][10]float64{{1}}, n), slices.Repeat([][10]float64{{2}}, n)
	runtime.GC()
	times := make([]time.Duration, 21)
	for i := range times {
		start := time.Now()
		copy(to, from)
		times[i] = time.Since(start)
	}
	return percentile(times, 50)
}

// usage returns the process's CPU time, and its peak memory in MiB.
func usage() (cpu time.Duration, peakRSS float64) {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // Fails only on a bad argument.
	perMiB := 1 << 10
	if runtime.GOOS == "darwin" {
		perMiB = 1 << 20
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), float64(u.Maxrss) / float64(perMiB)
}

// percentile is by nearest rank, in milliseconds.
func percentile(times []time.Duration, p int) float64 {
	return milliseconds(slices.Sorted(slices.Values(times))[(len(times)*p+99)/100-1])
}

func milliseconds(d time.Duration) float64 {
	return float64(d.Round(time.Microsecond).Microseconds()) / 1000
}
