package laz

import (
	"errors"
	"fmt"
	"io"
)

// Reader decodes a file's points in order as they arrive, for when the chunks are too
// large to hold, or no table says where they are.
type Reader struct {
	decoder *Decoder
	// table has the chunks that are yet to start.
	table        []Chunk
	done, points int

	chunk   Chunk
	current chunkDecoder
	// began is the position of the chunk in the input.
	began int64
}

// NewReader returns a reader of this many points, from a stream that is where a LAS
// header says that they start. The table may be nil.
func (f *Format) NewReader(from io.Reader, points int, table []Chunk, want Fields) *Reader {
	r := &Reader{decoder: f.NewDecoder(want), table: table, points: points, chunk: Chunk{Number: -1}}
	r.decoder.in.from = from
	return r
}

// Decode fills records with the next points, of which there must be enough.
func (r *Reader) Decode(records []byte) error {
	f := r.decoder.format
	if len(records)%f.recordBytes != 0 || len(records)/f.recordBytes > r.points-r.done {
		panic("laz: the records are not a whole number of the points that are left")
	}
	for len(records) > 0 {
		n, err := r.step(records)
		records, r.done = records[n:], r.done+n/f.recordBytes
		if err == nil && n > 0 && r.leftInChunk() == 0 {
			err = r.finishChunk()
		}
		switch {
		case r.decoder.in.err != nil:
			return r.decoder.in.err
		case err != nil && f.compressor == unchunked:
			return fmt.Errorf("by point %d of %d: %w", r.done, r.points, err)
		case err != nil:
			return fmt.Errorf("%v: %w", r.chunk, err)
		}
	}
	return nil
}

func (r *Reader) leftInChunk() int { return r.chunk.First + r.chunk.Points - r.done }

// step decodes some points of one chunk, and says how many bytes they fill.
func (r *Reader) step(records []byte) (n int, err error) {
	d, f := r.decoder, r.decoder.format
	if left := r.leftInChunk(); left > 0 {
		return r.current.decode(records[:min(len(records)/f.recordBytes, left)*f.recordBytes])
	}
	if r.chunk.Number < 0 && f.compressor != unchunked {
		d.in.take(OffsetBytes)
	}
	left, listed := r.points-r.done, len(r.table) > 0
	if listed {
		r.chunk, r.table = r.table[0], r.table[1:]
	} else {
		r.chunk = Chunk{Number: r.chunk.Number + 1, First: r.done, Points: int(min(int64(left), int64(f.chunkPoints)))}
	}
	if r.began = d.in.position(); r.chunk.Points == 0 {
		d.in.take(r.chunk.Bytes)
		return 0, nil
	}
	var stated int
	if r.current, stated, err = d.start(records); err != nil {
		return 0, err
	}
	if !listed && f.chunkPoints == variable {
		if stated < 1 || stated > left {
			return 0, errors.New("its count of points cannot be known without the chunk table")
		}
		r.chunk.Points = stated
	}
	return f.recordBytes, nil
}

func (r *Reader) finishChunk() error {
	if listed := r.chunk.Bytes > 0; listed && r.decoder.in.position()-r.began != r.chunk.Bytes {
		return errAstray
	}
	return r.current.finish()
}
