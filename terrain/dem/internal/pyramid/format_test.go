package pyramid

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

func TestPackingKeepsEveryBitInTheBytesThatVary(t *testing.T) {
	random, room := rand.New(rand.NewPCG(1, 2)), new(scratch)
	for varying, size := range map[uint32]int{0: 0, 1: 1, 1 << 31: 1, 0xff0: 1, 0x1ff0: 2, 0x00ffffff: 3, 0x80000001: 4, 0xffffffff: 4} {
		pixels, shared := make([]raster.Pixel, tileSide*tileSide), random.Uint32()
		for i := range pixels {
			pixels[i] = raster.Pixel(shared ^ random.Uint32()&varying)
		}
		pixels = pixels[:len(pixels)-size%2]
		length := len(pack(pixels, room.packed[:]))
		if length != packedHeadBytes+size*len(pixels) || !slices.Equal(unpack(room, length), pixels) {
			t.Errorf("bits %#x: %d bytes, or other pixels", varying, length)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(slices.Clone(pack([]raster.Pixel{1, 500, 3}, make([]byte, maxPackedBytes))))
	f.Fuzz(func(t *testing.T, data []byte) {
		room := new(scratch)
		pixels := slices.Clone(unpack(room, copy(room.packed[:maxPackedBytes-4], data)))
		if len(pixels) > 0 && !slices.Equal(unpack(room, len(pack(pixels, room.packed[:]))), pixels) {
			t.Error("packing them again changes the pixels")
		}
	})
}

func sealed(data []byte) []byte { return binary.LittleEndian.AppendUint32(data, checksum(data)) }

func FuzzIndex(f *testing.F) {
	seed, err := os.ReadFile("../../testdata/pyramid1/index")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed[:len(seed)-4])
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, ok := decodeIndex(sealed(slices.Clone(data))); ok && !bytes.HasPrefix(data, []byte(indexHead)) {
			t.Error("an index of another version was taken")
		}
	})
}

func TestASoundIndexThatDoesNotFitIsRebuilt(t *testing.T) {
	reads := 0
	source := &raster.Source{Grid: geo.Grid{Width: 9, Height: 9}, Block: image.Pt(9, 1), Read: func(context.Context, image.Rectangle, []raster.Pixel) error {
		reads++
		return nil
	}}
	home := Home{Cache: Cache{Folder: t.TempDir()}, Name: "a", Checkpoint: 1 << 20}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	reopen := func() index {
		p, err := OnDisk(t.Context(), source, Heights, home)
		must(err)
		must(p.Close())
		return p.tiles.(*disk).index
	}
	x := reopen()
	later, err := x.encode()
	must(err)
	later = sealed(bytes.Replace(later[:len(later)-4], []byte("pyramid 1"), []byte("pyramid 9"), 1))
	x.Facts.Leaves = x.Facts.Leaves[:2]
	short, err := x.encode()
	must(err)
	for name, data := range map[string][]byte{"a later version": later, "too few leaves": short} {
		must(os.WriteFile(filepath.Join(home.Cache.Folder, "a", "index"), data, 0o666))
		reads = 0
		if reopen(); reads != 1 {
			t.Errorf("%s: the source was read %d times, want once", name, reads)
		}
	}
}
