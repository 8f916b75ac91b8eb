package xyz

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// role is what a column means.
type role uint8

const (
	unread role = iota
	x
	y
	z
	red
	green
	blue
	intensity
	class
	// hexColor is all three channels, as #rrggbb.
	hexColor
	// packedColor is those as one whole number.
	packedColor
	roleCount
)

// names are what headers call each role, the surest first, in lower case and without units or punctuation.
var names = [roleCount][]string{
	x:           {"x", "points0", "easting", "eastings", "east", "e", "longitude", "lon", "long", "lng", "rechtswert"},
	y:           {"y", "points1", "northing", "northings", "north", "n", "latitude", "lat", "hochwert"},
	z:           {"z", "points2", "elevation", "elev", "height", "altitude", "alt", "h", "level", "höhe"},
	red:         {"red", "r", "rf", "rgb0", "rgba0"},
	green:       {"green", "g", "gf", "rgb1", "rgba1"},
	blue:        {"blue", "b", "bf", "rgb2", "rgba2"},
	intensity:   {"intensity", "i", "reflectance", "reflectivity", "amplitude"},
	class:       {"classification", "class"},
	hexColor:    {"color", "colour", "rgb", "hex"},
	packedColor: {"rgb", "rgba"},
}

var (
	units     = regexp.MustCompile(`\s*(\([^()]*\)|\[[^\[\]]*\])`)
	affixes   = regexp.MustCompile(`^(scalar|position|pos|point|coordinate|coord|colou?r|diffuse)[-_. ]?\b|^(scalar|position|pos|point|coord|colou?r|diffuse)_|[-_. /](m|mm|cm|km|ft|deg|dd)$|[-_. ]?(coordinate|coord|position|pos)$`)
	hexDigits = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
)

func plainName(field []byte) string {
	name := strings.ToLower(string(field))
	if bare := affixes.ReplaceAllString(name, ""); bare != "" {
		name = bare
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_.: \u00a0\ufeff", r) {
			return -1
		}
		return r
	}, name)
}

// namesIn splits a line that may be a header. One in a comment need not have the rows' separator.
func (t *table) namesIn(line []byte) (found []string, comment bool) {
	bare := bytes.TrimLeft(line, "#%/ ")
	d, comment := t.dialect, isComment(bytes.TrimSpace(line))
	if d.separator == ' ' || bytes.IndexByte(bare, d.separator) < 0 {
		d.separator = ' '
		bare = bytes.Map(func(r rune) rune {
			if r == ',' || r == ';' {
				return ' '
			}
			return r
		}, bare)
	}
	for _, field := range d.split(units.ReplaceAll(bare, nil)) {
		found = append(found, plainName(field))
	}
	return found, comment
}

// find returns the column that has a role's surest name, or -1.
func (r role) find(header []string) int {
	for _, name := range names[r] {
		if i := slices.Index(header, name); i >= 0 {
			return i
		}
	}
	return -1
}

// readHeader takes the roles from the last line above the first point that names x and y, if one does.
// Width counts the columns up to the last that holds numbers.
func (t *table) readHeader(lines [][]byte, columns []column, width int) (named bool, err error) {
	lines, first := lines[:len(lines)-1], bytes.TrimSpace(lines[len(lines)-1])
	for i, line := range slices.Backward(lines) {
		header, comment := t.namesIn(line)
		if x.find(header) < 0 || y.find(header) < 0 {
			continue
		}
		lost := false
		if t.separator <= ' ' && len(header) > len(columns) && header[len(header)-1] != "" {
			header, lost = align(header, len(columns))
		} else if len(header) == len(columns)-1 && first[0] == '"' && !slices.Contains(header, "") { // R leaves its row names unnamed.
			header = slices.Insert(header, 0, "")
		}
		if t.header = bytes.Clone(line); len(header) >= width && fits(header, columns, comment) {
			if lost {
				t.warnings = append(t.warnings, "its header has blanks within names, so some columns cannot be told, and are not read")
			}
			return true, t.name(header, columns, i+1)
		}
		if !comment && len(header) < width {
			return false, fmt.Errorf("line %d names %d columns, and the points have %d; name them all, and if commas mark decimals, part the columns with semicolons", i+1, len(header), width)
		}
		if comment {
			t.header = nil
		}
	}
	for _, line := range slices.Backward(lines) {
		fields := t.split(line)
		full := len(fields) == len(columns) && len(fields[1]) > 0
		if t.header == nil && full && t.numbers(fields) == 0 && !isComment(bytes.TrimSpace(line)) {
			t.header = bytes.Clone(line)
		}
	}
	return false, nil
}

func isKnown(name string) bool {
	return slices.Contains([]string{"nx", "ny", "nz"}, name) || slices.ContainsFunc(names[:], func(some []string) bool { return slices.Contains(some, name) })
}

// align fits to the columns a header whose names have blanks in them. Only the known names at each end keep
// their places. Lost says that there were others.
func align(header []string, columns int) (aligned []string, lost bool) {
	left, right := 0, len(header)
	for left < min(right, columns) && isKnown(header[left]) {
		left++
	}
	for right > left && left+len(header)-right < columns && isKnown(header[right-1]) {
		right--
	}
	aligned = slices.Concat(header[:left], make([]string, columns-left-len(header)+right), header[right:])
	return aligned, slices.ContainsFunc(header[left:right], isKnown)
}

// fits tells a header from a sentence that happens to speak of x and y.
func fits(header []string, columns []column, comment bool) bool {
	for _, r := range []role{x, y, z} {
		if i := r.find(header); i >= len(columns) || i < 0 && (comment || r != z) || i >= 0 && !columns[i].isNumeric() {
			return false
		}
	}
	return true
}

func (r role) suits(c *column) bool {
	switch r {
	case hexColor:
		return hexDigits.Match(c.last)
	case packedColor:
		return c.isNumeric() && all(c.numbers, isWhole)
	}
	return c.isNumeric() || c.words == 0 // It may be filled further down.
}

func (t *table) name(header []string, columns []column, line int) error {
	for r := x; r < roleCount; r++ {
		i := r.find(header)
		if i < 0 || i >= len(columns) {
			continue
		}
		if r.suits(&columns[i]) {
			t.roles[i] = r
		}
	}
	if !slices.Contains(t.roles, red) || !slices.Contains(t.roles, green) || !slices.Contains(t.roles, blue) {
		for i, r := range t.roles {
			if red <= r && r <= blue {
				t.roles[i] = unread
			}
		}
	}
	t.degrees = strings.HasPrefix(header[x.find(header)], "l")
	if slices.Contains(t.roles, z) {
		return nil
	}
	for i := max(x.find(header), y.find(header)) + 1; i < min(len(columns), len(header)); i++ {
		if t.roles[i] == unread && columns[i].isNumeric() {
			t.roles[i] = z
			t.warnings = append(t.warnings, fmt.Sprintf("no column is named z, so column %d, %.40q, is taken for that", i+1, header[i]))
			return nil
		}
	}
	return fmt.Errorf("line %d names no column z, height or elevation", line)
}
