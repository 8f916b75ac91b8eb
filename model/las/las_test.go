package las_test

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/las"
	"github.com/go-gl/mathgl/mgl64"
)

var format = loadtest.Format{Loader: las.Load, Name: "test.las"}

type point struct {
	at        [3]int32
	intensity uint16
	class     uint8
	rgb       [3]uint16
	withheld  bool
}

// scan describes a file in millimetres from (600000, 5000000, 0).
type scan struct {
	minor, format uint8
	points        []point
	// before and after are variable-length records.
	before, after []record
}

type record struct {
	id   uint16
	data string
}

func pack(values ...any) string { return loadtest.Pack(binary.LittleEndian, values...) }

func patch(data string, at int, value any) string {
	return data[:at] + pack(value) + data[at+len(pack(value)):]
}

func records[Length uint16 | uint64](list []record) (data string) {
	for _, r := range list {
		data += "\x00\x00LASF_Projection\x00" + pack(r.id, Length(len(r.data)), [32]byte{}) + r.data
	}
	return data
}

func (s scan) String() string {
	const extraBytes = 3
	size := []int{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67}[s.format] + extraBytes
	points := make([]byte, size*len(s.points))
	for i, p := range s.points {
		record := points[i*size:]
		copy(record, pack(p.at[:], p.intensity))
		if s.format < 6 {
			record[15] = p.class | 0x20 // the flag of a synthetic point
		} else {
			record[15], record[16] = 0xfb, p.class // every other flag
		}
		if p.withheld {
			record[15] |= map[bool]uint8{true: 0x80, false: 0x04}[s.format < 6]
		}
		if at := []int{2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30}[s.format]; at > 0 {
			copy(record[at:], pack(p.rgb[:]))
		}
	}
	headerBytes, before := []int{227, 227, 227, 235, 375}[s.minor], records[uint16](s.before)
	data := "LASF" + pack([20]byte{}, uint8(1), s.minor, [68]byte{}, uint16(headerBytes), uint32(headerBytes+len(before)), uint32(len(s.before)),
		s.format, uint16(size), uint32(len(s.points)), [20]byte{}, [6]float64{0.001, 0.001, 0.001, 6e5, 5e6, 0}, make([]byte, headerBytes-179))
	if s.minor == 4 {
		data = patch(data, 107, uint32(0))
		data = patch(data, 235, []byte(pack(uint64(len(data)+len(before)+len(points)), uint32(len(s.after)), uint64(len(s.points)))))
	}
	return data + before + string(points) + records[uint64](s.after)
}

func (p point) position() mgl64.Vec3 {
	return mgl64.Vec3{6e5 + float64(p.at[0])/1000, 5e6 + float64(p.at[1])/1000, float64(p.at[2]) / 1000}
}

func wantPositions(t *testing.T, m *model.Model, points []point) {
	t.Helper()
	got := slices.SortedFunc(m.Corners(), func(a, b mgl64.Vec3) int { return int(math.Round(1000 * (a.X() - b.X()))) })
	if !slices.EqualFunc(got, points, func(a mgl64.Vec3, b point) bool { return a.Sub(b.position()).Len() < 0.0005 }) {
		t.Errorf("%d positions are not those of the %d points", len(got), len(points))
	}
}

var pair = []point{
	{at: [3]int32{-1, 2, 3}, intensity: 10, class: 2, rgb: [3]uint16{65535, 0, 0}},
	{at: [3]int32{4001, -5002, 6003}, intensity: 900, class: 9, rgb: [3]uint16{0, 0, 65535}},
}

func colors(t *testing.T, s scan, by las.Coloring, warnings ...string) []asset.Color {
	t.Helper()
	f := format
	f.Loader = func(ctx context.Context, path string, o *model.Options) (*model.Model, error) {
		return las.LoadBy(ctx, path, o, by)
	}
	return loadtest.Geometry(f.Good(t, s.String(), warnings...), 0).Colors
}

var (
	byRGB       = []asset.Color{asset.RGB(1, 0, 0), asset.RGB(0, 0, 1)}
	byClass     = []asset.Color{asset.SRGB(165, 120, 70), asset.SRGB(60, 130, 230)}
	byIntensity = []asset.Color{asset.SRGB(30, 30, 30), asset.White()}
	byHeight    = []asset.Color{asset.SRGB(50, 70, 190), asset.SRGB(250, 230, 70)}
)

func TestEveryVersionAndFormat(t *testing.T) {
	for pointFormat, minor := range []uint8{0, 1, 2, 2, 3, 3, 4, 4, 4, 4, 4} {
		s := scan{minor: minor, format: uint8(pointFormat), points: pair}
		m := format.Good(t, s.String())
		wantPositions(t, m, pair)
		loadtest.Equal(t, "Z up", m.ZUp, true)
		loadtest.Equal(t, "survey", *m.Survey, model.Survey{Origin: mgl64.Vec3{600002, 4999998, 3}})
		loadtest.Equal(t, "root", m.Roots[0].Transform.Position, m.Survey.Origin)
		loadtest.Equal(t, "class", colors(t, s, las.Class), byClass)
		loadtest.Equal(t, "intensity", colors(t, s, las.Intensity), byIntensity)
		if slices.Contains([]int{2, 3, 5, 7, 8, 10}, pointFormat) {
			loadtest.Equal(t, "colour", colors(t, s, las.RGB), byRGB)
		} else {
			loadtest.Equal(t, "no colour", colors(t, s, las.RGB, "have no colours"), byClass)
		}
	}
}

func TestBestColoringIsTheFirstThatTellsPointsApart(t *testing.T) {
	s := scan{minor: 2, format: 3, points: slices.Clone(pair)}
	a, b := &s.points[0], &s.points[1]
	a.rgb[0], b.rgb[2] = 255, 255
	loadtest.Equal(t, "8-bit colours", colors(t, s, las.Best), byRGB)
	a.rgb[0], b.rgb[2] = 0, 0
	loadtest.Equal(t, "all black", colors(t, s, las.Best), byClass)
	a.class, b.class = 0, 1
	loadtest.Equal(t, "unclassified", colors(t, s, las.Best), byIntensity)
	a.intensity = b.intensity
	loadtest.Equal(t, "one intensity", colors(t, s, las.Best), byHeight)
}

func TestWideScanKeepsMillimetres(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := scan{minor: 2}
	for x := range int32(2000) {
		s.points = append(s.points, point{at: [3]int32{x*100_000 + random.Int32N(1000), random.Int32N(200_000_000), random.Int32N(3_000_000)}})
	}
	wantPositions(t, format.Good(t, s.String()), s.points)
}

func TestLargeScan(t *testing.T) {
	s := scan{minor: 4, format: 10, after: []record{{2112, `PROJCS["a",AUTHORITY["EPSG","2154"]]`}}}
	for x := range int32(130_000) {
		s.points = append(s.points, point{at: [3]int32{x, -x, x % 7}})
	}
	data := s.String()
	m := format.Good(t, data)
	wantPositions(t, m, s.points)
	loadtest.Equal(t, "meshes and code", [2]int{m.Summarize().Meshes, m.Survey.EPSG}, [2]int{2, 2154})
	format.Streams(t, data)
}

func keys(pairs ...uint16) record {
	data := pack([]uint16{1, 1, 0, uint16(len(pairs) / 2)})
	for p := range slices.Chunk(pairs, 2) {
		data += pack([]uint16{p[0], 0, 1, p[1]})
	}
	return record{34735, data}
}

func TestCoordinateSystems(t *testing.T) {
	const datum = `GEOGCS["b",DATUM["c",AUTHORITY["EPSG","6326"]],AUTHORITY["EPSG","4326"]]`
	for _, c := range []struct {
		record   record
		code     int
		warnings []string
	}{
		{keys(1024, 1, 2048, 4326, 3072, 32633), 32633, nil},
		{keys(1024, 1, 2048, 4326, 3072, 32767), 0, nil},
		{keys(1024, 1, 2048, 4326), 0, nil},
		{keys(1024, 2, 2048, 4326), 4326, []string{"degrees"}},
		{record{2112, datum + "\x00"}, 4326, []string{"degrees"}},
		{record{2112, `PROJCS["a (ft]",` + datum + `,UNIT["m",1,AUTHORITY["EPSG","9001"]]]`}, 0, nil},
		{record{2112, `COMPD_CS["a",PROJCS["b",` + datum + `,AUTHORITY["EPSG","26910"]],VERT_CS["c",AUTHORITY["EPSG","5703"]],AUTHORITY["EPSG","1"]]`}, 26910, nil},
		{record{2112, "PROJCRS[\"a\",\n  BASEGEOGCRS[\"b\",ID[\"EPSG\",4258]],\n  ID[\"EPSG\", 25832]]"}, 25832, nil},
	} {
		m := format.Good(t, scan{minor: 4, points: pair, before: []record{{1, "other"}, c.record}}.String(), c.warnings...)
		loadtest.Equal(t, fmt.Sprintf("%q", c.record.data), m.Survey.EPSG, c.code)
	}
}

func TestUnitsAndDirections(t *testing.T) {
	const foot, surveyFoot = 0.3048, 1200.0 / 3937
	for _, c := range []struct {
		records    []record
		across, up float64
		warnings   []string
	}{
		{[]record{keys(3072, 26910)}, 1, 0, nil},
		{[]record{keys(3072, 26910, 4096, 5703, 4099, 9002)}, 1, foot, nil},
		{[]record{keys(3072, 26910, 4096, 6360)}, 1, surveyFoot, nil},
		{[]record{keys(3072, 2227, 4096, 5715)}, surveyFoot, -1, nil},
		{[]record{keys(3072, 32767, 3076, 9002, 4096, 5103)}, foot, 0, nil},
		{[]record{keys(3072, 26910, 4099, 1234)}, 1, 0, []string{"1234, is not known"}},
		{[]record{keys(4099, 9002), {2112, `PROJCS["a",UNIT["metre",1]]`}}, 1, foot, nil},
		{[]record{keys(4099, 9002), {2112, `COMPD_CS["a",PROJCS["b",UNIT["metre",1]],VERT_CS["c",UNIT["metre",1],AXIS["d",DOWN]]]`}}, 1, -1, nil},
		{[]record{keys(3072, 2227), {2112, `PROJCS["a"`}}, surveyFoot, 0, []string{"ends inside PROJCS"}},
	} {
		m := format.Good(t, scan{minor: 4, points: pair, before: c.records}.String(), c.warnings...)
		loadtest.Equal(t, fmt.Sprintf("%#v", c.records), [2]float64{m.Survey.MapUnit, m.Survey.HeightUnit}, [2]float64{c.across, c.up})
		loadtest.Equal(t, "scale", m.Survey.Scale(), mgl64.Vec3{1, 1, cmp.Or(c.up/c.across, 1)})
		wantPositions(t, m, pair)
	}
}

func TestWithheldPointsAreLeftOut(t *testing.T) {
	stray := point{at: [3]int32{9e8, 0, 9e8}, class: 2, withheld: true}
	for pointFormat := range uint8(11) {
		s := scan{minor: 4, format: pointFormat, points: []point{stray, pair[0], stray, pair[1]}}
		wantPositions(t, format.Good(t, s.String(), "withheld are left out: 2 of them"), pair)
	}
	loadtest.Equal(t, "points", format.Good(t, scan{minor: 2, points: []point{stray}}.String(), "withheld").Summarize().Points, 0)
}

func TestNoiseDecidesNeitherFramingNorColours(t *testing.T) {
	noise := []point{
		{at: [3]int32{50, 0, -900_000}, class: 7, intensity: 60_000, rgb: [3]uint16{65535, 65535, 0}},
		{at: [3]int32{9e7, 0, 4e7}, class: 18, intensity: 0, rgb: [3]uint16{0, 300, 0}},
	}
	for name, change := range map[string]func(p *point){
		"8-bit colours": func(p *point) { p.rgb = [3]uint16{p.rgb[0] >> 8, 0, p.rgb[2] >> 8} },
		"intensity":     func(p *point) { p.rgb, p.class = [3]uint16{}, 1 },
		"height":        func(p *point) { p.rgb, p.class, p.intensity = [3]uint16{}, 1, 5 },
	} {
		for _, pointFormat := range []uint8{3, 7} {
			clean := scan{minor: 4, format: pointFormat, points: slices.Clone(pair)}
			change(&clean.points[0])
			change(&clean.points[1])
			noisy := clean
			noisy.points = []point{noise[0], clean.points[0], noise[1], clean.points[1]}
			got, want := format.Good(t, noisy.String()), format.Good(t, clean.String())
			loadtest.Equal(t, name, loadtest.Geometry(got, 0).Colors, loadtest.Geometry(want, 0).Colors)
			loadtest.Equal(t, "survey", got.Survey, want.Survey)
			loadtest.Equal(t, "bounds", got.Summarize().Bounds, want.Summarize().Bounds)
			loadtest.Equal(t, "points", got.Summarize().Points, 4)
		}
	}
	wantPositions(t, format.Good(t, scan{minor: 2, points: noise}.String()), noise)
}

func TestNoPoints(t *testing.T) {
	loadtest.Equal(t, "points", format.Good(t, scan{minor: 2}.String()).Summarize().Points, 0)
}

func sample() string {
	return scan{minor: 4, format: 7, points: pair, before: []record{keys(3072, 2154)}, after: []record{{2112, `PROJCS["a",ID["EPSG",1]]`}}}.String()
}

func TestFaults(t *testing.T) {
	whole := sample()
	format.Refuses(t, map[string]string{
		`not a LAS file: it starts with "PK`:         "PK" + whole,
		"no LASzip record says how":                  patch(whole, 104, uint8(0x87)),
		"is LAS 2.4":                                 patch(whole, 24, uint8(2)),
		"point format 11 does not exist":             patch(whole, 104, uint8(11)),
		"gives points 0 bytes, and format 7 needs":   patch(whole, 105, uint16(0)),
		"scale NaN and offset 5e+06 for Y":           patch(whole, 139, math.NaN()),
		"says 400000000 points from byte 445":        patch(whole, 247, uint64(400_000_000)),
		"says 18446744073709551615 points":           patch(whole, 247, uint64(math.MaxUint64)),
		"record 1 of 4294967295 runs past byte 445":  patch(whole, 100, uint32(math.MaxUint32)),
		"the extended records cannot be at byte 400": patch(whole, 235, uint64(400)),
		"the end of the header cannot be at byte 9":  patch(whole, 94, uint16(9)),
		"ends at byte 100, in the header":            whole[:100],
	})
	format.RefusesCuts(t, whole, len(whole)-1)
}

func TestRealScans(t *testing.T) {
	folder := filepath.Join(testkit.Corpus(t), "scans")
	for file, want := range map[string]struct {
		points, code int
		min, max     mgl64.Vec3
	}{
		"simple.las":         {1065, 0, mgl64.Vec3{635619.85, 848899.70, 406.59}, mgl64.Vec3{638982.55, 853535.43, 586.38}},
		"simple.laz":         {1065, 0, mgl64.Vec3{635619.85, 848899.70, 406.59}, mgl64.Vec3{638982.55, 853535.43, 586.38}},
		"vegetation_1_3.las": {10683, 0, mgl64.Vec3{-98451.205, -55975.417, -81460.091}, mgl64.Vec3{-98447.447, -55969.405, -81455.203}},
		"test1_4.las":        {1000, 2903, mgl64.Vec3{1694038.446, 1816492.706, 5592.750}, mgl64.Vec3{1694539.677, 1816497.976, 5599.070}},

		"../laz/autzen_trim.laz":    {110000, 0, mgl64.Vec3{636001.76, 848935.2, 406.26}, mgl64.Vec3{637179.22, 849497.9, 520.51}},
		"../laz/ellipsoid.copc.laz": {100000, 3857, mgl64.Vec3{-8242746, 4966506, -50}, mgl64.Vec3{-8242446, 4966706, 50}},
		"../laz/lone-star.copc.laz": {518862, 0, mgl64.Vec3{515368.602, 4918340.364, 2322.896}, mgl64.Vec3{515401.043, 4918381.124, 2338.576}},
	} {
		m := loadtest.Must(las.Load(t.Context(), filepath.Join(folder, file), nil))
		s := m.Summarize()
		if s.Points != want.points || m.Survey.EPSG != want.code || s.Bounds.Min.Sub(want.min).Len() > 0.001 || s.Bounds.Max.Sub(want.max).Len() > 0.001 {
			t.Errorf("%s: %+v in EPSG:%d, want %+v", file, s, m.Survey.EPSG, want)
		}
	}
	// Its WKT names the survey foot for heights, with a size of 1.
	loadtest.Equal(t, "scale", loadtest.Must(las.Load(t.Context(), filepath.Join(folder, "test1_4.las"), nil)).Survey.Scale(), mgl64.Vec3{1, 1, 1})
}

func FuzzLoad(f *testing.F) {
	format.Fuzz(f, sample(), scan{minor: 2, format: 1, points: pair}.String(), fixture(f, "pair.laz"), fixture(f, "pair.copc.laz"))
}
