package overlay

import (
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/image/font/sfnt"
)

// shaper applies one file's rules. Unlike the file, it belongs to one goroutine.
type shaper struct {
	*fontFile
	font    *harfbuzz.Font
	buffer  *harfbuzz.Buffer
	scratch sfnt.Buffer
	// damaged says that shaping has failed, after which the file is passed over.
	damaged bool
}

func (t *typesetter) shaperOf(file *fontFile) *shaper {
	if t.shapers[file] == nil {
		t.shapers[file] = &shaper{fontFile: file}
	}
	return t.shapers[file]
}

// shape leaves a run's glyphs in the buffer, from the left, in the font's units.
func (s *shaper) shape(runes []rune, r run) error {
	return safely(func() error {
		if s.font == nil {
			s.font, s.buffer = harfbuzz.NewFont(font.NewFace(s.rules)), harfbuzz.NewBuffer()
		}
		b := s.buffer
		if b.Clear(); s.spell(runes, r) {
			return nil
		}
		b.Clear()
		b.AddRunes(runes, r.start, r.end-r.start)
		b.Flags, b.Props = harfbuzz.RemoveDefaultIgnorables, harfbuzz.SegmentProperties{Script: r.script, Direction: harfbuzz.LeftToRight}
		if r.level%2 == 1 {
			b.Props.Direction = harfbuzz.RightToLeft
		}
		b.Shape(s.font, nil)
		return nil
	})
}

// spell gives each rune its own glyph, and reports whether that is all that shaping would do. So
// it is for plain text in the default font, which then takes half the time.
func (s *shaper) spell(runes []rune, r run) bool {
	const softHyphen = 0xad
	if r.level != 0 || len(s.rules.GSUB.Lookups)+len(s.rules.GPOS.Lookups)+len(s.rules.Kern)+len(s.rules.Kerx)+len(s.rules.Morx) > 0 {
		return false
	}
	b, face := s.buffer, s.font.Face()
	for i := r.start; i < r.end; i++ {
		index, ok := face.NominalGlyph(runes[i])
		if !ok || runes[i] >= firstMark || runes[i] == softHyphen {
			return false
		}
		b.Info = append(b.Info, harfbuzz.GlyphInfo{Glyph: index, Cluster: i})
		b.Pos = append(b.Pos, harfbuzz.GlyphPosition{XAdvance: harfbuzz.Position(face.HorizontalAdvance(index))})
	}
	return true
}
