package dem

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
)

const maxSidecarBytes = 16 << 20

// readSidecars completes what a file says of itself from the files beside it.
func (r request) readSidecars(in *input, path string) error {
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return err
	}
	beside := sidecars{path, entries, in}
	notes := auxiliary{name: filepath.Base(path) + auxiliaryEnding}
	if err := beside.read([]string{filepath.Ext(path) + auxiliaryEnding}, notes.parse); err != nil {
		return err
	}
	if err := r.place(in.Source, beside, notes); err != nil {
		return err
	}
	if !in.Grid.Placed() {
		in.turnUpright()
	}
	if r.kind != pyramid.Heights || r.encoding.colored() {
		return nil
	}
	notes.band.rescale(in.Source)
	r.settleScale(in.Source)
	notes.band.markVoids(in)
	return nil
}

// sidecars are the entries of a file's folder.
type sidecars struct {
	path    string
	entries []os.DirEntry
	of      *input
}

// read passes to use the text of the first file that has the path's name with one of
// the endings, in any letter case. It does nothing if there is none.
func (s sidecars) read(endings []string, use func(text string) error) error {
	folder, name := filepath.Split(s.path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	for _, ending := range endings {
		for _, entry := range s.entries {
			if !strings.EqualFold(entry.Name(), stem+ending) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			s.of.sidecars = append(s.of.sidecars, path)
			text, err := readSmallText(path)
			if err == nil && strings.TrimSpace(text) == "" {
				s.of.Warn("%s is empty, and is ignored", entry.Name())
				continue
			}
			if err == nil {
				err = use(text)
			}
			return named(entry.Name(), infile.Cause(err))
		}
	}
	return nil
}

func readSmallText(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSidecarBytes) {
		return "", fmt.Errorf("it must be a regular file of up to %d bytes", maxSidecarBytes)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = infile.UTF8(data)
	}
	return string(data), err
}
