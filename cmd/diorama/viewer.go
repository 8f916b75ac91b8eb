package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/terrain"
)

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
	w, err := watchFiles(v.shown.files())
	if err != nil {
		warn("changes to the files will not show: " + err.Error())
		return
	}
	v.background.Go(func() { w.follow(ctx, func() { _ = v.scene.PostContext(ctx, v.reload) }) })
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
