package obj_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/obj"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var format = loadtest.Format{Loader: obj.Load, Name: "test.obj"}

const square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

var (
	corners = []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}
	quad    = asset.Geometry{Positions: corners, Indices: []uint32{0, 1, 2, 0, 2, 3}}
)

func TestTextAsItIsSaved(t *testing.T) {
	files := loadtest.Saved(square + "f 1 2 3 4\n")
	files["negative indices"] = "v 9 9 9\n" + square + "f -4 -3 -2 -1\nv 9 9 9\n"
	files["integers as 1.0"] = square + "f 1.0 2.0 +3 4e0\n"
	files["faces first"] = "f 1 2 3 4\n" + square
	files["comments"] = "# saved in C:\\\n" + square + "f 1 2 3 4 # top\n"
	files["continued lines"] = square + "f 1 2\\\r\n 3 \\ \n4\n"
	files["empty slots"] = square + "f 1/ 2// 3/0/0 4\n"
	files["weights"] = strings.ReplaceAll(square, "\n", " 1.0\n") + "f 1 2 3 4\n"
	files["normals of no length"] = square + "vn 0 0 0\nvn -nan(ind) 1.#QNAN 0\nf 1//1 2//2 3//1 4//1\n"
	for name, data := range files {
		loadtest.Equal(t, name, loadtest.Geometry(format.Good(t, data), 0), quad)
	}
}

func TestCornersShareVerticesOnlyWhenAlike(t *testing.T) {
	m := format.Good(t, square+"vt 0.25\nvt 1 0.75 0\nvn 0 0 5\nvn 0 0 0\nf 1/1/1 2/1/1 3/1/1\nf 1/-2/-2 3/2/1 4/2/2\n")
	loadtest.Equal(t, "geometry", loadtest.Geometry(m, 0), asset.Geometry{
		Positions: []mgl32.Vec3{corners[0], corners[1], corners[2], corners[2], corners[3]},
		Normals:   slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 5),
		UVs:       [2][]mgl32.Vec2{{{0.25, 1}, {0.25, 1}, {0.25, 1}, {1, 0.25}, {1, 0.25}}},
		Indices:   []uint32{0, 1, 2, 0, 3, 4},
	})
}

func TestIndicesThatLeadNowhereAreAsIfAbsent(t *testing.T) {
	const uvs, normals = "texture coordinates that the file lacks", "normals that the file lacks"
	for _, c := range []struct {
		written, meant string
		warnings       []string
	}{
		{"f 1/1 2/2 3/3\n", "f 1 2 3\n", []string{uvs}},
		{"vn 0 1 0\nf 1/1/1 2/2/1 3/3/1\n", "vn 0 1 0\nf 1//1 2//1 3//1\n", []string{uvs}},
		{"f 1/1/1 2/1/1 3/1/1\nvt 1 0\n", "vt 1 0\nf 1/1 2/1 3/1\n", []string{normals}},
		{"f 1/-1/-1 2/-2/-2 3/2000000000/2000000000\n", "f 1 2 3\n", []string{uvs, normals}},
		{"s 1\nf 1//1 2//2 3//3\n", "s 1\nf 1 2 3\n", []string{normals}},
		{"vn 0 1 0\nf 1//1 2//1 3//1\nf 1//1 3//1 4//2\n", "vn 0 1 0\nf 1//1 2//1 3//1\nf 1 3 4\n", []string{normals}},
	} {
		got, want := format.Good(t, square+c.written, c.warnings...), format.Good(t, square+c.meant)
		loadtest.Equal(t, c.written, got.Summarize(), want.Summarize())
		for i := range loadtest.Drawables(want) {
			loadtest.Equal(t, c.written, loadtest.Geometry(got, i), loadtest.Geometry(want, i))
		}
	}
}

func TestSmoothingGroups(t *testing.T) {
	// Two faces meet at a right angle along the Y axis, with a seam in their texture.
	const fold = "v 0 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 -1\nvt 0 0\ns %s\nf 1 3 2\ng other\ns %s\nf 1/1 2/1 4/1\n"
	for groups, want := range map[[2]string]mgl32.Vec3{{"1", "1"}: {-math.Sqrt2 / 2, 0, math.Sqrt2 / 2}, {"1", "2"}: {0, 0, 1}, {"on", "0"}: {0, 0, 1}} {
		if got := loadtest.Geometry(format.Good(t, fmt.Sprintf(fold, groups[0], groups[1])), 0).Normals[0]; got.Sub(want).Len() > 1e-6 {
			t.Errorf("groups %v: normal %v, want %v", groups, got, want)
		}
	}
	loadtest.Equal(t, "off", loadtest.Geometry(format.Good(t, fmt.Sprintf(fold, "OFF", "1")), 0).Normals, nil)
}

func TestVertexColours(t *testing.T) {
	for _, orange := range []string{"1 0.2 0", "255 51 0", "65535 13107 0", "1 0.2 0 1"} {
		m := format.Good(t, "v 0 0 0\nv 1 0 0 "+orange+"\nv 0 1 0\nv 0 0 1\nf 1 2 3\no plain\nf 1 3 4\n")
		loadtest.Equal(t, orange, loadtest.Geometry(m, 0).Colors, []asset.Color{asset.White(), asset.SRGB(255, 51, 0), asset.White()})
		loadtest.Equal(t, "material", loadtest.Material(m, 0).Color, asset.White())
		loadtest.Equal(t, "a part with none", loadtest.Geometry(m, 1).Colors, nil)
	}
}

func TestObjectsAndGroups(t *testing.T) {
	m := format.Good(t, square+"o Car #2\ng wheel\nf 1 2 3\ng empty\ng door\nf 1 2 3\ng wheel\nf 1 3 4\no Road\nf 4 3 2\n")
	var tree []string
	for node := range m.Nodes() {
		tree = append(tree, fmt.Sprint(node.Name, " ", len(node.Children), len(node.Drawables)))
	}
	loadtest.Equal(t, "tree", tree, []string{" 2 0", "Car #2 2 0", "wheel 0 1", "door 0 1", "Road 0 1"})
	loadtest.Equal(t, "wheel", loadtest.Geometry(m, 0), quad)
	loadtest.Equal(t, "road", loadtest.Geometry(m, 2).Positions, []mgl32.Vec3{corners[3], corners[2], corners[1]})
}

func TestLinesAndPoints(t *testing.T) {
	m := format.Good(t, square+"l 1 2 3\nl 3 4\np 1 2\np 3 4\nf 1 2\nsurf 0 1\n", "too few corners", `"surf" is not read`)
	cloud := asset.Geometry{Topology: asset.Points, Positions: corners}
	loadtest.Equal(t, "lines", loadtest.Geometry(m, 0), asset.Geometry{Topology: asset.Lines, Positions: corners, Indices: []uint32{0, 1, 1, 2, 2, 3}})
	loadtest.Equal(t, "points", loadtest.Geometry(m, 1), cloud)
	loadtest.Equal(t, "vertices alone", loadtest.Geometry(format.Good(t, square, "drawn as points"), 0), cloud)
}

func TestConcaveFace(t *testing.T) {
	loadtest.Equal(t, "area", loadtest.Area(format.Good(t, "v 2 5 0\nv 2 5 1\nv 1 5 1\nv 1 5 2\nv 0 5 2\nv 0 5 0\nf 1 2 3 4 5 6\n")), 3)
}

func TestSurveyKeepsMillimetres(t *testing.T) {
	m := format.Good(t, "v 0 0 0\nv 635619.851 5848899.702 406.003\nv 635720.853 5848899.702 406\nv 635619.851 5848950.707 406\nf 2 3 4\n")
	if b := m.Summarize().Bounds; b.Max.Sub(mgl64.Vec3{635720.853, 5848950.707, 406.003}).Len() > 1e-4 {
		t.Errorf("bounds %v", b)
	}
}

func TestFaults(t *testing.T) {
	var groups strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&groups, "g %d\np 1\n", i)
	}
	format.Refuses(t, map[string]string{
		"has no vertices": "\x64\x86\x03\x00 a compiler's output\n",
		"line 5: vertex 5 does not exist: the file has 4":    square + "f 1 2 5\n",
		"line 5: vertex 0 does not exist":                    square + "f 0 1 2\n",
		"line 5: vertex -5 does not exist: 4 come before it": square + "f -5 1 2\n" + square,
		"line 5: vertex 2000000000 does not exist":           square + "f 1/1 2/1 2000000000/1\n",
		"line 7: vertex 5 does not exist":                    square + "vn 0 \\\n0 1\nf 1//1 2//1 5//2\n",
		`line 5: "99999999999" is not a whole number`:        square + "f 1 2 99999999999\n",
		`line 5: "1.5" is not a whole number`:                square + "f 1.5 2 3\n",
		`line 5: "" is not a whole number`:                   square + "f 1/1/1/1 2 3\n",
		"line 5: the file is truncated":                      square + "f 1 2",
		"line 6: the file is truncated: it ends within":      square + "vt 0 0\nf 1/1 2/1 3",
		"ends before any face":                               square + "vt 0 0\n",
		"line 5: a number is missing":                        square + "v 1 2",
		`line 1: "0,5" is not a number: decimals take`:       "v 0,5 0 0\n",
		"line 1: the vertex [NaN 0 0] is not finite":         "v nan 0 0\n",
		"line 5: a polygon has more corners than the limit":  square + "f" + strings.Repeat(" 1", 70_000),
		"line 5 is longer than the limit of 16 MiB":          square + strings.Repeat("x", 17<<20),
		"more meshes than the limit":                         square + groups.String(),
	})
}

func TestRandomFileOfManyBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var (
		text      strings.Builder
		positions []mgl32.Vec3
		want      [3][]mgl32.Vec3
	)
	for range 20_000 {
		p, group := mgl32.Vec3{random.Float32(), random.Float32(), -random.Float32()}, random.IntN(len(want))
		if len(positions) < len(want) {
			group = len(positions)
		}
		positions = append(positions, p)
		fmt.Fprintf(&text, "v %v %v %v\r\nvt 0 0\r\ng %d\r\nf", p[0], p[1], p[2], group)
		for range 3 {
			i := random.IntN(len(positions))
			want[group] = append(want[group], positions[i])
			fmt.Fprintf(&text, " \\\r\n%d/-1", []int{i + 1, i - len(positions)}[random.IntN(2)])
		}
		text.WriteString("\r\n")
	}
	m := format.Good(t, text.String())
	for group := range want {
		if !slices.Equal(slices.Collect(loadtest.Geometry(m, group).Corners()), want[group]) {
			t.Errorf("group %d differs", group)
		}
	}
	format.Streams(t, text.String())
	format.Refuses(t, map[string]string{"line 140001: vertex 20001": text.String() + "f 1 2 20001\n"})
}

func FuzzLoad(f *testing.F) {
	withLibrary("newmtl a\nmap_Kd -s 2 2 skin.png\n").Fuzz(f, textured, "v 1 2 3 1 0 0\nl 1 1\np -1\n",
		square+"v 0.5 0.2 0\nvn 0 0 1\no a\ng b\ns 1\nf 1 5 2 3 4\nf 1//1 2//1 \\\n3//1\n")
}

func TestAFaceTooWideForFloat32GetsAWarning(t *testing.T) {
	format.Good(t, square+"v 5000000.2 0 0\nf 1 2 -1\n", "rounds some by up to 0.2")
}

func TestADistantPartIsShadedAsANearOne(t *testing.T) {
	const tent = "s 1\nvt 0 0\nv %[1]s.0625 0 0 1 0 0\nv %[1]s.1875 0 0 1 0 0\nv %[1]s.125 0.1 0.1 0 0 1\nf -3/1 -2/1 -1/1\n"
	m := format.Good(t, square+fmt.Sprintf(tent, "0")+fmt.Sprintf(tent, "5000000"))
	loadtest.Equal(t, "the distant part", loadtest.Geometry(m, 1), loadtest.Geometry(m, 0))
}
