package overlay

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"
)

// graphemes returns what a reader takes for single characters, in the text's order. Those of one
// ligature share its width.
func (l *line) graphemes() []span {
	if l.graphemeList != nil || l.text == "" {
		return l.graphemeList
	}
	var all []span
	var parts segmenter.Segmenter
	parts.Init([]rune(l.text))
	for each, end := parts.GraphemeIterator(), 0; each.Next(); {
		start := end
		for range each.Grapheme().Text {
			_, size := utf8.DecodeRuneInString(l.text[end:])
			end += size
		}
		all = append(all, span{start: start, end: end})
	}
	first := 0
	for _, c := range l.clusters() {
		for all[first].end <= c.start {
			first++
		}
		count := 1
		for all[first+count-1].end < c.end {
			count++
		}
		for i := range count {
			g := &all[first+i]
			if g.to = c.from + (c.to-c.from)*(i+1)/count; g.start >= c.start {
				g.from = c.from + (c.to-c.from)*i/count
			}
		}
	}
	l.graphemeList = all
	return all
}

// holding returns the place of the grapheme that has a byte, or their number if it is past the end.
func (l *line) holding(at int) int {
	i, _ := slices.BinarySearchFunc(l.graphemes(), at+1, func(g span, end int) int { return cmp.Compare(g.end, end) })
	return i
}

// after returns the end of the grapheme that has a byte, or else the nearer end of the text.
func (l *line) after(at int) int {
	if at < 0 {
		return 0
	}
	if i := l.holding(at); i < len(l.graphemes()) {
		return l.graphemes()[i].end
	}
	return len(l.text)
}

// caretAt returns the pixel of a caret, which keeps to the grapheme before it.
func (l *line) caretAt(at int) int {
	switch all := l.graphemes(); {
	case len(all) == 0:
		return 0
	case at == 0:
		return all[0].from
	default:
		return all[min(l.holding(at-1), len(all)-1)].to
	}
}

// stop is somewhere that a caret can be.
type stop struct{ at, x int }

func (l *line) stops(yield func(stop) bool) {
	more := yield(stop{0, l.caretAt(0)})
	for _, g := range l.graphemes() {
		more = more && yield(stop{g.end, g.to})
	}
}

// nearest returns the place of the caret for a click.
func (l *line) nearest(x int) int {
	best, least := 0, -1
	for s := range l.stops {
		if away := max(s.x-x, x-s.x); least < 0 || away <= least {
			best, least = s.at, away
		}
	}
	return best
}

// beside returns the caret's next place to the right or the left, as it is seen.
func (l *line) beside(at int, right bool) int {
	order := func(a, b stop) int {
		if !right {
			a, b = b, a
		}
		if l.backward {
			a.at, b.at = b.at, a.at
		}
		return cmp.Or(a.x-b.x, a.at-b.at)
	}
	here := stop{at, l.caretAt(at)}
	best := here
	for s := range l.stops {
		if order(s, here) > 0 && (best == here || order(s, best) < 0) {
			best = s
		}
	}
	return best.at
}

// step returns the place that is a grapheme or a word later in the text, or earlier.
func (l *line) step(at int, later, word bool) int {
	all, i, by := l.graphemes(), l.holding(at), 1
	if !later {
		i, by = i-1, -1
	}
	for begun := false; i >= 0 && i < len(all); i += by {
		r, _ := utf8.DecodeRuneInString(l.text[all[i].start:])
		inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_'
		if begun && !inWord {
			break
		}
		if begun, at = inWord, all[i].start; later {
			at = all[i].end
		}
		if !word {
			break
		}
	}
	return at
}
