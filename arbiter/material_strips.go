package arbiter

import (
	"cmp"

	"github.com/diorama3d/diorama/asset"
)

// dashes names the parameter that strips.wgsl declares and explains.
const dashes = "engine_dashes"

// HasStrips reports whether the material has [asset.Strips].
func (m *Material) HasStrips() bool { return m.Extension(dashes) != nil }

func stripParams(s *asset.Strips) asset.Params {
	switch {
	case s == nil:
		return nil
	case s.Dash == 0:
		return asset.Params{dashes: asset.Vec2{1, 1}}
	}
	return asset.Params{dashes: asset.Vec2{s.Dash, s.Dash + cmp.Or(s.Gap, s.Dash)}}
}
