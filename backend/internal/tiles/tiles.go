// Package tiles adds up numbers over rectangles of a grid, and picks tiles by their sums. Each
// rectangle takes the same time, however large it is.
package tiles

import (
	"image"
	"iter"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
)

// Rect is the tiles from X0 and Y0 up to, but without, X1 and Y1.
type Rect struct{ X0, Y0, X1, Y1 uint16 }

// Sums has a number for each tile. They wrap around, so a sum is the same in any order.
type Sums struct {
	size image.Point
	// corners hold what starts or ends at each, so they have one more row and column than the tiles.
	corners []uint64
}

// Resize keeps the sums if the size stays, and otherwise leaves any.
func (s *Sums) Resize(size image.Point) {
	s.size, s.corners = size, arrays.Resized(s.corners, (size.X+1)*(size.Y+1))
}

// Clear makes every sum zero.
func (s *Sums) Clear() { clear(s.corners) }

// Add adds a number to each tile of a rectangle.
func (s *Sums) Add(r Rect, number uint64) {
	first, last := s.corners[int(r.Y0)*(s.size.X+1):], s.corners[int(r.Y1)*(s.size.X+1):]
	first[r.X0] += number
	first[r.X1] -= number
	last[r.X0] -= number
	last[r.X1] += number
}

// Subtract takes away sums of the same size.
func (s *Sums) Subtract(other *Sums) {
	for i, number := range other.corners {
		s.corners[i] -= number
	}
}

// Equal reports whether every sum is the same.
func (s *Sums) Equal(other *Sums) bool { return slices.Equal(s.corners, other.corners) }

// Set is some of a grid's tiles.
type Set struct {
	size image.Point
	// before counts the tiles in earlier rows and columns than each corner.
	before  []int32
	columns []uint64
}

// Pick makes it the tiles whose sums are from least to most.
func (t *Set) Pick(s *Sums, least, most uint64) {
	row := s.size.X + 1
	t.size, t.before, t.columns = s.size, arrays.Resized(t.before, len(s.corners)), arrays.Resized(t.columns, s.size.X)
	clear(t.before[:row])
	clear(t.columns)
	for y := range s.size.Y {
		corners, above, own := s.corners[y*row:][:row], t.before[y*row:][:row], t.before[(y+1)*row:][:row]
		var change uint64
		var inRow int32
		own[0] = 0
		for x := range t.columns {
			change += corners[x]
			if t.columns[x] += change; t.columns[x]-least <= most-least {
				inRow++
			}
			own[x+1] = above[x+1] + inRow
		}
	}
}

// All returns the whole grid.
func (t *Set) All() Rect { return Rect{0, 0, uint16(t.size.X), uint16(t.size.Y)} }

// Count returns how many of its tiles are in a rectangle.
func (t *Set) Count(r Rect) int {
	first, last := t.before[int(r.Y0)*(t.size.X+1):], t.before[int(r.Y1)*(t.size.X+1):]
	return int(last[r.X1] - last[r.X0] - first[r.X1] + first[r.X0])
}

// Runs yields the parts of a rectangle's rows that are in the set, or else those that are not.
func (t *Set) Runs(within Rect, in bool) iter.Seq[Rect] {
	return func(yield func(Rect) bool) {
		for y := within.Y0; y < within.Y1; y++ {
			if in && t.Count(Rect{within.X0, y, within.X1, y + 1}) == 0 {
				continue
			}
			for x, start := within.X0, within.X0; x <= within.X1; x++ {
				if x < within.X1 && (t.Count(Rect{x, y, x + 1, y + 1}) == 1) == in {
					continue
				}
				if start < x && !yield(Rect{start, y, x, y + 1}) {
					return
				}
				start = x + 1
			}
		}
	}
}

// Scaled returns the rectangle in pixels, for tiles of this side.
func (r Rect) Scaled(side int) image.Rectangle {
	return image.Rect(int(r.X0)*side, int(r.Y0)*side, int(r.X1)*side, int(r.Y1)*side)
}
