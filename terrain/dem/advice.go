package dem

import (
	"errors"
	"fmt"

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
	if a, packed := files.(*archive.Archive); packed {
		first, exists = archive.UnpackFirst, a.Has
	}
	return fmt.Errorf("%w: %s%s with %s %s %s", err, first, fault.Remedy, fault.Command, advice.Quote(path), advice.Unused(exists, path, ".tif"))
}
