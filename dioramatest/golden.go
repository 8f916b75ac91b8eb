package dioramatest

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
)

var update = flag.Bool("dioramatest.update", false, "write the golden pictures that are missing or differ")

// Tolerance is how far a picture may be from its golden file. The zero value is not at all.
type Tolerance struct {
	// Level is the most that a channel may differ by, of 255, in a pixel that counts as the same.
	Level int
	// Share is that of the pixels that may differ by more, from 0 to 1.
	Share float64
}

// Golden fails the test unless a picture is within a tolerance of the PNG at a path, such as
// testdata/NAME.png. Nil allows a level of 3, and a share of 0.001, as versions of a driver need.
//
// On failure it writes NAME.got.png and NAME.diff.png beside that file, which a later pass
// removes. With -dioramatest.update it replaces the file instead.
func Golden(t testing.TB, path string, got image.Image, tolerance *Tolerance) {
	t.Helper()
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	evidence := map[string]image.Image{stem + ".got.png": got, stem + ".diff.png": nil}
	diff, failure := check(path, got, cmp.Or(tolerance, &Tolerance{3, 0.001}))
	switch {
	case failure == nil:
	case *update:
		t.Logf("wrote %s", path)
		if err := save(path, got); err != nil {
			t.Error(err)
		}
	default:
		t.Errorf("%v\nthe picture is in %s.got.png; if it is right, run go test -dioramatest.update", failure, stem)
		evidence[stem+".diff.png"] = diff
	}
	for name, picture := range evidence {
		if failure == nil || *update || picture == nil {
			_ = os.Remove(name) // Mostly there is none.
		} else if err := save(name, picture); err != nil {
			t.Error(err)
		}
	}
}

// check returns the picture of the difference too, if there is one.
func check(path string, got image.Image, tolerance *Tolerance) (image.Image, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no golden file %s", path)
	} else if err != nil {
		return nil, err
	}
	want, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	switch d, size := Compare(got, want, tolerance.Level), got.Bounds().Size(); {
	case size != want.Bounds().Size():
		return d.Image, fmt.Errorf("the picture is %d×%d, and %s is %d×%d", size.X, size.Y, path, want.Bounds().Dx(), want.Bounds().Dy())
	case !(d.Share <= tolerance.Share):
		return d.Image, fmt.Errorf("%.3g%% of the pixels differ from %s, by up to %d of 255; they are red in its .diff.png", 100*d.Share, path, d.Largest)
	}
	return nil, nil
}

func save(path string, picture image.Image) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return diorama.SavePNG(path, picture)
}

// Difference is how two pictures differ.
type Difference struct {
	// Share is that of the pixels that differ, from 0 to 1.
	Share float64
	// Largest is the most that any channel differs by, of 255.
	Largest int
	// Image has those pixels in red, over the wanted picture in faint grey.
	Image *image.NRGBA
}

// Compare counts the pixels in which some channel differs by more than a level, of 255. The
// pictures are laid corner to corner, and a pixel that only one of them has differs.
// Colours are multiplied by alpha, so one counts as much as it shows.
func Compare(got, want image.Image, level int) Difference {
	a, b := got.Bounds(), want.Bounds()
	d, differing := Difference{Image: image.NewNRGBA(a.Sub(a.Min).Union(b.Sub(b.Min)))}, 0
	for y := range d.Image.Rect.Dy() {
		for x := range d.Image.Rect.Dx() {
			mine, inGot := pixel(got, x, y)
			theirs, inWant := pixel(want, x, y)
			apart := 255
			if inGot && inWant {
				apart = max(gap(mine.R, theirs.R), gap(mine.G, theirs.G), gap(mine.B, theirs.B), gap(mine.A, theirs.A))
			}
			grey := 192 + color.GrayModel.Convert(theirs).(color.Gray).Y/4
			shown := color.NRGBA{R: grey, G: grey, B: grey, A: 255}
			if d.Largest = max(d.Largest, apart); apart > level || inGot != inWant {
				shown, differing = color.NRGBA{R: 255, A: 255}, differing+1
			}
			d.Image.SetNRGBA(x, y, shown)
		}
	}
	d.Share = float64(differing) / float64(max(len(d.Image.Pix)/4, 1))
	return d
}

func pixel(picture image.Image, x, y int) (c color.RGBA, inside bool) {
	at := picture.Bounds().Min.Add(image.Pt(x, y))
	return color.RGBAModel.Convert(picture.At(at.X, at.Y)).(color.RGBA), at.In(picture.Bounds())
}

func gap(a, b uint8) int { return int(max(a, b) - min(a, b)) }
