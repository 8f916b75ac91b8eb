package section

import "github.com/diorama3d/diorama/internal/affine"

// Bulges reports whether triangles mostly face away from a space that they go around, closed or not.
// Those of a wall do not, nor those of a room.
func Bulges(t Triangles) bool {
	all := shell{box: affine.EmptyBox()}
	for n := range t.count() {
		all.add(new(t.triangle(n)))
	}
	return all.bulges()
}

func (s *shell) bulges() bool {
	// A ball's is 0.1, and that of a rod a hundred times as long as it is wide 0.0025.
	const leastThickness = 1e-3
	return s.thickness() > leastThickness*s.box.Size().Len()
}
