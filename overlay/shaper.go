package overlay

import (
	"slices"
	"unicode"

	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// shaped is a glyph of a run, in its font's units.
type shaped struct {
	index sfnt.GlyphIndex
	// cluster is the first of the runes that it shows.
	cluster       int32
	advance, x, y int32
}

// shapeFunc appends a run's glyphs, from the left.
type shapeFunc func(glyphs []shaped, runes []rune, r run) []shaped

// shaper applies one file's rules. Unlike the file, it belongs to one goroutine.
type shaper struct {
	*fontFile
	apply   shapeFunc
	scratch sfnt.Buffer
	// spellings has the glyph of each rune that has been spelled.
	spellings lookup[spelling]
	// damaged says that shaping has failed, after which the file is passed over.
	damaged bool
}

func (t *typesetter) shaperOf(file *fontFile) *shaper {
	if t.shapers[file] == nil {
		t.shapers[file] = &shaper{fontFile: file}
	}
	return t.shapers[file]
}

// shape returns a run's glyphs from the left, in the memory of some others.
func (s *shaper) shape(glyphs []shaped, runes []rune, r run) ([]shaped, error) {
	if s.rules == nil {
		return s.spell(glyphs[:0], runes, r), nil
	}
	err := safely(func() error {
		if s.apply == nil {
			s.apply = remembering(s.rules())
		}
		glyphs = s.apply(glyphs[:0], runes, r)
		return nil
	})
	return glyphs, err
}

// spell gives each rune its own glyph, once accents have joined their letters. That is all that the default font needs.
func (s *shaper) spell(glyphs []shaped, runes []rune, r run) []shaped {
	backward := r.level%2 == 1
	for start, end := r.start, 0; start < r.end; start = end {
		end = clusterEnd(runes, start)
		cluster := runes[start:end]
		if len(cluster) > 1 {
			cluster = []rune(norm.NFC.String(string(cluster)))
		}
		for _, letter := range cluster {
			if backward {
				letter = mirror(letter)
			}
			if g := s.spelling(letter); !g.invisible {
				glyphs = append(glyphs, shaped{index: g.index, cluster: int32(start), advance: g.advance})
			}
		}
	}
	if backward {
		slices.Reverse(glyphs)
	}
	return glyphs
}

type spelling struct {
	index     sfnt.GlyphIndex
	advance   int32
	invisible bool
}

// spelling returns a rune's glyph. A space that the font lacks is its usual one.
func (s *shaper) spelling(r rune) *spelling {
	if g := s.spellings.get(uint32(r)); g != nil {
		return g
	}
	g := &spelling{invisible: harfbuzz.IsDefaultIgnorable(r)}
	// Errors give 0, which is the box, and no advance.
	if g.index, _ = s.outlines.GlyphIndex(&s.scratch, r); g.index == 0 && unicode.Is(unicode.Zs, r) {
		g.index, _ = s.outlines.GlyphIndex(&s.scratch, ' ')
	}
	advance, _ := s.outlines.GlyphAdvance(&s.scratch, g.index, fixed.Int26_6(s.outlines.UnitsPerEm()), font.HintingNone)
	g.advance = int32(advance)
	s.spellings.set(uint32(r), g)
	return g
}

// mirror returns what a rune of the default font looks like in text that runs right to left.
func mirror(r rune) rune {
	pairs := []rune("<>«»‹›≤≥")
	for i, one := range pairs {
		if one == r {
			return pairs[i^1]
		}
	}
	return otherBracket(r)
}
