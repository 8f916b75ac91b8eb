package aids

import (
	"cmp"
	"errors"
	"fmt"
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

// material returns options that blend if any colour that is drawn has alpha.
func (p *paint) material(name string, shading asset.Shading, drawn func(point int) bool) asset.MaterialOptions {
	o := asset.MaterialOptions{Name: name, Shading: shading, Color: cmp.Or(p.color, asset.White())}
	if o.Color.A < 1 || slices.ContainsFunc(ofDrawn(p.colors, drawn), func(c asset.Color) bool { return c.A < 1 }) {
		o.AlphaMode = asset.Blend
	}
	if len(p.scalars) > 0 {
		o.ColorScale = new(p.scale.Fitted(ofDrawn(p.scalars, drawn)))
	}
	return o
}

// ofDrawn returns the values of the points that are drawn. A break's are only there to keep the count.
func ofDrawn[T any](values []T, drawn func(point int) bool) []T {
	var kept []T
	for first, end := range strips(len(values), drawn) {
		if end-first == len(values) {
			return values
		}
		kept = append(kept, values[first:end]...)
	}
	return kept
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
