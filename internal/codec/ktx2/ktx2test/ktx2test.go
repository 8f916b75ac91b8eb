// Package ktx2test writes KTX2 files for tests.
package ktx2test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// Some of Vulkan's formats, the colour model of UASTC, and the schemes of supercompression.
const (
	R8          = 9
	RG8         = 16
	RGBA8       = 43
	RGBA32Float = 109

	UASTC = 166

	Zstandard = 2
	Zlib      = 3
)

// File is a texture to write. Its levels are given before supercompression.
type File struct {
	Format, Width, Height, Depth, Layers, Faces, Scheme uint32
	Model, Channel                                      uint8
	Linear, Premultiplied                               bool
	Metadata                                            map[string]string
	Levels                                              [][]byte
}

// Bytes returns the file.
func (f File) Bytes() []byte {
	order := binary.LittleEndian
	descriptor := make([]byte, 44)
	descriptor[0], descriptor[8], descriptor[10], descriptor[12], descriptor[14], descriptor[31] = 44, 2, 40, f.Model, 2, f.Channel
	if f.Linear {
		descriptor[14] = 1
	}
	if f.Premultiplied {
		descriptor[15] = 1
	}
	var metadata []byte
	for _, key := range slices.Sorted(maps.Keys(f.Metadata)) {
		entry := key + "\x00" + f.Metadata[key] + "\x00"
		metadata = append(order.AppendUint32(metadata, uint32(len(entry))), entry...)
		metadata = append(metadata, make([]byte, -len(entry)&3)...)
	}
	at := uint32(80 + 24*len(f.Levels))
	out := []byte("\xabKTX 20\xbb\r\n\x1a\n")
	for _, word := range []uint32{
		f.Format, 1, f.Width, f.Height, f.Depth, f.Layers, cmp.Or(f.Faces, 1), uint32(len(f.Levels)), f.Scheme,
		at, 44, at + 44, uint32(len(metadata)), 0, 0, 0, 0,
	} {
		out = order.AppendUint32(out, word)
	}
	out = slices.Concat(out, make([]byte, 24*len(f.Levels)), descriptor, metadata)
	for n, level := range slices.Backward(f.Levels) {
		stored := f.compress(level)
		for i, field := range []int{len(out), len(stored), len(level)} {
			order.PutUint64(out[80+24*n+8*i:], uint64(field))
		}
		out = append(out, stored...)
	}
	return out
}

// compress ignores errors, which writing to memory cannot give.
func (f File) compress(level []byte) []byte {
	switch f.Scheme {
	case Zstandard:
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
		return w.EncodeAll(level, nil)
	case Zlib:
		var out bytes.Buffer
		w := zlib.NewWriter(&out)
		_, _ = w.Write(level)
		_ = w.Close()
		return out.Bytes()
	}
	return level
}

// SolidBlock returns a block of UASTC in one colour.
func SolidBlock(r, g, b, a uint8) []byte {
	color := uint64(binary.LittleEndian.Uint32([]byte{r, g, b, a}))
	return append(binary.LittleEndian.AppendUint64(nil, color<<5|0x17), make([]byte, 8)...)
}
