// Package archive reads a zip or a gzip as a file system. No name in one is ever used on the
// disk, so none can lead out of it.
package archive

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/diorama3d/diorama/internal/endings"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/charmap"
)

const (
	// What is unpacked may take freeBytes, and bytesPerPacked for each byte of the archive.
	// Deflate reaches 1,032, and a tile of open sea comes near that.
	freeBytes, bytesPerPacked = 512 << 20, 100
	// maxEntries bounds the files and the folders.
	maxEntries = 100_000
	// maxNesting allows for a store's zip that holds its author's.
	maxNesting = 3
	// maxListBytes bounds what is read to list a zip, which takes several times as much memory.
	maxListBytes = 32 << 20
	maxNameBytes = 1024
)

var hidden = regexp.MustCompile(`(^|/)(\._|\.DS_Store$|\.git/|__MACOSX/)`)

// Recognizes reports whether a name ends in .zip or .gz, in any letter case. A tar is not read.
func Recognizes(name string) bool {
	return endings.Of(name) == ".zip" || endings.Of(name) == ".gz" && !strings.HasSuffix(strings.ToLower(name), ".tar.gz")
}

// Stem returns the last element of a path without the endings of archives.
func Stem(name string) string {
	for name = filepath.Base(name); Recognizes(name); {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// Archive is a file system whose files are unpacked and checked whole when they are first
// opened, and can then be read at any offset. Only that reading is safe for concurrent use.
type Archive struct {
	ctx context.Context
	// entries has every file and folder by its name, and "." for the top.
	entries map[string]*entry
	// scope is the folder that the user has named, with a slash, or empty.
	scope string

	limit, spent int64
	// held is the bytes in memory, and spool has the rest.
	held  int64
	spool *spool
	// page is reused for unpacking.
	page []byte
}

// Open lists the archive that has this name and these bytes. A gzip's file is in the same folder as
// that name. MaxBytes, if not zero, lowers the limit on what may be unpacked. Unpacking fails
// once the context ends.
func Open(ctx context.Context, name string, data *io.SectionReader, maxBytes int64) (*Archive, error) {
	a := &Archive{ctx: ctx, limit: freeBytes + bytesPerPacked*data.Size(), entries: map[string]*entry{".": {name: ".", folder: true}}}
	a.limit = min(a.limit, cmp.Or(maxBytes, a.limit))
	if endings.Of(name) == ".zip" {
		name = path.Base(name)
	}
	if err := a.list(path.Dir(name), path.Base(name), data, 1); err != nil {
		return nil, err
	}
	return a, nil
}

// list adds an archive's files to a folder.
func (a *Archive) list(folder, name string, data *io.SectionReader, depth int) error {
	if data.Size() == 0 {
		return errors.New("the file is empty")
	}
	if endings.Of(name) == ".zip" {
		return a.listZip(folder, data, depth)
	}
	unpack := func() (io.Reader, error) { return gzip.NewReader(io.NewSectionReader(data, 0, data.Size())) }
	stream, err := gzip.NewReader(io.NewSectionReader(data, 0, data.Size()))
	if err != nil {
		return errors.New("is not a gzip; if it has been unpacked already, take .gz off its name")
	}
	if name = strings.TrimSuffix(name, path.Ext(name)); path.Ext(name) == "" && stream.Name != "" {
		name = path.Base(strings.ReplaceAll(stream.Name, `\`, "/"))
	}
	return a.add(folder, name, &entry{depth: depth, size: unknown, unpack: unpack})
}

func (a *Archive) listZip(folder string, data *io.SectionReader, depth int) error {
	metered := &meter{ReaderAt: data, left: maxListBytes}
	r, err := zip.NewReader(metered, data.Size())
	switch metered.lifted = true; {
	case metered.left < 0:
		return fmt.Errorf("its list of files is over the limit of %d MiB", maxListBytes>>20)
	case errors.Is(err, zip.ErrFormat), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return errors.New("is truncated, or is not a zip: the list of files at its end is missing or damaged")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return err
	}
	r.RegisterDecompressor(zip.Deflate, flate.NewReader)
	r.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	for _, f := range r.File {
		name := f.Name
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // in which every byte is a letter
		}
		// Old versions of Windows write backslashes.
		if name = strings.ReplaceAll(name, `\`, "/"); !f.Mode().IsRegular() || strings.HasSuffix(name, "/") {
			continue
		}
		e := &entry{depth: depth, size: int64(min(f.UncompressedSize64, 1<<62)), unpack: func() (io.Reader, error) { return openZipped(f) }}
		e.hidden = hidden.MatchString(name)
		if err := a.add(folder, name, e); err != nil {
			return err
		}
	}
	return nil
}

func openZipped(f *zip.File) (io.Reader, error) {
	if encrypted := f.Flags&1 != 0; encrypted {
		return nil, errors.New("has a password; unpack the zip first")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("is packed by method %d, and only deflate and zstd are read; unpack the zip first", f.Method)
	}
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("is not where the list says: the zip is damaged, or is one part of a split one")
	}
	return r, err
}

// meter fails once so many bytes have been read.
type meter struct {
	io.ReaderAt
	left   int
	lifted bool
}

func (m *meter) ReadAt(p []byte, at int64) (int, error) {
	if !m.lifted {
		if m.left -= len(p); m.left < 0 {
			return 0, io.ErrShortBuffer
		}
	}
	return m.ReaderAt.ReadAt(p, at)
}

// add keeps a name that would climb out of the folder inside it. Of two files with one name
// the later stays, as when an archive is unpacked.
func (a *Archive) add(folder, name string, e *entry) error {
	if len(name) > maxNameBytes {
		return fmt.Errorf("the name %.40q is over the limit of %d bytes", name, maxNameBytes)
	}
	name = path.Join(folder, path.Clean("/"+name))
	if old := a.entries[name]; old != nil && old.folder {
		return nil
	}
	for e.name = name; a.entries[e.name] == nil; e = (&entry{name: path.Dir(e.name), folder: true, children: []string{e.name}}) {
		a.entries[e.name] = e
	}
	if old := a.entries[e.name]; e.folder {
		old.folder, old.children = true, append(old.children, e.children...)
	} else {
		a.entries[e.name] = e
	}
	if len(a.entries) > maxEntries {
		return fmt.Errorf("has more files and folders than the limit of %d", maxEntries)
	}
	return nil
}

// Close frees what was unpacked.
func (a *Archive) Close() {
	if a.spool != nil {
		a.spool.close()
	}
}
