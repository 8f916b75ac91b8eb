package dem

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/diorama3d/diorama/internal/advice"
	"github.com/diorama3d/diorama/internal/archive"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// advise adds the command that mends a file's fault, if one does. It writes a new file beside that one.
func advise(files store, path string, err error) error {
	var fault *raster.Convertible
	if !errors.As(err, &fault) {
		return err
	}
	first, exists := "", advice.Exists
	if _, packed := files.(*archive.Archive); packed {
		first, exists = "unpack the archive in a new folder, and there ", func(name string) bool {
			_, err := files.Stat(name)
			return !errors.Is(err, fs.ErrNotExist)
		}
	}
	return fmt.Errorf("%w: %s%s with %s %s %s", err, first, fault.Remedy, fault.Command, advice.Quote(path), advice.UnusedAmong(exists, path, ".tif"))
}
