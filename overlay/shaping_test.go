package overlay_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"log/slog"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-text/typesetting/bidi"
	"golang.org/x/image/font/gofont/goregular"
)

// logged gathers what is logged until the test ends.
func logged(t *testing.T) *testkit.Log {
	log, usual := &testkit.Log{}, slog.Default()
	slog.SetDefault(log.Logger())
	t.Cleanup(func() { slog.SetDefault(usual) })
	return log
}

func TestGlyphsAreThoseThatHarfBuzzGives(t *testing.T) {
	if _, err := exec.LookPath("hb-shape"); err != nil {
		t.Skip("install libharfbuzz-bin to run this test")
	}
	regular := fontFile{path: filepath.Join(t.TempDir(), "regular.ttf")}
	testkit.OK(t, os.WriteFile(regular.path, goregular.TTF, 0o600))
	o := overlay.Of(frontend.NewScene())
	for file, texts := range map[fontFile][]string{
		amiri:     {"مرحبا بالعالم، لا إله", "بِسْمِ ٱللَّٰهِ ٱلرَّحْمَٰنِ", "می\u200cخواهم (پنج)", "office fluffy AVATAR"},
		lohit:     {"हिन्दी क्षत्रिय श्री", "द्धि कर्म किताब र्कि ट्रक।", "क्\u200dष क्\u200cष"},
		cantarell: {"To AVATAR, fit q\u0323\u0301"},
		regular:   {"Größe 1½, To fit", "soft\u00adhyphen e\u0301"},
	} {
		// At this size a pixel is about one of a font's units.
		style := overlay.Style{Font: installed(t, file), Size: 2048}
		for _, text := range texts {
			var want []struct {
				G          int
				Dx, Dy, Ax float64
			}
			testkit.OK(t, json.Unmarshal(testkit.Must(exec.CommandContext(t.Context(), "hb-shape", "--output-format=json", "--no-glyph-names",
				"--remove-default-ignorables", "--language=und", "--font-size=131072", "--unicodes="+strings.Trim(fmt.Sprintf("%x", []rune(text)), "[]"), file.path).Output()), &want))
			got, pen := o.Glyphs(text, style), 0.0
			if len(got) != len(want) {
				t.Fatalf("%q has the glyphs %v, want %v", text, got, want)
			}
			for i, w := range want {
				// Latin letters each round their advance.
				if g := got[i]; g.Index != w.G || math.Abs(float64(g.X)-(pen+w.Dx)/64) > 3 || math.Abs(float64(g.Y)+w.Dy/64) > 1 {
					t.Errorf("glyph %d of %q is %+v, want %+v from %v", i, text, g, w, pen/64)
				}
				pen += w.Ax
			}
		}
	}
}

// hebrew turns capitals into letters that run right to left, and # into an Arabic digit.
func hebrew(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 'A' && r <= 'Z':
			return 'א' + r - 'A'
		case r == '#':
			return '٣'
		}
		return r
	}, text)
}

func TestDirectionsMixAsUnicodeSays(t *testing.T) {
	logged(t)
	o := overlay.Of(frontend.NewScene())
	// A bracket is listed as it was typed, though in a backward run it is drawn mirrored.
	for typed, want := range map[string]string{
		"ABC DE":                  "ED CBA",
		"ab CD 12 ef":             "ab 12 DC ef",
		"ab # CD ef":              "ab DC # ef",
		"AB 12.5 cd ef GH!":       "!HG cd ef 12.5 BA",
		"ab (CD EF) gh":           "ab (FE DC) gh",
		"AB (cd) [3]":             "]3[ )cd( BA",
		"12 AB":                   "BA 12",
		"ab \u2067CD ef!\u2069 g": "ab !ef DC g",
		"AB\u2029\r CD":           "DC BA",
		"ab CD $12.5 ef":          "ab $12.5 DC ef",
		"ab CD12ef":               "ab 12DCef",
		"ab (CD) 12":              "ab (DC) 12",
		"AB cd(ef)GH":             "HGcd(ef) BA",
		"ab \u202ecd\u202c ef":    "ab dc ef",
	} {
		text, got := hebrew(typed), ""
		for _, g := range o.Glyphs(text, overlay.Style{}) {
			r, _ := utf8.DecodeRuneInString(text[g.At:])
			got += string(r)
		}
		if got = strings.NewReplacer("\u2067", "C", "\u2069", " ").Replace(got); hebrew(got) != hebrew(want) {
			t.Errorf("%q is seen as %+q, want %q", typed, got, want)
		}
	}
}

func TestLevelsAgreeWithTypesettingsWhereThatGivesThem(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(3, 4)), []rune("aאب1٣+$, !()[]\u200b\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
	var theirs bidi.Paragraph
	for range 20_000 {
		// Half have no formatting characters.
		runes, kinds := make([]rune, 1+random.IntN(14)), len(alphabet)-10*random.IntN(2)
		for i := range runes {
			runes[i] = alphabet[random.IntN(kinds)]
		}
		levels, runs := overlay.Levels(runes), theirs.Segment(runes, bidi.Neutral)
		for i := range runs.NumRuns() {
			r := runs.Run(i)
			if levels[r.Start] != uint8(r.Level) || slices.ContainsFunc(levels[r.Start:r.End], func(l uint8) bool { return l%2 != uint8(r.Level)%2 }) {
				t.Fatalf("%+q has the levels %v, want a run %+v", string(runes), levels, r)
			}
		}
	}
}

func TestTheDefaultFontIsSpelledAsItWouldBeShaped(t *testing.T) {
	logged(t)
	o, read := overlay.Of(frontend.NewScene()), testkit.Must(overlay.ParseFont(goregular.TTF))
	for _, text := range []string{"Größe Ωж e\u0301 soft\u00adhyphen\u200b!", "\u202e(a) [b] <c> «d» ‹e› ≤ {f}"} {
		if got, want := o.Glyphs(text, overlay.Style{}), o.Glyphs(text, overlay.Style{Font: read}); !slices.EqualFunc(got, want, func(a, b overlay.Glyph) bool { return a.Index == b.Index && a.X == b.X }) {
			t.Errorf("%+q is %v, want %v", text, got, want)
		}
	}
}

func TestWordsKeepTheirShapeBesideChangingNumbers(t *testing.T) {
	o, style := overlay.Of(frontend.NewScene()), overlay.Style{Font: installed(t, amiri)}
	for _, text := range []string{"سرعة 5 كم", "سرعة 125 كم", "7 كم", "ب\u200d1\u200dب", "ب1ب"} {
		if got, want := o.Glyphs(text, style), overlay.Of(frontend.NewScene()).Glyphs(text, style); !slices.Equal(got, want) || got[0].At != len(text)-2 {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

func TestEachRunTakesTheFirstFontThatHasIt(t *testing.T) {
	log, o := logged(t), overlay.Of(frontend.NewScene())
	arabic, hindi := installed(t, amiri), installed(t, lohit)
	chain := overlay.Style{Font: (*overlay.Font)(nil).Or(arabic).Or(hindi)}
	var fonts, alone, chained []int
	for _, g := range o.Glyphs("e\u0301 q\u0301 x سلام عليكم 7 हिन्दी", chain) {
		if fonts = append(fonts, g.Font); g.Font == 2 {
			chained = append(chained, g.Index)
		}
	}
	for _, g := range o.Glyphs("हिन्दी", overlay.Style{Font: hindi}) {
		alone = append(alone, g.Index)
	}
	if !slices.Equal(fonts[:7], []int{0, 0, 1, 1, 0, 0, 0}) || !slices.Equal(alone, chained) || log.String() != "" {
		t.Errorf("the fonts are %v, and the Hindi is %v, want %v; it said %q", fonts, chained, alone, log)
	}
	for range 2 {
		o.Measure("سلام हिन्दी", overlay.Style{Size: 20 + float64(len(log.String()))})
	}
	if said := log.String(); strings.Count(said, "overlay.LoadFont") != 2 || !strings.Contains(said, "script=Arab") || !strings.Contains(said, "U+0939") {
		t.Errorf("with the default font it said %q", said)
	}
}

func TestJoinedLettersLeaveNoGap(t *testing.T) {
	s := newStage(t, nil)
	for text, file := range map[string]fontFile{"مستشفيسلمكتب": amiri, "कमलनयनहरपलसच": lohit} {
		for size := 13.0; size < 20; size += 2 {
			picture := s.text(text, overlay.Style{Font: installed(t, file), Size: size})
			for box, x := inked(picture).Inset(1), 0; x < box.Dx()-2; x++ {
				if inked(picture.SubImage(image.Rect(box.Min.X+x+1, 0, box.Min.X+x+2, 180)).(*image.NRGBA)).Empty() {
					t.Errorf("at a size of %v, %q has a gap at %d", size, text, x)
				}
			}
		}
	}
}

func TestTextIsShapedOnceAndOldTextIsForgotten(t *testing.T) {
	s, update := newBlindStage(t), 0
	s.draw = func() {
		for size := range 100 {
			s.Text(overlay.Place{}, fmt.Sprint("changing ", update), overlay.Style{Size: float64(1 + size*(update/100%2))})
		}
		s.Text(overlay.Place{}, "still", overlay.Style{})
		for i := range 50 {
			s.Measure(fmt.Sprint(i, update), overlay.Style{})
		}
		update++
	}
	s.Update(0)
	first, _ := s.Shaped("still", overlay.Style{})
	for range 299 {
		s.Update(0)
	}
	if last, kept := s.Shaped("still", overlay.Style{}); last != first || kept > 3000 {
		t.Errorf("it was shaped again, or %d lines are kept", kept)
	}
}

func TestDamagedFontsAndOddTextAreHarmless(t *testing.T) {
	logged(t)
	random, read := rand.New(rand.NewPCG(7, 8)), 0
	odd := "بِسْمِ (1) हिन्दी क्षत्रिय \xff\xc3 \u202e fi \u0301\u200d"
	for _, file := range []fontFile{lohit, amiri, cantarell} {
		whole := file.read(t)
		for range 25 {
			data := bytes.Clone(whole)
			record := data[12+16*random.IntN(int(data[5])):]
			table := data[binary.BigEndian.Uint32(record[8:]):][:binary.BigEndian.Uint32(record[12:])]
			for range 1 + len(table)/500 {
				table[random.IntN(len(table))] = uint8(random.Uint32())
			}
			if font, err := overlay.ParseFont(data); err == nil {
				scene := frontend.NewScene()
				overlay.Of(scene).Text(overlay.Place{}, odd, overlay.Style{Font: font})
				scene.Update(0)
				read++
			}
		}
	}
	if read < 40 {
		t.Errorf("only %d were read", read)
	}
	o, style := overlay.Of(frontend.NewScene()), overlay.Style{Font: installed(t, amiri).Or(installed(t, lohit))}
	for _, unit := range []string{"\u064e", "(א", "\u202b", "क्", "a1א"} {
		if size := o.Measure("ب"+strings.Repeat(unit, 2000), style); !(size[0] > 0) {
			t.Errorf("many of %+q measure %v", unit, size)
		}
	}
}

func TestTheFirstFontOfACollectionIsRead(t *testing.T) {
	header := []byte("ttcf\x00\x01\x00\x00\x00\x00\x00\x01\x00\x00\x00\x10")
	single := lohit.read(t)
	data := slices.Concat(header, single)
	for i := range int(single[5]) {
		offset := data[len(header)+12+16*i+8:]
		binary.BigEndian.PutUint32(offset, binary.BigEndian.Uint32(offset)+uint32(len(header)))
	}
	o := overlay.Of(frontend.NewScene())
	if got, want := o.Glyphs("हिन्दी", overlay.Style{Font: testkit.Must(overlay.ParseFont(data))}), o.Glyphs("हिन्दी", overlay.Style{Font: installed(t, lohit)}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFontThatTheShaperFailsOnGivesWayToTheNext(t *testing.T) {
	log, o, data, sound := logged(t), overlay.Of(frontend.NewScene()), lohit.read(t), installed(t, lohit)
	// This makes a script name a feature that the font does not have.
	data[binary.BigEndian.Uint32(data[bytes.Index(data, []byte("GSUB"))+8:])+64] = 0x7f
	got := o.Glyphs("हिन्दी", overlay.Style{Font: testkit.Must(overlay.ParseFont(data)).Or(sound)})
	want := o.Glyphs("हिन्दी", overlay.Style{Font: sound})
	for i := range want {
		want[i].Font = 1
	}
	if !slices.Equal(got, want) || !strings.Contains(log.String(), "stopped using a font") {
		t.Errorf("got %v, want %v; it said %q", got, want, log)
	}
}

func TestAPanelWrapsBackwardTextFromTheRight(t *testing.T) {
	s := newStage(t, nil)
	s.Font = installed(t, amiri)
	rows := func(texts ...string) *image.NRGBA {
		s.draw = func() {
			s.Panel(overlay.PanelOptions{Width: 140}, func(p *overlay.Panel) {
				for _, text := range texts {
					p.Text(text)
				}
			})
		}
		return s.picture()
	}
	got := rows("هذا نص طويل يلتف engineering هنا!")
	if !bytes.Equal(got.Pix, rows("هذا نص طويل يلتف ", "\u200fengineering هنا!").Pix) {
		t.Error("the second row does not keep the direction of the first")
	}
	if ink := testkit.Extent(rows("نص"), func(c color.NRGBA) bool { return c.R > 128 }); ink.Min.X < 100 {
		t.Errorf("a short row covers %v", ink)
	}
}
