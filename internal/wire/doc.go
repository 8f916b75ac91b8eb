// Package wire is the binary form of batches, which recordings store and walls send.
//
// An [Encoder] and a [Decoder] each remember the scene so far, so a frame holds only
// the fields that differ from it. Large assets are named by hash and travel apart, as
// blobs. Numbers are little-endian, and kept to the bit.
//
// Recordings last for good, so the form may only grow: a struct takes new fields at
// its end, and a frame new sections. A test of [Schema] enforces that.
package wire

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/diorama3d/diorama/arbiter"
)

// Limits of what is encoded and decoded.
const (
	// MaxBytes is the size of the largest frame, snapshot or blob.
	MaxBytes = 1<<31 - 1

	maxEntities   = 1 << 26
	maxID         = 1 << 22
	maxExtensions = 256
	maxSide       = arbiter.MaxSide
	// minBlob is the size in bytes from which part of an asset travels apart.
	minBlob = 16 << 10
)

// Frame is a batch, and how it was drawn.
type Frame struct {
	*arbiter.Batch
	// Width and Height are the picture's, and zero while it cannot be seen.
	Width, Height int
	// Again says that the last frame showed the same moment, and ran its compute steps.
	Again bool
}

// Hash is the SHA-256 of a blob.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Ref names a blob.
type Ref struct {
	Hash Hash
	Size int
}

// Blob is a large, immutable part of an asset.
type Blob struct {
	Ref
	Data []byte
}

// NewBlob hashes data, which must not change afterwards.
func NewBlob(data []byte) Blob { return Blob{Ref{sha256.Sum256(data), len(data)}, data} }

// Encoded is a frame or a snapshot, and the blobs that it names.
type Encoded struct {
	Data  []byte
	Blobs []Blob
}
