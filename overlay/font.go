package overlay

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
	"golang.org/x/text/unicode/norm"
)

// maxFontBytes is above the largest fonts for Chinese, Japanese and Korean.
const maxFontBytes = 256 << 20

// Font is a typeface, at any size. Any goroutines and scenes can share one.
type Font struct {
	// files are tried in order for each character.
	files []*sfnt.Font
}

var goRegular = sync.OnceValue(func() *Font {
	f, err := ParseFont(goregular.TTF)
	if err != nil {
		panic(err)
	}
	return f
})

// ParseFont reads a TrueType or OpenType font, or the first in a collection. It keeps data,
// which must not change. Characters that the font lacks are taken from Go Regular.
func ParseFont(data []byte) (*Font, error) {
	var file *sfnt.Font
	collection, err := sfnt.ParseCollection(data)
	if err == nil {
		file, err = collection.Font(0)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a TTF or OTF font that can be read: %w", err)
	}
	return &Font{[]*sfnt.Font{file}}, nil
}

// LoadFont is ParseFont for a file of up to 256 MiB.
func LoadFont(path string) (*Font, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > maxFontBytes || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a file of up to %d bytes", path, maxFontBytes)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := ParseFont(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Or returns a font that takes the characters which f lacks from another. Nil is Go
// Regular. Make it once.
func (f *Font) Or(other *Font) *Font {
	return &Font{slices.Concat(cmp.Or(f, goRegular()).files, cmp.Or(other, goRegular()).files)}
}

const (
	largestEm = 2048
	// longestText is the bytes of one text that are shown.
	longestText = 64 << 10
)

// face is a font at one size.
type face struct {
	files []*sfnt.Font
	em    fixed.Int26_6
	// height is that of a line, and ascent the part above its baseline.
	height, ascent int
	glyphs         map[rune]*glyph
	kerning        map[[2]*glyph]int
	scratch        sfnt.Buffer
}

type glyph struct {
	file    *sfnt.Font
	index   sfnt.GlyphIndex
	advance int
	// bounds are from the pen, on the baseline, and empty for a space.
	bounds image.Rectangle
	// texel is its corner in the atlas, if it was put there in this era, and shrink is how many
	// of its pixels one texel spans.
	texel       image.Point
	era, shrink int
	// counted is the last of the atlas's rounds that wanted it.
	counted int
}

func newFace(f *Font, em int) *face {
	made := &face{files: slices.Concat(f.files, goRegular().files), em: fixed.I(em), glyphs: map[rune]*glyph{}, kerning: map[[2]*glyph]int{}}
	m, _ := made.files[0].Metrics(&made.scratch, made.em, font.HintingFull) // Without them, the em will do.
	ascent, descent := min(max(m.Ascent.Ceil(), em/2), 2*em), min(max(m.Descent.Ceil(), 0), em)
	made.height = max(ascent+descent, em*5/4, 1)
	made.ascent = ascent + (made.height-ascent-descent+1)/2
	return made
}

// split returns text's lines, with accents joined to their letters where Unicode has both as one.
func split(text string) []string {
	text = strings.ToValidUTF8(text[:min(len(text), longestText)], string(unicode.ReplacementChar))
	return strings.Split(strings.ReplaceAll(norm.NFC.String(text), "\t", "    "), "\n")
}

// glyph returns the last file's sign for a missing character, if none can draw this one.
func (f *face) glyph(r rune) *glyph {
	if g := f.glyphs[r]; g != nil {
		return g
	}
	g := &glyph{}
	for i, file := range f.files {
		index, _ := file.GlyphIndex(&f.scratch, r) // An error gives 0, which is none.
		bounds, advance, err := file.GlyphBounds(&f.scratch, index, f.em, font.HintingFull)
		*g = glyph{file: file, index: index, advance: advance.Round(), bounds: image.Rect(bounds.Min.X.Floor(), bounds.Min.Y.Floor(), bounds.Max.X.Ceil(), bounds.Max.Y.Ceil())}
		if reach := 3*f.em.Ceil() + 2; i == len(f.files)-1 || index != 0 && err == nil && g.bounds.In(image.Rect(-reach, -reach, reach, reach)) {
			break
		}
	}
	f.glyphs[r] = g
	return g
}

func (f *face) kern(before, after *glyph) int {
	if before == nil || before.file != after.file {
		return 0
	}
	pair := [2]*glyph{before, after}
	by, ok := f.kerning[pair]
	if !ok {
		exact, _ := after.file.Kern(&f.scratch, before.index, after.index, f.em, font.HintingFull) // An error gives 0.
		by = exact.Round()
		f.kerning[pair] = by
	}
	return by
}

// placed is a glyph in a line: its first byte, and the pen's place before it.
type placed struct {
	*glyph
	at, pen int
}

func (f *face) run(line string) iter.Seq[placed] {
	return func(yield func(placed) bool) {
		var p placed
		for at, r := range line {
			if unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
				continue
			}
			next := f.glyph(r)
			if p = (placed{next, at, p.pen + f.kern(p.glyph, next)}); !yield(p) {
				return
			}
			p.pen += next.advance
		}
	}
}

func (f *face) width(line string) (width int) {
	for p := range f.run(line) {
		width = p.pen + p.advance
	}
	return width
}

// fit returns how many bytes of a line fit in a width, which is at least one character's.
func (f *face) fit(line string, width int) int {
	for p := range f.run(line) {
		if p.at > 0 && p.pen+p.advance > width {
			return p.at
		}
	}
	return len(line)
}

// texels returns the glyph's size in the atlas.
func (g *glyph) texels() image.Point {
	return g.bounds.Size().Add(image.Pt(g.shrink-1, g.shrink-1)).Div(g.shrink)
}

// cover returns how much of each of its texels a glyph covers.
func (f *face) cover(g *glyph) *image.Alpha {
	mask, shrink := image.NewAlpha(image.Rectangle{Max: g.texels()}), float32(g.shrink)
	outline, _ := g.file.LoadGlyph(&f.scratch, g.index, f.em, nil) // It was loaded for its bounds.
	r := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, segment := range outline {
		var x, y [3]float32
		for i, point := range segment.Args {
			x[i], y[i] = (float32(point.X)/64-float32(g.bounds.Min.X))/shrink, (float32(point.Y)/64-float32(g.bounds.Min.Y))/shrink
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			r.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			r.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			r.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	r.ClosePath()
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
}
