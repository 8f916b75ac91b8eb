package wgsl

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// extent is the size and the alignment of a type, in bytes.
type extent struct {
	size, align int
	// unsure says that it may be larger, since it has an attribute or a length that must be worked out.
	unsure bool
}

// These keep products from overflowing, and the stack.
const largestSize, maxStructs = 1 << 31, 1000

var numeric = regexp.MustCompile(`^(?:vec([234])|mat([234])x([234]))[fiu]?$`)

// sizer measures the types of buffers.
type sizer struct {
	structs, aliases map[string][]token
	// constants are those that are plain whole numbers.
	constants map[string]string
	known     map[string]extent
}

// measure returns the least that a type takes.
func (s *sizer) measure(typ []token) extent {
	word := extent{size: 4, align: 4}
	if len(typ) == 0 {
		return word
	}
	if m := numeric.FindStringSubmatch(typ[0].text); m != nil {
		rows, _ := strconv.Atoi(m[1] + m[3])
		e := extent{size: 4 * rows, align: roundUp(4*rows, 8)}
		if columns, _ := strconv.Atoi(m[2]); columns > 0 {
			e.size = columns * e.align
		}
		return e
	}
	if typ[0].text == "array" && len(typ) > 3 {
		return s.measureArray(cutAtCommas(typ[2 : len(typ)-1]))
	}
	name := typ[0].text
	if e, ok := s.known[name]; ok {
		return e
	}
	if word.unsure = len(s.known) > maxStructs; word.unsure {
		return word
	}
	// This ends a type that holds itself, which the compiler will refuse.
	s.known[name] = word
	if alias, ok := s.aliases[name]; ok {
		s.known[name] = s.measure(alias)
	} else if members, ok := s.structs[name]; ok {
		s.known[name] = s.measureStruct(members)
	}
	return s.known[name]
}

// measureArray takes the type of an item, and perhaps the length.
func (s *sizer) measureArray(parts [][]token) extent {
	e, count := s.measure(parts[0]), 1
	if len(parts) > 1 {
		n, err := s.number(join(parts[1]))
		count, e.unsure = max(int(n), 1), e.unsure || err != nil
	}
	e.size = min(count*roundUp(e.size, e.align), largestSize)
	return e
}

// number reads a whole number, or the name of a constant that is one.
func (s *sizer) number(text string) (int64, error) {
	return strconv.ParseInt(strings.TrimRight(cmp.Or(s.constants[text], text), "iu"), 0, 32)
}

func (s *sizer) measureStruct(members []token) extent {
	whole := extent{align: 4, unsure: index(members, "@") >= 0}
	for _, member := range cutAtCommas(members) {
		e := s.measure(member[index(member, ":")+1:])
		whole = extent{min(roundUp(whole.size, e.align)+e.size, largestSize), max(whole.align, e.align), whole.unsure || e.unsure}
	}
	whole.size = roundUp(max(whole.size, 4), whole.align)
	return whole
}

// cutAtCommas splits a list, but not the lists nested in it. There is at least one part.
func cutAtCommas(tokens []token) (parts [][]token) {
	start, depth := 0, 0
	for i, t := range tokens {
		switch {
		case t.text == "<" || t.text == "(":
			depth++
		case t.text == ">" || t.text == ")":
			depth--
		case t.text == "," && depth == 0:
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	if start < len(tokens) || parts == nil {
		parts = append(parts, tokens[start:])
	}
	return parts
}

// Field is one value of a uniform.
type Field struct {
	Name string
	// Type is f32, i32, u32, vec2f, vec3f, vec4f or mat4x4f.
	Type   string
	Line   int
	Offset int
}

// fieldTypes are those that a parameter can fill.
var fieldTypes = []string{"f32", "i32", "u32", "vec2f", "vec3f", "vec4f", "mat4x4f"}

// layOut finds a uniform's fields and its size.
func (s *sizer) layOut(v *Variable) error {
	members := [][]token{append([]token{{text: v.Name, line: v.Line}, {text: ":"}}, v.typ...)}
	if body, isStruct := s.structs[v.Type]; isStruct {
		members = cutAtCommas(body)
	}
	end := 0
	for _, member := range members {
		if len(member) < 3 || member[1].text != ":" {
			return faultAt(v.Line, "each field of %s needs a name, a colon and a type, with no attribute", v.Type)
		}
		name, written := member[0], join(member[2:])
		typ := strings.Replace(written, "<f32>", "f", 1)
		if !slices.Contains(fieldTypes, typ) {
			return faultAt(name.line, "%s is a %s, which no parameter fills; use f32, i32, u32, vec2f, vec3f, vec4f or mat4x4f, or a storage buffer", name.text, written)
		}
		e := s.measure(member[2:])
		offset := roundUp(end, e.align)
		v.Fields, end = append(v.Fields, Field{name.text, typ, name.line, offset}), offset+e.size
	}
	v.Size = roundUp(end, 16)
	return nil
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
