package ply_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func alphasOf(g asset.Geometry) (alphas []float32) {
	for _, c := range g.Colors {
		alphas = append(alphas, c.A)
	}
	return alphas
}

func TestAlphaWhereItIsMeant(t *testing.T) {
	for spelling, want := range map[string][2]float32{
		"uchar alpha: 51 255":        {0.2, 1},
		"uchar diffuse_alpha: 51 51": {0.2, 0.2},
		"uchar a: 0 255":             {0, 1},
		"char alpha: 51 -1":          {0.2, 1},
		"ushort alpha: 51 255":       {0.2, 1},
		"ushort alpha: 13107 65535":  {0.2, 1},
		"float alpha: 0.2 1.1":       {0.2, 1},
		"float alpha: 51 255":        {0.2, 1},
		"float alpha: 0.2 nan":       {0.2, 1},
		"uchar alpha: 0 0":           {1, 1},
		"uchar alpha: 1 1":           {1, 1},
		"uchar alpha: 255 255":       {1, 1},
		"uchar alpha: 254 255":       {1, 1},
		"ushort alpha: 255 255":      {1, 1},
		"float alpha: 0 0":           {1, 1},
		"float alpha: 1 1":           {1, 1},
	} {
		var a, b string
		property, values, _ := strings.Cut(spelling, ": ")
		loadtest.Must(fmt.Sscan(values, &a, &b))
		for name, data := range map[string]string{
			"vertices": header("ascii", "vertex 4: "+xyz+rgb+", "+property, "face 1: "+indices) +
				fmt.Sprintf("0 0 0 255 0 0 %[1]s\n1 0 0 255 0 0 %[1]s\n1 1 0 255 0 0 %[1]s\n0 1 0 255 0 0 %s\n4 0 1 2 3\n", a, b),
			"faces": onSquare("face 2: "+indices+rgb+", "+property, fmt.Sprintf("3 0 1 2 255 0 0 %s\n3 0 2 3 255 0 0 %s\n", a, b)),
		} {
			m, mode := format.Good(t, data), asset.Opaque
			if want != [2]float32{1, 1} {
				mode = asset.Blend
			}
			loadtest.Equal(t, name+" of "+spelling, loadtest.Geometry(m, 0).Colors[2:4], []asset.Color{red.WithAlpha(want[0]), red.WithAlpha(want[1])})
			loadtest.Equal(t, name+" of "+spelling, loadtest.Material(m, 0).AlphaMode, mode)
		}
	}
}

func TestACloudsSolidPointsAreNotBlended(t *testing.T) {
	m := format.Good(t, header("ascii", "vertex 4: "+xyz+rgb+", uchar alpha")+"1 0 0 9 9 9 51\nnan 0 0 9 9 9 0\n2 0 0 9 9 9 255\n3 0 0 9 9 9 102\n", "not finite")
	loadtest.Equal(t, "solid", loadtest.Geometry(m, 0).Positions, []mgl32.Vec3{{2, 0, 0}})
	loadtest.Equal(t, "blended", loadtest.Geometry(m, 1).Positions, []mgl32.Vec3{{1, 0, 0}, {3, 0, 0}})
	loadtest.Equal(t, "alphas", alphasOf(loadtest.Geometry(m, 1)), []float32{0.2, 0.4})
	loadtest.Equal(t, "modes", [2]asset.AlphaMode{loadtest.Material(m, 0).AlphaMode, loadtest.Material(m, 1).AlphaMode}, [2]asset.AlphaMode{asset.Opaque, asset.Blend})
}

const harmonics = ", float f_dc_0, float f_dc_1, float f_dc_2"

func srgbOf(c asset.Color) (bytes [4]uint8) {
	bytes[0], bytes[1], bytes[2], bytes[3] = c.SRGB()
	return bytes
}

func TestSplatsArePointsInTheirColours(t *testing.T) {
	const splat = " 1.0079 -0.3823 -1.0774 7 "
	start := func(count int) string {
		return header("ascii", fmt.Sprint("vertex ", count, ": ", xyz, harmonics, ", float f_rest_0, float opacity"))
	}
	m := format.Good(t, start(5)+"1 0 0"+splat+"-1\n2 0 0"+splat+"-3\nnan 0 0"+splat+"2\n3 0 0 900 -9 nan 7 inf\n4 0 0"+splat+"-inf\n",
		"are not splatted; those that are nearly invisible are left out: 2 of them", "not finite are left out: 1")
	g := loadtest.Geometry(m, 0)
	loadtest.Equal(t, "positions", g.Positions, []mgl32.Vec3{{1, 0, 0}, {3, 0, 0}})
	loadtest.Equal(t, "colours", [2][4]uint8{srgbOf(g.Colors[0]), srgbOf(g.Colors[1])}, [2][4]uint8{{200, 100, 50, 255}, {255, 0, 0, 255}})
	loadtest.Equal(t, "mode", loadtest.Material(m, 0).AlphaMode, asset.Opaque)

	untrained := format.Good(t, start(2)+"1 0 0"+splat+"-5\n2 0 0"+splat+"-5.5\n", "not splatted")
	loadtest.Equal(t, "points that are all faint", untrained.Summarize().Points, 2)
	surface := format.Good(t, header("ascii", "vertex 3: "+xyz+harmonics+", float opacity", "face 1: "+indices)+strings.Repeat("0 0 0 9 -9 -9 -5\n", 3)+"3 0 1 2\n")
	loadtest.Equal(t, "a surface's colours", loadtest.Geometry(surface, 0).Colors, []asset.Color{red, red, red})
}

func TestSplatsFarOutAreDrawnButNotFramed(t *testing.T) {
	var rows strings.Builder
	for i := range 99 {
		fmt.Fprintln(&rows, i, "0 0 9 -9 -9")
	}
	text := "0 900 0 -9 9 -9\n" + rows.String()
	m := format.Good(t, header("ascii", "vertex 100: "+xyz+harmonics)+text, "not splatted")
	s, far := m.Summarize(), loadtest.Geometry(m, 1)
	loadtest.Equal(t, "points and size", []any{s.Points, s.Bounds.Size()}, []any{100, mgl64.Vec3{98, 0, 0}})
	loadtest.Equal(t, "strays", []any{far.Positions, far.Colors}, []any{[]mgl32.Vec3{{0, 900, 0}}, []asset.Color{asset.RGB(0, 1, 0)}})
	plain := format.Good(t, header("ascii", "vertex 100: "+xyz+", float a, float b, float c")+text)
	loadtest.Equal(t, "a plain cloud's size", plain.Summarize().Bounds.Size(), mgl64.Vec3{98, 900, 0})
}

// compressed returns one splat, as written before chunks had colours.
func compressed(chunks int) string {
	return header("binary_little_endian",
		fmt.Sprint("chunk ", chunks, ": float min_x, float min_y, float min_z, float max_x, float max_y, float max_z"),
		"vertex 1: uint packed_position, uint packed_rotation, uint packed_scale, uint packed_color") +
		strings.Repeat(loadtest.Pack(binary.LittleEndian, []float32{1, 2, 3, 4, 5, 6}), chunks) +
		loadtest.Pack(binary.LittleEndian, []uint32{0xffe007ff, 0, 0, 0xc86432ff})
}

// PlayCanvas's splat-transform 2.7 compressed a ball of 225 splats in a fog of 75. The values are those that it reads back.
func TestCompressedSplats(t *testing.T) {
	data := string(loadtest.Must(os.ReadFile("testdata/ball.compressed.ply")))
	g := loadtest.Geometry(format.Good(t, data, "left out: 75 of them"), 0)
	for i, want := range map[int]struct {
		position mgl32.Vec3
		color    [4]uint8
	}{
		0:   {mgl32.Vec3{-0.25323534, -0.13627727, -0.95731276}, [4]uint8{98, 112, 17, 255}},
		100: {mgl32.Vec3{0.5797427, 0.34450722, -0.7383392}, [4]uint8{194, 167, 43, 255}},
		224: {mgl32.Vec3{0.15637077, 0.96368897, 0.21741453}, [4]uint8{146, 238, 153, 255}},
	} {
		loadtest.Equal(t, "position", g.Positions[i], want.position)
		loadtest.Equal(t, "colour", srgbOf(g.Colors[i]), want.color)
	}
	old := loadtest.Geometry(format.Good(t, compressed(1), "not splatted"), 0)
	loadtest.Equal(t, "position", old.Positions, []mgl32.Vec3{{4, 2, 6}})
	loadtest.Equal(t, "colour", srgbOf(old.Colors[0]), [4]uint8{200, 100, 50, 255})
	format.Refuses(t, map[string]string{"vertex 0: 1 compressed splats need 1 chunk records before them, and there are 0": compressed(0), "and there are 2": compressed(2)})
	format.RefusesCuts(t, compressed(1), len(compressed(1))-1)
}
