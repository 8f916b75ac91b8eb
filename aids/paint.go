package aids

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

// paint is the fields by which every aid with points is coloured.
type paint struct {
	color   asset.Color
	colors  []asset.Color
	scalars []float32
	scale   asset.ColorScale
}

func (p *paint) check(points int) error {
	if len(p.colors) > 0 && len(p.scalars) > 0 {
		return errors.New("it has both Colors and Scalars; give one")
	}
	return cmp.Or(checkCount("Colors", len(p.colors), points), checkCount("Scalars", len(p.scalars), points))
}

func checkCount(field string, count, points int) error {
	if count != 0 && count != points {
		return fmt.Errorf("it has %d %s for %d points", count, field, points)
	}
	return nil
}

func checkSize(field string, size, most float64) error {
	if !(size >= 0 && size <= most) {
		return fmt.Errorf("its %s is %g; make it 0 to %g", field, size, most)
	}
	return nil
}

// largest is the greatest length whose square a float32 holds.
const largest = 1e18

// material returns options that blend if any colour has alpha.
func (p *paint) material(name string, shading asset.Shading) asset.MaterialOptions {
	o := asset.MaterialOptions{Name: name, Shading: shading, Color: cmp.Or(p.color, asset.White())}
	if o.Color.A < 1 || slices.ContainsFunc(p.colors, func(c asset.Color) bool { return c.A < 1 }) {
		o.AlphaMode = asset.Blend
	}
	if len(p.scalars) > 0 {
		o.ColorScale = new(fitted(p.scale, p.scalars))
	}
	return o
}

// fitted gives a scale with no range that of the numbers that it can show.
func fitted(s asset.ColorScale, scalars []float32) asset.ColorScale {
	if s.Min != 0 || s.Max != 0 {
		return s
	}
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for _, value := range scalars {
		if value*0 == 0 && (value > 0 || !s.Log) {
			low, high = min(low, value), max(high, value)
		}
	}
	if low <= high {
		s.Min, s.Max = float64(low), float64(high)
	}
	return s
}

// addTo gives a geometry's next vertex the colour or the number of a point.
func (p *paint) addTo(g *asset.Geometry, point int) {
	if len(p.colors) > 0 {
		g.Colors = append(g.Colors, p.colors[point])
	}
	if len(p.scalars) > 0 {
		g.Scalars = append(g.Scalars, p.scalars[point])
	}
}
