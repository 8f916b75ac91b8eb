package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/inspector"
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

// viewer keeps a scene showing some files. It loads in the background, and what
// fails to load leaves the scene as it was. Its methods are for the scene's goroutine.
type viewer struct {
	ctx   context.Context
	scene *frontend.Scene

	shown     *set
	playbacks []*frontend.Playback
	paused    bool

	// stopLoading cancels the latest load, and stopWatching the watch on what is shown.
	stopLoading, stopWatching context.CancelFunc
	// dropping says that the latest load is of other files, and has not ended.
	dropping   bool
	background sync.WaitGroup
}

func newViewer(ctx context.Context, s *staging) (*viewer, error) {
	first, err := s.prepare(ctx, motion{playing: true})
	if err != nil {
		return nil, err
	}
	v := &viewer{ctx: ctx, scene: frontend.NewScene(), stopLoading: func() {}, stopWatching: func() {}}
	v.scene.AddSystemWith(frontend.SystemOptions{Passive: true}, v.react)
	return v, v.show(first)
}

func (v *viewer) close() {
	v.stopLoading()
	v.stopWatching()
	v.background.Wait()
}

func (v *viewer) show(next *set) error {
	if err := next.build(v.scene, false); err != nil {
		v.scene.Destroy(next.root)
		return err
	}
	next.steer()
	if old := v.shown; old != nil {
		if old.staging == next.staging {
			next.resume(old)
		}
		v.scene.Destroy(old.root)
	}
	v.shown, v.playbacks = next, next.play(true)
	v.applyPause()
	v.watch()
	return nil
}

// steer gives the camera to the user: to fly over a planet, or else to swing around the subject.
func (s *set) steer() {
	w := s.scene.World()
	if s.subject.onPlanet() {
		ecs.Set(w, s.camera, terrain.Pilot{})
		return
	}
	orbit := frontend.Orbit{Target: s.view.target}
	if len(s.subject.lands) > 0 {
		// Zooming should end at the ground.
		ray := s.view.target.Sub(s.view.eye)
		if spot, hit, _ := s.subject.lands[0].Raycast(context.Background(), s.view.eye, ray); hit && s.Target == nil {
			orbit.Target = spot.Point
		}
		ecs.Set(w, s.camera, terrain.Clearance{})
	}
	ecs.Set(w, s.camera, orbit)
}

// resume keeps the camera and the clips that the user chose in an earlier load of the same files.
func (s *set) resume(old *set) {
	w := s.scene.World()
	ecs.Set(w, s.camera, *ecs.Mut[components.Transform](w, old.camera))
	if orbit, ok := ecs.Lookup[frontend.Orbit](w, old.camera); ok {
		ecs.Set(w, s.camera, orbit)
	}
	for i, was := range old.subject.pieces {
		if index := slices.Index(was.Clips, was.clip); index >= 0 && index < len(s.subject.pieces[i].Clips) {
			s.subject.pieces[i].clip = s.subject.pieces[i].Clips[index]
		}
	}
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
		next, err := s.prepare(ctx, motion{playing: true})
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
}

// forOthers returns the flags without those that speak of particular files.
func (s staging) forOthers(paths []string) *staging {
	s.Files, s.loading, s.OwnLights = paths, loading{ColorBy: s.ColorBy}, false
	s.landscaping = landscaping{TileMemory: s.TileMemory}
	s.Eye, s.Target, s.Near, s.Far = nil, nil, nil, nil
	return &s
}

func (v *viewer) applyPause() {
	for _, playback := range v.playbacks {
		if playback.SetSpeed(1); v.paused {
			playback.SetSpeed(0)
		}
	}
}

func (v *viewer) nextClips() {
	const fade = 0.2
	v.playbacks, v.paused = nil, false
	for i := range v.shown.subject.pieces {
		if p := &v.shown.subject.pieces[i]; len(p.Clips) > 0 {
			index := (slices.Index(p.Clips, p.clip) + 1) % len(p.Clips)
			p.clip = p.Clips[index]
			v.playbacks = append(v.playbacks, v.scene.PlayWith(frontend.PlayOptions{Loop: true, Fade: fade}, v.shown.instances[i], p.clip))
			fmt.Fprintf(os.Stderr, "%s: clip %d %q\n", p.path, index, p.clip.Name())
		}
	}
}
