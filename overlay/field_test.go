package overlay_test

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
)

// A field with no label has its text from textX, and rows are rowStep apart.
const textX, rowStep = 24, 25

var keyNames = map[string]frontend.Key{
	"left": frontend.KeyLeft, "right": frontend.KeyRight, "up": frontend.KeyUp, "down": frontend.KeyDown, "home": frontend.KeyHome, "end": frontend.KeyEnd,
	"back": frontend.KeyBackspace, "del": frontend.KeyDelete, "enter": frontend.KeyEnter, "esc": frontend.KeyEscape, "tab": frontend.KeyTab,
	"shift": frontend.KeyRightShift, "ctrl": frontend.KeyLeftControl, "a": frontend.KeyA, "c": frontend.KeyC, "x": frontend.KeyX,
}

// play takes words that are keys, such as shift+left, and text to type after a quote.
func (s *stage) play(script string, slow bool) {
	for word := range strings.FieldsSeq(script) {
		if text, ok := strings.CutPrefix(word, "'"); ok {
			dioramatest.Type(s.Scene, text)
		} else {
			var keys []frontend.Key
			for name := range strings.SplitSeq(word, "+") {
				keys = append(keys, keyNames[name])
			}
			dioramatest.Press(s.Scene, keys...)
		}
		if slow {
			s.Update(0)
		}
	}
	s.Update(0)
}

// fields has two with the same label, of which the second reports Enter.
type fields struct {
	*stage
	first, second, copied, heard string
	changes, enters              int
	hidden                       bool
}

func newFields(s *stage, first string) *fields {
	f := &fields{stage: s, first: first, second: "two"}
	f.OnCopy(func(text string) { f.copied = text })
	f.draw = func() {
		f.Panel(overlay.PanelOptions{}, func(p *overlay.Panel) {
			if !f.hidden && p.TextField("", &f.first) {
				f.changes++
			}
			if p.TextFieldWith(overlay.TextFieldOptions{Key: fmt.Sprint(f.hidden), OnEnter: true}, "", &f.second) {
				f.enters++
			}
		})
	}
	f.AddSystem(func(t frontend.Tick) {
		for _, name := range []string{"a", "esc", "enter"} {
			if t.Input.Pressed(keyNames[name]) {
				f.heard += name
			}
		}
	})
	f.step()
	return f
}

func TestKeysEditAField(t *testing.T) {
	logged(t)
	for _, c := range []struct{ start, script, want string }{
		{"ab", "'ç left left 'ж home '1 end '2", "1aжbç2|two|"},
		{"abc", "back home del del del right left '!", "!|two|"},
		{"abcd", "left shift+left shift+left ctrl+c 'X", "aXd|two|bc"},
		{"abcd", "shift+left shift+left left '1 shift+end right '2", "ab1cd2|two|"},
		{"abcd", "ctrl+a ctrl+x ctrl+c 'new", "new|two|abcd"},
		{"one two, three", "ctrl+back ctrl+left ctrl+left ctrl+shift+right '1", "1 two, |two|"},
		{"e\u0301👨‍👩‍👧🇫🇷🇩🇪क्षि", "back back left back '- del", "e\u0301-|two|"},
		{"שלום", "right right '- home left '+", "ש+ל-ום|two|"},
		{"ab", "'c esc 'd", "ab|two|"},
		{"ab", "'c enter 'd", "abc|two|"},
		{"ab", "'c tab '2 tab end 'd shift+tab end '3 esc", "abcd|2|"},
		{"a\xff\xffb", "left back", "a\xffb|two|"},
	} {
		for _, slow := range []bool{false, true} {
			f := newFields(newBlindStage(t), c.start)
			if dioramatest.Click(f.Scene, 250, buttonY); c.start == "שלום" {
				f.play("end", slow)
			}
			if f.play(c.script, slow); f.first+"|"+f.second+"|"+f.copied != c.want || f.heard != "" {
				t.Errorf("%q after %s: %q, %q, copied %q, want %q; the scene heard %q", c.start, c.script, f.first, f.second, f.copied, c.want, f.heard)
			}
		}
	}
}

func TestThePointerPlacesTheCaretAndSelects(t *testing.T) {
	f := newFields(newBlindStage(t), "office")
	f.Font = installed(t, amiri)
	// The middle three letters are one ligature, and the font's rows are higher.
	f.step()
	x := func(text string) int { return textX + 2 + int(f.Measure(text, overlay.Style{})[0]) }
	f.drag(true, image.Pt(x("o")+(x("offi")-x("o"))/3, 60))
	if f.play("'-", false); f.first != "of-fice" {
		t.Errorf("after a click in a ligature it is %q", f.first)
	}
	f.drag(false, image.Pt(x("of-"), 60), image.Pt(700, 190))
	if f.play("ctrl+x", false); f.first != "of-" || f.copied != "fice" || f.changes != 2 {
		t.Errorf("after a drag it is %q, with %q cut, in %d changes", f.first, f.copied, f.changes)
	}
}

func TestKeysReachTheSceneOnlyWhileNoFieldHasThem(t *testing.T) {
	f := newFields(newBlindStage(t), "")
	for name, leave := range map[string]func(){
		"a click on the scene": func() { dioramatest.Click(f.Scene, 700, 100) },
		"a click on the title": func() { f.drag(true, image.Pt(60, titleY), image.Pt(90, titleY), image.Pt(61, titleY)) },
		"its going":            func() { f.hidden = true; f.step(); f.hidden = false },
		"a held Escape": func() {
			for _, kind := range []frontend.EventKind{frontend.Press, frontend.Press, frontend.Press, frontend.Release} {
				f.HandleEvent(frontend.Event{Kind: kind, Key: frontend.KeyEscape})
			}
		},
	} {
		f.heard = ""
		dioramatest.Click(f.Scene, 250, buttonY)
		f.play("a", true)
		if leave(); f.heard != "" {
			t.Errorf("with the focus, the scene heard %q", f.heard)
		}
		f.step()
		if f.play("a 'x", true); f.heard != "a" || f.first != "" {
			t.Errorf("after %s the scene heard %q, and the field has %q", name, f.heard, f.first)
		}
	}
	dioramatest.Click(f.Scene, 250, buttonY+rowStep)
	if f.play("'x 'y enter", true); f.enters != 1 || f.second != "twoxy" {
		t.Errorf("%d Enters were reported, for %q", f.enters, f.second)
	}
}

func TestAPasteIsOneLineAndHasALimit(t *testing.T) {
	f := newFields(newBlindStage(t), "")
	dioramatest.Click(f.Scene, 250, buttonY)
	dioramatest.Type(f.Scene, "a\tb\r\nc\x00\xff\n")
	if f.step(); f.first != "a b c\uFFFD" {
		t.Errorf("it has %q", f.first)
	}
	dioramatest.Type(f.Scene, "!"+strings.Repeat("é", 1e5))
	if f.step(); len(f.first) != 64<<10-1 || !utf8.ValidString(f.first) {
		t.Errorf("it has %d bytes", len(f.first))
	}
}

func TestAnyEditsLeaveValidTextAndArrowsReachEveryPlace(t *testing.T) {
	logged(t)
	random, f := rand.New(rand.NewPCG(9, 10)), newFields(newBlindStage(t), "")
	f.Font = installed(t, amiri).Or(installed(t, lohit))
	words := strings.Fields("left right shift+left shift+right ctrl+left ctrl+shift+right home end back del ctrl+back ctrl+x tab 'fi 'لا 'سَ '12 '( 'क् 'षि '\u0301 '\u200d '\u202e")
	f.step()
	dioramatest.Click(f.Scene, 100, 60)
	for i := range 3000 {
		if f.play(words[random.IntN(len(words))], false); !utf8.ValidString(f.first + f.second) {
			t.Fatalf("after %d edits they have %+q and %+q", i, f.first, f.second)
		}
		if i%50 == 0 {
			f.first = string([]rune(f.first)[utf8.RuneCountInString(f.first)/2:])
		}
	}
	const mixed = "ab سلم 12 cd"
	places := map[string]bool{}
	for presses := range 20 {
		f.play("esc", false)
		f.first = mixed
		dioramatest.Click(f.Scene, 100, 60)
		f.play("home "+strings.Repeat("right ", presses)+"'|", false)
		places[f.first] = true
	}
	if len(places) != utf8.RuneCountInString(mixed)+1 {
		t.Errorf("the arrow reached %v", places)
	}
}

func TestLongTextScrollsToKeepItsCaretInSight(t *testing.T) {
	f, ink := newFields(newStage(t, &diorama.Options{Width: 320, Height: 100}), strings.Repeat(" ", 300)), color.NRGBA{232, 235, 240, 255}
	within := func(c color.NRGBA) image.Rectangle {
		return testkit.Extent(f.picture().SubImage(image.Rect(20, 43, 260, 55)).(*image.NRGBA), testkit.Is(c))
	}
	dioramatest.Click(f.Scene, 100, buttonY)
	for _, c := range []struct {
		script string
		x      int
	}{{"end", 256}, {"left left", 248}, {"home", 23}, {"shift+right shift+right", 31}} {
		if f.play(c.script, false); within(ink) != image.Rect(c.x, 43, c.x+1, 55) {
			t.Errorf("after %s the caret is %v, want it at %d", c.script, within(ink), c.x)
		}
	}
	if within(accent) != image.Rect(23, 43, 31, 55) {
		t.Errorf("the selection is %v", within(accent))
	}
}
