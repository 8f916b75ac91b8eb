package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/fsnotify/fsnotify"
)

// files returns the absolute paths of the files and folders that the set was made from.
func (s *set) files() (paths []string) {
	for _, p := range s.subject.pieces {
		paths = append(paths, p.Files...)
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
