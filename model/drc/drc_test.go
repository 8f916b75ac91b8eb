package drc_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/codec/draco"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/drc"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// draco_encoder 1.5.7 made testdata from PLY files: tent.drc, a pyramid with colours, at its
// defaults, and grid.drc, a flat grid of 1,024 × 1,024 vertices, with -qp 10.
func file(name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join("testdata", name))))
}

var format = loadtest.Format{Loader: drc.Load, Name: "test.drc"}

func corners() draco.Attribute {
	return loadtest.DracoAttribute[float32](draco.Position, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0)
}

func triangle(more ...draco.Attribute) string {
	return loadtest.Draco([]byte{0, 1, 2}, append(more, corners())...)
}

func TestMesh(t *testing.T) {
	uvs := loadtest.DracoAttribute[uint8](draco.TexCoord, 2, 0, 0, 255, 0, 0, 255)
	uvs.Normalized = true
	m := format.Good(t, triangle(loadtest.DracoAttribute[int8](draco.Normal, 3, 0, 0, 127, 0, 0, -127, 0, 0, 0), uvs))
	g := loadtest.Geometry(m, 0)
	loadtest.Equal(t, "indices", g.Indices, []uint32{0, 1, 2})
	loadtest.Equal(t, "positions", g.Positions, []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})
	loadtest.Equal(t, "normals", g.Normals, []mgl32.Vec3{{0, 0, 1}, {0, 0, -1}, {0, 0, 1}})
	loadtest.Equal(t, "texture coordinates", g.UVs[0], []mgl32.Vec2{{0, 1}, {1, 1}, {0, 0}})
	loadtest.Equal(t, "two sides", loadtest.Material(m, 0).DoubleSided, true)
}

func TestColoursOfAnyScale(t *testing.T) {
	for name, data := range map[string]string{
		"encoded":     file("tent.drc"),
		"opaque":      triangle(loadtest.DracoAttribute(draco.Color, 4, slices.Repeat([]uint8{200, 100, 50, 255}, 3)...)),
		"16 bits":     triangle(loadtest.DracoAttribute(draco.Color, 3, slices.Repeat([]uint16{200 * 257, 100 * 257, 50 * 257}, 3)...)),
		"8 bits wide": triangle(loadtest.DracoAttribute(draco.Color, 3, slices.Repeat([]uint16{200, 100, 50}, 3)...)),
		"fractions":   triangle(loadtest.DracoAttribute(draco.Color, 3, slices.Repeat([]float32{200. / 255, 100. / 255, 50. / 255}, 3)...)),
	} {
		m, want := format.Good(t, data), asset.SRGB(200, 100, 50)
		if colors := loadtest.Geometry(m, 0).Colors; !slices.ContainsFunc(colors, func(c asset.Color) bool {
			return mgl32.Vec4{c.R - want.R, c.G - want.G, c.B - want.B, c.A - 1}.Len() < 1e-4
		}) {
			t.Errorf("%s: colours %v, want %v among them", name, colors, want)
		}
		loadtest.Equal(t, name, loadtest.Material(m, 0).Color, asset.White())
	}
}

func TestWhatIsLeftOutIsAWarning(t *testing.T) {
	format.Good(t, triangle(loadtest.DracoAttribute[uint8](draco.Color, 1, 1, 2, 3)), "colour attribute is left out: it has 1 components")
}

func TestAlphaBlendsWhereItIsMeant(t *testing.T) {
	m := format.Good(t, triangle(loadtest.DracoAttribute[uint8](draco.Color, 4, 1, 1, 1, 255, 2, 2, 2, 255, 3, 3, 3, 51)))
	loadtest.Equal(t, "mode", loadtest.Material(m, 0).AlphaMode, asset.Blend)
	loadtest.Equal(t, "alpha", loadtest.Geometry(m, 0).Colors[2].A, 0.2)
	m = format.Good(t, triangle(loadtest.DracoAttribute[uint8](draco.Color, 4, 1, 1, 1, 0, 2, 2, 2, 0, 3, 3, 3, 0)))
	loadtest.Equal(t, "mode when all is zero", loadtest.Material(m, 0).AlphaMode, asset.Opaque)
}

func TestCloudDropsPointsThatAreNotFinite(t *testing.T) {
	nan := float32(math.NaN())
	m := format.Good(t, loadtest.Draco(nil,
		loadtest.DracoAttribute(draco.Position, 3, nan, 0, 0, 1, 2, 3), loadtest.DracoAttribute[uint8](draco.Color, 3, 0, 0, 0, 255, 255, 255),
	), "not finite are left out: 1 of them")
	loadtest.Equal(t, "cloud", loadtest.Geometry(m, 0), asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{1, 2, 3}}, Colors: []asset.Color{asset.White()}})
	m = format.Good(t, loadtest.Draco(nil, loadtest.DracoAttribute(draco.Position, 3, nan, 0, 0)), "1 of them")
	loadtest.Equal(t, "points", m.Summarize().Points, 0)
}

func TestSurveyKeepsItsMillimetres(t *testing.T) {
	m := format.Good(t, loadtest.Draco(nil, loadtest.DracoAttribute(draco.Position, 3, 500000.001, 4000000.002, 7, 500001.003, 4000000.004, 8)))
	if got, want := m.Summarize().Bounds.Max, (mgl64.Vec3{500001.003, 4000000.004, 8}); got.Sub(want).Len() > 1e-6 {
		t.Errorf("the far corner is %f, want %f", got, want)
	}
}

func TestMillionsOfTrianglesInAKilobyte(t *testing.T) {
	loadtest.Equal(t, "indices", len(loadtest.Geometry(format.Good(t, file("grid.drc")), 0).Indices), 6*1023*1023)
	_, err := drc.Load(t.Context(), "testdata/grid.drc", &model.Options{MaxBytes: 1 << 20})
	testkit.ExpectError(t, err, "connectivity, at byte ", "limit of 1048576 bytes")
}

func TestTrianglesCostMoreThanTheirIndices(t *testing.T) {
	loadtest.Equal(t, "triangles", format.Good(t, loadtest.DracoRepeats(1000)).Summarize().Triangles, 1000)
	format.Refuses(t, map[string]string{"geometry from Draco would pass the limit": loadtest.DracoRepeats(4_000_000)})
}

func TestFaults(t *testing.T) {
	tent := file("tent.drc")
	format.RefusesCuts(t, tent, len(tent)-1)
	format.Refuses(t, map[string]string{
		"not Draco":                            "solid cube",
		"it has no positions":                  loadtest.Draco(nil, loadtest.DracoAttribute[uint8](draco.Generic, 1, 1)),
		"vertex 1: its position is not finite": loadtest.Draco([]byte{0, 1, 1}, loadtest.DracoAttribute(draco.Position, 3, 0, 0, 0, 1e300, 0, 0)),
		"decoding would pass the limit":        "DRACO\x02\x03\x00\x00\x00\x00\x00\x00\x00\x10\x01\x01\x00\x09\x03\x00\x00\x02\xfe\x01",
	})
}

func TestCorpus(t *testing.T) {
	want := map[string][2]int{"cube_att": {12, 0}, "cube_pc": {0, 24}, "pc_": {0, 7733}, "test_nm": {170, 0}}
	for prefix, counts := range want {
		files := testkit.Must(filepath.Glob(filepath.Join(testkit.Corpus(t), "draco", prefix+"*.drc")))
		if len(files) == 0 {
			t.Errorf("no file starts with %s", prefix)
		}
		for _, path := range files {
			m := testkit.Must(drc.Load(t.Context(), path, nil))
			s := m.Summarize()
			loadtest.Equal(t, path+strings.Join(m.Warnings, "; "), [3]int{s.Triangles, s.Points, len(m.Warnings)}, [3]int{counts[0], counts[1]})
		}
	}
}

func FuzzLoad(f *testing.F) {
	format.Fuzz(f, file("tent.drc"), triangle(loadtest.DracoAttribute[float32](draco.TexCoord, 2, 0, 0, 1, 0, 0, 1)), loadtest.Draco(nil, corners()))
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		testkit.Must(drc.Load(b.Context(), "testdata/grid.drc", nil))
	}
}
