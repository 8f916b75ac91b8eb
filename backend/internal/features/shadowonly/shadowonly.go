// Package shadowonly is the feature that draws a surface as nothing but the shadows on it: black, and
// as opaque as the share of its light that it lacks.
package shadowonly

import (
	_ "embed"

	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/shader"
)

var (
	//go:embed shadowonly.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

// New returns the feature. Its WGSL must follow that of ambient occlusion.
func New(shaders *shader.Library) feature.Feature {
	shaders.Add(chunk)
	return feature.Feature{}
}
