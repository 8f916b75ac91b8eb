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
	roleCount
)

// names are what headers call each role, the surest first, in lower case and without units or punctuation.
var names = [roleCount][]string{
	x:         {"x", "points0", "easting", "eastings", "east", "e", "longitude", "lon", "long", "lng"},
	y:         {"y", "points1", "northing", "northings", "north", "n", "latitude", "lat"},
	z:         {"z", "points2", "elevation", "elev", "height", "altitude", "alt", "h", "level"},
	red:       {"red", "r", "rf"},
	green:     {"green", "g", "gf"},
	blue:      {"blue", "b", "bf"},
	intensity: {"intensity", "i", "reflectance", "reflectivity", "amplitude"},
	class:     {"classification", "class"},
	hexColor:  {"color", "colour", "rgb", "hex"},
}

var (
	units     = regexp.MustCompile(`\s*(\([^()]*\)|\[[^\[\]]*\])`)
	affixes   = regexp.MustCompile(`^(scalar|position|pos|point|coordinate|coord|colou?r|diffuse)[-_. ]?\b|^(scalar|position|pos|point|coord|colou?r|diffuse)_|[-_. /](m|mm|cm|km|ft|deg)$|[-_. ]?(coordinate|coord|position|pos)$`)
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

// readHeader takes the roles from the last of some lines that names x and y, if one does. Width
// counts the columns up to the last that holds numbers.
func (t *table) readHeader(lines [][]byte, columns []column, width int) (named bool, err error) {
	for i, line := range slices.Backward(lines) {
		header, comment := t.namesIn(line)
		last := max(x.find(header), y.find(header), z.find(header))
		switch {
		case x.find(header) < 0 || y.find(header) < 0:
		case t.fits(header, columns, width, comment):
			t.header = bytes.Clone(line)
			return true, t.name(header, columns, i+1)
		case !comment && len(header) < width && last < width:
			return false, fmt.Errorf("line %d names %d columns, and the points have %d; name them all, and if commas mark decimals, part the columns with semicolons", i+1, len(header), width)
		}
	}
	for _, line := range slices.Backward(lines) {
		if fields := t.split(line); len(fields) == len(columns) && t.numbers(fields) == 0 && !t.isBlank(line) && !isComment(bytes.TrimSpace(line)) {
			t.header = bytes.Clone(line)
			break
		}
	}
	return false, nil
}

// fits tells a header from a sentence that happens to speak of x and y.
func (t *table) fits(header []string, columns []column, width int, comment bool) bool {
	for _, r := range []role{x, y, z} {
		if i := r.find(header); i >= len(columns) || i < 0 && comment || i >= 0 && !columns[i].isNumeric() {
			return false
		}
	}
	exact := len(header) >= width && len(header) <= len(columns)
	return exact || len(header) >= width && (t.separator != ' ' && !comment || x.find(header) == 0)
}

func (t *table) name(header []string, columns []column, line int) error {
	for r := x; r < roleCount; r++ {
		i := r.find(header)
		if i < 0 || i >= len(columns) {
			continue
		}
		if r == hexColor && hexDigits.Match(columns[i].last) || r != hexColor && columns[i].isNumeric() {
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
