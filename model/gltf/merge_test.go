package gltf_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl32"
)

func (f *file) merged(t *testing.T) (asset.Geometry, error) {
	return gltf.Mesh(write(t, filepath.Join(t.TempDir(), "test.glb"), f.glb())).Load(t.Context())
}

// slanted returns a file whose mesh 0 is a triangle that faces no axis, with
// normals and tangents.
func slanted() *file {
	normal, tangent := mgl32.Vec3{1, 1, 1}.Normalize(), mgl32.Vec3{-1, 1, 0}.Normalize().Vec4(1)
	return triangle().
		accessor(`"type":"VEC3","componentType":5126,"count":3`, pack([]mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})).
		accessor(`"type":"VEC3","componentType":5126,"count":3`, pack([]mgl32.Vec3{normal, normal, normal})).
		accessor(`"type":"VEC4","componentType":5126,"count":3`, pack([]mgl32.Vec4{tangent, tangent, tangent})).
		primitives(`{"attributes":{"POSITION":1,"NORMAL":2,"TANGENT":3}}`)
}

func wantNear(t *testing.T, what string, got, want mgl32.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-5) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantNormalsAsWound(t *testing.T, g asset.Geometry) {
	t.Helper()
	for c := range slices.Chunk(g.Indices, 3) {
		p := g.Positions
		for _, i := range c {
			wantNear(t, "normal", g.Normals[i], p[c[1]].Sub(p[c[0]]).Cross(p[c[2]].Sub(p[c[0]])).Normalize())
		}
	}
}

func TestMeshMergesInModelSpace(t *testing.T) {
	g := testkit.Must(slanted().list("nodes",
		`{"mesh":0,"translation":[10,0,0],"scale":[-2,1,1],"children":[1]}`,
		`{"mesh":0,"translation":[1,0,0],"scale":[1,-3,1]}`).merged(t))
	equal(t, "positions", g.Positions, []mgl32.Vec3{{8, 0, 0}, {10, 1, 0}, {10, 0, 1}, {6, 0, 0}, {8, -3, 0}, {8, 0, 1}})
	equal(t, "indices, turned under one mirror and not under two", g.Indices, []uint32{0, 2, 1, 3, 4, 5})
	wantNormalsAsWound(t, g)
	wantNear(t, "tangent", g.Tangents[0].Vec3(), mgl32.Vec3{2, 1, 0}.Normalize())
	equal(t, "handedness", []float32{g.Tangents[0].W(), g.Tangents[3].W()}, []float32{-1, 1})
}

func TestMeshFillsInWhatPartsLack(t *testing.T) {
	g := testkit.Must(slanted().
		accessor(`"type":"SCALAR","componentType":5121,"count":6`, []byte{0, 1, 2, 0, 2, 1}).
		accessor(`"type":"VEC2","componentType":5126,"count":3`, pack([]float32{1, 2, 3, 4, 5, 6})).
		add("meshes", `{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":1,"TEXCOORD_1":5},"indices":4},{"attributes":{"POSITION":0},"mode":0}]}`).
		add("nodes", `{"mesh":1,"scale":[1,1,-1]}`).merged(t))
	equal(t, "triangles, vertices, tangents, first UVs", []int{g.Primitives(), len(g.Positions), len(g.Tangents), len(g.UVs[0])}, []int{3, 9, 0, 0})
	wantNormalsAsWound(t, g)
	equal(t, "colours", g.Colors[2:4], []asset.Color{asset.White(), asset.RGB(1, 0, 0)})
	equal(t, "UVs", g.UVs[1][2:5], []mgl32.Vec2{{0, 0}, {1, 2}, {5, 6}})
}

func TestMeshSurvivesZeroScale(t *testing.T) {
	g := testkit.Must(slanted().list("nodes", `{"mesh":0,"scale":[1,1,0]}`, `{"mesh":0,"scale":[0,0,0]}`).merged(t))
	wantNear(t, "flattened normal", g.Normals[0], mgl32.Vec3{0, 0, 1})
	equal(t, "collapsed normal's length", g.Normals[3].Len(), 1)
}

func TestMeshReadsNoImages(t *testing.T) {
	g := testkit.Must(textured(`{"bufferView":99}`).merged(t))
	equal(t, "positions", g.Positions, corners())
	equal(t, "normals", len(g.Normals), 0)
}

func TestMeshErrors(t *testing.T) {
	_, err := triangle().primitives(`{"attributes":{"POSITION":0},"mode":0}`).merged(t)
	testkit.ExpectError(t, err, `test.glb": the scene has no triangles`)

	forest := row(30_000).primitives(`{"attributes":{"POSITION":1}}`).list("nodes", slices.Repeat([]string{`{"mesh":0}`}, 2000)...)
	wantCheap(t, func() { _, err = forest.merged(t) })
	testkit.ExpectError(t, err, "merged geometry would pass the limit")

	path := filepath.Join(t.TempDir(), "late.glb")
	mesh := gltf.Mesh(path)
	write(t, path, triangle().glb())
	testkit.Must(mesh.Load(t.Context()))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := mesh.Load(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want context.Canceled", err)
	}
}
