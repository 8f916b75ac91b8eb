package secondsample

import (
	"image"

	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/plan"
)

// spoiled are the tiles of a target that keep to one sample until they are next cleared. The second
// starts from a copy of the target, which is right only within a plain colour.
type spoiled struct {
	grid
	frame uint64
	// target is the size of all of it, and tiles has those of the grid, row by row.
	target image.Point
	tiles  []bool
}

func (s *sampler) spoiledIn(target string) *spoiled {
	own := s.spoiled[target]
	if own == nil {
		own = &spoiled{}
		s.spoiled[target] = own
	} else if own.frame == s.assets.FrameNumber {
		return own
	}
	size, part := s.cameras.Layout.Extent(target)
	own.grid, own.frame, own.target = gridOver(part), s.assets.FrameNumber, size
	own.tiles = arrays.Resized(own.tiles, own.size.X*own.size.Y)
	clear(own.tiles)
	return own
}

func (s *spoiled) set(pixels image.Rectangle, to bool) {
	t := s.touched(pixels)
	for y := int(t.Y0); y < int(t.Y1); y++ {
		row := s.tiles[y*s.size.X:][t.X0:t.X1]
		for x := range row {
			row[x] = to
		}
	}
}

// removeCleared forgets what was drawn where a run clears the colour. Its borders must be added next.
func (s *spoiled) removeCleared(run []*views.RenderView) {
	for _, v := range run {
		if touches(v) && v.Step.Action == plan.ClearAll {
			s.set(v.FullViewport, false)
		}
	}
}

// addBorders keeps each viewport of a run from mixing with what is around it.
func (s *spoiled) addBorders(run []*views.RenderView) {
	var last image.Rectangle
	for _, v := range run {
		if !touches(v) || v.FullViewport == last {
			continue
		}
		last = v.FullViewport
		for _, corner := range [...]image.Point{last.Min, last.Max} {
			if corner.X > 0 && corner.X < s.target.X {
				s.set(image.Rect(corner.X, last.Min.Y, corner.X, last.Max.Y).Inset(-1), true)
			}
			if corner.Y > 0 && corner.Y < s.target.Y {
				s.set(image.Rect(last.Min.X, corner.Y, last.Max.X, corner.Y).Inset(-1), true)
			}
		}
	}
}

// addDrawn adds the viewports in which a run does more than clear.
func (s *spoiled) addDrawn(run []*views.RenderView) {
	var last image.Rectangle
	for _, v := range run {
		if touches(v) && !v.Step.Action.Clears() && v.FullViewport != last {
			last = v.FullViewport
			s.set(last, true)
		}
	}
}

// veto rules them out in the sums of a grid within this one.
func (s *spoiled) veto(sums *tiles.Sums, g grid) {
	first := g.origin.Sub(s.origin).Div(tileSide)
	for y := range g.size.Y {
		for x, is := range s.tiles[(first.Y+y)*s.size.X+first.X:][:g.size.X] {
			if is {
				sums.Add(tiles.Rect{X0: uint16(x), Y0: uint16(y), X1: uint16(x + 1), Y1: uint16(y + 1)}, veto)
			}
		}
	}
}
