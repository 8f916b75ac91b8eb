// Package formats opens a model of any format that Diorama reads.
//
//   - A file, by its extension: [Load].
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
	"strings"
	"time"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/las"
	"github.com/diorama3d/diorama/model/obj"
	"github.com/diorama3d/diorama/model/ply"
	"github.com/diorama3d/diorama/model/stl"
)

// ErrUnknown is in the error for a name that has none of the [Extensions].
var ErrUnknown = errors.New("the format is unknown")

type loader func(context.Context, string, *model.Options) (*model.Model, error)

var loaders = map[string]loader{
	".gltf": gltf.Load, ".glb": gltf.Load, ".obj": obj.Load, ".ply": ply.Load, ".stl": stl.Load, ".las": las.Load,
}

// Load reads the model at path, in the format that its extension names in any
// letter case. It gives up when the context ends, and is safe to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension == ".laz" { // whose loader says how to convert it
		extension = ".las"
	}
	if load, ok := loaders[extension]; ok {
		return load(ctx, path, options)
	}
	return source.Load(ctx, "model", path, options, func(s *source.Source) (*model.Model, error) {
		// A path that leads to no file is more likely mistyped than of another format.
		if _, err := s.Head(s.Name, 0); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%w: its extension is not one of %s; rename it, or export it as .glb", ErrUnknown, strings.Join(Extensions(), ", "))
	})
}

// Decode is Load for a model that is all in one file, whose bytes these are. The name gives
// the format. The model can read no other file, so the options' FS and Root are ignored.
func Decode(ctx context.Context, name string, data []byte, options *model.Options) (*model.Model, error) {
	o := *cmp.Or(options, &model.Options{})
	name = path.Base(filepath.ToSlash(name))
	o.FS, o.Root = oneFile{name, data}, ""
	return Load(ctx, name, &o)
}

// Extensions returns those that [Load] reads, in lower case and with their dots.
func Extensions() []string { return slices.Sorted(maps.Keys(loaders)) }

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
