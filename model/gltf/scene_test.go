package gltf_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/go-gl/mathgl/mgl64"
)

// outline writes trees as "a(b c) d".
func outline(nodes []*model.Node) (text string) {
	for i, node := range nodes {
		if i > 0 {
			text += " "
		}
		if text += node.Name; len(node.Children) > 0 {
			text += "(" + outline(node.Children) + ")"
		}
	}
	return text
}

func TestSceneChoice(t *testing.T) {
	f := triangle().list("nodes", `{"name":"c"}`, `{"name":"a","children":[3,0]}`, `{"name":"d"}`, `{"name":"b"}`)
	equal(t, "no scenes", outline(f.model(t).Roots), "a(b c) d")
	f.list("scenes", `{"nodes":[2]}`, `{"nodes":[2,1]}`, `{}`)
	equal(t, "no default scene", outline(f.model(t).Roots), "d")
	equal(t, "default scene", outline(f.set("scene", "1").model(t).Roots), "d a(b c)")
	equal(t, "empty scene", outline(f.set("scene", "2").model(t, "nothing to draw").Roots), "")
	equal(t, "name", f.set("scene", "0").model(t).Name, "test")
}

func TestOnlyWhatTheSceneUsesIsRead(t *testing.T) {
	f := textured(`{"uri":"missing.png"}`).list("scenes", `{"nodes":[1]}`).add("nodes", `{"mesh":1}`).
		add("meshes", `{"primitives":[{"attributes":{"POSITION":0}}]}`, `{"primitives":[{"attributes":{"POSITION":99}}]}`)
	f.list("buffers", fmt.Sprintf(`{"byteLength":%d}`, len(f.bin)), `{"uri":"missing.bin","byteLength":4}`)
	equal(t, "triangles", f.model(t).Summarize().Triangles, 1)
}

func transformOf(t *testing.T, node string, warnings ...string) *components.Transform {
	t.Helper()
	return triangle().list("nodes", node).model(t, warnings...).Roots[0].Transform
}

func TestTRSIsTakenLiterally(t *testing.T) {
	equal(t, "none", transformOf(t, `{}`), nil)
	equal(t, "translation", *transformOf(t, `{"translation":[1,2,3]}`), components.At(1, 2, 3))
	equal(t, "zero scale", *transformOf(t, `{"scale":[0,0,0]}`), components.At(0, 0, 0).Scaled(0, 0, 0))
	equal(t, "rotation", transformOf(t, `{"rotation":[0,0.6,0,0.8]}`).Rotation, mgl64.Quat{W: 0.8, V: mgl64.Vec3{0, 0.6, 0}})
	equal(t, "zero rotation", transformOf(t, `{"rotation":[0,0,0,0]}`).Rotation, mgl64.QuatIdent())
}

func TestMatricesDecompose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scales := []float64{0, 1, -1, 1e-9, -250}
	for i := range 4 * 125 {
		axis, angle := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}, 7*random.Float64()
		if i < 125 {
			angle = 0
		}
		want := mgl64.Translate3D(1, -2, 3).Mul4(mgl64.HomogRotate3D(angle, axis.Normalize())).
			Mul4(mgl64.Scale3D(scales[i%5], scales[i/5%5], scales[i/25%5]))
		got := transformOf(t, fmt.Sprintf(`{"matrix":%s}`, testkit.Must(json.Marshal(want)))).Matrix()
		for column := range 4 {
			if off := got.Col(column).Sub(want.Col(column)).Len(); !(off <= 1e-9*want.Col(column).Len()) {
				t.Fatalf("got\n%vwant\n%v", got, want)
			}
		}
	}
}

func TestShearWarns(t *testing.T) {
	got := transformOf(t, `{"matrix":[1,0,0,0, 1,1,0,0, 0,0,1,0, 4,5,6,1]}`, "nodes[0]: its matrix shears")
	equal(t, "position", got.Position, mgl64.Vec3{4, 5, 6})
	transformOf(t, `{"matrix":[0.866,0.5,0,0, -0.5,0.867,0,0, 0,0,1,0, 0,0,0,1]}`)
}

func TestWhatIsNotAppliedWarnsOnce(t *testing.T) {
	f := triangle().list("extensionsUsed", `"KHR_materials_diffuse_transmission"`, `"KHR_materials_unlit"`, `"KHR_xmp_json_ld"`, `"ACME_glitter"`, `"ACME_glitter"`)
	equal(t, "triangles", f.model(t, "KHR_materials_diffuse_transmission", "ACME_glitter").Summarize().Triangles, 1)
}

func TestScenesAreChosenByNameThenIndex(t *testing.T) {
	f := nodes(`{"name":"a"}`, `{"name":"b"}`).list("scenes", `{"nodes":[0]}`, `{"name":"night","nodes":[1]}`).set("scene", "1")
	load := func(scene string) (*model.Model, error) {
		return gltf.Load(t.Context(), "test.glb", &model.Options{FS: f.beside("test.glb", f.glb()).neighbours, Scene: scene})
	}
	for scene, want := range map[string]string{"": "b", "0": "a", "night": "b"} {
		equal(t, scene, outline(testkit.Must(load(scene)).Roots), want)
	}
	equal(t, "names", f.model(t).Scenes, []string{"", "night"})
	_, err := load("2")
	testkit.ExpectError(t, err, `there is no scene "2": the file has 0 "", 1 "night"`)
}

// three.js builds a scene from its roots down, and so never sees the parent.
func TestAParentOutsideTheSceneIsLeftOut(t *testing.T) {
	f := nodes(`{"name":"out","translation":[9,0,0],"mesh":0,"children":[1,2]}`, `{"name":"in","translation":[0,1,0],"mesh":0}`, `{"mesh":0}`).
		list("scenes", `{"nodes":[1]}`).floats(1, 0).floats(3, 0, 0, 5).
		list("animations", `{"samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}`)
	m := f.model(t)
	equal(t, "tree", outline(m.Roots), "in")
	wantOrigin(t, m.Pose(m.Clips[0], 0), mgl64.Vec3{0, 1, 0})
}

func TestAParentOutsideTheSceneIsKeptIfASkinNeedsIt(t *testing.T) {
	f := skinned([]uint16{0, 1, 0, 0}, 0.5, 0.5, 0, 0).list("scenes", `{"nodes":[0]}`).list("nodes",
		`{"name":"body","mesh":0,"skin":0,"children":[1]}`, `{"name":"arm"}`, `{"name":"hips","children":[0]}`,
		`{"name":"rig","translation":[8,0,0],"children":[2,4]}`, `{"name":"leg"}`)
	equal(t, "joints within", outline(f.list("skins", `{"joints":[0,1]}`).model(t).Roots), "body(arm)")
	m := f.list("skins", `{"joints":[1,4]}`).model(t)
	equal(t, "a joint outside", outline(m.Roots), "rig(leg hips(body(arm)))")
	wantOrigin(t, m.Pose(nil, 0), mgl64.Vec3{8, 0, 0})
}
