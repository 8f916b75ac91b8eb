// Package loadtest holds what the tests of the loaders share.
package loadtest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"maps"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"golang.org/x/text/encoding/unicode"
)

// Format loads one file from memory.
type Format struct {
	Loader func(context.Context, string, *model.Options) (*model.Model, error)
	// Name is the file's, and Beside has the contents of others by theirs.
	Name   string
	Beside map[string]string
}

// With returns the format with one more file beside the model.
func (f Format) With(name, data string) Format {
	beside := map[string]string{name: data}
	maps.Copy(beside, f.Beside)
	f.Beside = beside
	return f
}

func (f Format) options(data string) *model.Options {
	files := fstest.MapFS{f.Name: {Data: []byte(data)}}
	for name, data := range f.Beside {
		files[name] = &fstest.MapFile{Data: []byte(data)}
	}
	return &model.Options{FS: files}
}

// Load reads a file with this content.
func (f Format) Load(data string) (*model.Model, error) {
	return f.Loader(context.Background(), f.Name, f.options(data))
}

// Good loads a file that must give these warnings, in part, and no others.
func (f Format) Good(t *testing.T, data string, warnings ...string) *model.Model {
	t.Helper()
	m, err := f.Load(data)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(m.Warnings, warnings, strings.Contains) {
		t.Fatalf("warnings %q, want %q", m.Warnings, warnings)
	}
	return m
}

// Refuses expects of each file an error that names it and has the key's words,
// for under 100 MiB of allocations.
func (f Format) Refuses(t *testing.T, files map[string]string) {
	t.Helper()
	for words, data := range files {
		options := f.options(data)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := f.Loader(t.Context(), f.Name, options)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), words) || !strings.Contains(err.Error(), f.Name) {
			t.Errorf("error %v, want one that says %q", err, words)
		}
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used >= 100 {
			t.Errorf("%s: allocated %d MiB", words, used)
		}
	}
}

// RefusesCuts expects an error from every start of a file, of up to this many bytes.
func (f Format) RefusesCuts(t *testing.T, data string, upTo int) {
	t.Helper()
	for n := range upTo + 1 {
		if _, err := f.Load(data[:n]); err == nil {
			t.Fatalf("the first %d of %d bytes were taken for a whole file", n, len(data))
		}
	}
}

// Streams expects a file of several blocks to report its progress and to be cancellable.
func (f Format) Streams(t *testing.T, data string) {
	t.Helper()
	options := f.options(data)
	var reports []int64
	options.Progress = func(done, _ int64) { reports = append(reports, done) }
	Must(f.Loader(t.Context(), f.Name, options))
	if len(reports) < 3 || !slices.IsSorted(reports) || reports[len(reports)-1] != int64(len(data)) {
		t.Errorf("progress %v for %d bytes", reports, len(data))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var read int64
	options.Progress = func(done, _ int64) {
		read = done
		cancel()
	}
	if _, err := f.Loader(ctx, f.Name, options); !errors.Is(err, context.Canceled) || read == int64(len(data)) {
		t.Errorf("after cancelling, it read %d of %d bytes and gave the error %v", read, len(data), err)
	}
}

// Fuzz expects any file to give an error or a model with finite bounds.
func (f Format) Fuzz(fuzzer *testing.F, seeds ...string) {
	for _, seed := range seeds {
		fuzzer.Add([]byte(seed))
	}
	fuzzer.Fuzz(func(t *testing.T, data []byte) {
		if m, err := f.Load(string(data)); err == nil {
			if b := m.Summarize().Bounds; !b.Empty() && !(b.Size().Len() < 1e100) {
				t.Errorf("bounds %v", b)
			}
		}
	})
}

// Saved returns a text as other editors and systems would save it, by name.
func Saved(text string) map[string]string {
	return map[string]string{
		"CRLF":              strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(text, "\n", "\r"),
		"BOM":               "\ufeff" + text,
		"UTF-16":            Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"tabs":              strings.ReplaceAll(text, " ", " \t"),
		"no-break spaces":   regexp.MustCompile(`(?m)^ *[a-zA-Z].*`).ReplaceAllStringFunc(text, strings.NewReplacer(" ", "\u00a0").Replace),
		"blank lines":       "\n" + strings.ReplaceAll(text, "\n", " \n\n  "),
		"upper case":        strings.ToUpper(text),
		"no last line feed": strings.TrimSuffix(text, "\n"),
	}
}

// Drawables returns a model's, depth first.
func Drawables(m *model.Model) (all []components.Drawable) {
	for node := range m.Nodes() {
		all = append(all, node.Drawables...)
	}
	return all
}

// Geometry returns that of a model's drawable of this number.
func Geometry(m *model.Model, i int) asset.Geometry {
	g, _ := Drawables(m)[i].Mesh.Geometry()
	return g
}

// Material returns that of a model's drawable of this number.
func Material(m *model.Model, i int) asset.MaterialOptions { return Drawables(m)[i].Material.Options() }

// Area returns the sum of the areas of a model's triangles.
func Area(m *model.Model) (sum float64) {
	for p := range slices.Chunk(slices.Collect(m.Corners()), 3) {
		sum += p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Len() / 2
	}
	return sum
}

// PNG returns an image of one row.
func PNG(pixels ...color.NRGBA) string {
	img := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, c := range pixels {
		img.SetNRGBA(x, 0, c)
	}
	var out bytes.Buffer
	return Must(&out, png.Encode(&out, img)).String()
}

// Pack returns the bytes of some values of fixed size.
func Pack(order binary.ByteOrder, values ...any) string {
	var data []byte
	for _, value := range values {
		data = Must(binary.Append(data, order, value))
	}
	return string(data)
}

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Equal expects two values to be deeply equal.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
