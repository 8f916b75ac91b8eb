// Package formats opens a model of any format that Diorama reads.
//
//   - A file, by its extension: [Load].
//   - A scan, coloured by its intensity, class or height: [LoadBy].
//   - Bytes that you hold, such as an upload: [Decode].
//   - The extensions that it knows, as for a file dialog: [Extensions].
//
// A program that needs one format is smaller if it imports that format's package
// instead. docs/formats.md says what is read from each.
package formats

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/diorama3d/diorama/internal/archive"
	"github.com/diorama3d/diorama/internal/endings"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/drc"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/las"
	"github.com/diorama3d/diorama/model/obj"
	"github.com/diorama3d/diorama/model/ply"
	"github.com/diorama3d/diorama/model/stl"
	"github.com/diorama3d/diorama/model/xyz"
)

// ErrUnknown is in the error for a name that has none of the [Extensions], and for an archive
// that holds no model.
var ErrUnknown = source.ErrUnknown

type loader func(context.Context, string, *model.Options, las.Coloring) (*model.Model, error)

var loaders = map[string]loader{
	".gltf": uncolored(gltf.Load), ".glb": uncolored(gltf.Load), ".obj": uncolored(obj.Load), ".ply": uncolored(ply.Load),
	".stl": uncolored(stl.Load), ".drc": uncolored(drc.Load),
	".las": las.LoadBy, ".laz": las.LoadBy,
	".pts": xyz.LoadBy, ".xyz": xyz.LoadBy, ".xyzn": xyz.LoadBy, ".xyzrgb": xyz.LoadBy, ".csv": xyz.LoadBy, ".tsv": xyz.LoadBy, ".txt": loadText,
}

// loadText allows that a .txt file may be anything.
func loadText(ctx context.Context, path string, options *model.Options, by las.Coloring) (*model.Model, error) {
	m, err := xyz.LoadBy(ctx, path, options, by)
	if err != nil && ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; if it is no scan, %w: give it its own extension, such as .obj or .glb", err, ErrUnknown)
	}
	return m, err
}

func uncolored(load func(context.Context, string, *model.Options) (*model.Model, error)) loader {
	return func(ctx context.Context, path string, options *model.Options, _ las.Coloring) (*model.Model, error) {
		return load(ctx, path, options)
	}
}

// Load reads the model at path, in the format that its extension names in any letter case. A .zip
// or a .gz gives the model that it holds, and a path such as parts.zip/lid.stl picks one of several.
// It gives up when the context ends, and is safe to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return LoadBy(ctx, path, options, las.Best)
}

// LoadBy is like [Load], but says what colours the points of a scan in LAS, LAZ or text.
func LoadBy(ctx context.Context, path string, options *model.Options, by las.Coloring) (*model.Model, error) {
	if load, ok := loaders[endings.Of(path)]; ok {
		return load(ctx, path, options, by)
	}
	load, err := source.With(ctx, path, options, func(s *source.Source) (loader, error) {
		if load, ok := loaders[endings.Of(s.Name)]; ok {
			return load, nil
		}
		// A path that leads to no file is more likely mistyped than of another format.
		if _, err := s.Head(s.Name, 0); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%w: %s", ErrUnknown, s.Remedy(path, Extensions()))
	})
	if err != nil {
		return nil, fmt.Errorf("model: %s: %w", path, err)
	}
	return load(ctx, path, options, by)
}

// Decode is Load for a model that is all in one file or archive, whose bytes these are. The name gives
// the format. The model can read no other file, so the options' FS and Root are ignored.
func Decode(ctx context.Context, name string, data []byte, options *model.Options) (*model.Model, error) {
	o := *cmp.Or(options, &model.Options{})
	name, inner, _ := archive.Split(name, func(string) (fs.FileInfo, error) { return openFile{}, nil })
	name = path.Base(filepath.ToSlash(name))
	o.FS, o.Root = oneFile{name, data}, ""
	return Load(ctx, path.Join(name, inner), &o)
}

// Extensions returns those that [Load] reads, in lower case and with their dots.
func Extensions() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq([]string{".gz", ".zip"}, maps.Keys(loaders))))
}

// oneFile is a file system that holds one file, in memory.
type oneFile struct {
	name string
	data []byte
}

func (f oneFile) Open(name string) (fs.File, error) {
	if name != f.name {
		return nil, fs.ErrNotExist
	}
	return openFile{bytes.NewReader(f.data), name}, nil
}

// openFile is its own [fs.FileInfo], with the reader's Size.
type openFile struct {
	*bytes.Reader
	name string
}

func (f openFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f openFile) Name() string               { return f.name }
func (openFile) Mode() fs.FileMode            { return 0o444 }
func (openFile) ModTime() time.Time           { return time.Time{} }
func (openFile) IsDir() bool                  { return false }
func (openFile) Sys() any                     { return nil }
func (openFile) Close() error                 { return nil }
