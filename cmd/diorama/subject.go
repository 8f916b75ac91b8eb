package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/go-gl/mathgl/mgl64"
)

// subject is the models and terrains in one picture, each at its own coordinates.
type subject struct {
	pieces []piece
	// lands are aligned with the first of them.
	lands []*land
	// up is that of the first file, in whose coordinates the flags are.
	up upAxis
}

type piece struct {
	*model.Model
	path  string
	place components.Transform
	// clip is nil for a model at rest.
	clip *model.Clip
}

func warn(text string) { fmt.Fprintln(os.Stderr, "diorama: warning:", text) }

// loadAll prints the models' warnings. If they are to move, each plays its first
// clip unless the flags name another.
func (s *staging) loadAll(ctx context.Context, moving bool) (subject, error) {
	all := subject{up: s.Up}
	var lacks []error
	for i, path := range s.Files {
		if dem.Recognizes(path) {
			l, err := s.loadLand(ctx, path)
			if err != nil {
				return all, err
			}
			all.lands = append(all.lands, l)
			continue
		}
		m, err := s.load(ctx, path)
		if err != nil {
			return all, err
		}
		for _, warning := range m.Warnings {
			warn(path + ": " + warning)
		}
		up := cmp.Or(s.Up, upAxis{z: m.ZUp})
		if i == 0 {
			all.up = up
		}
		p := piece{Model: m, path: path, place: components.Transform{Rotation: up.rotation(), Scale: m.Survey.Scale()}.WithDefaults()}
		if moving || s.namesClip() {
			if p.clip, err = s.clip(m); err != nil {
				lacks = append(lacks, fmt.Errorf("%s: %w", path, err))
			}
		}
		all.pieces = append(all.pieces, p)
	}
	if s.namesClip() && len(lacks) == len(all.pieces) {
		return all, cmp.Or(errors.Join(lacks...), errors.New("--animation and --time need a model"))
	}
	if s.Imagery != "" && !slices.ContainsFunc(all.lands, func(l *land) bool { return l.draped }) {
		return all, fmt.Errorf("%s does not overlap the elevation", s.Imagery)
	}
	if err := all.checkSystems(); err != nil {
		return all, err
	}
	return all, all.align()
}

// align puts the surveys and the other terrains on the first terrain's map.
func (s subject) align() (err error) {
	if len(s.lands) == 0 {
		return nil
	}
	for _, other := range s.lands[1:] {
		if err := s.lands[0].join(other); err != nil {
			return err
		}
	}
	for i := 0; i < len(s.pieces) && err == nil; i++ {
		s.pieces[i].place, err = s.lands[0].carry(&s.pieces[i])
	}
	return err
}

// locate returns the point of the world that a flag names. Over a terrain, Z up means the map's coordinates.
func (s subject) locate(p mgl64.Vec3) mgl64.Vec3 {
	if len(s.lands) == 0 {
		p[2] *= s.pieces[0].Survey.Scale().Z()
	}
	if len(s.lands) == 0 || !s.up.z {
		return s.up.stand(p)
	}
	p, _ = s.lands[0].FromMap(p.Elem())
	return mgl64.TransformCoordinate(p, s.lands[0].place.Matrix())
}

func (s subject) onPlanet() bool { return len(s.lands) > 0 && s.lands[0].round }

func (s subject) isGlobe() bool { return len(s.lands) > 0 && s.lands[0].globe }

// checkSystems refuses surveys whose coordinates mean different places.
func (s subject) checkSystems() error {
	known := slices.DeleteFunc(slices.Clone(s.pieces), func(p piece) bool { return p.Survey == nil || p.Survey.EPSG == 0 })
	for _, p := range known {
		if first := known[0]; p.Survey.EPSG != first.Survey.EPSG {
			return fmt.Errorf("%s is in EPSG:%d and %s in EPSG:%d; reproject one of them", first.path, first.Survey.EPSG, p.path, p.Survey.EPSG)
		}
	}
	return nil
}

// duration is that of the longest clip to play, in seconds.
func (s subject) duration() (seconds float64) {
	for _, p := range s.pieces {
		if p.clip != nil {
			seconds = max(seconds, p.clip.Duration())
		}
	}
	return seconds
}

func (s subject) hasLights() bool {
	for _, p := range s.pieces {
		for node := range p.Nodes() {
			if node.DirectionalLight != nil || node.PointLight != nil || node.SpotLight != nil {
				return true
			}
		}
	}
	return false
}

// points returns what draws points, and how many those are.
func (s subject) points() (drawables []*components.Drawable, count int) {
	for _, p := range s.pieces {
		for node := range p.Nodes() {
			for i, d := range node.Drawables {
				if g, _ := d.Mesh.Geometry(); g.Topology == asset.Points && d.Material != nil {
					drawables, count = append(drawables, &node.Drawables[i]), count+g.Primitives()*max(len(node.Instances), 1)
				}
			}
		}
	}
	return drawables, count
}
