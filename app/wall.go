package app

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/diorama3d/diorama/cluster/wall"
)

// WallFlags are those of [Flags] that run a scene on a wall. The zero value runs it on none.
type WallFlags struct {
	Wall   string `placeholder:"FILE|CxR" help:"Run on the wall in a TOML file, or on a grid of windows such as 2x2. Its nodes are started here, unless there is --listen or --nats."`
	Listen string `placeholder:"HOST:PORT" help:"With --wall, take nodes at this address. Any but the loopback needs --keys."`
	NATS   string `name:"nats" placeholder:"URL" help:"With --wall, meet the nodes at this NATS server."`
	Keys   string `placeholder:"FOLDER" help:"With --wall, the keys that diorama wall keys made."`
}

var gridPattern = regexp.MustCompile(`^([0-9]{1,9})[xX]([0-9]{1,9})$`)

// startsNodes reports whether the nodes are this program's own, on this machine.
func (f *WallFlags) startsNodes() bool { return f.Listen == "" && f.NATS == "" }

// files returns those that the flags have a master read.
func (f *WallFlags) files() (paths []string) {
	if f.Wall != "" && !gridPattern.MatchString(f.Wall) {
		paths = append(paths, f.Wall)
	}
	// Their folder may be the working one, so it does not count as a whole.
	for _, pattern := range []string{"*.key", "*.pem", "*.conf", "nodes/*.key"} {
		keys, _ := fs.Glob(os.DirFS(f.Keys), pattern) // The patterns are well formed.
		for _, key := range keys {
			paths = append(paths, filepath.Join(f.Keys, key))
		}
	}
	return paths
}

// LoadWall returns the wall, or nil for none. A grid of windows takes the size in all, and so
// does a wall that has to be shrunk in order to try it on one monitor. Zero means 1280×720.
func (f *WallFlags) LoadWall(size Size) (*wall.Wall, error) {
	w, _, err := f.load(size)
	return w, err
}

// load also returns the size of the wall as it was given.
func (f *WallFlags) load(size Size) (_ *wall.Wall, own image.Point, _ error) {
	if f.Wall == "" {
		if *f != (WallFlags{}) {
			return nil, own, errors.New("--listen, --nats and --keys need --wall")
		}
		return nil, own, nil
	}
	size = cmp.Or(size, Size{1280, 720})
	if grid := gridPattern.FindStringSubmatch(f.Wall); grid != nil {
		columns, _ := strconv.Atoi(grid[1]) // The pattern takes only numbers.
		rows, _ := strconv.Atoi(grid[2])
		w, err := wall.Grid(columns, rows, size.Width, size.Height)
		if err != nil {
			return nil, own, fmt.Errorf("--wall %s at %dx%d: %w", f.Wall, size.Width, size.Height, err)
		}
		return w, image.Pt(size.Width, size.Height), nil
	}
	w, err := wall.Load(f.Wall)
	if err != nil {
		return nil, own, err
	}
	if own = w.Size(); f.startsNodes() && !fitsOneMachine(w) {
		shrink(w, size)
	}
	return w, own, nil
}

// fitsOneMachine reports whether each screen has been given a place that no other has.
func fitsOneMachine(w *wall.Wall) bool {
	for i, s := range w.Screens {
		if s.Monitor == "" && s.Position == nil || slices.ContainsFunc(w.Screens[:i], func(other wall.Screen) bool {
			return other.Monitor == s.Monitor && (other.Position == nil || s.Position == nil || *other.Position == *s.Position)
		}) {
			return false
		}
	}
	return true
}

// shrink makes the screens windows, laid out as the wall is, within a size.
func shrink(w *wall.Wall, within Size) {
	own := w.Size()
	scale := min(float64(within.Width)/float64(own.X), float64(within.Height)/float64(own.Y))
	for i, part := range w.Layout(image.Pt(int(float64(own.X)*scale+0.5), int(float64(own.Y)*scale+0.5))) {
		s := &w.Screens[i]
		s.Pixels, s.Position, s.Monitor, s.GPU = part.Size(), &part.Min, "", ""
	}
	// The nodes share one machine, and so take turns.
	w.Deadline = cmp.Or(w.Deadline, time.Second)
}
