package arbiter

import (
	"image"
	"image/color"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
)

// ScaleKind is how a material's [asset.ColorScale] reads a number.
type ScaleKind int32

// The kinds of scale. Recordings hold the numbers, so a new one goes last.
const (
	NoScale ScaleKind = iota
	LinearScale
	LogScale
	CategoryScale
)

// ScaleKind returns that of the material's colour scale.
func (m *Material) ScaleKind() ScaleKind {
	if p := m.Extension("engine_scale_kind"); p != nil {
		return ScaleKind(p.Int)
	}
	return NoScale
}

// LacksRange reports whether the material's colour scale needs a range, and has neither a Min nor a Max.
func (m *Material) LacksRange() bool {
	p := m.Extension("engine_scale_unranged")
	return p != nil && p.Int != 0
}

// scaleParams returns a colour scale as the parameters that scalars.wgsl declares and explains. All
// but the map are numbers, so a new range is only an edit.
func scaleParams(s *asset.ColorScale) asset.Params {
	if s == nil {
		return nil
	}
	// Over so narrow a range a logarithm is straight, and a float32's would be coarse.
	const straight = 1.001
	low, high := s.Range()
	kind, axis := LinearScale, asset.Vec3{float32(low), float32(1 / (high - low))}
	switch {
	case s.Map.Kind() == asset.Categorical:
		kind, axis = CategoryScale, asset.Vec3{0, 1}
	case s.Log && high > straight*low:
		kind, axis = LogScale, asset.Vec3{0, float32(1 / math.Sqrt(low*high)), float32(1 / math.Log2(high/low))}
	}
	count, colors := float32(s.Steps()), float32(s.Map.Len())
	steps := asset.Vec3{count, colors / count}
	if s.Map.Kind() == asset.Cyclic {
		steps[2] = 1
	} else if count != colors {
		steps[1] = colors / (count - 1)
	}
	var marked asset.Vec2
	for i, c := range [...]asset.Color{s.Below, s.Above} {
		if c != (asset.Color{}) {
			marked[i] = 1
		}
	}
	var unranged asset.Int
	if s.Min == 0 && s.Max == 0 && kind != CategoryScale {
		unranged = 1
	}
	return asset.Params{
		"engine_scale_unranged": unranged,
		"engine_scale_kind":     asset.Int(kind), "engine_scale_map": asset.Map{Texture: s.Map.Texture()},
		"engine_scale_axis": axis, "engine_scale_steps": steps, "engine_scale_marked": marked,
		"engine_scale_nan": s.At(math.NaN()), "engine_scale_below": s.Below, "engine_scale_above": s.Above,
	}
}

// ColorScale undoes scaleParams, for what the CPU must know of colours. Row gives the pixels of a texture.
// It returns nil if the material has no scale.
func (m *Material) ColorScale(row func(ID) *image.NRGBA) *asset.ColorScale {
	const mostColors = 4096
	texture := m.Extension("engine_scale_map")
	if m.ScaleKind() == NoScale || texture == nil {
		return nil
	}
	pixels := row(texture.Map.Texture)
	if pixels == nil || len(pixels.Pix) == 0 || len(pixels.Pix) > 4*mostColors {
		return nil
	}
	numbers := func(name string) (all [4]float32) {
		if p := m.Extension("engine_scale_" + name); p != nil {
			copy(all[:], p.Floats)
		}
		return all
	}
	colorOf := func(name string) asset.Color {
		c := numbers(name)
		return asset.Color{R: c[0], G: c[1], B: c[2], A: c[3]}
	}
	axis, steps, kind := numbers("axis"), numbers("steps"), asset.Continuous
	s := &asset.ColorScale{Min: float64(axis[0]), Max: float64(axis[0]) + 1/float64(axis[1]), NaN: colorOf("nan"), Below: colorOf("below"), Above: colorOf("above")}
	if s.Log = m.ScaleKind() == LogScale; s.Log {
		middle, half := 1/float64(axis[1]), math.Exp2(0.5/float64(axis[2]))
		s.Min, s.Max = middle/half, middle*half
	}
	if m.ScaleKind() == CategoryScale {
		kind = asset.Categorical
	} else if steps[2] == 1 {
		kind = asset.Cyclic
	}
	if s.Map = asset.NewColormap(kind, arrays.Cast[color.NRGBA](pixels.Pix)); int(steps[0]) != s.Map.Len() {
		s.Bands = int(steps[0])
	}
	return s
}
