package gltf_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/go-gl/mathgl/mgl32"
)

// wantCheap fails if run allocates 100 MiB, even in all. It must not overlap other tests.
func wantCheap(t *testing.T, run func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used >= 100 {
		t.Errorf("allocated %d MiB", used)
	}
}

func wantRefused(t *testing.T, cases map[string]*file) {
	t.Helper()
	for message, f := range cases {
		wantCheap(t, func() {
			_, err := f.load()
			testkit.ExpectError(t, err, "gltf: test.glb: ")
			testkit.ExpectError(t, err, message)
		})
	}
}

// positions returns a triangle whose accessor has these fields, which override.
func positions(fields string) *file {
	return triangle().list("accessors", `{"bufferView":0,"type":"VEC3","componentType":5126,"count":3,`+fields+`}`)
}

func indexed(fields string, data []byte) *file {
	return triangle().accessor(`"type":"SCALAR","count":3,`+fields, data).primitives(`{"attributes":{"POSITION":0},"indices":1}`)
}

func nodes(items ...string) *file { return triangle().list("nodes", items...) }

// numbered returns n items, each with its number from 1 in place of the %d.
func numbered(n int, format string) (items []string) {
	for i := range n {
		items = append(items, fmt.Sprintf(format, i+1))
	}
	return items
}

func TestBrokenReferences(t *testing.T) {
	wantRefused(t, map[string]*file{
		"scenes[2] does not exist: the file has 0":              triangle().set("scene", "2"),
		"scenes[0]: nodes[5] does not exist":                    triangle().list("scenes", `{"nodes":[5]}`),
		"nodes[0].children: nodes[1] does not exist":            nodes(`{"children":[1]}`),
		"nodes[0]: meshes[1] does not exist":                    nodes(`{"mesh":1}`),
		"meshes[0].primitives[0]: accessors[7] does not exist":  triangle().primitives(`{"attributes":{"POSITION":7}}`),
		"primitives[0]: materials[0] does not exist":            triangle().primitives(`{"attributes":{"POSITION":0},"material":0}`),
		"accessors[0]: bufferViews[3] does not exist":           positions(`"bufferView":3`),
		"bufferViews[0]: buffers[0] does not exist":             triangle().list("buffers"),
		"materials[0]: baseColorTexture: textures[0] does not":  textured(`{}`).list("textures"),
		"textures[0]: images[0] does not exist":                 textured(`{}`).list("images"),
		"textures[0]: samplers[4] does not exist":               textured(`{}`).list("textures", `{"source":0,"sampler":4}`),
		"textures[0]: images[0]: bufferViews[9] does not exist": textured(`{"bufferView":9}`),
		`buffers[0]: "gone.bin": file does not exist`:           triangle().list("buffers", `{"uri":"gone.bin","byteLength":36}`),
		"buffers[1]: has no uri, and no GLB chunk holds it":     triangle().list("buffers", `{}`, `{}`).list("bufferViews", `{"buffer":1}`),
		"buffers[0]: the data URI has no comma before its data": triangle().list("buffers", `{"uri":"data:abc"}`),
	})
}

func TestBrokenHierarchies(t *testing.T) {
	wantRefused(t, map[string]*file{
		"nodes[0] is its own ancestor":                     nodes(`{"children":[0]}`),
		"nodes[2] is its own ancestor":                     nodes(`{}`, `{"children":[2]}`, `{"children":[0,1]}`),
		"nodes[2] has two parents, nodes[0] and nodes[1]":  nodes(`{"children":[2]}`, `{"children":[2]}`, `{}`),
		"nodes[1] has two parents, the scene and nodes[0]": nodes(`{"children":[1]}`, `{}`).list("scenes", `{"nodes":[0,1]}`),
		"scenes[0]: nodes[0] is listed twice":              triangle().list("scenes", `{"nodes":[0,0]}`),
		"nodes[1024] is nested deeper than the limit":      nodes(numbered(1024, `{"children":[%d]}`)...).add("nodes", `{}`),
		"nodes[0]: matrix has 3 numbers, want 16":          nodes(`{"matrix":[1,2,3]}`),
		"nodes[0]: rotation has 3 numbers, want 4":         nodes(`{"rotation":[1,2,3]}`),
		"nodes[1]: its transform, with its ancestors'":     nodes(`{"scale":[1e300,1,1],"children":[1]}`, `{"scale":[1e300,1,1]}`),
	})
	nodes(numbered(1023, `{"children":[%d]}`)...).add("nodes", `{}`).model(t)
}

func TestBrokenGeometry(t *testing.T) {
	infinite := triangle()
	infinite.bin = pack([]mgl32.Vec3{{}, {0, float32(math.Inf(1)), 0}, {}})
	wantRefused(t, map[string]*file{
		"meshes[0].primitives[0]: accessors[0]: POSITION 1 holds +Inf":      infinite,
		"accessors[0]: its 4000000000 elements end at byte 48000000000":     positions(`"count":4e9`),
		"accessors[0]: count is 10000000000":                                positions(`"count":1e10`),
		"its 3 elements end at byte 40, but bufferViews[0] has 36":          positions(`"byteOffset":4`),
		`accessors[0]: type is "MAT4", want one of [VEC3]`:                  positions(`"type":"MAT4"`),
		"accessors[0]: componentType 5124 does not exist":                   positions(`"componentType":5124`),
		"sparse: indices and values each need a bufferView":                 positions(`"sparse":{"count":1}`),
		"accessors[2]: sparse: index 1 is 4, out of range for 4":            sparse("", 0, 4),
		"accessors[2]: sparse: indices must rise, but 1 follows 2":          sparse("", 2, 1),
		"primitives[0]: accessors[1]: index 2 is 3, out of range for 3":     indexed(`"componentType":5121`, []byte{0, 1, 3}),
		"accessors[1]: componentType is 5126, but indices must be":          indexed(`"componentType":5126`, make([]byte, 12)),
		"byteStride is 4, but indices must be tightly packed":               indexed(`"componentType":5121,"bufferView":2`, nil).view(4, make([]byte, 12)),
		"accessors[1]: NORMAL has 4 elements, but POSITION has 3":           row(4).primitives(`{"attributes":{"POSITION":0,"NORMAL":1}}`),
		"primitives[0]: mode 7 does not exist":                              triangle().primitives(`{"attributes":{"POSITION":0},"mode":7}`),
		"bufferViews[0]: ends at byte 40, but buffers[0] has 36":            triangle().list("bufferViews", `{"byteOffset":4,"byteLength":36}`),
		"elements have 12 bytes, but the byteStride of bufferViews[0] is 4": triangle().list("bufferViews", `{"byteLength":36,"byteStride":4}`),
		"byteStride is 256, over glTF's limit":                              triangle().list("bufferViews", `{"byteLength":36,"byteStride":256}`),
		"buffers[0]: truncated: byteLength is 1000000000000":                triangle().list("buffers", `{"byteLength":1e12}`),
	})
}

func TestValuesOfTheWrongType(t *testing.T) {
	wantRefused(t, map[string]*file{
		"accessors[0].count: found 1.5, want a whole number":   positions(`"count":1.5`),
		"accessors[0].count: found 1e30, want a whole number":  positions(`"count":1e30`),
		"nodes[1].mesh: found -1, want a whole number":         nodes(`{}`, `{"mesh":-1}`),
		"nodes[0].scale: found number 1e999, want a finite":    nodes(`{"scale":[1e999,1,1]}`),
		"nodes[0].name: found number, want a string":           nodes(`{"name":7}`),
		"nodes[0]: found number, want an object":               nodes(`7`),
		"meshes[0].primitives[1].mode: found true":             triangle().primitives(`{}`, `{"mode":true}`),
		"materials[0].pbrMetallicRoughness: found array":       triangle().list("materials", `{"pbrMetallicRoughness":[]}`),
		"nodes: found object, want an array":                   triangle().set("nodes", `{}`),
		`scene: found "0", want a whole number`:                triangle().set("scene", `"0"`),
		"buffers.uri: found bool, want a string":               triangle().list("buffers", `{"uri":true}`),
		"materials[0].doubleSided: found number, want true or": triangle().list("materials", `{"doubleSided":1}`),
		"materials[0]: emissiveFactor has 1 numbers, want 3":   textured(`{}`).list("materials", `{"emissiveFactor":[1]}`),
	})
}

func TestUnsupportedFiles(t *testing.T) {
	requiring := func(name string) *file { return triangle().list("extensionsRequired", `"`+name+`"`) }
	wantRefused(t, map[string]*file{
		`required extension "ACME_glitter" is not supported`: requiring("ACME_glitter"),
		"glTF 1.0 is not supported":                          triangle().set("asset", `{"version":"1.0"}`).set("scene", `"main"`).set("nodes", `{}`),
		"glTF 3.0 is not supported":                          triangle().set("asset", `{"version":"3.0"}`),
		"glTF 2.1 is not supported":                          triangle().set("asset", `{"version":"2.1","minVersion":"2.1"}`),
	})
	triangle().set("asset", `{"version":"2.1"}`).model(t)

	for data, message := range map[string]string{
		"":                                     "the file is empty",
		"solid cube\n":                         `not a glTF file: it starts with "solid cube\n"`,
		"\x89PNG":                              "not a glTF file",
		`{"name":"app","nodes":3}`:             "not a glTF file: it is JSON, but has no asset.version",
		"{\n\"asset\":\n{\"vers":               "line 3: damaged or truncated JSON",
		`{"a":` + strings.Repeat("[", 100_000): "exceeded max depth",
		"glTF\x01\x00\x00\x00\x0c\x00\x00\x00": "glTF 1.0 is not supported",
		string(glb(chunk("BIN\x00", nil))):     `the first GLB chunk is "BIN\x00", not JSON`,
	} {
		_, err := loadBytes([]byte(data))
		testkit.ExpectError(t, err, message)
	}
}

func TestSmallFilesCannotAmplify(t *testing.T) {
	zeros := func(primitive string) *file {
		return triangle().primitives(primitive).add("accessors",
			`{"type":"VEC3","componentType":5126,"count":3e9}`, `{"type":"SCALAR","componentType":5121,"count":3e9}`)
	}
	aliases := row(10_000).add("accessors", slices.Repeat([]string{`{"bufferView":1,"type":"VEC3","componentType":5126,"count":9999}`}, 1000)...)
	for name, f := range map[string]*file{
		"positions without a view": zeros(`{"attributes":{"POSITION":1}}`),
		"a strip without a view":   zeros(`{"attributes":{"POSITION":1},"mode":5}`),
		"indices without a view":   zeros(`{"attributes":{"POSITION":0},"indices":2}`),
		"accessors over one view":  aliases.primitives(numbered(1001, `{"attributes":{"POSITION":%d},"mode":0}`)...),
		"nodes times primitives": nodes(slices.Repeat([]string{`{"mesh":0}`}, 5000)...).
			primitives(slices.Repeat([]string{`{"attributes":{"POSITION":0}}`}, 5000)...),
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, map[string]*file{"decoded geometry would pass the limit": f}) })
	}
	wantRefused(t, map[string]*file{
		"nodes: found 16001 items in 48003 bytes, want at most 10000": nodes(slices.Repeat([]string{`{}`}, 300_000)...),
		"nodes[0]: found number": nodes(slices.Repeat([]string{`0`}, 500_000)...),
	})
}

func TestEveryTruncationIsAnError(t *testing.T) {
	f := textured(`{"bufferView":2}`).view(0, dot(red()))
	for _, whole := range [][]byte{f.glb(), f.embedded()} {
		testkit.Must(loadBytes(whole))
		for length := range whole {
			cut := slices.Clone(whole[:length])
			_, err := loadBytes(cut)
			testkit.ExpectError(t, err, "gltf: test.glb: ")
			if length >= 12 && whole[0] == 'g' { // and with a header that hides the cut
				binary.LittleEndian.PutUint32(cut[8:], uint32(length))
				_, err = loadBytes(cut)
				testkit.ExpectError(t, err, "gltf: test.glb: ")
			}
		}
	}
}
