package gpu

import (
	"bufio"
	"image"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
)

// xWindow is a window on an X server of the test's own.
type xWindow struct {
	Window
	t    *testing.T
	xlib uintptr
}

func startXvfb(t *testing.T) (display string) {
	t.Helper()
	if _, err := exec.LookPath("Xvfb"); err != nil {
		t.Skip("presenting needs Xvfb")
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "64x64x24", "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	testkit.OK(t, err)
	testkit.OK(t, server.Start())
	t.Cleanup(func() {
		testkit.OK(t, server.Process.Signal(os.Interrupt))
		testkit.OK(t, server.Wait())
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	testkit.OK(t, err)
	return ":" + strings.TrimSpace(number)
}

func openXWindow(t *testing.T, size image.Point) *xWindow {
	t.Helper()
	display := startXvfb(t)
	xlib, err := purego.Dlopen("libX11.so.6", purego.RTLD_NOW)
	testkit.OK(t, err)
	w := &xWindow{t: t, xlib: xlib}
	var open func(string) uintptr
	purego.RegisterLibFunc(&open, xlib, "XOpenDisplay")
	if w.Display = open(display); w.Display == 0 {
		t.Fatalf("cannot open display %s", display)
	}
	t.Cleanup(func() { w.call("XCloseDisplay", w.Display) })
	root := w.call("XDefaultRootWindow", w.Display)
	w.Handle = w.call("XCreateSimpleWindow", w.Display, root, 0, 0, uintptr(size.X), uintptr(size.Y), 0, 0, 0)
	w.request("XMapWindow")
	return w
}

func (w *xWindow) call(name string, args ...uintptr) uintptr {
	function, err := purego.Dlsym(w.xlib, name)
	testkit.OK(w.t, err)
	result, _, _ := purego.SyscallN(function, args...)
	return result
}

// request does something to the window and waits for the server.
func (w *xWindow) request(name string, args ...uintptr) {
	w.call(name, append([]uintptr{w.Display, w.Handle}, args...)...)
	w.call("XSync", w.Display, 0)
}

func (w *xWindow) screenshot(size image.Point) Pixels {
	const allPlanes, zPixmap = ^uintptr(0), 2
	picture := w.call("XGetImage", w.Display, w.Handle, 0, 0, uintptr(size.X), uintptr(size.Y), allPlanes, zPixmap)
	defer w.call("XDestroyImage", picture)
	return Pixels{Width: size.X, Height: size.Y, Data: texels(size.X, size.Y, func(x, y int) rgba {
		v := w.call("XGetPixel", picture, uintptr(x), uintptr(y))
		return rgba{byte(v >> 16), byte(v >> 8), byte(v), 255}
	})}
}

func gradient(x, y int) rgba { return rgba{byte(8 * x), byte(8 * y), 128, 255} }

func presentation(size image.Point) *frame.Frame {
	return &frame.Frame{
		Textures: []frame.Texture{{
			ID: targetID, Format: frame.SRGBA8, Width: size.X, Height: size.Y, Pixels: texels(size.X, size.Y, gradient),
		}},
		Presents: []frame.Present{{Texture: targetID}},
		Releases: []frame.ID{targetID},
	}
}

// present shows a gradient often enough for it to have passed through the swap chain.
func present(t *testing.T, c *Context, size image.Point) {
	t.Helper()
	var last Result
	for range 8 {
		last = run(c, presentation(size))
		testkit.OK(t, last.Err)
	}
	if last.Stale {
		t.Fatal("the window is still stale")
	}
}

func TestPresent(t *testing.T) {
	small, large := image.Pt(17, 9), image.Pt(32, 31)
	w := openXWindow(t, small)
	d := openDevice(t)
	for _, w.NoVSync = range []bool{false, true} {
		c := openContext(t, d, &w.Window)
		for _, size := range []image.Point{large, small} {
			w.request("XResizeWindow", uintptr(size.X), uintptr(size.Y))
			// While a window is resized, its frames lag behind it.
			testkit.OK(t, run(c, presentation(large.Add(small).Sub(size))).Err)
			present(t, c, size)
			expect(t, w.screenshot(size), 1, gradient)
		}
		live := d.LiveObjects()
		present(t, c, small)
		if now := d.LiveObjects(); now != live {
			t.Errorf("presenting took the live objects from %d to %d", live, now)
		}
		testkit.OK(t, c.Close())
	}
}

func TestPresentWithoutSRGBFormat(t *testing.T) {
	size := image.Pt(32, 32)
	w := openXWindow(t, size)
	c := openContext(t, openDevice(t), &w.Window)
	testkit.OK(t, c.device.thread.Do("configure", func() error {
		s := c.executor.surfaces[""]
		s.format, s.size = surfaceFormats[2], size
		s.handle.Configure(s.device, s.format.native, s.mode, size.X, size.Y)
		return nil
	}))
	present(t, c, size)
	expect(t, w.screenshot(size), 1, gradient)
}

func TestPresentFaults(t *testing.T) {
	size := image.Pt(8, 8)
	w := openXWindow(t, size)
	c := openContext(t, openDevice(t), &w.Window)
	testkit.ExpectError(t, run(c, &frame.Frame{Presents: []frame.Present{{Texture: 99}}}).Err, "no texture 99")
	depth := presentation(size)
	depth.Textures[0].Format, depth.Textures[0].Pixels = frame.Depth32Float, nil
	testkit.ExpectError(t, run(c, depth).Err, "not a colour one")
	present(t, c, size)

	w.request("XDestroyWindow")
	if r := run(c, presentation(size)); r.Err == nil && !r.Stale {
		t.Error("presented to a window that has gone")
	}
	testkit.ExpectError(t, run(c, presentation(size.Mul(2))).Err, "cannot present")
	stillWorks(t, c)
}

func TestDeviceLostWhilePresenting(t *testing.T) {
	size := image.Pt(8, 8)
	w := openXWindow(t, size)
	d := openDevice(t)
	c := openContext(t, d, &w.Window)
	f := presentation(size)
	f.Releases = nil
	testkit.OK(t, run(c, f).Err)
	testkit.ExpectError(t, d.thread.Do("present", func() error {
		s := c.executor.surfaces[""]
		target, err := s.acquire(size)
		if err != nil {
			return err
		}
		s.device.Destroy()
		return s.paint(target, []pane{{texture: c.executor.objects[targetID].(*texture)}})
	}), "lost")
	testkit.ExpectError(t, run(c, &frame.Frame{Presents: []frame.Present{{Texture: targetID}}}).Err, "lost")
}

func TestASuboptimalSurfaceIsConfiguredAgainOnce(t *testing.T) {
	size, driver := image.Pt(8, 8), testkit.UseFaultyDriver(t)
	w := openXWindow(t, size)
	c := openContext(t, openDevice(t), &w.Window)
	for round := 1; round <= 2; round++ {
		present(t, c, size)
		stop := driver.Start("suboptimal")
		present(t, c, size)
		expect(t, w.screenshot(size), 1, gradient)
		if stop(); driver.Swapchains() != 1+round {
			t.Errorf("after %d spells there have been %d swap chains", round, driver.Swapchains())
		}
	}
}

func TestTheAdapterIsOneThatReachesTheWindow(t *testing.T) {
	size, driver := image.Pt(8, 8), testkit.UseFaultyDriver(t)
	driver.Use(driver.Faulty, driver.Sound)
	driver.Start("headless")
	w := openXWindow(t, size)
	for _, window := range []*Window{nil, &w.Window} {
		d, err := Open(Options{Window: window})
		testkit.OK(t, err)
		// The headless one does not say that it is software.
		if d.Info().Software != (window != nil) {
			t.Errorf("for the window %v, got %+v", window, d.Info())
		}
		if window != nil {
			c := openContext(t, d, window)
			present(t, c, size)
			expect(t, w.screenshot(size), 1, gradient)
			testkit.OK(t, c.Close())
		}
		testkit.OK(t, d.Close())
	}
}
