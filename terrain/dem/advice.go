package dem

import (
	"errors"
	"fmt"
	"os"

	"github.com/diorama3d/diorama/internal/advice"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// advise completes the command that an error ends in, if it does, with a file and a new one beside it.
func advise(path string, err error) error {
	var fault *raster.Convertible
	if !errors.As(err, &fault) {
		return err
	}
	if info, failure := os.Stat(path); failure != nil || info.IsDir() {
		return err
	}
	return fmt.Errorf("%w %s %s", err, advice.Quote(path), advice.Unused(path, ".tif"))
}
