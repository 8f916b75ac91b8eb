package overlay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"golang.org/x/image/font/sfnt"
)

// newShapeFunc returns one that follows a font's rules.
func newShapeFunc(rules *font.Font) shapeFunc {
	face, b := harfbuzz.NewFont(font.NewFace(rules)), harfbuzz.NewBuffer()
	return func(glyphs []shaped, runes []rune, r run) []shaped {
		b.Clear()
		b.AddRunes(runes, r.start, r.end-r.start)
		b.Flags, b.Props = harfbuzz.RemoveDefaultIgnorables, harfbuzz.SegmentProperties{Script: r.script, Direction: harfbuzz.LeftToRight}
		if r.level%2 == 1 {
			b.Props.Direction = harfbuzz.RightToLeft
		}
		b.Shape(face, nil)
		for i := range b.Info {
			info, at := &b.Info[i], &b.Pos[i]
			glyphs = append(glyphs, shaped{sfnt.GlyphIndex(info.Glyph), int32(info.Cluster), at.XAdvance, at.XOffset, at.YOffset})
		}
		return glyphs
	}
}

// remembering keeps the glyphs of the runs that are parts of lines, so that in a line of Arabic
// whose numbers change the words are shaped once.
func remembering(shape shapeFunc) shapeFunc {
	const mostKept = 64 << 10
	type key struct {
		text     string
		script   language.Script
		backward bool
	}
	known, kept := map[key][]shaped{}, 0
	return func(glyphs []shaped, runes []rune, r run) []shaped {
		// Shaping looks outside a run only for what its letters could join.
		apart := func(i int) bool {
			return i < 0 || i == len(runes) || !unicode.In(runes[i], unicode.L, unicode.M, unicode.Cf)
		}
		if r.end-r.start == len(runes) || !apart(r.start-1) || !apart(r.end) {
			return shape(glyphs, runes, r)
		}
		own := runes[r.start:r.end]
		k := key{string(own), r.script, r.level%2 == 1}
		found, ok := known[k]
		if !ok {
			if kept > mostKept {
				known, kept = map[key][]shaped{}, 0
			}
			found = shape(make([]shaped, 0, len(own)), own, run{end: len(own), level: r.level, script: r.script})
			known[k], kept = found, kept+len(own)+len(found)
		}
		for _, g := range found {
			g.cluster += int32(r.start)
			glyphs = append(glyphs, g)
		}
		return glyphs
	}
}

// parseRules reads the tables that shaping needs, and no others.
func parseRules(data []byte) (*font.Font, error) {
	all, err := tablesOf(data)
	if err != nil {
		return nil, err
	}
	wanted := []string{"GDEF", "GPOS", "GSUB", "OS/2", "ankr", "cmap", "feat", "head", "hhea", "hmtx", "kern", "kerx", "maxp", "morx"}
	var tables []opentype.Table
	for _, name := range wanted {
		if all[name] != nil {
			tables = append(tables, opentype.Table{Tag: opentype.MustNewTag(name), Content: all[name]})
		}
	}
	loader, err := opentype.NewLoader(bytes.NewReader(opentype.WriteTTF(tables)))
	if err != nil {
		return nil, err
	}
	return font.NewFont(loader)
}

// tablesOf returns those of the first font that lie within the data, whose header has been checked.
func tablesOf(data []byte) (map[string][]byte, error) {
	const headerBytes, recordBytes = 12, 16
	order, header := binary.BigEndian, data
	if bytes.HasPrefix(data, []byte("ttcf")) {
		header = data[order.Uint32(data[headerBytes:]):]
	}
	tables := map[string][]byte{}
	for record := range slices.Chunk(header[headerBytes:][:recordBytes*int(order.Uint16(header[4:]))], recordBytes) {
		if start, size := uint64(order.Uint32(record[8:])), uint64(order.Uint32(record[12:])); start+size <= uint64(len(data)) {
			tables[string(record[:4])] = data[start : start+size]
		}
	}
	if tables["cmap"] == nil {
		return nil, errors.New("it has no table of characters")
	}
	return tables, nil
}
