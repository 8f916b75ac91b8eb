package overlay_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

var accent = color.NRGBA{56, 120, 210, 255}

// The panel's corner is at 10, 10, and these are the middles of its first rows.
const titleY, buttonY, checkboxY, sliderY, treeY = 20, 50, 73, 97, 119

// form has one row of each kind.
type form struct {
	*stage
	clicks, changes, opened int
	on                      bool
	level                   float64
}

func newForm(t *testing.T, height int) *form {
	f := &form{stage: newStage(t, &diorama.Options{Width: 320, Height: height}), level: 2.5}
	f.draw = func() {
		f.Panel(overlay.PanelOptions{Title: "Settings", Width: 217}, func(p *overlay.Panel) {
			if p.Button("Reset") {
				f.clicks++
			}
			if flipped, slid := p.Checkbox("Fog", &f.on), p.Slider("Speed", &f.level, 0, 10); flipped || slid {
				f.changes++
			}
			p.Tree("More", func() {
				f.opened++
				p.Value("Name", "value")
				p.Text("A line that is too long for the panel wraps.")
				p.Plot("Load", []float64{1, 2, math.NaN(), 4, -2})
			})
		})
	}
	f.step()
	return f
}

func (s *stage) move(x, y int) {
	s.HandleEvent(frontend.Event{Kind: frontend.PointerMove, X: float64(x), Y: float64(y)})
}

// drag presses at the first point, and releases at the last, with an update after each if it is slow.
func (s *stage) drag(slow bool, points ...image.Point) {
	for i, p := range points {
		if s.move(p.X, p.Y); i == 0 {
			s.HandleEvent(frontend.Event{Kind: frontend.Press, Key: frontend.MouseLeft})
		}
		if slow {
			s.step()
		}
	}
	s.HandleEvent(frontend.Event{Kind: frontend.Release, Key: frontend.MouseLeft})
	s.step()
}

func TestRowsAnswerQuickClicksAndSlowOnes(t *testing.T) {
	for _, slow := range []bool{false, true} {
		f := newForm(t, 300)
		f.drag(slow, image.Pt(100, buttonY))
		f.drag(slow, image.Pt(100, buttonY), image.Pt(300, buttonY))
		f.drag(slow, image.Pt(60, checkboxY))
		f.drag(slow, image.Pt(168, sliderY))
		if f.clicks != 1 || !f.on || f.level != 7.5 || f.changes != 2 || f.opened != 0 {
			t.Errorf("slow %v: %+v", slow, f)
		}
		if f.drag(slow, image.Pt(30, sliderY), image.Pt(319, 290)); f.level != 10 {
			t.Errorf("dragged past its end, the slider gives %v", f.level)
		}
		f.drag(slow, image.Pt(60, treeY))
		f.drag(slow, image.Pt(60, titleY))
		if opened := f.opened; opened == 0 || inked(f.picture()).Dy() > 26 || f.opened != opened {
			t.Errorf("the tree did not open, or the panel did not fold: %v", inked(f.picture()))
		}
		if f.drag(slow, image.Pt(60, titleY), image.Pt(70, 60), image.Pt(90, 120), image.Pt(100, 130)); inked(f.picture()).Min != image.Pt(50, 120) {
			t.Errorf("dragged by 40, 110 it covers %v", inked(f.picture()))
		}
		if f.drag(slow, image.Pt(60, 130), image.Pt(900, -400)); inked(f.picture()).Min != image.Pt(320-217, 0) {
			t.Errorf("dragged out of the picture it covers %v", inked(f.picture()))
		}
	}
}

func TestThePanelLooksAsItsValuesSay(t *testing.T) {
	f := newForm(t, 300)
	f.drag(false, image.Pt(60, checkboxY))
	f.drag(false, image.Pt(60, treeY))
	f.move(100, buttonY)
	picture := f.picture()
	within := func(r image.Rectangle) image.Rectangle {
		return testkit.Extent(picture.SubImage(r).(*image.NRGBA), testkit.Is(accent))
	}
	if fill := within(image.Rect(0, 0, 320, treeY)); fill.Min.X != 18 || fill.Dx() != 201/4 {
		t.Errorf("at a quarter, the slider is filled over %v", fill)
	}
	bar := func(i int) image.Rectangle { return within(image.Rect(50+36*i, treeY, 51+36*i, 300)) }
	if one, two, none, four, negative := bar(0), bar(1), bar(2), bar(3), bar(4); !none.Empty() || one.Max.Y != negative.Min.Y ||
		math.Abs(float64(four.Dy()-2*two.Dy())) > 1 || math.Abs(float64(two.Dy()-negative.Dy())) > 1 || four.Dy() < 15 {
		t.Errorf("the bars are %v", []image.Rectangle{one, two, none, four, negative})
	}
	dioramatest.Golden(t, "testdata/panel.png", picture, nil)
}

func TestRowsScrollWhereThereIsNoRoom(t *testing.T) {
	s, clicked := newStage(t, nil), -1
	s.draw = func() {
		s.Panel(overlay.PanelOptions{Title: "List"}, func(p *overlay.Panel) {
			for i := range 1000 {
				if p.Button(fmt.Sprint(i)) {
					clicked = i
				}
			}
		})
	}
	s.step()
	s.move(100, 100)
	s.HandleEvent(frontend.Event{Kind: frontend.Scroll, Y: -9999})
	s.step()
	if s.drag(false, image.Pt(100, 155)); clicked != 999 || inked(s.picture()) != image.Rect(10, 10, 270, 170) || s.engine.Stats().UploadedBytes > 8<<10 {
		t.Errorf("the last row in sight is %d, in a panel over %v", clicked, inked(s.picture()))
	}
}

func TestAPanelTakesThePointerBeforeTheScene(t *testing.T) {
	f, heard := newForm(t, 180), ""
	f.World().Add(f.camera, frontend.Orbit{})
	f.OnPointer(f.Spawn(components.Drawable{Mesh: asset.Box(900, 900, 1)}), func(e frontend.PointerEvent) { heard += fmt.Sprint(e.Kind) })
	f.step()
	before := ecs.Get[components.Transform](f.World(), f.camera)
	f.move(300, 100)
	f.step()
	f.drag(true, image.Pt(100, buttonY))
	f.HandleEvent(frontend.Event{Kind: frontend.Scroll, Y: 3})
	f.drag(true, image.Pt(30, sliderY), image.Pt(300, 170), image.Pt(118, sliderY))
	if want := fmt.Sprintf("%d%d", frontend.Enter, frontend.Leave); heard != want || ecs.Get[components.Transform](f.World(), f.camera) != before {
		t.Errorf("the scene heard %q, want %q, or its camera moved", heard, want)
	}
	if f.drag(true, image.Pt(300, sliderY), image.Pt(30, sliderY)); f.level != 5 || ecs.Get[components.Transform](f.World(), f.camera) == before {
		t.Errorf("a drag that began on the scene set the slider to %v, or left the camera", f.level)
	}
}

func TestAPanelScrollsByATouchpadsFractionsAndAsItsUserChose(t *testing.T) {
	scrolled := func(times int, e frontend.Event) []byte {
		f := newForm(t, 90)
		f.move(100, titleY)
		for e.Kind = frontend.Scroll; times > 0; times-- {
			f.HandleEvent(e)
			f.step()
		}
		return f.picture().Pix
	}
	want := scrolled(1, frontend.Event{Y: -0.16})
	if !bytes.Equal(scrolled(32, frontend.Event{Y: 0.005, Flipped: true}), want) || bytes.Equal(scrolled(0, frontend.Event{}), want) {
		t.Error("many small flipped steps differ from one large one, or that does nothing")
	}
}
