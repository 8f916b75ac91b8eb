package recording

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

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

// Tape is the index of a recording. Its methods are goroutine-safe.
type Tape struct {
	// Entries lists the whole frames.
	Entries []Entry
	Ending  Ending

	file   io.ReaderAt
	frames []place
	// snapshots are by the place of their frames among the entries, which snapped lists in order.
	snapshots map[int]place
	snapped   []int
	hashed    map[wire.Hash]place
}

// place is that of a record's payload.
type place struct {
	offset         int64
	stored, length int
	checksum       uint32
}

// Recognizes reports whether a file starts as a recording does.
func Recognizes(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	start := make([]byte, len(magic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == magic
}

// Open reads the heads of the records in a file of this size.
func Open(file io.ReaderAt, size int64) (*Tape, error) {
	header := make([]byte, headerSize)
	if _, err := file.ReadAt(header, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if err != nil || string(header[:len(magic)]) != magic {
		return nil, errors.New("it is not a recording")
	}
	if v := wordAt(header, len(magic)); v < 1 || v > version {
		return nil, fmt.Errorf("it is a recording of version %d, and this release reads up to %d", v, version)
	}
	t := &Tape{Ending: Cut, file: file, snapshots: map[int]place{}, hashed: map[wire.Hash]place{}}
	if err := t.scan(size); err != nil {
		return nil, err
	}
	// A machine that lost power may have a file of full length that ends in anything.
	for last := len(t.frames) - 1; last >= 0 && t.Ending != Whole; last-- {
		if _, err := t.read(t.frames[last]); err == nil {
			break
		}
		t.frames, t.Entries = t.frames[:last], t.Entries[:last]
	}
	if len(t.frames) == 0 || t.Entries[0].Again {
		return nil, errors.New("the recording has no whole frame")
	}
	return t, nil
}

func (t *Tape) scan(size int64) error {
	const longestHead = leadSize + len(wire.Hash{}) + checksumSize
	at := int64(headerSize)
	ahead := bufio.NewReader(io.NewSectionReader(t.file, at, size-at))
	for t.Ending == Cut {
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
			t.Ending = Damaged
			return nil
		}
		p := place{at + int64(end+checksumSize), wordAt(head, 1), wordAt(head, 5), uint32(wordAt(head, 9))}
		next := p.offset + int64(p.stored)
		if next > size {
			return nil
		}
		t.note(k, head[leadSize:end], p)
		if next-at <= int64(ahead.Buffered()) {
			_, _ = ahead.Discard(int(next - at)) // What is buffered cannot fail.
		} else {
			ahead.Reset(io.NewSectionReader(t.file, next, size-next))
		}
		at = next
	}
	return nil
}

func (t *Tape) note(k kind, label []byte, p place) {
	switch k {
	case frameKind:
		if e := entryOf(label); math.Abs(e.Time) < math.MaxInt64/1e9 {
			t.frames, t.Entries = append(t.frames, p), append(t.Entries, e)
		} else {
			t.Ending = Damaged
		}
	case snapshotKind:
		t.snapshots[len(t.frames)-1], t.snapped = p, append(t.snapped, len(t.frames)-1)
	case blobKind, answerKind:
		t.hashed[wire.Hash(label)] = p
	case endKind:
		t.Ending = Whole
	}
}

func (t *Tape) read(p place) ([]byte, error) {
	stored := make([]byte, p.stored)
	if n, err := t.file.ReadAt(stored, p.offset); n < len(stored) {
		return nil, err
	}
	if checksum(stored) != p.checksum {
		return nil, fmt.Errorf("the recording is damaged at byte %d", p.offset)
	}
	return wire.Expand(stored, p.length)
}

// SnapshotBefore returns the last entry before this one that has a snapshot, or -1.
func (t *Tape) SnapshotBefore(entry int) int {
	if before, _ := slices.BinarySearch(t.snapped, entry); before > 0 {
		return t.snapped[before-1]
	}
	return -1
}

// Frame decodes an entry, with the decoder of those before it.
func (t *Tape) Frame(d *wire.Decoder, entry int) (wire.Frame, error) {
	return t.decode(d, t.frames[entry])
}

// Snapshot decodes an entry's snapshot, with a new decoder.
func (t *Tape) Snapshot(d *wire.Decoder, entry int) (wire.Frame, error) {
	return t.decode(d, t.snapshots[entry])
}

func (t *Tape) decode(d *wire.Decoder, p place) (wire.Frame, error) {
	data, err := t.read(p)
	if err != nil {
		return wire.Frame{}, err
	}
	refs, err := wire.Refs(data)
	blobs := make([][]byte, len(refs))
	for i := 0; i < len(refs) && err == nil; i++ {
		blobs[i], err = t.readHashed(refs[i].Hash)
	}
	if err != nil {
		return wire.Frame{}, err
	}
	return d.Decode(data, blobs)
}

func (t *Tape) readHashed(label wire.Hash) ([]byte, error) {
	p, ok := t.hashed[label]
	if !ok {
		return nil, errors.New("the recording does not hold it")
	}
	return t.read(p)
}

// Answer returns what an extension's Serve gave for a request.
func (t *Tape) Answer(extension string, request []byte) ([]byte, error) {
	return t.readHashed(question(extension, request))
}
