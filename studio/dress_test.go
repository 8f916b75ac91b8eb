package studio_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/diorama3d/diorama/studio"
)

// roofs are two triangles that meet at 20°, in each format.
var roofs = map[string]string{
	"roof.obj": "v 0 0 0\nv 0 0 1\nv 1 -0.1763 0\nv -1 -0.1763 0\nf 1 2 3\nf 2 1 4\n",
	"roof.STL": "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 0 1\nvertex 1 -0.1763 0\nendloop\nendfacet\n" +
		"facet normal 0 0 0\nouter loop\nvertex 0 0 1\nvertex 0 0 0\nvertex -1 -0.1763 0\nendloop\nendfacet\nendsolid\n",
	"roof.ply": "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 2\n" +
		"property list uchar int vertex_indices\nend_header\n0 0 0\n0 0 1\n1 -0.1763 0\n-1 -0.1763 0\n3 0 1 2\n3 1 0 3\n",
}

func decode(t *testing.T, name, text string) *model.Model {
	t.Helper()
	m, err := formats.Decode(t.Context(), name, []byte(text), nil)
	testkit.OK(t, err)
	return m
}

func firstDrawable(m *model.Model) (d components.Drawable) {
	for part := range m.Pose(nil, 0).Parts() {
		return part.Drawable
	}
	return d
}

// shown returns what a studio draws of a model first.
func shown(t *testing.T, o studio.Options, m *model.Model) (d components.Drawable) {
	t.Helper()
	s := build(t, o, studio.Subject{Model: m})
	for e := range s.Scene.Subtree(s.Root) {
		if d, ok := ecs.Lookup[components.Drawable](s.Scene.World(), e); ok {
			return d
		}
	}
	return d
}

func TestBareModelsAreSmoothedByTheirCrease(t *testing.T) {
	isSmooth := func(d components.Drawable) bool {
		g, _ := d.Mesh.Geometry()
		for _, normal := range g.Normals {
			if normal.Y() > 0.999 {
				return true
			}
		}
		return false
	}
	for name, text := range roofs {
		m := decode(t, name, text)
		if !isSmooth(shown(t, studio.Options{}, m)) || isSmooth(shown(t, studio.Options{Crease: new(0.3)}, m)) {
			t.Errorf("%s is not smoothed at 30°, or is at 17°", name)
		}
		if own := firstDrawable(m); isSmooth(own) || shown(t, studio.Options{Crease: new(0.0)}, m).Mesh != own.Mesh {
			t.Errorf("%s has been changed, or a Crease of 0 does not leave it alone", name)
		}
	}
}

func TestBareModelsAreGreyAndStayAsTheyWere(t *testing.T) {
	for name, text := range map[string]string{"a.obj": roofs["roof.obj"], "a.stl": roofs["roof.STL"], "a.ply": roofs["roof.ply"], "dots.obj": "v 0 0 0\nv 1 1 1\n"} {
		m := decode(t, name, text)
		own := firstDrawable(m)
		before := own.Material.Options()
		if level, _, _, _ := shown(t, studio.Options{}, m).Material.Options().Color.SRGB(); level < 130 || level > 190 {
			t.Errorf("%s has a grey of %d", name, level)
		}
		if after := own.Material.Options(); firstDrawable(m) != own || after.Color != before.Color || after.Thickness != before.Thickness {
			t.Errorf("%s has been changed", name)
		}
		if shown(t, studio.Options{Plain: true}, m) != own {
			t.Errorf("%s is not plain", name)
		}
	}
}

func TestWhatAFileSaysIsKept(t *testing.T) {
	colored := decode(t, "a.obj", "v 0 0 0 1 0 0\nv 0 0 1 0 1 0\nv 1 0 0 0 0 1\nvn 1 1 0\nf 1//1 2//1 3//1\n")
	painted := decode(t, "a.obj", roofs["roof.obj"])
	firstDrawable(painted).Material.SetOptions(asset.MaterialOptions{Color: asset.RGB(1, 0, 0)})
	if shown(t, studio.Options{}, colored) != firstDrawable(colored) || shown(t, studio.Options{}, painted).Material != firstDrawable(painted).Material {
		t.Error("an OBJ's colours, normals or material are replaced")
	}
	flat, err := formats.Load(t.Context(), filepath.Join(testkit.Corpus(t), "models/gltf/TriangleWithoutIndices/TriangleWithoutIndices.gltf"), nil)
	testkit.OK(t, err)
	if shown(t, studio.Options{}, flat) != firstDrawable(flat) {
		t.Error("a glTF mesh with no normals and no material is not left as it is")
	}
}

func TestABarePartIsDressedAmongOthersOnceSaved(t *testing.T) {
	flat := &model.Model{Roots: []*model.Node{{Drawables: []components.Drawable{firstDrawable(decode(t, "a.stl", roofs["roof.STL"]))}}}}
	for name, text := range roofs {
		for _, bareFirst := range []bool{true, false} {
			parts := []*model.Model{flat, decode(t, name, text)}
			if bareFirst {
				slices.Reverse(parts)
			}
			scene := frontend.NewScene()
			var file bytes.Buffer
			testkit.Must(gltf.Write(t.Context(), &file, scene.Model(scene.Instantiate(model.Join(parts...)))))
			back := decode(t, "a.glb", file.String())
			own, now := firstDrawable(back), shown(t, studio.Options{}, back)
			if smoothed, greyed := now.Mesh != own.Mesh, now.Material != own.Material; smoothed != bareFirst || greyed != bareFirst {
				t.Errorf("%s: the first part is bare: %t, smoothed: %t, greyed: %t", name, bareFirst, smoothed, greyed)
			}
		}
	}
}
