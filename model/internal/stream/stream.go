// Package stream cuts a file into blocks of whole lines or records, and parses
// several at a time, so that no file is ever held whole.
package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/internal/infile"
)

// maxParsers bounds the blocks in memory. More would wait for the one merger.
const maxParsers = 8

// Block is a stretch of a file.
type Block struct {
	Data []byte
	// First is the number of its first line, from 1, or of its first record, from 0.
	First int
	// Unended says that the file stops in its last line, whose line feed was added.
	Unended bool
}

// Run fills blocks with next until that gives io.EOF, and calls parse for each on
// a goroutine of its own. Merge gets the results in the file's order and, like
// next, runs on the caller's goroutine. Results are reused, for their memory.
// The error is the first in the file's order.
func Run[T any](next func(*Block) error, parse, merge func(*Block, *T) error) error {
	type slot struct {
		block  Block
		result T
		err    error
		parsed sync.WaitGroup
	}
	slots := make([]slot, min(runtime.GOMAXPROCS(0), maxParsers)+1)
	defer func() {
		for i := range slots {
			slots[i].parsed.Wait()
		}
	}()
	var ended error
	for started, merged := 0, 0; ; merged++ {
		for ended == nil && started < merged+len(slots) {
			s := &slots[started%len(slots)]
			if ended = next(&s.block); ended == nil {
				s.parsed.Go(func() { s.err = parse(&s.block, &s.result) })
				started++
			}
		}
		if merged == started {
			break
		}
		s := &slots[merged%len(slots)]
		if s.parsed.Wait(); s.err != nil {
			return s.err
		}
		if err := merge(&s.block, &s.result); err != nil {
			return err
		}
	}
	if errors.Is(ended, io.EOF) {
		return nil
	}
	return ended
}

const (
	// BlockBytes keeps a block, and what is parsed from it, in a core's cache.
	BlockBytes = 256 << 10
	// MaxRecord bounds the bytes of one line or record.
	MaxRecord = 16 << 20
)

// errTooLong is the error for a line or record of over MaxRecord bytes.
var errTooLong = fmt.Errorf("is longer than the limit of %d MiB", MaxRecord>>20)

// Reader cuts a stream into blocks.
type Reader struct {
	from       io.Reader
	blockBytes int
	// rest was read, and is the start of the next block.
	rest  []byte
	lines int
}

// NewReader returns a reader of blocks of about blockBytes.
func NewReader(from io.Reader, blockBytes int64) *Reader {
	return &Reader{from: from, blockBytes: int(max(blockBytes, 1))}
}

// NewText returns a reader of a file of this size that may have a byte order mark.
// Without one, its bytes come as they are.
func NewText(from io.Reader, size int64) *Reader {
	size = min(size+1, BlockBytes)
	return NewReader(infile.Text(bufio.NewReaderSize(from, int(size))), size)
}

// Next fills a block with as many bytes as cut says are whole, reading more while
// it says none. If the stream ends first, the block holds what is left, and the
// error is io.EOF.
func (r *Reader) Next(b *Block, cut func(data []byte) (int, error)) error {
	b.Data = append(b.Data[:0], r.rest...)
	for want := max(r.blockBytes, len(b.Data)); ; want = min(2*want, MaxRecord) {
		b.Data = slices.Grow(b.Data, want-len(b.Data))
		n, ended, err := infile.Fill(r.from, b.Data[len(b.Data):want])
		if b.Data = b.Data[:len(b.Data)+n]; err != nil {
			return err
		}
		switch whole, err := cut(b.Data); {
		case err != nil:
			return err
		case whole > 0:
			b.Data, r.rest = b.Data[:whole], append(r.rest[:0], b.Data[whole:]...)
			return nil
		case ended:
			r.rest = nil
			return io.EOF
		case want >= MaxRecord:
			return errTooLong
		}
	}
}

// Records returns a function that fills blocks with the next count records of one
// size. The noun names them in errors.
func (r *Reader) Records(noun string, count, size int) func(*Block) error {
	done := 0
	return func(b *Block) error {
		if done == count {
			return io.EOF
		}
		err := r.Next(b, func(data []byte) (int, error) { return min(len(data)/size, count-done) * size, nil })
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("is truncated: it ends at %s %d of %d", noun, done, count)
		}
		b.First, done = done, done+len(b.Data)/size
		return err
	}
}

// Lines fills a block with whole lines, each of which ends in a line feed.
func (r *Reader) Lines(b *Block) error { return r.LinesUpTo(b, afterLastLine) }

// LinesUpTo is like Lines, but lets cut choose the last line.
func (r *Reader) LinesUpTo(b *Block, cut func(data []byte) (int, error)) error {
	err := r.Next(b, cut)
	b.First, b.Unended = r.lines+1, false
	switch {
	case errors.Is(err, errTooLong):
		return fmt.Errorf("line %d %w", b.First, err)
	case err != nil && (!errors.Is(err, io.EOF) || len(b.Data) == 0):
		return err
	}
	if last := b.Data[len(b.Data)-1]; last != '\r' && last != '\n' {
		b.Data, b.Unended = append(b.Data, '\n'), true
	}
	replaceLoneReturns(b.Data)
	r.lines += bytes.Count(b.Data, []byte{'\n'})
	return nil
}

// afterLastLine does not part a carriage return from its line feed, nor a line
// that ends in a backslash from the next.
func afterLastLine(data []byte) (int, error) {
	for at := len(data) - 1; at >= 0; at-- {
		ends := data[at] == '\n' || data[at] == '\r' && at+1 < len(data) && data[at+1] != '\n'
		if ends && !bytes.HasSuffix(bytes.TrimRight(bytes.TrimSuffix(data[:at], []byte{'\r'}), " \t"), []byte{'\\'}) {
			return at + 1, nil
		}
	}
	return 0, nil
}

func replaceLoneReturns(text []byte) {
	for at := bytes.IndexByte(text, '\r'); at >= 0; at = bytes.IndexByte(text, '\r') {
		if at+1 == len(text) || text[at+1] != '\n' {
			text[at] = '\n'
		}
		text = text[at+1:]
	}
}
