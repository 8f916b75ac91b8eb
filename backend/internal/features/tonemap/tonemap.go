// Package tonemap is the feature that exposes light and fits it into a picture, as each surface is
// shaded. That takes no pass and no image of floats, and antialiasing then averages what is shown.
package tonemap

import (
	_ "embed"
	"math"

	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
)

// mostStops keeps any light within what a float holds.
const mostStops = 64

var (
	//go:embed tonemap.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

// New returns the feature.
func New(shaders *shader.Library, r *report.Report) feature.Feature {
	exposure, curve := shader.AddWithUniform[float32](shaders, chunk), shaders.AddOption("ToneMap", shader.GlobalLight)
	return feature.Feature{Views: views.Hooks{Bind: func(v *views.RenderView, b *shader.Bindings) {
		stops := float64(v.Exposure)
		if !(math.Abs(stops) <= mostStops) {
			stops = 0
			r.Once("a camera's Exposure is ignored, since it is not within 64 stops")
		}
		*exposure.In(b) = float32(math.Exp2(stops))
		// A target of floats holds the light itself, for a later step to map.
		if t := v.Target; t != nil && (t.Colors[0] == frame.SRGBA8 || t.Colors[0] == frame.RGBA8) {
			b.Options[curve] = uint32(v.Step.ToneMap)
		}
	}}}
}
