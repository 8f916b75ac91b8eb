package pyramid

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// indexHead begins an index and names the format's version. A gob of the index
// follows, and then the checksum of both, so renaming a field changes the format.
const (
	indexHead  = indexMagic + "1\n"
	indexMagic = "diorama pyramid "
)

// index says what the file of tiles holds.
type index struct {
	// Stamp tells one state of the source from another.
	Stamp    string
	Complete bool
	// Length is the number of the file's bytes that are known to be on the disk.
	Length  int64
	Entries map[key]entry
	Facts   facts
}

type entry struct {
	Offset    int64
	Size, Sum uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

func (x *index) encode() ([]byte, error) {
	data := bytes.NewBufferString(indexHead)
	err := gob.NewEncoder(data).Encode(x)
	return binary.LittleEndian.AppendUint32(data.Bytes(), checksum(data.Bytes())), err
}

// decodeIndex reports false for data that are damaged or of another version.
func decodeIndex(data []byte) (x index, ok bool) {
	end := len(data) - 4
	if end < len(indexHead) || !bytes.HasPrefix(data, []byte(indexHead)) || checksum(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return x, false
	}
	ok = gob.NewDecoder(bytes.NewReader(data[len(indexHead):end])).Decode(&x) == nil
	return x, ok
}

// A packed tile has three little-endian words: its number of pixels, the first pixel,
// and the bits in which any pixel differs from that. The run from the lowest to the
// highest of those bits follows for each pixel, in whole bytes. So whole metres take
// one or two bytes and a flat sea none, at nearly the speed of a copy.
const (
	packedHeadBytes = 12
	// maxPackedBytes leaves room to move the last pixel as a word.
	maxPackedBytes = packedHeadBytes + 4*tileSide*tileSide + 4
)

func varyingRun(varying uint32) (shift, size int) {
	shift = bits.TrailingZeros32(varying) % 32
	return shift, (bits.Len32(varying>>shift) + 7) / 8
}

// pack takes room for maxPackedBytes.
func pack(pixels []raster.Pixel, packed []byte) []byte {
	// Pixels go two at a time, and an odd last one by itself.
	first, last, pairs := pixels[0], pixels[len(pixels)-1], arrays.Cast[uint64](pixels)
	firsts, differences := uint64(first)<<32|uint64(first), uint64(last^first)
	for _, pair := range pairs {
		differences |= pair ^ firsts
	}
	varying := uint32(differences>>32 | differences)
	for i, word := range [...]uint32{uint32(len(pixels)), uint32(first), varying} {
		binary.LittleEndian.PutUint32(packed[4*i:], word)
	}
	shift, size := varyingRun(varying)
	at, low, high := packedHeadBytes, uint(shift)&63, uint(8*size)&63
	for _, pair := range pairs {
		pair = (pair ^ firsts) >> low
		binary.LittleEndian.PutUint64(packed[at:at+8], pair&math.MaxUint32|pair>>32<<high)
		at += 2 * size
	}
	binary.LittleEndian.PutUint32(packed[packedHeadBytes+(len(pixels)-1)*size:], uint32(last^first)>>shift)
	return packed[:packedHeadBytes+len(pixels)*size]
}

// unpack returns the tile that is packed in the scratch's first bytes, or nil if they are no tile.
func unpack(room *scratch, length int) []raster.Pixel {
	packed := room.packed[:]
	count, first, varying := binary.LittleEndian.Uint32(packed), binary.LittleEndian.Uint32(packed[4:]), binary.LittleEndian.Uint32(packed[8:])
	shift, size := varyingRun(varying)
	if count > tileSide*tileSide || length != packedHeadBytes+int(count)*size {
		return nil
	}
	pixels := room.pixels[:count]
	for i := range pixels {
		pixels[i] = raster.Pixel(binary.LittleEndian.Uint32(packed[packedHeadBytes+i*size:])<<shift&varying ^ first)
	}
	return pixels
}
