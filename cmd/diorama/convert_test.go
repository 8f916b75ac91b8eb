package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl64"
)

// convert returns the model that was saved, and what the command said.
func convert(t *testing.T, args ...string) (*model.Model, string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.gltf")
	said := program.Start(t, append([]string{"convert", "-o", output}, args...)...).Succeeds().Stderr
	m, err := gltf.Load(t.Context(), output, nil)
	testkit.OK(t, err)
	return m, said
}

func TestConvertJoinsModelsAtTheirCoordinates(t *testing.T) {
	odd := save(t, withField(boxGLTF(mgl64.Vec3{2, 2, 2}, mgl64.Vec3{0, 0, 5}), `"extensionsUsed": ["ACME_sparkle"]`))
	m, said := convert(t, save(t, cubeGLTF()), odd, "--up", "z")
	want := asset.Bounds{Min: mgl64.Vec3{-1, -0.5, -1}, Max: mgl64.Vec3{1, 6, 1}}
	if s := m.Summarize(); s.Triangles != 24 || s.Bounds.Min.Sub(want.Min).Len()+s.Bounds.Max.Sub(want.Max).Len() > 1e-9 {
		t.Errorf("got %+v, want 24 triangles in %v", s, want)
	}
	if want := "diorama: warning: " + odd + `: the extension "ACME_sparkle" is not applied` + "\n"; said != want {
		t.Errorf("it said %q, want %q", said, want)
	}
}

func TestConvertSimplifiesAndSmooths(t *testing.T) {
	scan := filepath.Join(testkit.Corpus(t), "models/ply/cycloidal.ply")
	m, said := convert(t, scan, "--simplify", "0.25", "--crease", "30")
	g, _ := m.Roots[0].Drawables[0].Mesh.Geometry()
	if share := float64(g.Primitives()) / 43368; share < 0.24 || share > 0.26 || len(g.Normals) == 0 || said != "" {
		t.Errorf("%.3f of the triangles, with %d normals; it said %q", share, len(g.Normals), said)
	}
	_, said = convert(t, save(t, cubeGLTF()), "--simplify", "0.25")
	wantPhrases(t, said, "12 of 12 triangles are kept", "--tolerance")
}

func TestConvertKeepsOneClipOrItsPose(t *testing.T) {
	path := filepath.Join(testkit.Corpus(t), "models/gltf/Fox/Fox.glb")
	running, _ := convert(t, path, "--animation", "Run")
	if len(running.Clips) != 1 || running.Clips[0].Name() != "Run" {
		t.Fatalf("clips %v", running.Clips)
	}
	still, _ := convert(t, path, "--animation", "Run", "--time", "0.4")
	got, want := still.Summarize().Bounds, running.Pose(running.Clips[0], 0.4).Summarize().Bounds
	if len(still.Clips) != 0 || got.Min.Sub(want.Min).Len()+got.Max.Sub(want.Max).Len() > 1e-3 {
		t.Errorf("%d clips and the bounds %v, want none and %v", len(still.Clips), got, want)
	}
}

func TestConvertKeepsTheAttribution(t *testing.T) {
	fox := filepath.Join(testkit.Corpus(t), "models/gltf/Fox/Fox.glb")
	for _, args := range [][]string{{fox}, {fox, save(t, cubeGLTF()), "--simplify", "1"}} {
		m, _ := convert(t, args...)
		if len(m.Notices) != 1 {
			t.Fatalf("notices %q", m.Notices)
		}
		wantPhrases(t, m.Notices[0].Copyright, "CC-BY 4.0")
	}
}

func TestConvertRefuses(t *testing.T) {
	cube := save(t, cubeGLTF())
	folder := filepath.Dir(cube)
	out, heights, user := filepath.Join(folder, "out.glb"), filepath.Join(folder, "hill.asc"), filepath.Join(folder, "user.gltf")
	testkit.OK(t, os.WriteFile(heights, nil, 0o666), os.WriteFile(user, []byte(withField(cubeGLTF(), `"images": [{"uri": "model.gltf"}]`)), 0o666))
	for phrase, args := range map[string][]string{
		"would replace the input":   {cube, "-o", folder + "/./model.gltf"},
		"was read from that file":   {user, "-o", cube},
		"must end in .glb or .gltf": {cube, "-o", filepath.Join(folder, "out.obj")},
		"there is no folder":        {cube, "-o", filepath.Join(folder, "none", "out.glb")},
		"convert takes models":      {cube, heights, "-o", out},
		"--simplify is 50":          {cube, "-o", out, "--simplify", "50"},
		"needs --simplify":          {cube, "-o", out, "--tolerance", "0.1"},
		"unknown flag --encoding":   {cube, "-o", out, "--encoding", "terrarium"},
		"--crease is 200":           {cube, "-o", out, "--crease", "200"},
	} {
		program.Start(t, append([]string{"convert"}, args...)...).Fails(phrase)
	}
	if len(testkit.Must(os.ReadDir(folder))) != 3 || string(testkit.Must(os.ReadFile(cube))) != cubeGLTF() {
		t.Error("a file was written")
	}
}
