package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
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
	studio.Subject
	path string
}

func warn(text string) { fmt.Fprintln(os.Stderr, "diorama: warning:", text) }

// loadAll prints the models' warnings.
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
		if i == 0 && s.Up.Axis == studio.OwnUp && m.ZUp {
			all.up.Axis = studio.ZUp
		}
		p := piece{studio.Subject{Model: m, Up: s.Up.Axis}, path}
		if moving || s.namesClip() {
			if p.Clip, err = s.clip(m); err != nil {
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

// align puts the surveys and the other terrains on the first terrain's map. With none, models share the first one's unit.
func (s subject) align() (err error) {
	if len(s.lands) == 0 {
		for i := range s.pieces {
			if survey := s.pieces[0].Model.Survey; survey != nil {
				s.pieces[i].Unit = survey.MapUnit
			}
		}
		return nil
	}
	for _, other := range s.lands[1:] {
		if err := s.lands[0].join(other); err != nil {
			return err
		}
	}
	for i := 0; i < len(s.pieces) && err == nil; i++ {
		s.pieces[i].Place, err = s.lands[0].carry(&s.pieces[i])
	}
	return err
}

// locate returns the point of the world that a flag names, or nil if it was not given. Over a
// terrain, Z up means the map's coordinates.
func (s subject) locate(flag *vector) *mgl64.Vec3 {
	if flag == nil {
		return nil
	}
	p := flag.Vec3
	if len(s.lands) == 0 {
		p[2] *= s.pieces[0].Model.Survey.Scale().Z()
		p = p.Mul(cmp.Or(s.pieces[0].Unit, 1))
	}
	if len(s.lands) == 0 || s.up.Axis != studio.ZUp {
		return new(s.up.stand(p))
	}
	p, _ = s.lands[0].FromMap(p.Elem())
	return new(mgl64.TransformCoordinate(p, s.lands[0].place.Matrix()))
}

func (s subject) onPlanet() bool { return len(s.lands) > 0 && s.lands[0].round() }

// camera returns the node of one of the models' cameras.
func (s subject) camera(nameOrIndex string) (*model.Node, error) {
	var nodes []*model.Node
	var names []string
	for _, p := range s.pieces {
		for node := range p.Model.Nodes() {
			if node.Camera != nil {
				nodes, names = append(nodes, node), append(names, node.Name)
			}
		}
	}
	index, err := lookup.NameOrIndex("camera", "the scene", names, nameOrIndex)
	if err != nil {
		return nil, err
	}
	return nodes[index], nil
}

// checkSystems refuses surveys whose coordinates mean different places.
func (s subject) checkSystems() error {
	known := slices.DeleteFunc(slices.Clone(s.pieces), func(p piece) bool { return p.Model.Survey == nil || p.Model.Survey.EPSG == 0 })
	for _, p := range known {
		if first := known[0]; p.Model.Survey.EPSG != first.Model.Survey.EPSG {
			return fmt.Errorf("%s is in EPSG:%d and %s in EPSG:%d; reproject one of them", first.path, first.Model.Survey.EPSG, p.path, p.Model.Survey.EPSG)
		}
	}
	return nil
}

// duration is that of the longest clip to play, in seconds.
func (s subject) duration() (seconds float64) {
	for _, p := range s.pieces {
		if p.Clip != nil {
			seconds = max(seconds, p.Clip.Duration())
		}
	}
	return seconds
}
