package terrain

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

// mostValues fill the 128 MiB that every GPU lets a shader read.
const mostValues = 1 << 25

// Field is a grid of numbers that colours the ground, such as a flood's depth.
type Field struct {
	// Grid is its size and its place, as for [Options.Imagery]: with no coordinates, it is stretched
	// over the whole ground. On a planet they must be degrees.
	Grid geo.Grid
	// Values are by rows, from the north. There are up to 33 million.
	Values []float32
	// Scale colours them, and with no range takes theirs. The ground shows where a value is NaN, unless
	// the scale has a colour for that.
	Scale asset.ColorScale
	// Opacity is how much it hides of the ground's own colour, up to 1. Zero means 1.
	Opacity float32
	// Nearest shows each value as a square, as a categorical map always does. Otherwise they are interpolated.
	Nearest bool
}

// field is what a terrain has of the one that it shows.
type field struct {
	mu sync.Mutex
	// values is nil while there is none. Coarse has its mipmaps, which were made for categories or not.
	values, coarse *asset.Buffer
	categorical    bool
	params         asset.Params
	// shaders are the ground's, without a field and with one.
	plain, shader *asset.Shader
}

// SetField colours the ground by a copy of f, in place of any earlier one, or by none if f has no Values
// and no size. It may be called in every frame, and uploads the values only if they have changed. The
// scale becomes that of [Terrain.Material]. On an error it changes nothing.
func (t *Terrain) SetField(f Field) error {
	var params asset.Params
	if len(f.Values) > 0 || f.Grid != (geo.Grid{}) {
		var err error
		if params, err = t.fieldParams(&f); err != nil {
			return fmt.Errorf("terrain: the field: %w", err)
		}
	}
	s := &t.field
	s.mu.Lock()
	defer s.mu.Unlock()
	o, shader := t.material.Options(), s.shader
	switch {
	case params == nil && s.values == nil:
		return nil
	case params == nil:
		maps.DeleteFunc(o.Params, func(name string, _ asset.Param) bool { return s.params[name] != nil })
		s.values, s.coarse, s.params, o.ColorScale, o.Effect = nil, nil, nil, nil, asset.EffectOf(s.plain)
		t.material.SetOptions(o)
		return nil
	}
	s.setValues(&f, s.params["terrain_field_size"] != params["terrain_field_size"])
	params["terrain_field_values"], params["terrain_field_coarse"] = s.values, s.coarse
	f.Scale = f.Scale.Fitted(f.Values)
	f.Scale.NaN = cmp.Or(f.Scale.NaN, asset.White().WithAlpha(0))
	if !maps.Equal(params, s.params) || o.ColorScale == nil || *o.ColorScale != f.Scale {
		maps.Copy(o.Params, params)
		s.params, o.ColorScale, o.Effect = params, &f.Scale, asset.EffectOf(shader)
		t.material.SetOptions(o)
	}
	return nil
}

func (s *field) setValues(f *Field, resized bool) {
	data, categorical := arrays.Cast[byte](f.Values), f.Scale.Map.Kind() == asset.Categorical
	if !resized && categorical == s.categorical && bytes.Equal(s.values.Bytes(), data) {
		return
	}
	coarse := arrays.Cast[byte](coarser(f.Values, f.Grid.Width, f.Grid.Height, categorical))
	if s.categorical = categorical; resized {
		// New buffers reach the engine together with their size.
		s.values, s.coarse = asset.NewBuffer(data), asset.NewBuffer(coarse)
		return
	}
	s.values.SetBytes(data)
	s.coarse.SetBytes(coarse)
}

// fieldParams returns what field.wgsl needs, but for the values.
func (t *Terrain) fieldParams(f *Field) (asset.Params, error) {
	g, err := t.align(f.Grid, t.whole)
	switch {
	case err != nil:
		return nil, err
	case len(f.Values) != g.Width*g.Height || len(f.Values) > mostValues:
		return nil, fmt.Errorf("it has %d values for a grid of %d×%d, of at most %d in all", len(f.Values), g.Width, g.Height, mostValues)
	case !(f.Opacity >= 0 && f.Opacity <= 1):
		return nil, fmt.Errorf("its Opacity of %g is not from 0 to 1", f.Opacity)
	case t.atlas.Planet() && g.System.Unit != geo.Degree:
		return nil, errors.New("on a planet it must be in degrees; reproject it")
	}
	x, y := g.Corner.X()+g.Pixel.X()*float64(g.Width)/2, g.Corner.Y()-g.Pixel.Y()*float64(g.Height)/2
	var middle asset.Vec4
	unit := t.atlas.Metres
	if t.atlas.Planet() {
		east, front := math.Sincos(mgl64.DegToRad(x))
		up, out := math.Sincos(mgl64.DegToRad(y))
		middle, unit = asset.Vec4{float32(east), float32(front), float32(up), float32(out)}, mgl64.Vec2{1, 1}.Mul(mgl64.DegToRad(1))
	} else {
		at, _ := t.atlas.FromMap(x, y, 0)
		middle = asset.Vec4{float32(at.X()), float32(at.Z())}
	}
	look := asset.Vec3{cmp.Or(f.Opacity, 1)}
	if f.Scale.Map.Kind() == asset.Categorical {
		look[1] = math.MaxInt8
	} else if f.Nearest {
		look[1] = 1
	}
	if t.atlas.Wraps(g) {
		look[2] = 1
	}
	return asset.Params{
		"terrain_field_middle": middle, "terrain_field_look": look, "terrain_field_size": asset.Vec2{float32(g.Width), float32(g.Height)},
		"terrain_field_density": asset.Vec2{float32(1 / (g.Pixel.X() * unit.X())), float32(1 / (g.Pixel.Y() * unit.Y()))},
	}, nil
}
