package packed

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestChannelsOfEveryWidthAndPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		l, bytesOnly := Layout{Bytes: 1 + random.IntN(8)}, random.IntN(2) == 0
		var fulls, shifts [4]uint64
		for i := range l.Masks {
			width := random.IntN(min(maxChannelBits, 8*l.Bytes) + 1)
			if bytesOnly {
				width = min(width, 1) * 8
			}
			fulls[i], shifts[i] = 1<<width-1, random.Uint64N(uint64(8*l.Bytes-width+1))
			l.Masks[i] = fulls[i] << shifts[i]
		}
		var data, want []byte
		for range 20 {
			word, pixel := random.Uint64(), [4]byte{3: 255}
			for i, full := range fulls {
				if full != 0 {
					pixel[i] = byte(word >> shifts[i] & full * 255 / full)
				}
			}
			data, want = append(data, binary.LittleEndian.AppendUint64(nil, word)[:l.Bytes]...), append(want, pixel[:]...)
		}
		got := make([]byte, len(want))
		l.Unpacker().Unpack(got, data)
		if err := l.Check(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%x: got %v and the error %v, want %v", l, got, err, want)
		}
	}
}

func TestBadLayouts(t *testing.T) {
	for _, l := range []Layout{{}, {Bytes: 9}, {1, [4]uint64{0b101}}, {1, [4]uint64{3: 0x100}}, {4, [4]uint64{0x1ffff}}, {8, [4]uint64{1<<64 - 1}}} {
		if l.Check() == nil {
			t.Errorf("%x passes", l)
		}
	}
}
