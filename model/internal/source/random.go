package source

import (
	"cmp"
	"errors"
	"io"
	"io/fs"

	"github.com/diorama3d/diorama/internal/infile"
)

// Inspect calls read with a file that can be read at any offset, for an index at its end.
// Those bytes are not counted. It is slow for a file that can only be read in order.
func (s *Source) Inspect(name string, read func(*io.SectionReader) error) error {
	file, size, err := s.open(name)
	if err != nil {
		return err
	}
	r := &rereader{source: s, name: name, file: file}
	defer func() { _ = r.file.Close() }() // nothing was written
	return read(io.NewSectionReader(r, 0, size))
}

// rereader reaches an offset in any file, if need be by opening it again and reading up to there.
type rereader struct {
	source *Source
	name   string
	file   fs.File
	at     int64
}

func (r *rereader) ReadAt(p []byte, offset int64) (int, error) {
	if direct, ok := r.file.(io.ReaderAt); ok {
		n, err := direct.ReadAt(p, offset)
		return n, infile.Cause(err)
	}
	if offset < r.at {
		file, _, err := r.source.open(r.name)
		if err != nil {
			return 0, err
		}
		_ = r.file.Close() // nothing was written
		r.file, r.at = file, 0
	}
	for r.at < offset {
		n, err := io.CopyN(io.Discard, r.file, min(offset-r.at, maxStep))
		r.at += n
		if errors.Is(err, io.EOF) { // It is shorter than it said.
			err = io.ErrUnexpectedEOF
		}
		if err = cmp.Or(err, r.source.Context.Err()); err != nil {
			return 0, infile.Cause(err)
		}
	}
	n, err := io.ReadFull(r.file, p)
	r.at += int64(n)
	return n, infile.Cause(err)
}
