package asset

import (
	"fmt"
	"math"
)

// Strips is the part of [MaterialOptions] that takes lines which follow on from each other as one
// strip. Thick ones then cover each pixel of a corner once, so they blend evenly, and they can have dashes.
type Strips struct {
	// Dash and Gap are lengths along a strip, from its start, in the mesh's units. A zero Dash means none,
	// and a zero Gap one as long as the Dash. Where they are too fine to see, the strip is solid.
	Dash, Gap float32
}

func (s *Strips) check() error {
	if s != nil && !(s.Dash >= 0 && s.Gap >= 0 && 2*(s.Dash+s.Gap) <= math.MaxFloat32) {
		return fmt.Errorf("its dashes are %g long and %g apart; make those finite, and not negative", s.Dash, s.Gap)
	}
	return nil
}
