// Package source gives a loader its model's file and the neighbours that the file
// names, and nothing outside their root.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/diorama3d/diorama/model"
)

// Source is the files of one load. Its names have forward slashes and start at
// the root. It is for one goroutine at a time.
type Source struct {
	// Context is that of the load. Reading fails once it ends.
	Context context.Context
	// Name is that of the model's own file.
	Name string
	// LazyTextures is the option of that name.
	LazyTextures bool
	// roots are searched in order. The first holds the model.
	roots []root
	// folder is the absolute path of the first root, if that is on disk.
	folder string

	progress    func(done, total int64)
	done, total int64
	// maxBytes bounds spent, which is what all budgets have given out.
	maxBytes, spent int64
	// packed is the size of the archive that holds the model, if one does.
	packed   int64
	warnings []string

	contents map[string][]byte
	listings map[string]map[string]string
	byBase   map[string][]string
	// files are the paths of those opened or mentioned, as the caller knows them.
	files map[string]bool
}

// root is a folder that may be read.
type root struct {
	fs.FS
	pathOf func(name string) string
}

// folderFS is what os.Root's FS is, but takes names that are not UTF-8.
type folderFS struct{ *os.Root }

func (f folderFS) Open(name string) (fs.File, error) { return f.Root.Open(name) }

// Load calls read with the model at file, and puts the file's name on the model
// or, after the format's, on the error.
func Load(ctx context.Context, format, file string, options *model.Options, read func(*Source) (*model.Model, error)) (*model.Model, error) {
	var from *Source
	m, err := With(ctx, file, options, func(s *Source) (*model.Model, error) {
		from = s
		return read(s)
	})
	if err == nil && options != nil && options.Variant != "" { // which most formats have none of
		_, err = lookup.NameOrIndex("variant", "the file", m.Variants, options.Variant)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", format, file, err)
	}
	if m.Name = stem(filepath.Base(file)); from.packed > 0 {
		m.Name = stem(from.Name)
	}
	m.Format, m.Files, m.Warnings = format, slices.Sorted(maps.Keys(from.files)), slices.Insert(m.Warnings, 0, from.warnings...)
	if slices.Contains([]string{"stl", "obj", "ply", "drc"}, format) {
		for node := range m.Nodes() {
			node.Bare = true
		}
	}
	return m, nil
}

// With calls read with the model at file, or in it if it is an archive. If that is a symbolic link
// and no root is given, its neighbours are looked for beside its target and then beside it.
func With[T any](ctx context.Context, file string, options *model.Options, read func(*Source) (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	if file == "" {
		return none, errors.New("the file's name is empty")
	}
	options = cmp.Or(options, &model.Options{})
	s := &Source{Context: ctx, LazyTextures: options.LazyTextures, progress: options.Progress, maxBytes: cmp.Or(options.MaxBytes, math.MaxInt64), contents: map[string][]byte{}, listings: map[string]map[string]string{}, files: map[string]bool{}}
	file, inner, packed := split(file, options)
	if plain := read; packed {
		read = func(s *Source) (T, error) { return unpacked(s, file, inner, plain) }
	}
	if options.FS != nil {
		if err := s.enterFS(options.FS, path.Clean(options.Root), path.Clean(file)); err != nil {
			return none, err
		}
		return read(s)
	}
	folders, err := s.locate(options.Root, file)
	if err != nil {
		return none, err
	}
	for _, folder := range folders {
		disk, err := os.OpenRoot(folder)
		if err != nil {
			return none, err
		}
		defer disk.Close() //nolint:errcheck // nothing was written
		s.roots = append(s.roots, root{folderFS{disk}, func(name string) string { return filepath.Join(folder, filepath.FromSlash(name)) }})
	}
	return read(s)
}

func (s *Source) enterFS(fsys fs.FS, folder, file string) error {
	name, inside := strings.CutPrefix(file, folder+"/")
	if !inside && folder != "." {
		return outsideRoot(folder)
	}
	sub, err := fs.Sub(fsys, folder)
	s.Name, s.roots = name, []root{{sub, func(name string) string { return path.Join(folder, name) }}}
	return err
}

// locate names a model on disk, and returns the folders that are its roots.
func (s *Source) locate(root, file string) ([]string, error) {
	target, err := realPath(file)
	if err != nil {
		return nil, infile.Cause(err)
	}
	if root == "" {
		s.Name, s.folder = filepath.Base(target), filepath.Dir(target)
		beside, err := realPath(filepath.Dir(file))
		return slices.Compact([]string{s.folder, beside}), err
	}
	if s.folder, err = realPath(root); err != nil {
		return nil, fmt.Errorf("the root %s: %w", root, infile.Cause(err))
	}
	name, inside := s.under(target)
	if !inside {
		return nil, outsideRoot(root)
	}
	s.Name = name
	return []string{s.folder}, nil
}

// under returns the name of an absolute path, if that lies in the first root.
func (s *Source) under(absolute string) (name string, inside bool) {
	name, err := filepath.Rel(s.folder, absolute)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

func realPath(file string) (string, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(file)
}

func outsideRoot(root string) error { return fmt.Errorf("lies outside the root %s", root) }
