package overlay

import (
	"image"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

const largestEm = 2048

// face is a font at one size.
type face struct {
	setter *typesetter
	// sources are tried in order for each character, and the last is Go Regular.
	sources []*source
	em      fixed.Int26_6
	// height is that of a line, and ascent the part above its baseline.
	height, ascent int
	// chosen holds the source of each character that has been seen with no marks.
	chosen lookup[source]
	// used is the last update that asked for it.
	used int
}

// source is one of a face's files.
type source struct {
	*shaper
	em     fixed.Int26_6
	glyphs lookup[glyph]
}

// lookup is a map that is quicker for its first few keys, which in most fonts are those of ASCII.
type lookup[T any] struct {
	first [128]*T
	rest  map[uint32]*T
}

func (l *lookup[T]) get(key uint32) *T {
	if key < uint32(len(l.first)) {
		return l.first[key]
	}
	return l.rest[key]
}

func (l *lookup[T]) set(key uint32, value *T) {
	switch {
	case key < uint32(len(l.first)):
		l.first[key] = value
	case l.rest == nil:
		l.rest = map[uint32]*T{key: value}
	default:
		l.rest[key] = value
	}
}

type glyph struct {
	source *source
	index  sfnt.GlyphIndex
	// phase is the fraction of a pixel by which it lies right of the pen, and below it.
	phase fixed.Point26_6
	// bounds are from the pen, on the baseline, and empty for a space.
	bounds image.Rectangle
	// bad says that its outline cannot be read, or is absurdly large.
	bad bool
	// texel is its corner in the atlas, if it was put there in this era, and shrink is how many
	// of its pixels one texel spans.
	texel       image.Point
	era, shrink int
	// counted is the last of the atlas's rounds that wanted it.
	counted int
}

func (t *typesetter) newFace(f *Font, em int) *face {
	made := &face{setter: t, em: fixed.I(em)}
	for _, file := range slices.Concat(f.files, goRegular().files) {
		made.sources = append(made.sources, &source{shaper: t.shaperOf(file), em: made.em})
	}
	first := made.sources[0]
	m, _ := first.outlines.Metrics(&first.scratch, made.em, font.HintingFull) // Without them, the em will do.
	ascent, descent := min(max(m.Ascent.Ceil(), em/2), 2*em), min(max(m.Descent.Ceil(), 0), em)
	made.height = max(ascent+descent, em*5/4, 1)
	made.ascent = ascent + (made.height-ascent-descent+1)/2
	return made
}

// glyphAt returns a glyph as it looks at a point, to the nearest quarter of a pixel, and the pixel
// that it is drawn from.
func (s *source) glyphAt(index sfnt.GlyphIndex, x, y int) (*glyph, image.Point) {
	const quarter = 16
	x, y = x+quarter/2, y+quarter/2
	phase := fixed.Point26_6{X: fixed.Int26_6(x & (3 * quarter)), Y: fixed.Int26_6(y & (3 * quarter))}
	key := uint32(index) | uint32(phase.X)<<16 | uint32(phase.Y)<<24
	g := s.glyphs.get(key)
	if g == nil {
		g = s.newGlyph(index, phase)
		s.glyphs.set(key, g)
	}
	return g, image.Pt(x>>6, y>>6)
}

func (s *source) newGlyph(index sfnt.GlyphIndex, phase fixed.Point26_6) *glyph {
	g := &glyph{source: s, index: index, phase: phase}
	bounds, _, err := s.outlines.GlyphBounds(&s.scratch, index, s.em, font.HintingFull)
	if !bounds.Empty() {
		bounds = bounds.Add(phase)
		g.bounds = image.Rect(bounds.Min.X.Floor(), bounds.Min.Y.Floor(), bounds.Max.X.Ceil(), bounds.Max.Y.Ceil())
	}
	// Some ligatures are whole phrases, so there is more room along the line.
	if reach := 3*s.em.Ceil() + 2; err != nil || !g.bounds.In(image.Rect(-reach, -reach, 4*reach, reach)) {
		g.bounds, g.bad = image.Rectangle{}, true
	}
	return g
}

// texels returns the glyph's size in the atlas.
func (g *glyph) texels() image.Point {
	return g.bounds.Size().Add(image.Pt(g.shrink-1, g.shrink-1)).Div(g.shrink)
}

// cover returns how much of each of its texels a glyph covers.
func (g *glyph) cover() *image.Alpha {
	mask, shrink := image.NewAlpha(image.Rectangle{Max: g.texels()}), float32(g.shrink)
	outline, _ := g.source.outlines.LoadGlyph(&g.source.scratch, g.index, g.source.em, nil) // It was loaded for its bounds.
	r := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, segment := range outline {
		var x, y [3]float32
		for i, point := range segment.Args {
			point = point.Add(g.phase)
			x[i], y[i] = (float32(point.X)/64-float32(g.bounds.Min.X))/shrink, (float32(point.Y)/64-float32(g.bounds.Min.Y))/shrink
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			r.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			r.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			r.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	r.ClosePath()
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
}
