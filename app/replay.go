package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"time"

	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/progress"
	"github.com/diorama3d/diorama/replay"
	"github.com/diorama3d/diorama/sensor"
	"github.com/diorama3d/diorama/window"
)

// ReplayCommand is diorama replay, as a command for [Execute].
type ReplayCommand struct {
	File     string   `arg:"" help:"The recording."`
	Output   Output   `short:"o" placeholder:"OUT" help:"Instead of opening a window, save one frame as OUT.png or .jpg, or all as OUT%04d.png or .jpg, or as OUT.mp4, .webm or .gif."`
	Frame    *int     `placeholder:"N" help:"The frame to save or to start at, from 1 (default: for OUT.png the last, else the first)."`
	Size     Size     `placeholder:"WxH" help:"Size of the picture or window (default: as recorded)."`
	FPS      *float64 `placeholder:"RATE" help:"Frames in a second of video (default: the recording's if that is steady, else 60; at most 50 for a GIF)."`
	Software bool     `help:"Draw on the CPU even if there is a GPU."`
	GPU      string   `name:"gpu" placeholder:"N|NAME" help:"Draw on this GPU: its number, or part of its name, as diorama doctor lists them."`

	// Extensions are the scenes' own. Terrain's is always there.
	Extensions []extension.Extension `kong:"-"`
	SensorFlags
}

// Help returns what --help adds.
func (*ReplayCommand) Help() string {
	return `In a window, Space pauses, the left and right arrows step, the up and down arrows seek by five seconds, Home and End go to the ends, and dragging seeks anywhere.

Examples:

  diorama replay run.rec
  diorama replay run.rec --frame 120 -o still.png --size 3840x2160
  diorama replay run.rec -o run.mp4
  diorama replay run.rec --depth depth%04d.tif --entities ids%04d.png`
}

// Run runs the command. Call it from the main goroutine.
func (c *ReplayCommand) Run(ctx context.Context) (err error) {
	if c.FPS != nil && !c.Output.isVideo() {
		return errors.New("--fps needs -o OUT.mp4, OUT.webm or OUT.gif")
	}
	if err := cmp.Or(checkDevice(c.Software, c.GPU), c.Output.checkSize(c.Size), c.checkBeside(c.Output)); err != nil {
		return err
	}
	r, err := replay.Open(c.File, &replay.Options{Extensions: withStock(c.Extensions), Software: c.Software, GPU: c.GPU})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if c.Frame != nil && (*c.Frame < 1 || *c.Frame > r.Len()) {
		return fmt.Errorf("--frame is %d; %s has frames 1 to %d", *c.Frame, c.File, r.Len())
	}
	first := *cmp.Or(c.Frame, new(1))
	if c.Output != "" {
		if err := c.Output.check(); err != nil {
			return err
		}
	}
	if err := checkWrites(c.writes(c.Output), first, r.Len(), nil, []string{c.File}); err != nil {
		return err
	}
	switch lead := c.lead(c.Output); {
	case lead.isVideo():
		return c.film(ctx, r, first)
	case lead.Moving():
		return c.shoot(ctx, r, r.Len()-first+1, func(i int) int { return first + i }, c.Output.stills(ctx))
	case lead != "":
		return c.shoot(ctx, r, 1, func(int) int { return *cmp.Or(c.Frame, new(r.Len())) }, c.Output.stills(ctx))
	}
	if err := window.Check(); err != nil {
		return fmt.Errorf("%w; or save a picture with -o OUT.png", err)
	}
	interrupt.Welcome(ctx)
	return r.Show(ctx, &replay.ShowOptions{Frame: *cmp.Or(c.Frame, new(0)), Width: c.Size.Width, Height: c.Size.Height})
}

// shoot makes a number of pictures, each of the frame that its place gives.
func (c *ReplayCommand) shoot(ctx context.Context, r *replay.Recording, count int, frameOf func(int) int, keep keeper) error {
	bar := progress.Bar{Label: filepath.Base(string(c.lead(c.Output)))}
	defer bar.Close()
	var picture *image.NRGBA
	sensing := c.sensor()
	for i, shown := 0, 0; i < count; i++ {
		var err error
		if frame := frameOf(i); frame != shown {
			picture, err = c.draw(ctx, r, frame, sensing)
			shown = frame
		}
		if err == nil {
			err = keep(shown, picture)
		}
		if err != nil {
			return err
		}
		bar.Set(int64(i+1), int64(count))
	}
	return nil
}

// draw returns a frame's picture, and saves those of a sensor unless that is nil.
func (c *ReplayCommand) draw(ctx context.Context, r *replay.Recording, frame int, s *sensor.Sensor) (*image.NRGBA, error) {
	if s == nil {
		return r.Image(ctx, frame, c.Size.Width, c.Size.Height)
	}
	p, err := s.Replay(ctx, r, frame, c.Size.Width, c.Size.Height)
	if err != nil {
		return nil, err
	}
	return p.Color, c.saveFrame(ctx, frame, p)
}

// film keeps to the scene's time, however unevenly the frames came.
func (c *ReplayCommand) film(ctx context.Context, r *replay.Recording, first int) error {
	if c.Size == (Size{}) {
		width, height := r.Size(first)
		if c.Size = (Size{width, height}); c.Output.format().even {
			c.Size = Size{max(width&^1, 2), max(height&^1, 2)}
		}
	}
	fps := *cmp.Or(c.FPS, new(min(steadyRate(r), c.Output.fastest())))
	if err := c.Output.checkRate(fps); err != nil {
		return err
	}
	start := r.Time(first)
	count := 1 + max(int(math.Round((r.Time(r.Len())-start).Seconds()*fps)), 0)
	// A little later, so that rounding never shows the frame before.
	frameOf := func(i int) int {
		return max(first, r.FrameAt(start+time.Duration((float64(i)+0.1)/fps*float64(time.Second))))
	}
	return saveVideo(ctx, c.Output, fps, func(keep keeper) error { return c.shoot(ctx, r, count, frameOf, keep) })
}

// steadyRate returns the frames in a second, if they are evenly spaced.
func steadyRate(r *replay.Recording) float64 {
	step := r.Time(2) - r.Time(1)
	for frame := 2; frame < r.Len(); frame++ {
		if (r.Time(frame+1) - r.Time(frame) - step).Abs() > time.Microsecond {
			return defaultFPS
		}
	}
	if fps := math.Round(1000/step.Seconds()) / 1000; fps >= leastFPS && fps <= mostFPS {
		return fps
	}
	return defaultFPS
}
