package overlay

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"
)

// paragraph is the memory for Unicode's bidirectional algorithm, UAX #9, whose rules the comments
// name. The libraries give only each run's direction, which is too little to put the runs in order,
// and their time grows with the square of a line's length.
type paragraph struct {
	runes []rune
	// given are the runes' own classes, and classes what the rules have made of those.
	given, classes []bidi.Class
	// embedding has the explicit levels, and levels the resolved ones.
	embedding, levels []uint8
	// closers has the end of the isolate that each rune opens: the index of its PDI, or the length.
	closers []int
	// base is the line's own level.
	base uint8
}

const deepestLevel = 125

func opensIsolate(c bidi.Class) bool { return c == bidi.LRI || c == bidi.RLI || c == bidi.FSI }

// isRemoved reports whether the rules after X9 pass over a class.
func isRemoved(c bidi.Class) bool {
	return c == bidi.BN || c == bidi.PDF || c == bidi.LRE || c == bidi.RLE || c == bidi.LRO || c == bidi.RLO
}

func directionOf(level uint8) bidi.Class { return [2]bidi.Class{bidi.L, bidi.R}[level%2] }

// resolve sets the levels and the base, for runes that have no tab or paragraph separator.
func (p *paragraph) resolve(runes []rune) {
	p.runes, p.base, p.levels = runes, 0, append(p.levels[:0], make([]uint8, len(runes))...)
	if !slices.ContainsFunc(runes, func(r rune) bool { return r >= firstRightToLeft }) {
		return
	}
	p.classify()
	p.base = p.firstStrong(0, len(runes))
	p.embed()
	for _, s := range p.sequences() {
		s.resolve()
	}
	// What was removed goes with the rune before it, and by L1 blanks at the end go with the line.
	last := p.base
	for i, c := range p.given {
		if isRemoved(c) {
			p.levels[i] = last
		}
		last = p.levels[i]
	}
	for i, c := range slices.Backward(p.given) {
		if c != bidi.WS && c != bidi.PDI && !opensIsolate(c) && !isRemoved(c) {
			break
		}
		p.levels[i] = p.base
	}
}

func (p *paragraph) classify() {
	p.given, p.closers = p.given[:0], p.closers[:0]
	var open []int
	for i, r := range p.runes {
		properties, _ := bidi.LookupRune(r)
		c := properties.Class()
		if p.given, p.closers = append(p.given, c), append(p.closers, len(p.runes)); opensIsolate(c) {
			open = append(open, i)
		} else if last := len(open) - 1; c == bidi.PDI && last >= 0 {
			p.closers[open[last]], open = i, open[:last]
		}
	}
	p.classes = append(p.classes[:0], p.given...)
}

// firstStrong returns 1 if the first letter of some runes, outside their isolates, runs right to left (P2, P3).
func (p *paragraph) firstStrong(start, end int) uint8 {
	for i := start; i < end && p.given[i] != bidi.L; i++ {
		if c := p.given[i]; c == bidi.R || c == bidi.AL {
			return 1
		} else if opensIsolate(c) {
			i = p.closers[i]
		}
	}
	return 0
}

// scope is an embedding, an override or an isolate that is open.
type scope struct {
	level              uint8
	overrides, isolate bool
}

// scopes has those that are open, and counts those that were too deep to be.
type scopes struct {
	open                                     []scope
	isolates, excessIsolates, excessEmbedded int
}

func (s *scopes) top() scope { return s.open[len(s.open)-1] }

func (s *scopes) push(next scope, backward bool) {
	if next.level = (s.top().level + 2) &^ 1; backward {
		next.level = (s.top().level + 1) | 1
	}
	switch {
	case next.level <= deepestLevel && s.excessIsolates+s.excessEmbedded == 0:
		if s.open = append(s.open, next); next.isolate {
			s.isolates++
		}
	case next.isolate:
		s.excessIsolates++
	case s.excessIsolates == 0:
		s.excessEmbedded++
	}
}

// pop closes an isolate, or else an embedding or an override.
func (s *scopes) pop(isolate bool) {
	switch {
	case s.excessIsolates > 0:
		if isolate {
			s.excessIsolates--
		}
	case isolate && s.isolates > 0:
		for !s.top().isolate {
			s.open = s.open[:len(s.open)-1]
		}
		s.open, s.isolates, s.excessEmbedded = s.open[:len(s.open)-1], s.isolates-1, 0
	case isolate:
	case s.excessEmbedded > 0:
		s.excessEmbedded--
	case len(s.open) > 1 && !s.top().isolate:
		s.open = s.open[:len(s.open)-1]
	}
}

// embed follows the formatting characters (X1 to X8).
func (p *paragraph) embed() {
	s := scopes{open: []scope{{level: p.base}}}
	p.embedding = p.embedding[:0]
	for i, c := range p.given {
		if c == bidi.PDI || c == bidi.PDF {
			s.pop(c == bidi.PDI)
		}
		if p.embedding = append(p.embedding, s.top().level); s.top().overrides {
			p.classes[i] = directionOf(s.top().level)
		}
		if opensIsolate(c) {
			s.push(scope{isolate: true}, c == bidi.RLI || c == bidi.FSI && p.firstStrong(i+1, p.closers[i]) == 1)
		} else if isRemoved(c) && c != bidi.BN && c != bidi.PDF {
			s.push(scope{overrides: c == bidi.LRO || c == bidi.RLO}, c == bidi.RLE || c == bidi.RLO)
		}
	}
}

// sequences divides the runes into runs of one level, and joins those on either side of an isolate (X9, X10).
func (p *paragraph) sequences() (all []*sequence) {
	var current *sequence
	// waiting has the sequence that each PDI continues.
	waiting, before := map[int]*sequence{}, p.base
	for i, c := range p.given {
		if isRemoved(c) {
			continue
		}
		level := p.embedding[i]
		if current == nil || level != before {
			if current != nil {
				current.pause(level, waiting)
			}
			if current = waiting[i]; current == nil {
				current = &sequence{paragraph: p, level: level, start: directionOf(max(level, before))}
				all = append(all, current)
			}
		}
		current.at, current.types = append(current.at, i), append(current.types, p.classes[i])
		current.end, before = directionOf(max(level, p.base)), level
	}
	return all
}

// pause ends a run of the sequence, before a rune of another level.
func (s *sequence) pause(next uint8, waiting map[int]*sequence) {
	if last := s.at[len(s.at)-1]; opensIsolate(s.given[last]) {
		waiting[s.closers[last]] = s
	} else {
		s.end = directionOf(max(s.level, next))
	}
}

// otherBracket returns the partner of a bracket, and any other rune as it is.
func otherBracket(r rune) rune {
	other, _ := utf8.DecodeRuneInString(bidi.ReverseString(string(r)))
	return other
}
