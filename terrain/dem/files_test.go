package dem_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"golang.org/x/text/encoding/unicode"
)

// files has contents by their paths.
type files map[string]string

// write puts them in a new folder, and returns the path of a name in that.
func (f files) write(t testing.TB, name string) string {
	t.Helper()
	folder := t.TempDir()
	for path, data := range f {
		path = filepath.Join(folder, path)
		testkit.OK(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testkit.OK(t, os.WriteFile(path, []byte(data), 0o666))
	}
	return filepath.Join(folder, name)
}

func write(t testing.TB, name, data string) string { return files{name: data}.write(t, name) }

func encoded(encoding dem.Encoding) *dem.Options { return &dem.Options{Encoding: encoding} }

// refuses expects an error that names the file and has the phrase.
func refuses(t testing.TB, path string, options *dem.Options, phrase string) {
	t.Helper()
	_, err := dem.Open(t.Context(), path, options)
	testkit.ExpectError(t, err, path, phrase)
}

// warns expects a warning with each phrase, and no others.
func warns(t testing.TB, got []string, phrases ...string) {
	t.Helper()
	if !slices.EqualFunc(got, phrases, strings.Contains) {
		t.Errorf("got the warnings %q, want %q", got, phrases)
	}
}

// saved returns a text as other editors and systems would save it, by name.
func saved(t testing.TB, text string) map[string]string {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	testkit.OK(t, err)
	return map[string]string{
		"clean":       text,
		"CRLF":        strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(text, "\n", "\r"),
		"BOM":         "\ufeff" + text,
		"UTF-16":      wide,
		"tabs":        strings.ReplaceAll(text, " ", "\t "),
		"blank lines": "\n" + strings.ReplaceAll(text, "\n", " \n\n  "),
		"upper case":  strings.ToUpper(text),
		"lower case":  strings.ToLower(text),
		"unended":     strings.TrimSuffix(text, "\n"),
		"DOS's end":   text + "\x1a",
	}
}

func pngOf(picture image.Image) string {
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.String()
}

func colorPNG(width, height int, pixels ...color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, pixels[i%len(pixels)])
	}
	return pngOf(picture)
}

func grayPNG(width, height int, values ...uint16) string {
	picture := image.NewGray16(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetGray16(i%width, i/width, color.Gray16{values[i%len(values)]})
	}
	return pngOf(picture)
}

func terrarium(metres int) color.NRGBA {
	return color.NRGBA{uint8((metres + 32768) >> 8), uint8(metres), 0, 255}
}

func hgt(values ...int16) string {
	var data []byte
	for _, v := range values {
		data = binary.BigEndian.AppendUint16(data, uint16(v))
	}
	return string(data)
}
