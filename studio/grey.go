package studio

import (
	"reflect"

	"github.com/diorama3d/diorama/asset"
)

// grey gives a material the studio's colour and finish, which stand out from both white and dark.
func grey(o *asset.MaterialOptions, topology asset.Topology, onSky bool) {
	o.Color, o.Roughness = asset.SRGB(146, 150, 158), 0.42
	switch {
	case topology == asset.Triangles:
	case onSky:
		// The usual grey is the sky's own.
		o.Color = asset.SRGB(112, 116, 126)
	default:
		// These may be drawn unlit, and only depth shading darkens them.
		o.Color = asset.SRGB(165, 172, 184)
	}
}

// unsaid returns the material of a drawable that has none, or of a file that gives none.
func unsaid(fromFile bool) asset.MaterialOptions {
	return asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(0.8, 0.8, 0.8), Roughness: 1, DoubleSided: fromFile}).Options()
}

// isUnsaid reports whether a material is the one that the loaders of STL, OBJ and PLY fall back on.
func isUnsaid(m *asset.Material) bool {
	o := m.Options()
	o.Emissive.A = 0 // which means nothing, and is 1 once it has been saved
	return reflect.DeepEqual(o, unsaid(true))
}
