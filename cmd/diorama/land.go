package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/progress"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/studio"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

// landscaping is the flags that make terrain of elevation files.
type landscaping struct {
	Imagery    string   `placeholder:"FILE" help:"A picture to lay over the elevation, aligned by its coordinates."`
	Exaggerate *float64 `placeholder:"TIMES" help:"Multiply the elevation's heights."`
	Planet     bool     `help:"Put the elevation on a globe the size of the Earth, with air and a sea."`
	Sea        *float64 `placeholder:"METRES" help:"Flood the elevation up to this height (default: 0 on a planet)."`
	Pixel      *float64 `placeholder:"METRES" help:"The size of a pixel, for elevation that has no coordinates (default 30)."`
	TileMemory int      `placeholder:"MIB" help:"The memory for each terrain's tiles (default: 384, and more for a picture over 1280x720)."`
}

func (l *landscaping) check(files []string) error {
	positive := func(v *float64) bool { return v == nil || *v > 0 && !math.IsInf(*v, 0) }
	switch {
	case *l != (landscaping{}) && !slices.ContainsFunc(files, mayBeElevation):
		return errors.New("--imagery, --exaggerate, --planet, --sea, --pixel and --tile-memory need an elevation file")
	case !positive(l.Exaggerate):
		return fmt.Errorf("--exaggerate is %g; it must be above 0 and finite", *l.Exaggerate)
	case !positive(l.Pixel):
		return fmt.Errorf("--pixel is %g; it must be above 0 and finite", *l.Pixel)
	case l.TileMemory < 0 || l.TileMemory > 1<<20:
		return fmt.Errorf("--tile-memory is %d; it must be from 1 to %d", l.TileMemory, 1<<20)
	}
	return nil
}

var overviews = map[string]dem.Overviews{"always": dem.OverviewsAlways, "imagery": dem.OverviewsForImagery, "never": dem.OverviewsNever}

// mayBeElevation holds for a format that is not read too, since loading that says how to convert it.
func mayBeElevation(path string) bool {
	return dem.Recognizes(path) || !slices.Contains(formats.Extensions(), strings.ToLower(filepath.Ext(path)))
}

// land is the terrain of one elevation file.
type land struct {
	*terrain.Terrain
	path string
	// files are those that it was read from, as absolute paths.
	files []string
	// outline is points of its ground, in the terrain's space.
	outline []mgl64.Vec3
	place   components.Transform
	placed  bool
	grid    geo.Grid
	// draped says that it has the imagery.
	draped bool
	kind   studio.Kind
}

// round reports whether it is on a planet.
func (l *land) round() bool { return l.kind != studio.Land }

// layer is what package dem opens.
type layer interface {
	*dem.Elevation | *dem.Imagery
	Warnings() []string
	Files() []string
}

func openLayer[T layer](ctx context.Context, open func(context.Context, string, *dem.Options) (T, error), path string, options dem.Options) (T, error) {
	bar := progress.Bar{Label: filepath.Base(path)}
	defer bar.Close()
	options.Progress = bar.Set
	return open(ctx, path, &options)
}

// useLayer prints a layer's warnings. Frames under way may still read a terrain that has been
// replaced, so closing its files is left to the collector.
func useLayer[T layer](l *land, opened T, path string) {
	for _, warning := range opened.Warnings() {
		warn(path + ": " + warning)
	}
	l.files = append(l.files, opened.Files()...)
}

func (s *staging) loadLand(ctx context.Context, path string) (*land, error) {
	heights, err := openLayer(ctx, dem.Open, path, dem.Options{Encoding: s.Encoding, Overviews: overviews[s.Overviews]})
	if err != nil {
		return nil, err
	}
	g := heights.Grid()
	l := &land{path: path, grid: g, placed: g.Placed(), kind: studio.Land}
	useLayer(l, heights, path)
	// The tiles in view grow as the square of the picture's size.
	share := min(max(float64(s.Size.Width)*float64(s.Size.Height)/(1280*720), 1), 8)
	o := terrain.Options{
		Elevation: heights, Exaggerate: *cmp.Or(s.Exaggerate, new(1.0)), CacheBytes: int64(cmp.Or(s.TileMemory, int(384*share))) << 20,
		Sea: s.Planet || s.Sea != nil, SeaLevel: *cmp.Or(s.Sea, new(0.0)), Atmosphere: s.Planet && !s.Plain,
	}
	switch {
	case s.Pixel != nil && (l.placed || s.Planet):
		return nil, fmt.Errorf("%s has coordinates, or covers the planet; leave out --pixel", path)
	case s.Planet:
		o.Radius, l.kind = terrain.EarthRadius, studio.Region
	case !l.placed:
		if o.Size = *cmp.Or(s.Pixel, new(30.0)) * float64(max(g.Width, g.Height, 2)-1); s.Pixel == nil {
			warn(path + " has no coordinates, so its pixels are taken to be 30 m; give --pixel if they are not")
		}
	}
	if s.Imagery != "" {
		if o.Imagery, err = l.openImagery(ctx, s.Imagery, overviews[s.Overviews]); err != nil {
			return nil, err
		}
	}
	if l.Terrain, err = terrain.New(ctx, o); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, l.survey(ctx)
}

// openImagery returns nil for a picture of somewhere else, which another file's ground may show.
func (l *land) openImagery(ctx context.Context, path string, use dem.Overviews) (terrain.Imagery, error) {
	picture, err := openLayer(ctx, dem.OpenImagery, path, dem.Options{Overviews: use})
	if err != nil {
		return nil, err
	}
	shape := func(g geo.Grid) float64 { return float64(g.Width) / float64(g.Height) }
	switch g := picture.Grid(); {
	case !l.placed:
	case !g.Placed() && math.Abs(shape(g)/shape(l.grid)-1) > 0.01:
		warn(fmt.Sprintf("%s has no coordinates and another shape than %s, and is stretched over it", path, l.path))
	case g.Placed() && !l.round() && g.System.Check(l.grid.System) == nil && !g.Overlaps(l.grid):
		return nil, picture.Close()
	}
	useLayer(l, picture, path)
	l.draped = true
	return picture, nil
}

// survey finds the outline, and stands a small part of a planet upright at the origin.
func (l *land) survey(ctx context.Context) error {
	const steps = 24
	g, box := l.grid, l.Bounds()
	at := func(u, v float64) mgl64.Vec3 {
		p := box.Min.Add(mgl64.Vec3{u * box.Size().X(), 0, v * box.Size().Z()})
		if l.round() && l.placed {
			p, _ = l.FromMap(g.Corner.X()+u*g.Pixel.X()*float64(g.Width), g.Corner.Y()-v*g.Pixel.Y()*float64(g.Height), 0)
		}
		return p
	}
	middle := at(0.5, 0.5)
	l.place = components.At(0, 0, 0)
	if l.round() && (!l.placed || max(at(0, 0.5).Sub(middle).Len(), at(0.5, 0).Sub(middle).Len()) > terrain.EarthRadius/3) {
		l.kind = studio.Globe
	}
	for i := range (steps + 1) * (steps + 1) {
		u, v := float64(i%(steps+1))/steps, float64(i/(steps+1))/steps
		if l.kind == studio.Globe {
			p, _ := l.FromDegrees(180*v-90, 360*u, 0)
			l.outline = append(l.outline, p.Normalize().Mul(box.Max.Y()))
			continue
		}
		spot, err := l.Ground(ctx, at(u, v))
		if err != nil {
			return fmt.Errorf("%s: %w", l.path, err)
		}
		l.outline = append(l.outline, spot.Point)
	}
	if l.round() && l.placed {
		lat, lon, _, _ := l.ToDegrees(middle)
		if l.place.RotateY(-mgl64.DegToRad(lon)); l.kind != studio.Globe {
			l.place.RotateX(mgl64.DegToRad(lat - 90))
			l.place.Position = mgl64.Vec3{0, -terrain.EarthRadius, 0}
		}
	}
	return nil
}

// join puts another flat terrain where it belongs beside this one.
func (l *land) join(other *land) error {
	if l.round() || !l.placed || !other.placed {
		return fmt.Errorf("%s and %s can be shown together only if both have coordinates, and without --planet", l.path, other.path)
	}
	if err := l.System().Check(other.System()); err != nil {
		return fmt.Errorf("%s and %s: %w", l.path, other.path, err)
	}
	carry := func(p mgl64.Vec3) mgl64.Vec3 {
		x, y, height, _ := other.ToMap(p)
		p, _ = l.FromMap(x, y, height)
		return p
	}
	const apart = 1000
	other.place.Position = carry(mgl64.Vec3{})
	other.place.Scale = carry(mgl64.Vec3{apart, apart, apart}).Sub(other.place.Position).Mul(1.0 / apart)
	return nil
}

// carry returns where a model goes: by its survey, or with none, nil for where it would alone.
func (l *land) carry(p *piece) (*components.Transform, error) {
	survey := p.Model.Survey
	if survey == nil {
		return nil, nil
	}
	place, err := l.Place(survey)
	if err != nil {
		return nil, fmt.Errorf("%s and %s: %w", l.path, p.path, err)
	}
	if at := (geo.Grid{Corner: survey.Origin.Vec2(), System: l.grid.System}); !at.Overlaps(l.grid) {
		warn(fmt.Sprintf("%s, at %.0f, lies off the edge of %s", p.path, survey.Origin, l.path))
	}
	place.Position, place.Rotation = mgl64.TransformCoordinate(place.Position, l.place.Matrix()), l.place.Rotation.Mul(place.Rotation)
	return &place, nil
}

// isAbove reports whether the ground is over a point of the world.
func (l *land) isAbove(ctx context.Context, p mgl64.Vec3) bool {
	p = mgl64.TransformCoordinate(p, l.place.Matrix().Inv())
	spot, err := l.Ground(ctx, p)
	return err == nil && !spot.Outside && p.Sub(spot.Point).Dot(spot.Up) < 0
}
