package overlay_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

func TestASliderGivesWholeSteps(t *testing.T) {
	s := newBlindStage(t)
	values := func(step, low, high float64) (all []float64) {
		value := low
		s.draw = func() {
			s.Panel(overlay.PanelOptions{}, func(p *overlay.Panel) { p.SliderWith(overlay.SliderOptions{Step: step}, "", &value, low, high) })
		}
		s.step()
		for x := 18.0; x < 262; x += 3 {
			dioramatest.Click(s.Scene, x+0.5, buttonY)
			s.Update(0)
			all = append(all, value)
		}
		return slices.Compact(all)
	}
	for given, want := range map[[3]float64][]float64{
		{0.1, -0.1, 0.7}: {-0.1, 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7}, {4, 1, 12}: {1, 5, 9}, {1, 2, -1}: {2, 1, 0, -1}, {9, 0, 1}: {0}, {1, 3, 3}: {3},
	} {
		if got := values(given[0], given[1], given[2]); !slices.Equal(got, want) {
			t.Errorf("%v gives %v, want %v", given, got, want)
		}
	}
	for _, step := range []float64{-1, math.NaN(), math.Inf(1), 5e-324} {
		if !slices.Equal(values(step, 0, 1), values(0, 0, 1)) {
			t.Errorf("a step of %v differs from none", step)
		}
	}
}

func TestAPlotKeepsToItsRange(t *testing.T) {
	s := newStage(t, nil)
	heights := func(options overlay.PlotOptions) (all []int) {
		s.draw = func() {
			s.Panel(overlay.PanelOptions{}, func(p *overlay.Panel) { p.PlotWith(options, "", []float64{5, 15, 20, 30}) })
		}
		picture := s.picture()
		for x := 50; x < 260; x += 60 {
			all = append(all, testkit.Extent(picture.SubImage(image.Rect(x, 0, x+1, 180)).(*image.NRGBA), testkit.Is(accent)).Dy())
		}
		return all
	}
	if got := heights(overlay.PlotOptions{Low: 10, High: 20}); !slices.Equal(got, []int{0, 15, 30, 30}) {
		t.Errorf("from 10 to 20 the bars are %v high", got)
	}
	for _, options := range []overlay.PlotOptions{{}, {Low: 3, High: 3}, {Low: 9, High: 1}, {High: math.NaN()}, {High: math.Inf(1)}} {
		if got := heights(options); !slices.Equal(got, []int{5, 15, 20, 30}) {
			t.Errorf("with %+v the bars are %v high", options, got)
		}
	}
}
