package gltf_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
)

const mebibyte = 1 << 20

func (f *file) loadWithin(t *testing.T, maxBytes int64) (*model.Model, error) {
	return gltf.Load(t.Context(), "test.glb", &model.Options{FS: f.beside("test.glb", f.glb()).neighbours, MaxBytes: maxBytes})
}

// zeros returns a small file that expands to this many points.
func zeros(points int) *file {
	return triangle().list("accessors", fmt.Sprintf(`{"type":"VEC3","componentType":5126,"count":%d}`, points)).
		primitives(`{"attributes":{"POSITION":0},"mode":0}`)
}

func TestMaxBytesLowersTheLimitOnGeometry(t *testing.T) {
	const points = 2 * mebibyte / 12
	for _, maxBytes := range []int64{0, 8 * mebibyte} {
		equal(t, "points", len(geometry(testkit.Must(zeros(points).loadWithin(t, maxBytes))).Positions), points)
	}
	_, err := zeros(points).loadWithin(t, mebibyte)
	testkit.ExpectError(t, err, "limit of 1048576 bytes")
}

func TestMaxBytesRaisesNoLimit(t *testing.T) {
	_, err := zeros(32*mebibyte/12).loadWithin(t, 1024*mebibyte)
	testkit.ExpectError(t, err, "limit of 167")
}

func TestMaxBytesLeavesOutATextureWithAWarning(t *testing.T) {
	var picture bytes.Buffer
	testkit.Must(0, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1024, 512))))
	f := textured(`{"uri":"wide.png"}`).beside("wide.png", picture.Bytes())

	m := testkit.Must(f.loadWithin(t, 3*mebibyte))
	equal(t, "textures and warnings within the limit", []int{m.Summarize().Textures, len(m.Warnings)}, []int{1, 0})

	m = testkit.Must(f.loadWithin(t, mebibyte))
	equal(t, "textures and triangles over it", []int{m.Summarize().Textures, m.Summarize().Triangles}, []int{0, 1})
	if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], "limit of 1048576 bytes") {
		t.Errorf("warnings %q, want one with the limit", m.Warnings)
	}
}

func TestGeometryAndTexturesShareMaxBytes(t *testing.T) {
	var picture bytes.Buffer
	testkit.Must(0, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1024, 512))))
	f := textured(`{"uri":"wide.png"}`).beside("wide.png", picture.Bytes()).
		add("accessors", fmt.Sprintf(`{"type":"VEC3","componentType":5126,"count":%d}`, 2*mebibyte/12)).
		add("meshes", `{"primitives":[{"attributes":{"POSITION":2},"mode":0}]}`).add("nodes", `{"mesh":1}`)
	for maxBytes, want := range map[int64]int{3 * mebibyte: 0, 5 * mebibyte: 1} {
		equal(t, "textures", testkit.Must(f.loadWithin(t, maxBytes)).Summarize().Textures, want)
	}
}
