// Package recording is the file of a recording. After a header come records, each whole and
// checked by itself, so a file that is cut off anywhere holds all that came before:
//
//	kind       1 byte
//	sizes      4 bytes as stored, in zstd, and 4 expanded
//	checksum   4 bytes, of what is stored
//	label      of a size that the kind sets
//	checksum   4 bytes, of all the above
//	payload
//
// Numbers are little-endian, and checksums are CRC-32C. A frame comes after its blobs, and
// after the answers to its extensions' requests. A snapshot is of the frame before it.
package recording

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/diorama3d/diorama/internal/wire"
)

const (
	// The header is magic, and then a version of four bytes. Each version only adds to
	// what the one before can hold, so one reader serves for all.
	magic      = "DIORAMA RECORDING\n\x00"
	version    = 8
	headerSize = len(magic) + 4

	// leadSize is that of what comes before a record's label.
	leadSize, checksumSize = 13, 4
)

type kind uint8

const (
	// A frame's label is an [Entry], and a snapshot has none.
	frameKind kind = iota + 1
	snapshotKind
	// A blob's label is its hash, and an answer's that of its question.
	blobKind
	answerKind
	// endKind says that the recording was not cut off.
	endKind
)

// labelSize returns -1 for a kind that is not known.
func (k kind) labelSize() int {
	switch k {
	case frameKind:
		return 17
	case blobKind, answerKind:
		return len(wire.Hash{})
	case snapshotKind, endKind:
		return 0
	default:
		return -1
	}
}

// Entry is what is known of a frame without reading it.
type Entry struct {
	// Time is the scene's, in seconds.
	Time          float64
	Width, Height int
	Again         bool
}

func (e Entry) label() []byte {
	label := binary.LittleEndian.AppendUint64(nil, math.Float64bits(e.Time))
	label = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(label, uint32(e.Width)), uint32(e.Height))
	if e.Again {
		return append(label, 1)
	}
	return append(label, 0)
}

func entryOf(label []byte) Entry {
	return Entry{math.Float64frombits(binary.LittleEndian.Uint64(label)), wordAt(label, 8), wordAt(label, 12), label[16] != 0}
}

func wordAt(data []byte, offset int) int { return int(binary.LittleEndian.Uint32(data[offset:])) }

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func appendRecord(to []byte, k kind, label, payload []byte) []byte {
	start := len(to)
	to = append(append(append(to, make([]byte, leadSize)...), label...), make([]byte, checksumSize)...)
	end := len(to)
	to = wire.Compress(to, payload)
	head := to[start:end]
	head[0] = byte(k)
	binary.LittleEndian.PutUint32(head[1:], uint32(len(to)-end))
	binary.LittleEndian.PutUint32(head[5:], uint32(len(payload)))
	binary.LittleEndian.PutUint32(head[9:], checksum(to[end:]))
	binary.LittleEndian.PutUint32(head[len(head)-checksumSize:], checksum(head[:len(head)-checksumSize]))
	return to
}

// question names a request that an extension's system made.
func question(extension string, request []byte) wire.Hash {
	return sha256.Sum256(append(wire.Append(nil, &extension), request...))
}
