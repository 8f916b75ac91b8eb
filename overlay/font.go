package overlay

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync"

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
	// rules makes a function for one goroutine. It is nil for the default font, which has none. So
	// a program that reads no font is linked without the shaper.
	rules func() shapeFunc
}

var goRegular = sync.OnceValue(func() *Font {
	outlines, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		panic(err)
	}
	return &Font{[]*fontFile{{outlines: outlines}}}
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
		if err != nil {
			return err
		}
		rules, err := parseRules(data)
		file.rules = func() shapeFunc { return newShapeFunc(rules) }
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
