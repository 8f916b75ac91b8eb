package images

import (
	"context"

	"github.com/diorama3d/diorama/asset"
)

// Postponed are images that are within the limits, and stay encoded until they are wanted.
// It is for one goroutine at a time.
type Postponed map[*asset.Texture]*pending

// Decode fills those of these textures that are still waiting.
func (p Postponed) Decode(textures map[*asset.Texture]bool) {
	_ = decodeAll(context.Background(), p.among(textures)) // which fails only with its context
}

// Warnings returns one for each of these textures that Decode could not fill, in no order.
func (p Postponed) Warnings(textures map[*asset.Texture]bool) []string {
	return warningsOf(p.among(textures))
}

func (p Postponed) among(textures map[*asset.Texture]bool) (images []*pending) {
	for texture := range textures {
		if image := p[texture]; image != nil {
			images = append(images, image)
		}
	}
	return images
}
