// Package install puts wgpu-native in the user's cache, where the engine looks
// for it. It is the only code in the project that downloads anything.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// Options change what Run does.
type Options struct {
	// Log receives an account of the work. Nil discards it.
	Log io.Writer
	// From is the path or URL of a release archive to install from.
	From string
	// Force installs even when a library of the right version is found.
	Force bool
}

// Find returns the library that the engine would load.
func Find() (path string, err error) { return wgpu.Find() }

// Run installs the library and its headers, unless [Find] finds one, and returns
// the library's path. It takes them from options.From, or else from conda-forge
// if a conda client is on the PATH and succeeds, or else from the makers' release.
// If it fails or is cancelled, the cache is left as it was.
func Run(ctx context.Context, options Options) (libraryPath string, err error) {
	return installer{Options: options, releases: releases, checksums: checksums, maxBytes: maxBytes}.run(ctx)
}

const (
	releases = "https://github.com/gfx-rs/wgpu-native/releases/download"
	// maxBytes bounds a download and each file. The library is about 10 MB.
	maxBytes = 256 << 20
)

type installer struct {
	Options
	releases  string
	checksums map[string]string
	maxBytes  int64
}

// wanted lists the files of an installation. The library is last, so that the
// headers are in place once it is.
func wanted() []string {
	return []string{filepath.Join("include", "webgpu.h"), filepath.Join("include", "wgpu.h"), libraryIn("")}
}

func libraryIn(dir string) string {
	return filepath.Join(dir, "lib", wgpu.FileName())
}

func (in installer) run(ctx context.Context) (string, error) {
	if path, err := Find(); err == nil && !in.Force {
		in.say("wgpu-native %s is already installed: %s", wgpu.Version, path)
		return path, nil
	}
	dir, err := wgpu.CacheDir()
	if err != nil {
		return "", fmt.Errorf("install: %w", err)
	}
	in.say("Installing wgpu-native %s\n  into %s", wgpu.Version, dir)
	if err := in.installFirst(ctx, dir); err != nil {
		return "", fmt.Errorf("install: %w", err)
	}
	library := libraryIn(dir)
	in.say("Installed %s", library)
	if path, err := Find(); err != nil {
		in.say("It will not be used yet: %v", err)
	} else if path != library {
		in.say("It will not be used while %s comes first.", path)
	}
	return library, nil
}

func (in installer) say(format string, args ...any) {
	if in.Log != nil {
		_, _ = fmt.Fprintf(in.Log, format+"\n", args...)
	}
}

// installFirst stops at the first source that works, or else says why each did not.
func (in installer) installFirst(ctx context.Context, dir string) (failures error) {
	for _, from := range in.sources() {
		if failures != nil {
			in.say("That failed: %v", failures)
		}
		in.say("  from %s", from.name)
		err := install(ctx, from, dir)
		if err == nil {
			return nil
		}
		if failures = errors.Join(failures, fmt.Errorf("from %s: %w", from.name, cmp.Or(ctx.Err(), err))); ctx.Err() != nil {
			break
		}
	}
	return failures
}

// install stages the files beside dir, on the same file system, so that each
// arrives by a rename: whole, and without disturbing a program that has the old
// one loaded.
func install(ctx context.Context, from source, dir string) error {
	defer interrupt.Hold(ctx)()
	parent := filepath.Dir(dir)
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	// Removing the parent fails, as it should, unless it is empty.
	defer func() { _ = os.Remove(parent) }()
	stage, err := os.MkdirTemp(parent, "stage-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()

	if err := from.fetch(ctx, stage); err != nil {
		return err
	}
	if err := cmp.Or(wgpu.Check(libraryIn(stage)), ctx.Err()); err != nil {
		return err
	}
	for _, name := range wanted() {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(stage, name), target); err != nil {
			return err
		}
	}
	return nil
}

// extract copies each wanted file into stage. The names are this package's, so
// an archive cannot choose where anything is written.
func (in installer) extract(files fs.FS, stage string) error {
	for _, name := range wanted() {
		file, err := openAnywhere(files, filepath.Base(name))
		if err != nil {
			return err
		}
		if err := errors.Join(in.save(file, filepath.Join(stage, name)), file.Close()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// openAnywhere looks in the folders that releases and conda environments use.
func openAnywhere(files fs.FS, name string) (fs.File, error) {
	for _, dir := range []string{"lib", "include", "include/webgpu", "Library/bin", "Library/include"} {
		if file, err := files.Open(path.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, fmt.Errorf("%s is missing", name)
}

// save writes at most maxBytes to a new file.
func (in installer) save(r io.Reader, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(r, in.maxBytes+1))
	if err == nil && size > in.maxBytes {
		err = fmt.Errorf("it is larger than %d bytes", in.maxBytes)
	}
	return errors.Join(err, file.Sync(), file.Close())
}
