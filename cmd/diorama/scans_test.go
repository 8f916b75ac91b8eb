package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

func TestScans(t *testing.T) {
	scan := func(name string) string { return filepath.Join(testkit.Corpus(t), "scans", name) }
	wantPhrases(t, program.Start(t, "info", scan("test1_4.las")).Succeeds().Stdout,
		"points 1000", "bounds [1694038.4456 1816492.7063 5592.7499", "origin [1694289 1816495 5596]", "system EPSG:2903")
	wantPhrases(t, program.Start(t, "info", scan("test1_4.las"), "--json").Succeeds().Stdout, `"epsg": 2903`, `"wkt": "PROJCS`)
	wantPhrases(t, program.Start(t, "info", scan("simple.laz")).Succeeds().Stdout, "points 1065")

	draw := func(flags ...string) []uint8 {
		return render(t, scan("simple.las"), append(flags, "--plain", "--size", "64x64")...).Pix
	}
	if picture := draw(); !bytes.Equal(picture, draw("--up", "z")) || bytes.Equal(picture, draw("--up", "y")) {
		t.Error("a scan must have Z up, unless --up says otherwise")
	}
	if picture := draw(); !bytes.Equal(picture, draw("--color-by", "rgb")) || bytes.Equal(picture, draw("--color-by", "class")) {
		t.Error("a scan must show its own colours, unless --color-by says otherwise")
	}
}

// lasPoint is a record of format 0, in thousandths.
type lasPoint struct {
	X, Y, Z int32
	_       [3]byte
	Class   uint8
	_       [4]byte
}

// hillScan writes a hill in UTM with a vertical system, whose Z is its height in metres times a number.
func hillScan(t *testing.T, vertical uint16, times float64, extra ...lasPoint) string {
	var points []lasPoint
	for i := range int32(400) {
		x, y := i%20, i/20
		points = append(points, lasPoint{X: 1000 * x, Y: 1000 * y, Z: int32(math.Round(times * 76.2 * float64(x*(19-x)+y*5)))})
	}
	points = append(points, extra...)
	keys := []uint16{1, 1, 0, 2, 3072, 0, 1, 32610, 4096, 0, 1, vertical}
	var data []byte
	for _, field := range []any{
		[]byte("LASF"), [20]byte{}, []byte{1, 2}, [68]byte{}, uint16(227), uint32(227 + 54 + 24), uint32(1), uint8(0), uint16(20), uint32(len(points)),
		[20]byte{}, [12]float64{0.001, 0.001, 0.001, 5e5, 4e6}, []byte("\x00\x00LASF_Projection\x00"), []uint16{34735, 24}, [32]byte{}, keys, points,
	} {
		data, _ = binary.Append(data, binary.LittleEndian, field)
	}
	path := filepath.Join(t.TempDir(), "hill.las")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNoiseDoesNotChangeAScansPicture(t *testing.T) {
	clean, noisy := hillScan(t, 5703, 1), hillScan(t, 5703, 1, lasPoint{Z: -900_000, Class: 7}, lasPoint{Z: 3_000_000, Class: 18})
	if !bytes.Equal(render(t, noisy, "--size", "64x64").Pix, render(t, clean, "--size", "64x64").Pix) {
		t.Error("two points of noise change the picture")
	}
	wantPhrases(t, program.Start(t, "info", hillScan(t, 8051, 1)).Succeeds().Stdout, "unit of x and y 1 m", "unit of z 0.3048 m, downward")
}

func TestAScanAloneHasItsTrueShape(t *testing.T) {
	draw := func(path string) []uint8 {
		return render(t, path, "--size", "64x64", "--plain", "--color-by", "class").Pix
	}
	want := draw(hillScan(t, 5703, 1))
	for name, path := range map[string]string{"feet": hillScan(t, 8228, 1/0.3048), "depths": hillScan(t, 5715, -1)} {
		differing := 0
		for i, v := range draw(path) {
			if v != want[i] {
				differing++
			}
		}
		if differing > len(want)/200 { // Rounding may move a few points by a pixel.
			t.Errorf("in %s, %d of %d bytes differ", name, differing, len(want))
		}
	}
}
