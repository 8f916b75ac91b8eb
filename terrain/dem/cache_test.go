package dem_test

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/gofrs/flock"
)

// cache is one with room for some pyramids of the files a to f, which are alike.
type cache struct {
	*testing.T
	dem.Options
	sources string
}

func newCache(t *testing.T, room float64) *cache {
	sources := files{}
	for _, name := range "abcdef" {
		sources[string(name)+".asc"] = asciiHills(130, 100)
	}
	c := &cache{t, dem.Options{MemoryPixels: 10_000, Cache: t.TempDir()}, sources.write(t, "")}
	c.use("a")
	info, err := os.Stat(c.file("a", "tiles"))
	testkit.OK(t, err)
	index, err := os.Stat(c.file("a", "index"))
	testkit.OK(t, err)
	c.Options = dem.Options{MemoryPixels: 10_000, Cache: t.TempDir(), CacheBytes: int64(room * float64(info.Size()+index.Size()+4096))}
	return c
}

func (c *cache) source(name string) string { return filepath.Join(c.sources, name+".asc") }

func (c *cache) use(names ...string) {
	for _, name := range names {
		e, err := dem.Open(c.Context(), c.source(name), &c.Options)
		testkit.OK(c, err)
		warns(c, e.Warnings())
		testkit.OK(c, e.Close())
	}
}

func (c *cache) file(source, name string) string {
	folders, err := filepath.Glob(filepath.Join(c.Cache, source+".asc-*"))
	testkit.OK(c, err)
	return filepath.Join(folders[0], name)
}

// age makes a pyramid look last used some days ago.
func (c *cache) age(source string, days time.Duration) {
	paths, err := filepath.Glob(c.file(source, "*"))
	testkit.OK(c, err)
	for _, path := range paths {
		testkit.OK(c, os.Chtimes(path, time.Time{}, time.Now().Add(-days*24*time.Hour)))
	}
}

func (c *cache) holds(want string) {
	c.Helper()
	folders, err := filepath.Glob(filepath.Join(c.Cache, "?.asc-*"))
	testkit.OK(c, err)
	got := ""
	for _, folder := range folders {
		got += filepath.Base(folder)[:1]
	}
	equal(c, "pyramids", got, want)
}

func TestTheLeastRecentlyUsedPyramidIsEvicted(t *testing.T) {
	c := newCache(t, 3.5)
	c.use("a", "b", "c")
	for i, name := range []string{"c", "b", "a"} {
		c.age(name, time.Duration(i+1))
	}
	c.use("a", "d")
	c.holds("acd")
	c.use("b")
	c.holds("abd")
	refuses(t, c.source("a"), &dem.Options{CacheBytes: -1}, "CacheBytes is -1")
}

func TestPyramidsInUseOutlastTheBound(t *testing.T) {
	c := newCache(t, 0.5)
	together := func(t *testing.T, builds bool) {
		built, options := false, c.Options
		options.Progress = func(int64, int64) { built = true }
		a, b := open(t, c.source("a"), &options), open(t, c.source("b"), &options)
		equal(t, "heights", heights(t, a, 0), heights(t, b, 0))
		equal(t, "built", built, builds)
		c.holds("ab")
	}
	t.Run("first", func(t *testing.T) { together(t, true) })
	t.Run("again", func(t *testing.T) { together(t, false) })
	c.age("a", 2)
	c.use("b")
	c.holds("b")
	c.use("c")
	c.holds("c")
}

func TestRoomIsMadeWhileAPyramidIsBuilt(t *testing.T) {
	c := newCache(t, 1.5)
	c.use("a")
	testkit.OK(t, os.WriteFile(c.source("b"), []byte(asciiHills(400, 650)), 0o666))
	c.Progress = func(done, total int64) {
		if done == total {
			c.holds("b")
		}
	}
	c.use("b")
}

func TestWhatIsLeftBehindIsEvicted(t *testing.T) {
	c := newCache(t, 0.1)
	bound := c.CacheBytes
	c.CacheBytes = 0
	c.use("a", "b", "c", "d")
	testkit.OK(t, os.Remove(c.source("a")))
	// A pyramid may have no file for readers, and a killed build may have no index but a temporary one.
	testkit.OK(t, os.Remove(c.file("b", "readers")))
	testkit.OK(t, os.Rename(c.file("c", "index"), c.file("c", ".index123")))
	building := flock.New(c.file("d", "lock"))
	testkit.OK(t, building.Lock())
	defer func() { testkit.OK(t, building.Close()) }()
	c.CacheBytes = bound
	c.use("e")
	c.holds("de")
}

func TestOnlyPyramidsAreEvicted(t *testing.T) {
	c := newCache(t, 0.1)
	const ending = "-0123456789abcdef/"
	others := files{
		"tiles": "x", "maps/tiles": "x", "maps/lock": "", "no lock" + ending + "tiles": "x",
		"full lock" + ending + "tiles": "x", "full lock" + ending + "lock": "x",
		"site" + ending + "index": "<html>a page of some length", "site" + ending + "lock": "", "site" + ending + "tiles": "x",
	}
	c.Cache = others.write(t, "")
	testkit.OK(t, os.Symlink("maps", filepath.Join(c.Cache, "link"+strings.TrimSuffix(ending, "/"))))
	c.use("a")
	notes := c.file("a", "notes.txt")
	testkit.OK(t, os.WriteFile(notes, nil, 0o666))
	c.use("b")
	left, err := filepath.Glob(c.file("a", "*"))
	testkit.OK(t, err)
	equal(t, "left of a", left, []string{notes})
	for name, want := range others {
		got, err := os.ReadFile(filepath.Join(c.Cache, name))
		testkit.OK(t, err)
		equal(t, name, string(got), want)
	}
}

func TestAPyramidThatAnotherProcessHasOpenIsKept(t *testing.T) {
	const sourceVariable, cacheVariable = "DEM_TEST_SOURCE", "DEM_TEST_CACHE"
	if source := os.Getenv(sourceVariable); source != "" {
		open(t, source, &dem.Options{MemoryPixels: 10_000, Cache: os.Getenv(cacheVariable)})
		fmt.Println("open")
		_, err := io.ReadAll(os.Stdin)
		testkit.OK(t, err)
		return
	}
	c := newCache(t, 0.1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	other := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
	other.Env = append(os.Environ(), sourceVariable+"="+c.source("a"), cacheVariable+"="+c.Cache)
	_, inErr := other.StdinPipe()
	out, outErr := other.StdoutPipe()
	testkit.OK(t, cmp.Or(inErr, outErr, other.Start()))
	line, err := bufio.NewReader(out).ReadString('\n')
	testkit.OK(t, err)
	equal(t, "the other process says", line, "open\n")
	c.use("b")
	c.holds("ab")
	testkit.OK(t, other.Process.Kill())
	testkit.ExpectError(t, other.Wait(), "")
	c.use("c")
	c.holds("c")
}

func TestManyOpenAndEvictAtOnce(t *testing.T) {
	c := newCache(t, 2.5)
	want := heights(t, open(t, c.source("a"), &dem.Options{MemoryPixels: 10_000, Cache: t.TempDir()}), 0)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random, got := rand.New(rand.NewPCG(seed, 1)), make([]float32, len(want))
			for range 15 {
				e, err := dem.Open(t.Context(), c.source(string(rune('a'+random.IntN(5)))), &c.Options)
				if err != nil {
					t.Error(err)
					return
				}
				warns(t, e.Warnings())
				if err := cmp.Or(e.Read(t.Context(), 0, image.Rect(0, 0, 130, 100), got), e.Close()); err != nil || !slices.Equal(got, want) {
					t.Errorf("other heights, or the error %v", err)
				}
			}
		})
	}
	group.Wait()
	c.use("f")
	left, err := filepath.Glob(filepath.Join(c.Cache, "?.asc-*"))
	testkit.OK(t, err)
	equal(t, "pyramids", len(left), 2)
}

func TestTheDefaultCacheIsClosedToOtherUsers(t *testing.T) {
	c, home := newCache(t, 2), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", home)
	folder := filepath.Join(home, "diorama", "pyramids")
	testkit.OK(t, os.MkdirAll(folder, 0o755))
	c.Cache = ""
	c.use("a")
	info, err := os.Stat(folder)
	if testkit.OK(t, err); info.Mode().Perm() != 0o700 {
		t.Errorf("its mode is %v", info.Mode())
	}
}
