package ply_test

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/ply"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var format = loadtest.Format{Loader: ply.Load, Name: "test.ply"}

// header takes elements as "vertex 3: float x, float y".
func header(encoding string, elements ...string) string {
	text := "ply\nformat " + encoding + " 1.0\n"
	for _, e := range elements {
		name, properties, _ := strings.Cut(e, ": ")
		text += "element " + name + "\nproperty " + strings.ReplaceAll(properties, ", ", "\nproperty ") + "\n"
	}
	return text + "end_header\n"
}

const (
	xyz     = "float x, float y, float z"
	rgb     = ", uchar red, uchar green, uchar blue"
	indices = "list uchar int vertex_indices"
	square  = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
)

var (
	corners   = []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}
	quad      = asset.Geometry{Positions: corners, Indices: []uint32{0, 1, 2, 0, 2, 3}}
	red, blue = asset.RGB(1, 0, 0), asset.RGB(0, 0, 1)
)

// onSquare returns a text file of four vertices and one more element.
func onSquare(element, records string) string {
	return header("ascii", "vertex 4: "+xyz, element) + square + records
}

func binaryQuad(last int32) string {
	return header("binary_little_endian", "vertex 4: "+xyz, "face 1: "+indices) + loadtest.Pack(binary.LittleEndian, corners, uint8(4), []int32{0, 1, 2, last})
}

func TestTextAsItIsSaved(t *testing.T) {
	text := onSquare("face 1: "+indices, "4 0 1 2 3\n")
	files := loadtest.Saved(text)
	files["integers as 0.0"] = onSquare("face 1: list uint8 int32 vertex_index", "4.0 0.0 1.0 2.0 3.0\n")
	files["faces first"] = header("ascii", "face 1: "+indices, "vertex 4: "+xyz) + "4 0 1 2 3\n" + square
	files["comments"] = strings.Replace(text, "element", "comment end_header is below\nMade by hand\nobj_info 1\nelement", 1)
	files["other elements"] = header("ascii", "camera 1: float a, list uchar float b", "none 0: float a", "vertex 4: "+xyz, "face 1: int flags, "+indices) +
		"1 2 3 4\n" + square + "7 4 0 1 2 3\n"
	files["binary with a CRLF header"] = strings.Replace(binaryQuad(3), "\n", "\r\n", 9) + "\r\n"
	for name, data := range files {
		loadtest.Equal(t, name, loadtest.Geometry(format.Good(t, data), 0), quad)
	}
}

func TestEveryTypeInBothOrders(t *testing.T) {
	for encoding, order := range map[string]binary.ByteOrder{"binary_little_endian": binary.LittleEndian, "binary_big_endian": binary.BigEndian} {
		for name, c := range map[string]struct {
			value any
			want  float64
		}{
			"char": {int8(-3), -3}, "uchar": {uint8(200), 200}, "short": {int16(-300), -300}, "ushort": {uint16(40000), 40000},
			"int": {int32(-70000), -70000}, "uint": {uint32(3e9), 3e9}, "int64": {int64(-5e9), -5e9}, "uint64": {uint64(5e9), 5e9},
			"float": {float32(1.5), 1.5}, "double": {2.25, 2.25},
		} {
			data := header(encoding, "vertex 1: list ushort short skipped, "+name+" x, uchar y, "+name+" z") +
				loadtest.Pack(order, uint16(2), []int16{7, 7}, c.value, uint8(1), c.value)
			loadtest.Equal(t, encoding+" "+name, format.Good(t, data).Summarize().Bounds.Min, mgl64.Vec3{c.want, 1, c.want})
		}
	}
}

func TestPointCloud(t *testing.T) {
	m := format.Good(t, header("ascii", "vertex 3: "+xyz+rgb+", float nx, float ny, float nz", "face 0: "+indices)+
		"1 2 3 255 0 0 0 0 2\nnan nan nan 0 0 0 0 0 0\n4 5 6 0 0 255 0 3 0\n", "not finite are left out: 1")
	loadtest.Equal(t, "cloud", loadtest.Geometry(m, 0), asset.Geometry{
		Topology: asset.Points, Positions: []mgl32.Vec3{{1, 2, 3}, {4, 5, 6}}, Normals: []mgl32.Vec3{{0, 0, 1}, {0, 1, 0}}, Colors: []asset.Color{red, blue},
	})
	loadtest.Equal(t, "material", loadtest.Material(m, 0).Color, asset.White())
}

func TestScalesOfColour(t *testing.T) {
	orange := slices.Repeat([]asset.Color{asset.SRGB(255, 51, 0)}, 3)
	for kind, spellings := range map[string][]any{
		"uchar":  {[]uint8{255, 51, 0}},
		"char":   {[]int8{-1, 51, 0}},
		"ushort": {[]uint16{255, 51, 0}, []uint16{65535, 13107, 0}},
		"short":  {[]int16{255, 51, 0}, []int16{-1, 13107, 0}},
		"int":    {[]int32{255, 51, 0}, []int32{65535, 13107, 0}},
		"uint":   {[]uint32{255, 51, 0}, []uint32{65535, 13107, 0}, []uint32{0xffffffff, 0x33333333, 0}},
		"float":  {[]float32{1, 0.2, 0}, []float32{1.1, 0.2, 0}, []float32{255, 51, 0}, []float32{260, 51, 0}, []float32{65535, 13107, 0}},
		"double": {[]float64{1, 0.2, 0}, []float64{255, 51, 0}},
	} {
		channels := strings.ReplaceAll(rgb, "uchar", kind)
		for _, values := range spellings {
			text, packed := " "+strings.Trim(fmt.Sprint(values), "[]")+"\n", loadtest.Pack(binary.BigEndian, values)
			for name, data := range map[string]string{
				"text vertices":   header("ascii", "vertex 3: "+xyz+channels) + strings.Repeat("0 0 0"+text, 3),
				"text face":       onSquare("face 1: "+indices+channels, "3 0 1 2"+text),
				"binary vertices": header("binary_big_endian", "vertex 3: "+xyz+channels) + strings.Repeat(loadtest.Pack(binary.BigEndian, corners[0])+packed, 3),
				"binary face": header("binary_big_endian", "vertex 4: "+xyz, "face 1: "+indices+channels) +
					loadtest.Pack(binary.BigEndian, corners, uint8(3), []int32{0, 1, 2}) + packed,
			} {
				loadtest.Equal(t, fmt.Sprint(name, " of ", kind, values), loadtest.Geometry(format.Good(t, data), 0).Colors, orange)
			}
		}
	}
	dark := format.Good(t, header("ascii", "vertex 2: "+xyz+strings.ReplaceAll(rgb, "uchar", "ushort"))+"0 0 0 0 0 257\n0 0 0 255 0 0\n")
	if c := loadtest.Geometry(dark, 0).Colors[1]; c.R > 0.001 {
		t.Errorf("255 among 16-bit colours is %v, want nearly black", c)
	}
}

func TestSurveyKeepsMillimetres(t *testing.T) {
	want := []mgl64.Vec3{{635619.851, 5848899.702, 406.003}, {637000.123, 5849999.999, 500.001}}
	m := format.Good(t, header("binary_big_endian", "vertex 2: double x, double y, double z")+loadtest.Pack(binary.BigEndian, want))
	if got := slices.Collect(m.Corners()); !slices.EqualFunc(got, want, func(a, b mgl64.Vec3) bool { return a.Sub(b).Len() < 1e-4 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConcaveFace(t *testing.T) {
	m := format.Good(t, header("ascii", "vertex 6: "+xyz, "face 2: "+indices)+"2 0 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n6 0 1 2 3 4 5\n2 0 1\n", "fewer than 3")
	loadtest.Equal(t, "area", loadtest.Area(m), 3)
}

func TestStripsAndEdges(t *testing.T) {
	strips := format.Good(t, onSquare("tristrips 1: list int int vertex_indices", "8 0 1 3 2 -1 1 2 3\n"))
	loadtest.Equal(t, "strips", loadtest.Geometry(strips, 0).Indices, []uint32{0, 1, 3, 3, 1, 2, 1, 2, 3})
	edges := format.Good(t, onSquare("edge 2: int vertex1, int vertex2", "0 1\n1 3\n"))
	loadtest.Equal(t, "edges", loadtest.Geometry(edges, 0), asset.Geometry{Topology: asset.Lines, Positions: corners, Indices: []uint32{0, 1, 1, 3}})
}

func TestFaceColours(t *testing.T) {
	g := loadtest.Geometry(format.Good(t, onSquare("face 2: "+indices+rgb, "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n")), 0)
	loadtest.Equal(t, "colours", g.Colors, []asset.Color{red, red, red, blue, blue, blue})
	loadtest.Equal(t, "corners", slices.Collect(g.Corners()), slices.Collect(quad.Corners()))
}

func textured() string {
	return strings.Replace(onSquare("face 2: "+indices+", list uchar float texcoord, int texnumber", "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 0 0\n"),
		"element", "comment TextureFile gone.png\ncomment TextureFile My Skin.PNG\nelement", 1)
}

func TestTextures(t *testing.T) {
	m := format.With("my skin.png", loadtest.PNG(color.NRGBA{R: 9, A: 255})).Good(t, textured(), `"gone.png" is left out`)
	loadtest.Equal(t, "UVs", loadtest.Geometry(m, 0).UVs[0], []mgl32.Vec2{{0, 1}, {1, 1}, {1, 0}})
	loadtest.Equal(t, "pixels", loadtest.Material(m, 0).ColorMap.Texture.Image().Pix, []uint8{9, 0, 0, 255})
	loadtest.Equal(t, "missing texture", loadtest.Material(m, 1).ColorMap, asset.Map{})
}

func TestMoreThanTheHeaderCounts(t *testing.T) {
	format.Good(t, header("ascii", "vertex 3: "+xyz)+square, "more than its header counts")
	format.Good(t, binaryQuad(3)+"more", "more than its header counts")
}

func TestFaults(t *testing.T) {
	face := func(record string) string { return onSquare("face 1: "+indices, record) }
	format.Refuses(t, map[string]string{
		"is empty":                            "",
		`not a PLY file: it starts with "OFF`: "OFF\n",
		"ends at line 2, with no end_header":  "ply\nformat ascii 1.0\n",
		"no end_header within the limit":      "ply\n" + strings.Repeat("comment\n", 40_000),
		"no format line":                      "ply\nend_header\n",
		`line 2: the format "binary"`:         header("binary"),
		`line 3: "-1" is not a count`:         header("ascii", "vertex -1: "+xyz),
		`line 4: "half" is not a type`:        header("ascii", "vertex 1: half x"),
		"line 2: a property comes before":     "ply\nproperty float x\nend_header\n",
		"more elements than the limit":        header("ascii", slices.Repeat([]string{"a 0: int a"}, 300)...),
		"line 3: vertices need":               header("ascii", "vertex 1: float x") + "1\n",
		"line 7: face needs the list":         onSquare("face 1: int a", "1\n"),
		"over the limit of 500000000":         header("ascii", "vertex 9999999999: "+xyz),

		"line 3 says 400000000 vertex records, but there is room for at most 4": header("ascii", "vertex 400000000: "+xyz) + square,
		"line 7 says 400000000 face records":                                    strings.Replace(binaryQuad(3), "face 1", "face 400000000", 1),
		"line 14: face 0: vertex 4 does not exist: the file has 4":              face("3 0 1 4\n"),
		"vertex 0.5 does not exist":                                             face("3 0 1 0.5\n"),
		"face 0: vertex -1 does not exist":                                      binaryQuad(-1),
		"edge 0: vertex 9 does not exist":                                       onSquare("edge 1: int vertex1, int vertex2", "0 9\n"),
		"line 14: face 0: a list says 200 items, and 3 numbers follow":          face("200 0 1 2\n"),
		"it has 5 numbers, and the header calls for 4":                          face("3 0 1 2 3\n"),
		`line 14: "x" is not a number`:                                          face("3 0 1 x\n"),
		"it ends at face 1 of 2":                                                onSquare("face 2: "+indices, "3 0 1 2\n"),
		"it ends at face 0 of 1":                                                strings.TrimSuffix(binaryQuad(3), "\x00"),
		"vertex 1: its position is not finite":                                  strings.Replace(face("3 0 1 2\n"), "1 0 0", "inf 0 0", 1),
		"a 0: a list of 2147483647 items":                                       header("binary_big_endian", "a 1: list int int b") + "\x7f\xff\xff\xff",
	})
	format.RefusesCuts(t, binaryQuad(3), len(binaryQuad(3))-1)
	format.RefusesCuts(t, face("3 0 1 2"), len(face("3 0 1 2"))-1)
}

func TestRandomMeshesReadTheSameInEveryEncoding(t *testing.T) {
	const vertices, faces = 20_000, 40_000
	random := rand.New(rand.NewPCG(1, 2))
	want := asset.Geometry{}
	var text, little, big strings.Builder
	record := func(line string, values ...any) {
		text.WriteString(line)
		little.WriteString(loadtest.Pack(binary.LittleEndian, values...))
		big.WriteString(loadtest.Pack(binary.BigEndian, values...))
	}
	for range vertices {
		p := mgl32.Vec3{random.Float32(), float32(random.NormFloat64()), random.Float32() * 1e-7}
		want.Positions = append(want.Positions, p)
		record(fmt.Sprintln(p[0], p[1], p[2]), p[:])
	}
	for range faces {
		v := []uint32{random.Uint32N(vertices), random.Uint32N(vertices), random.Uint32N(vertices)}
		want.Indices = append(want.Indices, v...)
		record(fmt.Sprintln(3, v[0], v[1], v[2]), uint8(3), v)
	}
	for encoding, body := range map[string]string{"ascii": text.String(), "binary_little_endian": little.String(), "binary_big_endian": big.String()} {
		data := header(encoding, fmt.Sprint("vertex ", vertices, ": ", xyz), fmt.Sprint("face ", faces, ": ", indices)) + body
		if got := loadtest.Geometry(format.Good(t, data), 0); !slices.Equal(got.Positions, want.Positions) || !slices.Equal(got.Indices, want.Indices) {
			t.Errorf("%s differs", encoding)
		}
		format.Streams(t, data)
	}
}

func FuzzLoad(f *testing.F) {
	format.With("my skin.png", loadtest.PNG(color.NRGBA{})).Fuzz(f, binaryQuad(3), textured(),
		onSquare("face 1: "+indices+rgb, "5 0 1 2 3 1 9 9 9\n"), onSquare("edge 1: int vertex1, int vertex2", "0 1\n"),
		onSquare("tristrips 1: "+indices, "4 0 1 3 2\n"), header("ascii", "vertex 1: "+xyz+rgb+", float s, float t")+"nan 0 0 1 2 3 0 0\n",
		header("ascii", "vertex 2: "+xyz+rgb+", uchar alpha")+"0 0 0 1 2 3 255\n0 0 0 1 2 3 99\n",
		header("ascii", "vertex 2: "+xyz+harmonics+", float opacity")+"0 0 0 1 2 3 4\n0 0 0 1 2 3 -4\n", compressed(1))
}
