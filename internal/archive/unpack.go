package archive

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/diorama3d/diorama/internal/infile"
)

// Files are unpacked in pages, of which this many bytes stay in memory.
const pageBytes, maxHeld = 1 << 20, 128 << 20

// contents returns a file's bytes, which are unpacked only once.
func (a *Archive) contents(e *entry) (*io.SectionReader, error) {
	if e.data == nil && e.err == nil {
		e.err = a.unpack(e)
	}
	if e.err != nil {
		return nil, e.err
	}
	return io.NewSectionReader(e.data, 0, e.size), nil
}

func (a *Archive) unpack(e *entry) error {
	tooLarge := fmt.Errorf("unpacks to more than the limit of %d bytes for this archive; unpack it first", a.limit)
	if e.size > a.limit-a.spent {
		return tooLarge
	}
	r, err := e.unpack()
	if err != nil {
		return err
	}
	if a.page == nil {
		a.page = make([]byte, pageBytes)
	}
	var (
		all  pages
		size int64
		n    int
	)
	for ended := false; !ended; size += int64(n) {
		if err := a.ctx.Err(); err != nil {
			return err
		}
		// It reads to the very end, since that is where a checksum is compared.
		if n, ended, err = infile.Fill(r, a.page); err != nil {
			return fmt.Errorf("is truncated or damaged, after %d bytes are unpacked: %w", size+int64(n), err)
		}
		if a.spent += int64(n); a.spent > a.limit {
			return tooLarge
		}
		kept, err := a.keep(a.page[:n])
		if err != nil {
			return fmt.Errorf("unpacking it to a temporary file: %w", err)
		}
		all = append(all, kept)
	}
	e.data, e.size = all, size
	return nil
}

// keep copies a page into memory or, once much is there, into a temporary file.
func (a *Archive) keep(page []byte) (_ io.ReaderAt, err error) {
	if a.held < maxHeld {
		a.held += int64(len(page))
		return bytes.NewReader(bytes.Clone(page)), nil
	}
	if a.spool == nil {
		if a.spool, err = newSpool(); err != nil {
			return nil, err
		}
	}
	return a.spool.append(page)
}

// pages are those of one file. All but the last are full.
type pages []io.ReaderAt

func (p pages) ReadAt(into []byte, at int64) (n int, err error) {
	for n < len(into) && err == nil {
		within := (at + int64(n)) % pageBytes
		var more int
		more, err = p[(at+int64(n))/pageBytes].ReadAt(into[n:min(len(into), n+int(pageBytes-within))], within)
		n += more
	}
	return n, err
}

// spool is a temporary file that only its owner can read.
type spool struct {
	file *os.File
	size int64
	// named says that the system would not remove it while it is open.
	named bool
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "diorama-unpacked-")
	if err != nil {
		return nil, err
	}
	return &spool{file: file, named: os.Remove(file.Name()) != nil}, nil
}

func (s *spool) append(page []byte) (io.ReaderAt, error) {
	n, err := s.file.Write(page)
	s.size += int64(n)
	return io.NewSectionReader(s.file, s.size-int64(n), int64(n)), err
}

func (s *spool) close() {
	_ = s.file.Close() // Its bytes are no longer wanted.
	if s.named {
		_ = os.Remove(s.file.Name())
	}
}
