package dem_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
)

func randomWindow(random *rand.Rand, width, height int) image.Rectangle {
	x, y := random.IntN(width), random.IntN(height)
	return image.Rect(x, y, x+1+random.IntN(width-x), y+1+random.IntN(height-y))
}

func surface(size image.Point, height func(x, y int) float64, holes ...image.Rectangle) tiffFile {
	f := tiffFile{size: size, format: float, bits: 32, rows: 8, values: make([]float64, size.X*size.Y)}
	for i := range f.values {
		at := image.Pt(i%size.X, i/size.X)
		if f.values[i] = float64(float32(height(at.X, at.Y))); slices.ContainsFunc(holes, at.In) {
			f.values[i] = math.NaN()
		}
	}
	return f
}

// hills has a few holes, none of them on its first pixel.
func hills(random *rand.Rand, size image.Point) tiffFile {
	var holes []image.Rectangle
	for range 3 {
		holes = append(holes, randomWindow(random, size.X, size.Y).Add(image.Pt(1, 0)))
	}
	return surface(size, func(x, y int) float64 {
		return 300*math.Sin(float64(x)/23)*math.Cos(float64(y)/31) + 5*random.Float64()
	}, holes...)
}

func part[T any](all []T, width int, window image.Rectangle) (some []T) {
	for y := window.Min.Y; y < window.Max.Y; y++ {
		some = append(some, all[y*width:][window.Min.X:window.Max.X]...)
	}
	return some
}

// eachLandscape runs a check on grids whose sides fall on and around the tiles' edges.
func eachLandscape(t *testing.T, check func(*testing.T, *rand.Rand, tiffFile, *dem.Elevation)) {
	for i, size := range []image.Point{{1, 1}, {1, 300}, {300, 1}, {5, 7}, {128, 128}, {129, 127}, {257, 256}, {530, 270}} {
		t.Run(size.String(), func(t *testing.T) {
			random := rand.New(rand.NewPCG(5, uint64(i)))
			f := hills(random, size)
			check(t, random, f, open(t, write(t, "a.tif", f.String()), nil))
		})
	}
}

func TestFillingKeepsTheDataAndTheirBounds(t *testing.T) {
	eachLandscape(t, func(t *testing.T, _ *rand.Rand, f tiffFile, e *dem.Elevation) {
		data, s := slices.DeleteFunc(slices.Clone(f.values), math.IsNaN), e.Summary()
		sum := 0.0
		for i, got := range heights(t, e, 0) {
			if want := f.values[i]; !math.IsNaN(want) {
				sum += want
				near(t, "a height", float64(got), want, 0)
			} else if !(s.Min <= float64(got) && float64(got) <= s.Max) {
				t.Fatalf("void %d was filled with %g", i, got)
			}
		}
		near(t, "mean", s.Mean, sum/float64(len(data)), 1e-9)
		equal(t, "summary", s, dem.Summary{Min: slices.Min(data), Max: slices.Max(data), Mean: s.Mean, Voids: int64(len(f.values) - len(data))})
	})
}

func TestEachLevelIsTheMeanOfTheOneBefore(t *testing.T) {
	eachLandscape(t, func(t *testing.T, _ *rand.Rand, f tiffFile, e *dem.Elevation) {
		for level := range bits.Len(uint(max(f.size.X, f.size.Y))) + 2 {
			fine := heights(t, e, level)
			width, height := e.Grid().Level(level)
			for i, got := range heights(t, e, level+1) {
				x, y := i%((width+1)/2)*2, i/((width+1)/2)*2
				under, mean := part(fine, width, image.Rect(x, y, min(x+2, width), min(y+2, height))), 0.0
				for _, v := range under {
					mean += float64(v) / float64(len(under))
				}
				if !(math.Abs(float64(got)-mean) < 1e-4) {
					t.Fatalf("level %d, pixel %d: got %g, want %g", level+1, i, got, mean)
				}
			}
		}
	})
}

func TestAWindowIsPartOfItsLevelAndInsideItsRange(t *testing.T) {
	eachLandscape(t, func(t *testing.T, random *rand.Rand, _ tiffFile, e *dem.Elevation) {
		for level := range 3 {
			all := heights(t, e, level)
			width, height := e.Grid().Level(level)
			for range 20 {
				window := randomWindow(random, width, height)
				got := make([]float32, window.Dx()*window.Dy())
				testkit.OK(t, e.Read(t.Context(), level, window, got))
				equal(t, fmt.Sprint(level, window), got, part(all, width, window))
				if lo, hi := e.Range(image.Rectangle{window.Min.Mul(1 << level), window.Max.Mul(1 << level)}); slices.Min(got) < lo || slices.Max(got) > hi {
					t.Errorf("level %d, %v: the range %g to %g leaves out heights", level, window, lo, hi)
				}
			}
		}
	})
}

func slope(x, y int) float64 { return float64(x + 2*y) }

func TestAVoidInASlopeIsFilledWithoutASeam(t *testing.T) {
	const side = 260
	f := surface(image.Pt(side, side), slope, image.Rect(100, 110, 150, 160), image.Rect(20, 20, 21, 21))
	all := heights(t, open(t, write(t, "a.tif", f.String()), nil), 0)
	var worst, steepest float64
	for i := side; i < len(all); i++ {
		worst, steepest = max(worst, math.Abs(float64(all[i])-slope(i%side, i/side))), max(steepest, math.Abs(float64(all[i]-all[i-side])))
	}
	near(t, "the largest error, in a hole that spans 150 m", worst, 0, 7.5)
	near(t, "the steepest step", steepest, 2, 1)
	near(t, "a lone void", float64(all[20*side+20]), slope(20, 20), 0)
}

func TestRangeIsTightAndAllocatesNothing(t *testing.T) {
	e := open(t, write(t, "a.tif", surface(image.Pt(256, 256), slope).String()), nil)
	for window, want := range map[image.Rectangle][2]float32{
		image.Rect(64, 128, 128, 192): {320, 509}, image.Rect(-50, -50, 900, 900): {0, 765}, image.Rect(900, 900, 901, 901): {756, 765}, {}: {0, 9},
	} {
		var got [2]float32
		equal(t, "allocations", testing.AllocsPerRun(3, func() { got[0], got[1] = e.Range(window) }), 0)
		equal(t, window.String(), got, want)
	}
}

func TestColorsAreAveragedAsLightByOpacity(t *testing.T) {
	black, white := color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255}
	m := openImagery(t, write(t, "a.png", colorPNG(6, 1, black, white, orange, color.NRGBA{}, color.NRGBA{}, color.NRGBA{})))
	equal(t, "level 1", colors(t, m, 1), []color.NRGBA{{188, 188, 188, 255}, {200, 120, 40, 128}, {}})
}

func TestBadReadsAreErrors(t *testing.T) {
	path := write(t, "a.tif", square.String())
	e, all, into := open(t, path, nil), image.Rect(0, 0, 2, 2), make([]float32, 4)
	testkit.ExpectError(t, e.Read(t.Context(), -1, all, into), path, "no level -1")
	testkit.ExpectError(t, e.Read(t.Context(), 1, all, into), "not inside level 1")
	testkit.ExpectError(t, e.Read(t.Context(), 0, all, into[:3]), "does not fit")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	equal(t, "reading is cancelled", errors.Is(e.Read(ctx, 0, all, into), context.Canceled), true)
	_, err := dem.Open(ctx, path, nil)
	equal(t, "opening is cancelled", errors.Is(err, context.Canceled), true)
}
