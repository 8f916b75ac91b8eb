package main

import (
	"errors"
	"image"
	"math"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
)

func TestRenderSavesTheDepthOfAModelAndNotOfItsGround(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	program.Start(t, "render", save(t, cubeGLTF()), "--depth", path+".tif", "--entities", path+".png", "--size", "64x48", "--eye", "0,0,4", "--target", "0,0,0").Succeeds()
	file, column := testkit.Must(dem.Open(t.Context(), path+".tif", nil)), make([]float32, 48)
	testkit.OK(t, errors.Join(file.Read(t.Context(), 0, image.Rect(32, 0, 33, 48), column), file.Close()))
	if seen := modelExtent(testkit.ReadPNG(t, path+".png")); math.Abs(float64(column[24])-3.5) > 1e-5 || seen != image.Rect(21, 13, 43, 35) {
		t.Errorf("the cube is %v ahead, and covers %v", column[24], seen)
	}
}
