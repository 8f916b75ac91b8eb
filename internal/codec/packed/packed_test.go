package packed

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestChannelsOfEveryWidthAndPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		l := Layout{Bytes: 1 + random.IntN(8)}
		var fulls, shifts [4]uint64
		for i := range l.Masks {
			width := random.IntN(min(maxChannelBits, 8*l.Bytes) + 1)
			fulls[i], shifts[i] = 1<<width-1, random.Uint64N(uint64(8*l.Bytes-width+1))
		}
		if l.Bytes >= 3 && random.IntN(2) == 0 {
			fulls, shifts = [4]uint64{255, 255, 255, 255 * random.Uint64N(uint64(min(l.Bytes-2, 2)))}, [4]uint64{16, 8, 0, 24}
		}
		for i := range l.Masks {
			l.Masks[i] = fulls[i] << shifts[i]
		}
		var data, want []byte
		for range random.IntN(20) {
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

func TestEveryNormalGetsItsZ(t *testing.T) {
	for i := range 1 << 16 {
		pixel := []byte{byte(i), byte(i >> 8), 0, 9}
		x, y := float64(pixel[0])/127.5-1, float64(pixel[1])/127.5-1
		want := (math.Sqrt(max(1-x*x-y*y, 0)) + 1) * 127.5
		if AddZ(pixel); math.Abs(float64(pixel[2])-want) > 0.5001 || pixel[3] != 9 {
			t.Fatalf("got %v, want a Z of %.2f", pixel, want)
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

func FuzzUnpack(f *testing.F) {
	f.Add(3, uint64(0xff0000), uint64(0xff00), uint64(0xff), uint64(0), []byte("twelve bytes"))
	f.Add(2, uint64(0x7c00), uint64(0x3e0), uint64(0x1f), uint64(0x8000), []byte("four"))
	f.Fuzz(func(t *testing.T, size int, r, g, b, a uint64, data []byte) {
		l := Layout{size, [4]uint64{r, g, b, a}}
		if l.Check() != nil {
			return
		}
		u, whole, one := l.Unpacker(), make([]byte, len(data)/size*4), make([]byte, 4)
		u.Unpack(whole, data)
		for i := range len(data) / size {
			if u.Unpack(one, data[i*size:][:size]); !slices.Equal(one, whole[4*i:][:4]) {
				t.Fatalf("%x: pixel %d is %v alone, and %v in its row", l, i, one, whole[4*i:][:4])
			}
		}
		Unpremultiply(whole)
		AddZ(whole)
	})
}
