// Package materials is the feature that shades what glTF has as extensions of a material, but for
// glass. Each has a file of WGSL, which is compiled in only for a surface that uses it.
package materials

import (
	_ "embed"

	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/shader"
)

var (
	//go:embed fields.wgsl
	fields string
	//go:embed specular.wgsl
	specular string
	//go:embed anisotropy.wgsl
	anisotropy string
	//go:embed iridescence.wgsl
	iridescence string
	//go:embed sheen.wgsl
	sheen string
	//go:embed clearcoat.wgsl
	clearcoat string

	// The layers are listed from the lowest up.
	chunks = []*shader.Chunk{parse(fields), parse(specular), parse(anisotropy), parse(iridescence), parse(sheen), parse(clearcoat)}
)

func parse(source string) *shader.Chunk { return shader.MustParse(source, nil) }

// New returns the feature.
func New(shaders *shader.Library) feature.Feature {
	for _, chunk := range chunks {
		shaders.Add(chunk)
	}
	return feature.Feature{}
}
