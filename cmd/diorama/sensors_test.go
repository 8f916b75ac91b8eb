package main

import (
	"errors"
	"image"
	"math"
	"path/filepath"
	"slices"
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

func TestTheDepthOfAScanInFeetIsInMetres(t *testing.T) {
	// Its points are within 4 feet of 5,596 up, and the eye is 1,000 feet above that.
	path, scan := filepath.Join(t.TempDir(), "depth.tif"), filepath.Join(testkit.Corpus(t), "scans", "test1_4.las")
	program.Start(t, "render", scan, "--depth", path, "--size", "64x48", "--eye", "1694289,1816495,6596", "--target", "1694289,1816495,5596").Succeeds()
	file, depths := testkit.Must(dem.Open(t.Context(), path, nil)), make([]float32, 64*48)
	testkit.OK(t, errors.Join(file.Read(t.Context(), 0, image.Rect(0, 0, 64, 48), depths), file.Close()))
	if depths = slices.DeleteFunc(depths, func(d float32) bool { return !(d > 0) }); len(depths) < 10 || slices.Min(depths) < 303 || slices.Max(depths) > 306 {
		t.Errorf("the depths are %v", depths)
	}
}
