package recording

import (
	"bytes"
	"encoding/binary"
	"os"
	"testing"

	"github.com/diorama3d/diorama/internal/wire"
)

func TestTheFixtureHasEveryKindOfRecord(t *testing.T) {
	data, err := os.ReadFile("../../replay/testdata/version1.rec")
	if err != nil {
		t.Fatal(err)
	}
	reader, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil || reader.Ending != Whole || reader.SnapshotBefore(304) != 300 || reader.SnapshotBefore(300) != -1 || len(reader.hashed) < 3 {
		t.Fatalf("%v: want a whole file, with a snapshot of its 301st frame, and blobs", err)
	}
	data[reader.frames[0].offset+9]++
	if _, err := reader.Frame(wire.NewDecoder(), 0); err == nil {
		t.Error("a frame with a changed byte was read")
	}
}

// FuzzOpen has a file with a record of any kind, whose checksums hold, and then any bytes.
func FuzzOpen(f *testing.F) {
	empty := append([]byte{0}, wire.Append(nil, &struct{}{})...)
	start := appendRecord(binary.LittleEndian.AppendUint32([]byte(magic), version), frameKind, Entry{}.label(), empty)
	f.Add(uint8(frameKind), Entry{Width: 3}.label(), empty, appendRecord(nil, endKind, nil, nil))
	f.Add(uint8(snapshotKind), []byte{}, empty, start)
	f.Fuzz(func(t *testing.T, k uint8, label, payload, rest []byte) {
		data := append(appendRecord(bytes.Clone(start), kind(k), label, payload), rest...)
		reader, err := Open(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatalf("its first frame is whole, but: %v", err)
		}
		d := wire.NewDecoder()
		for i := 0; i < len(reader.Entries) && err == nil; i++ {
			if _, err = reader.Frame(d, i); reader.SnapshotBefore(i+1) == i {
				_, _ = reader.Snapshot(wire.NewDecoder(), i)
			}
		}
	})
}
