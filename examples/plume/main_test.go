package main

import (
	"image/color"
	"math"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/colormap"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { testkit.Main(m, main) }

func TestTheCutShowsTheTemperatureOfEachCellOnThePlane(t *testing.T) {
	const width, height = 960, 540
	path := filepath.Join(t.TempDir(), "plume.png")
	testkit.Program{Name: "plume"}.Start(t, "-o", path, "--size", "960x540").Succeeds()
	picture, warmth := testkit.ReadPNG(t, path), make([]float32, n*n*n)
	for range 151 {
		warmth = step(warmth)
	}
	scale := asset.ColorScale{Map: colormap.Plasma(), Min: room + 15, Max: stove}
	view, lens := mgl64.LookAtV(mgl64.Vec3{56, 44, 52}, mgl64.Vec3{0, 21, 0}, mgl64.Vec3{0, 1, 0}), mgl64.Perspective(math.Pi/4, float64(width)/height, 1, 200)
	cells, right := 0, 0
	for i, w := range warmth {
		if cell(i)[2] != 0 || w <= 15 {
			continue
		}
		at := mgl64.Project(cell(i), view, lens, 0, 0, width, height)
		r, g, b, a := scale.At(float64(room + w)).SRGB()
		if cells++; testkit.Distance(picture.NRGBAAt(int(at[0]), int(height-at[1])), color.NRGBA{r, g, b, a}) <= 3 {
			right++
		}
	}
	// Arrows hide the rest.
	if cells < 500 || right < cells*9/10 {
		t.Errorf("%d of the %d cells on the plane have the colour of their temperature", right, cells)
	}
}
