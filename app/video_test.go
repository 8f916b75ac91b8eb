package app_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
)

// boxAt is where the slider's box is in a frame of 80×40, at 30 frames a second.
func boxAt(frame int) image.Rectangle { return image.Rect(35, 15, 45, 25).Add(image.Pt(2*frame, 0)) }

func wantFiles(t *testing.T, folder string, count int) {
	t.Helper()
	if files, err := os.ReadDir(folder); err != nil || len(files) != count {
		t.Errorf("the folder holds %v (%v), want %d files", files, err, count)
	}
}

func TestNumberedFrames(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "%d")
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	slider.Start(t, "-o", filepath.Join(folder, "100% %s%03d.PNG"), "--size", "80x40", "--fps", "30", "--frames", "4").Succeeds()
	wantFiles(t, folder, 4)
	for frame := 1; frame <= 4; frame++ {
		picture := testkit.ReadPNG(t, filepath.Join(folder, fmt.Sprintf("100%% %%s00%d.PNG", frame)))
		if got := testkit.Extent(picture, testkit.Is(green)); got != boxAt(frame) {
			t.Errorf("frame %d: the box covers %v, want %v", frame, got, boxAt(frame))
		}
	}
}

func TestVideo(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "-file:a b.MP4"
	if o := slider.Start(t, "--output="+name, "--size", "80x40", "--fps", "30").Succeeds(); strings.Contains(o.Stderr, "\r") {
		t.Errorf("it drew a bar in a pipe: %q", o.Stderr)
	}
	wantFiles(t, ".", 1)
	probed, err := exec.Command("ffprobe", "-v", "error", "-show_entries", "stream=codec_name,pix_fmt,color_range,color_space,color_transfer,color_primaries,r_frame_rate,nb_frames", "-of", "csv", "./"+name).Output()
	if got, want := strings.TrimSpace(string(probed)), "stream,h264,yuv420p,tv,bt709,iec61966-2-1,bt709,30/1,150"; err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	if said, err := exec.Command("ffmpeg", "-i", "./"+name, "-frames:v", "8", "%d.png").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for frame := 1; frame <= 8; frame++ {
		picture, want := testkit.ReadPNG(t, fmt.Sprint(frame, ".png")), boxAt(frame)
		got, middle := testkit.Extent(picture, func(c color.NRGBA) bool { return c.G > 140 }), picture.NRGBAAt(want.Min.X+5, 20)
		if got != want || middle.G < 245 || max(middle.R, middle.B) > 10 {
			t.Errorf("frame %d: the box covers %v in %v, want %v in green", frame, got, middle, want)
		}
	}
}

// ffmpegThat returns a folder with an ffmpeg that runs some lines of shell, and then the real one.
func ffmpegThat(t *testing.T, lines string) (folder string) {
	installed, err := exec.LookPath("ffmpeg")
	folder = t.TempDir()
	testkit.OK(t, err, os.WriteFile(filepath.Join(folder, "ffmpeg"), fmt.Appendf(nil, "#!/bin/sh\n%s\nexec '%s' \"$@\"", lines, installed), 0o777))
	return folder
}

func TestAVideoIsH264OrAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	const lacks = `case "$*" in *%s*) echo Unknown encoder >&2; exit 1;; esac`
	slider.With("PATH="+ffmpegThat(t, fmt.Sprintf(lacks, "264"))).Start(t, "-o", "out.mp4", "--record", "out.rec").Fails("cannot make H.264", "libopenh264", "Unknown encoder")
	wantFiles(t, ".", 0)

	// Few builds have both, so the one that is there plays the other's part.
	const standIn = `
for word; do shift; [ "$word" = libopenh264 ] && word=h264; set -- "$@" "$word"; done`
	slider.With("PATH="+ffmpegThat(t, fmt.Sprintf(lacks, "libx264")+standIn)).Start(t, "-o", "out.mp4", "--size", "80x40", "--frames", "2").Succeeds()
	wantFiles(t, ".", 1)
}

func TestWhatIsSeeThroughLiesOverBlackInAVideo(t *testing.T) {
	t.Chdir(t.TempDir())
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{Orthographic: true, Height: 2}, components.At(0, 0, 5))
	glass := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: asset.RGB(1, 0.5, 0).WithAlpha(0.25), AlphaMode: asset.Blend})
	scene.Spawn(components.Drawable{Mesh: asset.Box(2, 2, 1), Material: glass}, components.At(-1, 0, 0))
	flags := app.Flags{Output: "drawn.mp4", Size: app.Size{Width: 64, Height: 32}, Frames: new(2), Record: "run.rec"}
	testkit.OK(t, scene.SetFrameGraph(framegraph.Forward()), flags.Show(t.Context(), "", scene))
	testkit.OK(t, (&app.ReplayCommand{File: "run.rec", Output: "played.mp4"}).Run(t.Context()))

	// A quarter and an eighth of full light are 137 and 99 in sRGB.
	want := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	copy(want.Pix, []byte{137, 99, 0, 255, 0, 0, 0, 255})
	for _, video := range []string{"drawn.mp4", "played.mp4"} {
		testkit.OK(t, exec.Command("ffmpeg", "-i", video, "-frames:v", "1", video+".png").Run())
		picture, got := testkit.ReadPNG(t, video+".png"), image.NewNRGBA(want.Rect)
		got.Set(0, 0, picture.At(16, 16))
		got.Set(1, 0, picture.At(48, 16))
		if dioramatest.Compare(got, want, 3).Share > 0 {
			t.Errorf("%s has %v, want %v", video, got.Pix, want.Pix)
		}
	}
}

func TestAFailedVideoLeavesTheOldOne(t *testing.T) {
	folder, tools := t.TempDir(), t.TempDir()
	output := filepath.Join(folder, "out.mp4")
	if err := os.WriteFile(output, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	slider.With("PATH="+tools).Start(t, "-o", output).Fails("install ffmpeg", "OUT%04d.png")
	tools = ffmpegThat(t, `case "$*" in *draft) echo the disk is full >&2; exit 1;; esac`)
	for _, size := range []string{"2x2", "400x400"} { // One fits in a pipe's buffer.
		slider.With("PATH="+tools).Start(t, "-o", output, "--size", size, "--frames", "2").Fails("the disk is full")
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	scene := sliderScene()
	scene.AddSystem(func(t frontend.Tick) {
		if t.Frame == 20 {
			cancel()
		}
	})
	flags := app.Flags{Output: app.Output(output), Size: app.Size{Width: 16, Height: 16}}
	if err := flags.Show(ctx, "Slider", scene); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	wantFiles(t, folder, 1)
	if kept, err := os.ReadFile(output); string(kept) != "old" {
		t.Errorf("the old video is now %.20q (%v)", kept, err)
	}
}
