package overlay_test

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/colormap"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

func extentOf(img *image.NRGBA, c asset.Color) image.Rectangle {
	r, g, b, a := c.SRGB()
	return testkit.Extent(img, testkit.Is(color.NRGBA{R: r, G: g, B: b, A: a}))
}

func TestALegendsBarHasTheScalesColoursInOrder(t *testing.T) {
	s := newStage(t, &diorama.Options{Width: 320, Height: 180})
	scale := asset.ColorScale{Map: colormap.Turbo(), Min: -5, Max: 5, Bands: 5, Below: asset.RGB(0, 0, 1), Above: asset.RGB(1, 0, 0), NaN: asset.RGB(0, 1, 0)}
	for horizontal, step := range map[bool]image.Point{false: {0, -12}, true: {12, 0}} {
		s.draw = func() {
			s.Legend(scale, overlay.LegendOptions{Title: "Heat", Unit: "K", Length: 60, Horizontal: horizontal, Place: overlay.Place{X: 1, Y: 1}})
		}
		img := s.picture()
		first := extentOf(img, scale.At(-4))
		for n := range 5 {
			if got := extentOf(img, scale.At(float64(2*n-4))); got != first.Add(step.Mul(n)) || got.Dx()*got.Dy() != 12*16 || got.Min.X < 160 {
				t.Errorf("band %d covers %v, and the first %v", n, got, first)
			}
		}
		if !first.Sub(step).Overlaps(extentOf(img, scale.Below)) || !first.Add(step.Mul(5)).Overlaps(extentOf(img, scale.Above)) || extentOf(img, scale.NaN).Empty() {
			t.Error("a swatch is missing, or is not at its end of the bar")
		}
	}
}

func TestALegendListsTheCategoriesThatHaveNames(t *testing.T) {
	s, scale := newStage(t, &diorama.Options{Width: 320, Height: 180}), asset.ColorScale{Map: colormap.Tab10(), Min: 2, Max: 3}
	for _, c := range []struct {
		names []string
		want  []int
	}{{[]string{"Ground", "", "Trees"}, []int{0, 2}}, {nil, []int{2, 3}}} {
		s.draw = func() { s.Legend(scale, overlay.LegendOptions{Categories: c.names}) }
		img := s.picture()
		for n := range 10 {
			if shown := !extentOf(img, scale.At(float64(n))).Empty(); shown != slices.Contains(c.want, n) {
				t.Errorf("with the names %q, category %d is shown: %v", c.names, n, shown)
			}
		}
	}
}

func TestALegendOfAWrongRangeIsThatOfTheRangeThatIsUsed(t *testing.T) {
	s := newStage(t, &diorama.Options{Width: 320, Height: 180})
	s.draw = func() { s.Legend(asset.ColorScale{Max: 1}, overlay.LegendOptions{Horizontal: true}) }
	want := s.picture()
	s.draw = func() {
		s.Legend(asset.ColorScale{Min: math.NaN(), Bands: -3}, overlay.LegendOptions{Horizontal: true, Length: math.NaN()})
	}
	if got := s.picture(); !slices.Equal(got.Pix, want.Pix) || extentOf(got, asset.ColorScale{}.At(0.5)).Empty() {
		t.Error("the legends differ, or have no bar")
	}
}

func ExampleOverlay_Legend() {
	scene := frontend.NewScene()
	material := asset.NewMaterial(asset.MaterialOptions{ColorScale: &asset.ColorScale{Max: 40}})
	scene.AddSystem(func(frontend.Tick) {
		overlay.Of(scene).Legend(material.ColorScale(), overlay.LegendOptions{Title: "Speed", Unit: "m/s", Place: overlay.Place{X: 1, Y: 0.5}})
	})
}

func BenchmarkLegend(b *testing.B) {
	for name, count := range map[string]int{"one": 1, "ten": 10} {
		b.Run(name, func(b *testing.B) {
			s, scale := newStage(b, &diorama.Options{Width: 640, Height: 360, NoGPU: true}), asset.ColorScale{}
			s.draw = func() {
				for range count {
					scale.Max++
					s.Legend(scale, overlay.LegendOptions{Title: "Speed", Unit: "m/s"})
				}
			}
			for b.Loop() {
				s.step()
			}
		})
	}
}
