package app

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/diorama3d/diorama/internal/progress"
)

const (
	defaultFPS, defaultSeconds = 60.0, 5
	leastFPS, mostFPS          = 0.01, 1000
)

func (f *Flags) checkSaving() error {
	if err := checkRate(f.fps()); err != nil {
		return err
	}
	if f.frames() < 1 {
		return fmt.Errorf("--frames is %d; it must be at least 1", f.frames())
	}
	return cmp.Or(f.Output.checkSize(f.Size), f.Output.check())
}

func checkRate(fps float64) error {
	if !(fps >= leastFPS && fps <= mostFPS) {
		return fmt.Errorf("--fps is %g; it must be from %v to %v", fps, leastFPS, mostFPS)
	}
	return nil
}

func (f *Flags) fps() float64 { return *cmp.Or(f.FPS, new(defaultFPS)) }

func (f *Flags) frames() int {
	switch {
	case f.Frames != nil:
		return *f.Frames
	case f.Output.Moving():
		return int(math.Ceil(defaultSeconds * f.fps()))
	}
	return 1
}

// shoot steps an engine that has no window, and writes its frames to the output.
func (f *Flags) shoot(ctx context.Context, engine *diorama.Engine) (err error) {
	r := reel{engine: engine, frames: f.frames(), step: time.Duration(float64(time.Second) / f.fps())}
	r.bar.Label = filepath.Base(string(f.Output))
	defer r.bar.Close()

	save := func(picture *image.NRGBA) error { return savePNG(ctx, f.Output.forFrame(r.done), picture) }
	switch {
	case f.Output.isVideo():
		err = saveVideo(ctx, f.Output, f.fps(), func(add func(*image.NRGBA) error) error { return r.shootRest(ctx, add) })
	case f.Output.Moving():
		err = r.shootRest(ctx, save)
	default:
		if err = r.windToLast(ctx); err == nil {
			err = r.shootRest(ctx, save)
		}
	}
	if err == nil && r.problem != nil {
		return fmt.Errorf("%s was saved, but is not all that the scene asks for: %w", f.Output, r.problem)
	}
	return err
}

// savePNG is diorama.SavePNG for a program that Ctrl-C may end while it encodes, but not while it writes.
func savePNG(ctx context.Context, path string, picture image.Image) error {
	return outfile.Save(ctx, path, func(w io.Writer) error { return png.Encode(w, picture) })
}

// reel is a run of frames at a steady step.
type reel struct {
	engine       *diorama.Engine
	step         time.Duration
	frames, done int
	bar          progress.Bar
	// problem is the first seen in a frame that was kept.
	problem error
}

func (r *reel) count() {
	r.done++
	r.bar.Set(int64(r.done), int64(r.frames))
}

func (r *reel) windToLast(ctx context.Context) error {
	for ; r.done < r.frames-1; r.count() {
		if err := r.engine.Step(ctx, r.step); err != nil {
			return err
		}
	}
	return nil
}

func (r *reel) shootRest(ctx context.Context, keep func(*image.NRGBA) error) error {
	for picture, err := range r.engine.Frames(ctx, r.frames-r.done, r.step) {
		if err != nil {
			return err
		}
		if problems := r.engine.Problems(); r.problem == nil && len(problems) > 0 {
			r.problem = problems[0]
		}
		r.count()
		if err := keep(picture); err != nil {
			return err
		}
	}
	return nil
}
