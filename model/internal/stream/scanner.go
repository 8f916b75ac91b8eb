package stream

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Scanner reads the words of a block of lines. Blanks and control characters part
// words, a word that starts with # starts a comment, and a backslash at the end of
// a line joins the next to it.
type Scanner struct {
	// Line is the number of the current line.
	Line int

	text    []byte
	at      int
	started bool
}

// Scan returns a scanner that is before the first line of a block from Reader.Lines.
func Scan(b *Block) *Scanner { return &Scanner{Line: b.First, text: b.Data} }

// NextLine moves to the next line that has a word, if there is one.
func (s *Scanner) NextLine() bool {
	for ; ; s.started = true {
		if s.started {
			if s.text[s.at] != '\n' {
				s.at += bytes.IndexByte(s.text[s.at:], '\n')
			}
			s.at, s.Line = s.at+1, s.Line+1
		}
		if s.at == len(s.text) {
			s.started = false
			return false
		}
		if s.More() {
			s.started = true
			return true
		}
	}
}

// More moves to the line's next word, if there is one.
// Lower-case letters are above every byte with a meaning of its own.
func (s *Scanner) More() bool { return s.text[s.at] > '\\' || s.skipBlanks() }

func (s *Scanner) skipBlanks() bool {
	for text, at := s.text, s.at; ; at++ {
		c := text[at]
		if c == ' ' {
			continue
		}
		switch s.at = at; {
		case c == '\n' || c == '#':
			return false
		case c == '\\' && s.join():
			at = s.at
		case c > ' ':
			return true
		}
	}
}

// join moves from a backslash to the line feed after it, if it ends its line.
func (s *Scanner) join() bool {
	after := bytes.TrimLeft(s.text[s.at+1:], " \t\r")
	if len(after) < 2 || after[0] != '\n' {
		return false
	}
	s.at, s.Line = len(s.text)-len(after), s.Line+1
	return true
}

// OnLastLine reports whether no line follows in the block.
func (s *Scanner) OnLastLine() bool {
	return s.at+bytes.IndexByte(s.text[s.at:], '\n') == len(s.text)-1
}

// Word returns the next word, which is empty at the end of the line.
func (s *Scanner) Word() []byte {
	if !s.More() {
		return nil
	}
	rest := s.text[s.at:]
	for n, c := range rest {
		if c <= ' ' {
			s.at += n
			return rest[:n]
		}
	}
	panic("stream: a block of lines must end in a line feed")
}

// Keyword is like Word, but puts ASCII letters in lower case, in the block itself.
func (s *Scanner) Keyword() []byte {
	word := s.Word()
	for i, c := range word {
		if c-'A' <= 'Z'-'A' {
			word[i] = c + ('a' - 'A')
		} else if c == noBreakSpace[0] && bytes.HasPrefix(word[i:], []byte(noBreakSpace)) {
			// The line was pasted from a page, and would be passed over as an unknown statement.
			s.at -= len(word)
			line := s.text[s.at:][:bytes.IndexByte(s.text[s.at:], '\n')]
			plain := bytes.ReplaceAll(line, []byte(noBreakSpace), []byte(" "))
			copy(line, append(plain, bytes.Repeat([]byte(" "), len(line)-len(plain))...))
			return s.Keyword()
		}
	}
	return word
}

const noBreakSpace = "\u00a0"

// Rest returns what is left of the line, trimmed. A # is kept, since names have them.
func (s *Scanner) Rest() string {
	s.More()
	start := s.at
	s.at += bytes.IndexByte(s.text[start:], '\n')
	return string(bytes.TrimFunc(s.text[start:s.at], func(r rune) bool { return r <= ' ' }))
}

// Skip passes over the next byte, if it is c.
func (s *Scanner) Skip(c byte) bool {
	found := s.text[s.at] == c
	if found {
		s.at++
	}
	return found
}

// Errorf returns an error that names the current line.
func (s *Scanner) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", s.Line, fmt.Errorf(format, args...))
}

// Int reads a whole number, which may be written as 2.0, up to a break.
func (s *Scanner) Int() (int32, error) {
	const maxDigits = 9
	start := s.at
	negative := s.Skip('-')
	n, end := digits(s.text, s.at, 0)
	count := end - s.at
	if s.at = end; 0 < count && count <= maxDigits && s.AtBreak() {
		if negative {
			return -int32(n), nil
		}
		return int32(n), nil
	}
	for !s.AtBreak() {
		s.at++
	}
	word := s.text[start:s.at]
	if v, err := strconv.ParseFloat(string(word), 64); err == nil && v == math.Trunc(v) && math.Abs(v) <= math.MaxInt32 {
		return int32(v), nil
	}
	return 0, s.Errorf("%.32q is not a whole number that fits 32 bits", word)
}

// AtBreak reports whether the next byte is a blank, a slash, a backslash or a #.
func (s *Scanner) AtBreak() bool {
	c := s.text[s.at]
	return c <= ' ' || c == '/' || c == '\\' || c == '#'
}

// Float reads the next word as a number, which need not be finite.
func (s *Scanner) Float() (float64, error) {
	if !s.More() {
		return 0, s.Errorf("a number is missing; the file may be truncated")
	}
	if v, end, ok := Decimal(s.text, s.at, '.'); ok && s.text[end] <= ' ' {
		s.at = end
		return v, nil
	}
	word := s.Word()
	// Where only a number can stand, any library's spelling will do, such as NaNQ.
	if v, ok := ParseFloat(word); ok || strings.HasPrefix(unsigned(word), "nan") {
		return v, nil
	}
	if bytes.ContainsRune(word, ',') {
		return 0, s.Errorf("%.32q is not a number: decimals take a point, and blanks part numbers", word)
	}
	return 0, s.Errorf("%.32q is not a number", word)
}

// ParseFloat reads a number, which need not be finite. If it fails, v is NaN.
func ParseFloat(word []byte) (v float64, ok bool) {
	v, err := strconv.ParseFloat(string(word), 64)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return v, true
	}
	// C libraries print what is not finite as -nan, -nan(ind), 1.#QNAN, -1.#IND and the like.
	bare := unsigned(word)
	return math.NaN(), bare == "nan" || strings.HasPrefix(bare, "nan(") || strings.HasPrefix(bare, "1.#")
}

func unsigned(word []byte) string { return strings.TrimLeft(strings.ToLower(string(word)), "+-") }

// Floats fills values from the line, of which the first few are required, and
// returns how many it found.
func (s *Scanner) Floats(values []float64, required int) (n int, err error) {
	for ; n < len(values) && (n < required || s.More()); n++ {
		if values[n], err = s.Float(); err != nil {
			return n, err
		}
	}
	return n, nil
}

// Decimal reads a number whose digits and power of ten are both exact in a float64, so that one
// operation rounds it correctly. Files hold little else. The text must end in a line feed.
func Decimal(text []byte, at int, mark byte) (v float64, end int, ok bool) {
	const maxDigits, maxPower = 15, 22
	negative := text[at] == '-'
	if negative {
		at++
	}
	mantissa, end := digits(text, at, 0)
	count, power := end-at, 0
	if text[end] == mark {
		at = end + 1
		mantissa, end = digits(text, at, mantissa)
		count, power = count+end-at, at-end
	}
	if text[end]|' ' == 'e' {
		var shift int
		shift, end = exponent(text, end)
		power += shift
	}
	if count == 0 || count > maxDigits || power < -maxPower || power > maxPower {
		return 0, 0, false
	}
	if v = float64(mantissa); power < 0 {
		v /= math.Pow10(-power)
	} else {
		v *= math.Pow10(power)
	}
	if negative {
		v = -v
	}
	return v, end, true
}

// exponent reads from an e, and stays there unless a few digits follow.
func exponent(text []byte, at int) (power, end int) {
	start := at + 1
	if text[start] == '-' || text[start] == '+' {
		start++
	}
	n, end := digits(text, start, 0)
	switch {
	case end == start || end > start+3:
		return 0, at
	case text[at+1] == '-':
		return -int(n), end
	}
	return int(n), end
}

// digits appends the decimal digits at a place to n.
func digits(text []byte, at int, n uint64) (_ uint64, end int) {
	for ; text[at]-'0' <= 9; at++ {
		n = 10*n + uint64(text[at]-'0')
	}
	return n, at
}
