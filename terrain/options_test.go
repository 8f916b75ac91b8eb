package terrain_test

import (
	"context"
	"errors"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

func TestBadOptionsAreRefused(t *testing.T) {
	type options = terrain.Options
	heights := func(edit func(*formula[float32])) terrain.Elevation {
		f := ramp()
		edit(&f)
		return f
	}
	picture := func(edit func(*geo.Grid)) terrain.Imagery {
		f := formula[color.NRGBA]{grid: utm, at: func(_, _ float64) color.NRGBA { return magenta }}
		edit(&f.grid)
		return f
	}
	shader := asset.NewShader("any", "fn produce(at: Texel) -> vec4f { return vec4f(); } // no var<uniform>")
	for want, o := range map[string]options{
		"size is zero":           {},
		"give a Size":            {Elevation: heights(func(f *formula[float32]) { f.grid.Pixel = mgl64.Vec2{} })},
		"Size of -1":             {Size: -1},
		"Radius of NaN":          {Radius: math.NaN()},
		"leave the Size out":     {Size: 5, Radius: 5},
		"only a planet":          {Size: 5, Atmosphere: true},
		"Grid of 7 is not even":  {Size: 5, Grid: 7},
		"Grid of 130":            {Size: 5, Grid: 130},
		"Exaggerate of -2":       {Size: 5, Exaggerate: -2},
		"CacheBytes of 0.25 MiB": {Size: 5, CacheBytes: 1 << 18},
		"too much for a Radius":  {Radius: 100, Relief: 90},
		"7 Producers":            {Size: 5, Producers: make([]terrain.Producer, 7)},
		`"a; fn x"`:              {Size: 5, Producers: []terrain.Producer{{Name: "a; fn x", Shader: shader}}},
		`"color" is taken`:       {Size: 5, Producers: []terrain.Producer{{Name: "color", Shader: shader}}},
		`"a" is taken`:           {Size: 5, Producers: []terrain.Producer{{Name: "a", Shader: shader}, {Name: "a", Shader: shader}}},
		"a Shader or Imagery":    {Size: 5, Producers: []terrain.Producer{{Name: "a"}}},
		"does not define fn":     {Size: 5, Producers: []terrain.Producer{{Name: "a", Shader: asset.NewShader("any", "fn producer() {}")}}},
		"at least 2×2":           {Elevation: heights(func(f *formula[float32]) { f.grid.Height = 1 })},
		"a side may have":        {Elevation: heights(func(f *formula[float32]) { f.grid.Width = 1 << 40 })},
		"not a place on a map":   {Elevation: heights(func(f *formula[float32]) { f.grid.Pixel[1] = -10 })},
		"a height of NaN":        {Elevation: heights(func(f *formula[float32]) { f.at = func(_, _ float64) float32 { return float32(math.NaN()) } })},
		"its heights, from":      {Elevation: heights(func(f *formula[float32]) { f.high = math.MaxFloat32 })},
		"cannot go on a planet":  {Radius: 6e6, Elevation: heights(func(f *formula[float32]) { f.grid.System = geo.SystemOf(2154) })},
		"the disk is gone": {Elevation: heights(func(f *formula[float32]) {
			f.before = func(context.Context, int) error { return errors.New("the disk is gone") }
		})},
		"systems differ":    {Elevation: ramp(), Imagery: picture(func(g *geo.Grid) { g.System = geo.SystemOf(32633) })},
		"does not overlap":  {Elevation: ramp(), Imagery: picture(func(g *geo.Grid) { g.Corner[0] += 20_000 })},
		"has none to align": {Size: 5, Imagery: picture(func(*geo.Grid) {})},
		"0×600 pixels":      {Size: 5, Imagery: picture(func(g *geo.Grid) { *g = geo.Grid{Height: 600} })},
	} {
		if land, err := terrain.New(t.Context(), o); err == nil || land != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAnySizeWorks(t *testing.T) {
	for _, o := range []terrain.Options{{Size: 1e-3}, {Size: 1e9}, {Radius: 1e-3}, {Radius: 1, Atmosphere: true}, {Radius: 1e9, Grid: 2}, {Size: 100, Grid: 50}} {
		land := build(t, o)
		size := land.Bounds().Size().Len()
		from := mgl64.Vec3{0.01, 1, 0.02}.Mul(size)
		spot, hit, err := land.Raycast(t.Context(), from, from.Mul(-1))
		if off := groundAt(t, land, spot.Point).Point.Sub(spot.Point).Len(); err != nil || !hit || !(off < 1e-9*size) {
			t.Errorf("%+v: a ray's hit (%v, %v) is %v m from the ground", o, hit, err, off)
		}
	}
}
