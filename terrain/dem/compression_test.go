package dem_test

import (
	"archive/zip"
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/advice"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
)

var gdalPath = flag.String("gdal", "testdata/gdal.zip", "what testdata/make.py wrote")

type gdalFile struct {
	name, sum string
	kind      pyramid.Kind
	data      []byte
}

// gdalFiles returns those whose names have a phrase.
func gdalFiles(t testing.TB, phrase string) (all []gdalFile) {
	archive := testkit.Must(zip.OpenReader(*gdalPath))
	for _, file := range archive.File {
		if parts := strings.Split(file.Name, "."); strings.Contains(file.Name, phrase) {
			kind := map[string]pyramid.Kind{"heights": pyramid.Heights, "colors": pyramid.Colors}[parts[1]]
			all = append(all, gdalFile{file.Name, parts[2], kind, testkit.Must(fs.ReadFile(archive, file.Name))})
		}
	}
	testkit.OK(t, archive.Close())
	if len(all) == 0 {
		t.Fatalf("no file has %q in its name", phrase)
	}
	return all
}

func TestZstdLERCAndWebPReadAsInGDAL(t *testing.T) {
	for _, f := range gdalFiles(t, "") {
		pixels, err := dem.Pixels(f.name, f.data, f.kind)
		sum := crc32.ChecksumIEEE(testkit.Must(binary.Append(nil, binary.LittleEndian, pixels)))
		if err != nil || fmt.Sprint(sum) != f.sum {
			t.Errorf("%s: got the sum %d and the error %v", f.name, sum, err)
		}
	}
}

// holding returns a file of one strip that has these bytes.
func holding(compression, bands, bits int, strip []byte) tiffFile {
	return tiffFile{size: square.size, bands: bands, bits: bits, values: square.values, compression: compression, block: func(int, []byte) []byte { return strip }}
}

// losslessWebP is 2 × 2 pixels of {128, 3, 64}, and lossyWebP is white. Both are by libwebp.
const (
	losslessWebP = "RIFF\x22\x00\x00\x00WEBPVP8L\x15\x00\x00\x00\x2f\x01\x40\x00\x00\x07\xa0\x10\x40\x00\x14\x34\x05\x2cP\xff\x63DD\xff\x03\x00"
	lossyWebP    = "RIFF\x26\x00\x00\x00WEBPVP8 \x1a\x00\x00\x00\x30\x01\x00\x9d\x01\x2a\x02\x00\x02\x00\x00\x00\x00\x25\xa4\x00\x03p\x00\xfe\xff\xde\xdc\xf0\x00\x00"
)

func TestBadCompressedBlocksAreNamed(t *testing.T) {
	lerc := gdalFiles(t, "COMPRESS=LERC,")[0].data
	lerc = lerc[strings.Index(string(lerc), "Lerc2 "):]
	huge := holding(lercCoded, 1, 64, lerc).with(tags{tagFormat: shorts(float), tagWidth: longs(8000), tagHeight: longs(8000), tagRowsPerStrip: longs(8000)})
	for phrase, f := range map[string]tiffFile{
		"strip 0 is damaged: invalid input":        holding(zstdCoded, 1, 8, []byte("not a frame")),
		"window size exceeded":                     holding(zstdCoded, 1, 8, []byte("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00")),
		"strip 0 is damaged: the file is trunc":    holding(lercCoded, 1, 8, lerc[:30]),
		"this is not Lerc2":                        holding(lercCoded, 1, 8, []byte("CntZImage ")),
		"its LERC blob has another size":           holding(lercCoded, 1, 8, lerc),
		"LERC cannot hold samples of 64 bits":      holding(lercCoded, 1, 64, lerc),
		"added compression 3":                      holding(lercCoded, 1, 8, lerc).with(tags{50674: longs(4, 3)}),
		"the limit for JPEG, WebP and LERC":        huge,
		"WebP cannot hold 1 bands":                 holding(webpCoded, 1, 8, []byte(losslessWebP)),
		"its WebP picture has another size":        holding(webpCoded, 3, 8, []byte(losslessWebP)).with(tags{tagWidth: longs(3)}),
		"strip 0 is damaged: riff":                 holding(webpCoded, 3, 8, []byte(losslessWebP[:9])),
		"compression 34712 is not supported: save": holding(34712, 1, 8, lerc),
	} {
		_, err := dem.OpenImagery(t.Context(), write(t, "a.tif", f.String()), nil)
		testkit.ExpectError(t, err, phrase)
	}
}

func TestTilesThatShareBytesAreBoundedByTheFile(t *testing.T) {
	const tagTileWidth, tagTileHeight, tagTileOffsets, tagTileByteCounts, firstAt = 322, 323, 324, 325, 8
	one := tiffFile{size: image.Pt(16, 16), tile: image.Pt(16, 16), compression: deflate, values: []float64{5}}
	length := len(tiffFile{size: one.size, tile: one.tile, bands: 1, bits: 16, compression: deflate, values: one.values}.blocks()[0])
	// row returns 32 tiles of a side, whose bytes each start a step after the last's.
	row := func(side, step, count int) string {
		var offsets []int
		for i := range 32 {
			offsets = append(offsets, firstAt+i*step)
		}
		return write(t, "a.tif", one.with(tags{
			tagWidth: longs(32 * side), tagHeight: longs(side), tagTileWidth: longs(side), tagTileHeight: longs(side),
			tagTileOffsets: longs(offsets...), tagTileByteCounts: longs(slices.Repeat([]int{count}, 32)...),
		}).String())
	}
	equal(t, "small tiles that are stored once", heights(t, open(t, row(16, 0, length), nil), 0), slices.Repeat([]float32{5}, 32*16*16))
	refuses(t, row(4096, 0, length), nil, "tile 9 shares its bytes with another")
	refuses(t, row(4096, 1, length), nil, "tile 9 shares its bytes with another")
	for name, path := range map[string]string{"sparse": row(4096, 0, 0), "side by side": row(4096, 1, 1)} {
		if _, _, err := dem.Decode("a.tif", testkit.Must(os.ReadFile(path)), pyramid.Heights, ""); !strings.Contains(fmt.Sprint(err), "too large to be quick") {
			t.Errorf("%s tiles do not pass the layout's checks: %v", name, err)
		}
	}
}

func TestDamageToAnyCompressionDoesNotPanic(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(15, 16)), 0
	for _, f := range gdalFiles(t, "") {
		for range 5 {
			data := slices.Clone(f.data)
			data[len(data)-1-random.IntN(len(data)/2)] ^= 1 << random.IntN(8)
			if _, _, err := dem.Decode(f.name, data, f.kind, ""); err != nil {
				refused++
			}
		}
	}
	if refused < 100 {
		t.Errorf("only %d damaged files were refused", refused)
	}
}

func TestWebPKeepsHeightsOnlyIfItIsLossless(t *testing.T) {
	for name, wrap := range map[string]func(string) string{
		"a.tif":  func(picture string) string { return holding(webpCoded, 3, 8, []byte(picture)).String() },
		"a.webp": func(picture string) string { return picture },
	} {
		equal(t, name, heights(t, open(t, write(t, name, wrap(losslessWebP)), encoded(dem.Terrarium)), 0)[3], 3.25)
		refuses(t, write(t, name, wrap(lossyWebP)), encoded(dem.Terrarium), "lossy WebP compression does not keep heights")
	}
	folder := files{"1/0/0.webp": losslessWebP, "1/1/0.webp": lossyWebP}.write(t, "")
	equal(t, "a folder", colors(t, openImagery(t, folder), 0)[1:3], []color.NRGBA{{128, 3, 64, 255}, {255, 255, 255, 255}})
}

func TestSamplesOfOddSizesAreUnpacked(t *testing.T) {
	for bits := 1; bits < 16; bits++ {
		top := float32(int(1)<<bits - 1)
		f := tiffFile{size: image.Pt(3, 2), bits: bits, bigEndian: bits%2 == 0, values: []float64{float64(top), 0, 1}}
		equal(t, fmt.Sprint(bits, " bits"), heights(t, open(t, write(t, "a.tif", f.String()), nil), 0), []float32{top, 0, 1, top, 0, 1})
	}
}

func TestAConvertingCommandNamesTheFileAndANewOne(t *testing.T) {
	for command, f := range map[string]tiffFile{
		"(LZMA) is not supported: convert it with gdal_translate -co COMPRESS=DEFLATE": square.with(tags{tagCompression: shorts(34925)}),
		"gdal_translate -ot Float32":     square.with(tags{tagBits: shorts(24)}),
		"turn it north-up with gdalwarp": square.with(tags{tagMatrix: matrix(26, 15, 15, -26)}),
	} {
		path := write(t, "my hills.tif", f.String())
		stem := filepath.Join(filepath.Dir(path), "my hills-converted")
		testkit.OK(t, os.WriteFile(stem+".tif", nil, 0o666))
		_, err := dem.Open(t.Context(), path, nil)
		testkit.ExpectError(t, err, command, "BIGTIFF=IF_SAFER "+advice.Quote(path)+" "+advice.Quote(stem+"-2.tif"))
	}
}

func BenchmarkCompressions(b *testing.B) {
	for _, compression := range []string{"ZSTD", "LERC", "WEBP"} {
		all := gdalFiles(b, "COMPRESS="+compression)
		b.Run(compression, func(b *testing.B) {
			for b.Loop() {
				for _, f := range all {
					testkit.Must(dem.Pixels(f.name, f.data, f.kind))
				}
			}
		})
	}
}
