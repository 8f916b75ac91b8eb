// Package filtering is the feature that fits what a surface shows to the size of a pixel: it filters
// maps along their slant, and widens the highlights of what curves too fast to hold them.
package filtering

import (
	_ "embed"

	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
)

var (
	//go:embed filtering.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

// New returns the feature.
func New(shaders *shader.Library) feature.Feature {
	shaders.Add(chunk)
	anisotropic, antialiased := shaders.AddOption("Anisotropic", shader.GlobalLight), shaders.AddOption("Antialiased", shader.GlobalLight)
	return feature.Feature{Views: views.Hooks{Bind: func(v *views.RenderView, b *shader.Bindings) {
		if v.Target != nil && v.Step.Action.Draws() {
			b.Options[anisotropic] = shader.Flag(v.Step.Anisotropic)
			b.Options[antialiased] = shader.Flag(v.Step.WidensHighlights && (v.Step.Smoothed || v.Target.Samples > 1))
		}
	}}}
}
