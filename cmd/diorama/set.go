package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

// motion is what the framing must leave room for.
type motion struct{ playing, turning bool }

// set is models with a camera and lights. It is prepared on any goroutine, and
// then built on its scene's.
type set struct {
	*staging
	subject subject
	view    framing
	around  *components.Environment

	scene *frontend.Scene
	// root is above all the rest, and instances has one for each of the subject's pieces.
	root, camera ecs.Entity
	instances    []ecs.Entity
}

// prepare does the slow part.
func (s *staging) prepare(ctx context.Context, how motion) (*set, error) {
	all, err := s.loadAll(ctx, how.playing)
	if err != nil {
		return nil, err
	}
	if s.OwnLights && !all.hasLights() {
		return nil, fmt.Errorf("%s has no lights of its own; leave out --own-lights", s.Files[0])
	}
	prepared := &set{staging: s, subject: all}
	if prepared.view, err = s.frame(all, how); err != nil {
		return nil, err
	}
	for _, l := range all.lands {
		if s.Eye != nil && l.isAbove(ctx, prepared.view.eye) {
			warn("--eye is under the ground of " + l.path)
		}
	}
	prepared.sizePoints()
	prepared.around, err = s.surroundings()
	return prepared, err
}

// sizePoints makes sparse points large enough to see.
func (s *set) sizePoints() {
	const coverage, widest = 0.1, 6
	drawables, count := s.subject.points()
	size := float32(min(max(math.Floor(math.Sqrt(coverage*float64(s.Size.Width*s.Size.Height)/float64(count))), 1), widest))
	if s.PointSize != nil {
		size = *s.PointSize
	} else if s.Plain {
		return
	}
	// Lines may share a material, and stay thin.
	sized := map[*asset.Material]*asset.Material{}
	for _, d := range drawables {
		if sized[d.Material] == nil {
			options := d.Material.Options()
			options.Thickness = size
			sized[d.Material] = asset.NewMaterial(options)
		}
		d.Material = sized[d.Material]
	}
}

func (s *set) build(scene *frontend.Scene, ownCameras bool) error {
	s.scene, s.root = scene, scene.Spawn()
	s.camera = scene.SpawnChild(s.root, s.view.lens, components.LookAt(s.view.eye, s.view.target))
	for _, p := range s.subject.pieces {
		instance := scene.InstantiateWith(frontend.InstanceOptions{NoLights: !s.OwnLights, Cameras: ownCameras}, p.Model, p.place)
		scene.SetParent(instance, s.root)
		s.instances = append(s.instances, instance)
	}
	for _, l := range s.subject.lands {
		scene.SetParent(l.Spawn(scene, l.place), s.root)
	}
	s.light()
	return scene.SetFrameGraph(s.graph())
}

// play starts each piece's clip, from the time that the flags give.
func (s *set) play(loop bool) (playbacks []*frontend.Playback) {
	for i, p := range s.subject.pieces {
		if p.clip != nil {
			playbacks = append(playbacks, s.scene.PlayWith(frontend.PlayOptions{Loop: loop, Start: s.seconds()}, s.instances[i], p.clip))
		}
	}
	return playbacks
}

func (s *set) graph() framegraph.Node {
	behind, draws := asset.SRGB(88, 94, 106), framegraph.Forward()
	switch {
	case s.Background != nil:
		behind = s.Background.color
	case s.Environment != "":
		draws = framegraph.Group(framegraph.Opaque(), framegraph.Sky(), framegraph.Blended())
	case s.subject.onPlanet():
		behind = asset.RGB(0, 0, 0)
	}
	if !s.Plain {
		// One large map suits a model seen whole, and fitted cascades one seen from within.
		bounds := s.view.bounds
		shadows, size := framegraph.ShadowOptions{Size: 4096, Bounds: bounds, Cascades: 3}, bounds.Size().Len()
		if s.view.eye.Sub(bounds.Center()).Len() < size/2 || size == 0 {
			shadows = framegraph.ShadowOptions{}
		}
		draws = framegraph.HDR(framegraph.HDROptions{Exposure: s.Exposure}, framegraph.Shadows(shadows, draws))
	}
	switch draws = framegraph.Clear(behind, draws); {
	case s.Samples > 1:
		draws = framegraph.Antialias(draws)
	case !s.Plain:
		draws = framegraph.SmoothEdges(draws)
	}
	if s.Detail != nil {
		draws = framegraph.Detail(*s.Detail, draws)
	}
	return framegraph.PointBudget(s.PointBudget, draws)
}

// surroundings returns the light from all around, or nil for none.
func (s *staging) surroundings() (*components.Environment, error) {
	switch {
	case s.hasPanorama():
		panorama, err := asset.LoadPanorama(s.Environment)
		return &components.Environment{Panorama: panorama}, err
	case s.Environment != "":
		return &components.Environment{}, nil
	case s.Plain || s.OwnLights || s.Planet:
		return nil, nil
	}
	return new(studio.Environment()), nil
}

func (s *staging) hasPanorama() bool {
	return s.Environment != "" && !strings.EqualFold(s.Environment, "sky")
}

// light adds the sun and the surroundings. Those that no flag places go with the camera.
func (s *set) light() {
	if s.Sun != nil || s.Lux != nil || !s.OwnLights && !s.hasPanorama() {
		sun, holder := s.subject.sun(), s.camera
		sun.Shadows = sun.Shadows && !s.Plain
		if s.Sun != nil {
			sun.Direction, holder = s.subject.up.stand(s.Sun.Vec3), s.root
		}
		ecs.Mut[components.DirectionalLight](s.scene.World(), s.scene.SpawnChild(holder, sun)).Lux = *cmp.Or(s.Lux, &sun.Lux)
	}
	switch {
	case s.around == nil:
	case s.Environment == "":
		s.scene.SpawnChild(s.camera, *s.around)
	default:
		s.scene.SpawnChild(s.root, *s.around)
	}
}

// sun returns the default one, in the camera's space. A low one brings out relief.
func (s subject) sun() components.DirectionalLight {
	switch {
	case s.isGlobe():
		return components.DirectionalLight{Direction: mgl64.Vec3{0.45, -0.25, -0.85}, Lux: 4.5}
	case len(s.lands) > 0:
		return components.DirectionalLight{Direction: mgl64.Vec3{0.8, -0.6, -0.1}, Lux: 4.5, Shadows: true}
	}
	return studio.Sun()
}
