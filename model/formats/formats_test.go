package formats_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/go-gl/mathgl/mgl64"
)

func TestEveryFormatFromAZipInUpperCase(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, file := range loadtest.Must(filepath.Glob("../*/testdata/*.*")) {
		entry := loadtest.Must(writer.Create(strings.ToUpper(filepath.Base(file))))
		loadtest.Must(entry.Write(loadtest.Must(os.ReadFile(file))))
	}
	loadtest.Must(0, writer.Close())
	options := &model.Options{FS: loadtest.Must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len())))}
	for _, file := range []string{"gltf/testdata/sails.gltf", "obj/testdata/tile.obj", "ply/testdata/stars.ply", "stl/testdata/fin.stl", "las/testdata/clearing.las"} {
		want := loadtest.Must(formats.Load(t.Context(), "../"+file, nil))
		got := loadtest.Must(formats.Load(t.Context(), strings.ToUpper(filepath.Base(file)), options))
		loadtest.Equal(t, file, got.Summarize(), want.Summarize())
		loadtest.Equal(t, file, got.Warnings, want.Warnings)
	}
}

func TestOtherExtensions(t *testing.T) {
	loadtest.Format{Loader: formats.Load, Name: "scan.LAZ"}.Refuses(t, map[string]string{"is LAS 131.131": "LASF" + strings.Repeat("\x83", 300)})
	if _, err := formats.Load(t.Context(), "gone", &model.Options{FS: fstest.MapFS{}}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error %v is not fs.ErrNotExist", err)
	}
}

func TestEveryFormatCanBeCancelledWhileItReads(t *testing.T) {
	samples, _ := filepath.Glob("../*/testdata/*")
	seen := map[string]bool{}
	for _, sample := range samples {
		if !slices.Contains(formats.Extensions(), filepath.Ext(sample)) {
			continue
		}
		seen[filepath.Dir(sample)] = true
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := formats.Load(ctx, sample, &model.Options{Progress: func(_, _ int64) { cancel() }}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: error %v, want the context's", sample, err)
		}
		cancel()
	}
	if len(seen) != 7 {
		t.Errorf("only %v have samples", seen)
	}
}

func TestFilesHasAllThatAModelNames(t *testing.T) {
	const triangle = "0 0 0\n1 0 0\n0 1 0\n"
	files := fstest.MapFS{}
	for name, data := range map[string]string{
		"a.obj": "mtllib m/a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl used\nf 1/1 2/1 3/1\n",
		"m/a.mtl": "newmtl used\nmap_Kd C:\\art\\GOOD.png\nmap_Ke broken.png\nmap_Ks -s 2 2 shine.png\nmap_d gone.png\n" +
			"newmtl unused\nmap_Kd spare.png\n",
		"a.ply": "ply\nformat ascii 1.0\ncomment TextureFile spare.png\nelement vertex 3\n" +
			"property float x\nproperty float y\nproperty float z\nend_header\n" + triangle,
		"a.gltf":   `{"asset": {"version": "2.0"}, "buffers": [{"uri": "a%20b.bin"}, {"uri": "data:,"}], "images": [{"uri": "spare.png"}, {"uri": "gone.png"}]}`,
		"good.png": loadtest.PNG(color.NRGBA{A: 255}), "m/broken.png": "?", "m/shine.png": "", "spare.png": "", "a b.bin": "", "other.png": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(data)}
	}
	for name, want := range map[string][]string{
		"a.obj":  {"a.obj", "good.png", "m/a.mtl", "m/broken.png", "m/shine.png", "spare.png"},
		"a.ply":  {"a.ply", "spare.png"},
		"a.gltf": {"a b.bin", "a.gltf", "spare.png"},
	} {
		loadtest.Equal(t, name, loadtest.Must(formats.Load(t.Context(), name, &model.Options{FS: files})).Files, want)
	}
}

func TestPartsFarApartKeepTheirMillimetres(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var (
		want                          []mgl64.Vec3
		obj, stl, vertices, triangles string
	)
	for i := range 60 {
		site := []mgl64.Vec3{{}, {635_000, 5_848_000, 400}, {-4e6, 3e6, 2e6}}[random.IntN(3)]
		stl += "facet normal 0 0 0\nouter loop\n"
		for range 3 {
			p := site.Add(mgl64.Vec3{random.Float64(), random.Float64(), random.Float64()}.Mul(100))
			line := fmt.Sprintln(p.Elem())
			want, obj, stl, vertices = append(want, p), obj+"v "+line, stl+"vertex "+line, vertices+line
		}
		obj, stl, triangles = obj+"f -3 -2 -1\n", stl+"endloop\nendfacet\n", triangles+fmt.Sprintln(3, 3*i, 3*i+1, 3*i+2)
	}
	const ply = "ply\nformat ascii 1.0\nelement vertex 180\nproperty double x\nproperty double y\nproperty double z\n"
	byX := func(a, b mgl64.Vec3) int { return cmp.Compare(a.X(), b.X()) }
	slices.SortFunc(want, byX)
	for name, data := range map[string]string{
		"a.obj": obj, "a.stl": "solid\n" + stl + "endsolid\n", "cloud.ply": ply + "end_header\n" + vertices,
		"mesh.ply": ply + "element face 60\nproperty list uchar int vertex_indices\nend_header\n" + vertices + triangles,
	} {
		m := loadtest.Format{Loader: formats.Load, Name: name}.Good(t, data)
		if !slices.EqualFunc(slices.SortedFunc(m.Corners(), byX), want, func(a, b mgl64.Vec3) bool { return a.Sub(b).Len() < 1e-4 }) {
			t.Errorf("%s: its corners have moved", name)
		}
	}
}
