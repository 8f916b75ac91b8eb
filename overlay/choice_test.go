package overlay_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

func numbered(count int) (choices []string) {
	for i := range count {
		choices = append(choices, fmt.Sprint("Item ", i))
	}
	return choices
}

// listY returns the middle of a row of the list that hangs from a panel's first row.
func listY(row int) int { return 71 + 21*row }

func TestAChoiceIsPickedByThePointerOrByKeys(t *testing.T) {
	s, choices, chosen, changes, clicks := newStage(t, &diorama.Options{NoGPU: true, Width: 320, Height: 400}), numbered(1000), 0, 0, 0
	s.draw = func() {
		s.Panel(overlay.PanelOptions{}, func(p *overlay.Panel) {
			if p.Choice("", &chosen, choices) {
				changes++
			}
			if p.Button("beneath") {
				clicks++
			}
		})
	}
	s.step()
	for i, c := range []struct {
		use  func()
		want int
	}{
		{func() { s.drag(true, image.Pt(100, listY(8))) }, 8},
		{func() { s.drag(false, image.Pt(100, listY(0))) }, 3},
		{func() { s.play("down down up down enter", false) }, 5},
		{func() { s.play("end esc enter", false) }, 5},
		{func() { s.drag(false, image.Pt(100, buttonY)); s.play("down enter", false) }, 5},
		{func() { s.drag(false, image.Pt(300, 390)); s.play("down enter", false) }, 5},
		{func() { s.play("'I", false); dioramatest.Type(s.Scene, "TEM 7"); s.play("'7 enter", false) }, 77},
		{func() {
			s.move(100, listY(5))
			s.HandleEvent(frontend.Event{Kind: frontend.Scroll, Y: -2})
			s.drag(false, image.Pt(100, listY(5)))
		}, 83},
		{func() {
			s.drag(true, image.Pt(256, listY(2)), image.Pt(100, listY(4)), image.Pt(100, 399))
			s.drag(false, image.Pt(100, listY(9)))
		}, 999},
	} {
		s.drag(false, image.Pt(100, buttonY))
		if c.use(); chosen != c.want {
			t.Fatalf("after use %d it is %d, want %d", i, chosen, c.want)
		}
	}
	if changes != 6 || clicks != 0 {
		t.Errorf("it reported %d changes, and the button beneath %d clicks", changes, clicks)
	}
	for _, c := range [][2]int{{0, 0}, {3, -5}, {3, math.MaxInt}} {
		choices, chosen = numbered(c[0]), c[1]
		s.drag(false, image.Pt(100, buttonY))
		if s.play("down up esc", true); chosen != c[1] {
			t.Errorf("of %d choices, %d became %d", c[0], c[1], chosen)
		}
	}
}

func TestAListOpensUpwardsAtTheBottomAndOverLaterText(t *testing.T) {
	s, chosen := newStage(t, nil), 1
	s.draw = func() {
		s.Panel(overlay.PanelOptions{Place: overlay.Place{Y: 1}}, func(p *overlay.Panel) { p.Choice("", &chosen, []string{"", "", ""}) })
		s.Picture().Rect(s.Picture().Bounds(), redFill)
	}
	s.step()
	s.drag(false, image.Pt(100, 155))
	if got := testkit.Extent(s.picture(), testkit.Is(accent)); got != image.Rect(18, 99, 262, 120) {
		t.Errorf("the chosen row covers %v", got)
	}
}
