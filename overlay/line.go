package overlay

import (
	"cmp"
	"slices"
)

// line is shaped text, in one face.
type line struct {
	face *face
	text string
	// glyphs are in order from the left.
	glyphs []placed
	width  int
	// backward says that it starts at the right.
	backward bool
	// used is the last update that asked for it.
	used int
	// These are nil until they are asked for.
	clusterList, graphemeList []span
}

// placed is a glyph at a pixel, from the left end of the line's baseline.
type placed struct {
	*glyph
	x        int32
	y        int16
	backward bool
	// at is the first byte of its cluster: the characters that it shows, with any other glyphs.
	// Left is where that cluster begins.
	at, left int32
}

func (f *face) layOut(text string) *line {
	t := f.setter
	t.read(text)
	l, pen := &line{face: f, text: text, backward: f.divide()}, 0
	t.placed = t.placed[:0]
	for _, r := range t.runs {
		var err error
		if t.shaped, err = r.source.shape(t.shaped, t.runes, r); err == nil {
			pen = t.place(r, pen)
		} else if !r.source.damaged {
			r.source.damaged = true
			t.warnings.once("the overlay has stopped using a font", "error", err)
			return f.layOut(text)
		}
	}
	l.glyphs, l.width = slices.Clone(t.placed), (pen+63)>>6
	return l
}

// place adds the glyphs of a run that has just been shaped, and returns where it ends. The pen
// counts 64ths of a pixel.
func (t *typesetter) place(r run, pen int) int {
	s, snaps := r.source, upright(r.script)
	perUnit := float64(s.em) / float64(s.outlines.UnitsPerEm())
	scale := func(units int32) int { return round(float64(units) * perUnit) }
	snap := func() {
		if snaps {
			pen = (pen + 32) &^ 63
		}
	}
	left := 0
	for i, next := range t.shaped {
		if i == 0 || next.cluster != t.shaped[i-1].cluster {
			snap()
			left = (pen + 32) >> 6
		}
		if next.index == 0 {
			t.warnOfMissing(s.firstMissing(t.runes[next.cluster:r.end]))
		}
		g, pixel := s.glyphAt(next.index, pen+scale(next.x), -scale(next.y))
		t.placed = append(t.placed, placed{g, int32(pixel.X), int16(pixel.Y), r.level%2 == 1, int32(t.offsets[next.cluster]), int32(left)})
		pen += scale(next.advance)
	}
	snap()
	return pen
}

// firstMissing looks at the first few runes, since it may be a mark that the file lacks.
func (s *source) firstMissing(runes []rune) rune {
	for i := range min(len(runes), 8) {
		if !s.has(runes[i : i+1]) {
			return runes[i]
		}
	}
	return runes[0]
}

// span is some bytes of a line, and the pixels at which reading them begins and ends.
type span struct{ start, end, from, to int }

// clusters returns the smallest parts that have glyphs of their own, in the text's order. They
// cover all of it.
func (l *line) clusters() []span {
	if l.clusterList != nil || l.text == "" {
		return l.clusterList
	}
	var spans []span
	right := l.width
	for i, g := range slices.Backward(l.glyphs) {
		if i > 0 && l.glyphs[i-1].at == g.at {
			continue
		}
		s := span{start: int(g.at), from: int(g.left), to: right}
		if right = s.from; g.backward {
			s.from, s.to = s.to, s.from
		}
		spans = append(spans, s)
	}
	if spans == nil {
		spans = []span{{}}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	spans[0].start = 0
	for i, end := len(spans)-1, len(l.text); i >= 0; i-- {
		spans[i].end, end = end, spans[i].start
	}
	l.clusterList = spans
	return spans
}

func (s span) width() int { return max(s.to-s.from, s.from-s.to) }

// wrap calls each with the line's text in pieces that fit a width, or are one cluster. It breaks
// after a space or a slash, where there is one.
func (l *line) wrap(width int, each func(piece string)) {
	clusters, start := l.clusters(), 0
	for used, gap, i := 0, 0, 0; i < len(clusters); i++ {
		c := clusters[i]
		if used += c.width(); used > width && c.start > start {
			i = cmp.Or(gap, i)
			each(l.text[start:clusters[i].start])
			start, used, gap, i = clusters[i].start, 0, 0, i-1
		} else if last := l.text[max(c.end-1, 0)]; c.start > start && (last == ' ' || last == '/') {
			gap = i + 1
		}
	}
	each(l.text[start:])
}
