package main

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

var defaultBackground = color.NRGBA{R: 88, G: 94, B: 106, A: 255}

func modelExtent(picture *image.NRGBA) image.Rectangle {
	background := picture.NRGBAAt(0, 0)
	return testkit.Extent(picture, func(c color.NRGBA) bool { return c != background })
}

// framed checks that a model fills the picture one way, and is in its middle.
func framed(t *testing.T, picture *image.NRGBA) image.Rectangle {
	t.Helper()
	extent, size := modelExtent(picture), picture.Rect.Size()
	share := max(float64(extent.Dx())/float64(size.X), float64(extent.Dy())/float64(size.Y))
	middle := extent.Min.Add(extent.Max)
	offX, offY := float64(middle.X)/float64(2*size.X)-0.5, float64(middle.Y)/float64(2*size.Y)-0.5
	t.Logf("covers %v: %.3f of a side, off centre by %.3f, %.3f", extent, share, offX, offY)
	if math.Abs(share-0.88) > 0.02 || max(math.Abs(offX), math.Abs(offY)) > 0.005 {
		t.Errorf("the model is not framed in %v", size)
	}
	return extent
}

func TestRenderFramesTheModel(t *testing.T) {
	for name, box := range map[string]struct{ size, centre mgl64.Vec3 }{
		"tall":    {size: mgl64.Vec3{1, 30, 1}},
		"wide":    {size: mgl64.Vec3{30, 1, 1}},
		"deep":    {size: mgl64.Vec3{1, 1, 30}},
		"floor":   {size: mgl64.Vec3{5, 1e-4, 5}},
		"wall":    {size: mgl64.Vec3{5, 5, 1e-4}},
		"side":    {size: mgl64.Vec3{1e-4, 5, 5}},
		"tiny":    {size: mgl64.Vec3{1e-6, 1e-6, 1e-6}},
		"huge":    {size: mgl64.Vec3{1e7, 1e7, 1e7}},
		"far off": {size: mgl64.Vec3{1, 1, 1}, centre: mgl64.Vec3{6e6, -2e6, 4e6}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			picture := render(t, save(t, boxGLTF(box.size, box.centre)), "--no-ground")
			if size, corner := picture.Rect.Size(), picture.NRGBAAt(0, 0); size != image.Pt(1280, 720) || corner != defaultBackground {
				t.Errorf("the picture is %v, on %v", size, corner)
			}
			framed(t, picture)
			if middle := picture.NRGBAAt(640, 360); middle.G < 130 {
				t.Errorf("a white box came out as %v", middle)
			}
		})
	}
}

func TestRenderFramesAnyAspect(t *testing.T) {
	for _, size := range []string{"120x400", "600x120"} {
		framed(t, render(t, save(t, cubeGLTF()), "--size", size, "--no-ground"))
	}
}

func TestRenderFramesAroundATarget(t *testing.T) {
	picture := render(t, save(t, cubeGLTF()), "--size", "200x200", "--target", "2,0,0", "--no-ground")
	if got := modelExtent(picture); got.Empty() || !got.In(image.Rect(10, 10, 100, 190)) {
		t.Errorf("the model covers %v, want all of it, on the left", got)
	}
}

func TestRenderUp(t *testing.T) {
	alongZ := save(t, boxGLTF(mgl64.Vec3{1, 2, 8}, mgl64.Vec3{3, 4, 5}))
	alongY := save(t, boxGLTF(mgl64.Vec3{1, 8, 2}, mgl64.Vec3{3, 5, -4}))
	got := framed(t, render(t, alongZ, "--size", "200x200", "--up", "z", "--no-ground"))
	if want := modelExtent(render(t, alongY, "--size", "200x200", "--no-ground")); got != want {
		t.Errorf("the model covers %v, but its twin with Y up covers %v", got, want)
	}

	// Coordinates are the model's own, and the eye is below the box.
	picture := render(t, alongZ, "--size", "200x200", "--up", "z", "--plain", "--fov", "90",
		"--eye", "3,-7,0", "--target", "3,0,0", "--sun", "0,1,0")
	if got, want := modelExtent(picture), image.Rect(95, 10, 105, 92); got != want || picture.NRGBAAt(100, 50).G < 200 {
		t.Errorf("the model covers %v in %v, want %v and lit", got, picture.NRGBAAt(100, 50), want)
	}
}

func TestRenderBackground(t *testing.T) {
	for flag, want := range map[string]color.NRGBA{"10,200,30": {R: 10, G: 200, B: 30, A: 255}, "0,0,0": {A: 255}, "none": {}} {
		picture := render(t, save(t, cubeGLTF()), "--size", "64x64", "--background", flag)
		if corner, middle := picture.NRGBAAt(0, 0), picture.NRGBAAt(32, 32); corner != want || middle.A != 255 {
			t.Errorf("%s: the corner is %v and the middle %v", flag, corner, middle)
		}
	}
}

func TestRenderSun(t *testing.T) {
	for _, c := range []struct {
		sun, lux string
		// received is the light on the face, in lux.
		received float32
	}{{"0,0,-5", "2", 2}, {"-4,0,-3", "2", 1.2}, {"0,0,1", "2", 0}, {"0,0,-1", "0", 0}} {
		picture := render(t, save(t, cubeGLTF()), "--size", "32x32", "--plain", "--eye", "0,0,4", "--sun", c.sun, "--lux", c.lux)
		// A rough white dielectric reflects about 97% of what a Lambertian surface does.
		grey := 0.97 * c.received / math.Pi
		r, g, b, _ := asset.RGB(grey, grey, grey).SRGB()
		if got, want := picture.NRGBAAt(16, 16), (color.NRGBA{R: r, G: g, B: b}); colorDistance(got, want) > 2 {
			t.Errorf("--sun %s --lux %s: the face is %v, want %v", c.sun, c.lux, got, want)
		}
	}
}

func TestRenderClips(t *testing.T) {
	for _, flag := range []string{"--near=5", "--far=3"} {
		if got := modelExtent(render(t, save(t, cubeGLTF()), "--size", "32x32", "--eye", "0,0,4", "--no-ground", flag)); !got.Empty() {
			t.Errorf("%s leaves %v", flag, got)
		}
	}
}

func TestRenderInAnEnvironment(t *testing.T) {
	// Each pixel is (0.5, 0.25, 0.125), to a part in 64.
	hdr := filepath.Join(t.TempDir(), "amber.HDR")
	if err := os.WriteFile(hdr, []byte("#?RADIANCE\n\n-Y 1 +X 2\n\x80\x40\x20\x80\x80\x40\x20\x80"), 0o600); err != nil {
		t.Fatal(err)
	}
	r, g, b, _ := asset.RGB(0.5, 0.25, 0.125).SRGB()
	picture := render(t, save(t, cubeGLTF()), "--size", "32x32", "--plain", "--environment", hdr)
	if want := (color.NRGBA{R: r, G: g, B: b}); colorDistance(picture.NRGBAAt(0, 0), want) > 1 || colorDistance(picture.NRGBAAt(16, 16), want) > 1 {
		t.Errorf("the sky is %v and a white box %v, want %v", picture.NRGBAAt(0, 0), picture.NRGBAAt(16, 16), want)
	}

	// Two stops down, the tone map takes off 6.25x² less than the least channel, x.
	const least = 0.125 / 4
	const off = least - 6.25*least*least
	r, g, b, _ = asset.RGB(0.5/4-off, 0.25/4-off, least-off).SRGB()
	picture = render(t, save(t, cubeGLTF()), "--size", "32x32", "--environment", hdr, "--exposure", "-2", "--background", "none")
	if want := (color.NRGBA{R: r, G: g, B: b}); picture.NRGBAAt(0, 0).A != 0 || colorDistance(picture.NRGBAAt(16, 16), want) > 1 {
		t.Errorf("the corner is %v and the box %v, want none and %v", picture.NRGBAAt(0, 0), picture.NRGBAAt(16, 16), want)
	}
}

func TestRenderAPoster(t *testing.T) {
	picture := render(t, save(t, boxGLTF(mgl64.Vec3{900, 1, 1}, mgl64.Vec3{})), "--size", "20000x40", "--plain", "--fov", "0.1", "--eye", "0,0,1146.415")
	if got, want := modelExtent(picture), image.Rect(1000, 10, 19000, 30); got != want {
		t.Errorf("the model covers %v, want %v", got, want)
	}
}
