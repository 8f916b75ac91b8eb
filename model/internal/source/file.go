package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/internal/parallel"
)

const (
	mebibyte = 1 << 20
	// maxWholeBytes bounds a file that is held in memory. Streams have no limit.
	maxWholeBytes = 4096 * mebibyte
	// maxStep bounds what is read between reports and chances to cancel.
	maxStep = 4 * mebibyte
)

// File is a stream that reports its progress, and fails once the load is cancelled.
type File struct {
	// Size is the file's length in bytes. No more than that is read.
	Size int64

	source *Source
	file   fs.File
	left   int64
}

// Open returns the file with this name, to be closed by the caller.
func (s *Source) Open(name string) (*File, error) {
	file, size, err := s.open(name)
	if err != nil {
		return nil, err
	}
	s.total += size
	return &File{Size: size, source: s, file: file, left: size}, nil
}

func (f *File) Read(p []byte) (int, error) {
	if err := f.source.Context.Err(); err != nil {
		return 0, err
	}
	if f.left == 0 {
		return 0, io.EOF
	}
	n, err := f.file.Read(p[:min(int64(len(p)), f.left, maxStep)])
	f.left -= int64(n)
	f.source.done += int64(n)
	f.source.report()
	return n, infile.Cause(err)
}

// Close takes what was not read out of the progress's total.
func (f *File) Close() {
	_ = f.file.Close() // nothing was written
	if f.left > 0 {
		f.source.total -= f.left
		f.left = 0
		f.source.report()
	}
}

func (s *Source) report() {
	if s.progress != nil && s.total > 0 {
		s.progress(s.done, s.total)
	}
}

// Head returns up to n bytes from the start of a file, without counting them.
func (s *Source) Head(name string, n int64) ([]byte, error) {
	file, _, err := s.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // nothing was written
	return io.ReadAll(io.LimitReader(file, n))
}

// Read returns a whole file, reading and counting it only once.
func (s *Source) Read(name string) ([]byte, error) {
	if data, ok := s.contents[name]; ok {
		return data, nil
	}
	f, err := s.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.Size > maxWholeBytes {
		return nil, fmt.Errorf("has %d bytes, over the limit of %d MiB", f.Size, maxWholeBytes/mebibyte)
	}
	data := arrays.Resized([]byte{}, int(f.Size))
	// Getting the pages from the system takes longer than filling them does, and every core can help with that.
	const page = 4096
	_ = parallel.Runs(s.Context, len(data), 4*mebibyte, func(lo, hi int) error {
		for at := lo; at < hi; at += page {
			data[at] = 0
		}
		return nil
	})
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, err
	}
	s.contents[name] = data
	return data, nil
}

func (s *Source) open(name string) (file fs.File, size int64, err error) {
	root, size, err := s.stat(name)
	if err != nil {
		return nil, 0, err
	}
	s.files[root.pathOf(name)] = true
	file, err = root.Open(name)
	return file, size, infile.Cause(err)
}

// stat returns the root that holds an ordinary file of this name. It opens
// nothing, since opening a pipe could wait for ever.
func (s *Source) stat(name string) (holder *root, size int64, err error) {
	for _, root := range s.roots {
		var info fs.FileInfo
		switch info, err = fs.Stat(root.FS, name); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, 0, infile.Cause(err)
		case !info.Mode().IsRegular() || info.Size() < 0:
			return nil, 0, errors.New("is a folder or a device, not a file")
		default:
			return &root, info.Size(), nil
		}
	}
	return nil, 0, infile.Cause(err)
}

// Budget bounds the memory made from a model's files by the bytes read from them, so that
// a large model is allowed to be large and a small one is not.
type Budget struct {
	source            *Source
	what              string
	base, each, spent int64
}

// Budget allows a base, and more for each byte read so far. All of a load's budgets together stay
// within the caller's MaxBytes.
func (s *Source) Budget(what string, base, each int64) *Budget {
	return &Budget{source: s, what: what, base: base, each: each}
}

// Spend takes count items of a size in bytes, or says that there is no room.
func (b *Budget) Spend(count, size int64) error {
	earned := b.each * b.source.done
	if packed := b.source.packed; packed > 0 {
		// Or a small archive could pad itself to earn any budget.
		earned = min(earned, b.each*packed+eachUnpacked*b.source.done)
	}
	limit, spent := b.base+earned, b.spent
	if s := b.source; s.maxBytes-s.spent < limit-spent {
		limit, spent = s.maxBytes, s.spent
	}
	if count > (limit-spent)/size {
		return fmt.Errorf("%s would pass the limit of %d bytes for %d of input", b.what, limit, b.source.done)
	}
	b.spent += count * size
	b.source.spent += count * size
	return nil
}

// Spent returns the bytes that have been taken.
func (b *Budget) Spent() int64 { return b.spent }
