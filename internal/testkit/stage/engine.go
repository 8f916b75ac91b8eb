// Package stage sets up small scenes, draws them on a device that a package's tests share, and
// checks their pixels. A package that uses it calls [Main] from its TestMain.
package stage

import (
	"image"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"go.uber.org/goleak"
)

// Side is the width and height of most tests' pictures.
const Side = 64

var shared struct {
	sync.Mutex
	device *diorama.Device
}

// Main runs the tests, and fails them if they leave a goroutine or a GPU object behind.
func Main(m *testing.M) { goleak.VerifyTestMain(closingDevice{m}) }

type closingDevice struct{ *testing.M }

func (m closingDevice) Run() int {
	status := m.M.Run()
	if shared.device == nil {
		return status
	}
	if err := shared.device.Close(); err != nil {
		slog.Error(err.Error())
		return 1
	}
	return status
}

// Device returns the shared device. The first call opens it, so tests that draw nothing need no GPU.
func Device(t testing.TB) *diorama.Device {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.device == nil {
		device, err := diorama.OpenDevice(nil)
		testkit.OK(t, err)
		shared.device = device
	}
	return shared.device
}

// NewEngine starts an engine that the test's end closes. By default it uses the shared device,
// is [Side] pixels square, and logs nothing.
func NewEngine(t testing.TB, scene *frontend.Scene, options diorama.Options) *diorama.Engine {
	t.Helper()
	if !options.NoGPU {
		options.Device = Device(t)
	}
	if options.Width == 0 {
		options.Width, options.Height = Side, Side
	}
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	return dioramatest.NewEngine(t, scene, &options)
}

// Step runs this many frames, in which no time passes.
func Step(t testing.TB, e *diorama.Engine, frames int) {
	t.Helper()
	for range frames {
		testkit.OK(t, e.Step(t.Context(), 0))
	}
}

// Render draws a scene once, [Side] pixels square.
func Render(t testing.TB, scene *frontend.Scene) *image.NRGBA {
	t.Helper()
	return Keep(t, dioramatest.Render(t, scene, &diorama.Options{Width: Side, Height: Side, Device: Device(t)}), nil)
}

// RenderSized draws a scene once, at any size.
func RenderSized(t testing.TB, scene *frontend.Scene, width, height int) *image.NRGBA {
	t.Helper()
	return Keep(t, dioramatest.Render(t, scene, &diorama.Options{Width: width, Height: height, Device: Device(t)}), nil)
}

// ExpectSeamless checks that crops with odd corners, as a wall's screens may have, show what the whole picture does.
// Up to a share of their pixels may differ by more than two levels. It returns the picture.
func ExpectSeamless(t testing.TB, scene *frontend.Scene, width, height int, share float64) *image.NRGBA {
	t.Helper()
	e := NewEngine(t, scene, diorama.Options{Width: width, Height: height})
	whole, middle := Image(t, e), image.Pt(width/2|1, height/2|1)
	for _, part := range []image.Rectangle{{Max: middle}, {middle, whole.Rect.Max}, {middle.Sub(middle.Div(5)), middle.Add(middle.Div(5))}} {
		if d := dioramatest.Compare(testkit.Must(e.Crop(t.Context(), part)), whole.SubImage(part), 2); d.Share > share {
			t.Errorf("%.3f%% of the crop %v differs from the whole picture, by up to %d", 100*d.Share, part, d.Largest)
		}
	}
	return whole
}

// ExpectSame checks that two pictures differ nowhere by more than some levels.
func ExpectSame(t testing.TB, what string, got, want image.Image, levels int) {
	t.Helper()
	if d := dioramatest.Compare(got, want, levels); d.Share > 0 {
		t.Errorf("%s: %.2f%% of the pixels differ, by up to %d", what, 100*d.Share, d.Largest)
	}
}

// Image returns an engine's picture, and stops the test if it has a problem.
func Image(t testing.TB, e *diorama.Engine) *image.NRGBA {
	t.Helper()
	img, err := e.Image(t.Context())
	return Keep(t, img, err)
}

// Keep stops the test on an error. Otherwise it returns the picture, which it saves under the
// test's name in the folder that DIORAMA_PICTURES names, if any.
func Keep(t testing.TB, img *image.NRGBA, err error) *image.NRGBA {
	t.Helper()
	if folder := os.Getenv("DIORAMA_PICTURES"); folder != "" && err == nil {
		err = diorama.SavePNG(filepath.Join(folder, strings.ReplaceAll(t.Name(), "/", "-")+".png"), img)
	}
	testkit.OK(t, err)
	return img
}
