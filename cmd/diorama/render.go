package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/studio"
)

type renderCommand struct {
	staging
	Output    app.Output `short:"o" placeholder:"OUT" help:"Where to save: OUT.png or .jpg, or for what moves, OUT.mp4, .webm or .gif, or OUT%04d.png or .jpg."`
	Camera    string     `placeholder:"INDEX|NAME" help:"Look through one of the cameras that info lists, with its own lens."`
	Turntable bool       `help:"Go once around."`
	Frames    *int       `placeholder:"N" help:"The length of a video (default: that of the clip; for a turntable, at least six seconds)."`
	FPS       float64    `default:"30" placeholder:"RATE" help:"Frames in a second of video (default ${default})."`
	GPU       string     `name:"gpu" placeholder:"N|NAME" help:"Draw on this GPU: its number, or part of its name, as diorama doctor lists them."`
	Record    string     `placeholder:"FILE" help:"Save the frames, with their assets, for diorama replay."`
	app.WallFlags
	app.SensorFlags
}

func (*renderCommand) Help() string {
	return `With no other flag, the models are framed, lit and grounded. Coordinates are the first model's own. A video plays each model's clip.

Examples:

  diorama render helmet.glb -o helmet.png
  diorama render base.stl lid.stl -o icon.png --up z --size 256x256 --background none
  diorama render town.glb -o street.png --eye 40,2,10 --target 0,5,0 --fov 60
  diorama render fox.glb -o leap.png --animation Run --time 0.4
  diorama render fox.glb -o fox.mp4 --turntable
  diorama render chair.glb -o chair.webm --turntable --background none
  diorama render truck.glb -o truck.png --depth depth.tif --normals normals.png --entities ids.png
  diorama render dem.tif -o hills.png --imagery photo.tif --exaggerate 2`
}

// flags returns the standard ones, for a single frame unless --frames is given.
func (c *renderCommand) flags() *app.Flags {
	return &app.Flags{
		Output: c.Output, Size: c.Size, Frames: cmp.Or(c.Frames, new(1)), FPS: &c.FPS, GPU: c.GPU, Record: c.Record, WallFlags: c.WallFlags, SensorFlags: c.SensorFlags,
	}
}

func (c *renderCommand) check() error {
	switch {
	case c.Output == "" && c.SensorFlags == app.SensorFlags{}:
		return errors.New("say where to save: --output=OUT, or --depth, --normals or --entities")
	case !c.flags().Moving() && (c.Turntable || c.Frames != nil):
		return errors.New("--turntable and --frames need -o OUT.mp4 or -o OUT%04d.png")
	case c.isClear() && c.Output != "" && c.Output.AlphaBits() == 0:
		return errors.New("a JPEG or an MP4 has no transparency; give --background a colour, or save a PNG, a WebM, a GIF or frames with -o OUT%04d.png")
	case !(c.FPS > 0) || math.IsInf(c.FPS, 0):
		return fmt.Errorf("--fps is %g; it must be above 0 and finite", c.FPS)
	case c.Camera != "" && (c.Turntable || c.Eye != nil || c.Target != nil):
		return errors.New("--camera cannot go with --turntable, --eye or --target")
	}
	return c.staging.check()
}

func (c *renderCommand) Run(ctx context.Context) error {
	// How many frames there are may depend on the models, so the inputs are checked again once those are read.
	flags := c.flags()
	if err := c.check(); err != nil {
		return err
	}
	if err := flags.CheckInputs(withTiles(c.named())...); err != nil {
		return err
	}
	defer flags.OpenEarly()()
	s, err := c.open(ctx, flags.Moving())
	if err != nil {
		return err
	}
	frames, err := c.length(s.subject.duration())
	if err != nil {
		return err
	}
	flags.Frames = &frames
	if err := flags.CheckInputs(s.inputs()...); err != nil {
		return err
	}
	built, err := c.build(s, frames)
	if err != nil {
		return err
	}
	return flags.Show(ctx, "", built.Scene)
}

// build adds this command's own flags to the studio's options.
func (c *renderCommand) build(s *set, frames int) (_ *studio.Studio, err error) {
	o := &s.options
	if o.FPS = c.FPS; c.Turntable {
		o.Turntable = float64(frames) / c.FPS
	}
	// Where a GIF is clear, a shadow could only be black or nothing.
	o.NoGround = o.NoGround || c.isClear() && c.Output.AlphaBits() == 1
	if c.Camera != "" {
		if o.Camera, err = s.subject.camera(c.Camera); err != nil {
			return nil, err
		}
	}
	plan, err := s.prepare()
	if err != nil {
		return nil, err
	}
	return plan.Build(frontend.NewScene())
}

func (c *renderCommand) isClear() bool { return c.Background != nil && c.Background.color.A == 0 }

// length returns the number of frames. By default a video loops with no seam.
func (c *renderCommand) length(clip float64) (int, error) {
	const turnSeconds, mostFrames = 6, 1 << 30
	seconds := clip
	switch {
	case !c.flags().Moving():
		return 1, nil
	case clip == 0 && !c.Turntable:
		return 0, fmt.Errorf("nothing in %s moves; add --turntable, or save OUT.png", c.Files[0])
	case c.Frames != nil:
		return *c.Frames, nil
	case c.Turntable:
		unit := cmp.Or(clip, 1)
		seconds = unit * math.Ceil(turnSeconds/unit)
	}
	return int(min(max(math.Round(seconds*c.FPS), 1), mostFrames)), nil
}
