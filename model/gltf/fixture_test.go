package gltf_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl32"
)

// file builds a small glTF file, whose top-level values are JSON text.
type file struct {
	values     map[string]string
	arrays     map[string][]string
	bin        []byte
	neighbours fstest.MapFS
}

func corners() []mgl32.Vec3 { return []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}} }

// triangle returns a file in which node 0 draws mesh 0, whose positions are
// accessor 0, in buffer view 0.
func triangle() *file {
	f := &file{values: map[string]string{"asset": `{"version":"2.0"}`}, arrays: map[string][]string{}, neighbours: fstest.MapFS{}}
	f.accessor(`"type":"VEC3","componentType":5126,"count":3`, pack(corners()))
	return f.primitives(`{"attributes":{"POSITION":0}}`).list("nodes", `{"mesh":0}`)
}

// textured returns a triangle with UVs whose material has images[0] as its colour.
func textured(img string) *file {
	f := triangle().primitives(`{"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":1},"material":0}`)
	f.accessor(`"type":"VEC2","componentType":5126,"count":3`, pack([]float32{0, 0, 1, 0, 0, 1}))
	return f.list("materials", `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}`).
		list("textures", `{"source":0}`).list("images", img)
}

func (f *file) set(key, value string) *file {
	f.values[key] = value
	return f
}

func (f *file) list(key string, items ...string) *file {
	f.arrays[key] = items
	return f
}

func (f *file) add(key string, items ...string) *file {
	return f.list(key, append(f.arrays[key], items...)...)
}

func (f *file) primitives(items ...string) *file {
	return f.list("meshes", `{"primitives":[`+strings.Join(items, ",")+`]}`)
}

func (f *file) beside(name string, data []byte) *file {
	f.neighbours[name] = &fstest.MapFile{Data: data}
	return f
}

// view adds a buffer view with these bytes. A zero stride is left unsaid.
func (f *file) view(stride int, data []byte) *file {
	fields := fmt.Sprintf(`"buffer":0,"byteOffset":%d,"byteLength":%d`, len(f.bin), len(data))
	if stride > 0 {
		fields += fmt.Sprintf(`,"byteStride":%d`, stride)
	}
	f.bin = append(f.bin, pad(data, 0)...)
	return f.add("bufferViews", "{"+fields+"}")
}

// accessor adds an accessor with these fields, and a buffer view of its own.
func (f *file) accessor(fields string, data []byte) *file {
	return f.add("accessors", fmt.Sprintf(`{"bufferView":%d,%s}`, len(f.arrays["bufferViews"]), fields)).view(0, data)
}

// text returns the JSON, with the buffer at this URI or, given none, in a GLB chunk.
func (f *file) text(uri string) []byte {
	buffer := fmt.Sprintf(`{"byteLength":%d,"uri":%q}`, len(f.bin), uri)
	top := map[string]json.RawMessage{"buffers": json.RawMessage("[" + strings.Replace(buffer, `,"uri":""`, "", 1) + "]")}
	for key, items := range f.arrays {
		top[key] = json.RawMessage("[" + strings.Join(items, ",") + "]")
	}
	for key, value := range f.values {
		top[key] = json.RawMessage(value)
	}
	return testkit.Must(json.Marshal(top))
}

func (f *file) embedded() []byte { return f.text(dataURI(f.bin)) }

func (f *file) glb() []byte { return glb(chunk("JSON", pad(f.text(""), ' ')), chunk("BIN\x00", f.bin)) }

func glb(chunks ...[]byte) []byte {
	body := slices.Concat(chunks...)
	return slices.Concat([]byte("glTF"), pack([]uint32{2, uint32(12 + len(body))}), body)
}

func chunk(kind string, data []byte) []byte {
	return slices.Concat(pack([]uint32{uint32(len(data))}), []byte(kind), data)
}

func (f *file) load() (*model.Model, error) {
	return loadFS(f.beside("test.glb", f.glb()).neighbours, "test.glb")
}

func loadFS(fsys fs.FS, name string) (*model.Model, error) {
	return gltf.Load(context.Background(), name, &model.Options{FS: fsys})
}

func loadBytes(data []byte) (*model.Model, error) {
	return loadFS(fstest.MapFS{"test.glb": {Data: data}}, "test.glb")
}

// model loads a file that must give these warnings, in part, and no others.
func (f *file) model(t *testing.T, warnings ...string) *model.Model {
	t.Helper()
	m, err := f.load()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(m.Warnings, warnings, strings.Contains) {
		t.Fatalf("warnings %q, want %q", m.Warnings, warnings)
	}
	return m
}

// geometry returns that of the first root's first drawable.
func geometry(m *model.Model) asset.Geometry {
	g, _ := m.Roots[0].Drawables[0].Mesh.Geometry()
	return g
}

// material returns that of the first root's first drawable.
func material(m *model.Model) asset.MaterialOptions {
	return m.Roots[0].Drawables[0].Material.Options()
}

func pack[T any](values []T) []byte {
	return testkit.Must(binary.Append(nil, binary.LittleEndian, values))
}

func pad(data []byte, with byte) []byte {
	return slices.Concat(data, bytes.Repeat([]byte{with}, -len(data)&3))
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

// dot returns a PNG of one pixel.
func dot(c color.NRGBA) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, c)
	var out bytes.Buffer
	return testkit.Must(&out, png.Encode(&out, img)).Bytes()
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func joined(items []string) string { return strings.Join(items, ",") }

func (f *file) counted(fields string, count int, data []byte) {
	f.accessor(fmt.Sprintf(`%s,"count":%d`, fields, count), data)
}
