package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/go-gl/mathgl/mgl64"
)

type renderCommand struct {
	staging
	Output    app.Output `short:"o" required:"" placeholder:"OUT" help:"Where to save: OUT.png or .jpg, or for what moves, OUT.mp4, .webm or .gif, or OUT%04d.png or .jpg."`
	Camera    string     `placeholder:"INDEX|NAME" help:"Look through one of the cameras that info lists, with its own lens."`
	Turntable bool       `help:"Go once around."`
	Frames    *int       `placeholder:"N" help:"The length of a video (default: that of the clip; for a turntable, at least six seconds)."`
	FPS       float64    `default:"30" placeholder:"RATE" help:"Frames in a second of video (default ${default})."`
	GPU       string     `name:"gpu" placeholder:"N|NAME" help:"Draw on this GPU: its number, or part of its name, as diorama doctor lists them."`
	Record    string     `placeholder:"FILE" help:"Save the frames, with their assets, for diorama replay."`
	app.WallFlags
}

func (*renderCommand) Help() string {
	return `With no other flag, the models are framed and lit. Coordinates are the first model's own. A video plays each model's clip.

Examples:

  diorama render helmet.glb -o helmet.png
  diorama render base.stl lid.stl -o icon.png --up z --size 256x256 --background none
  diorama render town.glb -o street.png --eye 40,2,10 --target 0,5,0 --fov 60
  diorama render fox.glb -o leap.png --animation Run --time 0.4
  diorama render fox.glb -o fox.mp4 --turntable
  diorama render dem.tif -o hills.png --imagery photo.tif --exaggerate 2`
}

func (c *renderCommand) check() error {
	switch {
	case !c.Output.Moving() && (c.Turntable || c.Frames != nil):
		return errors.New("--turntable and --frames need -o OUT.mp4 or -o OUT%04d.png")
	case c.Background != nil && c.Background.color.A == 0 && c.Output.AlphaBits() == 0:
		return errors.New("a JPEG or an MP4 has no transparency; give --background a colour, or save a PNG, a WebM, a GIF or frames with -o OUT%04d.png")
	case c.Camera != "" && (c.Turntable || c.Eye != nil || c.Target != nil):
		return errors.New("--camera cannot go with --turntable, --eye or --target")
	}
	return c.staging.check()
}

func (c *renderCommand) Run(ctx context.Context) error {
	// How many frames there are may depend on the models, so the inputs are checked again once those are read.
	flags := app.Flags{Output: c.Output, Size: c.Size, Frames: cmp.Or(c.Frames, new(1)), FPS: &c.FPS, GPU: c.GPU, Record: c.Record, WallFlags: c.WallFlags}
	if err := c.check(); err != nil {
		return err
	}
	if err := flags.CheckInputs(withTiles(c.named())...); err != nil {
		return err
	}
	defer flags.OpenEarly()()
	s, err := c.prepare(ctx, motion{playing: c.Output.Moving(), turning: c.Turntable})
	if err != nil {
		return err
	}
	if err := s.build(frontend.NewScene(), c.Camera != ""); err != nil {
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
	c.film(s, frames)
	if c.Camera != "" {
		if err := s.lookThrough(c.Camera); err != nil {
			return err
		}
	}
	return flags.Show(ctx, "", s.scene)
}

// length returns the number of frames. By default a video loops with no seam.
func (c *renderCommand) length(clip float64) (int, error) {
	const turnSeconds, mostFrames = 6, 1 << 30
	seconds := clip
	switch {
	case !c.Output.Moving():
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

// film drives the clips and the turntable by the frame's number, so that a video's
// first frame shows the time that a still would.
func (c *renderCommand) film(s *set, frames int) {
	playbacks := s.play(c.Output.Moving())
	s.scene.AddSystem(func(t frontend.Tick) {
		past := float64(t.Frame - 1)
		for _, playback := range playbacks {
			playback.Seek(c.seconds() + past/c.FPS)
		}
		if c.Turntable {
			turn, pivot := mgl64.QuatRotate(-2*math.Pi*past/float64(frames), mgl64.Vec3{0, 1, 0}), s.view.pivot
			turned := func(p mgl64.Vec3) mgl64.Vec3 { return pivot.Add(turn.Rotate(p.Sub(pivot))) }
			ecs.Set(s.scene.World(), s.camera, components.LookAt(turned(s.view.eye), turned(s.view.target)))
		}
	})
}

// lookThrough hangs the set's camera, and the lights that go with it, on a model's.
func (s *set) lookThrough(nameOrIndex string) error {
	w := s.scene.World()
	var cameras []ecs.Entity
	var names []string
	for e := range s.scene.Subtree(s.root) {
		if e != s.camera && ecs.Has[components.Camera](w, e) {
			name, _ := ecs.Lookup[components.Name](w, e)
			cameras, names = append(cameras, e), append(names, string(name))
		}
	}
	index, err := lookup.NameOrIndex("camera", "the scene", names, nameOrIndex)
	if err != nil {
		return err
	}
	lens, _ := ecs.Lookup[components.Camera](w, cameras[index])
	s.scene.SetParent(s.camera, cameras[index])
	ecs.Set(w, s.camera, components.At(0, 0, 0))
	ecs.Set(w, s.camera, lens)
	s.view.eye = s.scene.WorldPosition(s.camera)
	return s.scene.SetFrameGraph(s.graph())
}
