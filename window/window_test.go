//go:build cgo

package window_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

var (
	red   = color.NRGBA{R: 255, A: 255}
	green = color.NRGBA{G: 255, A: 255}
	blue  = color.NRGBA{B: 255, A: 255}

	firstSize = image.Pt(320, 240)
)

// square checks that a picture has this size, and that one colour fills a square
// whose side is a share of its height, shifted by some pixels from its middle.
func square(size image.Point, c color.NRGBA, share float64, shift image.Point) func(*image.NRGBA) error {
	half := int(math.Round(share * float64(size.Y) / 2))
	want := image.Rect(-half, -half, half, half).Add(size.Div(2)).Add(shift)
	return func(picture *image.NRGBA) error {
		got := testkit.Extent(picture, testkit.Is(c))
		if picture.Rect.Size() != size || !got.In(want.Inset(-1)) || !want.Inset(1).In(got) {
			return fmt.Errorf("%v covers %v of %v, want %v of %v", c, got, picture.Rect.Size(), want, size)
		}
		return nil
	}
}

func centred(size image.Point, c color.NRGBA, share float64) func(*image.NRGBA) error {
	return square(size, c, share, image.Point{})
}

// find waits for the program's nth window to show the big box, 4 m away.
func find(t *testing.T, display *testkit.Display, n int) (id string) {
	t.Helper()
	id = display.FindWindow(fmt.Sprint("Boxes ", n))
	display.Expect(id, "the first frame", centred(firstSize, red, 2.0/4))
	return id
}

func endsQuietly(t *testing.T, process *testkit.Process) {
	t.Helper()
	if said := process.Succeeds().Stderr; said != "" {
		t.Errorf("it said: %s", said)
	}
}

func TestOnADesktop(t *testing.T) {
	t.Parallel()
	display := testkit.StartDisplay(t)
	display.StartWindowManager()
	process := boxes.With(display.Env).Start(t)
	id := find(t, display, 1)

	display.Do("windowactivate --sync %s keydown space", id)
	display.Expect(id, "a held key", centred(firstSize, blue, 2.0/4))
	display.Do("keyup space")
	display.Expect(id, "a released key", centred(firstSize, red, 2.0/4))

	// Half the height is a quarter turn, to face the green box from 3 m.
	display.Do("mousemove --window %s 100 120 mousedown 1 mousemove --window %[1]s 220 120 mouseup 1", id)
	display.Expect(id, "a turn", centred(firstSize, green, 1.0/3))

	const distance = 5 / 1.15 / 1.15
	display.Do("click --repeat 2 --delay 20 4")
	display.Expect(id, "a zoom", centred(firstSize, green, 1/(distance-2)))

	size := image.Pt(400, 300)
	display.Do("windowsize %s %d %d", id, size.X, size.Y)
	display.Expect(id, "a resize", centred(size, green, 1/(distance-2)))

	// The target keeps up with the pointer, so what is nearer goes further.
	display.Do("mousemove --window %s 200 150 mousedown 3 mousemove --window %[1]s 200 170 mouseup 3", id)
	panned := image.Pt(0, int(math.Round(20*distance/(distance-2))))
	display.Expect(id, "a pan", square(size, green, 1/(distance-2), panned))

	display.Do("windowminimize --sync %s", id)
	display.Do("windowactivate --sync %s", id)
	display.Expect(id, "the restored window", square(size, green, 1/(distance-2), panned))

	display.Do("key alt+F4")
	endsQuietly(t, process)
}

func TestMinimisingReleasesKeys(t *testing.T) {
	t.Parallel()
	display := testkit.StartDisplay(t)
	display.StartWindowManager()
	process := boxes.With(display.Env).Start(t)
	id := find(t, display, 1)
	display.Do("windowactivate --sync %s keydown space", id)
	display.Expect(id, "a held key", centred(firstSize, blue, 2.0/4))
	display.Do("windowminimize --sync %s keyup space", id)
	display.Do("windowactivate --sync %s", id)
	display.Expect(id, "a released key", centred(firstSize, red, 2.0/4))

	display.Do("windowminimize --sync %s", id)
	interrupt(t, process)
}

func interrupt(t *testing.T, process *testkit.Process) {
	t.Helper()
	if err := process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	endsQuietly(t, process)
}

func TestWithNoWindowManager(t *testing.T) {
	t.Parallel()
	display := testkit.StartDisplay(t)
	process := boxes.With(display.Env).Start(t)
	id := find(t, display, 1)
	for _, size := range []image.Point{{400, 300}, {120, 160}} {
		display.Do("windowsize %s %d %d", id, size.X, size.Y)
		display.Expect(id, "a resize", centred(size, red, 2.0/4))
	}
	interrupt(t, process)
}

func TestDestroyedFromOutside(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"-busy=false", "-busy=true"} {
		t.Run(mode, func(t *testing.T) {
			display := testkit.StartDisplay(t)
			process := boxes.With(display.Env).Start(t, mode, "-windows=2")
			display.Do("windowclose %s", find(t, display, 1))
			display.Do("windowclose %s", find(t, display, 2))
			endsQuietly(t, process)
		})
	}
}

func TestALostDeviceClosesTheWindowWithAnError(t *testing.T) {
	display, driver := testkit.StartDisplay(t), testkit.UseFaultyDriver(t)
	for _, call := range []string{"vkQueueSubmit", "vkWaitSemaphores"} {
		process := boxes.With(display.Env).Start(t, "-busy=true")
		find(t, display, 1)
		mend := driver.Start(call)
		if o := process.Wait(); o.Status != 1 || !strings.Contains(o.Stderr, "the device is lost") {
			t.Errorf("in %s: status %d: %s", call, o.Status, o.Stderr)
		}
		mend()
	}
}

func TestADenseDisplayHasALargerWindowAndOverlay(t *testing.T) {
	t.Parallel()
	display, resources := testkit.StartDisplay(t), filepath.Join(t.TempDir(), "resources")
	if err := os.WriteFile(resources, []byte("Xft.dpi: 192\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	process := boxes.With(display.Env, "XENVIRONMENT="+resources).Start(t, "-button")
	id := display.FindWindow("Boxes 1")
	display.Expect(id, "the first frame", centred(firstSize.Mul(2), red, 2.0/4))
	display.Expect(id, "the overlay", func(picture *image.NRGBA) error {
		title, label := testkit.Extent(picture, testkit.Is(color.NRGBA{46, 52, 66, 255})), testkit.Extent(picture, testkit.Is(blue))
		if title.Min != image.Pt(20, 20) || title.Dx() != 200 || label.Dy() < 40 {
			return fmt.Errorf("the panel's title covers %v, and the label %v", title, label)
		}
		return nil
	})
	display.Do("mousemove --window %s 190 100 click 1", id)
	display.Expect(id, "a click on the button", func(picture *image.NRGBA) error {
		if box := testkit.Extent(picture, testkit.Is(red)); !box.Empty() {
			return fmt.Errorf("the box still covers %v", box)
		}
		return nil
	})
	interrupt(t, process)
}

func TestErrors(t *testing.T) {
	t.Parallel()
	boxes.Start(t).Fails("no display")
	boxes.With("SDL_VIDEODRIVER=dummy").Start(t).Fails("no display")

	shown := boxes.With(testkit.StartDisplay(t).Env)
	shown.Start(t, "-width=0").Fails("0×240")
	shown.Start(t, "-width=16385").Fails("from 1 to 16384")
	shown.With("VK_ICD_FILENAMES=" + t.TempDir() + "/none.json").Start(t).Fails("no adapter")
	if o := shown.Start(t, "-panic").Wait(); o.Status != 1 || !strings.Contains(o.Stderr, "out of boxes") {
		t.Errorf("a system's panic did not come back as an error: %+v", o)
	}
}

func TestTypingGoesToAFieldAndNotToTheProgram(t *testing.T) {
	t.Parallel()
	display := testkit.StartDisplay(t)
	process := boxes.With(display.Env).Start(t, "-field")
	id := find(t, display, 1)
	const click = "mousemove --window %s 90 50 click 1 key "
	display.Do("windowfocus --sync %s", id)
	display.Do(click+"q Escape", id)
	display.Do(click+"a space B c BackSpace Home 1 Return", id)
	display.Do("key Escape")
	if got := process.Succeeds().Stdout; got != "1a B\n" {
		t.Errorf("it printed %q", got)
	}
}
