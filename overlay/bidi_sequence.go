package overlay

import (
	"slices"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// sequence is an isolating run sequence: the runes of a paragraph that settle each other's direction.
type sequence struct {
	*paragraph
	// at has the index of each, and types its class so far.
	at    []int
	types []bidi.Class
	level uint8
	// start and end are the directions before it and after it.
	start, end bidi.Class
}

func (s *sequence) resolve() {
	s.findNumbers()
	s.directBrackets()
	// Neutrals between like directions take that one, and others the sequence's (N1, N2).
	s.eachStretch(func(c bidi.Class) bool { return strength(c) == bidi.ON }, func(before, after bidi.Class) bidi.Class {
		if strength(before) == strength(after) {
			return strength(before)
		}
		return directionOf(s.level)
	})
	// I1, I2.
	for i, c := range s.types {
		level := s.level
		if level%2 == 0 && (c == bidi.EN || c == bidi.AN) {
			level += 2
		} else if c != directionOf(level) {
			level++
		}
		s.levels[s.at[i]] = level
	}
}

// strength returns the direction that a class counts as for neutrals, or ON for none.
func strength(c bidi.Class) bidi.Class {
	switch c {
	case bidi.L:
		return bidi.L
	case bidi.R, bidi.EN, bidi.AN:
		return bidi.R
	}
	return bidi.ON
}

// eachStretch gives each stretch of some classes the one that follows from its neighbours.
func (s *sequence) eachStretch(within func(bidi.Class) bool, becomes func(before, after bidi.Class) bidi.Class) {
	before, first := s.start, 0
	for i := range len(s.types) + 1 {
		after := s.end
		if i < len(s.types) {
			if after = s.types[i]; within(after) {
				continue
			}
		}
		for ; first < i; first++ {
			s.types[first] = becomes(before, after)
		}
		before, first = after, i+1
	}
}

// findNumbers settles marks, digits and the signs that belong to those (W1 to W7). Signs that are left count as neutral.
func (s *sequence) findNumbers() {
	s.eachStretch(func(c bidi.Class) bool { return c == bidi.NSM }, func(before, _ bidi.Class) bidi.Class { return before })
	s.convertDigits(bidi.AL, bidi.AN)
	for i, c := range s.types {
		if c == bidi.AL {
			s.types[i] = bidi.R
		} else if i > 0 && i+1 < len(s.types) && s.types[i-1] == s.types[i+1] {
			if beside := s.types[i-1]; beside == bidi.EN && (c == bidi.ES || c == bidi.CS) || beside == bidi.AN && c == bidi.CS {
				s.types[i] = beside
			}
		}
	}
	s.eachStretch(func(c bidi.Class) bool { return c == bidi.ET }, func(before, after bidi.Class) bidi.Class {
		if before == bidi.EN || after == bidi.EN {
			return bidi.EN
		}
		return bidi.ON
	})
	s.convertDigits(bidi.L, bidi.L)
}

// convertDigits changes the class of the European digits whose last letter was of some class.
func (s *sequence) convertDigits(after, to bidi.Class) {
	letter := s.start
	for i, c := range s.types {
		if c == bidi.L || c == bidi.R || c == bidi.AL {
			letter = c
		} else if c == bidi.EN && letter == after {
			s.types[i] = to
		}
	}
}

// bracketPairs returns where each opens and closes, in the order of their opening (BD16).
func (s *sequence) bracketPairs() (pairs [][2]int) {
	const deepest = 63
	same := func(a, b rune) bool { return norm.NFC.String(string(a)) == norm.NFC.String(string(b)) }
	var open []int
	for i, at := range s.at {
		properties, _ := bidi.LookupRune(s.runes[at])
		switch {
		case !properties.IsBracket() || s.types[i] != bidi.ON:
		case !properties.IsOpeningBracket():
			opener := otherBracket(s.runes[at])
			for depth, j := range slices.Backward(open) {
				if same(s.runes[s.at[j]], opener) {
					pairs, open = append(pairs, [2]int{j, i}), open[:depth]
					break
				}
			}
		case len(open) == deepest:
			return nil
		default:
			open = append(open, i)
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return a[0] - b[0] })
	return pairs
}

// directBrackets gives both of a pair one direction, by what they hold and what comes before them (N0).
func (s *sequence) directBrackets() {
	own, before, read := directionOf(s.level), s.start, 0
	for _, pair := range s.bracketPairs() {
		for ; read < pair[0]; read++ {
			if direction := strength(s.types[read]); direction != bidi.ON {
				before = direction
			}
		}
		inside := s.types[pair[0]:pair[1]]
		if slices.ContainsFunc(inside, func(c bidi.Class) bool { return strength(c) == own }) {
			s.direct(pair, own)
		} else if slices.ContainsFunc(inside, func(c bidi.Class) bool { return strength(c) != bidi.ON }) {
			s.direct(pair, before)
		}
	}
}

// direct sets the class of two brackets, and of the marks on them.
func (s *sequence) direct(pair [2]int, to bidi.Class) {
	for _, bracket := range pair {
		for i := bracket; i == bracket || i < len(s.types) && s.given[s.at[i]] == bidi.NSM; i++ {
			s.types[i] = to
		}
	}
}
