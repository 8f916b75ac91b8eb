package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
)

var demo = testkit.Program{Name: "demo"}

func TestMain(m *testing.M) { testkit.Main(m, main) }

// minimap is where that is in a picture of 500×400.
var minimap = image.Rect(380, 14, 490, 142)

func saveCity(t *testing.T, p testkit.Program, flags ...string) (path, stderr string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "city.png")
	return path, p.Start(t, append([]string{"city", "--size", "500x400", "-o", path}, flags...)...).Succeeds().Stderr
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestCity(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace.json")
	path, stats := saveCity(t, demo, "--frames", "8", "--stats", "--trace", trace)
	picture := testkit.ReadPNG(t, path)

	t.Run("counts", func(t *testing.T) { checkStats(t, stats) })
	t.Run("shadows", func(t *testing.T) { checkShadows(t, picture) })
	t.Run("minimap", func(t *testing.T) { checkMinimap(t, picture) })
	t.Run("trace", func(t *testing.T) {
		var timeline struct{ TraceEvents []struct{ Name, Ph string } }
		if err := json.Unmarshal(read(t, trace), &timeline); err != nil || len(timeline.TraceEvents) < 8 {
			t.Errorf("%d events, error %v", len(timeline.TraceEvents), err)
		}
	})
	t.Run("repeats", func(t *testing.T) {
		for _, p := range []testkit.Program{demo, demo.With("GOMAXPROCS=1")} {
			if again, _ := saveCity(t, p, "--frames", "8"); !bytes.Equal(read(t, again), read(t, path)) {
				t.Errorf("with %q the file differs", p.Env)
			}
		}
	})
	t.Run("traffic", func(t *testing.T) {
		first, _ := saveCity(t, demo)
		if share := dioramatest.Compare(testkit.ReadPNG(t, first), picture, 0).Share; share < 0.002 || share > 0.1 {
			t.Errorf("%.2f%% of the picture changed; want the vehicles and no more", 100*share)
		}
	})
}

func checkStats(t *testing.T, stats string) {
	first, rest, _ := strings.Cut(stats, "\n")
	var entities, changes, drawn, calls int
	_, err := fmt.Sscanf(rest, "%d entities, %d changes, %d drawn in %d draw calls", &entities, &changes, &drawn, &calls)
	if err != nil || !strings.HasPrefix(first, "frame 8 ") || entities != 100_000 || changes == 0 || drawn < 1000 || calls < 1 || calls > 36 {
		t.Errorf("want frame 8 with 100,000 entities in at most 36 draw calls (%v):\n%s", err, stats)
	}
	var simplified, hidden int
	_, rest, _ = strings.Cut(rest, "\n")
	if _, err := fmt.Sscanf(rest, "%d simplified, %d hidden", &simplified, &hidden); err != nil || simplified < 100 || hidden == 0 {
		t.Errorf("want simplified trees, and something hidden (%v):\n%s", err, stats)
	}
}

// checkShadows looks below the minimap for the road in sunlight and in shadow.
func checkShadows(t *testing.T, picture *image.NRGBA) {
	for _, road := range []color.NRGBA{{R: 92, G: 96, B: 108}, {R: 58, G: 66, B: 82}} {
		near, pixels := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 2 }, 0
		for y := minimap.Max.Y; y < picture.Rect.Max.Y; y++ {
			for x := range picture.Rect.Max.X {
				if c := picture.NRGBAAt(x, y); near(c.R, road.R) && near(c.G, road.G) && near(c.B, road.B) {
					pixels++
				}
			}
		}
		if pixels < 4000 {
			t.Errorf("only %d pixels are %v", pixels, road)
		}
	}
}

func checkMinimap(t *testing.T, picture *image.NRGBA) {
	white, red := color.NRGBA{R: 255, G: 255, B: 255, A: 255}, color.NRGBA{R: 255, G: 60, B: 60, A: 255}
	for y := minimap.Min.Y; y < minimap.Max.Y; y++ {
		if picture.NRGBAAt(minimap.Min.X, y) != white || picture.NRGBAAt(minimap.Max.X-1, y) != white {
			t.Fatalf("the border is broken in row %d", y)
		}
	}
	marker := testkit.Extent(picture, testkit.Is(red))
	middle := minimap.Min.Add(minimap.Max).Div(2)
	if !middle.In(marker) || !marker.In(minimap.Inset(40)) {
		t.Errorf("the marker covers %v, want it around %v alone", marker, middle)
	}
	colors := map[color.NRGBA]bool{}
	for x := minimap.Min.X; x < minimap.Max.X; x++ {
		colors[picture.NRGBAAt(x, middle.Y-24)] = true
	}
	if len(colors) < 8 {
		t.Errorf("a row of the map has only %d colours", len(colors))
	}
}

func TestUsage(t *testing.T) {
	if help := demo.Start(t, "--help").Succeeds().Stdout; !strings.Contains(help, "Examples:") || !strings.Contains(help, "demo city") {
		t.Errorf("the help has no example:\n%s", help)
	}
	demo.Start(t, "village").Fails("city")
	demo.Start(t, "city").Fails("window", "-o OUT.png")
}

func TestLightsAndMaterials(t *testing.T) {
	type sighting struct {
		what string
		is   func(color.NRGBA) bool
	}
	for scene, sightings := range map[string][]sighting{
		"lights": {
			{"pink light", func(c color.NRGBA) bool { return c.R > 120 && c.G < c.R/2 && c.B > c.G }},
			{"green light", func(c color.NRGBA) bool { return c.G > 100 && c.G > c.R && c.B < c.G/3*2 }},
			{"firelight", func(c color.NRGBA) bool { return c.R > 200 && c.G > 150 && c.B < 140 }},
		},
		"materials": {
			{"red plastic", func(c color.NRGBA) bool { return c.R > 150 && c.G < 50 }},
			{"gold", func(c color.NRGBA) bool { return c.R > 180 && c.G > 150 && c.B < 120 }},
			{"the blue cage", func(c color.NRGBA) bool { return c.B > 150 && c.R < 50 }},
		},
	} {
		path := filepath.Join(t.TempDir(), "out.png")
		if said := demo.Start(t, scene, "--size", "320x180", "-o", path).Succeeds().Stderr; said != "" {
			t.Errorf("%s said: %s", scene, said)
		}
		picture := testkit.ReadPNG(t, path)
		for _, s := range sightings {
			if extent := testkit.Extent(picture, s.is); extent.Dx() < 15 {
				t.Errorf("in %s, %s covers only %v", scene, s.what, extent)
			}
		}
	}
}
