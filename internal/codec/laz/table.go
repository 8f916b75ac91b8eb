package laz

import (
	"errors"
	"fmt"
	"io"
)

// OffsetBytes is the size of the chunk table's offset, which comes before the first chunk.
const OffsetBytes = 8

// Chunk is an entry of the chunk table. The chunks follow each other with no gaps, and some may have no points.
type Chunk struct {
	// Number is its place in the table, and First that of its first point in the file.
	Number, First int
	Points        int
	Bytes         int64
}

func (c Chunk) String() string {
	return fmt.Sprintf("chunk %d (points %d to %d)", c.Number, c.First, c.First+c.Points-1)
}

// ErrCut is in the error for a file that ends before its chunks do. A [Reader] can say in which.
var ErrCut = errors.New("is truncated")

// Table returns the chunks that hold this many points, which a LAS header says
// start at a byte of a file. It returns none if the file has no table.
func (f *Format) Table(file *io.SectionReader, start int64, points int) ([]Chunk, error) {
	if f.compressor == unchunked || points == 0 {
		return nil, nil
	}
	at, err := readOffset(file, start)
	switch {
	case err != nil:
		return nil, err
	case at == 0 || at == start || at == file.Size(): // The writer never came to it.
		return nil, nil
	case at > file.Size():
		return nil, fmt.Errorf("%w: it ends at byte %d, before the chunk table at byte %d", ErrCut, file.Size(), at)
	case at != -1:
		return f.tableAt(file, start+OffsetBytes, at, points)
	}
	// A writer that cannot seek puts the offset last. If other bytes are there, the chunks may still be whole.
	if at, err = readOffset(file, file.Size()-OffsetBytes); err != nil {
		return nil, err
	}
	table, _ := f.tableAt(file, start+OffsetBytes, at, points)
	return table, nil
}

func readOffset(file *io.SectionReader, at int64) (int64, error) {
	var data [OffsetBytes]byte
	if at+OffsetBytes > file.Size() {
		return 0, fmt.Errorf("%w: it ends at byte %d, before the first chunk", ErrCut, file.Size())
	}
	_, err := io.ReadFull(io.NewSectionReader(file, at, OffsetBytes), data[:])
	return int64(le.Uint64(data[:])), err
}

// tableAt reads the table at a byte, for chunks that begin at another.
func (f *Format) tableAt(file *io.SectionReader, begin, at int64, points int) ([]Chunk, error) {
	if at < begin || at > file.Size() {
		return nil, fmt.Errorf("the chunk table cannot be at byte %d, since the chunks start at byte %d", at, begin)
	}
	c := &coder{input: input{from: io.NewSectionReader(file, at, file.Size()-at)}}
	table, err := f.decodeTable(c, at-begin, points)
	switch {
	case c.err != nil:
		return nil, c.err
	case c.overrun():
		return nil, fmt.Errorf("the chunk table at byte %d is truncated or damaged: it runs past the end of the file", at)
	case err != nil:
		return nil, fmt.Errorf("the chunk table at byte %d %w", at, err)
	}
	return table, nil
}

// decodeTable takes the room in bytes that the chunks have.
func (f *Format) decodeTable(c *coder, room int64, points int) (table []Chunk, err error) {
	head, ok := c.take(8)
	if !ok {
		return nil, errors.New("is truncated")
	}
	version, count := le.Uint32(head), le.Uint32(head[4:])
	if version != 0 {
		return nil, fmt.Errorf("has version %d, and only 0 is read", version)
	}
	if int64(count) > room/int64(f.recordBytes)+1 {
		return nil, fmt.Errorf("is damaged: %d chunks cannot fit in %d bytes", count, room)
	}
	c.start(new(modelPool))
	var sizes residuals
	var bytes uint32
	chunkPoints, done := f.chunkPoints%variable, 0
	for number := range int(count) {
		if f.chunkPoints == variable {
			chunkPoints = correct(c, &sizes, chunkPoints, 0)
		} else {
			chunkPoints = uint32(min(int64(chunkPoints), int64(points-done)))
		}
		bytes = correct(c, &sizes, bytes, 1)
		room -= int64(bytes)
		if room < 0 || int64(chunkPoints) > int64(points-done) || chunkPoints > 0 && int64(bytes) < int64(f.recordBytes) || c.check() != nil {
			return nil, fmt.Errorf("is damaged: chunk %d cannot have %d bytes and %d points", number, bytes, chunkPoints)
		}
		table = append(table, Chunk{number, done, int(chunkPoints), int64(bytes)})
		done += int(chunkPoints)
	}
	if done < points {
		return nil, fmt.Errorf("lists %d points, and the header says %d", done, points)
	}
	return table, nil
}
