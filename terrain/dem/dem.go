// Package dem reads elevation files and the imagery that goes on them, at any level of
// detail and of any size.
//
//   - Heights: [Open], [Elevation.Read]. Their extremes: [Elevation.Summary], [Elevation.Range].
//   - Colours: [OpenImagery], [Imagery.Read].
//   - Heights that are packed into a picture: [Encoding], [Gray16].
//   - Where a raster lies: [Elevation.Grid]. What was guessed: [Elevation.Warnings].
//     What was read: [Elevation.Files].
//   - Tell an elevation file from a model: [Recognizes].
//
// [Open] reads GeoTIFF, BigTIFF, SRTM .hgt, ESRI ASCII, 16-bit PNG, Terrarium and
// Terrain-RGB, and [OpenImagery] GeoTIFF, PNG, JPEG and WebP. Both read a z/x/y folder of tiles,
// and a .zip or a .gz of any of these; a path such as tiles.zip/north.tif picks one of several.
// A small raster is held in memory. A large one is read through a pyramid on disk, which
// is built the first time that it is opened, or from its own [Overviews].
package dem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/diorama3d/diorama/internal/archive"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/geo"
)

// Options say how to open a file. A nil one means the defaults.
type Options struct {
	// Encoding says how pixels hold heights. Zero means as the file says. Imagery ignores it.
	Encoding Encoding
	// Cache is the folder for the pyramids of large files. Empty means diorama/pyramids
	// under [os.UserCacheDir].
	Cache string
	// CacheBytes bounds the pyramids in that folder: the least recently used are removed to keep
	// within it, unless some process has them open. Zero means 10 GiB.
	CacheBytes int64
	// MemoryPixels is the most that a raster may have and still be held in memory, at about six
	// bytes each. A larger one gets a pyramid on disk, whose building is saved after every four
	// times as many. Zero means 16,777,216.
	MemoryPixels int64
	// Overviews says when those of a large TIFF stand in for its pyramid. Zero means for imagery.
	Overviews Overviews
	// Progress, if not nil, is called on the opening goroutine while a pyramid is built
	// on disk: up to 1,001 times, and last with done equal to total. They have no unit.
	Progress func(done, total int64)
}

const defaultCacheBytes, defaultMemoryPixels = 10 << 30, 1 << 24

func (o *Options) memoryPixels() int64 { return cmp.Or(o.MemoryPixels, defaultMemoryPixels) }

// layer is what elevation and imagery share.
type layer struct {
	path     string
	grid     geo.Grid
	files    []string
	warnings []string
	// depths says that the file counts downward.
	depths  bool
	pyramid *pyramid.Pyramid
	// release closes the file, if the pyramid goes on reading it.
	release func()
}

func openLayer(ctx context.Context, path string, kind pyramid.Kind, options *Options) (l layer, err error) {
	l.path = path
	options = cmp.Or(options, &Options{})
	if options.CacheBytes < 0 {
		return l, fmt.Errorf("the option CacheBytes is %d, and cannot be negative", options.CacheBytes)
	}
	r := request{kind: kind, files: disk{}}
	if kind == pyramid.Heights {
		if err := r.encoding.UnmarshalText([]byte(options.Encoding)); err != nil {
			return l, err
		}
	}
	var in input
	outer, inner, packed := archive.Split(path, os.Stat)
	if packed {
		in, err = r.openPacked(ctx, outer, inner)
	} else {
		in, err = r.open(path)
	}
	if err != nil {
		return l, err
	}
	defer func() {
		if l.release == nil {
			in.close()
		}
	}()
	if err := in.settleStretch(ctx); err != nil {
		return l, err
	}
	for _, file := range append([]string{outer}, in.sidecars...) {
		if file, err = filepath.Abs(file); err != nil {
			return l, err
		}
		l.files = append(l.files, file)
	}
	if int64(in.Grid.Width)*int64(in.Grid.Height) <= options.memoryPixels() {
		l.pyramid, err = pyramid.InMemory(ctx, in.Source, kind)
	} else if l.pyramid = options.Overviews.open(ctx, in.Source, kind, options.memoryPixels()); l.pyramid != nil {
		l.release = in.close
	} else {
		l.pyramid, err = r.onDisk(ctx, filepath.Join(l.files[0], inner), in, options)
	}
	l.grid, l.warnings, l.depths = in.Grid, in.Warnings, in.Vertical.Down && !r.encoding.colored()
	return l, err
}

// makePrivate changes nothing that it need not, since the folder may be read-only.
func makePrivate(folder string) error {
	if info, err := os.Stat(folder); err == nil && info.Mode()&0o077 == 0 {
		return nil
	}
	return errors.Join(os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700))
}

// onDisk takes an absolute path.
func (r request) onDisk(ctx context.Context, path string, in input, options *Options) (*pyramid.Pyramid, error) {
	cache := options.Cache
	if cache == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("finding a folder for its pyramid: %w", err)
		}
		cache = filepath.Join(user, "diorama", "pyramids")
		// A pyramid is a whole copy of a file that other users may not be allowed to read.
		if err := makePrivate(cache); err != nil {
			return nil, fmt.Errorf("making a folder for its pyramid: %w", err)
		}
	}
	return pyramid.OnDisk(ctx, in.Source, r.kind, pyramid.Home{
		Cache:      pyramid.Cache{Folder: cache, Bytes: cmp.Or(options.CacheBytes, defaultCacheBytes)},
		Name:       pyramid.FolderName(r.kind, path),
		Stamp:      fmt.Sprintf("%s %q %g %g %t", in.stamp, r.encoding, in.Scale.Factor, in.Scale.Offset, in.Turned),
		Progress:   options.Progress,
		Checkpoint: 4 * options.memoryPixels(),
	})
}

// named puts a file's name before an error, which may be nil.
func named(file string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", file, err)
}

// Grid returns the size and place of level 0. Its Pixel is zero if the place is not known.
func (l *layer) Grid() geo.Grid { return l.grid }

// Files returns the absolute paths of what it was read from: first the file, the archive or the
// z/x/y folder, then any world file, .prj and the like.
func (l *layer) Files() []string { return slices.Clone(l.files) }

// Warnings lists what was guessed or left out. They do not name the file.
func (l *layer) Warnings() []string { return slices.Clone(l.warnings) }

// Close releases the pyramid, which may then be evicted. Reading afterwards may fail.
func (l *layer) Close() error {
	if l.release != nil {
		l.release()
	}
	return named(l.path, l.pyramid.Close())
}
