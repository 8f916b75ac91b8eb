package app_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/internal/testkit"
)

// ownDepth has a flag with the name of a standard one.
type ownDepth struct {
	app.Flags
	Depth int
}

func (c *ownDepth) Run(ctx context.Context) error {
	fmt.Print(c.Depth)
	return c.Show(ctx, "", sliderScene())
}

func filesHere() (names []string) {
	for _, entry := range testkit.Must(os.ReadDir(".")) {
		names = append(names, entry.Name())
	}
	return names
}

func TestWallsAndReplaysSenseWhatAProgramDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	flags := func(name string) app.SensorFlags {
		return app.SensorFlags{Depth: name + "%d.tif", Normals: name + "n%d.png", Entities: name + "e%d.png"}
	}
	for name, more := range map[string]string{"own": "--record run.rec -o own%d.png", "wall": "--wall 2x1"} {
		f := flags(name)
		slider.Start(t, append(strings.Fields(more), "--size", "80x40", "--frames", "3", "--depth", f.Depth, "--normals", f.Normals, "--entities", f.Entities)...).Succeeds()
	}
	testkit.OK(t, (&app.ReplayCommand{File: "run.rec", SensorFlags: flags("replay")}).Run(t.Context()))

	for frame := 1; frame <= 3; frame++ {
		box, ids := image.Rect(35, 15, 45, 25).Add(image.Pt(frame, 0)), testkit.ReadPNG(t, fmt.Sprintf("owne%d.png", frame))
		if got := testkit.Extent(ids, func(c color.NRGBA) bool { return c != color.NRGBA{A: 255} }); got != box ||
			testkit.Extent(testkit.ReadPNG(t, fmt.Sprintf("own%d.png", frame)), testkit.Is(green)) != box {
			t.Errorf("in frame %d the box's id covers %v, want %v as its colour", frame, got, box)
		}
		for _, pattern := range []string{"%s%d.tif", "%sn%d.png", "%se%d.png", "%se%d.json"} {
			read := func(name string) []byte { return testkit.Must(os.ReadFile(fmt.Sprintf(pattern, name, frame))) }
			if want := read("own"); !slices.Equal(read("wall"), want) || !slices.Equal(read("replay"), want) {
				t.Errorf("%s differs on a wall, or in a replay", fmt.Sprintf(pattern, "own", frame))
			}
		}
	}
}

func TestAProgramKeepsAFlagThatHasASensorsName(t *testing.T) {
	t.Chdir(t.TempDir())
	o := slider.With("OWN_DEPTH=1").Start(t, "--size", "8x8", "--depth", "7", "--sensor-depth", "d.tif", "--normals", "n.png").Succeeds()
	if got := filesHere(); o.Stdout != "7" || !slices.Equal(got, []string{"d.tif", "n.png"}) {
		t.Errorf("it said %q and saved %q", o.Stdout, got)
	}
}

func TestSensorFlagsThatCannotWork(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, phrase := range map[string]string{
		"--depth d.png":                         `--depth: "d.png" must end in .tif or .tiff`,
		"--normals n.jpg":                       `--normals: "n.jpg" must end in .png`,
		"--entities none/e.png":                 "no folder",
		"-o a.png --normals ./a.png":            "-o needs a file of its own, and --normals also writes",
		"--normals a%d.png --entities a%d.png":  "--normals needs a file of its own",
		"--normals a1%d.png --entities a%d.png": "--normals needs a file of its own, and --entities also writes a11.png",
		"--entities e.png --trace e.json":       "the table of --entities also writes e.json",
		"-o a.mp4 --depth d.tif":                "--depth needs a frame number, as in OUT%04d.tif",
		"-o a.png --depth d%d.tif":              "-o needs a frame number too",
		"--depth d%d-%d.tif":                    "a frame number too many",
		"--depth d.tif --frames 0":              "at least 1",
	} {
		slider.Start(t, strings.Fields(flags)...).Fails(phrase)
	}
	if left := filesHere(); left != nil {
		t.Errorf("%q were saved", left)
	}
}
