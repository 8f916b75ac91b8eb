package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/testkit"
)

const (
	leastOverlap = 0.98
	// mostColorError is a mean over channels and covered pixels, out of 255.
	mostColorError = 4
	// mostBoundsError is a share of the diagonal.
	mostBoundsError = 0.001
)

// features is what a glTF file says of itself, read without the loader under test.
type features struct {
	Materials      []struct{ AlphaMode string }
	ExtensionsUsed []string
}

func readFeatures(t *testing.T, path string) (f features) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if bytes.HasPrefix(text, []byte("glTF")) {
		text = text[20:][:binary.LittleEndian.Uint32(text[12:])]
	}
	if err := json.Unmarshal(text, &f); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return f
}

func (f features) blends() bool {
	return slices.Contains(f.ExtensionsUsed, "KHR_materials_transmission") || slices.ContainsFunc(f.Materials, func(m struct{ AlphaMode string }) bool { return m.AlphaMode == "BLEND" })
}

func TestAgainstReference(t *testing.T) {
	cases := testkit.ReferenceCases(t)
	if len(cases) < 60 {
		t.Errorf("there are only %d cases", len(cases))
	}
	for _, c := range slices.Concat(cases, testkit.MaterialCases(t)) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			compareInfo(t, c)
			if len(c.ExtensionsIgnored) > 0 {
				compareSilhouette(t, c)
				c.File = withoutExtensions(t, c.File, c.ExtensionsIgnored)
			}
			if c.Compare == "lit" {
				comparePicture(t, c, readFeatures(t, c.File))
			} else {
				compareSilhouette(t, c)
			}
		})
	}
}

// withoutExtensions returns a copy of a model in which some extensions have names that no loader knows.
func withoutExtensions(t *testing.T, path string, names []string) string {
	folder := t.TempDir()
	testkit.OK(t, os.CopyFS(folder, os.DirFS(filepath.Dir(path))))
	text, err := os.ReadFile(path)
	testkit.OK(t, err)
	for _, name := range names {
		text = bytes.ReplaceAll(text, []byte(name), []byte("OFF"+name[len("KHR"):]))
	}
	path = filepath.Join(folder, filepath.Base(path))
	testkit.OK(t, os.WriteFile(path, text, 0o600))
	return path
}

func poseFlags(c testkit.ReferenceCase) []string {
	if c.Animation == nil {
		return nil
	}
	return []string{"--animation", fmt.Sprint(c.Animation.Index), "--time", fmt.Sprint(c.Animation.Time)}
}

func renderCase(t *testing.T, c testkit.ReferenceCase, background string, light ...string) *image.NRGBA {
	return render(t, c.File, slices.Concat([]string{"--plain", "--background", background,
		"--size", fmt.Sprintf("%dx%d", c.Setup.Width, c.Setup.Height),
		"--eye", commas(c.Camera.Eye), "--target", commas(c.Camera.Target), "--fov", fmt.Sprint(c.Camera.YFOVDegrees),
		"--near", fmt.Sprint(c.Camera.Near), "--far", fmt.Sprint(c.Camera.Far)}, poseFlags(c), light)...)
}

func compareInfo(t *testing.T, c testkit.ReferenceCase) {
	var got struct {
		Triangles, Lines, Points int
		Bounds                   asset.Bounds
	}
	if err := json.Unmarshal([]byte(program.Start(t, append([]string{"info", c.File, "--json"}, poseFlags(c)...)...).Succeeds().Stdout), &got); err != nil {
		t.Fatal(err)
	}
	if got.Triangles != c.Triangles || got.Lines != c.Lines || got.Points != c.Points {
		t.Errorf("got %+v, want %d triangles, %d lines and %d points", got, c.Triangles, c.Lines, c.Points)
	}
	off := max(got.Bounds.Min.Sub(c.Bounds.Min).Len(), got.Bounds.Max.Sub(c.Bounds.Max).Len()) / c.Bounds.Size().Len()
	t.Logf("bounds error %.5f%%", 100*off)
	if !(off <= mostBoundsError) {
		t.Errorf("bounds are %v, want %v", got.Bounds, c.Bounds)
	}
}

func comparePicture(t *testing.T, c testkit.ReferenceCase, f features) {
	compareLit(t, c, f, c.Images.Lit, "--sun", commas(c.Light.Direction), "--lux", fmt.Sprint(c.Light.Lux))
	if c.Images.OwnLights != "" {
		compareLit(t, c, f, c.Images.OwnLights, "--own-lights")
	}
}

func compareLit(t *testing.T, c testkit.ReferenceCase, f features, reference string, light ...string) {
	cutout := renderCase(t, c, "none", light...)
	// Only glass and blended surfaces show the background where they cover it.
	lit := cutout
	if b := c.Setup.Background; f.blends() {
		lit = renderCase(t, c, fmt.Sprintf("%d,%d,%d", b[0], b[1], b[2]), light...)
	}

	mask, want := testkit.ReadPNG(t, c.Images.Mask), testkit.ReadPNG(t, reference)
	background := color.NRGBA{R: c.Setup.Background[0], G: c.Setup.Background[1], B: c.Setup.Background[2]}
	var both, either, masked, difference float64
	for y := range c.Setup.Height {
		for x := range c.Setup.Width {
			ours, theirs := cutout.NRGBAAt(x, y).A > 0, mask.NRGBAAt(x, y).R > 0
			got := lit.NRGBAAt(x, y)
			if ours || theirs {
				either++
			}
			if ours && theirs {
				both++
			}
			if got.A == 0 {
				got = background
			}
			if theirs {
				masked++
				difference += colorDistance(got, want.NRGBAAt(x, y))
			}
		}
	}
	overlap, colorError := both/either, difference/masked
	t.Logf("IoU %.4f, colour error %.2f/255", overlap, colorError)
	if !(overlap >= leastOverlap && colorError <= mostColorError) {
		t.Errorf("want IoU of at least %v and colour error of at most %v", leastOverlap, mostColorError)
	}
}

func colorDistance(a, b color.NRGBA) float64 {
	apart := func(a, b uint8) float64 { return math.Abs(float64(a) - float64(b)) }
	return (apart(a.R, b.R) + apart(a.G, b.G) + apart(a.B, b.B)) / 3
}

// silhouette returns the pixels that are covered in a picture, by one of their channels.
func silhouette(img *image.NRGBA, channel int) map[image.Point]bool {
	covered := map[image.Point]bool{}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.Pix[img.PixOffset(x, y)+channel] > 0 {
				covered[image.Pt(x, y)] = true
			}
		}
	}
	return covered
}

// within counts the pixels of one silhouette that have one of another this near.
func within(a, b map[image.Point]bool, reach int) (count int) {
	for p := range a {
		side, near := 2*reach+1, false
		for i := range side * side {
			near = near || b[p.Add(image.Pt(i%side-reach, i/side-reach))]
		}
		if near {
			count++
		}
	}
	return count
}

func compareSilhouette(t *testing.T, c testkit.ReferenceCase) {
	const red, alpha = 0, 3
	ours, theirs, reach := silhouette(renderCase(t, c, "none"), alpha), silhouette(testkit.ReadPNG(t, c.Images.Mask), red), 0
	if c.Compare == "loose-mask" {
		reach = 1
	}
	overlap := float64(within(ours, theirs, reach)) / float64(len(ours)+len(theirs)-within(theirs, ours, reach))
	if t.Logf("IoU %.4f", overlap); !(overlap >= leastOverlap) {
		t.Errorf("want IoU of at least %v", leastOverlap)
	}
}
