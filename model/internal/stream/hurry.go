package stream

// Hurry matches the usual spelling of several lines, in fewer steps than a Scanner
// needs for any spelling. It is a value, so that it stays in registers. After a
// mismatch, every method passes that on.
type Hurry struct {
	// rest is nil after a mismatch.
	rest []byte
}

// Hurry starts where the scanner is.
func (s *Scanner) Hurry() Hurry { return Hurry{s.text[s.at:]} }

// CatchUp moves to where h is, this many line feeds on, if all has matched up to
// the end of a word.
func (s *Scanner) CatchUp(h Hurry, lineFeeds int) bool {
	matched := len(h.rest) > 0 && h.rest[0] <= ' '
	if matched {
		s.at, s.Line = len(s.text)-len(h.rest), s.Line+lineFeeds
	}
	return matched
}

// Phrase matches exactly.
func (h Hurry) Phrase(phrase string) Hurry {
	if len(h.rest) > len(phrase) && string(h.rest[:len(phrase)]) == phrase {
		return Hurry{h.rest[len(phrase):]}
	}
	return Hurry{}
}

// Break matches the end of a line, and the next line's indent.
func (h Hurry) Break() Hurry {
	rest := h.rest
	if len(rest) > 0 && rest[0] == '\r' {
		rest = rest[1:]
	}
	if len(rest) > 0 && rest[0] == '\n' {
		for i := 1; i < len(rest); i++ {
			if rest[i] != ' ' && rest[i] != '\t' {
				return Hurry{rest[i:]}
			}
		}
	}
	return Hurry{}
}

// Floats matches a space and a plain number for each of values.
func (h Hurry) Floats(values []float64) Hurry {
	at, ok := 0, len(h.rest) > 0
	for i := range values {
		if !ok || h.rest[at] != ' ' {
			return Hurry{}
		}
		values[i], at, ok = Decimal(h.rest, at+1, '.')
		ok = ok && h.rest[at] <= ' '
	}
	if !ok {
		return Hurry{}
	}
	return Hurry{h.rest[at:]}
}

// Numerals matches any run of what numbers are written with, and of spaces.
func (h Hurry) Numerals() Hurry {
	for i, c := range h.rest {
		if (c < '+' || c > '9') && c != ' ' && c|' ' != 'e' {
			return Hurry{h.rest[i:]}
		}
	}
	return Hurry{}
}
