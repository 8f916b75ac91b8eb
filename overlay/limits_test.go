package overlay_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl64"
)

func TestSizesAndFontsThatMeanTheDefault(t *testing.T) {
	s := newStage(t, nil)
	want := s.text("Hi", overlay.Style{})
	for _, style := range []overlay.Style{{Size: -20}, {Size: math.NaN()}, {Font: (*overlay.Font)(nil).Or(nil)}} {
		if !bytes.Equal(s.text("Hi", style).Pix, want.Pix) {
			t.Errorf("%+v differs", style)
		}
	}
}

func TestALongLabelIsCutShort(t *testing.T) {
	s := newStage(t, nil)
	e := s.Spawn(components.At(0, -80, 0), overlay.Label{Text: strings.Repeat("a line of words\n", 16) + "…", Style: overlay.Style{Size: 6, Color: asset.White()}})
	want := s.picture()
	ecs.Mut[overlay.Label](s.World(), e).Text = strings.Repeat("a line of words\n", 1000)
	if inked(want).Empty() || !bytes.Equal(s.picture().Pix, want.Pix) {
		t.Error("it is not its first 256 bytes and an ellipsis")
	}
}

func TestEveryCharacterShowsHoweverManyAndLarge(t *testing.T) {
	s, crowded := newStage(t, nil), false
	s.draw = func() {
		for size := 400.0; crowded && size < 512; size += 4 {
			s.Text(overlay.Place{Offset: mgl64.Vec2{0, 1000}}, "WM@%ÆŒ", overlay.Style{Size: size})
		}
		s.Text(overlay.Place{X: 0.5, Y: 0.5}, "Ø", overlay.Style{Size: 500})
		s.Text(overlay.Place{}, "small", overlay.Style{})
	}
	want := s.picture()
	crowded = true
	got := s.picture()
	// Only edges may differ, and the crowd must have made them.
	if d := dioramatest.Compare(got, want, 0); d.Share > 0.1 || d.Largest == 0 || d.Largest > 160 {
		t.Errorf("in a crowd, %.1f%% differs, by up to %d", 100*d.Share, d.Largest)
	}
	if crowded = false; !bytes.Equal(s.picture().Pix, want.Pix) {
		t.Error("after the crowd, it is not sharp again")
	}
}

func TestTextKeepsItsSizeOnAPoster(t *testing.T) {
	s := newStage(t, nil)
	width := func(size float64) int {
		s.draw = func() { s.Text(overlay.Place{X: 0.5, Y: 0.5}, "|", overlay.Style{Size: size}) }
		return inked(s.picture()).Dx()
	}
	if small, large := width(500), width(2000); small < 20 || math.Abs(float64(large)/float64(small)-4) > 0.3 {
		t.Errorf("a bar is %d pixels wide, and at four times the size %d", small, large)
	}
}

func TestAnotherOverlayRunsBesideThisOne(t *testing.T) {
	s := newStage(t, nil)
	testkit.Must(0, s.SetOverlay("bar", framegraph.Viewport(framegraph.Rect{Y: 0.5, Width: 1, Height: 0.5}, framegraph.Clear(asset.RGB(1, 0, 0), framegraph.Forward()))))
	if picture := s.text("Hi", overlay.Style{}); picture.NRGBAAt(160, 170) != red || inked(picture).Min.Y > 30 {
		t.Error("one of the two is missing")
	}
	testkit.Must(0, s.SetOverlay("bar", framegraph.Node{}))
	if covered := inked(s.picture()); covered.Empty() || covered.Max.Y > 30 {
		t.Errorf("with the other gone, the ink covers %v", covered)
	}
}
