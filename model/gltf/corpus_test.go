package gltf_test

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
)

func TestCorpus(t *testing.T) {
	byFile := map[string][]testkit.ReferenceCase{}
	for _, c := range slices.Concat(testkit.ReferenceCases(t), testkit.MaterialCases(t)) {
		if ext := filepath.Ext(c.File); ext == ".gltf" || ext == ".glb" {
			byFile[c.File] = append(byFile[c.File], c)
		}
	}
	for file, cases := range byFile {
		t.Run(cases[0].Name, func(t *testing.T) {
			t.Parallel()
			m, err := gltf.Load(t.Context(), file, nil)
			if err != nil {
				t.Fatal(err)
			}
			checkWarnings(t, m, cases[0])
			for _, c := range cases {
				s := checkPose(t, m, c, 0.0001)
				if c.Animation == nil && c.Lines+c.Points == 0 {
					checkMerged(t, file, s)
				}
			}
		})
	}
}

// checkWarnings wants one for each extension that is about physics, and no others.
func checkWarnings(t *testing.T, m *model.Model, c testkit.ReferenceCase) {
	unapplied := slices.DeleteFunc(slices.Clone(c.ExtensionsUsed), func(extension string) bool {
		return !strings.HasPrefix(extension, "OMI_")
	})
	if !slices.EqualFunc(m.Warnings, unapplied, strings.Contains) {
		t.Errorf("warnings %q, want those about %q", m.Warnings, unapplied)
	}
}

func checkPose(t *testing.T, m *model.Model, c testkit.ReferenceCase, tolerance float64) model.Summary {
	pose := m.Pose(nil, 0)
	if a := c.Animation; a != nil {
		clip := m.Clips[a.Index]
		if pose = m.Pose(clip, a.Time); clip.Name() != a.Name || math.Abs(clip.Duration()-a.Duration) > 10*tolerance {
			t.Errorf("%s: the clip is %q of %g s, want %+v", c.Name, clip.Name(), clip.Duration(), a)
		}
	}
	s := pose.Summarize()
	if s.Triangles != c.Triangles || s.Lines != c.Lines || s.Points != c.Points {
		t.Errorf("%s: %d triangles, %d lines and %d points, want %d, %d and %d", c.Name, s.Triangles, s.Lines, s.Points, c.Triangles, c.Lines, c.Points)
	}
	checkBounds(t, c.Name, s.Bounds, c.Bounds, tolerance)
	return s
}

func checkMerged(t *testing.T, file string, want model.Summary) {
	g, err := gltf.Mesh(file).Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	mesh, _ := asset.NewMesh(g)
	merged := model.Model{Roots: []*model.Node{{Drawables: []components.Drawable{{Mesh: mesh}}}}}
	s := merged.Summarize()
	if s.Triangles != want.Triangles {
		t.Errorf("%d merged triangles, want %d", s.Triangles, want.Triangles)
	}
	checkBounds(t, "merged", s.Bounds, want.Bounds, 0.0001)
}

// checkBounds allows a share of the diagonal.
func checkBounds(t *testing.T, what string, got, want asset.Bounds, tolerance float64) {
	t.Helper()
	if off := max(got.Min.Sub(want.Min).Len(), got.Max.Sub(want.Max).Len()); !(off <= tolerance*want.Size().Len()) {
		t.Errorf("%s: bounds %v, want %v", what, got, want)
	}
}
