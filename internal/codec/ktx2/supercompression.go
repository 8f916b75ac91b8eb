package ktx2

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// scheme is how the levels are compressed, on top of their format.
type scheme uint32

const (
	uncompressed scheme = iota
	basisLZ
	zstandard
	deflate
)

func (s scheme) check(etc1s bool) error {
	switch {
	case s > deflate:
		return fmt.Errorf("its supercompression is scheme %d, and only BasisLZ, Zstandard and zlib are read", s)
	case etc1s != (s == basisLZ):
		return errors.New("damaged: it has one of ETC1S and BasisLZ without the other")
	}
	return nil
}

// bestRatio returns the most bytes that one can stand for.
func (s scheme) bestRatio() uint64 {
	switch s {
	case zstandard:
		return 1 << 15 // a run of 128 KiB in four bytes
	case deflate:
		return 1032 // a match of 258 bytes in two bits
	}
	return 1
}

// freeWindow is the history that a Zstandard stream may ask for however short it is, since
// an encoder that is fed in pieces cannot know. maxWindow is what the highest level uses.
const freeWindow, maxWindow = 32 << 20, 128 << 20

var zstdReaders = sync.Pool{New: func() any {
	r, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)) // which fails only for bad options
	return r
}}

// expand returns a reader for a level that should have this size, and what to call when it is done with.
func (s scheme) expand(data []byte, size int) (r io.Reader, done func(), err error) {
	r, done = bytes.NewReader(data), func() {}
	switch s {
	case deflate:
		r, err = zlib.NewReader(r)
	case zstandard:
		z := zstdReaders.Get().(*zstd.Decoder)
		err = z.ResetWithOptions(r, zstd.WithDecoderMaxWindow(uint64(min(max(2*size, freeWindow), maxWindow))))
		r, done = z, func() {
			_ = z.Reset(nil) // to let go of the data
			zstdReaders.Put(z)
		}
	}
	return r, done, streamError(err)
}

// expectEnd also has the stream verify its checksum, which comes last.
func expectEnd(r io.Reader) error {
	switch n, err := io.ReadFull(r, make([]byte, 1)); {
	case n > 0:
		return errors.New("damaged: the compressed stream goes on after the last texel")
	case !errors.Is(err, io.EOF):
		return streamError(err)
	}
	return nil
}

func streamError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("truncated: the compressed stream ends too soon")
	}
	return fmt.Errorf("the compressed stream is damaged: %w", err)
}
