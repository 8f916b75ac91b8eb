package archive

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// unknown is the size of a gzip's file until that is unpacked.
const unknown = -1

// entry is a file or a folder. It is its own [fs.FileInfo].
type entry struct {
	name           string
	folder, hidden bool
	children       []string
	// depth counts the archives that it is in, and entered says that it is one whose files are listed.
	depth   int
	entered bool

	size   int64
	unpack func() (io.Reader, error)
	// data or err is set once it has been unpacked.
	data io.ReaderAt
	err  error
}

func (e *entry) Name() string     { return path.Base(e.name) }
func (e *entry) Size() int64      { return e.size }
func (e *entry) IsDir() bool      { return e.folder }
func (*entry) ModTime() time.Time { return time.Time{} }
func (*entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	if e.folder {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

func (a *Archive) lookUp(operation, name string) (*entry, error) {
	if e := a.entries[filepath.ToSlash(name)]; e != nil {
		return e, nil
	}
	return nil, &fs.PathError{Op: operation, Path: name, Err: fs.ErrNotExist}
}

// Stat unpacks only a gzip's file, whose size cannot be known otherwise.
func (a *Archive) Stat(name string) (fs.FileInfo, error) {
	e, err := a.lookUp("stat", name)
	if err == nil && e.Size() == unknown {
		_, err = a.contents(e)
	}
	return e, err
}

// ReadDir lists a folder in order.
func (a *Archive) ReadDir(name string) (list []fs.DirEntry, err error) {
	e, err := a.lookUp("readdir", name)
	if err != nil {
		return nil, err
	}
	for _, child := range slices.Sorted(slices.Values(e.children)) {
		list = append(list, fs.FileInfoToDirEntry(a.entries[child]))
	}
	return list, nil
}

// Open returns a file that is also an [io.ReaderAt].
func (a *Archive) Open(name string) (fs.File, error) {
	e, err := a.lookUp("open", name)
	if err != nil {
		return nil, err
	}
	if e.folder {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	data, err := a.contents(e)
	return file{data, e}, err
}

type file struct {
	*io.SectionReader
	entry *entry
}

func (f file) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (file) Close() error                 { return nil }
