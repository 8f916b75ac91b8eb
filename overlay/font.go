package overlay

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
)

// maxFontBytes is above the largest fonts for Chinese, Japanese and Korean.
const maxFontBytes = 256 << 20

// Font is a typeface, at any size. Any goroutines and scenes can share one.
type Font struct {
	// files are tried in order for each character.
	files []*fontFile
}

// fontFile has two readers. Package sfnt reads an outline only when it is drawn, and limits the
// work that one can ask for, where the shaper's reader would decode them all at once.
type fontFile struct {
	outlines *sfnt.Font
	rules    *font.Font
}

var goRegular = sync.OnceValue(func() *Font {
	f, err := ParseFont(goregular.TTF)
	if err != nil {
		panic(err)
	}
	return f
})

// ParseFont reads a TrueType or OpenType font, or the first in a collection. It keeps data,
// which must not change. Characters that the font lacks are taken from Go Regular.
func ParseFont(data []byte) (*Font, error) {
	var file fontFile
	err := safely(func() error {
		collection, err := sfnt.ParseCollection(data)
		if err == nil {
			file.outlines, err = collection.Font(0)
		}
		if err == nil {
			file.rules, err = parseRules(data)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("it is not a TTF or OTF font that can be read: %w", err)
	}
	return &Font{[]*fontFile{&file}}, nil
}

// safely returns a panic as an error, since the libraries trust some of a font's numbers.
func safely(use func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	return use()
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

// LoadFont is ParseFont for a file of up to 256 MiB.
func LoadFont(path string) (*Font, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > maxFontBytes || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a file of up to %d bytes", path, maxFontBytes)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := ParseFont(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Or returns a font that takes the characters which f lacks from another. A letter and its marks
// come from one font. Nil is Go Regular. Make it once.
func (f *Font) Or(other *Font) *Font {
	return &Font{slices.Concat(cmp.Or(f, goRegular()).files, cmp.Or(other, goRegular()).files)}
}
