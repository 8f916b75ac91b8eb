package gltf_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func wantText(t *testing.T, file []byte, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !bytes.Contains(file, []byte(phrase)) {
			t.Errorf("no %s in %q", phrase, file)
		}
	}
}

// The fixture stands for files that users have saved, so it must never change.
func TestNotesOfVersion1AreReadAndWritten(t *testing.T) {
	file := testkit.Must(os.ReadFile("testdata/notes_v1.gltf"))
	for range 2 {
		m := testkit.Must(loadBytes(file))
		equal(t, "Z up", m.ZUp, true)
		equal(t, "survey", m.Survey, &model.Survey{EPSG: 2227, WKT: `LOCAL_CS["site"]`, Origin: mgl64.Vec3{1, 2, 3}, MapUnit: 0.5, HeightUnit: -2, Degrees: true})
		equal(t, "warnings", m.Warnings, []string{"X and Y are degrees, and are drawn as lengths; reproject the file to see its shape"})
		if len(m.Notices) != 2 || len(m.Roots) != 2 {
			t.Fatalf("%d notices and %d roots, want 2 of each", len(m.Notices), len(m.Roots))
		}
		m.Notices[1].Extras = testkit.Must(json.Marshal(m.Notices[1].Extras))
		equal(t, "notices", m.Notices, []model.Notice{{Name: "wall", Copyright: "CC-BY Ann"}, {Name: "hill", Copyright: "CC0 Bo", Extras: []byte(`{"title":"Hill"}`)}})
		for _, root := range m.Roots {
			root.Transform = nil
		}
		equal(t, "nodes", m.Roots, []*model.Node{
			{Name: "wall", MeshName: "dot", Drawables: m.Roots[0].Drawables, Bare: true, Extras: []byte(`{"id":42}`)},
			{Name: "strays", MeshName: "dot", Drawables: m.Roots[0].Drawables, Noise: true},
		})
		file, _ = written(t, m)
	}
	wantText(t, file, `"copyright":"CC-BY Ann\nCC0 Bo"`)

	edited := testkit.Must(loadBytes(bytes.Replace(file, []byte(`Ann\nCC0 Bo`), []byte(`Ann, and Cy`), 1)))
	equal(t, "a copyright that another program changed", edited.Notices[2:], []model.Notice{{Copyright: "CC-BY Ann, and Cy"}})
}

func TestNotesThatCannotBeReadAreAWarning(t *testing.T) {
	for _, notes := range []string{`{"version":2,"bare":true}`, `{"version":1,"bare":true,"stand":7}`} {
		node := triangle().list("nodes", `{"mesh":0,"extras":{"a":1,"diorama":`+notes+`}}`).model(t, "extras.diorama is damaged, or of a later version").Roots[0]
		equal(t, notes, []any{node.Bare, string(node.Extras)}, []any{false, `{"a":1}`})
	}
}

func TestNoticesAndExtrasAreSavedAsTheyCame(t *testing.T) {
	for _, extras := range []string{`{"license":"CC-BY-4.0","author":"Jane"}`, `"diorama"`, `[1]`, `{"diorama":{"bare":true}}`, `{"diorama":1e400}`} {
		m := triangle().set("asset", `{"version":"2.0","copyright":"© Jane","extras":`+extras+`}`).list("nodes", `{"mesh":0,"extras":`+extras+`}`).model(t)
		file, warnings := written(t, m)
		equal(t, "warnings", warnings, nil)
		wantText(t, file, `"copyright":"© Jane","extras":`+extras+`}`, `"mesh":0,"extras":`+extras+`}`)
	}
	odd := triangle().set("asset", `{"version":"2.0","copyright":2020,"extras":null}`).list("meshes", `{"name":7,"primitives":[{"attributes":{"POSITION":0}}]}`)
	equal(t, "notices of the wrong type", odd.model(t).Notices, nil)

	broken, listed := drawing(flat(), nil), drawing(flat(), nil)
	broken.Extras, listed.Extras, listed.Bare = []byte(`{`), []byte(`[1]`), true
	equal(t, "bare", outAndBack(t, of(broken, listed), "not JSON", "not an object").Roots[1].Bare, true)
}

func TestSavingWarnsOfWhatWasNotLoaded(t *testing.T) {
	const plain = `"primitives":[{"attributes":{"POSITION":0}}]`
	for _, c := range []struct {
		phrase string
		*file
	}{
		{`attributes ["COLOR_1" "_TEMP"]`, triangle().primitives(`{"attributes":{"POSITION":0,"_TEMP":0,"COLOR_0":0,"COLOR_1":0}}`, `{"attributes":{"POSITION":0,"_TEMP":0}}`)},
		{"XMP", triangle().list("extensionsUsed", `"KHR_xmp_json_ld"`)},
		{"extras", triangle().set("extras", `1`)},
		{"extras", triangle().list("scenes", `{"nodes":[0],"extras":{"a":1}}`)},
		{"extras", triangle().list("materials", `{"extras":{"a":1}}`)},
		{"extras", triangle().list("meshes", `{"extras":{"a":1},`+plain+`}`)},
		{"extras", triangle().primitives(`{"attributes":{"POSITION":0},"extras":"a"}`)},
		{"", triangle().set("extras", `{ }`).list("meshes", `{"extras":{"targetNames":[]},`+plain+`}`)},
	} {
		outAndBack(t, model.Join(c.model(t), c.model(t)), slices.DeleteFunc([]string{c.phrase}, func(s string) bool { return s == "" })...)
	}
}
