package dem_test

import (
	"encoding/json"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

// figures are one number, three, or none for null.
type figures []float64

func (f *figures) UnmarshalJSON(text []byte) error {
	if text[0] != '[' && text[0] != 'n' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]float64)(f))
}

// reading is what GDAL makes of a file.
type reading struct {
	Kind, CRS, Georeference string
	Width, Height           int
	Pixel                   mgl64.Vec2 `json:"pixel_size"`
	Unit                    string     `json:"pixel_size_unit"`
	Corner                  mgl64.Vec2 `json:"upper_left_corner"`
	Voids                   int64      `json:"nodata_count"`
	Min, Max, Mean          figures
	Samples                 []struct {
		Col, Row int
		Value    figures
	}
}

func TestCorpusAgreesWithGDAL(t *testing.T) {
	folder := filepath.Join(testkit.Corpus(t), "dem")
	var readings map[string]reading
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	testkit.OK(t, err)
	testkit.OK(t, json.Unmarshal(text, &readings))
	if len(readings) < 8 {
		t.Fatalf("expected.json has %d files, want 8", len(readings))
	}
	encodings := map[string]dem.Encoding{"rainier_gray16.png": dem.Gray16(0.1, 0), "grand_canyon_terrarium_11_385_803.png": dem.Terrarium}
	for name, want := range readings {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(folder, name)
			if want.Kind == "colour" {
				want.checkImagery(t, openImagery(t, path), filepath.Ext(name) == ".jpg")
			} else {
				want.checkElevation(t, open(t, path, &dem.Options{Encoding: encodings[name]}))
			}
		})
	}
}

func (r reading) checkGrid(t *testing.T, got geo.Grid) {
	want := geo.Grid{Width: r.Width, Height: r.Height, Corner: r.Corner, Pixel: r.Pixel}
	_, err := fmt.Sscanf(r.CRS, "EPSG:%d", &want.System.EPSG)
	testkit.OK(t, err)
	if r.Unit == "degree" {
		want.System.Unit = geo.Degree
	}
	switch {
	case r.Georeference == "grid in the file, CRS not in the file":
		want.System.EPSG = 0
	case r.Georeference == "not in the file" && want.System.EPSG != 3857:
		want = geo.Grid{Width: r.Width, Height: r.Height}
	}
	sameGrid(t, got, want)
}

func (r reading) checkElevation(t *testing.T, e *dem.Elevation) {
	r.checkGrid(t, e.Grid())
	s := e.Summary()
	near(t, "min", s.Min, r.Min[0], 1e-3)
	near(t, "max", s.Max, r.Max[0], 1e-3)
	near(t, "mean", s.Mean, r.Mean[0], 1e-3)
	equal(t, "voids", s.Voids, r.Voids)
	equal(t, "warnings", len(e.Warnings()), 0)
	all := heights(t, e, 0)
	for _, sample := range r.Samples {
		got, what := float64(all[sample.Row*r.Width+sample.Col]), fmt.Sprint("pixel ", sample.Col, sample.Row)
		if sample.Value == nil {
			near(t, what, got, (s.Min+s.Max)/2, (s.Max-s.Min)/2)
		} else {
			near(t, what, got, sample.Value[0], 1e-3)
		}
	}
}

func (r reading) checkImagery(t *testing.T, m *dem.Imagery, lossy bool) {
	r.checkGrid(t, m.Grid())
	slack := 1e-3
	if lossy {
		slack = 3
	}
	all := colors(t, m, 0)
	for band := range 3 {
		of := func(c color.NRGBA) float64 { return float64([...]uint8{c.R, c.G, c.B}[band]) }
		lo, hi, sum := math.Inf(1), 0.0, 0.0
		for _, c := range all {
			lo, hi, sum = min(lo, of(c)), max(hi, of(c)), sum+of(c)
		}
		near(t, "min", lo, r.Min[band], slack)
		near(t, "max", hi, r.Max[band], slack)
		near(t, "mean", sum/float64(len(all)), r.Mean[band], slack)
		for _, sample := range r.Samples {
			near(t, fmt.Sprint("pixel ", sample.Col, sample.Row), of(all[sample.Row*r.Width+sample.Col]), sample.Value[band], slack)
		}
	}
}
