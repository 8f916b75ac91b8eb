package overlay

import (
	"maps"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// longestText is the bytes of one text that are shown.
	longestText = 64 << 10
	// spareFaces may be kept though an update has not used them, and so may lines of spareWeight.
	spareFaces, spareWeight = 64, 1 << 10
	// mostWeight is of more lines than can be drawn.
	mostWeight = 4 * mostQuads
)

// typesetter turns text into lines of glyphs, and keeps those that are in use.
type typesetter struct {
	faces   map[faceKey]*face
	shapers map[*fontFile]*shaper
	lines   map[lineKey]*line
	// weight is that of all the lines, and weightInUse that of this update's.
	update, weight, weightInUse int
	warnings                    warnings

	// These are the memory for laying out one line. Offsets has the first byte of each rune.
	runes     []rune
	offsets   []int
	runs      []run
	placed    []placed
	shaped    []shaped
	paragraph paragraph
}

type faceKey struct {
	font *Font
	em   int
}

type lineKey struct {
	face *face
	text string
}

// weight is in proportion to the line's memory.
func (k lineKey) weight() int { return len(k.text) + 8 }

func newTypesetter(w warnings) typesetter {
	return typesetter{faces: map[faceKey]*face{}, shapers: map[*fontFile]*shaper{}, lines: map[lineKey]*line{}, update: 1, warnings: w}
}

func (t *typesetter) face(f *Font, em int) *face {
	key := faceKey{f, min(max(em, 1), largestEm)}
	found := t.faces[key]
	if found == nil {
		found = t.newFace(f, key.em)
		t.faces[key] = found
	}
	found.used = t.update
	return found
}

// line lays out text that has no line breaks, unless that has been done.
func (f *face) line(text string) *line {
	t, key := f.setter, lineKey{f, text}
	l := t.lines[key]
	if l == nil {
		if t.weight > mostWeight {
			t.lines, t.weight, t.weightInUse = map[lineKey]*line{}, 0, 0
		}
		// The text may be a small part of a large one, which the key would keep.
		key.text = strings.Clone(text)
		l = f.layOut(key.text)
		t.lines[key], t.weight = l, t.weight+key.weight()
	}
	if l.used != t.update {
		l.used, t.weightInUse = t.update, t.weightInUse+key.weight()
	}
	return l
}

// width returns that of the first line of any text.
func (f *face) width(text string) int { return f.line(split(text)[0]).width }

// endUpdate forgets what the update did not use, once there is much of that.
func (t *typesetter) endUpdate() {
	crowded := len(t.faces) > spareFaces
	if crowded {
		maps.DeleteFunc(t.faces, func(_ faceKey, f *face) bool { return f.used != t.update })
		clear(t.shapers)
		for _, f := range t.faces {
			for _, s := range f.sources {
				t.shapers[s.fontFile] = s.shaper
			}
		}
	}
	if crowded || t.weight > 2*t.weightInUse+spareWeight {
		maps.DeleteFunc(t.lines, func(_ lineKey, l *line) bool { return l.used != t.update })
		t.weight = t.weightInUse
	}
	t.update, t.weightInUse = t.update+1, 0
}

// split returns text's lines, with accents joined to their letters where Unicode has both as one.
func split(text string) []string {
	text = strings.ToValidUTF8(text[:min(len(text), longestText)], string(unicode.ReplacementChar))
	return strings.Split(strings.ReplaceAll(norm.NFC.String(text), "\t", "    "), "\n")
}
