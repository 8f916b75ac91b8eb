package shadows

import (
	_ "embed"
	"math"

	"github.com/diorama3d/diorama/backend/internal/features/lights"
	"github.com/diorama3d/diorama/backend/internal/shader"
)

const (
	// A fitted cascade gives their true penumbras to casters up to headroom radii above its middle.
	// Under a small sun it looks further: as far as makes a penumbra of leastSearch radii.
	headroom, leastSearch = 2, 0.08
	// longestShadow is how many radii from its caster a shadow of the Bounds still widens.
	longestShadow = 4
	// widestLampSearch is the half angle of the widest penumbra, as its lamp sees it.
	widestLampSearch = 0.2
)

var (
	//go:embed soft.wgsl
	softSource string
	softChunk  = shader.MustParse(softSource, map[string]float64{"sunReach": sunReach})
)

// penumbra says how far around a point a sun's map is searched for casters. It is zero for sharp shadows.
type penumbra struct {
	// spread is how much a penumbra's radius grows in a metre.
	spread float64
	// search is in metres, for a point at the map's middle depth. One further from the sun has more, up to widest.
	search, widest float64
}

// penumbraOf returns that of a cascade, under a sun of this spread.
func (s *mapSet) penumbraOf(n int, spread float64) penumbra {
	if spread == 0 {
		return penumbra{}
	}
	spread = max(spread, 1e-9) // A float32 must hold it.
	radius := s.cascades[n].radius / cascadeCore
	above, below := headroom*radius, radius
	if s.isWhole(n) {
		above, below = radius, (longestShadow-1)*radius
	} else if s.bounded() {
		above = s.Bounds.Size().Len()
	}
	search := max(spread*above, leastSearch*radius)
	return penumbra{spread, search, search + spread*below}
}

// lampPenumbra returns the angle around a point in which a lamp's map is searched for casters, and
// what that adds to a map that reaches this far from its axis at a metre. So no search leaves its map.
func lampPenumbra(l *lights.Lamp, half float64) (widest, margin float64) {
	if l.Bulb == 0 {
		return 0, 0
	}
	widest = min(widestLampSearch, l.Outer)
	// An angle takes the most room in the map's corners.
	return widest, widest * math.Sqrt((1+half*half)*(1+2*half*half))
}

// softUniform has the memory layout of the fields in soft.wgsl.
type softUniform struct {
	// maps is indexed by layer. Scale is 1 over a map's half width, which is the unit of search and widest.
	maps [lights.MaxSuns * maxCascades]struct{ scale, spread, search, widest float32 }
	// lampSide is that of a lamp's map, in texels.
	lampSide int32
}

// softness is the part of the shaders that widens shadows with distance from their casters.
type softness struct {
	block       shader.Uniform[softUniform]
	suns, lamps int
}

func newSoftness(shaders *shader.Library) softness {
	return softness{
		block: shader.AddWithUniform[softUniform](shaders, softChunk),
		suns:  shaders.AddOption("SoftSuns", shader.LocalLight), lamps: shaders.AddOption("SoftLamps", shader.LocalLight),
	}
}

func (s *softness) bind(set *mapSet, lamps bool, b *shader.Bindings) {
	u := s.block.In(b)
	u.lampSide, b.Options[s.lamps] = int32(set.LampSize), shader.Flag(lamps)
	for i := 0; i < len(set.maps) && set.maps[i].camera.Orthographic; i++ {
		m, to := &set.maps[i], &u.maps[i]
		scale := 1 / m.camera.HalfWidth
		to.scale, to.spread, to.search, to.widest = float32(scale), float32(m.penumbra.spread), float32(m.penumbra.search*scale), float32(m.penumbra.widest*scale)
		b.Options[s.suns] |= shader.Flag(m.penumbra.spread > 0)
	}
}
