package draco

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// torus writes an OBJ file of a rough one with holes, creases and a seam in its texture.
func torus(t testing.TB, side int) string {
	var text bytes.Buffer
	random := rand.New(rand.NewPCG(5, 6))
	for i := range (side + 1) * (side + 1) {
		fmt.Fprintln(&text, "vt", float32(i%(side+1))/float32(side), float32(i/(side+1))/float32(side))
	}
	for i := range side * side {
		sinU, cosU := math.Sincos(2 * math.Pi * (float64(i%side) + random.Float64()/2) / float64(side))
		sinV, cosV := math.Sincos(2 * math.Pi * (float64(i/side) + random.Float64()/2) / float64(side))
		fmt.Fprintf(&text, "v %f %f %f\nvn %f %f %f\n", (3+cosV)*cosU, (3+cosV)*sinU, sinV, cosV*cosU, cosV*sinU, sinV)
	}
	for i := range side * side {
		var corners [4]string
		for k, step := range [][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			x, y := i%side+step[0], i/side+step[1]
			vertex := y%side*side + x%side + 1
			corners[k] = fmt.Sprintf("%d/%d/%d", vertex, y*(side+1)+x+1, []int{vertex, i + 1}[oneIf(i%17 == 0)])
		}
		if k := random.IntN(2); i%101 != 0 {
			fmt.Fprintln(&text, "f", corners[k], corners[k+1], corners[k+2], "\nf", corners[k], corners[k+2], corners[(k+3)%4])
		}
	}
	file := filepath.Join(t.TempDir(), "torus.obj")
	testkit.OK(t, os.WriteFile(file, text.Bytes(), 0o600))
	return file
}

// run returns the file, with this extension, that one of the makers' tools writes.
func run(t testing.TB, tool, in, extension string, flags ...string) string {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		t.Skip("install draco to run this test")
	}
	out := filepath.Join(t.TempDir(), "out"+extension)
	if log, err := exec.CommandContext(t.Context(), tool, append([]string{"-i", in, "-o", out}, flags...)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", tool, err, log)
	}
	return out
}

func encoded(t testing.TB, in string, flags ...string) []byte {
	return testkit.Must(os.ReadFile(run(t, "draco_encoder", in, ".drc", flags...)))
}

// plyBody returns what draco_decoder writes after the header of a PLY file.
func plyBody(g *Geometry) (body []byte) {
	value := func(kind Kind, point int) []byte {
		a := g.ByKind(kind)
		if a == nil {
			return nil
		}
		size := len(a.Data) / g.Points
		return a.Data[point*size:][:size]
	}
	for point := range g.Points {
		body = append(append(body, value(Position, point)...), value(Normal, point)...)
	}
	for i := 0; i < len(g.Indices); i += 3 {
		if body = append(append(body, 3), pack(g.Indices[i:i+3])...); g.ByKind(TexCoord) != nil {
			body = append(body, 6)
		}
		for _, point := range g.Indices[i : i+3] {
			body = append(body, value(TexCoord, int(point))...)
		}
	}
	return body
}

func checkAgainstTool(t *testing.T, in string, flags ...string) {
	t.Helper()
	file := run(t, "draco_encoder", in, ".drc", flags...)
	_, want, _ := bytes.Cut(testkit.Must(os.ReadFile(run(t, "draco_decoder", file, ".ply"))), []byte("end_header\n"))
	if g, err := decode(testkit.Must(os.ReadFile(file))); err != nil || !bytes.Equal(plyBody(g), want) {
		t.Errorf("%s %v differs from what draco_decoder finds; the error is %v", filepath.Base(in), flags, err)
	}
}

func checkEachLevel(t *testing.T, in string) {
	for level := range 11 {
		bits := func(least int) string { return strconv.Itoa(least + level*5%11) }
		checkAgainstTool(t, in, "-cl", strconv.Itoa(level), "-qp", bits(8), "-qt", bits(6), "-qn", bits(4))
	}
}

// The torus is large enough to be decoded on several goroutines.
func TestEachLevelEqualsTheMakers(t *testing.T) {
	in := torus(t, 64)
	checkEachLevel(t, in)
	checkAgainstTool(t, in, "-qp", "0", "-qt", "0", "-qn", "0")
	checkAgainstTool(t, in, "--skip", "NORMAL", "--skip", "TEX_COORD")
	for _, level := range []string{"0", "1", "3", "5", "7"} {
		checkAgainstTool(t, in, "-point_cloud", "-cl", level)
	}
	checkAgainstTool(t, torus(t, 260), "-cl", "10") // which takes several blocks
}

func TestEachLevelOfARealModel(t *testing.T) {
	checkEachLevel(t, filepath.Join(testkit.Corpus(t), "models/obj/spot/spot_quadrangulated.obj"))
}

func BenchmarkDecode(b *testing.B) {
	for _, side := range []int{10, 300} {
		in := torus(b, side)
		for name, flags := range map[string][]string{
			"positions": {"--skip", "NORMAL", "--skip", "TEX_COORD"}, "level 7": nil, "level 10": {"-cl", "10"}, "cloud": {"-point_cloud"},
		} {
			b.Run(fmt.Sprintf("%d triangles/%s", 2*side*side, name), func(b *testing.B) {
				data := encoded(b, in, flags...)
				for b.Loop() {
					testkit.Must(Decode(b.Context(), data, within(FreeBytes)))
				}
			})
		}
	}
}
