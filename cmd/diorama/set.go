package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

// set is the files that some flags name, and the studio that those ask for.
type set struct {
	*staging
	subject subject
	options studio.Options
}

// open reads the files. If the models are to move, each plays its first clip unless the flags name another.
func (s *staging) open(ctx context.Context, moving bool) (_ *set, err error) {
	opened := &set{staging: s}
	if opened.subject, err = s.loadAll(ctx, moving); err != nil {
		return nil, err
	}
	opened.options = s.studioOptions(opened.subject)
	opened.options.Play = moving
	for _, l := range opened.subject.lands {
		if s.Eye != nil && l.isAbove(ctx, *opened.options.Eye) {
			warn("--eye is under the ground of " + l.path)
		}
	}
	if s.hasPanorama() {
		opened.options.Panorama, err = asset.LoadPanorama(s.Environment)
	}
	return opened, err
}

func (s *staging) hasPanorama() bool {
	return s.Environment != "" && !strings.EqualFold(s.Environment, "sky")
}

// studioOptions puts the flags in the studio's terms: radians, and the world's coordinates.
func (s *staging) studioOptions(all subject) studio.Options {
	o := studio.Options{
		FrameOptions: studio.FrameOptions{FOV: mgl64.DegToRad(s.FOV), Target: all.locate(s.Target)},
		Background:   asset.SRGB(88, 94, 106), Width: s.Size.Width, Height: s.Size.Height,
		Eye: all.locate(s.Eye), Near: orZero(s.Near), Far: orZero(s.Far), Exposure: s.Exposure,
		Sun: all.up.stand(orZero(s.Sun).Vec3), Lux: s.Lux, Sky: s.Environment != "" && !s.hasPanorama(), OwnLights: s.OwnLights,
		NoGround: s.NoGround, NoOcclusion: s.NoOcclusion, NoSoftShadows: s.NoSoftShadows, FourSamples: s.Samples > 1, Plain: s.Plain,
		Detail: s.Detail, PointSize: orZero(s.PointSize), PointBudget: s.PointBudget, Time: s.seconds(),
	}
	if s.Crease != nil {
		o.Crease = new(mgl64.DegToRad(*s.Crease))
	}
	switch {
	case s.Background != nil:
		o.Background = s.Background.color
	case s.Environment != "":
		o.ShowSurroundings = true
	case all.onPlanet():
		o.Background = asset.RGB(0, 0, 0)
	}
	return o
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

// prepare does the slow part of making the studio, on any goroutine.
func (s *set) prepare() (*studio.Plan, error) {
	var subjects []studio.Subject
	for _, p := range s.subject.pieces {
		subjects = append(subjects, p.Subject)
	}
	for _, l := range s.subject.lands {
		subjects = append(subjects, studio.Subject{Spawn: l.Spawn, Outline: l.outline, Kind: l.kind, Place: &l.place})
	}
	plan, err := studio.Prepare(&s.options, subjects...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Files[0], err)
	}
	return plan, nil
}
