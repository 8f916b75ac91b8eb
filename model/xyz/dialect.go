package xyz

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/model/internal/stream"
)

// dialect is how a file writes its rows. A blank as the separator stands for any run of blanks and tabs.
type dialect struct {
	separator, decimal byte
	// whole says that no number with a mark has been seen, so that one cannot be taken to part thousands.
	whole bool
}

func (d dialect) skipBlanks(line []byte, at int) int {
	for {
		switch c := line[at]; {
		case c <= ' ' && c != '\n' && (c != '\t' || d.separator != '\t'):
			at++
		case isNoBreakSpace(line, at):
			at += 2
		default:
			return at
		}
	}
}

// isNoBreakSpace finds those that come with a table that is pasted from a page.
func isNoBreakSpace(line []byte, at int) bool { return line[at] == 0xc2 && line[at+1] == 0xa0 }

// after returns where the next field starts, or the line's length if none does. It fails
// unless a field ends here.
func (d dialect) after(line []byte, end int) (next int, ok bool) {
	switch next = d.skipBlanks(line, end); {
	case line[next] == '\n':
		return len(line), true
	case d.separator == ' ':
		return next, next > end
	}
	return next + 1, line[next] == d.separator
}

// cut returns the field that starts at a place in a line, without its quotes, and where the next starts.
func (d dialect) cut(line []byte, at int) (field []byte, next int) {
	at = d.skipBlanks(line, at)
	end := at
	for quoted := line[at] == '"'; line[end] != '\n'; end++ {
		c := line[end]
		if c == '"' && end > at && line[at] == '"' {
			quoted = !quoted
		} else if !quoted && (c == d.separator || d.separator == ' ' && (c <= ' ' || isNoBreakSpace(line, end))) {
			break
		}
	}
	next, _ = d.after(line, end)
	return bytes.Trim(line[at:end], "\"' \t\r\u00a0\x1a"), next
}

func (d dialect) split(line []byte) (fields [][]byte) {
	for at := 0; at < len(line) && len(fields) <= maxColumns; {
		var field []byte
		field, at = d.cut(line, at)
		fields = append(fields, field)
	}
	return fields
}

var (
	// grouped matches a number with marks between its thousands, by its decimal mark.
	grouped = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,' \x{a0}\x{202f}’]\d{3})+(\.\d*)?$`),
		',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.' \x{a0}\x{202f}’]\d{3})+(,\d*)?$`),
	}
	missing = []string{"", "na", "n/a", "#n/a", "null", "none"}
)

// number gives NaN for a cell that has been left empty.
func (d dialect) number(field []byte) (v float64, ok bool) {
	if d.decimal == '.' {
		if v, ok := stream.ParseFloat(field); ok {
			return v, true
		}
	}
	word := strings.ReplaceAll(string(field), "\u2212", "-")
	switch {
	case slices.Contains(missing, strings.ToLower(word)):
		return math.NaN(), true
	case strings.Trim(word, "0123456789+-,") != "" || d.decimal == '.':
		if !d.whole && grouped[d.decimal].MatchString(word) {
			word = strings.Map(d.keepDigits, word)
		} else if d.decimal == ',' && strings.Contains(word, ".") {
			return 0, false
		}
	}
	return stream.ParseFloat([]byte(strings.Replace(word, string(d.decimal), ".", 1)))
}

func (d dialect) keepDigits(r rune) rune {
	if r == '-' || r == rune(d.decimal) || '0' <= r && r <= '9' {
		return r
	}
	return -1
}

// numbers returns how many of some fields are numbers, and not just empty.
func (d dialect) numbers(fields [][]byte) (count int) {
	for _, field := range fields {
		if d.isNumber(field) {
			count++
		}
	}
	return count
}

func (d dialect) isNumber(field []byte) bool {
	_, ok := d.number(field)
	return ok && len(field) > 0
}

// dialectOf returns the one that best reads some lines. In a tie, such as over
// 1,234, a mark is the decimal one rather than one between thousands.
func dialectOf(lines [][]byte) (best dialect, found bool) {
	most := []int{0, 0, 0}
	for _, separator := range []byte("\t;,| ") {
		var rows [][][]byte
		for _, line := range lines {
			if fields := (dialect{separator: separator}).split(line); len(fields) >= 3 {
				rows = append(rows, fields)
			}
		}
		for _, decimal := range []byte(".,") {
			d := dialect{separator: separator, decimal: decimal, whole: !slices.ContainsFunc(rows, hasMark)}
			if score := d.score(rows); slices.Compare(score, most) > 0 {
				best, most = d, score
			}
		}
	}
	return best, most[0] > 0
}

func hasMark(fields [][]byte) bool {
	return slices.ContainsFunc(fields, func(field []byte) bool { return bytes.ContainsAny(field, ".,'’ \u00a0\u202f") })
}

// score counts, in order of weight, the rows that are points of one width, how few of their fields
// are words, and the decimal marks.
func (d dialect) score(rows [][][]byte) []int {
	widths, points, words, marks := map[int]int{}, 0, 0, 0
	for _, fields := range rows {
		if d.numbers(fields) < 3 {
			continue
		}
		widths[len(fields)]++
		points = max(points, widths[len(fields)])
		for _, field := range fields {
			if _, ok := d.number(field); !ok {
				words++
			} else if bytes.IndexByte(field, d.decimal) >= 0 {
				marks++
			}
		}
	}
	return []int{points, -words, marks}
}
