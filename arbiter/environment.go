package arbiter

import (
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl32"
)

// Environment is [components.Environment] with its panorama's pixels, if it has any.
type Environment struct {
	Pixels        []mgl32.Vec3
	Width, Height int
	Strength      float32
}

func environmentOf(e components.Environment) Environment {
	plain := Environment{Strength: e.Strength}
	if e.Panorama != nil {
		plain.Pixels, plain.Width, plain.Height = e.Panorama.Pixels()
	}
	return plain
}
