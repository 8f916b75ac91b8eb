package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/inspector"
	"github.com/diorama3d/diorama/studio"
	"github.com/diorama3d/diorama/terrain"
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
	return `Drag to turn, drag with the right button to pan, and scroll to zoom. On a planet, drag to pull the ground along, drag with the right button to look around, and scroll or use W, A, S, D, Q and E to move. Space pauses the clip, N plays the next, F flies to the part under the pointer or else to the whole, and F1 opens the inspector. A model is read again when its files change, and files dropped on the window take its place.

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
	if c.Overviews == "auto" { // Someone is waiting at the window.
		c.Overviews = "always"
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

// viewer keeps a scene showing some files. It loads in the background, and what
// fails to load leaves the scene as it was. Its methods are for the scene's goroutine.
type viewer struct {
	ctx   context.Context
	scene *frontend.Scene

	shown  *exhibit
	paused bool

	// stopLoading cancels the latest load, and stopWatching the watch on what is shown.
	stopLoading, stopWatching context.CancelFunc
	// dropping says that the latest load is of other files, and has not ended.
	dropping   bool
	background sync.WaitGroup
}

func newViewer(ctx context.Context, s *staging) (*viewer, error) {
	first, err := s.newExhibit(ctx)
	if err != nil {
		return nil, err
	}
	v := &viewer{ctx: ctx, scene: frontend.NewScene(), stopLoading: func() {}, stopWatching: func() {}}
	v.scene.AddSystemWith(frontend.SystemOptions{Passive: true}, v.react)
	return v, v.show(first)
}

// exhibit is a set in a viewer. It has a studio once it is shown.
type exhibit struct {
	*set
	plan   *studio.Plan
	studio *studio.Studio
}

func (s *staging) newExhibit(ctx context.Context) (*exhibit, error) {
	opened, err := s.open(ctx, true)
	if err != nil {
		return nil, err
	}
	plan, err := opened.prepare()
	return &exhibit{set: opened, plan: plan}, err
}

func (v *viewer) close() {
	v.stopLoading()
	v.stopWatching()
	v.background.Wait()
}

func (v *viewer) show(next *exhibit) (err error) {
	if next.studio, err = next.plan.Build(v.scene); err != nil {
		return err
	}
	next.steer()
	if old := v.shown; old != nil {
		if old.staging == next.staging {
			next.resume(old)
		}
		old.studio.Destroy()
	}
	v.shown = next
	v.applyPause()
	v.watch()
	return nil
}

// steer suits the camera's controls to terrain: to fly over a planet, or else to keep above the ground.
func (e *exhibit) steer() {
	w, camera := e.studio.Scene.World(), e.studio.Camera
	switch {
	case e.subject.onPlanet():
		ecs.Remove[frontend.Orbit](w, camera)
		ecs.Set(w, camera, terrain.Pilot{})
	case len(e.subject.lands) > 0:
		// Zooming should end at the ground.
		at, _ := ecs.Lookup[components.Transform](w, camera)
		if spot, hit, _ := e.subject.lands[0].Raycast(context.Background(), at.Position, at.Front()); hit && e.Target == nil {
			ecs.Set(w, camera, frontend.Orbit{Target: spot.Point})
		}
		ecs.Set(w, camera, terrain.Clearance{})
	}
}

// resume keeps the camera and the clips that the user chose in an earlier load of the same files.
func (e *exhibit) resume(old *exhibit) {
	w := e.studio.Scene.World()
	ecs.Set(w, e.studio.Camera, *ecs.Mut[components.Transform](w, old.studio.Camera))
	if orbit, ok := ecs.Lookup[frontend.Orbit](w, old.studio.Camera); ok {
		ecs.Set(w, e.studio.Camera, orbit)
	}
	for i, was := range old.subject.pieces {
		if index := slices.Index(was.Model.Clips, was.Clip); index >= 0 && index < len(e.subject.pieces[i].Model.Clips) {
			e.play(i, index, frontend.PlayOptions{Loop: true, Start: e.seconds()})
		}
	}
}

// play changes a piece's clip. The pieces are the studio's first subjects.
func (e *exhibit) play(piece, clip int, options frontend.PlayOptions) {
	p := &e.subject.pieces[piece]
	p.Clip = p.Model.Clips[clip]
	e.studio.Scene.PlayWith(options, e.studio.Subjects[piece], p.Clip)
}

func (v *viewer) watch() {
	v.stopWatching()
	ctx, stop := context.WithCancel(v.ctx)
	v.stopWatching = stop
	paths := v.shown.files()
	folders, err := watchFolders(paths)
	if err != nil {
		warn("changes to the files will not show: " + err.Error())
		return
	}
	v.background.Go(func() { follow(ctx, folders, paths, func() { _ = v.scene.PostContext(ctx, v.reload) }) })
}

func (v *viewer) reload() {
	if !v.dropping {
		v.open(v.shown.staging)
	}
}

func (v *viewer) open(s *staging) {
	v.stopLoading()
	ctx, stop := context.WithCancel(v.ctx)
	v.stopLoading, v.dropping = stop, s != v.shown.staging
	v.background.Go(func() {
		next, err := s.newExhibit(ctx)
		_ = v.scene.PostContext(ctx, func() {
			if ctx.Err() != nil {
				return
			}
			if v.dropping = false; err == nil {
				err = v.show(next)
			}
			if err != nil {
				warn(err.Error())
			}
		})
	})
}

func (v *viewer) react(t frontend.Tick) {
	if paths := t.Input.Dropped(); len(paths) > 0 {
		v.open(v.shown.forOthers(paths))
	}
	if t.Input.Pressed(frontend.KeySpace) {
		v.paused = !v.paused
		v.applyPause()
	}
	if t.Input.Pressed(frontend.KeyN) {
		v.nextClips()
	}
	if t.Input.Pressed(frontend.KeyF) {
		hit, _ := v.scene.Pick(t.Input.Pointer().Elem())
		ecs.Set(v.scene.World(), v.shown.studio.Camera, camera.Frame{Entity: cmp.Or(hit.Entity, v.shown.studio.Root), Fly: true})
	}
}

// forOthers returns the flags without those that speak of particular files.
func (s staging) forOthers(paths []string) *staging {
	s.Files, s.loading, s.OwnLights = paths, loading{ColorBy: s.ColorBy}, false
	s.landscaping = landscaping{TileMemory: s.TileMemory}
	s.Eye, s.Target, s.Near, s.Far = nil, nil, nil, nil
	return &s
}

func (v *viewer) applyPause() {
	for _, root := range v.shown.studio.Subjects {
		for _, playback := range v.scene.Playbacks(root) {
			if playback.SetSpeed(1); v.paused {
				playback.SetSpeed(0)
			}
		}
	}
}

func (v *viewer) nextClips() {
	const fade = 0.2
	v.paused = false
	for i, p := range v.shown.subject.pieces {
		if clips := p.Model.Clips; len(clips) > 0 {
			index := (slices.Index(clips, p.Clip) + 1) % len(clips)
			v.shown.play(i, index, frontend.PlayOptions{Loop: true, Fade: fade})
			fmt.Fprintf(os.Stderr, "%s: clip %d %q\n", p.path, index, clips[index].Name())
		}
	}
}
