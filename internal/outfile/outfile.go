// Package outfile writes the files that users name. A file is replaced whole or not at all, and
// keeps its mode and, where that is allowed, its owner. A symbolic link stays, and the file that
// it leads to is written, whether or not that is there yet. A device or a pipe is written to.
package outfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/diorama3d/diorama/internal/interrupt"
)

// Write replaces a file with the data. A new one gets perm, less the umask.
func Write(path string, data []byte, perm fs.FileMode) error {
	draft, err := NewDraft(path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := os.WriteFile(draft.Path, data, perm); err != nil {
		return err
	}
	return draft.Commit()
}

// Save is Write for what encode makes, with the path in any error. Once that is done, and until
// the file is written, Ctrl-C does not end the program.
func Save(ctx context.Context, path string, encode func(io.Writer) error) error {
	var encoded bytes.Buffer
	err := encode(&encoded)
	if err == nil {
		defer interrupt.Hold(ctx)()
		err = Write(path, encoded.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}

// Draft is a file on its way to a path.
type Draft struct {
	// Path is where to write it: a plain name, in a hidden folder that only this user can enter.
	Path string

	place Place
}

// NewDraft makes the folder. The caller makes the file, and must call Discard.
func NewDraft(path string) (*Draft, error) {
	place, err := Locate(path)
	if err != nil {
		return nil, err
	}
	// A rename works only within one file system.
	parent := filepath.Dir(place.Path)
	if place.IsStream() {
		parent = os.TempDir()
	}
	folder, err := os.MkdirTemp(parent, ".diorama-")
	if err != nil {
		return nil, err
	}
	return &Draft{filepath.Join(folder, "draft"), place}, nil
}

// Commit puts the file in its place.
func (d *Draft) Commit() error {
	file, err := os.OpenFile(d.Path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if d.place.IsStream() {
		return errors.Join(pour(file, d.place.Path), file.Close())
	}
	if err := errors.Join(inherit(file, d.place.Info), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(d.Path, d.place.Path)
}

// Discard removes the folder, and the file unless it was committed. Any goroutine may call it.
func (d *Draft) Discard() {
	_ = os.RemoveAll(filepath.Dir(d.Path)) // At worst, a hidden folder is left.
}

// Create replaces a file with an empty one at once, for a format that can be read while it
// grows. Whoever has the old one open is left with that.
func Create(path string) (*os.File, error) {
	place, err := Locate(path)
	if err != nil {
		return nil, err
	}
	if place.Info == nil || place.IsStream() || os.Remove(place.Path) != nil {
		return os.Create(place.Path)
	}
	file, err := os.OpenFile(place.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := inherit(file, place.Info); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func pour(from io.Reader, path string) error {
	to, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// inherit gives a file the owner and the mode of the one that it replaces, which may be nil.
func inherit(file *os.File, old fs.FileInfo) error {
	if old == nil {
		return nil
	}
	inheritOwner(file, old)
	// Some file systems give all files one mode, and refuse any chmod.
	if now, err := file.Stat(); err != nil || now.Mode().Perm() == old.Mode().Perm() {
		return err
	}
	return file.Chmod(old.Mode().Perm())
}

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
