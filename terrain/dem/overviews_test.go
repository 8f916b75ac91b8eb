package dem_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
)

const tagSubfile, reduced, masking = 254, 1, 4

func swell(x, y float64) float64 { return 120 + 100*math.Sin(x/41)*math.Cos(y/37) }

// layered describes a file of 401 × 322 pixels with overviews.
type layered struct {
	factors []int
	// imagery has bytes, and heights floats.
	imagery bool
	// hole is NaN in heights, and masked in imagery.
	hole image.Rectangle
	// stale is added to the overviews.
	stale float64
}

// images returns the full one and its overviews of the nearest pixels, each followed by any mask.
func (l layered) images() (all []tiffFile) {
	full := image.Pt(401, 322)
	for _, factor := range append([]int{1}, l.factors...) {
		f := tiffFile{size: full.Add(image.Pt(factor-1, factor-1)).Div(factor), tile: image.Pt(48, 32), format: float, bits: 32}
		mask := tiffFile{size: f.size, tile: f.tile, bits: 1, tags: tags{tagSubfile: longs(masking), tagPhotometric: shorts(4)}}
		for i := range f.size.X * f.size.Y {
			at := image.Pt((2*(i%f.size.X)+1)*full.X/(2*f.size.X), (2*(i/f.size.X)+1)*full.Y/(2*f.size.Y))
			v, shown := swell(float64(at.X), float64(at.Y))+l.stale*float64(min(factor-1, 1)), 1.0
			if at.In(l.hole) {
				v, shown = math.NaN(), 0
			}
			f.values, mask.values = append(f.values, v), append(mask.values, shown)
		}
		if factor > 1 {
			f.tags, mask.tags[tagSubfile] = tags{tagSubfile: longs(reduced)}, longs(reduced|masking)
		}
		if l.imagery {
			f.format, f.bits = unsigned, 8
			all = append(all, f, mask)
		} else {
			all = append(all, f)
		}
	}
	return all
}

func joined(images []tiffFile) string {
	images = slices.Clone(images)
	for i := range images[1:] {
		images[i].next = &images[i+1]
	}
	return images[0].String()
}

// asLarge returns options that make a layered file large, and a function that reports whether a pyramid was built.
func asLarge(t *testing.T, use dem.Overviews) (options *dem.Options, built func() bool) {
	cache := t.TempDir()
	return &dem.Options{Cache: cache, MemoryPixels: 20_000, Overviews: use}, func() bool { return len(testkit.Must(os.ReadDir(cache))) > 0 }
}

func largeImagery(t *testing.T, path string, use dem.Overviews) (m *dem.Imagery, built bool) {
	options, isBuilt := asLarge(t, use)
	m = testkit.Must(dem.OpenImagery(t.Context(), path, options))
	t.Cleanup(func() { testkit.OK(t, m.Close()) })
	return m, isBuilt()
}

// meanGap returns how far apart two rasters are on average.
func meanGap[T any](a, b []T, gap func(a, b T) float64) (mean float64) {
	for i := range a {
		mean += gap(a[i], b[i]) / float64(len(a))
	}
	return mean
}

func colorGap(a, b color.NRGBA) float64 { return float64(testkit.Distance(a, b)) }

func heightGap(a, b float32) float64 { return math.Abs(float64(a - b)) }

var aHole = image.Rect(112, 96, 160, 144)

func TestImageryComesFromItsOverviewsInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 18))
	for _, factors := range [][]int{{2, 4, 8, 16}, {3, 9}, {4, 16}, {2, 3}} {
		images := layered{factors: factors, imagery: true, hole: aHole}.images()
		want := openImagery(t, write(t, "a.tif", joined(images[:2])))
		random.Shuffle(len(images), func(i, j int) { images[i], images[j] = images[j], images[i] })
		path := write(t, "a.tif", joined(images))
		equal(t, "in memory", colors(t, openImagery(t, path), 0), colors(t, want, 0))
		got, built := largeImagery(t, path, dem.OverviewsForImagery)
		equal(t, "built", built, false)
		warns(t, got.Warnings())
		for level := range 5 {
			slack := [...]float64{0, 0, 1.5, 2, 3}[level]
			near(t, fmt.Sprint(factors, " at level ", level), meanGap(colors(t, got, level), colors(t, want, level), colorGap), 0, slack)
		}
		equal(t, "the hole", colors(t, got, 3)[15*51+17], color.NRGBA{})
		equal(t, "past the top", colors(t, got, 12), colors(t, got, 9))
	}
}

func TestOverviewsThatAreUnfitAreNotUsed(t *testing.T) {
	change := func(which int, do func(*tiffFile)) []tiffFile {
		images := layered{factors: []int{4}, imagery: true}.images()
		do(&images[which])
		return images
	}
	want := openImagery(t, write(t, "a.tif", joined(layered{imagery: true}.images())))
	for name, c := range map[string]struct {
		images   []tiffFile
		warnings []string
	}{
		"stale":          {layered{factors: []int{2, 4}, imagery: true, stale: 30}.images(), []string{"do not match"}},
		"blank":          {change(2, func(f *tiffFile) { f.values = []float64{0} }), []string{"do not match"}},
		"hidden":         {change(3, func(f *tiffFile) { f.values = []float64{0} }), []string{"do not match"}},
		"damaged":        {change(2, func(f *tiffFile) { f.block = func(_ int, b []byte) []byte { return b[:9] } }), []string{"are not used: the overview of 101 × 81 pixels: tile"}},
		"not supported":  {change(2, func(f *tiffFile) { f.compression = 4 }), nil},
		"another type":   {change(2, func(f *tiffFile) { f.bits = 16 }), nil},
		"another shape":  {change(2, func(f *tiffFile) { f.size.Y = 50 }), nil},
		"without a mask": {layered{factors: []int{4}, imagery: true}.images()[:3], nil},
		"too coarse":     {layered{factors: []int{16}, imagery: true}.images(), nil},
		"too few":        {layered{factors: []int{2}, imagery: true}.images(), nil},
		"in strips":      {change(0, func(f *tiffFile) { f.tile = image.Point{} }), nil},
		"another page's": {slices.Insert(layered{factors: []int{4}, imagery: true}.images(), 2, square), nil},
	} {
		t.Run(name, func(t *testing.T) {
			got, built := largeImagery(t, write(t, "a.tif", joined(c.images)), dem.OverviewsAlways)
			equal(t, "built", built, true)
			equal(t, "level 3", colors(t, got, 3), colors(t, want, 3))
			warns(t, got.Warnings(), c.warnings...)
		})
	}
	_, built := largeImagery(t, write(t, "a.tif", joined(change(0, func(*tiffFile) {}))), dem.OverviewsNever)
	equal(t, "built when asked to", built, true)
}

func TestHeightsAreExactUnlessOverviewsAreAskedFor(t *testing.T) {
	path := write(t, "a.tif", joined(layered{factors: []int{2, 4, 8}, hole: aHole}.images()))
	want := open(t, path, nil)
	options, _ := asLarge(t, dem.OverviewsForImagery)
	equal(t, "by default", contentsOf(t, open(t, path, options)), contentsOf(t, want))

	options, built := asLarge(t, dem.OverviewsAlways)
	got := open(t, path, options)
	equal(t, "built", built(), false)
	for level := range 5 {
		near(t, fmt.Sprint("level ", level), meanGap(heights(t, got, level), heights(t, want, level), heightGap), 0, [...]float64{0.1, 0.1, 1, 1, 1}[level])
	}
	above := aHole.Min.Y * 401
	equal(t, "the data", heights(t, got, 0)[:above], heights(t, want, 0)[:above])
	near(t, "the mean", got.Summary().Mean, want.Summary().Mean, 1)
	near(t, "the highest", got.Summary().Max, want.Summary().Max, 5)
	if voids := got.Summary().Voids; voids < want.Summary().Voids/4 || voids > want.Summary().Voids {
		t.Errorf("%d voids were counted, which must be those away from the rim", voids)
	}
	lo, hi := got.Range(image.Rect(40, 40, 60, 60))
	if inside := part(heights(t, want, 0), 401, image.Rect(40, 40, 60, 60)); lo > slices.Min(inside) || hi < slices.Max(inside) {
		t.Errorf("the range of a slope is %g to %g", lo, hi)
	}

	options, built = asLarge(t, dem.OverviewsAlways)
	warns(t, open(t, write(t, "a.tif", joined(layered{factors: []int{2, 4}, stale: 5}.images())), options).Warnings(), "do not match")
	equal(t, "built if they are stale", built(), true)
}

func TestOverviewsAreTurnedOverWithTheirImage(t *testing.T) {
	images := layered{factors: []int{2, 4}, imagery: true, hole: aHole}.images()
	images[0] = images[0].with(tags{tagMatrix: matrix(30, 0, 0, 20)})
	path := write(t, "a.tif", joined(images))
	got, built := largeImagery(t, path, dem.OverviewsForImagery)
	equal(t, "built", built, false)
	equal(t, "level 0", colors(t, got, 0), colors(t, openImagery(t, path), 0))
	near(t, "level 3", meanGap(colors(t, got, 3), colors(t, openImagery(t, path), 3), colorGap), 0, 3)
}

func TestWindowsFromOverviewsDoNotDependOnWhatWasReadBefore(t *testing.T) {
	path := write(t, "a.tif", joined(layered{factors: []int{3, 9}, hole: aHole}.images()))
	options, _ := asLarge(t, dem.OverviewsAlways)
	whole, e := open(t, path, options), open(t, path, options)
	var group sync.WaitGroup
	for level := range 4 {
		all, random := heights(t, whole, level), rand.New(rand.NewPCG(19, uint64(level)))
		width, height := e.Grid().Level(level)
		group.Go(func() {
			for range 10 {
				window := randomWindow(random, width, height)
				got := make([]float32, window.Dx()*window.Dy())
				if err := e.Read(t.Context(), level, window, got); err != nil || !slices.Equal(got, part(all, width, window)) {
					t.Errorf("level %d, %v differs, with the error %v", level, window, err)
				}
			}
		})
	}
	group.Wait()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := dem.Open(ctx, path, options)
	equal(t, "opening is cancelled", errors.Is(err, context.Canceled), true)
}

func TestADamagedTileThatIsReadOnDemandFailsItsRead(t *testing.T) {
	images := layered{factors: []int{2, 4}, imagery: true}.images()
	images[0].block = func(i int, packed []byte) []byte { return packed[:max(len(packed)*min(98-i, 1), 1)] } // the last
	path := write(t, "a.tif", joined(images))
	m, _ := largeImagery(t, path, dem.OverviewsForImagery)
	testkit.ExpectError(t, m.Read(t.Context(), 0, image.Rect(400, 321, 401, 322), make([]color.NRGBA, 1)), path, "tile 98 is damaged")
	testkit.OK(t, m.Read(t.Context(), 0, image.Rect(300, 300, 301, 301), make([]color.NRGBA, 1)))
}
