package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/diorama3d/diorama/internal/progress"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/model/las"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/fsnotify/fsnotify"
)

// loading is the flags that say how a model is read and posed.
type loading struct {
	Root      string   `placeholder:"FOLDER" help:"The folder outside which a model may read nothing (default: its own)."`
	Scene     string   `placeholder:"INDEX|NAME" help:"One of a glTF file's scenes (default: the one it names)."`
	Variant   string   `placeholder:"INDEX|NAME" help:"One of a glTF file's sets of materials, of those that info lists."`
	ColorBy   string   `enum:"best,rgb,class,intensity,height" default:"best" placeholder:"WHAT" help:"What colours a scan in LAS, LAZ or text: ${enum}."`
	Animation string   `placeholder:"INDEX|NAME" help:"A clip, of those that info lists."`
	Time      *float64 `placeholder:"SECONDS" help:"How far into the clip (default 0). With no --animation, it is the first clip."`

	lazyTextures bool
}

// reading is those of a command that takes elevation too.
type reading struct {
	loading
	Encoding dem.Encoding `placeholder:"HOW" help:"How an elevation file's pixels hold heights, if it cannot say: terrarium, terrain-rgb or gray16[:SCALE[:OFFSET]]."`
}

func (r *reading) check(files ...string) error {
	if r.Encoding != "" && !slices.ContainsFunc(files, mayBeElevation) {
		return errors.New("--encoding needs an elevation file")
	}
	return r.loading.check()
}

func (l *loading) check() error {
	if t := l.seconds(); !(t >= 0) || math.IsInf(t, 0) {
		return fmt.Errorf("--time is %g; it must be 0 or more, and finite", t)
	}
	return nil
}

func (l *loading) seconds() float64 { return *cmp.Or(l.Time, new(0.0)) }

// namesClip reports whether a flag asks for one.
func (l *loading) namesClip() bool { return l.Animation != "" || l.Time != nil }

// clip returns the one that the flags name, or else the first.
func (l *loading) clip(m *model.Model) (*model.Clip, error) {
	if l.Animation == "" && len(m.Clips) > 0 {
		return m.Clips[0], nil
	}
	return m.Clip(cmp.Or(l.Animation, "0"))
}

func (l *loading) load(ctx context.Context, path string) (*model.Model, error) {
	bar := progress.Bar{Label: filepath.Base(path), Bytes: true}
	defer bar.Close()
	options := &model.Options{Root: l.Root, Scene: l.Scene, Variant: l.Variant, Progress: bar.Set, LazyTextures: l.lazyTextures}
	return formats.LoadBy(ctx, path, options, colorings[l.ColorBy])
}

var colorings = map[string]las.Coloring{"rgb": las.RGB, "class": las.Class, "intensity": las.Intensity, "height": las.Height}

// files returns the absolute paths of the files and folders that the set was made from.
func (s *set) files() (paths []string) {
	for _, p := range s.subject.pieces {
		paths = append(paths, p.Model.Files...)
	}
	for _, l := range s.subject.lands {
		paths = append(paths, l.files...)
	}
	if panorama, err := filepath.Abs(s.Environment); err == nil && s.hasPanorama() {
		paths = append(paths, panorama)
	}
	return paths
}

// inputs returns what no output may replace.
func (s *set) inputs() []string { return withTiles(s.files()) }

// withTiles puts the zooms of each z/x/y folder in its place, so that pictures may be saved beside them.
func withTiles(paths []string) (inputs []string) {
	const noZoom = 100 // From here on, it is more likely a year.
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			inputs = append(inputs, path)
			continue
		}
		entries, _ := os.ReadDir(path) // Loading it will say what is wrong.
		for _, entry := range entries {
			if zoom, err := strconv.Atoi(entry.Name()); err == nil && zoom < noZoom && !entry.Type().IsRegular() {
				inputs = append(inputs, filepath.Join(path, entry.Name()))
			}
		}
	}
	return inputs
}

// watchFolders watches those of some files, since programs save by renaming a new file over the old.
func watchFolders(paths []string) (*fsnotify.Watcher, error) {
	folders, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := folders.Add(filepath.Dir(path)); err != nil {
			return nil, errors.Join(err, folders.Close())
		}
	}
	return folders, nil
}

// follow calls changed each time that the files, given by absolute paths, have changed and then
// been left alone for a moment. It closes the watch when ctx ends.
func follow(ctx context.Context, folders *fsnotify.Watcher, paths []string, changed func()) {
	const quiet = 200 * time.Millisecond
	defer func() { _ = folders.Close() }()
	for due := (<-chan time.Time)(nil); ; {
		select {
		case event := <-folders.Events:
			if event.Op != fsnotify.Chmod && slices.Contains(paths, event.Name) {
				due = time.After(quiet)
			}
		case <-folders.Errors: // Events were lost.
			due = time.After(quiet)
		case <-due:
			changed()
		case <-ctx.Done():
			return
		}
	}
}
