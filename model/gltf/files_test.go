package gltf_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model/gltf"
	"golang.org/x/text/encoding/unicode"
)

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func link(t *testing.T, target, path string) string {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
	return path
}

func TestEverySpellingReadsAlike(t *testing.T) {
	f := nodes(`{"mesh":0,"name":"würfel"}`)
	clean := f.embedded()
	var indented bytes.Buffer
	testkit.Must(&indented, json.Indent(&indented, clean, "", "\t"))
	integers := regexp.MustCompile(`":(\d+)`)
	for name, data := range map[string][]byte{
		"clean":             clean,
		"BOM":               slices.Concat([]byte("\uFEFF"), clean),
		"CRLF and tabs":     bytes.ReplaceAll(slices.Concat([]byte("\n"), indented.Bytes()), []byte("\n"), []byte("\r\n")),
		"UTF-16LE":          testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)),
		"UTF-16BE":          testkit.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(clean)),
		"integers as 1.0":   integers.ReplaceAll(clean, []byte(`":${1}.0`)),
		"integers as 1e0":   integers.ReplaceAll(clean, []byte(`":${1}e0`)),
		"percent-coded URI": f.text("data:application/gltf-buffer," + url.PathEscape(string(f.bin))),
		"GLB padded with 0": glb(chunk("JSON", pad(append(f.text(""), 0), 0)), chunk("BIN\x00", f.bin)),
		"GLB with extras":   append(glb(chunk("JSON", pad(f.text(""), ' ')), chunk("BIN\x00", f.bin), chunk("ACME", make([]byte, 4))), '\n'),
		"GLB without BIN":   glb(chunk("JSON", pad(clean, ' '))),
	} {
		m, err := loadBytes(data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		equal(t, name, geometry(m).Positions, corners())
		equal(t, name, outline(m.Roots), "würfel")
	}
}

func TestNeighboursOnDisk(t *testing.T) {
	f, folder := triangle(), t.TempDir()
	write(t, filepath.Join(folder, "my data", "ü.bin"), f.bin)
	for _, uri := range []string{"my%20data/%C3%BC.bin", "my data/ü.bin", "./my%20data%2Fü.bin", `my data\ü.bin`, "other/../my data/ü.bin"} {
		m, err := gltf.Load(t.Context(), write(t, filepath.Join(folder, "a.gltf"), f.text(uri)), nil)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, uri, geometry(m).Positions, corners())
	}
}

func TestNothingOutsideTheFolderIsRead(t *testing.T) {
	f, top := triangle(), t.TempDir()
	outside := write(t, filepath.Join(top, "outside.bin"), f.bin)
	load := func(uri string) error {
		_, err := gltf.Load(t.Context(), write(t, filepath.Join(top, "model", "a.gltf"), f.text(uri)), nil)
		return err
	}
	for _, uri := range []string{"../outside.bin", "%2E%2E%2Foutside.bin", `..\outside.bin`, "a/../../outside.bin"} {
		testkit.ExpectError(t, load(uri), "outside the model's folder")
	}
	for _, uri := range []string{outside, "file://" + outside, "/" + outside, `C:\outside.bin`, "scheme:outside.bin"} {
		testkit.ExpectError(t, load(uri), "URLs and absolute paths are not opened")
	}
	link(t, outside, filepath.Join(top, "model", "link.bin"))
	testkit.ExpectError(t, load("link.bin"), `buffers[0]: "link.bin": path escapes`)
}

func TestAllOfAFileSystemIsReached(t *testing.T) {
	f := triangle()
	fsys := fstest.MapFS{"models/a.gltf": {Data: f.text("../data/a.bin")}, "data/a.bin": {Data: f.bin}}
	equal(t, "positions", geometry(testkit.Must(loadFS(fsys, "models/a.gltf"))).Positions, corners())
}

func TestLinkedModelFindsItsNeighbours(t *testing.T) {
	f, here, there := textured(`{"uri":"by-link.png"}`), t.TempDir(), t.TempDir()
	write(t, filepath.Join(there, "by-target.bin"), f.bin)
	write(t, filepath.Join(here, "by-link.png"), dot(red()))
	target := write(t, filepath.Join(there, "target.gltf"), f.text("by-target.bin"))
	m := testkit.Must(gltf.Load(t.Context(), link(t, target, filepath.Join(here, "link.gltf")), nil))
	equal(t, "warnings", m.Warnings, nil)
	equal(t, "name", m.Name, "link")
	equal(t, "textures", m.Summarize().Textures, 1)
}

func TestUnreadablePaths(t *testing.T) {
	folder := t.TempDir()
	missing := filepath.Join(folder, "missing.glb")
	_, err := gltf.Load(t.Context(), missing, nil)
	if testkit.ExpectError(t, err, missing); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error %v is not fs.ErrNotExist", err)
	}
	_, err = gltf.Load(t.Context(), folder, nil)
	testkit.ExpectError(t, err, "not a file")
	_, err = gltf.Load(t.Context(), "", nil)
	testkit.ExpectError(t, err, "name is empty")
	_, err = loadFS(fstest.MapFS{"pipe": {Mode: fs.ModeNamedPipe}}, "pipe")
	testkit.ExpectError(t, err, "not a file")
}

func TestLargeForeignFileIsNotRead(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "film.glb"), []byte("RIFF"))
	testkit.Must(path, os.Truncate(path, 128<<20))
	wantCheap(t, func() {
		_, err := gltf.Load(t.Context(), path, nil)
		testkit.ExpectError(t, err, "not a glTF file")
	})
}

func BenchmarkLoad(b *testing.B) {
	const triangles = 500_000
	indices := make([]uint32, 3*triangles)
	for i := range indices {
		indices[i] = uint32(i/6 + i%3)
	}
	f := row(triangles/2+2).accessor(fmt.Sprintf(`"type":"SCALAR","componentType":5125,"count":%d`, len(indices)), pack(indices))
	data := f.primitives(`{"attributes":{"POSITION":1,"NORMAL":1},"indices":2}`).glb()
	b.ReportAllocs()
	for b.Loop() {
		testkit.Must(loadBytes(data))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/triangles, "ns/triangle")
}
