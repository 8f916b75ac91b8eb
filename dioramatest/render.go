// Package dioramatest tests scenes in go test, with no display and no GPU.
//
//   - Draw a scene: [Render]. Step it, and draw it more than once: [NewEngine].
//   - Play input: [Click], [Type], [Press]. Test code that takes a device: [Device].
//   - Compare a picture with a golden file: [Golden]. With another picture: [Compare].
//
// To write the golden files, or to accept a change to them, run the package's tests with
// -dioramatest.update, and look at the pictures before you commit them.
//
// It draws with a driver that runs on the CPU if there is one, so that machines agree. That
// needs what "diorama doctor" checks for.
package dioramatest

import (
	"cmp"
	"image"
	"log/slog"
	"sync"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/frontend"
)

// Render is [diorama.Render] for a test, which it stops if the picture fails or has a problem.
// Options are as for [NewEngine].
func Render(t testing.TB, scene *frontend.Scene, options *diorama.Options) *image.NRGBA {
	t.Helper()
	picture, err := diorama.Render(t.Context(), scene, filled(t, options))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// NewEngine returns an engine that is closed when the test ends. Unless the options say
// otherwise, it draws 320×180 pixels, logs to the test, and shares a device with the tests
// that run beside it. Nil options are those defaults.
func NewEngine(t testing.TB, scene *frontend.Scene, options *diorama.Options) *diorama.Engine {
	t.Helper()
	engine, err := diorama.NewEngine(scene, filled(t, options))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	return engine
}

func filled(t testing.TB, options *diorama.Options) *diorama.Options {
	t.Helper()
	o := *cmp.Or(options, &diorama.Options{})
	if o.Width == 0 && o.Height == 0 {
		o.Width, o.Height = 320, 180
	}
	if o.Logger == nil {
		o.Logger = slog.New(slog.NewTextHandler(t.Output(), nil))
	}
	if o.Device == nil && !o.NoGPU {
		o.Device = Device(t)
	}
	return &o
}

// shared is open for as long as some test uses it, so that none is left when the tests end.
var shared struct {
	sync.Mutex
	device *diorama.Device
	users  int
}

// Device returns one that the tests which run beside this one share, for code that takes a device.
func Device(t testing.TB) *diorama.Device {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.users == 0 {
		var err error
		if shared.device, err = diorama.OpenDevice(&diorama.DeviceOptions{Software: true}); err != nil {
			// macOS has no driver that runs on the CPU.
			shared.device, err = diorama.OpenDevice(nil)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	shared.users++
	t.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		if shared.users--; shared.users > 0 {
			return
		}
		if err := shared.device.Close(); err != nil {
			t.Error(err)
		}
	})
	return shared.device
}
