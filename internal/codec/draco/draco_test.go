package draco

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

var errNoRoom = errors.New("there is no room")

func within(left int64) func(count, size int64) error {
	return func(count, size int64) error {
		if left -= count * size; left < 0 {
			return errNoRoom
		}
		return nil
	}
}

func decode(data []byte) (*Geometry, error) {
	return Decode(context.Background(), data, within(32<<20))
}

func fixtures() (all [][]byte) {
	for _, file := range testkit.Must(filepath.Glob("testdata/*.drc")) {
		all = append(all, testkit.Must(os.ReadFile(file)))
	}
	return all
}

func pack(values ...any) (data []byte) {
	for _, value := range values {
		data = testkit.Must(binary.Append(data, binary.LittleEndian, value))
	}
	return data
}

// checkSums compares each file with the checksum of what testdata/oracle.cc dumps for it.
func checkSums(t *testing.T, list, folder string) {
	for line := range strings.Lines(string(testkit.Must(os.ReadFile(list)))) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		g, err := decode(testkit.Must(os.ReadFile(filepath.Join(folder, name))))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		dump := pack(uint32(g.Points), g.Indices)
		for _, a := range g.Attributes {
			dump = append(dump, pack(a.ID, uint32(a.Kind), uint32(a.Type), uint32(a.Components), oneIf(a.Normalized), a.Data)...)
		}
		if fmt.Sprintf("%x", sha256.Sum256(dump)) != want {
			t.Errorf("%s differs from what the makers' decoder finds", name)
		}
	}
}

func TestFixturesEqualTheMakers(t *testing.T) { checkSums(t, "testdata/sums.txt", "testdata") }

func TestCorpusEqualsTheMakers(t *testing.T) {
	checkSums(t, "testdata/corpus-sums.txt", filepath.Join(testkit.Corpus(t), "draco"))
}

// cloud returns a sequential one, with these descriptions of attributes and then their values.
func cloud(points uint32, attributes byte, rest string) []byte {
	return slices.Concat([]byte("DRACO\x02\x03\x00\x00\x00\x00"), pack(points, byte(1), attributes), []byte(rest))
}

func TestFindingAndReadingAttributes(t *testing.T) {
	g, err := decode(cloud(2, 3, "\x04\x03\x02\x01\x07"+"\x02\x02\x01\x01\x09"+"\x02\x0a\x01\x00\x08"+"\x00\x00\x00"+
		string(pack([]int16{1, -2, 3, math.MinInt16}, []uint8{5, 255}, []float64{0.1, -7}))))
	testkit.OK(t, err)
	if g.ByID(0) != nil || g.ByKind(Position) != nil || g.ByKind(Color).ID != 9 || g.Indices != nil {
		t.Errorf("found the wrong things in %+v", g)
	}
	for id, want := range map[uint32][]float32{7: {1, -2, 3, math.MinInt16, math.MaxInt16}, 9: {5, 255, 255}, 8: {0.1, -7, 1}} {
		if got := append(g.ByID(id).Floats(), float32(g.ByID(id).Type.Full())); !slices.Equal(got, want) {
			t.Errorf("attribute %d has the numbers and the full scale %v, want %v", id, got, want)
		}
	}
}

func TestSizesOfPlainIndices(t *testing.T) {
	for points, indices := range map[uint32][]byte{
		255: {0, 254, 1}, 256: pack([]uint16{0, 255, 1}), 1 << 16: {0, 0xff, 0xff, 3, 1}, 1 << 21: pack([]uint32{0, 1<<21 - 1, 1}),
	} {
		g, err := decode(slices.Concat(binary.AppendUvarint([]byte("DRACO\x02\x02\x01\x00\x00\x00\x01"), uint64(points)), []byte{1}, indices, []byte{0}))
		if err != nil || !slices.Equal(g.Indices, []uint32{0, points - 1, 1}) {
			t.Errorf("with %d points: %+v, %v", points, g, err)
		}
	}
}

func TestFaults(t *testing.T) {
	const edgebreaker, positions = "DRACO\x02\x02\x01\x01\x00\x00", "\x00\x09\x03\x00\x00\x02"
	// oneSymbol costs no bits, however often it is repeated.
	const oneSymbol = "\x01\x01\x01\x01\x01\x01\x01\x40\x01\x00"
	for words, data := range map[string]string{
		"it is empty":                                       "",
		`not Draco: it starts with "ply\nf"`:                "ply\nformat",
		"bitstream 1.0 is not supported, only 1.1 to 2.3":   "DRACO\x01\x00\x01\x01\x00\x00",
		"bitstream 3.0 is not supported":                    "DRACO\x03\x00\x01\x01\x00\x00",
		"2.2's k-d tree is no longer written":               "DRACO\x02\x02\x00\x01\x00\x00",
		"1.2's predictive Edgebreaker is no longer written": "DRACO\x01\x02\x01\x01\x00\x00\x01",
		"metadata, at byte 18: truncated":                   "DRACO\x02\x02\x01\x01\x00\x80\x00\x00\xff\xff\xff\xff\x0f",
		"4294967295 triangles are over the limit":           edgebreaker + "\x00\x03\xff\xff\xff\xff\x0f",
		"1 steps cannot make 9 triangles":                   edgebreaker + "\x00\x03\x09\x00\x01\x00",
		"1 bytes cannot hold 127 steps":                     edgebreaker + "\x00\x03\x7f\x00\x7f\x00\x00\x01\x07",
		"triangle 1 does not fit":                           edgebreaker + "\x00\x03\x02\x00\x02\x00\x00\x01\x0f\xff\x01\x11\x00",
		"it makes 3 vertices, not 2":                        edgebreaker + "\x00\x02\x01\x00\x01\x01\x00\x01\x07\xff\x01\x11\x00",
		"triangle 0 uses point 3, but there are 3":          "DRACO\x02\x02\x01\x00\x00\x00\x01\x03\x01\x00\x01\x03\x00",
		"4294967295 points are over the limit":              string(cloud(math.MaxUint32, 1, positions)),
		"attribute 0 (position), at byte 26: there is no":   string(cloud(maxCount, 1, positions+"\x00"+oneSymbol)),
		"attribute 0 (position) cannot have coding 1":       string(cloud(1, 1, "\x00\x09\x03\x00\x00\x01")),
		"frequencies add up to 1, not 4096":                 string(cloud(1, 1, positions+"\xfe\x01\x01\x01\x01\x04")),
		"257 attributes are over the limit":                 string(cloud(1, 0x81, "\x02")),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode([]byte(data))
		runtime.ReadMemStats(&after)
		if testkit.ExpectError(t, err, words); after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%s: allocated %d bytes", words, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestEveryCutIsAnErrorWithAPlace(t *testing.T) {
	for _, data := range fixtures() {
		for n := 1; n < len(data); n++ {
			if _, err := decode(data[:n:n]); err == nil || !strings.Contains(err.Error(), ", at byte ") {
				t.Fatalf("the first %d of %d bytes gave the error %v", n, len(data), err)
			}
		}
	}
}

// exercise wants an error, or a geometry whose parts agree.
func exercise(t *testing.T, data []byte) {
	g, err := Decode(t.Context(), data, within(4<<20))
	if err != nil {
		return
	}
	if len(g.Indices)%3 != 0 || len(g.Indices) > 0 && int(slices.Max(g.Indices)) >= g.Points {
		t.Errorf("the indices %v are not triangles of %d points", g.Indices, g.Points)
	}
	for _, a := range g.Attributes {
		if len(a.Data) != g.Points*a.Components*a.Type.Size() {
			t.Errorf("%d bytes are not %d values of %d components of type %d", len(a.Data), g.Points, a.Components, a.Type)
		}
	}
}

func TestDamageIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, data := range fixtures() {
		for at := range data {
			damaged := bytes.Clone(data)
			damaged[at] ^= 1 << random.IntN(8)
			exercise(t, damaged)
		}
	}
}

// The format has no checksum, but damage that puts the entropy decoder out of step shows at its end.
func TestDamagedSymbolsAreNoticed(t *testing.T) {
	// Three numbers that cost a bit each: 0, -1 and 0, and then the same with a state that is too high.
	const head = "\x04\x05\x01\x00\x00\x01" + "\xfe\x01\x01\x01\x02\x01\x20\x01\x20"
	g, err := decode(cloud(3, 1, head+"\x03\x00\xd0\x81"))
	testkit.OK(t, err)
	if !bytes.Equal(g.Attributes[0].Data, pack([]int32{0, -1, 0})) {
		t.Errorf("the numbers are %v", g.Attributes[0].Data)
	}
	_, err = decode(cloud(3, 1, head+"\x03\x01\xd0\x81"))
	testkit.ExpectError(t, err, "attribute 0 (generic), at byte 33: the entropy-coded data is damaged")
}

func FuzzDecode(f *testing.F) {
	for _, data := range fixtures() {
		f.Add(data)
	}
	f.Fuzz(exercise)
}

func TestCancellingAtEachStage(t *testing.T) {
	data := encoded(t, torus(t, 100), "-cl", "10")
	for stage := 0; ; stage++ {
		ctx, cancel := context.WithCancel(t.Context())
		left := stage
		_, err := Decode(ctx, data, func(_, _ int64) error {
			if left--; left < 0 {
				cancel()
			}
			return nil
		})
		if cancel(); left >= 0 {
			testkit.OK(t, err)
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("stage %d gave the error %v", stage, err)
		}
	}
}

func TestRootRoundsDown(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		r := 1 + random.Int64N(1<<random.IntN(31))
		if below, at := root(uint64(r*r-1)), root(uint64(r*r)); below != r-1 || at != r {
			t.Fatalf("the roots around %d squared are %d and %d", r, below, at)
		}
	}
}
