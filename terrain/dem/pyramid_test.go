package dem_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/gofrs/flock"
)

// contents are all that an elevation gives.
type contents struct {
	Summary dem.Summary
	Ranges  [][2]float32
	Levels  [][]float32
}

func contentsOf(t testing.TB, e *dem.Elevation) contents {
	t.Helper()
	c := contents{Summary: e.Summary()}
	for level := range 11 {
		lo, hi := e.Range(image.Rect(0, 0, 1<<level, 1<<level).Add(image.Pt(30*level, 20*level)))
		c.Ranges, c.Levels = append(c.Ranges, [2]float32{lo, hi}), append(c.Levels, heights(t, e, level))
	}
	return c
}

// large is a file that goes through a pyramid on disk, and what it gives in memory.
type large struct {
	path, cache string
	encoding    dem.Encoding
	want        contents
}

func newLarge(t *testing.T, path string, encoding dem.Encoding) *large {
	return &large{path, t.TempDir(), encoding, contentsOf(t, open(t, path, encoded(encoding)))}
}

func largeHills(t *testing.T) *large {
	return newLarge(t, write(t, "hills.tif", hills(rand.New(rand.NewPCG(7, 8)), image.Pt(400, 650)).String()), "")
}

// memoryPixels is too few for the file. A larger file gets checkpoints that are several tiles apart.
func (l *large) memoryPixels() int64 { return int64(min(len(l.want.Levels[0])-1, 25_000)) }

func (l *large) options(progress func(done, total int64)) *dem.Options {
	return &dem.Options{Cache: l.cache, MemoryPixels: l.memoryPixels(), Encoding: l.encoding, Progress: progress}
}

// check opens the file, and expects it to build or not, and to give what it does in memory.
func (l *large) check(t *testing.T, builds bool) {
	t.Helper()
	built := false
	got := contentsOf(t, open(t, l.path, l.options(func(int64, int64) { built = true })))
	equal(t, "contents", got, l.want)
	equal(t, "built", built, builds)
}

// file returns the path of one of the pyramid's files.
func (l *large) file(t *testing.T, name string) string {
	folders, err := os.ReadDir(l.cache)
	testkit.OK(t, err)
	if len(folders) != 1 {
		t.Fatalf("the cache holds %v, want one pyramid", folders)
	}
	return filepath.Join(l.cache, folders[0].Name(), name)
}

// edit changes a file's bytes, but not its time.
func edit(t *testing.T, path string, change func([]byte) []byte) {
	info, err := os.Stat(path)
	testkit.OK(t, err)
	data, err := os.ReadFile(path)
	testkit.OK(t, err)
	testkit.OK(t, os.WriteFile(path, change(data), 0o666))
	testkit.OK(t, os.Chtimes(path, time.Time{}, info.ModTime()))
}

func flipAt(share float64) func([]byte) []byte {
	return func(data []byte) []byte {
		data[int(share*float64(len(data)))] ^= 1
		return data
	}
}

// asciiHills has a void.
func asciiHills(width, height int) string {
	grid := fmt.Appendf(nil, "ncols %d nrows %d xllcorner 5000 yllcorner 9000 cellsize 30\n", width, height)
	for i := range width * height {
		v := 1000 + i%width*(i/width)%97
		if i%width/4 == 5 {
			v = -9999
		}
		grid = fmt.Appendln(grid, v)
	}
	return string(grid)
}

var largeKinds = map[string]func(*testing.T) *large{
	"strips": largeHills,
	"tiles": func(t *testing.T) *large {
		f := hills(rand.New(rand.NewPCG(9, 10)), image.Pt(400, 300))
		f.tile, f.compression, f.predictor = image.Pt(48, 144), deflate, 3
		return newLarge(t, write(t, "a.tif", f.String()), "")
	},
	"ASCII": func(t *testing.T) *large { return newLarge(t, write(t, "a.asc", asciiHills(130, 400)), "") },
	"folder": func(t *testing.T) *large {
		tile := colorPNG(256, 256, terrarium(1), terrarium(200), terrarium(-3))
		return newLarge(t, files{"4/1/1.png": tile, "4/2/2.png": tile}.write(t, ""), dem.Terrarium)
	},
}

func TestACancelledBuildGoesOnToTheSamePyramid(t *testing.T) {
	for name, create := range largeKinds {
		t.Run(name, func(t *testing.T) {
			l := create(t)
			for _, percent := range []int64{0, 30, 70, 90, 95} {
				ctx, cancel := context.WithCancel(t.Context())
				_, err := dem.Open(ctx, l.path, l.options(func(done, total int64) {
					if done*100 >= total*percent {
						cancel()
					}
				}))
				cancel()
				equal(t, fmt.Sprint("cancelled at ", percent), errors.Is(err, context.Canceled), true)
				// The first cancel comes before any regular checkpoint.
				_, err = os.Stat(l.file(t, "index"))
				testkit.OK(t, err)
			}
			l.check(t, true)
			l.check(t, false)
		})
	}
}

func TestAKilledBuildKeepsItsWork(t *testing.T) {
	l := largeHills(t)
	// A copy of the cache taken in mid-build is what a kill then would leave.
	var left []string
	percents := []int64{45, 60, 85, 92, 97}
	open(t, l.path, l.options(func(done, total int64) {
		if len(left) < len(percents) && done*100 >= total*percents[len(left)] {
			left = append(left, t.TempDir())
			testkit.OK(t, os.CopyFS(left[len(left)-1], os.DirFS(l.cache)))
		}
	}))
	equal(t, "kills", len(left), len(percents))
	// The first rows are not read again, or this would show.
	edit(t, l.path, func(data []byte) []byte {
		clear(data[8:10_000])
		return data
	})
	for _, l.cache = range left {
		edit(t, l.file(t, "tiles"), func(data []byte) []byte { return append(data, "half a tile"...) })
		l.check(t, true)
	}
}

func TestProgressRisesToItsTotal(t *testing.T) {
	l := largeHills(t)
	var shares []float64
	open(t, l.path, l.options(func(done, total int64) { shares = append(shares, float64(done)/float64(total)) }))
	if len(shares) < 10 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("the progress was %v", shares)
	}
}

func TestSmallFilesLeaveNoPyramid(t *testing.T) {
	cache := t.TempDir()
	open(t, write(t, "a.asc", asciiGrid), &dem.Options{Cache: cache})
	entries, err := os.ReadDir(cache)
	testkit.OK(t, err)
	equal(t, "entries", len(entries), 0)
}

func TestImageryOnDiskIsAsInMemory(t *testing.T) {
	path := write(t, "a.png", colorPNG(300, 140, orange, color.NRGBA{}, color.NRGBA{9, 250, 3, 77}, orange, orange, orange, orange))
	want, cache := openImagery(t, path), t.TempDir()
	for _, builds := range []bool{true, false} {
		built := false
		got, err := dem.OpenImagery(t.Context(), path, &dem.Options{Cache: cache, MemoryPixels: 25_000, Progress: func(int64, int64) { built = true }})
		testkit.OK(t, err)
		equal(t, "built", built, builds)
		for level := range 10 {
			equal(t, fmt.Sprint("level ", level), colors(t, got, level), colors(t, want, level))
		}
		testkit.OK(t, got.Close())
	}
}

func TestAChangedSourceGetsANewPyramid(t *testing.T) {
	folder := files{"a.asc": asciiGrid, "tiles/1/0/0.png": flatTile(1)}.write(t, "")
	options := &dem.Options{Cache: t.TempDir(), MemoryPixels: 1}
	highestAfter := func(source, name, data string) float64 {
		if name != "" {
			testkit.OK(t, os.WriteFile(filepath.Join(folder, name), []byte(data), 0o666))
			testkit.OK(t, os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Unix(1e9, 0)))
		}
		return open(t, filepath.Join(folder, source), options).Summary().Max
	}
	old := open(t, filepath.Join(folder, "a.asc"), options)
	near(t, "same size", highestAfter("a.asc", "a.asc", changed(asciiGrid, "10 ", "90 ")), 90, 0)
	near(t, "same time", highestAfter("a.asc", "a.asc", changed(asciiGrid, "10 ", "900 ")), 900, 0)
	near(t, "new nodata", highestAfter("a.asc", "a.asc.aux.xml", `<a><PAMRasterBand band="1"><NoDataValue>900</NoDataValue></PAMRasterBand></a>`), 30, 0)
	near(t, "new unit", highestAfter("a.asc", "a.prj", "EPSG:2222"), 9.144, 1e-6)
	near(t, "depths", highestAfter("a.asc", "a.prj", "EPSG:32610+5715"), -20.5, 0)
	options.Encoding = dem.Gray16(2, 0)
	near(t, "new encoding", highestAfter("a.asc", "", ""), 60, 0)
	options.Encoding = dem.Terrarium
	near(t, "folder", highestAfter("tiles", "", ""), 1, 0)
	near(t, "new tile", highestAfter("tiles", "tiles/1/0/0.png", flatTile(2)), 2, 0)
	equal(t, "what was open before", heights(t, old, 0)[0], 10)
}

func TestADamagedPyramidIsRebuilt(t *testing.T) {
	l := largeHills(t)
	l.check(t, true)
	half := func(data []byte) []byte { return data[:len(data)/2] }
	for name, damage := range map[string]func(){
		"no index":      func() { testkit.OK(t, os.Remove(l.file(t, "index"))) },
		"no tiles":      func() { testkit.OK(t, os.Remove(l.file(t, "tiles"))) },
		"half an index": func() { edit(t, l.file(t, "index"), half) },
		"half of tiles": func() { edit(t, l.file(t, "tiles"), half) },
		"index's bit":   func() { edit(t, l.file(t, "index"), flipAt(0.5)) },
		"tile's bit": func() {
			edit(t, l.file(t, "tiles"), flipAt(0.001))
			err := open(t, l.path, l.options(nil)).Read(t.Context(), 0, image.Rect(0, 0, 1, 1), make([]float32, 1))
			testkit.ExpectError(t, err, l.path, l.cache, "is damaged, and will be rebuilt")
		},
	} {
		damage()
		t.Run(name, func(t *testing.T) { l.check(t, true) })
	}
}

func TestALargeFilesFaultsAreNamed(t *testing.T) {
	options, grid := &dem.Options{Cache: t.TempDir(), MemoryPixels: 1}, asciiHills(130, 300)
	cut, empty := write(t, "a.asc", grid[:len(grid)-5]), write(t, "a.asc", changed(asciiGrid, "10 20.5\n30", "-1 -1 -1"))
	for range 2 {
		refuses(t, cut, options, "truncated")
		refuses(t, empty, options, "every pixel is nodata")
	}
	refuses(t, cut, &dem.Options{Cache: cut, MemoryPixels: 1}, "making a folder for its pyramid")
}

func TestConcurrentOpensBuildOnceAndReadAlike(t *testing.T) {
	l := largeHills(t)
	var builds atomic.Int32
	var group sync.WaitGroup
	opened, errs := make([]*dem.Elevation, 3), make([]error, 3)
	for i := range opened {
		group.Go(func() {
			opened[i], errs[i] = dem.Open(t.Context(), l.path, l.options(func(done, total int64) { builds.Add(int32(done / total)) }))
		})
	}
	group.Wait()
	testkit.OK(t, cmp.Or(errs...))
	equal(t, "builds", builds.Load(), 1)
	for i := range 9 {
		group.Go(func() {
			random := rand.New(rand.NewPCG(11, uint64(i)))
			for range 20 {
				window := randomWindow(random, 400, 650)
				got := make([]float32, window.Dx()*window.Dy())
				if err := opened[i%3].Read(t.Context(), 0, window, got); err != nil || !slices.Equal(got, part(l.want.Levels[0], 400, window)) {
					t.Errorf("%v differs, with the error %v", window, err)
				}
			}
		})
	}
	group.Wait()
	for _, e := range opened {
		testkit.OK(t, e.Close())
		testkit.ExpectError(t, e.Read(t.Context(), 0, image.Rect(0, 0, 1, 1), make([]float32, 1)), "closed")
	}
}

func TestWaitingForAnotherBuildCanBeCancelled(t *testing.T) {
	l := newLarge(t, write(t, "a.asc", asciiGrid), "")
	l.check(t, true)
	lock := flock.New(l.file(t, "lock"))
	testkit.OK(t, lock.Lock())
	defer func() { testkit.OK(t, lock.Close()) }()
	// The bubble's clock reaches the deadline only once Open is waiting.
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := dem.Open(ctx, l.path, l.options(nil))
		equal(t, "gave up", errors.Is(err, context.DeadlineExceeded), true)
	})
}

// testdata/pyramid1 was built from this source, and users have pyramids like it. Never write it again:
// a new format adds a fixture of its own.
func TestAPyramidOfVersion1Opens(t *testing.T) {
	path := write(t, "a.asc", asciiHills(131, 5))
	testkit.OK(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
	l := newLarge(t, path, "")
	l.check(t, true)
	for _, name := range []string{"index", "tiles"} {
		data, err := os.ReadFile(filepath.Join("testdata", "pyramid1", name))
		testkit.OK(t, err)
		testkit.OK(t, os.WriteFile(l.file(t, name), data, 0o666))
		equal(t, name+" names the version", strings.HasPrefix(string(data), "diorama pyramid 1\n"), name == "index")
	}
	l.check(t, false)
}
