//go:build unix

package main

import (
	"encoding/json"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

func TestErrorsAreFromAnAverageInLinearLight(t *testing.T) {
	large, picture := image.NewNRGBA(image.Rect(0, 0, 192, 96)), image.NewNRGBA(image.Rect(0, 0, 64, 32))
	for y := range 96 {
		for x := 0; x < 96; x += 3 {
			copy(large.Pix[large.PixOffset(x, y):], slices.Repeat([]byte{255}, 4))
		}
	}
	// A third of white is 156.2 in sRGB.
	if mean, block := differences(picture, averaged(large)); math.Abs(mean-78.1) > 0.1 || math.Abs(block-156.2) > 0.1 {
		t.Errorf("the mean is %g, and the worst block %g", mean, block)
	}
}

func TestAFieldOfModelsIsSimplifiedAtLittleCostToItsPicture(t *testing.T) {
	file := sceneFile{Eye: [3]float64{0, 5, 8}, Target: [3]float64{0, 0, -20}, Slide: 0.05, Turning: 10, Boxes: [][5]float64{{-12, -10, 8, 9, 4}}}
	for _, name := range []string{"Duck/Duck.glb", "CesiumMilkTruck/CesiumMilkTruck.glb"} {
		file.Models = append(file.Models, filepath.Join(testkit.Corpus(t), "models/gltf", name))
	}
	for i := range 100 {
		file.Instances = append(file.Instances, [5]float64{float64(i % 2), float64(i%10*7 - 32), float64(-i / 10 * 9), float64(i), 2.5})
	}
	path := filepath.Join(t.TempDir(), "field.json")
	testkit.OK(t, os.WriteFile(path, testkit.Must(json.Marshal(file)), 0o666))
	f, err := (&run{sceneFile: path, frames: 1, errors: true}).measureScene(t.Context())
	if testkit.OK(t, err); f.Mean > 1.5*f.FullMean || f.Block > 1.5*f.FullBlock || f.FullMean == 0 || f.Triangles > 150_000 {
		t.Errorf("%d triangles give %+v", f.Triangles, f.pictureErrors)
	}
}
