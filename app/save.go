package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"math"
	"path/filepath"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/internal/progress"
	"github.com/diorama3d/diorama/sensor"
)

const (
	defaultFPS, defaultSeconds = 60.0, 5
	leastFPS, mostFPS          = 0.01, 1000
)

// saves reports whether the flags ask for files, in place of a window.
func (f *Flags) saves() bool { return f.lead(f.Output) != "" }

// Moving reports whether the flags save every frame, and not just the last.
func (f *Flags) Moving() bool { return f.lead(f.Output).Moving() }

func (f *Flags) checkSaving() error {
	if err := f.lead(f.Output).checkRate(f.fps()); err != nil {
		return err
	}
	if f.frames() < 1 {
		return fmt.Errorf("--frames is %d; it must be at least 1", f.frames())
	}
	if f.Output == "" {
		return nil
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
	case f.Moving():
		return int(math.Ceil(defaultSeconds * f.fps()))
	}
	return 1
}

// keeper takes the picture of a frame.
type keeper func(frame int, picture *image.NRGBA) error

// stills saves each picture as a file. Ctrl-C may end the program while that encodes, but not while it writes.
func (o Output) stills(ctx context.Context) keeper {
	return func(frame int, picture *image.NRGBA) error {
		if o == "" {
			return nil
		}
		return o.format().save(ctx, o.forFrame(frame), picture)
	}
}

// pictures is [diorama.Engine.Frames], with those of a sensor if the flags want any.
func (f *Flags) pictures(ctx context.Context, engine *diorama.Engine, count int, step time.Duration) iter.Seq2[*sensor.Pictures, error] {
	if s := f.sensor(); s != nil {
		return s.Frames(ctx, engine, count, step)
	}
	return func(yield func(*sensor.Pictures, error) bool) {
		engine.Frames(ctx, count, step)(func(picture *image.NRGBA, err error) bool { return yield(&sensor.Pictures{Color: picture}, err) })
	}
}

// shoot steps an engine that has no window, and writes its frames to the output.
func (f *Flags) shoot(ctx context.Context, engine *diorama.Engine) (err error) {
	frames, done, step := f.frames(), 0, time.Duration(float64(time.Second)/f.fps())
	bar := progress.Bar{Label: filepath.Base(string(f.lead(f.Output)))}
	defer bar.Close()
	for still := !f.Moving(); still && done < frames-1; done++ {
		if err := engine.Step(ctx, step); err != nil {
			return err
		}
		bar.Set(int64(done+1), int64(frames))
	}
	var problem error // The first in a frame that was kept.
	rest := func(keep keeper) error {
		for p, err := range f.pictures(ctx, engine, frames-done, step) {
			if err != nil {
				return err
			}
			if problems := engine.Problems(); problem == nil && len(problems) > 0 {
				problem = problems[0]
			}
			done++
			bar.Set(int64(done), int64(frames))
			if err := errors.Join(keep(done, p.Color), f.saveFrame(ctx, done, p)); err != nil {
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
		return fmt.Errorf("%s was saved, but is not all that the scene asks for: %w", f.lead(f.Output), problem)
	}
	return err
}
