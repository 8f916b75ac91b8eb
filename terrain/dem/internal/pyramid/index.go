package pyramid

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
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
