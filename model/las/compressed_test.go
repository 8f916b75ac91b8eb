package las_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/las"
)

// fixture returns a file that LASzip compressed from slope(5) or slope(10), or that
// PDAL wrote from the pair of points, in format 3 and as COPC.
func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// slope is three chunks and two meshes' worth of points, with some noise and two that are withheld.
func slope(pointFormat uint8) scan {
	s := scan{minor: 4, format: pointFormat, after: []record{{2112, `PROJCS["a",AUTHORITY["EPSG","2154"]]`}}}
	for i := range int32(130_000) {
		band := uint16(i / 5000)
		s.points = append(s.points, point{at: [3]int32{i, -i, i / 4000}, intensity: 9 * band, class: uint8(band % 9), rgb: [3]uint16{band, 99, 255 - band}, withheld: i%70_000 == 5})
	}
	return s
}

const withheld = "left out: 2 of them"

// offsets returns where a LAZ file's points start, which is with the other number: where its chunk table does.
func offsets(data string) (points, table int) {
	points = int(binary.LittleEndian.Uint32([]byte(data[96:])))
	return points, int(binary.LittleEndian.Uint64([]byte(data[points:])))
}

func wantSame(t *testing.T, what string, got, want *model.Model) {
	t.Helper()
	loadtest.Equal(t, what+": survey", got.Survey, want.Survey)
	loadtest.Equal(t, what+": summary", got.Summarize(), want.Summarize())
	for i, node := range want.Roots[0].Children {
		twin, a, b := got.Roots[0].Children[i], loadtest.Geometry(got, i), loadtest.Geometry(want, i)
		if !reflect.DeepEqual(twin.Transform, node.Transform) || twin.Noise != node.Noise || !slices.Equal(a.Positions, b.Positions) || !slices.Equal(a.Colors, b.Colors) {
			t.Errorf("%s: mesh %d differs", what, i)
		}
	}
}

func TestCompressedGivesTheSameModel(t *testing.T) {
	for name, pointFormat := range map[string]uint8{"slope5.laz": 5, "slope10.laz": 10} {
		data, plain := fixture(t, name), slope(pointFormat).String()
		want := format.Good(t, plain, withheld)
		wantSame(t, name, format.Good(t, data, withheld), want)
		format.Streams(t, data)

		points, table := offsets(data)
		wantSame(t, name+" with no table", format.Good(t, patch(data, points, int64(points)), withheld), want)
		piped := patch(data, points, int64(-1)) + pack(int64(table))
		wantSame(t, name+" with the table's offset last", format.Good(t, piped, withheld), want)
		wantSame(t, name+" as a stream", loadtest.Must(las.Load(t.Context(), "a.laz", &model.Options{FS: zipped("a.laz", piped)})), want)

		for _, by := range []las.Coloring{las.Class, las.Intensity} {
			load := func(data string) *model.Model {
				return loadtest.Must(las.LoadBy(t.Context(), "a.laz", inMemory(data), by))
			}
			wantSame(t, name+" coloured otherwise", load(data), load(plain))
		}
	}
}

func inMemory(data string) *model.Options {
	return &model.Options{FS: fstest.MapFS{"a.laz": {Data: []byte(data)}}}
}

// zipped returns a file system whose one file can only be read in order.
func zipped(name, data string) *zip.Reader {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	loadtest.Must(loadtest.Must(w.Create(name)).Write([]byte(data)))
	loadtest.Must(0, w.Close())
	return loadtest.Must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len())))
}

func TestFilesThatPDALWrote(t *testing.T) {
	for _, name := range []string{"pair.laz", "pair.copc.laz"} {
		data := fixture(t, name)
		m := format.Good(t, data)
		wantPositions(t, m, pair)
		loadtest.Equal(t, name, m.Survey.EPSG, 2154)
		loadtest.Equal(t, name, loadtest.Geometry(m, 0).Colors, byRGB)
		if _, table := offsets(data); name == "pair.laz" {
			format.RefusesCuts(t, data, table-1)
		} else {
			format.RefusesCuts(t, data, len(data)-1)
		}
	}
}

func TestCancellingStopsBetweenChunks(t *testing.T) {
	data := fixture(t, "slope10.laz")
	points, _ := offsets(data)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := inMemory(data)
	options.Progress = func(done, _ int64) {
		if done > int64(points)+100 {
			cancel()
		}
	}
	if _, err := las.Load(ctx, "a.laz", options); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "chunk 1") {
		t.Errorf("error %v", err)
	}
}

func TestFaultsOfCompressedFiles(t *testing.T) {
	const countAt = 247
	for _, name := range []string{"slope5.laz", "slope10.laz"} {
		data := fixture(t, name)
		points, table := offsets(data)
		description := strings.Index(data, "laszip encoded") + 52
		format.Refuses(t, map[string]string{
			"chunk 1 (points 50000 to 99999): truncated":    data[:points+(table-points)*2/3],
			"before the first chunk":                        data[:points+3],
			"the chunk table at byte":                       data[:table+9],
			"chunk 0 (points 0 to 49999): ":                 patch(data, points+160, uint32(0x12345678)),
			"chunk 2 (points 100000 to 139999): ":           patch(data, countAt, uint64(140_000)),
			"lists 150000 points, and the header says 4000": patch(data, countAt, uint64(400_000_000)),
			"points are over the limit":                     patch(data, countAt, uint64(math.MaxUint64)),
			"compressor 9":                                  patch(data, description, uint16(9)),
			"chunk 0 (points 0 to 399999999): ":             patch(patch(data, description+12, uint32(500_000_000)), countAt, uint64(400_000_000)),
		})
	}
}

func TestMaxBytesBoundsWhatIsDecompressed(t *testing.T) {
	data := fixture(t, "slope5.laz")
	points, _ := offsets(data)
	for _, data := range []string{data, patch(data, points, int64(0))} {
		options := inMemory(data)
		options.MaxBytes = 4 << 20
		if _, err := las.Load(t.Context(), "a.laz", options); err == nil || !strings.Contains(err.Error(), "would pass the limit of 4194304 bytes") {
			t.Errorf("error %v", err)
		}
	}
}

func TestAHugeChunksRecordsCountTowardsMaxBytes(t *testing.T) {
	const chunkPoints, countAt, oldCountAt, chunkSizeAfterName = 200_000, 247, 107, 64
	data := fixture(t, "slope5.laz")
	data = patch(data, strings.Index(data, "laszip encoded")+chunkSizeAfterName, uint32(chunkPoints))
	options := inMemory(patch(patch(data, countAt, uint64(3*chunkPoints)), oldCountAt, uint32(3*chunkPoints)))
	options.MaxBytes = 16 << 20 // A chunk's records take 12.6 MB.
	if _, err := las.Load(t.Context(), "a.laz", options); err == nil || !strings.Contains(err.Error(), "would pass the limit") {
		t.Errorf("error %v", err)
	}
}
