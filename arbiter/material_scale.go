package arbiter

import (
	"math"

	"github.com/diorama3d/diorama/asset"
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
	return asset.Params{
		"engine_scale_kind": asset.Int(kind), "engine_scale_map": asset.Map{Texture: s.Map.Texture()},
		"engine_scale_axis": axis, "engine_scale_steps": steps, "engine_scale_marked": marked,
		"engine_scale_nan": s.At(math.NaN()), "engine_scale_below": s.Below, "engine_scale_above": s.Above,
	}
}
