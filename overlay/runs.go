package overlay

import (
	"fmt"
	"log/slog"
	"slices"
	"unicode"

	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"golang.org/x/text/unicode/norm"
)

// run is runes that are shaped together: those of one level, script and font.
type run struct {
	start, end int
	// level is that of Unicode's bidirectional algorithm, and odd for right to left.
	level  int
	script language.Script
	source *source
}

// No character before these is a mark, or runs right to left.
const firstMark, firstRightToLeft = 0x300, 0x590

// read takes a line's runes, without its control characters.
func (t *typesetter) read(text string) {
	const lineSeparator, paragraphSeparator = '\u2028', '\u2029'
	t.runes, t.offsets = t.runes[:0], t.offsets[:0]
	for at, r := range text {
		if !unicode.IsControl(r) && r != lineSeparator && r != paragraphSeparator {
			t.runes, t.offsets = append(t.runes, r), append(t.offsets, at)
		}
	}
}

// divide finds the runs of the runes, in the order in which they are seen from the left. It
// reports whether the line starts at the right.
func (f *face) divide() (backward bool) {
	t := f.setter
	t.paragraph.resolve(t.runes)
	script := firstScript(t.runes)
	t.runs = t.runs[:0]
	for start, end := 0, 0; start < len(t.runes); start = end {
		end = clusterEnd(t.runes, start)
		if own := scriptOf(t.runes[start]); own.Strong() {
			script = own
		}
		next := run{start, end, int(t.paragraph.levels[start]), script, nil}
		if n := len(t.runs) - 1; n >= 0 && t.runs[n].level == next.level && t.runs[n].script == script {
			// A space does not part two words of a joined script, whose font may have rules across it.
			if last := &t.runs[n]; !upright(script) && t.runes[start] == ' ' && last.source.has(t.runes[start:end]) || last.source == f.sourceOf(t.runes[start:end]) {
				last.end = end
				continue
			}
		}
		next.source = f.sourceOf(t.runes[start:end])
		t.runs = append(t.runs, next)
	}
	reorder(t.runs)
	return t.paragraph.base == 1
}

// reorder reverses each stretch of runs that has a level or more, from the highest level down.
func reorder(runs []run) {
	highest := 0
	for _, r := range runs {
		highest = max(highest, r.level)
	}
	for level := highest; level > 0; level-- {
		start := 0
		for i := range len(runs) + 1 {
			if i == len(runs) || runs[i].level < level {
				slices.Reverse(runs[start:i])
				start = i + 1
			}
		}
	}
}

// clusterEnd returns the index after a character and its marks.
func clusterEnd(runes []rune, start int) (end int) {
	for end = start + 1; end < len(runes) && attaches(runes[end]); {
		end++
	}
	return end
}

// attaches reports whether a rune belongs with the one before it.
func attaches(r rune) bool {
	const nonJoiner, joiner = '\u200c', '\u200d'
	return r >= firstMark && (r == nonJoiner || r == joiner || unicode.IsMark(r))
}

func scriptOf(r rune) language.Script {
	switch {
	case r > unicode.MaxASCII:
		return language.LookupScript(r)
	case unicode.IsLetter(r):
		return language.Latin
	}
	return language.Common
}

// firstScript returns that of the first letter, which the digits and signs before it share.
func firstScript(runes []rune) language.Script {
	for _, r := range runes {
		if script := scriptOf(r); script.Strong() {
			return script
		}
	}
	return language.Common
}

// upright reports whether a script's letters stand apart, and so can each start on a whole pixel,
// where they are sharpest. In the others that would break the strokes that join them.
func upright(script language.Script) bool {
	switch script {
	case language.Latin, language.Common, language.Greek, language.Cyrillic, language.Hebrew,
		language.Han, language.Hiragana, language.Katakana, language.Hangul:
		return true
	}
	return false
}

// sourceOf returns the first that has a character with its marks, or else without them. Failing
// that it is the last, which draws a box.
func (f *face) sourceOf(cluster []rune) *source {
	if s := f.chosen.get(uint32(cluster[0])); s != nil && len(cluster) == 1 && !s.damaged {
		return s
	}
	composed := []rune(norm.NFC.String(string(cluster)))
	i := slices.IndexFunc(f.sources, func(s *source) bool { return s.has(cluster) || s.has(composed) })
	if i < 0 && len(cluster) > 1 {
		return f.sourceOf(cluster[:1])
	}
	if i < 0 {
		i = len(f.sources) - 1
	}
	if len(cluster) == 1 {
		f.chosen.set(uint32(cluster[0]), f.sources[i])
	}
	return f.sources[i]
}

// has reports whether it can draw all these that are not invisible.
func (s *source) has(runes []rune) bool {
	return !s.damaged && !slices.ContainsFunc(runes, func(r rune) bool {
		if harfbuzz.IsDefaultIgnorable(r) {
			return false
		}
		index, _ := s.outlines.GlyphIndex(&s.scratch, r) // An error gives 0, which is none.
		g, _ := s.glyphAt(index, 0, 0)
		return index == 0 || g.bad
	})
}

// warnOfMissing tells of the first character of each script that no font has.
func (t *typesetter) warnOfMissing(r rune) {
	if script := scriptOf(r); t.warnings.first(script.String()) {
		slog.Warn("no font of the overlay has this character, so it is drawn as a box; read a font that has it with overlay.LoadFont, "+
			"and set Overlay.Font or Style.Font to that, or chain it with Font.Or", "character", fmt.Sprintf("%#U", r), "script", script.String())
	}
}
