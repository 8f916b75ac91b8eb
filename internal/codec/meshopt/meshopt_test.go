package meshopt_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/codec/meshopt"
)

func pack[T any](values ...T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

// attributes encodes elements with deltas of random sizes, which is wasteful but valid.
func attributes(random *rand.Rand, data []byte, stride int, filter string) meshopt.Stream {
	out, latest := []byte{0xa0}, slices.Clone(data[:stride])
	for block := range slices.Chunk(data, stride*min(8192/stride&^15, 256)) {
		count := len(block) / stride
		for lane := range stride {
			deltas := make([]byte, (count+15)&^15)
			for i := range count {
				delta := int8(block[i*stride+lane] - latest[lane])
				deltas[i], latest[lane] = byte(delta<<1^delta>>7), block[i*stride+lane]
			}
			out = appendLane(random, out, deltas)
		}
	}
	out = slices.Concat(out, make([]byte, max(32-stride, 0)), data[:stride])
	return meshopt.Stream{Data: out, Count: int64(len(data) / stride), Stride: int64(stride), Mode: "ATTRIBUTES", Filter: filter}
}

func appendLane(random *rand.Rand, out, deltas []byte) []byte {
	header := len(out)
	out = append(out, make([]byte, (len(deltas)+63)/64)...)
	for group := range len(deltas) / 16 {
		deltas := deltas[16*group:][:16]
		if slices.Max(deltas) == 0 {
			continue
		}
		size := 1 + random.IntN(3)
		out[header+group/4] |= byte(size << (group % 4 * 2))
		bits := 1 << size
		packed, sentinel := make([]byte, 2*bits), byte(1<<bits-1)
		for i, delta := range deltas {
			packed[i*bits/8] |= min(delta, sentinel) << (8 - bits - i*bits%8)
			if bits < 8 && delta >= sentinel {
				packed = append(packed, delta)
			}
		}
		out = append(out, packed...)
	}
	return out
}

func wantDecoded(t *testing.T, s meshopt.Stream, want []byte) {
	t.Helper()
	if got, err := s.Decode(); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%s %s: got %.64x and the error %v, want %.64x", s.Mode, s.Filter, got, err, want)
	}
}

func TestAttributesSurviveARoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		stride := 4 * (1 + random.IntN(64))
		data := make([]byte, stride*(1+random.IntN(600)))
		for i := range data {
			data[i] = byte(7 + random.IntN(1<<(i%stride%9)))
		}
		wantDecoded(t, attributes(random, data, stride, "NONE"), data)
	}
}

func TestFilters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		filter   string
		stride   int
		in, want []byte
	}{
		{"OCTAHEDRAL", 4, pack[int8](0, 0, 127, 9, -3, 4, 7, -1), pack[int8](0, 0, 127, 9, -76, 102, 0, -1)},
		{"OCTAHEDRAL", 8, pack[int16](511, -511, 511, 9, 7, -4, 7, 1), pack[int16](0, 0, -32767, 9, 19660, 0, -26214, 1)},
		{"QUATERNION", 8, pack[int16](0, 0, 0, 2047, 0, -2047, 0, 2044), pack[int16](0, 0, 0, 32767, 23170, 0, -23170, 0)},
		{"EXPONENTIAL", 8, pack[uint32](0x02000003, 0xfefffffb), pack[float32](12, -1.25)},
	} {
		wantDecoded(t, attributes(random, c.in, c.stride, c.filter), c.want)
	}
}

// triangles has each kind of code.
func triangles() meshopt.Stream {
	codes := []byte{0xf0, 0x10, 0x02, 0x0f, 0x0e, 0x0d, 0xff, 0xf1, 0xfe}
	extra := []byte{0xd8, 0x04, 0x1f, 0x03, 0x08, 0x00}
	table := [16]byte{1: 0x02}
	return meshopt.Stream{Data: slices.Concat([]byte{0xe1}, codes, extra, table[:]), Count: 27, Stride: 2, Mode: "TRIANGLES"}
}

func sequence() meshopt.Stream {
	return meshopt.Stream{Data: []byte{0xd1, 0x14, 0x81, 0x80, 0x10, 0x02, 0x05, 0, 0, 0, 0}, Count: 4, Stride: 4, Mode: "INDICES"}
}

func TestIndices(t *testing.T) {
	wantDecoded(t, triangles(), pack[uint16](0, 1, 2, 2, 1, 3, 2, 3, 1, 2, 1, 300, 2, 300, 301, 2, 301, 300, 298, 300, 302, 4, 5, 298, 0, 1, 2))
	wantDecoded(t, sequence(), pack[uint32](5, 65536, 4, 65537))
}

func samples() []meshopt.Stream {
	return []meshopt.Stream{triangles(), sequence(), attributes(rand.New(rand.NewPCG(1, 2)), pack[int16](1, 2, 3, 99, 5, 6, 700, 8), 8, "QUATERNION")}
}

func TestStreamsOfTheWrongLengthAreErrors(t *testing.T) {
	for _, s := range samples() {
		whole := s.Data
		padded := append(slices.Clone(whole), 0)
		for length := range len(padded) + 1 {
			s.Data = padded[:length]
			if _, err := s.Decode(); (err == nil) != (length == len(whole)) {
				t.Errorf("%s: %d of %d bytes gave the error %v", s.Mode, length, len(whole), err)
			}
		}
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	for want, s := range map[string]meshopt.Stream{
		`mode "ZIP"`:                 {Mode: "ZIP"},
		"want a multiple of 4":       {Mode: "ATTRIBUTES", Stride: 6},
		"whole triangles":            {Mode: "TRIANGLES", Count: 4},
		"indices take 2 or 4":        {Mode: "INDICES", Stride: 1},
		`no filter "QUATERNION"`:     {Mode: "ATTRIBUTES", Stride: 4, Filter: "QUATERNION"},
		"40 bytes cannot hold 65536": {Mode: "ATTRIBUTES", Stride: 4, Count: 65536, Data: make([]byte, 40)},
		"starts with 0x0":            {Mode: "ATTRIBUTES", Stride: 4, Data: make([]byte, 40)},
	} {
		if got := fmt.Sprint(s.Check()); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	modes, filters := []string{"TRIANGLES", "INDICES", "ATTRIBUTES"}, []string{"", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}
	for mode, s := range samples() {
		f.Add(s.Data, uint32(s.Count), uint16(s.Stride), uint8(mode), uint8(slices.Index(filters, s.Filter)))
	}
	f.Fuzz(func(t *testing.T, data []byte, count uint32, stride uint16, mode, filter uint8) {
		s := meshopt.Stream{Data: data, Count: int64(count), Stride: int64(stride), Mode: modes[mode%3], Filter: filters[filter%4]}
		if out, err := s.Decode(); err == nil && (int64(len(out)) != s.Count*s.Stride || len(out) > 64*len(data)) {
			t.Errorf("%d bytes from %d", len(out), len(data))
		}
	})
}
