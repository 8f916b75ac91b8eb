package images_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/images"
	"github.com/diorama3d/diorama/model/internal/loadtest"
	"github.com/diorama3d/diorama/model/internal/source"
)

func loadOne(t *testing.T, file []byte, lazy bool) (*asset.Texture, []string) {
	var set images.Set
	texture := set.Add("it", file, nil)
	return texture, loadtest.Must(source.With(t.Context(), "a", &model.Options{FS: fstest.MapFS{"a": {}}, LazyTextures: lazy}, set.Decode))
}

func noisyFiles() (asPNG, asJPEG []byte) {
	img := image.NewGray(image.Rect(0, 0, 64, 48))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	var out bytes.Buffer
	return encode(img), loadtest.Must(&out, jpeg.Encode(&out, img, nil)).Bytes()
}

func TestFilesAreKeptWhereSavingNeedsThem(t *testing.T) {
	noisy, photo := noisyFiles()
	for name, c := range map[string]struct {
		file []byte
		kept bool
	}{"JPEG": {photo, true}, "large PNG": {noisy, false}, "small PNG": {encode(image.NewGray(image.Rect(0, 0, 64, 48))), true}} {
		eager, _ := loadOne(t, c.file, false)
		lazy, _ := loadOne(t, c.file, true)
		loadtest.Equal(t, name+" kept", bytes.Equal(eager.Encoded(), c.file), c.kept)
		loadtest.Equal(t, name+" lazy", lazy.Encoded(), c.file)
		loadtest.Equal(t, name+" size", []image.Point{eager.Size(), lazy.Size()}, []image.Point{{64, 48}, {64, 48}})
		loadtest.Equal(t, name+" pixels", lazy.Image(), eager.Image())
		lazy.SetImage(eager.Image())
		loadtest.Equal(t, name+" after a change", lazy.Encoded(), nil)
	}
}

func TestLazyTexturesStillWarnOfDamage(t *testing.T) {
	noisy, photo := noisyFiles()
	flipped := bytes.Clone(noisy)
	flipped[len(flipped)/2] ^= 1
	// These two are whole to look at: the JPEG has its end, and the PNG's checksums hold.
	holed, taller := slices.Delete(bytes.Clone(photo), len(photo)/2, len(photo)-2), bytes.Clone(noisy)
	taller[23]++
	binary.BigEndian.PutUint32(taller[29:], crc32.ChecksumIEEE(taller[12:29]))
	for name, file := range map[string][]byte{
		"PNG": noisy[:len(noisy)/2], "JPEG": photo[:len(photo)/2], "flipped bit": flipped, "half a scan": holed, "a row short": taller,
	} {
		if texture, warnings := loadOne(t, file, true); len(warnings) != 1 || texture.Size().X != 0 {
			t.Errorf("%s: %v pixels, and the warnings %q", name, texture.Size(), warnings)
		}
	}
}
