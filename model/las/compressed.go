package las

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/laz"
	"github.com/diorama3d/diorama/model/internal/cloud"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
)

const (
	// drawn are the fields that decide where a point is drawn, whether, and in what colour.
	drawn = laz.Z | laz.Class | laz.Flags | laz.Intensity | laz.RGB

	// batchBytes is how much of the records is worth a goroutine.
	batchBytes = 512 << 10
	// maxChunkBytes bounds the records of a chunk that is decoded whole.
	maxChunkBytes = 64 << 20

	// Points may take freeBytes, and bytesPerInput more for each byte read. A real scan
	// needs about 10, and a flat and even grid about 3,000.
	freeBytes, bytesPerInput = 64 << 20, 8 << 10
)

// decompressor gives the records of a LAZ file, a run at a time.
type decompressor struct {
	*reader
	header *header
	format *laz.Format
	budget *source.Budget
	// yield takes each run, which lasts until it returns.
	yield func(records []byte) error
}

// compressedPoints makes the tiles that the same points would in a LAS file.
func (r *reader) compressedPoints(s *source.Source, h *header, description []byte) ([]*cloud.Tile, error) {
	if description == nil {
		return nil, errors.New("the header says that its points are compressed (LAZ), but no LASzip record says how")
	}
	format, err := laz.Parse(description, int(h.Format), int(h.RecordBytes))
	if err != nil {
		return nil, err
	}
	d := &decompressor{reader: r, header: h, format: format, budget: s.Budget("decompressed points", freeBytes, bytesPerInput)}
	var table []laz.Chunk
	err = s.Inspect(s.Name, func(file *io.SectionReader) (err error) {
		table, err = format.Table(file, r.at, h.count)
		return err
	})
	if errors.Is(err, laz.ErrCut) { // Only decoding can tell in which chunk.
		d.yield = func([]byte) error { return nil }
		if place := d.inOrder(nil, 0); place != nil {
			return nil, fmt.Errorf("%w; %w", err, place)
		}
	}
	if err != nil {
		return nil, err
	}
	records := pull(func(yield func([]byte) error) error {
		d.yield = yield
		if table == nil || slices.ContainsFunc(table, func(c laz.Chunk) bool { return d.header.bytesOf(c.Points) > maxChunkBytes }) {
			return d.inOrder(table, drawn)
		}
		return d.inParallel(table)
	})
	defer records.stop()
	return h.tiles(records)
}

// spend counts points by their records or by what they take in a model, whichever is more.
func (d *decompressor) spend(points int) error {
	return d.budget.Spend(int64(points), max(int64(d.header.RecordBytes), cloud.PointBytes))
}

// inOrder decodes on one goroutine, and needs no table.
func (d *decompressor) inOrder(table []laz.Chunk, want laz.Fields) error {
	h, end := d.header, d.file.Size
	if h.Extended > 0 && h.ExtendedAt < uint64(end) {
		end = int64(h.ExtendedAt)
	}
	points := d.format.NewReader(d.section(end-d.at), h.count, table, want)
	var records []byte
	for left := h.count; left > 0; {
		count := min(left, batchBytes/int(h.RecordBytes))
		left -= count
		if err := d.spend(count); err != nil {
			return err
		}
		records = arrays.Resized(records, int(d.header.bytesOf(count)))
		if err := points.Decode(records); err != nil {
			return err
		}
		if err := d.yield(records); err != nil {
			return err
		}
	}
	return nil
}

// batch returns the first chunks of some, which one goroutine decodes, with their points and bytes.
func (d *decompressor) batch(chunks []laz.Chunk) (_ []laz.Chunk, points int, bytes int64) {
	for i, c := range chunks {
		if points, bytes = points+c.Points, bytes+c.Bytes; d.header.bytesOf(points) >= batchBytes {
			return chunks[:i+1], points, bytes
		}
	}
	return chunks, points, bytes
}

func (d *decompressor) inParallel(table []laz.Chunk) error {
	if err := d.skipTo("the first chunk", uint64(d.at+laz.OffsetBytes)); err != nil {
		return err
	}
	type worker struct {
		decoder *laz.Decoder
		records []byte
	}
	started := 0
	next := func(b *stream.Block) error {
		chunks, points, bytes := d.batch(table[started:])
		if len(chunks) == 0 {
			return io.EOF
		}
		b.First, b.Data, started = started, arrays.Resized(b.Data, int(bytes)), started+len(chunks)
		if _, err := io.ReadFull(d.section(bytes), b.Data); err != nil {
			return fmt.Errorf("%v: %w", chunks[0], err)
		}
		if d.header.bytesOf(points) > blockBytes { // Its records are held whole, beside the points that they become.
			return d.spend(2 * points)
		}
		return d.spend(points)
	}
	decode := func(b *stream.Block, w *worker) error {
		if w.decoder == nil {
			w.decoder = d.format.NewDecoder(drawn)
		}
		chunks, points, _ := d.batch(table[b.First:])
		w.records = arrays.Resized(w.records, int(d.header.bytesOf(points)))
		data, records := b.Data, w.records
		for _, c := range chunks {
			size := d.header.bytesOf(c.Points)
			if err := w.decoder.Decode(records[:size], data[:c.Bytes]); err != nil {
				return fmt.Errorf("%v: %w", c, err)
			}
			data, records = data[c.Bytes:], records[size:]
		}
		return nil
	}
	return stream.Run(next, decode, func(_ *stream.Block, w *worker) error { return d.yield(w.records) })
}
