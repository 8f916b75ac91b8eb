package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// mostLinks ends a chain that is changed while it is followed. The system refuses any other loop.
const mostLinks = 255

// Place is where writing to a path would put the data.
type Place struct {
	// Path is free of symbolic links, unless the place is a stream.
	Path string
	// Info describes what is there, and is nil if nothing is.
	Info fs.FileInfo
}

// IsStream reports whether a device or a pipe is there, which is written to and never replaced.
func (p Place) IsStream() bool { return p.Info != nil && !p.Info.Mode().IsRegular() }

// Locate follows a path as the system would. It fails for a folder, and if the file's folder is missing.
func Locate(path string) (Place, error) {
	// This also asks the system whether the links may be followed. Linux refuses another user's in /tmp.
	info, err := os.Stat(path)
	switch place := (Place{path, info}); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Place{}, err
	case err == nil && info.IsDir():
		return Place{}, errors.New("it is a folder")
	case place.IsStream():
		return place, nil
	}
	for range mostLinks {
		// Nothing is cleaned before its links are followed, since link/.. is the parent of the link's target.
		folder, name := filepath.Split(path)
		resolved, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return Place{}, fmt.Errorf("there is no folder %q", filepath.Clean(folder))
		}
		path = filepath.Join(resolved, name)
		target, err := os.Readlink(path)
		if err != nil {
			return Place{path, info}, nil
		}
		if path = target; !filepath.IsAbs(target) {
			path = resolved + string(filepath.Separator) + target
		}
	}
	return Place{}, errors.New("too many symbolic links")
}
