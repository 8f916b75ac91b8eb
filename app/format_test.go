package app_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
)

var orange = color.NRGBA{R: 230, G: 120, B: 20, A: 255}

// shootCards saves a frame of 41×21 pixels for each card, which is orange on nothing, and records them in run.rec.
func shootCards(t *testing.T, output app.Output, alpha float32, cards ...image.Rectangle) {
	t.Helper()
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Orthographic: true, Height: 21}, components.At(20.5, -10.5, 5))
	paint := asset.MaterialOptions{Shading: asset.Unlit, Color: asset.SRGB(orange.R, orange.G, orange.B).WithAlpha(alpha), AlphaMode: asset.Blend}
	card := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(paint)})
	scene.AddSystem(func(tick frontend.Tick) {
		r := cards[tick.Frame-1]
		middle := r.Min.Add(r.Max)
		ecs.Set(scene.World(), card, components.At(float64(middle.X)/2, -float64(middle.Y)/2, 0).Scaled(float64(r.Dx()), float64(r.Dy()), 1))
	})
	flags := app.Flags{Output: output, Size: app.Size{Width: 41, Height: 21}, Frames: new(len(cards)), Record: "run.rec"}
	testkit.OK(t, scene.SetFrameGraph(framegraph.Forward()), flags.Show(t.Context(), "", scene))
}

var wholeCard, leftCard, rightCard = image.Rect(0, 0, 41, 21), image.Rect(2, 2, 18, 18), image.Rect(22, 4, 38, 20)

func near(got color.Color, want color.NRGBA, tolerance int) bool {
	a, b := image.NewNRGBA(image.Rect(0, 0, 1, 1)), image.NewNRGBA(image.Rect(0, 0, 1, 1))
	a.Set(0, 0, got)
	b.Set(0, 0, want)
	return dioramatest.Compare(a, b, tolerance).Share == 0
}

func TestAJPEGLiesOverWhite(t *testing.T) {
	t.Chdir(t.TempDir())
	// The cards fill whole blocks of the JPEG, so that no edge rings.
	shootCards(t, "%d.JPG", 0.5, image.Rect(0, 0, 16, 16), image.Rect(16, 0, 32, 16))
	testkit.OK(t, (&app.ReplayCommand{File: "run.rec", Output: "last.jpeg"}).Run(t.Context()))
	white, pale := color.NRGBA{R: 255, G: 255, B: 255, A: 255}, color.NRGBA{R: 242, G: 187, B: 137, A: 255}
	for name, want := range map[string][2]color.NRGBA{"1.JPG": {pale, white}, "2.JPG": {white, pale}, "last.jpeg": {white, pale}} {
		file, err := os.Open(name)
		testkit.OK(t, err)
		picture, err := jpeg.Decode(file)
		testkit.OK(t, err, file.Close())
		if left, right := picture.At(10, 10), picture.At(30, 10); picture.Bounds() != wholeCard || !near(left, want[0], 3) || !near(right, want[1], 3) {
			t.Errorf("%s is %v, with %v and %v; want %v", name, picture.Bounds(), left, right, want)
		}
	}
}

// playGIF returns the frames as a browser shows them.
func playGIF(t *testing.T, name string) (shown []*image.NRGBA) {
	t.Helper()
	file, err := os.Open(name)
	testkit.OK(t, err)
	all, err := gif.DecodeAll(file)
	testkit.OK(t, err, file.Close())
	canvas := image.NewNRGBA(image.Rect(0, 0, all.Config.Width, all.Config.Height))
	for i, frame := range all.Image {
		if all.LoopCount != 0 || all.Delay[i] != 2 {
			t.Errorf("%s has a loop count of %d, and delays of %v", name, all.LoopCount, all.Delay)
		}
		draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
		shown = append(shown, &image.NRGBA{Pix: append([]byte{}, canvas.Pix...), Stride: canvas.Stride, Rect: canvas.Rect})
		if all.Disposal[i] == gif.DisposalBackground {
			draw.Draw(canvas, frame.Rect, image.Transparent, image.Point{}, draw.Src)
		}
	}
	return shown
}

func TestAGIFLoopsAndKeepsNothingOfEarlierFrames(t *testing.T) {
	for name, cards := range map[string][]image.Rectangle{
		"holed": {leftCard, rightCard, rightCard, image.Rect(5, 5, 6, 6), leftCard},
		"mixed": {leftCard, wholeCard, rightCard, wholeCard},
		"solid": {wholeCard, wholeCard},
		"lone":  {leftCard},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			shootCards(t, "drawn.GIF", 0.75, cards...)
			testkit.OK(t, (&app.ReplayCommand{File: "run.rec", Output: "played.gif"}).Run(t.Context()))
			wantFiles(t, ".", 3)
			for _, file := range []string{"drawn.GIF", "played.gif"} {
				frames := playGIF(t, file)
				if len(frames) != len(cards) {
					t.Fatalf("%s has %d frames, want %d", file, len(frames), len(cards))
				}
				for i, frame := range frames {
					want := image.NewNRGBA(wholeCard)
					draw.Draw(want, cards[i], image.NewUniform(orange), image.Point{}, draw.Src)
					if name == "mixed" {
						want.SetNRGBA(0, 0, color.NRGBA{})
					}
					if off := dioramatest.Compare(frame, want, 2).Share; off > 0 {
						t.Errorf("in %s, %.3f of frame %d is wrong", file, off, i+1)
					}
				}
			}
		})
	}
}

func TestAWebMKeepsAlpha(t *testing.T) {
	t.Chdir(t.TempDir())
	shootCards(t, "drawn.WebM", 0.5, leftCard, rightCard)
	testkit.OK(t, (&app.ReplayCommand{File: "run.rec", Output: "played.webm"}).Run(t.Context()))
	half := orange
	half.A = 128
	for _, video := range []string{"drawn.WebM", "played.webm"} {
		// ffmpeg's own decoder of VP9 drops alpha.
		testkit.OK(t, exec.Command("ffmpeg", "-y", "-c:v", "libvpx-vp9", "-i", video, "%d.png").Run())
		for frame, x := range map[string]int{"1.png": 10, "2.png": 30} {
			picture := testkit.ReadPNG(t, frame)
			if on, off := picture.NRGBAAt(x, 10), picture.NRGBAAt(40-x, 10); picture.Rect != wholeCard || !near(on, half, 4) || off.A > 1 {
				t.Errorf("in %s, %s is %v, with %v on the card and %v off it", video, frame, picture.Rect, on, off)
			}
		}
	}
	wantFiles(t, ".", 5)
}

func TestAGIFOrAWebMThatCannotBeMadeIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	const refuses = `case "$*" in *%s*) echo It cannot >&2; exit 1;; esac`
	for _, c := range [][3]string{
		{"out.webm", "libvpx", "cannot make VP9; install one that has libvpx-vp9"}, {"out.gif", "gif", "cannot make GIF"},
		{"out.gif", "palettegen", "save out.gif"}, {"out.gif", "paletteuse", "save out.gif"},
	} {
		flags := strings.Fields("--size 8x8 --frames 2 -o " + c[0])
		slider.With("PATH="+ffmpegThat(t, fmt.Sprintf(refuses, c[1]))).Start(t, flags...).Fails(c[2], "It cannot")
		slider.With("PATH="+t.TempDir()).Start(t, flags...).Fails("install ffmpeg")
	}
	wantFiles(t, ".", 0)
}
