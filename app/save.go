package app

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/internal/progress"
)

const (
	defaultFPS, defaultSeconds = 60.0, 5
	leastFPS, mostFPS          = 0.01, 1000
)

func (f *Flags) checkSaving() error {
	if err := f.Output.checkRate(f.fps()); err != nil {
		return err
	}
	if f.frames() < 1 {
		return fmt.Errorf("--frames is %d; it must be at least 1", f.frames())
	}
	return cmp.Or(f.Output.checkSize(f.Size), f.Output.check())
}

func (o Output) fastest() float64 { return cmp.Or(o.format().fastest, mostFPS) }

func (o Output) checkRate(fps float64) error {
	if !(fps >= leastFPS && fps <= o.fastest()) {
		return fmt.Errorf("--fps is %g; for %s it must be from %v to %v", fps, filepath.Base(string(o)), leastFPS, o.fastest())
	}
	return nil
}

func (f *Flags) fps() float64 { return *cmp.Or(f.FPS, new(min(defaultFPS, f.Output.fastest()))) }

func (f *Flags) frames() int {
	switch {
	case f.Frames != nil:
		return *f.Frames
	case f.Output.Moving():
		return int(math.Ceil(defaultSeconds * f.fps()))
	}
	return 1
}

// keeper takes the picture of a frame.
type keeper func(frame int, picture *image.NRGBA) error

// stills saves each picture as a file. Ctrl-C may end the program while that encodes, but not while it writes.
func (o Output) stills(ctx context.Context) keeper {
	return func(frame int, picture *image.NRGBA) error {
		return o.format().save(ctx, o.forFrame(frame), picture)
	}
}

// shoot steps an engine that has no window, and writes its frames to the output.
func (f *Flags) shoot(ctx context.Context, engine *diorama.Engine) (err error) {
	frames, done, step := f.frames(), 0, time.Duration(float64(time.Second)/f.fps())
	bar := progress.Bar{Label: filepath.Base(string(f.Output))}
	defer bar.Close()
	for still := !f.Output.Moving(); still && done < frames-1; done++ {
		if err := engine.Step(ctx, step); err != nil {
			return err
		}
		bar.Set(int64(done+1), int64(frames))
	}
	var problem error // The first in a frame that was kept.
	rest := func(keep keeper) error {
		for picture, err := range engine.Frames(ctx, frames-done, step) {
			if err != nil {
				return err
			}
			if problems := engine.Problems(); problem == nil && len(problems) > 0 {
				problem = problems[0]
			}
			done++
			bar.Set(int64(done), int64(frames))
			if err := keep(done, picture); err != nil {
				return err
			}
		}
		return nil
	}
	if f.Output.isVideo() {
		err = saveVideo(ctx, f.Output, f.fps(), rest)
	} else {
		err = rest(f.Output.stills(ctx))
	}
	if err == nil && problem != nil {
		return fmt.Errorf("%s was saved, but is not all that the scene asks for: %w", f.Output, problem)
	}
	return err
}
