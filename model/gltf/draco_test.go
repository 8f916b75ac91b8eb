package gltf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/codec/draco"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/go-gl/mathgl/mgl32"
)

func dracoCorners(z float32) draco.Attribute {
	return loadtest.DracoAttribute(draco.Position, 3, 0, 0, z, 1, 0, z, 0, 1, z)
}

// dracoTriangle is at z = 5, and its indices are 2, 0, 1. Further attributes have the ids from 11.
func dracoTriangle(more ...draco.Attribute) string {
	return loadtest.Draco([]byte{2, 0, 1}, append([]draco.Attribute{dracoCorners(5)}, more...)...)
}

// dracoPrimitive has its positions in accessor 1, and adds to its attributes, ids and other fields.
func dracoPrimitive(view int, attributes, ids, fields string) string {
	return fmt.Sprintf(`{"attributes":{"POSITION":1%s},"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,"attributes":{"POSITION":10%s}}}%s}`,
		attributes, view, ids, fields)
}

// withDraco returns a file that draws a stream, in buffer view 1. Accessor 1 has a count from before compression.
func withDraco(stream string) *file {
	return triangle().view(0, []byte(stream)).add("accessors", `{"type":"VEC3","componentType":5126,"count":99}`).
		primitives(dracoPrimitive(1, "", "", "")).list("extensionsRequired", `"KHR_draco_mesh_compression"`)
}

func TestDracoGivesItsOwnCountsAndIndices(t *testing.T) {
	for _, fields := range []string{"", `,"indices":2`, `,"indices":2,"mode":5`} {
		f := withDraco(dracoTriangle()).add("accessors", `{"type":"SCALAR","componentType":5121,"count":300}`).primitives(dracoPrimitive(1, "", "", fields))
		equal(t, fields, geometry(f.model(t)), asset.Geometry{Positions: []mgl32.Vec3{{0, 0, 5}, {1, 0, 5}, {0, 1, 5}}, Indices: []uint32{2, 0, 1}})
	}
	for _, stream := range []string{dracoTriangle(), loadtest.Draco(nil, dracoCorners(5))} {
		equal(t, "points", withDraco(stream).primitives(dracoPrimitive(1, "", "", `,"mode":0`)).model(t).Summarize().Points, 3)
	}
}

func TestDracoPrimitivesShareOnlyWhatIsTheSame(t *testing.T) {
	f := withDraco(dracoTriangle(dracoCorners(6))).view(0, []byte(loadtest.Draco([]byte{0, 1, 2}, dracoCorners(7)))).primitives(
		dracoPrimitive(1, "", "", ""), dracoPrimitive(1, "", `,"POSITION":11`, ""), dracoPrimitive(2, "", "", ""), dracoPrimitive(1, "", "", ""))
	m := f.model(t)
	for i, z := range []float32{5, 6, 7, 5} {
		equal(t, "z", loadtest.Geometry(m, i).Positions[0].Z(), z)
	}
	equal(t, "meshes", m.Summarize().Meshes, 3)
}

func TestDracoNumberTypes(t *testing.T) {
	flagged := loadtest.DracoAttribute(draco.TexCoord, 2, slices.Repeat([]uint8{255, 51}, 3)...)
	flagged.Normalized = true
	f := withDraco(dracoTriangle(
		loadtest.DracoAttribute(draco.Normal, 3, slices.Repeat([]int8{0, 0, -127}, 3)...), flagged,
		loadtest.DracoAttribute(draco.TexCoord, 2, slices.Repeat([]uint16{3, 4}, 3)...),
		loadtest.DracoAttribute(draco.Color, 3, slices.Repeat([]uint8{255, 0, 51}, 3)...),
		loadtest.DracoAttribute(draco.Generic, 4, slices.Repeat([]uint32{1, 2, 0, 0}, 3)...),
		loadtest.DracoAttribute(draco.Generic, 4, slices.Repeat([]float32{0.75, 0.25, -0.003, 0}, 3)...),
	)).add("accessors",
		`{"type":"VEC3","componentType":5120,"normalized":true}`, `{"type":"VEC2","componentType":5126}`, `{"type":"VEC2","componentType":5123}`,
		`{"type":"VEC4","componentType":5121,"normalized":true}`, `{"type":"VEC4","componentType":5123}`, `{"type":"VEC4","componentType":5126}`,
	).primitives(dracoPrimitive(1,
		`,"NORMAL":2,"TEXCOORD_0":3,"TEXCOORD_1":4,"COLOR_0":5,"JOINTS_0":6,"WEIGHTS_0":7`,
		`,"NORMAL":11,"TEXCOORD_0":12,"TEXCOORD_1":13,"COLOR_0":14,"JOINTS_0":15,"WEIGHTS_0":16`, ""))
	g := geometry(f.model(t))
	equal(t, "normal", g.Normals[2], mgl32.Vec3{0, 0, -1})
	equal(t, "texture coordinates", []mgl32.Vec2{g.UVs[0][2], g.UVs[1][2]}, []mgl32.Vec2{{1, 0.2}, {3, 4}})
	equal(t, "colour", g.Colors[2], asset.RGB(1, 0, 0.2))
	equal(t, "joints", g.Joints[2], [4]uint16{1, 2})
	equal(t, "weights", g.Weights[2], mgl32.Vec4{0.75, 0.25})
}

func TestWhatIsBesideADracoStream(t *testing.T) {
	f := withDraco(dracoTriangle()).primitives(dracoPrimitive(1, `,"NORMAL":0`, "", `,"targets":[{"POSITION":0}]`))
	g := geometry(f.model(t))
	equal(t, "normals and moves", [][]mgl32.Vec3{g.Normals, g.Targets[0].Positions}, [][]mgl32.Vec3{corners(), corners()})

	f.floats(3, make([]float32, 12)...).primitives(dracoPrimitive(1, `,"NORMAL":2`, "", `,"targets":[{"POSITION":2},{"POSITION":0}]`))
	g = geometry(f.model(t, "NORMAL is left out: it has 4 elements, but the Draco stream has 3", "a morph target is left out"))
	equal(t, "what fits", [][]mgl32.Vec3{g.Normals, g.Targets[0].Positions, g.Targets[1].Positions}, [][]mgl32.Vec3{nil, nil, corners()})
}

func TestDracoFallsBackOnlyIfItMust(t *testing.T) {
	optional := func(stream string) *file {
		f := withDraco(stream).list("extensionsRequired")
		return f.list("accessors", f.arrays["accessors"][0], f.arrays["accessors"][0])
	}
	equal(t, "z", geometry(optional(dracoTriangle()).model(t)).Positions[0].Z(), 5)
	equal(t, "positions", geometry(optional("DRA").model(t, "its uncompressed copy is used")).Positions, corners())
}

func TestDracoFaults(t *testing.T) {
	const where = "meshes[0].primitives[0]: KHR_draco_mesh_compression: "
	good := func() *file {
		return withDraco(dracoTriangle(loadtest.DracoAttribute[uint8](draco.Generic, 1, 1, 2, 3)))
	}
	wantRefused(t, map[string]*file{
		where + "bufferViews[1]: attribute 0 (position), at byte 25: truncated": withDraco(dracoTriangle()[:30]),

		where + "bufferViews[1]: not Draco":                                 withDraco("ply").list("extensionsRequired"),
		where + "bufferViews[9] does not exist":                             good().primitives(dracoPrimitive(9, "", "", "")),
		where + "it has no bufferView":                                      good().primitives(`{"extensions":{"KHR_draco_mesh_compression":{}}}`),
		where + "POSITION: the stream has no attribute with the id 4":       good().primitives(dracoPrimitive(1, "", `,"POSITION":4`, "")),
		`accessors[1]: type is "VEC3", but the stream has 1 components`:     good().primitives(dracoPrimitive(1, "", `,"POSITION":11`, "")),
		"attribute 0 (position), at byte 25: decoding would pass the limit": withDraco("DRACO\x02\x03\x00\x00\x00\x00\x00\x00\x00\x10\x01\x01\x00\x09\x03\x00\x10\x02\xfe\x01"),
	})
}

func TestDracoMayExpandFarMoreThanOtherGeometry(t *testing.T) {
	f := withDraco(string(testkit.Must(os.ReadFile("../drc/testdata/grid.drc")))).primitives(dracoPrimitive(1, "", `,"POSITION":0`, ""))
	path := filepath.Join(t.TempDir(), "grid.glb")
	testkit.OK(t, os.WriteFile(path, f.glb(), 0o600))
	equal(t, "indices", len(testkit.Must(gltf.Mesh(path).Load(t.Context())).Indices), 6*1023*1023)
	_, err := f.loadWithin(t, mebibyte)
	testkit.ExpectError(t, err, "limit of 1048576 bytes")
}

func TestDracoRaisesTheLimitOnlyForItsOwnMeshes(t *testing.T) {
	const zeros, refusal = `{"type":"VEC3","componentType":5126,"count":2000000}`, "decoded geometry would pass the limit of 168"
	const instanced = `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}}`
	for _, stream := range []string{dracoTriangle(), loadtest.DracoRepeats(500_000)} {
		file := func() *file { return withDraco(stream).add("accessors", zeros) }
		_, err := file().list("nodes", instanced).load()
		testkit.ExpectError(t, err, "EXT_mesh_gpu_instancing", refusal)
		_, err = file().primitives(dracoPrimitive(1, "", "", ""), `{"attributes":{"POSITION":2},"mode":0}`).load()
		testkit.ExpectError(t, err, "primitives[1]", refusal)
	}
}

func TestDracoTrianglesCostMoreThanTheirIndices(t *testing.T) {
	_, err := withDraco(loadtest.DracoRepeats(4_000_000)).load()
	testkit.ExpectError(t, err, "geometry from Draco would pass the limit")
}

func TestMeshCreditsDracoOnceHoweverOftenItIsDrawn(t *testing.T) {
	f := withDraco(loadtest.DracoRepeats(100_000)).list("nodes", slices.Repeat([]string{`{"mesh":0}`}, 100)...)
	path := filepath.Join(t.TempDir(), "copies.glb")
	testkit.OK(t, os.WriteFile(path, f.glb(), 0o600))
	_, err := gltf.Mesh(path).Load(t.Context())
	testkit.ExpectError(t, err, "merged geometry would pass the limit of 76")
}
