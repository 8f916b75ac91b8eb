package overlay

// Glyph is one of a line's, with its place in pixels and the first byte of its cluster.
type Glyph struct{ Index, X, Y, At, Font int }

// Glyphs returns those of a line, from the left.
func (o *Overlay) Glyphs(text string, style Style) (glyphs []Glyph) {
	f := o.face(style)
	for _, g := range f.line(text).glyphs {
		font := 0
		for f.sources[font] != g.source {
			font++
		}
		glyphs = append(glyphs, Glyph{int(g.index), int(g.x), int(g.y), int(g.at), font})
	}
	return glyphs
}

// Shaped returns something that stays the same until the text is shaped again, and how many lines are kept.
func (o *Overlay) Shaped(text string, style Style) (identity any, kept int) {
	return o.face(style).line(text), len(o.setter.lines)
}

// Levels returns those of the bidirectional algorithm.
func Levels(runes []rune) []uint8 {
	var p paragraph
	p.resolve(runes)
	return p.levels
}
