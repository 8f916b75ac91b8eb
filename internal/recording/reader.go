package recording

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/internal/wire"
)

// Ending is how a recording ends.
type Ending uint8

// The endings.
const (
	Whole Ending = iota
	// Cut is part of the way through, as after a kill.
	Cut
	// Damaged is at a record that is not one, with more after it.
	Damaged
)

// Reader reads the frames of a recording, in any order. Its methods are goroutine-safe.
type Reader struct {
	// Entries lists the whole frames.
	Entries []Entry
	Ending  Ending

	file   io.ReaderAt
	frames []place
	// snapshots are by the index of their frame in Entries, and snapshotAt lists those in order.
	snapshots  map[int]place
	snapshotAt []int
	hashed     map[wire.Hash]place
}

// place is that of a record's payload.
type place struct {
	offset         int64
	stored, length int
	checksum       uint32
}

// Recognizes reports whether a file starts as a recording does.
func Recognizes(path string) bool {
	start, err := infile.Head(path, int64(len(magic)))
	return err == nil && string(start) == magic
}

// Open reads the heads of the records in a file of this size.
func Open(file io.ReaderAt, size int64) (*Reader, error) {
	header := make([]byte, headerSize)
	if _, err := file.ReadAt(header, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if err != nil || string(header[:len(magic)]) != magic {
		return nil, errors.New("it is not a recording")
	}
	if v := wordAt(header, len(magic)); v < 1 || v > version {
		return nil, fmt.Errorf("it is a recording of version %d, and this release reads up to %d", v, version)
	}
	r := &Reader{Ending: Cut, file: file, snapshots: map[int]place{}, hashed: map[wire.Hash]place{}}
	if err := r.scan(size); err != nil {
		return nil, err
	}
	// A machine that lost power may have a file of full length that ends in anything.
	for last := len(r.frames) - 1; last >= 0 && r.Ending != Whole; last-- {
		if _, err := r.read(r.frames[last]); err == nil {
			break
		}
		r.frames, r.Entries = r.frames[:last], r.Entries[:last]
	}
	if !slices.ContainsFunc(r.Entries, func(e Entry) bool { return !e.Again }) {
		return nil, errors.New("the recording has no whole frame")
	}
	return r, nil
}

func (r *Reader) scan(size int64) error {
	const longestHead = leadSize + len(wire.Hash{}) + checksumSize
	at := int64(headerSize)
	ahead := bufio.NewReader(io.NewSectionReader(r.file, at, size-at))
	for r.Ending == Cut {
		head, err := ahead.Peek(longestHead)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(head) == 0 || len(head) < leadSize+kind(head[0]).labelSize()+checksumSize {
			return nil
		}
		k := kind(head[0])
		end := leadSize + k.labelSize()
		if k.labelSize() < 0 || uint32(wordAt(head, end)) != checksum(head[:end]) || wordAt(head, 5) > wire.MaxBytes {
			r.Ending = Damaged
			return nil
		}
		p := place{at + int64(end+checksumSize), wordAt(head, 1), wordAt(head, 5), uint32(wordAt(head, 9))}
		next := p.offset + int64(p.stored)
		if next > size {
			return nil
		}
		r.note(k, head[leadSize:end], p)
		if next-at <= int64(ahead.Buffered()) {
			_, _ = ahead.Discard(int(next - at)) // What is buffered cannot fail.
		} else {
			ahead.Reset(io.NewSectionReader(r.file, next, size-next))
		}
		at = next
	}
	return nil
}

func (r *Reader) note(k kind, label []byte, p place) {
	switch k {
	case frameKind:
		if e := entryOf(label); math.Abs(e.Time) < math.MaxInt64/1e9 {
			r.frames, r.Entries = append(r.frames, p), append(r.Entries, e)
		} else {
			r.Ending = Damaged
		}
	case snapshotKind:
		r.snapshots[len(r.frames)-1], r.snapshotAt = p, append(r.snapshotAt, len(r.frames)-1)
	case blobKind, answerKind:
		r.hashed[wire.Hash(label)] = p
	case endKind:
		r.Ending = Whole
	}
}

func (r *Reader) read(p place) ([]byte, error) {
	stored := make([]byte, p.stored)
	if n, err := r.file.ReadAt(stored, p.offset); n < len(stored) {
		return nil, err
	}
	if checksum(stored) != p.checksum {
		return nil, fmt.Errorf("the recording is damaged at byte %d", p.offset)
	}
	return wire.Expand(stored, p.length)
}

// SnapshotBefore returns the last entry before this one that has a snapshot, or -1.
func (r *Reader) SnapshotBefore(entry int) int {
	if before, _ := slices.BinarySearch(r.snapshotAt, entry); before > 0 {
		return r.snapshotAt[before-1]
	}
	return -1
}

// Frame decodes an entry, with the decoder of those before it.
func (r *Reader) Frame(d *wire.Decoder, entry int) (wire.Frame, error) {
	return r.decode(d, r.frames[entry])
}

// Snapshot decodes an entry's snapshot, with a new decoder.
func (r *Reader) Snapshot(d *wire.Decoder, entry int) (wire.Frame, error) {
	return r.decode(d, r.snapshots[entry])
}

func (r *Reader) decode(d *wire.Decoder, p place) (wire.Frame, error) {
	data, err := r.read(p)
	if err != nil {
		return wire.Frame{}, err
	}
	return d.Decode(data, func(refs []wire.Ref) (blobs [][]byte, err error) {
		blobs = make([][]byte, len(refs))
		for i := 0; i < len(refs) && err == nil; i++ {
			blobs[i], err = r.readHashed(refs[i].Hash)
		}
		return blobs, err
	})
}

func (r *Reader) readHashed(label wire.Hash) ([]byte, error) {
	p, ok := r.hashed[label]
	if !ok {
		return nil, errors.New("the recording does not hold it")
	}
	return r.read(p)
}

// Answer returns what an extension's Serve gave for a request.
func (r *Reader) Answer(extension string, request []byte) ([]byte, error) {
	return r.readHashed(question(extension, request))
}
