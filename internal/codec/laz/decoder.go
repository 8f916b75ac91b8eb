package laz

import "errors"

var (
	errShort   = errors.New("truncated or damaged: its bytes end before its points do")
	errAstray  = errors.New("damaged: its points do not end where its bytes do")
	errDamaged = errors.New("damaged: it holds what no encoder writes")
)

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

	in     coder
	models modelPool
	first  []byte
	layers []layer
}

// NewDecoder returns a decoder whose records are right in the wanted fields. The others hold anything.
func (f *Format) NewDecoder(want Fields) *Decoder {
	return &Decoder{format: f, want: want}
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
func (d *Decoder) Decode(records, chunk []byte) error {
	if len(records)%d.format.recordBytes != 0 {
		panic("laz: the records are not a whole number of points")
	} else if len(records) == 0 {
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
