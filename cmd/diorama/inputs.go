package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// named returns the files and folders that the flags give to be read.
func (s *staging) named() []string {
	paths := slices.Clone(s.Files)
	if s.Imagery != "" {
		paths = append(paths, s.Imagery)
	}
	if s.hasPanorama() {
		paths = append(paths, s.Environment)
	}
	return paths
}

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
