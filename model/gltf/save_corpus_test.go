package gltf_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/model/internal/cloud"
)

func corpusModels(t *testing.T) (files []string) {
	endings := []string{".gltf", ".glb", ".obj", ".ply", ".stl", ".las", ".laz", ".drc"}
	for _, folder := range []string{"models", "materials/models", "scans", "draco", "ktx2", "laz"} {
		testkit.OK(t, filepath.WalkDir(filepath.Join(testkit.Corpus(t), folder), func(path string, _ fs.DirEntry, err error) error {
			if slices.Contains(endings, filepath.Ext(path)) {
				files = append(files, path)
			}
			return err
		}))
	}
	return files
}

func TestTheCorpusGoesOutAndBack(t *testing.T) {
	for _, path := range corpusModels(t) {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			lazy := &model.Options{LazyTextures: true}
			m, err := formats.Load(t.Context(), path, lazy)
			testkit.OK(t, err)
			m.Warnings, m.Unread = nil, nil
			file, warnings := written(t, m)
			back, err := formats.Decode(t.Context(), "back.glb", file, lazy)
			testkit.OK(t, err)
			var want []string
			if m.Survey != nil && m.Survey.Degrees {
				want = []string{cloud.InDegrees}
			}
			equal(t, "warnings from reading", back.Warnings, want)

			equal(t, "warnings", warnings, nil)
			equal(t, "map", []any{back.ZUp, back.Survey}, []any{m.ZUp, m.Survey})
			equal(t, "notices", testkit.Must(json.Marshal(back.Notices)), testkit.Must(json.Marshal(m.Notices)))
			checkSameNodes(t, back, m)
			tolerance := 1e-6 * back.Summarize().Bounds.Size().Len()
			checkSameShape(t, back.Pose(nil, 0), m.Pose(nil, 0), tolerance)
			for i, clip := range m.Clips[:min(len(m.Clips), 3)] {
				checkSameShape(t, back.Pose(back.Clips[i], 0.4*clip.Duration()), m.Pose(clip, 0.4*clip.Duration()), tolerance)
			}
		})
	}
}

func checkSameNodes(t *testing.T, got, want *model.Model) {
	a, b := got.Summarize(), want.Summarize()
	a.Bounds, b.Bounds = asset.Bounds{}, asset.Bounds{}
	equal(t, "counts", a, b)
	equal(t, "clips", len(got.Clips), len(want.Clips))
	equal(t, "variants", got.Variants, want.Variants)
	nodes := slices.Collect(got.Nodes())
	for _, variant := range append([]string{""}, want.Variants...) {
		gotLook, wantLook := testkit.Must(got.Variant(variant)), testkit.Must(want.Variant(variant))
		for i, node := range slices.Collect(want.Nodes()) {
			equal(t, "name", nodes[i].Name, node.Name)
			equal(t, "bare", nodes[i].Bare, node.Bare && len(node.Drawables) > 0)
			for k := range node.Drawables {
				checkSameDrawable(t, fmt.Sprintf("%q, node %d", variant, i), gotLook.Drawable(nodes[i], k), wantLook.Drawable(node, k))
			}
		}
	}
}

func checkSameDrawable(t *testing.T, what string, got, want components.Drawable) {
	checkSameMaterial(t, what, got, want)
	g, _ := got.Mesh.Geometry()
	h, _ := want.Mesh.Geometry()
	if !slices.Equal(g.Positions, h.Positions) || !slices.Equal(g.Indices, h.Indices) || !slices.Equal(g.UVs[1], h.UVs[1]) ||
		len(h.UVs[0]) > 0 && !slices.Equal(g.UVs[0], h.UVs[0]) || len(g.Normals) != len(h.Normals) || len(g.Colors) != len(h.Colors) || !reflect.DeepEqual(g.Targets, h.Targets) {
		t.Errorf("%s: the mesh differs", what)
	}
}
