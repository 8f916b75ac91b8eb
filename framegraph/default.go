package framegraph

import (
	"fmt"

	"github.com/diorama3d/diorama/asset"
)

// Edges is a way to antialias.
type Edges uint8

// The ways to antialias.
const (
	// Filtered is [SmoothEdges].
	Filtered Edges = iota
	// FourSamples is [Antialias].
	FourSamples
	// Jagged is neither.
	Jagged
)

// DefaultOptions change parts of the default graph. The zero value changes none. Exposure is
// not among them: it is the camera's.
type DefaultOptions struct {
	// Background, unless nil, takes the place of both the sky and the dark grey.
	Background *asset.Color
	// Shadows are those of the lights that cast them, unless NoShadows is set.
	Shadows   ShadowOptions
	NoShadows bool
	Edges     Edges
	// ToneMap is that of a [ToneMapping].
	ToneMap ToneMap
	// AmbientOcclusion and DepthShading add the nodes of those names, with their defaults.
	AmbientOcclusion, DepthShading bool
	// NoAnisotropicFiltering leaves that node out.
	NoAnisotropicFiltering bool
}

// Default is the graph of a scene that was given none: tone mapped, with smooth edges, anisotropic
// filtering and the shadows of the lights that cast them, and with the sky or else dark grey behind.
func Default() Node { return DefaultWith(DefaultOptions{}) }

// DefaultWith is [Default] with some parts changed.
func DefaultWith(o DefaultOptions) Node {
	behind, draws := asset.SRGB(38, 42, 51), []Node{Opaque(), Sky(), Blended()}
	if o.Background != nil {
		behind, draws = *o.Background, []Node{Opaque(), Blended()}
	}
	if o.DepthShading {
		draws = []Node{DepthShading(1, draws...)}
	}
	if o.AmbientOcclusion {
		draws = []Node{AmbientOcclusion(AmbientOcclusionOptions{}, draws...)}
	}
	if !o.NoShadows {
		draws = []Node{Shadows(o.Shadows, draws...)}
	}
	// The clear does the work of ToneMapping and AnisotropicFiltering, which keeps the views' paths short.
	n := Clear(behind, draws...)
	clears := n.enter
	n.enter = func(r *resolver, s *place) error {
		if s.Anisotropic = s.Anisotropic || !o.NoAnisotropicFiltering; o.Edges > Jagged {
			return fmt.Errorf("Edges(%d) is not a way to antialias", o.Edges)
		}
		if err := s.setToneMap(o.ToneMap); err != nil {
			return err
		}
		return clears(r, s)
	}
	switch o.Edges {
	case Filtered:
		return smoothing([]Node{n}, false)
	case FourSamples:
		return Antialias(n)
	default:
		return n
	}
}
