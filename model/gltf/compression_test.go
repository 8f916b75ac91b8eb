package gltf_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl32"
)

// compressed returns a triangle whose indices are 2, 0, 1, in a stream with these fields, which override.
func compressed(fields string) *file {
	f := triangle().add("bufferViews", `{"buffer":1,"byteLength":6,"extensions":{"EXT_meshopt_compression":
		{"buffer":0,"byteOffset":36,"byteLength":8,"byteStride":2,"count":3,"mode":"INDICES"`+fields+`}}}`)
	f.bin = append(f.bin, 0xd1, 8, 6, 4, 0, 0, 0, 0)
	return f.add("accessors", `{"bufferView":1,"type":"SCALAR","componentType":5123,"count":3}`).
		primitives(`{"attributes":{"POSITION":0},"indices":1}`).list("extensionsRequired", `"EXT_meshopt_compression"`)
}

func TestCompressedViews(t *testing.T) {
	equal(t, "indices", geometry(compressed("").model(t)).Indices, []uint32{2, 0, 1})
	wantRefused(t, map[string]*file{
		"bufferViews[1]: EXT_meshopt_compression: truncated: 8 bytes cannot hold 4000000000": compressed(`,"count":4e9`),

		"ends at byte 45, but buffers[0] has 44":         compressed(`,"byteLength":9`),
		"3 elements of 4 bytes do not make the view's 6": compressed(`,"byteStride":4`),
	})
}

func repacked(t *testing.T, file string, flags ...string) *model.Model {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.glb")
	if log, err := exec.CommandContext(t.Context(), "gltfpack", append(flags, "-i", file, "-o", out)...).CombinedOutput(); err != nil {
		t.Fatalf("gltfpack: %v: %s", err, log)
	}
	m, err := gltf.Load(t.Context(), out, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// facing returns how well normals and tangents agree with the triangles' own directions.
func facing(m *model.Model) (mean mgl32.Vec2) {
	corners := 0
	for part := range m.Pose(nil, 0).Parts() {
		g := part.Geometry()
		for i := 0; len(g.Normals) > 0 && i+2 < len(g.Indices); i += 3 {
			for k := range 3 {
				a, b, c := g.Indices[i+k], g.Indices[i+(k+1)%3], g.Indices[i+(k+2)%3]
				side := g.Positions[b].Sub(g.Positions[a])
				if normal := side.Cross(g.Positions[c].Sub(g.Positions[a])); normal.Len() > 0 {
					corners++
					if mean[0] += g.Normals[a].Dot(normal.Normalize()); len(g.Tangents) > 0 {
						mean[1] += mgl32.Abs(g.Tangents[a].Vec3().Dot(side.Normalize())) * g.Tangents[a].W()
					}
				}
			}
		}
	}
	return mean.Mul(1 / float32(max(corners, 1)))
}

func TestFilesFromGltfpack(t *testing.T) {
	cases := testkit.ReferenceCases(t)
	if _, err := exec.LookPath("gltfpack"); err != nil {
		t.Skip("install gltfpack to run this test")
	}
	for _, name := range []string{"CesiumMan", "Fox", "MorphStressTest", "BoxAnimated", "NormalTangentMirrorTest"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(testkit.Corpus(t), "models/gltf", name, name+".glb")
			plain := repacked(t, file)
			wantSameMeshes(t, repacked(t, file, "-c"), plain)
			for _, flags := range [][]string{{"-cc"}, {"-cc", "-vn", "12"}} {
				m := repacked(t, file, flags...)
				if got, want := facing(m), facing(plain); !(got.Sub(want).Len() < 0.01) {
					t.Errorf("%s: normals and tangents agree by %v, want %v", flags, got, want)
				}
				for _, c := range cases {
					if c.File == file {
						c.Triangles = plain.Summarize().Triangles // gltfpack drops those with no area
						checkPose(t, m, c, 0.003)
					}
				}
			}
		})
	}
}

// wantSameMeshes allows a triangle to start at another corner, as the codec does.
func wantSameMeshes(t *testing.T, got, want *model.Model) {
	describe := func(m *model.Model) (meshes []string) {
		for part := range m.Pose(nil, 0).Parts() {
			g, _ := part.Mesh.Geometry()
			var triangles []string
			for c := range slices.Chunk(g.Indices, 3) {
				first := slices.Index(c, slices.Min(c))
				triangles = append(triangles, string(pack(slices.Concat(c[first:], c[:first]))))
			}
			meshes = append(meshes, fmt.Sprint(triangles, string(pack(g.Positions)), string(pack(g.Normals)), string(pack(g.UVs[0])), string(pack(g.Weights))))
		}
		return meshes
	}
	if !slices.Equal(describe(got), describe(want)) {
		t.Error("compression changed the meshes")
	}
}
