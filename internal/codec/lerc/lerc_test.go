package lerc

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var blobsPath = flag.String("blobs", "testdata/blobs.zip", "what testdata/make.py wrote")

type fixture struct {
	name, kind, sum string
	data            []byte
}

func fixtures(t testing.TB) (all []fixture) {
	archive, err := zip.OpenReader(*blobsPath)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close() //nolint:errcheck // It is only read.
	for _, file := range archive.File {
		data, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		parts := strings.Split(file.Name, ".")
		all = append(all, fixture{file.Name, parts[1], parts[2], data})
	}
	return all
}

// summer returns a decoder that keeps its memory, and sums the valid values and the mask of each blob.
func summer[T Number]() func([]byte) (uint32, error) {
	var r Raster[T]
	return func(data []byte) (sum uint32, err error) {
		r.Valid = r.Valid[:0]
		for more := true; more; more = len(data) > 0 {
			if s, err := ShapeOf(data); err == nil && s.pixels()*s.Depth > 1<<20 {
				return 0, errors.New("too large to be quick")
			}
			if data, err = r.Decode(data); err != nil {
				return 0, err
			}
			var values []T
			mask := make([]byte, r.pixels())
			for pixel := range mask {
				own := r.Values[pixel*r.Depth:][:r.Depth]
				if r.isValid(pixel) {
					values, mask[pixel] = append(values, own...), 1
				} else if v := float64(own[0]); v < 0 || v > 0 || v == 0 && r.kind >= kindFloat32 {
					return 0, fmt.Errorf("pixel %d is not valid, and has %v", pixel, v)
				}
			}
			bytes, _ := binary.Append(nil, binary.LittleEndian, values) // Numbers always can be.
			sum = crc32.Update(sum, crc32.IEEETable, append(bytes, mask...))
		}
		return sum, nil
	}
}

func summers() map[string]func([]byte) (uint32, error) {
	return map[string]func([]byte) (uint32, error){
		"int8": summer[int8](), "uint8": summer[uint8](), "int16": summer[int16](), "uint16": summer[uint16](),
		"int32": summer[int32](), "uint32": summer[uint32](), "float32": summer[float32](), "float64": summer[float64](),
	}
}

func TestBlobsDecodeAsInEsrisLibrary(t *testing.T) {
	sums := summers()
	for _, f := range fixtures(t) {
		if sum, err := sums[f.kind](f.data); err != nil || fmt.Sprint(sum) != f.sum {
			t.Errorf("%s: got the sum %d and the error %v", f.name, sum, err)
		}
	}
}

// resealed gives the first blob the size and the checksum of the bytes that it has, so that damage gets past them.
func resealed(data []byte) []byte {
	const sizeAt = 34
	if data = slices.Clone(data); len(data) >= sizeAt+4 && data[len(magic)] >= 4 {
		size := min(binary.LittleEndian.Uint32(data[sizeAt:]), uint32(len(data)))
		binary.LittleEndian.PutUint32(data[sizeAt:], size)
		binary.LittleEndian.PutUint32(data[checksumEnd-4:], fletcher32(data[checksumEnd:max(int(size), checksumEnd)]))
	}
	return data
}

func TestCutAndDamagedBlobsAreErrors(t *testing.T) {
	sums, random := summers(), rand.New(rand.NewPCG(1, 2))
	for _, f := range fixtures(t) {
		h, err := readHeader(&reader{data: f.data})
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			// The last 8 bytes may be padding.
			cut := f.data[:random.IntN(h.size-8)]
			for _, data := range [][]byte{cut, resealed(cut)} {
				if _, err := sums[f.kind](data); err == nil {
					t.Fatalf("%s, cut at %d: got no error", f.name, len(cut))
				}
			}
			if _, err := sums[f.kind](cut); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%s, cut at %d: got %v", f.name, len(cut), err)
			}
			damaged, at := slices.Clone(f.data), checksumEnd+random.IntN(h.size-checksumEnd)
			damaged[at] ^= 1 << random.IntN(8)
			if _, err := sums[f.kind](damaged); err == nil && h.version >= 3 {
				t.Fatalf("%s, damaged at %d: got no error", f.name, at)
			}
			_, _ = sums[f.kind](resealed(damaged)) // It may decode, and must not panic.
		}
	}
}

// made returns a blob of version 4 whose values run from 0 to 9.
func made(width, height, valid int, k kind, body ...byte) []byte {
	data, _ := binary.Append([]byte(magic), binary.LittleEndian, struct {
		Integers [9]int32
		Floats   [3]float64
	}{[9]int32{4, 0, int32(height), int32(width), 1, int32(valid), 8, 9999, int32(k)}, [3]float64{0.5, 0, 9}})
	return resealed(append(data, body...))
}

func TestFaultsAreNamed(t *testing.T) {
	for phrase, data := range map[string][]byte{
		`starts with "CntZIm"`:                  []byte("CntZImage "),
		"version 7 is not supported":            []byte(magic + "\x07\x00\x00\x00"),
		"header is damaged":                     made(0, 1, 0, kindUint8),
		"past the limit of 256 MiB":             made(1<<30, 1<<30, 0, kindUint8),
		"are int16, and must be uint8":          made(1, 1, 1, kindInt16),
		"has 0 valid pixels, and the header":    made(2, 1, 1, kindUint8, 0, 0, 0, 0),
		"a run of 2 bytes has room for 1":       made(2, 1, 1, kindUint8, 3, 0, 0, 0, 0xfe, 0xff, 0x80),
		"no coding 3":                           made(2, 1, 2, kindUint8, 0, 0, 0, 0, 0, 9, 0, 3),
		"byte 75: the block at column 0, row 0": made(2, 1, 2, kindUint8, 0, 0, 0, 0, 0, 9, 0, 0, 0x12),
		"has 3 numbers, and must have 2":        made(2, 1, 2, kindUint8, 0, 0, 0, 0, 0, 9, 0, 0, 1, 0, 0x81, 3, 0),
		"of 3 numbers has no entry 3":           made(2, 1, 2, kindUint8, 0, 0, 0, 0, 0, 9, 0, 0, 1, 0, 0xa1, 2, 3, 0, 3),
	} {
		if _, err := new(Raster[uint8]).Decode(data); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, each := range fixtures(f) {
		if len(each.data) < 1200 {
			f.Add(each.data)
		}
	}
	used := summers()
	f.Fuzz(func(t *testing.T, data []byte) {
		data = resealed(data)
		h, err := readHeader(&reader{data: data})
		if err != nil {
			return
		}
		want, wantErr := summers()[h.kind.String()](data)
		if got, err := used[h.kind.String()](data); got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("a new decoder gives %d and %v, and a used one %d and %v", want, wantErr, got, err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	all := slices.DeleteFunc(fixtures(b), func(f fixture) bool { return f.kind != "float32" })
	var r Raster[float32]
	for b.Loop() {
		size := 0
		for _, f := range all {
			if _, err := r.Decode(f.data); err != nil {
				b.Fatal(err)
			}
			size += 4 * len(r.Values)
		}
		b.SetBytes(int64(size))
	}
}
