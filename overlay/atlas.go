package overlay

import (
	"image"

	"github.com/diorama3d/diorama/asset"
)

const (
	smallestAtlas, largestAtlas = 256, 4096
	// finestEm is the most texels to an em. Larger glyphs are magnified.
	finestEm = 512
)

// atlas is the texture that holds the glyphs in use, in rows. When it is full it starts a
// new era, empty, and larger if one update's glyphs need that. If the largest is too small, the
// largest glyphs get fewer texels.
type atlas struct {
	pixels  *image.NRGBA
	texture asset.Texture
	era     int
	// next is where a glyph would go, in a row that ends at bottom.
	next   image.Point
	bottom int
	// changed says that the texture lacks some of the pixels.
	changed bool
	// refused says that a glyph has found no room.
	refused bool
	// mostEm is the most texels to an em in this era.
	mostEm int
	// wanted is the pixels of the glyphs of this round of drawing, and crowd those of the round
	// that lowered mostEm.
	round, wanted, crowd int
}

// restart empties the atlas, with this many texels a side.
func (a *atlas) restart(side int) {
	a.pixels, a.era, a.next, a.bottom = image.NewNRGBA(image.Rect(0, 0, side, side)), a.era+1, image.Point{}, 0
}

// hold reports whether the atlas has a glyph, which it adds if there is room.
func (a *atlas) hold(g *glyph) bool {
	if g.counted != a.round {
		g.counted, a.wanted = a.round, a.wanted+g.bounds.Dx()*g.bounds.Dy()
	}
	if g.era == a.era || a.refused {
		return g.era == a.era
	}
	g.shrink = (g.source.em.Ceil() + a.mostEm - 1) / a.mostEm
	size := g.texels()
	if a.next.X+size.X > a.pixels.Rect.Dx() {
		a.next = image.Pt(0, a.bottom)
	}
	if !(image.Rectangle{a.next, a.next.Add(size)}).In(a.pixels.Rect) {
		a.refused = true
		return false
	}
	for i, cover := range g.cover().Pix {
		a.pixels.Pix[a.pixels.PixOffset(a.next.X+i%size.X, a.next.Y+i/size.X)] = cover
	}
	g.texel, g.era, a.changed = a.next, a.era, true
	a.next.X, a.bottom = a.next.X+size.X, max(a.bottom, a.next.Y+size.Y)
	return true
}

// fill runs draw, which holds glyphs, until they all fit.
func (a *atlas) fill(draw func()) {
	round := func() {
		a.round, a.wanted, a.refused = a.round+1, 0, false
		draw()
	}
	if a.pixels == nil {
		a.mostEm = finestEm
		a.restart(smallestAtlas)
	}
	round()
	full := a.refused || a.mostEm < finestEm && a.wanted < a.crowd/2
	if full {
		a.mostEm = finestEm
	}
	for side := a.pixels.Rect.Dx(); full; {
		a.restart(side)
		round()
		// With little to spare, it would soon be emptied again.
		if full = a.refused || a.bottom > side/2 && side < largestAtlas; side < largestAtlas {
			side *= 2
		} else if full = full && a.mostEm > 1; full {
			a.mostEm, a.crowd = a.mostEm/2, a.wanted
		}
	}
	if a.changed {
		a.changed = false
		a.texture.SetImage(a.pixels)
	}
}
