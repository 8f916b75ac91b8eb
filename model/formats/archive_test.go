package formats_test

import (
	"errors"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/endings"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/model/internal/loadtest"
)

const (
	triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
	textured = "mtllib a.mtl\nusemtl a\n" + triangle
)

func named(name string) loadtest.Format { return loadtest.Format{Loader: formats.Load, Name: name} }

func TestArchivesKnowEveryExtension(t *testing.T) {
	loadtest.Equal(t, "extensions", formats.Extensions(), slices.Sorted(slices.Values(slices.Concat(endings.Models, endings.Tables, []string{".gz", ".zip"}))))
}

func TestEveryFormatReadsTheSamePacked(t *testing.T) {
	for _, file := range loadtest.Must(filepath.Glob("../*/testdata/*.*")) {
		name := filepath.Base(file)
		if !slices.Contains(endings.Models, filepath.Ext(name)) {
			continue
		}
		data := loadtest.Must(os.ReadFile(file))
		want := loadtest.Must(formats.Decode(t.Context(), name, data, nil))
		for archive, packed := range map[string]string{
			name + ".GZ":   testkit.Gzip(string(data)),
			"download.zip": testkit.Zip("license.txt", "1 2 3", "x/"+name, string(data), "__MACOSX/x/._"+name, "?"),
			"store.zip":    testkit.Zip("source/a.zip", testkit.Zip(name, string(data)), "textures/a.png", ""),
		} {
			got := loadtest.Must(formats.Decode(t.Context(), archive, []byte(packed), nil))
			loadtest.Equal(t, archive, got.Summarize(), want.Summarize())
			loadtest.Equal(t, archive, []string{got.Name, got.Format}, []string{want.Name, want.Format})
			loadtest.Equal(t, archive, got.Files, []string{archive})
		}
	}
}

func TestAZipIsItsOwnRootAndAGzipHasNeighbours(t *testing.T) {
	folder, png := t.TempDir(), loadtest.PNG(color.NRGBA{R: 255, A: 255})
	library := func(texture string) string { return "newmtl a\nmap_Kd " + texture + "\n" }
	for name, data := range map[string]string{
		"a.png": png, "a.mtl": library("a.png"), "a.obj.gz": testkit.Gzip(textured),
		"whole.zip":    testkit.Zip("m/a.obj", textured, "m/a.mtl", library(`..\Textures\A.png`), "textures/a.png", png),
		"store.zip":    testkit.Zip("source/a.zip", testkit.Zip("a.obj", textured, "a.mtl", library("A.png")), "textures/a.png", png),
		"beside.zip":   testkit.Zip("a.obj", textured, "a.mtl", library("a.png")),
		"climbing.zip": testkit.Zip("a.obj", textured, "a.mtl", library("../a.png")),
		"absolute.zip": testkit.Zip("a.obj", textured, "a.mtl", library(filepath.Join(folder, "a.png"))),
	} {
		testkit.OK(t, os.WriteFile(filepath.Join(folder, name), []byte(data), 0o666))
	}
	for name, textures := range map[string]int{"a.obj.gz": 1, "whole.zip": 1, "store.zip": 1, "beside.zip": 0, "climbing.zip": 0, "absolute.zip": 0} {
		for _, options := range []*model.Options{nil, {Root: filepath.Dir(folder)}} {
			m := loadtest.Must(formats.Load(t.Context(), filepath.Join(folder, name), options))
			loadtest.Equal(t, name, []int{m.Summarize().Textures, len(m.Warnings)}, []int{textures, 1 - textures})
			loadtest.Equal(t, name, slices.Contains(m.Files, filepath.Join(folder, name)), true)
		}
	}
}

func TestOneOfSeveralModelsIsChosenOrNamed(t *testing.T) {
	parts := testkit.Zip("lid.obj", triangle, "in/base.xyz", "1 2 3\n")
	named("parts.zip").Refuses(t, map[string]string{
		`several models: "lid.obj", "in/base.xyz"; name one, as in "parts.zip/lid.obj"`: parts,
		`holds no model, but "a.pdf"`: testkit.Zip("a.pdf", ""),
		`"a.obj": line 1`:             testkit.Zip("a.obj", "v 1 x 2\n"),
		"is truncated":                parts[:len(parts)-9],
	})
	loadtest.Equal(t, "points", loadtest.Must(formats.Decode(t.Context(), "parts.zip/in/base.xyz", []byte(parts), nil)).Summarize().Points, 1)
	_, err := formats.Decode(t.Context(), "parts.zip/top.obj", []byte(parts), nil)
	testkit.ExpectError(t, err, "no such file", `"lid.obj"`)

	nested := testkit.Zip("a.zip", testkit.Zip("m.obj", triangle), "b.zip", testkit.Zip("m.obj", "v 1 2 3\n"), "c.xyz.gz", testkit.Gzip("1 2 3\n"))
	named("n.zip").Refuses(t, map[string]string{`"a.zip/m.obj", "b.zip/m.obj", "c.xyz"`: nested})
	for _, inner := range []string{"b.zip/m.obj", "b.zip", "c.xyz.gz"} {
		loadtest.Equal(t, inner, loadtest.Must(formats.Decode(t.Context(), "n.zip/"+inner, []byte(nested), nil)).Summarize().Points, 1)
	}
	named("a.zip").Good(t, testkit.Zip("a.xyz", "1 2 3\n", "dem.tif", ""), `"a.zip/dem.tif"`)

	twins := named("a.zip").Good(t, testkit.Zip("xyz/a.xyz", "1 2 3\n", "obj/A.obj", triangle, "a.fbx", ""), `2 formats, of which "obj/A.obj"`)
	loadtest.Equal(t, "triangles", twins.Summarize().Triangles, 1)
	loadtest.Equal(t, "a table", named("a.zip").Good(t, testkit.Zip("README.txt", "", "a.csv", "1,2,3\n")).Summarize().Points, 1)
}

func TestTheLimitsHoldAfterUnpacking(t *testing.T) {
	padding := strings.Repeat(" ", 8<<20)
	_, err := formats.Decode(t.Context(), "a.obj.gz", []byte(testkit.Gzip(triangle+padding)), &model.Options{MaxBytes: 4 << 20})
	testkit.ExpectError(t, err, "limit of 1048576 bytes")

	named("a.xyz.gz").Refuses(t, map[string]string{"would pass the limit": testkit.Gzip("1 2 3\n" + strings.Repeat("\n", 2<<20))})

	// Unpacked, the padding would pay for these zeros.
	const zeros = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"mode": 0,
		"attributes": {"POSITION": 0}}]}], "accessors": [{"componentType": 5126, "type": "VEC3", "count": 10000000}]}`
	named("a.gltf.gz").Refuses(t, map[string]string{"would pass the limit": testkit.Gzip(zeros + padding)})
}

func TestWhatIsNotReadGetsACommandThatReplacesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"my chair.FBX", "my chair-converted.glb", "a.step", "a.e57", "a.usdz", "a.vrt", "a.tar.gz", "a.doc"} {
		testkit.OK(t, os.WriteFile(name, []byte(testkit.Gzip("?")), 0o666))
	}
	testkit.OK(t, os.WriteFile("a.zip", []byte(testkit.Zip("license.txt", "", "a.dem", "", "b/c.fbx", "")), 0o666))
	for name, command := range map[string]string{
		"my chair.FBX": "assimp export 'my chair.FBX' 'my chair-converted-2.glb'", "a.step": "-o a-converted.stl", "a.e57": "pdal translate a.e57 a-converted.xyz",
		"a.usdz": "-- a.usdz a-converted.glb", "a.vrt": "gdal_translate a.vrt a-converted.tif", "a.tar.gz": "tar -xkf a.tar.gz",
		"a.zip": "assimp export b/c.fbx b/c-converted.glb", "a.doc": "not one of .csv, ",
	} {
		_, err := formats.Load(t.Context(), name, nil)
		if testkit.ExpectError(t, err, name, command); !errors.Is(err, formats.ErrUnknown) {
			t.Errorf("%v is not ErrUnknown", err)
		}
	}
}
