package laz

import (
	"errors"
	"fmt"
	"io"
)

var (
	errShort   = errors.New("is truncated or damaged: its bytes end before its points do")
	errAstray  = errors.New("is damaged: its points do not end where its bytes do")
	errDamaged = errors.New("is damaged")
)

// check says whether all that has been decoded could have been written.
func (c *coder) check() error {
	switch {
	case c.overrun():
		return errShort
	case c.damaged:
		return errDamaged
	}
	return nil
}

// ending is the last that an encoder writes, and the last that the coder takes in.
const ending = "\x00\x00"

// checkEnd stands in for a checksum, which the format lacks. A wrong byte leads the
// coder astray for good, so that it does not stop where the encoder did.
func (c *coder) checkEnd() error {
	if err := c.check(); err != nil {
		return err
	}
	if string(c.data[c.at-len(ending):c.at]) != ending {
		return errAstray
	}
	return nil
}

// chunkDecoder gives the points of a chunk after its first.
type chunkDecoder interface {
	// decode fills records, and says how many of their bytes it reached.
	decode(records []byte) (int, error)
	finish() error
}

// Decoder decodes chunks, and keeps its memory from one to the next. It is for one goroutine at a time.
type Decoder struct {
	format *Format
	want   Fields

	in                  coder
	models              modelPool
	first               []byte
	layers, blankLayers []layer
}

// NewDecoder returns a decoder whose records are right in the wanted fields. The others hold anything.
func (f *Format) NewDecoder(want Fields) *Decoder {
	d := &Decoder{format: f, want: want}
	if f.compressor == layered {
		d.blankLayers = f.layers()
	}
	return d
}

// start begins a chunk, and writes its first record. The count is 0 unless the chunk states one.
func (d *Decoder) start(record []byte) (_ chunkDecoder, count int, err error) {
	first, ok := d.in.take(int64(d.format.recordBytes))
	if !ok {
		return nil, 0, errShort
	}
	d.first = append(d.first[:0], first...)
	copy(record, first)
	d.models.reclaim()
	if d.format.compressor == layered {
		return d.startLayered()
	}
	return d.startPointwise(), 0, nil
}

// Decode fills records, which have room for just a chunk's points, from all of its bytes.
// An error reads on from the chunk's name.
func (d *Decoder) Decode(records, chunk []byte) error {
	if len(records) == 0 {
		return nil
	}
	d.in.input = input{data: chunk}
	points, _, err := d.start(records)
	if err != nil {
		return err
	}
	if _, err := points.decode(records[d.format.recordBytes:]); err != nil {
		return err
	}
	if d.in.at < len(chunk) {
		return errAstray
	}
	return points.finish()
}

// Reader decodes a file's points in order as they arrive, for when the chunks are too
// large to hold, or no table says where they are.
type Reader struct {
	decoder *Decoder
	table   []Chunk
	points  int

	chunk   Chunk
	began   int64
	current chunkDecoder
	done    int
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
	size := r.decoder.format.recordBytes
	for len(records) > 0 {
		n, err := r.step(records)
		records, r.done = records[n:], r.done+n/size
		if err == nil && r.done == r.chunk.First+r.chunk.Points {
			err = r.finish()
		}
		switch {
		case r.decoder.in.err != nil:
			return r.decoder.in.err
		case err != nil && r.decoder.format.compressor == unchunked:
			return fmt.Errorf("by point %d of %d, it %w", r.done, r.points, err)
		case err != nil:
			return fmt.Errorf("%v %w", r.chunk, err)
		}
	}
	return nil
}

// step decodes some points of one chunk, and says how many bytes they fill.
func (r *Reader) step(records []byte) (n int, err error) {
	d, f := r.decoder, r.decoder.format
	if left := r.chunk.First + r.chunk.Points - r.done; left > 0 {
		return r.current.decode(records[:min(len(records)/f.recordBytes, left)*f.recordBytes])
	}
	if r.chunk.Number < 0 && f.compressor != unchunked {
		d.in.take(OffsetBytes)
	}
	if r.began = d.in.position(); len(r.table) > 0 {
		if r.chunk, r.table = r.table[0], r.table[1:]; r.chunk.Points == 0 {
			d.in.take(r.chunk.Bytes)
			return 0, nil
		}
		r.current, _, err = d.start(records)
		return f.recordBytes, err
	}
	left := r.points - r.done
	r.chunk = Chunk{Number: r.chunk.Number + 1, First: r.done, Points: left}
	if f.compressor != unchunked {
		r.chunk.Points = int(min(int64(left), int64(f.chunkPoints)))
	}
	var stated int
	if r.current, stated, err = d.start(records); err != nil || f.compressor == unchunked || f.chunkPoints != variable {
		return f.recordBytes, err
	}
	if stated < 1 || stated > left {
		return 0, errors.New("has no size that can be known without the chunk table")
	}
	r.chunk.Points = stated
	return f.recordBytes, nil
}

func (r *Reader) finish() error {
	switch used := r.decoder.in.position() - r.began; {
	case r.chunk.Points == 0:
		return nil
	case r.chunk.Bytes == 0:
	case used < r.chunk.Bytes:
		return errAstray
	case used > r.chunk.Bytes:
		return errShort
	}
	return r.current.finish()
}
