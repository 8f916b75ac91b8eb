package xyz

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

const (
	maxColumns = 1024
	// The dialect is found from fewer lines than the columns, since each is read in ten ways.
	dialectLines, sampleLines = 64, 512
)

var errNoPoints = errors.New("has no points: no line near its start has three numbers, parted by blanks, tabs, commas, semicolons or bars")

// table is what the start of a file says about all its lines.
type table struct {
	dialect
	// first is the number of the first line that is a point, and header is that which names the columns.
	first  int
	header []byte
	// roles has one for each column, up to the last that holds numbers or is read.
	roles []role
	// ragged says that words follow the numbers, and may hold separators of their own.
	ragged bool
	// counted says that a line with one number announces so many points, as in PTS.
	counted bool
	// guessed says that no header named the columns, and degrees that it named a longitude.
	guessed, degrees bool
	// deep says that the points go down so far that no height stands for nodata.
	deep     bool
	warnings []string
}

// column is what a sample of one holds.
type column struct {
	numbers []float64
	// words counts what is neither a number nor empty, and last is the latest of that.
	words int
	last  []byte
	// thousands counts the numbers whose comma could part those, and fractions the others that have one.
	thousands, fractions int
}

func (c *column) add(d dialect, field []byte) {
	v, ok := d.number(field)
	switch {
	case !ok:
		c.words, c.last = c.words+1, field
		return
	case len(field) == 0:
		return
	case bytes.IndexByte(field, ',') < 0:
	case grouped['.'].Match(field):
		c.thousands++
	default:
		c.fractions++
	}
	c.numbers = append(c.numbers, v)
}

func (c *column) isNumeric() bool { return len(c.numbers) > c.words }

func isComment(line []byte) bool {
	return len(line) > 0 && (line[0] == '#' || line[0] == '%' || bytes.HasPrefix(line, []byte("//")))
}

// spread returns up to n lines from all over a block, since a scan's first points may be alike.
func spread(lines [][]byte, n int) (some [][]byte) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line []byte) bool {
		line = bytes.TrimSpace(line)
		return len(line) == 0 || isComment(line)
	})
	for i := 0; i < len(lines); i += len(lines)/n + 1 {
		some = append(some, lines[i])
	}
	return some
}

// newTable takes the first block of a file, and the ending of its name.
func newTable(block []byte, ending string) (*table, error) {
	lines := slices.Collect(bytes.Lines(block))
	d, found := dialectOf(spread(lines, dialectLines))
	if !found || bytes.Count(block, []byte{0}) > len(block)/64 {
		return nil, errNoPoints
	}
	t := &table{dialect: d}
	columns := t.sample(spread(lines, sampleLines))
	if len(columns) > maxColumns {
		return nil, fmt.Errorf("has more columns than the limit of %d", maxColumns)
	}
	var numeric []int
	for i := range columns {
		if columns[i].isNumeric() {
			numeric = append(numeric, i)
		}
	}
	if len(numeric) < 3 {
		return nil, errNoPoints
	}
	width := numeric[len(numeric)-1] + 1
	t.ragged = slices.ContainsFunc(columns[width:], func(c column) bool { return c.words > 0 })
	t.first = t.findFirst(lines, numeric, len(columns))
	if t.first == 0 {
		return nil, errNoPoints
	}
	t.counted = slices.ContainsFunc(lines[:t.first-1], func(line []byte) bool { return t.count(line) >= 0 })
	t.roles = make([]role, len(columns))
	named, err := t.readHeader(lines[:t.first], columns, width)
	if err == nil && !named {
		t.guess(columns, numeric, ending)
	}
	for len(t.roles) > width && t.roles[len(t.roles)-1] == unread {
		t.roles, t.ragged = t.roles[:len(t.roles)-1], t.ragged || named
	}
	if i := slices.Index(t.roles, z); i >= 0 {
		t.deep = !all(columns[i].numbers, func(v float64) bool { return v > lowestGround/2 || slices.Contains(noData, v) })
	}
	if t.decimal == ',' && slices.ContainsFunc(columns, func(c column) bool { return c.thousands > 0 && c.thousands < len(c.numbers) && c.fractions == 0 }) &&
		!slices.ContainsFunc(columns, func(c column) bool { return c.fractions > 0 }) {
		t.warnings = append(t.warnings, "its commas are taken to mark decimals; if they part thousands, take them out")
	}
	return t, err
}

// sample returns the columns of those lines that have their numbers as most do.
func (t *table) sample(lines [][]byte) (columns []column) {
	type shape struct{ numbers, first int }
	rows, usual := map[shape][][][]byte{}, shape{}
	for _, line := range lines {
		fields := t.split(line)
		if s := (shape{t.numbers(fields), slices.IndexFunc(fields, t.isNumber)}); s.numbers >= 3 {
			if rows[s] = append(rows[s], fields); len(rows[s]) >= len(rows[usual]) {
				usual = s
			}
		}
	}
	for _, fields := range rows[usual] {
		columns = append(columns, make([]column, max(len(fields)-len(columns), 0))...)
		for i, field := range fields {
			columns[i].add(t.dialect, field)
		}
	}
	return columns
}

// findFirst returns the number of the first line that is a point, or 0. All above a header is title.
func (t *table) findFirst(lines [][]byte, numeric []int, columns int) (first int) {
	for i, line := range lines {
		fields := t.split(line)
		switch starts := t.startsPoints(line, numeric, columns); {
		case starts && t.numbersColumns(fields, lines[i+1:]):
			t.warnings = append(t.warnings, fmt.Sprintf("line %d is taken to number the columns, and not to be a point", i+1))
		case starts && !slices.ContainsFunc(numeric, func(c int) bool { return c >= len(fields) || !t.isNumber(fields[c]) }):
			return cmp.Or(first, i+1)
		case starts:
			first = cmp.Or(first, i+1)
		case first > 0 && t.numbers(fields) == 0:
			if header, _ := t.namesIn(line); x.find(header) >= 0 && y.find(header) >= 0 {
				first = 0
			}
		}
	}
	return first
}

// startsPoints takes a damaged point for one too, so that it is reported and not passed over as a title.
func (t *table) startsPoints(line []byte, numeric []int, columns int) bool {
	fields, found, words := t.split(line), 0, 0
	for _, i := range numeric {
		switch {
		case i >= len(fields) || len(fields[i]) == 0:
		case t.isNumber(fields[i]):
			found++
		default:
			words++
		}
	}
	titled := len(fields) > numeric[0] && !t.isNumber(fields[numeric[0]]) && found < max(3, len(numeric)-1) &&
		len(fields) != numeric[len(numeric)-1]+1 && len(fields) != columns
	return found >= 2 && words <= 1 && !titled && !isComment(bytes.TrimSpace(line))
}

// numbersColumns reports whether a line is "0,1,2" or ",0,1,2", which pandas writes over columns that have no names.
func (t *table) numbersColumns(fields, below [][]byte) bool {
	indexed := len(fields[0]) == 0
	if indexed {
		fields = fields[1:]
	}
	for i, field := range fields {
		if string(field) != strconv.Itoa(i) {
			return false
		}
	}
	// It never writes a float without its point.
	return t.separator == ',' && len(below) > 0 && (indexed || bytes.Count(below[0], []byte{'.'}) >= 3)
}

// count returns the number of a line that has nothing else, or -1.
func (t *table) count(line []byte) int {
	n, err := strconv.Atoi(string(bytes.Trim(line, "\" \t\r\n,;")))
	if err != nil || n < 0 || n > math.MaxInt32 {
		return -1
	}
	return n
}
