package asset_test

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
)

func TestTexturesHoldStraightAlpha(t *testing.T) {
	area := image.Rect(-3, 5, -1, 7)
	filled := func(img draw.Image, c color.Color) image.Image {
		for i := range 4 {
			img.Set(area.Min.X+i%2, area.Min.Y+i/2, c)
		}
		return img
	}
	hidden, grey := color.NRGBA{R: 200, G: 100, B: 50}, color.NRGBA{R: 77, G: 77, B: 77, A: 255}
	video := image.NewNYCbCrA(area, image.YCbCrSubsampleRatio444)
	video.Y, video.Cb, video.Cr = slices.Repeat([]byte{77}, 4), slices.Repeat([]byte{128}, 4), slices.Repeat([]byte{128}, 4)
	for _, c := range []struct {
		img  image.Image
		want color.NRGBA
	}{
		{filled(image.NewNRGBA(area), hidden), hidden},
		{filled(image.NewNRGBA64(area), color.NRGBA64{R: 200 * 257, G: 100 * 257, B: 50 * 257}), hidden},
		{image.NewPaletted(area, color.Palette{hidden}), hidden},
		{video, color.NRGBA{R: 77, G: 77, B: 77}},
		{&video.YCbCr, grey},
		{filled(image.NewGray(area), grey), grey},
		{filled(image.NewRGBA(area), color.RGBA{R: 51, A: 51}), color.NRGBA{R: 255, A: 51}},
	} {
		got := asset.NewTexture(c.img).Image()
		if got.Rect != image.Rect(0, 0, 2, 2) || got.NRGBAAt(0, 0) != c.want || got.NRGBAAt(1, 1) != c.want {
			t.Errorf("%T became %v with texels %v, want 2×2 of %v", c.img, got.Rect, got.Pix, c.want)
		}
	}
}

func TestTextureCopiesASubImage(t *testing.T) {
	whole := image.NewNRGBA(image.Rect(0, 0, 3, 3))
	for i := range whole.Pix {
		whole.Pix[i] = uint8(i / 4)
	}
	texture := asset.NewTexture(whole.SubImage(image.Rect(1, 1, 3, 3)))
	clear(whole.Pix)
	if want := []uint8{4, 4, 4, 4, 5, 5, 5, 5, 7, 7, 7, 7, 8, 8, 8, 8}; !slices.Equal(texture.Image().Pix, want) {
		t.Errorf("texels %v, want %v", texture.Image().Pix, want)
	}
}

func TestEmptyTextures(t *testing.T) {
	for _, texture := range []*asset.Texture{{}, asset.NewTexture(&image.NRGBA{}), asset.NewTexture(image.NewNRGBA(image.Rect(0, 0, 0, 4)))} {
		if !texture.Image().Rect.Empty() {
			t.Errorf("an empty texture covers %v", texture.Image().Rect)
		}
	}
}

func TestPremultipliedPixelsConvertAsTheLibraryDoes(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 256, 256))
	for alpha := range 256 {
		for value := range alpha + 1 {
			img.SetRGBA(value, alpha, color.RGBA{R: uint8(value), G: uint8(value / 2), B: uint8(alpha - value), A: uint8(alpha)})
		}
	}
	got := asset.NewTexture(img).Image()
	for i := range 256 * 256 {
		if x, y := i%256, i/256; got.At(x, y) != color.NRGBAModel.Convert(img.At(x, y)) {
			t.Fatalf("%v became %v", img.At(x, y), got.At(x, y))
		}
	}
}

func TestSetLevels(t *testing.T) {
	sized := func(width, height int) *image.NRGBA { return image.NewNRGBA(image.Rect(0, 0, width, height)) }
	texture, levels := &asset.Texture{}, []*image.NRGBA{sized(5, 2), sized(2, 1), sized(1, 1)}
	if err := texture.SetLevels(levels...); err != nil {
		t.Fatal(err)
	}
	for name, wrong := range map[string][]*image.NRGBA{
		"none": nil, "nil": {nil}, "empty": {{}}, "rounded up": {sized(5, 2), sized(3, 1)}, "too many": {sized(1, 1), sized(1, 1)},
		"off the corner": {image.NewNRGBA(image.Rect(1, 1, 2, 2))}, "with gaps": {sized(4, 4).SubImage(image.Rect(0, 0, 2, 2)).(*image.NRGBA)},
	} {
		if texture.SetLevels(wrong...) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	if !slices.Equal(texture.Levels(), levels) || texture.Image() != levels[0] || texture.Size() != image.Pt(5, 2) {
		t.Error("the texture does not have the very images that it was given")
	}
	if texture.SetImage(levels[0]); len(texture.Levels()) != 1 {
		t.Error("a new image kept the old mipmaps")
	}
}

func TestAnEncodedTextureHasTheSizeThatItSays(t *testing.T) {
	file, size := []byte("file"), image.Pt(2, 1)
	giving := func(img image.Image, err error) func() (image.Image, error) {
		return func() (image.Image, error) { return img, err }
	}
	black := image.NewGray(image.Rectangle{Max: size})
	var texture asset.Texture
	for i, decode := range []func() (image.Image, error){giving(nil, nil), giving(black, image.ErrFormat), giving(image.NewGray(image.Rect(0, 0, 1, 2)), nil)} {
		err := texture.SetEncoded(file, size, decode)
		if got := texture.Image(); err != nil || got.Rect != black.Rect || !slices.Equal(got.Pix, slices.Repeat([]byte{255}, 8)) {
			t.Errorf("decoder %d gives %v and %v, want white", i, got, err)
		}
	}
	good := giving(black, nil)
	for i, err := range []error{
		texture.SetEncoded(nil, size, good), texture.SetEncoded(file, size, nil),
		texture.SetEncoded(file, image.Pt(2, -1), good), texture.SetEncoded(file, image.Pt(16385, 1), good),
	} {
		if err == nil || texture.Size() != size {
			t.Errorf("call %d is not refused", i)
		}
	}
}
