package laz_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/diorama3d/diorama/internal/codec/laz"
	"github.com/diorama3d/diorama/internal/testkit"
)

// fixtures were compressed by the LASzip 3.4.3 library, from random records whose SHA-256 starts so.
// Every field jumps about, with four channels and five sequences of time. Formats 5 and 10 have three extra bytes.
var fixtures = map[string]string{
	"format0.laz":              "69476083dc212655",
	"format1-variable.laz":     "f830010eaf476e96",
	"format2-unchunked.laz":    "365ebe962889c729",
	"format3.laz":              "7763a6c48f397ba0",
	"format5.laz":              "a7298ff4f613bc29",
	"format5-v1-unchunked.laz": "a7298ff4f613bc29",
	"format6-variable.laz":     "5c825f943386505f",
	"format7.laz":              "05877471ea445cbc",
	"format10.laz":             "0b559211c7c1b86b",
	"format10-v4.laz":          "0b559211c7c1b86b",
}

// corpus has the same of the records that PDAL 2.10.2 decompresses.
var corpus = map[string]string{
	"scans/simple.laz":              "0717948a72e6bf71",
	"laz/autzen_trim.laz":           "f4eb6d80bf1fa507",
	"laz/autzen_clip_4326.copc.laz": "3251ccc679e04bd7",
	"laz/ellipsoid.copc.laz":        "f441db6de8fe6d19",
	"laz/lone-star.copc.laz":        "fb81e03fca9a6e35",
}

var le = binary.LittleEndian

// file is a LAZ file, with what its header says.
type file struct {
	data, description                       []byte
	start, pointFormat, recordBytes, points int
}

func open(t testing.TB, path ...string) file {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	f := file{data: data, start: int(le.Uint32(data[96:])), pointFormat: int(data[104] & 63), recordBytes: int(le.Uint16(data[105:])), points: int(le.Uint32(data[107:]))}
	if data[25] == 4 {
		f.points = int(le.Uint64(data[247:]))
	}
	_, record, _ := bytes.Cut(data, []byte(laz.RecordUser))
	f.description = record[38:][:le.Uint16(record[4:])]
	return f
}

func (f file) tableAt() int { return int(le.Uint64(f.data[f.start:])) }

func (f file) parse() (*laz.Format, []laz.Chunk, error) {
	format, err := laz.Parse(f.description, f.pointFormat, f.recordBytes)
	if err != nil {
		return nil, nil, err
	}
	table, err := format.Table(io.NewSectionReader(bytes.NewReader(f.data), 0, int64(len(f.data))), int64(f.start), f.points)
	return format, table, err
}

// byChunk decodes the last chunk first, since none may depend on another. With no table, it streams.
func (f file) byChunk(want laz.Fields) ([]byte, error) {
	format, table, err := f.parse()
	if err != nil || table == nil {
		return f.streamed(want)
	}
	records, decoder := make([]byte, f.points*f.recordBytes), format.NewDecoder(want)
	end := f.start + laz.OffsetBytes
	for _, c := range table {
		end += int(c.Bytes)
	}
	for _, c := range slices.Backward(table) {
		end -= int(c.Bytes)
		if err := decoder.Decode(records[c.First*f.recordBytes:][:c.Points*f.recordBytes], f.data[end:][:c.Bytes]); err != nil {
			return nil, fmt.Errorf("%v: %w", c, err)
		}
	}
	return records, nil
}

// streamed decodes a few points at a time, from a byte at a time. It goes on from a cut, to find the chunk.
func (f file) streamed(want laz.Fields) ([]byte, error) {
	format, table, err := f.parse()
	if err != nil && !errors.Is(err, laz.ErrCut) {
		return nil, err
	}
	records := make([]byte, f.points*f.recordBytes)
	r := format.NewReader(iotest.OneByteReader(bytes.NewReader(f.data[f.start:])), f.points, table, want)
	for some := range slices.Chunk(records, 7*f.recordBytes) {
		if err := r.Decode(some); err != nil {
			return nil, err
		}
	}
	return records, err
}

func (f file) wantSum(t *testing.T, what, sum string) {
	t.Helper()
	for _, decode := range []func(laz.Fields) ([]byte, error){f.byChunk, f.streamed} {
		records, err := decode(laz.All)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(records)); err != nil || got != sum {
			t.Errorf("%s: got %s and the error %v, want %s", what, got, err, sum)
		}
	}
}

func (f file) wantError(t *testing.T, words string) {
	t.Helper()
	for _, decode := range []func(laz.Fields) ([]byte, error){f.byChunk, f.streamed} {
		if _, err := decode(laz.All); !strings.Contains(fmt.Sprint(err), words) || err == nil {
			t.Errorf("error %v, want one that says %q", err, words)
		}
	}
}

// patched returns the file with other bytes at a place.
func (f file) patched(at int, data ...byte) file {
	f.data = slices.Concat(f.data[:at], data, f.data[at+len(data):])
	return f
}

func (f file) withOffset(offset int) file {
	return f.patched(f.start, le.AppendUint64(nil, uint64(offset))...)
}

func (f file) cut(at int) file {
	f.data = f.data[:at:at]
	return f
}

func TestFixturesEqualWhatWasCompressed(t *testing.T) {
	for name, sum := range fixtures {
		open(t, "testdata", name).wantSum(t, name, sum)
	}
}

func TestRealScansEqualPDALs(t *testing.T) {
	for name, sum := range corpus {
		open(t, testkit.Corpus(t), name).wantSum(t, name, sum)
	}
}

func TestTableAtTheEndOrMissing(t *testing.T) {
	for _, name := range []string{"format3.laz", "format7.laz", "format6-variable.laz"} {
		f := open(t, "testdata", name)
		piped := f.withOffset(-1)
		piped.data = le.AppendUint64(piped.data, uint64(f.tableAt()))
		if _, table, err := piped.parse(); len(table) < 3 {
			t.Errorf("%s: the offset at the end gave %v and the error %v", name, table, err)
		}
		piped.wantSum(t, name+" with the offset at its end", fixtures[name])
		for _, offset := range []int{-1, 0, f.start, f.tableAt()} {
			f.cut(f.tableAt()).withOffset(offset).wantSum(t, fmt.Sprint(name, " with no table, and the offset ", offset), fixtures[name])
		}
	}
	f := open(t, "testdata", "format1-variable.laz")
	f.cut(f.tableAt()).wantError(t, "without the chunk table")
}

// Some writers end with a chunk of no points.
func TestEmptyChunksAreSkipped(t *testing.T) {
	f := open(t, "testdata", "format7.laz")
	format, table, _ := f.parse()
	second := f.start + laz.OffsetBytes + int(table[0].Bytes)
	data := slices.Concat(f.data[f.start:second], []byte("none"), f.data[second:])
	table = slices.Insert(table, 1, laz.Chunk{First: table[1].First, Bytes: 4})
	got := make([]byte, f.points*f.recordBytes)
	err := cmp.Or(format.NewReader(bytes.NewReader(data), f.points, table, laz.All).Decode(got), format.NewDecoder(laz.All).Decode(nil, []byte("none")))
	if want, _ := f.byChunk(laz.All); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the points differ, with the error %v", err)
	}
}

func TestEachLayerDecodesWithoutTheOthers(t *testing.T) {
	f := open(t, "testdata", "format10.laz")
	all, _ := f.byChunk(laz.All)
	for field, place := range map[laz.Fields][2]int{
		0: {0, 8}, laz.Z: {8, 12}, laz.Intensity: {12, 15}, laz.Flags: {15, 16}, laz.Class: {16, 17}, laz.UserData: {17, 18}, laz.Angle: {18, 20},
		laz.Source: {20, 22}, laz.Time: {22, 30}, laz.RGB: {30, 36}, laz.Infrared: {36, 38}, laz.Waveform: {38, 67}, laz.Extra: {67, 70},
	} {
		got, err := f.byChunk(field)
		if err != nil || bytes.Equal(got, all) {
			t.Fatalf("fields %b: the error is %v, or else no layer was skipped", field, err)
		}
		for at := 0; at < len(all); at += f.recordBytes {
			if !bytes.Equal(got[at+place[0]:at+place[1]], all[at+place[0]:at+place[1]]) {
				t.Fatalf("fields %b: point %d differs", field, at/f.recordBytes)
			}
		}
	}
}

func TestACutNamesItsPlace(t *testing.T) {
	for name, place := range map[string]string{"format3.laz": "chunk ", "format7.laz": "chunk ", "format2-unchunked.laz": "point "} {
		f := open(t, "testdata", name)
		for at := f.start; at < len(f.data); at += 1 + (len(f.data)-at)/100 {
			if place == "point " || at != f.tableAt() { // which leaves every point
				if _, err := f.cut(at).streamed(laz.All); !strings.Contains(fmt.Sprint(err), place) {
					t.Fatalf("%s cut at byte %d: error %v", name, at, err)
				}
			}
		}
	}
}

// With no checksum, the coder may end in the right state by chance, most of all in a short layer.
// Nothing guards a chunk's first record, which is plain, so the damage comes after that.
func TestDamageIsNearlyAlwaysFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"format5.laz", "format5-v1-unchunked.laz", "format10.laz"} {
		f := open(t, "testdata", name)
		want, _ := f.byChunk(laz.All)
		from, size := f.start+laz.OffsetBytes+f.recordBytes, len(f.data)*2/3
		const tries = 100
		missed := 0
		for range tries {
			at := from + random.IntN(size)
			got, err := f.patched(at, f.data[at]^byte(1+random.IntN(255))).byChunk(laz.All)
			if err == nil && !bytes.Equal(got, want) {
				missed++
			} else if err != nil && !strings.Contains(err.Error(), "chunk 0 (points 0 to 399)") && !strings.Contains(err.Error(), "by point") {
				t.Errorf("%s, byte %d: error %v", name, at, err)
			}
		}
		if missed > tries/20 {
			t.Errorf("%s: %d of %d wrong bytes gave wrong points", name, missed, tries)
		}
	}
}

func TestFaultsOfTheTable(t *testing.T) {
	f, variable := open(t, "testdata", "format3.laz"), open(t, "testdata", "format6-variable.laz")
	f.withOffset(5).wantError(t, "the chunk table cannot be at byte 5")
	f.patched(f.tableAt(), 1).wantError(t, "has version 1")
	f.patched(f.tableAt()+4, 255, 255, 255, 255).wantError(t, "4294967295 chunks cannot fit")
	f.patched(f.tableAt()+4, 2).wantError(t, "lists 50 points, and the header says 60")
	f.patched(f.tableAt()+8, 0xf0).wantError(t, "chunk 0 cannot have")
	for _, change := range []int{-1, 1} {
		g, h := f, variable
		g.points, h.points = g.points+change, h.points+change
		g.wantError(t, "chunk 2 (points 50 to")
		h.wantError(t, "the chunk table at byte")
	}
}

func TestFaultsOfTheDescription(t *testing.T) {
	const compressorAt, coderAt, itemsAt, secondItemAt = 0, 2, 32, 40
	for words, change := range map[string]func(f *file){
		"too short, at 20 bytes":                  func(f *file) { f.description = f.description[:20] },
		"too short, at 52 bytes":                  func(f *file) { f.description[itemsAt] = 200 },
		"compressor 4 with coder 0":               func(f *file) { f.description[compressorAt] = 4 },
		"compressor 2 with coder 1":               func(f *file) { f.description[coderAt] = 1 },
		"compressor 3 is not for points":          func(f *file) { f.description[compressorAt] = 3 },
		"item 1 has version 3":                    func(f *file) { f.description[secondItemAt+4] = 3 },
		"points of format 3 and 34 bytes":         func(f *file) { f.description[secondItemAt+2] = 9 },
		"points of format 3 and 33 bytes":         func(f *file) { f.recordBytes-- },
		"points of format 1 and 34 bytes":         func(f *file) { f.pointFormat = 1 },
		"point format 11 does not exist":          func(f *file) { f.pointFormat = 11 },
		"5000 extra bytes, over the limit of 409": func(f *file) { f.recordBytes += 5000 },
	} {
		f := open(t, "testdata", "format3.laz")
		change(&f)
		f.wantError(t, words)
	}
}

func TestAStreamsErrorIsPassedOn(t *testing.T) {
	for _, name := range []string{"format3.laz", "format7.laz"} {
		f := open(t, "testdata", name)
		format, _, _ := f.parse()
		stream := io.MultiReader(bytes.NewReader(f.data[f.start:][:300]), iotest.ErrReader(os.ErrClosed))
		if err := format.NewReader(stream, f.points, nil, laz.All).Decode(make([]byte, f.points*f.recordBytes)); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

func FuzzDecode(fuzzer *testing.F) {
	for name := range fixtures {
		f := open(fuzzer, "testdata", name)
		// The table's offset counts from the file's start, and the header is left out.
		if !strings.Contains(name, "unchunked") {
			f = f.withOffset(f.tableAt() - f.start)
		}
		fuzzer.Add(f.description, f.data[f.start:], uint8(f.pointFormat), uint8(f.recordBytes), uint16(f.points))
	}
	fuzzer.Fuzz(func(t *testing.T, description, data []byte, pointFormat, recordBytes uint8, points uint16) {
		f := file{data, description, 0, int(pointFormat), int(recordBytes), int(points % 2048)}
		alone, aloneErr := f.byChunk(laz.All)
		streamed, streamedErr := f.streamed(laz.All)
		if (aloneErr == nil) != (streamedErr == nil) || aloneErr == nil && !bytes.Equal(alone, streamed) {
			t.Errorf("chunks and a stream disagree, with the error %v", cmp.Or(aloneErr, streamedErr))
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"autzen_trim.laz", "lone-star.copc.laz", "ellipsoid.copc.laz"} {
		b.Run(name, func(b *testing.B) {
			f := open(b, testkit.Corpus(b), "laz", name)
			for b.Loop() {
				if _, err := f.byChunk(laz.All); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*f.points), "ns/point")
		})
	}
}
