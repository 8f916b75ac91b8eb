package dem_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"reflect"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/geo"
)

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %.200s, want %.200s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func near(t testing.TB, what string, got, want, slack float64) {
	t.Helper()
	if !(math.Abs(got-want) <= slack) {
		t.Errorf("%s: got %v, want %v ± %v", what, got, want, slack)
	}
}

func sameGrid(t testing.TB, got, want geo.Grid) {
	t.Helper()
	slack := 1e-6 * want.Pixel.X()
	if got.Corner.Sub(want.Corner).Len() <= slack && got.Pixel.Sub(want.Pixel).Len() <= slack/1000 {
		got.Corner, got.Pixel = want.Corner, want.Pixel
	}
	equal(t, "grid", got, want)
}

func open(t testing.TB, path string, options *dem.Options) *dem.Elevation {
	t.Helper()
	e, err := dem.Open(t.Context(), path, options)
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, e.Close()) })
	return e
}

func openImagery(t testing.TB, path string) *dem.Imagery {
	t.Helper()
	m, err := dem.OpenImagery(t.Context(), path, &dem.Options{Cache: t.TempDir()})
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, m.Close()) })
	return m
}

func heights(t testing.TB, e *dem.Elevation, level int) []float32 {
	t.Helper()
	width, height := e.Grid().Level(level)
	all := make([]float32, width*height)
	testkit.OK(t, e.Read(t.Context(), level, image.Rect(0, 0, width, height), all))
	return all
}

func colors(t testing.TB, m *dem.Imagery, level int) []color.NRGBA {
	t.Helper()
	width, height := m.Grid().Level(level)
	all := make([]color.NRGBA, width*height)
	testkit.OK(t, m.Read(t.Context(), level, image.Rect(0, 0, width, height), all))
	return all
}
