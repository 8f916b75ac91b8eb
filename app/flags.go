package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/recording"
	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/window"
)

// Flags are the standard flags. The zero value opens a window.
type Flags struct {
	Output   Output   `short:"o" placeholder:"OUT" help:"Instead of opening a window, save OUT.png or .jpg, each frame as OUT%04d.png or .jpg, or a video as OUT.mp4, .webm or .gif. Needs no display."`
	Frames   *int     `placeholder:"N" help:"With -o, the frames to step; OUT.png is the last (default: 1 for that, else five seconds' worth)."`
	FPS      *float64 `placeholder:"RATE" help:"With -o, the frames in a second (default 60, or 50 for a GIF)."`
	Size     Size     `placeholder:"WxH" help:"Size of the picture or window (default 1280x720)."`
	NoVSync  bool     `name:"no-vsync" help:"Do not wait for the display between frames."`
	Software bool     `help:"Draw on the CPU even if there is a GPU."`
	GPU      string   `name:"gpu" placeholder:"N|NAME" help:"Draw on this GPU: its number, or part of its name, as diorama doctor lists them."`
	Stats    bool     `help:"Print the last frame's counts and times at the end."`
	Trace    string   `placeholder:"OUT.json" help:"Write the jobs' timeline, for Perfetto."`
	Record   string   `placeholder:"FILE" help:"Save the run, with its assets, for diorama replay."`
	WallFlags
	SensorFlags

	// early yields the device that OpenEarly has opened, until that is taken.
	early chan opened
}

// Size is a picture's size in pixels, written as WxH.
type Size struct{ Width, Height int }

// UnmarshalText reads a size such as 1280x720.
func (s *Size) UnmarshalText(text []byte) error {
	w, h, _ := strings.Cut(strings.ToLower(string(text)), "x")
	width, errWidth := strconv.Atoi(strings.TrimSpace(w))
	height, errHeight := strconv.Atoi(strings.TrimSpace(h))
	if errWidth != nil || errHeight != nil || width < 1 || height < 1 {
		return fmt.Errorf("%q is not a size; give a width and a height of at least 1, such as 1280x720", text)
	}
	*s = Size{width, height}
	return nil
}

// Show runs a scene as the flags say, until its window closes or its pictures are
// saved. Call it from the main goroutine.
func (f *Flags) Show(ctx context.Context, title string, scene *frontend.Scene) (err error) {
	becomeNode(scene)
	if err := f.check(); err != nil {
		return err
	}
	pool := jobs.NewPool(0)
	defer pool.Close()
	if f.Trace != "" {
		pool.SetTrace(jobs.NewTrace())
	}
	report := &report{flags: f, trace: pool.Trace(), where: "a wall"}
	if !f.saves() {
		interrupt.Welcome(ctx)
		defer interrupt.BeforeExit(ctx, report.writeOrWarn)()
	}
	options := diorama.Options{
		Width: f.Size.Width, Height: f.Size.Height, Jobs: pool, Record: f.Record, Logger: slog.Default(), OnFrame: report.noteFrame,
		SingleStill: f.saves() && !f.Moving() && f.frames() == 1,
	}
	if f.Wall != "" {
		err = f.showOnWall(ctx, scene, options)
	} else {
		err = f.showHere(ctx, title, scene, options, report)
	}
	if err != nil {
		return err
	}
	defer interrupt.Hold(ctx)()
	return report.write()
}

func (f *Flags) showHere(ctx context.Context, title string, scene *frontend.Scene, options diorama.Options, report *report) (err error) {
	var device *diorama.Device
	open := func(surface *diorama.Surface) (_ *diorama.Device, err error) {
		if device, err = f.openDevice(surface); err == nil {
			report.noteDevice(device.Info().Name)
		}
		return device, err
	}
	defer func() {
		if device != nil {
			err = errors.Join(err, device.Close())
		}
	}()
	if !f.saves() {
		return window.Run(ctx, scene, &window.Options{Title: title, NoVSync: f.NoVSync, Engine: options, OpenDevice: open})
	}
	if options.Device, err = open(nil); err != nil {
		return err
	}
	engine, err := diorama.NewEngine(scene, &options)
	if err != nil {
		return err
	}
	return errors.Join(f.shoot(ctx, engine), engine.Close())
}

func (f *Flags) check() error {
	if err := checkDevice(f.Software, f.GPU); err != nil {
		return err
	}
	if f.GPU != "" && !f.startsNodes() {
		return errors.New("with --listen or --nats nothing is drawn here; give --gpu to the nodes")
	}
	if f.Trace != "" {
		if err := checkOutput(f.Trace, ".json"); err != nil {
			return fmt.Errorf("--trace: %w", err)
		}
	}
	if err := f.CheckInputs(); err != nil {
		return err
	}
	if err := checkReplaceable(f.Record); err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	if _, err := f.LoadWall(f.Size); err != nil {
		return err
	}
	if f.saves() {
		return f.checkSaving()
	}
	switch {
	case f.Frames != nil:
		return errors.New("--frames needs -o")
	case f.FPS != nil:
		return errors.New("--fps needs -o")
	case !f.startsNodes():
		return nil
	}
	if err := window.Check(); err != nil {
		return fmt.Errorf("%w; or save a picture with -o OUT.png", err)
	}
	return nil
}

func checkDevice(software bool, gpu string) error {
	if software && gpu != "" {
		return errors.New("--gpu cannot go with --software")
	}
	return nil
}

// checkReplaceable keeps a slip, such as a model's name after --record, from destroying a file.
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !recording.Recognizes(path) {
		return fmt.Errorf("%q is there already, and is not a recording", path)
	}
	return nil
}
