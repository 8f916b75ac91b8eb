package xyz_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/las"
	"github.com/diorama3d/diorama/model/xyz"
	"github.com/go-gl/mathgl/mgl64"
)

func named(name string) loadtest.Format { return loadtest.Format{Loader: xyz.Load, Name: name} }

var (
	csv, pts = named("a.csv"), named("a.pts")
	places   = []mgl64.Vec3{{1000.5, -2.25, 3}, {1004, 5.5, -6.125}}
	colors   = []asset.Color{asset.SRGB(204, 102, 51), asset.SRGB(0, 153, 255)}
)

func expectPlaces(t *testing.T, what string, m *model.Model, want []mgl64.Vec3) {
	t.Helper()
	if got := slices.Collect(m.Corners()); !slices.EqualFunc(got, want, func(a, b mgl64.Vec3) bool { return a.Sub(b).Len() < 1e-3 }) {
		t.Errorf("%s: the points are at %v, want %v", what, got[:min(len(got), 3)], want[:min(len(want), 3)])
	}
}

func hasColors(m *model.Model, want []asset.Color) bool {
	return slices.EqualFunc(loadtest.Geometry(m, 0).Colors, want, func(a, b asset.Color) bool {
		return math.Abs(float64(a.R-b.R))+math.Abs(float64(a.G-b.G))+math.Abs(float64(a.B-b.B)) < 0.003
	})
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"blanks":             "  1000.5  -2.25\t3 204 102 51 \n1004 +5.5 -6125e-3 0 153 255\n",
		"commas":             "1000.5, -2.25, 3, 204, 102, 51\n1004,5.5,-6.125,0,153,255,\n",
		"bars":               "1000.5|-2.25|3|204|102|51\n1004|5.5|-6.125|0|153|255\n",
		"decimal commas":     "sep=;\nX;Y;Z;R;G;B\n1000,5;-2,25;3;204;102;51\n;;;;;\n1004;5,5;-6,125;0;153;255\n",
		"those with blanks":  "1000,5 -2,25 3 204 102 51\n1004 5,5 -6,125 0 153 255\n",
		"those in quotes":    "x,y,z,r,g,b\n\"1000,5\",\"-2,25\",3,204,102,51\n1004,\"5,5\",\"-6,125\",0,153,255\n",
		"thousands":          "\"1,000.5\",−2.25,3,204,102,51\n\"1,004\",5.5,-6.125,0,153,255\n",
		"German thousands":   "1.000,5;-2,25;3;204;102;51\n1.004;5,5;-6,125;0;153;255\n",
		"titles":             "Site 4, day 2\nExported 2027 01 04\n# x and y in metres\n1000.5 -2.25 3 204 102 51\n% more\n1004 5.5 -6.125 0 153 255\n",
		"CloudCompare":       "//X,Y,Z,Intensity,Rf,Gf,Bf\n2\n1000.5,-2.25,3,9,0.8,0.4,0.2\n1004,5.5,-6.125,8,0,0.6,1\n",
		"a surveyor's order": "Point,Northing,Easting,Elevation (m),Note,Blue,Green,Red\nA1,-2.25,1000.5,3,\"wall, top\",51,102,204\nA2,5.5,1004,-6.125,,255,153,0\n",
		"units":              "X [m] Y [m] Z [m] red green blue\n1000.5 -2.25 3 204 102 51\n1004 5.5 -6.125 0 153 255\n",
		"a row of units":     "pos_x,pos_y,pos_z,color_r,color_g,color_b\nm,m,m,,,\n1000.5,-2.25,3,204,102,51\n1004,5.5,-6.125,0,153,255\n",
		"pandas":             ",x,y,z,colour\n0,1000.5,-2.25,3,#cc6633\n1,1004,5.5,-6.125,#0099FF\n",
		"joined files":       "x,y,z,r,g,b\n1000.5,-2.25,3,204,102,51\nx,y,z,r,g,b\n1004,5.5,-6.125,0,153,255\n",
		"16 bits":            "1000.5 -2.25 3 52428 26214 13107\n1004 5.5 -6.125 0 39321 65535\n",
		"normals first":      "1000.5 -2.25 3 0 0.6 0.8 204 102 51\n1004 5.5 -6.125 -1 0 0 0 153 255\n",
		"intensity first":    "1000.5 -2.25 3 -1200 204 102 51\n1004 5.5 -6.125 30 0 153 255\n",
		"alpha last":         "1000.5 -2.25 3 204 102 51 255\n1004 5.5 -6.125 0 153 255 255\n",
		"blanks in names":    "Point ID X Y Z R G B\n7 1000.5 -2.25 3 204 102 51\n3 1004 5.5 -6.125 0 153 255\n",
		"those further on":   "//X Y Z Gps Time R G B Nx Ny Nz\n1000.5 -2.25 3 9 204 102 51 0 0 1\n1004 5.5 -6.125 9 0 153 255 0 0 1\n",
		"numbers in titles":  "Survey 2027 01 04\nOrigin 0 0 0 0 0\nx y z r g b\n1000.5 -2.25 3 204 102 51\n1004 5.5 -6.125 0 153 255\n",
		"R":                  "\"x\" \"y\" \"z\" \"rgb\"\n\"1\" 1000.5 -2.25 3 13395507\n\"2\" 1004 5.5 -6.125 39423\n",
		"ParaView":           "RGB:0,RGB:1,RGB:2,Points:0,Points:1,Points:2\n204,102,51,1000.5,-2.25,3\n0,153,255,1004,5.5,-6.125\n",
		"words at both ends": "p1 1000.5 -2.25 3 204 102 51 oak\np2 1004 5.5 -6.125 0 153 255 old oak\n",
	} {
		for how, saved := range loadtest.Saved(text) {
			t.Run(name+", "+how, func(t *testing.T) {
				m := csv.Good(t, saved)
				if expectPlaces(t, "", m, places); !hasColors(m, colors) {
					t.Errorf("the colours are %v", loadtest.Geometry(m, 0).Colors)
				}
			})
		}
	}
}

func TestAGuessThatMayBeWrongIsAWarning(t *testing.T) {
	for text, warning := range map[string]string{
		"7,1000.5,-2.25,3,wall\n9,1004,5.5,-6.125,kerb\n":                    "the points' numbers",
		"9,1000.5,-2.25,3\n7,1004,5.5,-6.125\n":                              "the points' numbers",
		"0 0 1000.5 -2.25 3\n1 0 1004 5.5 -6.125\n":                          "row and column",
		"0,1,2\n1000.5,-2.25,3.0\n1004.0,5.5,-6.125\n":                       "number the columns",
		"Ost;Nord;Oben\n1000,5;-2,25;3\n1004;5,5;-6,125\n":                   "names no x and y",
		"0 0 -32767\n1000.5 -2.25 3\n1 0 -9999\n1004 5.5 -6.125\n":           "left out: 2 of them",
		"x,y,depth\n1000.5,-2.25,3\n1004,5.5,-6.125\n":                       `column 3, "depth"`,
		"a,b,c,d\n1000.5,-2.25,3,0.5\n1004,5.5,-6.125,0.7\n":                 "names no x and y",
		"1000.5 -2.25 3 90 204 102 51\n1004 5.5 -6.125 80 0 153 255\n":       "columns 5 to 7 are taken for red",
		"1000.5 -2.25 3 0 0 1\n1004 5.5 -6.125 0 1 0\n":                      "taken for normals",
		"x,y,z\n1000.5,-2.25,3\n1,,2\nNaN,1,2\n1004,5.5,-6.125\n1,2,1e999\n": "left out: 3 of them",
		"x,y,z\n5\n1000.5,-2.25,3\n1004,5.5,-6.125\n":                        "announce 5 points, and has 2",
		"lat,lon,alt\n-2.25,1000.5,3\n5.5,1004,-6.125\n":                     "degrees",
	} {
		expectPlaces(t, text, csv.Good(t, text, warning), places)
	}
}

func TestWhatIsNoColourIsNotTakenForOne(t *testing.T) {
	rows := func(extra func(i int) string) (text string) {
		for i := range 100 {
			text += fmt.Sprintf("%d.5 %d %d %s\n", i%10, i/10, i, extra(i))
		}
		return text
	}
	byHeight := loadtest.Geometry(csv.Good(t, rows(func(int) string { return "" })), 0).Colors
	byIntensity := loadtest.Geometry(csv.Good(t, rows(func(i int) string { return fmt.Sprint(200 - i) })), 0).Colors
	loadtest.Equal(t, "the strongest return", byIntensity[0], asset.White())
	normals := rows(func(i int) string { return fmt.Sprint(math.Sin(float64(i)), 0, math.Cos(float64(i))) })
	loadtest.Equal(t, "normals", hasColors(csv.Good(t, normals), byHeight), true)
	returns := rows(func(i int) string { return fmt.Sprint(200-i, 1+i%2, 2) })
	loadtest.Equal(t, "return numbers", hasColors(csv.Good(t, returns), byIntensity), true)

	files := fstest.MapFS{"a.xyz": {Data: []byte(rows(func(i int) string { return fmt.Sprint(i, 200, 100) }))}}
	loadtest.Equal(t, "asked for", hasColors(loadtest.Must(xyz.LoadBy(t.Context(), "a.xyz", &model.Options{FS: files}, las.Height)), byHeight), true)
}

func TestColoursSurviveWhatIsOddAboutThem(t *testing.T) {
	for name, c := range map[string]struct {
		header string
		row    func(i int) string
		want   asset.Color
	}{
		"saturated":   {"", func(i int) string { return fmt.Sprint(200+i%50, 5, 5) }, asset.SRGB(249, 5, 5)},
		"labelled":    {"", func(i int) string { return fmt.Sprint(200, 100, 50, i%13) }, asset.SRGB(200, 100, 50)},
		"one slip":    {"x y z r g b\n1 1 1 999 0 0\n", func(int) string { return "200 100 50" }, asset.SRGB(200, 100, 50)},
		"filled late": {"x,y,z,r,g,b,n\n" + strings.Repeat("1,2,3,,,,\n", 30_000), nil, asset.SRGB(200, 100, 50)},
	} {
		text := c.header
		for i := range 2000 {
			if c.row == nil {
				text += "1,2,3,200,100,50,1\n"
			} else {
				text += fmt.Sprintf("%d.5 %d 1 %s\n", i%10, i/10, c.row(i))
			}
		}
		if got := loadtest.Geometry(csv.Good(t, text), 0).Colors; math.Abs(float64(got[len(got)-1].R-c.want.R))+math.Abs(float64(got[len(got)-1].B-c.want.B)) > 0.003 {
			t.Errorf("%s: the last colour is %v, want %v", name, got[len(got)-1], c.want)
		}
	}
}

func TestOnlyWhatMayBeThousandsOrNoDataIsDoubted(t *testing.T) {
	csv.Good(t, "x;y;z\n998;1;1\n1,002;2;2\n", "part thousands")
	expectPlaces(t, "a deep model", csv.Good(t, "0 0 -9999\n0 0 -9998\n"), []mgl64.Vec3{{0, 0, -9999}, {0, 0, -9998}})
}

func TestPTSHasCountsAndItsIntensityFirst(t *testing.T) {
	const text = "1\n1000.5 -2.25 3 90 204 102 51\n1\n1004 5.5 -6.125 80 0 153 255\n"
	m := pts.Good(t, text)
	expectPlaces(t, "two scans", m, places)
	loadtest.Equal(t, "colours", hasColors(m, colors), true)
	pts.Refuses(t, map[string]string{"announces 3 points, and has 2": "2" + text[1:]})
}

func TestNoiseAndSurveys(t *testing.T) {
	m := csv.Good(t, "x,y,z,classification\n635000,5848000,4,2\n635002,5848002,6,6\n635001,5848001,900,7\n")
	loadtest.Equal(t, "size", m.Summarize().Bounds.Size(), mgl64.Vec3{2, 2, 2})
	loadtest.Equal(t, "survey", m.Survey, &model.Survey{Origin: mgl64.Vec3{635001, 5848001, 5}})
	loadtest.Equal(t, "a survey near zero", csv.Good(t, "1 2 3\n").Survey, nil)
}

func TestFaultsNameTheirLine(t *testing.T) {
	good := strings.Repeat("1.5 2 3\n", 40_000)
	csv.Refuses(t, map[string]string{
		"has no points":                            "",
		"no line near its start":                   "name,age\nAda,36\n",
		"three numbers":                            strings.Repeat("1 2 3\n\x00\x00", 9),
		`line 1: column 2: "2x" is not a number`:   "1 2x 3\n" + good,
		"line 40001: it has 2 of the 3 columns":    good + "1.5 2",
		"line 40001: it has more numbers":          good + "1 2 3 4 5 6\n",
		`line 40001: column 1: "Total" is not`:     good + "Total 4 5\n",
		`line 40001: column 1: "1,5" is not`:       good + "1,5 2 3\n",
		`line 50001: column 1: "1,500" is not`:     strings.Repeat("1;2;3\n", 50_000) + "1,500;2;3\n",
		"names 3 columns, and the points have 6":   "x,y,z\n1,5,2,5,3,5\n",
		`line 2: column 1: "about 1" is not`:       "x,y,z,name\nabout 1,2,3,oak\n4,5,6,ash\n",
		"line 2: a cell in quotes has a line":      "1,2,3,\"old\noak\"\n4,5,6,ash\n",
		"line 1 names no column z":                 "id,time,x,y\n1,2,3,4\n",
		"more columns than the limit":              strings.Repeat("1,", 5000),
		"line 1 is longer than the limit":          strings.Repeat("1", 17<<20),
		`line 3: column 4: "#12345g" is not a col`: "x,y,z,color\n1,2,3,#123456\n1,2,3,#12345g\n1,2,3,#123456\n",
	})
}

// survey returns random points, and their text in a format of one row.
func survey(count int, row string) (want []mgl64.Vec3, text string) {
	random := rand.New(rand.NewPCG(1, 2))
	var out strings.Builder
	for range count {
		p := mgl64.Vec3{635_000 + 900*random.Float64(), 5_848_000 + 900*random.Float64(), 50 * random.NormFloat64()}
		want = append(want, p)
		fmt.Fprintf(&out, row, p[0], p[1], p[2], random.IntN(256))
	}
	return want, out.String()
}

func TestALongSurveyKeepsItsMillimetres(t *testing.T) {
	for _, row := range []string{"%.4f %.4f %.4f %d\n", "%.18e,%.18e,%.18e,%d\r\n", "\"%.4f\";\"%.4f\";\"%.4f\";\"%d\"\n"} {
		want, text := survey(30_000, row)
		expectPlaces(t, row, csv.Good(t, text), want)
		expectPlaces(t, row, csv.Good(t, strings.NewReplacer(",", "\t", ".", ",").Replace(text)), want)
		csv.Streams(t, text)
	}
}

func FuzzLoad(f *testing.F) {
	pts.Fuzz(f, "2\n1 2 3 -5 1 2 3\n4 5 6 7 8 9 10\n", "x;y;z;colour\n1,5;\"2\";3;#123456\n", "//X,Y,Z,class\n1,2,3e30,7\n,,\n", "1 1.5 2 3 0 0 1 a\n")
}

func BenchmarkLoad(b *testing.B) {
	_, text := survey(1_000_000, "%.3f %.3f %.3f %d\n")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		loadtest.Must(csv.Load(text))
	}
}
