package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/inspector"
	"github.com/diorama3d/diorama/window"
)

type viewCommand struct {
	staging
	NoVSync bool   `name:"no-vsync" help:"Do not wait for the display between frames."`
	GPU     string `name:"gpu" placeholder:"N|NAME" help:"Draw on this GPU: its number, or part of its name, as diorama doctor lists them."`
	Record  string `placeholder:"FILE" help:"Save the run, with its assets, for diorama replay."`
	app.WallFlags
}

func (*viewCommand) Help() string {
	return `Drag to turn, drag with the right button to pan, and scroll to zoom. On a planet, drag to pull the ground along, drag with the right button to look around, and scroll or use W, A, S, D, Q and E to move. Space pauses the clip, N plays the next, and F1 opens the inspector. A model is read again when its files change, and files dropped on the window take its place.

Examples:

  diorama view helmet.glb
  diorama view base.stl lid.stl --up z --background 255,255,255
  diorama view dem.tif scan.las
  diorama view earth.tif --planet --imagery earth.jpg`
}

func (c *viewCommand) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	flags := app.Flags{Size: c.Size, NoVSync: c.NoVSync, GPU: c.GPU, Record: c.Record, WallFlags: c.WallFlags}
	if err := flags.CheckInputs(withTiles(c.named())...); err != nil {
		return err
	}
	if w, err := flags.LoadWall(c.Size); err != nil {
		return err
	} else if w != nil {
		c.Size = app.Size{Width: w.Size().X, Height: w.Size().Y}
	}
	v, err := newViewer(ctx, &c.staging)
	if err != nil {
		return err
	}
	defer v.close()
	if err := flags.CheckInputs(v.shown.inputs()...); err != nil {
		return err
	}
	if err := window.Check(); err != nil && c.Listen == "" && c.NATS == "" {
		return fmt.Errorf("%w; or save a picture with diorama render", err)
	}
	inspector.Attach(v.scene)
	return flags.Show(ctx, filepath.Base(c.Files[0]), v.scene)
}
