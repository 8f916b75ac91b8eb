package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"
)

// writer appends to the body of one message.
type writer struct {
	data []byte
	// makesBlobs is true within assets, whose large slices become blobs.
	makesBlobs bool
	blobs      []Blob
	// places are those of the blobs, by hash.
	places map[Hash]int
	// known were hashed earlier, and hashed by this writer. Both may be nil.
	known, hashed map[span]Ref
}

// span identifies immutable memory, and keeps it alive.
type span struct {
	start *byte
	size  int
}

func (w *writer) uint(v uint64) { w.data = binary.AppendUvarint(w.data, v) }

// blob returns the place of data among the message's blobs.
func (w *writer) blob(data []byte) int {
	key := span{unsafe.SliceData(data), len(data)}
	ref, ok := w.known[key]
	if !ok {
		ref = NewBlob(data).Ref
	}
	if w.hashed != nil {
		w.hashed[key] = ref
	}
	place, ok := w.places[ref.Hash]
	if !ok {
		if w.places == nil {
			w.places = map[Hash]int{}
		}
		place, w.places[ref.Hash], w.blobs = len(w.blobs), len(w.blobs), append(w.blobs, Blob{ref, data})
	}
	return place
}

// reader takes a message apart. After its first error it reads only zeros.
type reader struct {
	data  []byte
	blobs [][]byte
	err   error
}

var errShort = errors.New("it ends too soon")

func (r *reader) fail(err error) {
	if r.data = nil; r.err == nil {
		r.err = err
	}
}

func (r *reader) failf(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

func (r *reader) uint() uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.fail(errShort)
		return 0
	}
	r.data = r.data[n:]
	return v
}

// count reads a number of items, each of which takes at least a byte.
func (r *reader) count() int {
	n := r.uint()
	if n > uint64(len(r.data)) {
		r.fail(errShort)
		return 0
	}
	return int(n)
}

// bytes returns nil if there are fewer than n bytes.
func (r *reader) bytes(n int) (part []byte) {
	if n > len(r.data) {
		r.fail(errShort)
		return nil
	}
	part, r.data = r.data[:n:n], r.data[n:]
	return part
}

// mask reads which of n parts follow.
func (r *reader) mask(n int) uint64 {
	mask := r.uint()
	if mask>>n != 0 {
		r.fail(errUnknown)
		return 0
	}
	return mask
}

var errUnknown = errors.New("it has a part that this release does not know")

func zigzag(v int64) uint64 { return uint64(v<<1 ^ v>>63) }

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

// window is how far back compression looks, and so the memory that expanding takes.
const window = 4 << 20

// Both constructors fail only on options that are not valid.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window), zstd.WithEncoderCRC(false),
			zstd.WithSingleSegment(false), zstd.WithEncoderConcurrency(2))
		return e
	})
	expanders = sync.Pool{New: func() any {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window), zstd.WithDecodeBuffersBelow(0))
		return d
	}}
)

// Compress appends data to a slice, as zstd. Any goroutine may call it.
func Compress(to, data []byte) []byte { return compressor().EncodeAll(data, to) }

// Expand undoes Compress, for data that should have this size. It takes memory only as it
// fills it, so a false size costs nothing.
func Expand(compressed []byte, size int) ([]byte, error) {
	d := expanders.Get().(*zstd.Decoder)
	defer expanders.Put(d)
	defer d.Reset(nil) //nolint:errcheck // it only lets go of the input
	out := bytes.NewBuffer(make([]byte, 0, min(size, 16*len(compressed))+bytes.MinRead))
	err := d.Reset(bytes.NewReader(compressed))
	if err == nil {
		_, err = out.ReadFrom(io.LimitReader(d, int64(size)+1))
	}
	if err == nil && out.Len() != size {
		err = fmt.Errorf("it does not hold %d bytes", size)
	}
	if err != nil {
		return nil, fmt.Errorf("compressed data are not valid: %w", err)
	}
	return out.Bytes(), nil
}
