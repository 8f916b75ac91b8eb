package framegraph

import (
	"cmp"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/internal/plan"
)

// ToneMapping fits bright light into the picture as its children shade it, with no pass of its own.
// Unlit, fog and clear colours stay as they are. It does nothing in a target of floats, as inside [HDR].
func ToneMapping(curve ToneMap, children ...Node) Node {
	return branch("ToneMapping", children, func(_ *resolver, s *place) error { return s.setToneMap(curve) })
}

func (s *place) setToneMap(curve ToneMap) error {
	if curve > Clip {
		return fmt.Errorf("ToneMap(%d) is not a tone map", curve)
	}
	s.ToneMap = [...]plan.ToneMap{Neutral: plan.Neutral, ACES: plan.ACES, Clip: plan.Clip}[curve]
	return nil
}

// AnisotropicFiltering keeps the colour maps that its children draw sharp where they are seen at a slant.
func AnisotropicFiltering(children ...Node) Node {
	return setting("AnisotropicFiltering", children, func(s *place) { s.Anisotropic = true })
}

// BlendLayers says how many translucent surfaces over a pixel its children put in order, where
// sorting whole entities would not. Outside any such node that is 8, and inside a [Sort] none.
// Each may cost two more draws of the entities.
func BlendLayers(layers int, children ...Node) Node {
	return branch("BlendLayers", children, func(_ *resolver, s *place) error {
		if s.BlendLayers = layers; layers < 0 || layers > plan.MaxBlendLayers {
			return fmt.Errorf("it has %d layers; give 0 to %d", layers, plan.MaxBlendLayers)
		}
		return nil
	})
}

// AmbientOcclusionOptions say how ambient light is shut out.
type AmbientOcclusionOptions struct {
	// Radius is how far a surface looks for what is around it, in metres, up to a fifth of the
	// viewport's height. Zero means that much, which suits any scale.
	Radius float64
	// Strength above 1 darkens more than is true, and below 1 less. Zero means 1.
	Strength float64
}

// AmbientOcclusion dims the light from all around, in the creases and under the overhangs of the
// opaque things that its children draw. Suns, lamps and glows stay as they are.
func AmbientOcclusion(o AmbientOcclusionOptions, children ...Node) Node {
	return branch("AmbientOcclusion", children, func(_ *resolver, s *place) error {
		if !(o.Radius >= 0 && o.Radius < math.MaxFloat32 && o.Strength >= 0 && o.Strength <= plan.MaxStrength) {
			return fmt.Errorf("%+v needs a finite Radius of 0 or more, and a Strength from 0 to %d", o, plan.MaxStrength)
		}
		s.AmbientOcclusion, s.OcclusionRadius = cmp.Or(o.Strength, 1), o.Radius
		return nil
	})
}

// DepthShading darkens the opaque points that its children draw where others beside them are nearer,
// so that a scan with no colours shows its shape. This is also known as eye-dome lighting. A strength of 1 is usual.
func DepthShading(strength float64, children ...Node) Node {
	return branch("DepthShading", children, func(_ *resolver, s *place) error {
		if s.DepthShading = strength; !(strength >= 0 && strength <= plan.MaxStrength) {
			return fmt.Errorf("its strength is %g; give 0 to %d", strength, plan.MaxStrength)
		}
		return nil
	})
}
