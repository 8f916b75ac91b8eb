package dem_test

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/x448/float16"
)

const (
	tagWidth, tagHeight, tagBits, tagCompression, tagPhotometric = 256, 257, 258, 259, 262
	tagOrientation, tagBands, tagRowsPerStrip, tagPlanar         = 274, 277, 278, 284
	tagPredictor, tagColorMap, tagExtraSamples, tagFormat        = 317, 320, 338, 339
	tagPixelScale, tagTiePoints, tagMatrix, tagGeoKeys           = 33550, 33922, 34264, 34735
	tagGeoText, tagMetadata, tagNoData                           = 34737, 42112, 42113

	unsigned, signed, float              = 1, 2, 3
	plain, lzw, jpegCoded, deflate, runs = 1, 5, 7, 8, 32773
	lercCoded, zstdCoded, webpCoded      = 34887, 50000, 50001
)

// tag is a TIFF field: its type, and the bits of its values.
type tag struct {
	kind   uint64
	values []uint64
}

type tags map[uint64]tag

var tagBytes = map[uint64]int{2: 1, 3: 2, 4: 4, 12: 8, 16: 8}

func tagOf[T any](kind uint64, values []T, bits func(T) uint64) tag {
	t := tag{kind: kind}
	for _, v := range values {
		t.values = append(t.values, bits(v))
	}
	return t
}

func shorts(values ...int) tag      { return tagOf(3, values, func(v int) uint64 { return uint64(v) }) }
func longs(values ...int) tag       { return tag{4, shorts(values...).values} }
func doubles(values ...float64) tag { return tagOf(12, values, math.Float64bits) }
func text(s string) tag {
	return tagOf(2, []byte(s+"\x00"), func(b byte) uint64 { return uint64(b) })
}

// geoKeys takes each key and then its value.
func geoKeys(pairs ...int) tag {
	table := []int{1, 1, 0, len(pairs) / 2}
	for pair := range slices.Chunk(pairs, 2) {
		table = append(table, pair[0], 0, 1, pair[1])
	}
	return shorts(table...)
}

// tiffFile describes a file to write. Zero fields give one plain strip of 16-bit unsigned numbers.
type tiffFile struct {
	size, tile                                        image.Point
	bands, bits, format, compression, predictor, rows int
	bigEndian, bigTIFF, planar                        bool
	// values has each pixel's bands in turn, and is repeated as needed.
	values []float64
	// block, if not nil, may replace a block's bytes.
	block func(index int, packed []byte) []byte
	// tags add to the usual ones, or replace them.
	tags tags
	next *tiffFile
}

func (f tiffFile) with(more tags) tiffFile {
	all := tags{}
	maps.Copy(all, f.tags)
	maps.Copy(all, more)
	f.tags = all
	return f
}

func (f tiffFile) put(data []byte, size int, v uint64) []byte {
	for i := range size {
		if f.bigEndian {
			i = size - 1 - i
		}
		data = append(data, byte(v>>(8*i)))
	}
	return data
}

func (f tiffFile) word() int {
	if f.bigTIFF {
		return 8
	}
	return 4
}

func (f tiffFile) String() string {
	data := []byte("II")
	if f.bigEndian {
		data = []byte("MM")
	}
	if f.bigTIFF {
		data = f.put(f.put(f.put(data, 2, 43), 2, 8), 2, 0)
	} else {
		data = f.put(data, 2, 42)
	}
	data = f.put(data, f.word(), 0)
	for each := &f; each != nil; each = each.next {
		data = each.appendImage(data)
	}
	return string(data)
}

// appendImage needs data to end in the offset of the next directory, and leaves them so.
func (f tiffFile) appendImage(data []byte) []byte {
	link, word := len(data)-f.word(), f.word()
	f.bands, f.bits, f.format = cmp.Or(f.bands, 1), cmp.Or(f.bits, 16), cmp.Or(f.format, unsigned)
	f.compression, f.predictor, f.rows = cmp.Or(f.compression, plain), cmp.Or(f.predictor, 1), cmp.Or(f.rows, f.size.Y)
	var offsets, counts []int
	for i, packed := range f.blocks() {
		if f.block != nil {
			packed = f.block(i, packed)
		}
		offsets, counts, data = append(offsets, len(data)), append(counts, len(packed)), append(data, packed...)
	}
	all := f.layoutTags(offsets, counts)
	directory := f.put(nil, map[int]int{4: 2, 8: 8}[word], uint64(len(all)))
	for _, id := range slices.Sorted(maps.Keys(all)) {
		var value []byte
		for _, v := range all[id].values {
			value = f.put(value, tagBytes[all[id].kind], v)
		}
		if len(value) > word {
			data, value = append(data, value...), f.put(nil, word, uint64(len(data)))
		}
		directory = f.put(f.put(f.put(directory, 2, id), 2, all[id].kind), word, uint64(len(all[id].values)))
		directory = append(directory, append(value, make([]byte, word-len(value))...)...)
	}
	copy(data[link:], f.put(nil, word, uint64(len(data))))
	return f.put(append(data, directory...), word, 0)
}

func (f tiffFile) layoutTags(offsets, counts []int) tags {
	each := func(v int) tag { return shorts(slices.Repeat([]int{v}, f.bands)...) }
	all := tags{
		tagWidth: longs(f.size.X), tagHeight: longs(f.size.Y), tagBands: shorts(f.bands), tagBits: each(f.bits),
		tagFormat: each(f.format), tagCompression: shorts(f.compression), tagPredictor: shorts(f.predictor), tagPhotometric: shorts(1),
	}
	if f.planar {
		all[tagPlanar] = shorts(2)
	}
	places := longs(offsets...)
	if f.bigTIFF {
		places.kind = 16
	}
	if f.tile.X > 0 {
		maps.Copy(all, tags{322: shorts(f.tile.X), 323: shorts(f.tile.Y), 324: places, 325: longs(counts...)})
	} else {
		maps.Copy(all, tags{tagRowsPerStrip: longs(f.rows), 273: places, 279: longs(counts...)})
	}
	maps.Copy(all, f.tags)
	return all
}

func (f tiffFile) blocks() (all [][]byte) {
	size, stride := cmp.Or(f.tile, image.Pt(f.size.X, f.rows)), f.bands
	if f.planar {
		stride = 1
	}
	for first := 0; first < f.bands; first += stride {
		for top := 0; top < f.size.Y; top += size.Y {
			for left := 0; left < f.size.X; left += size.X {
				var raw []byte
				for y := top; y < top+size.Y && (y < f.size.Y || f.tile.X > 0); y++ {
					row := make([]uint64, size.X*stride)
					for i := range row {
						row[i] = f.sample(f.values[((y*f.size.X+left+i/stride)*f.bands+first+i%stride)%len(f.values)])
					}
					raw = append(raw, f.rowBytes(row, stride)...)
				}
				all = append(all, f.compress(raw))
			}
		}
	}
	return all
}

func (f tiffFile) sample(v float64) uint64 {
	switch {
	case f.format != float:
		return uint64(int64(v))
	case f.bits == 16:
		return uint64(float16.Fromfloat32(float32(v)))
	case f.bits == 32:
		return uint64(math.Float32bits(float32(v)))
	}
	return math.Float64bits(v)
}

func differ[T byte | uint64](values []T, stride int) {
	for i := len(values) - 1; i >= stride; i-- {
		values[i] -= values[i-stride]
	}
}

func (f tiffFile) rowBytes(row []uint64, stride int) (raw []byte) {
	if f.predictor == 3 {
		for shift := f.bits - 8; shift >= 0; shift -= 8 {
			for _, v := range row {
				raw = append(raw, byte(v>>shift))
			}
		}
		differ(raw, stride)
		return raw
	}
	if f.predictor == 2 {
		differ(row, stride)
	}
	var narrow bitWriter
	for _, v := range row {
		if f.bits%8 == 0 {
			raw = f.put(raw, f.bits/8, v)
		} else {
			narrow.put(v, f.bits)
		}
	}
	return append(raw, narrow.data...)
}

type bitWriter struct {
	data []byte
	used int
}

func (w *bitWriter) put(v uint64, bits int) {
	for bit := bits - 1; bit >= 0; bit, w.used = bit-1, w.used+1 {
		if w.used%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.used/8] |= byte(v>>bit&1) << (7 - w.used%8)
	}
}

func (f tiffFile) compress(raw []byte) []byte {
	switch f.compression {
	case lzw:
		return literalLZW(raw)
	case deflate:
		var out bytes.Buffer
		deflater.Reset(&out)
		_, _ = deflater.Write(raw) // A buffer takes everything.
		_ = deflater.Close()
		return out.Bytes()
	case runs:
		return packBits(raw)
	}
	return raw
}

// deflater is shared, since making one costs more than a test's blocks do.
var deflater, _ = zlib.NewWriterLevel(nil, zlib.HuffmanOnly)

// literalLZW uses no phrases, but widens its codes one early, as TIFF's LZW does.
func literalLZW(raw []byte) []byte {
	const reset, end = 256, 257
	var w bitWriter
	width := 9
	for part := range slices.Chunk(raw, 600) {
		w.put(reset, width)
		width = 9
		for i, b := range part {
			if w.put(uint64(b), width); end+i+2 == 1<<width {
				width++
			}
		}
	}
	w.put(end, width)
	return w.data
}

func packBits(raw []byte) (packed []byte) {
	const nothing = 128
	for part := range slices.Chunk(raw, 128) {
		if len(part) > 1 && bytes.Count(part, part[:1]) == len(part) {
			packed = append(packed, byte(1-len(part)), part[0], nothing)
		} else {
			packed = append(append(packed, byte(len(part)-1)), part...)
		}
	}
	return packed
}
