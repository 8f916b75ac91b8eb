package formats

import (
	"bytes"
	"io/fs"
	"time"
)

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
