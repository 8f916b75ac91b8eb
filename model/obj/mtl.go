package obj

import (
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
	"github.com/go-gl/mathgl/mgl32"
)

// definition is a material as its library has it, by statement in lower case.
type definition struct {
	// library is the name of the file, from which the maps' paths start.
	library string
	values  map[string]mgl32.Vec3
	maps    map[string]*mapping
}

// mapping is a texture's path and its options.
type mapping struct {
	path          string
	offset, scale mgl32.Vec2
	clamp         bool
	// strength is the option -bm.
	strength float32
	scalar
}

// scalar says how a texel becomes one number: base + gain × a channel.
type scalar struct {
	// channel is the option -imfchan: r, g, b, m for alpha, l for luminance, or empty.
	channel    string
	base, gain float32
}

// mapNames gives the spellings of the maps that are read one name each.
var mapNames = map[string]string{
	"map_kd": "map_kd", "map_d": "map_d", "map_ke": "map_ke", "map_pr": "map_pr", "map_pm": "map_pm",
	"bump": "bump", "map_bump": "bump", "norm": "norm", "map_norm": "norm", "map_kn": "norm",
}

// readLibrary fills in the wanted definitions that are still nil. A statement that
// cannot be read is a warning.
func readLibrary(files *source.Source, file string, wanted map[string]*definition, w *warnings) error {
	f, err := files.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	var (
		block   stream.Block
		current *definition
	)
	for r := stream.NewText(f, f.Size); ; {
		if err := r.Lines(&block); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for s := stream.Scan(&block); s.NextLine(); {
			switch keyword := string(s.Keyword()); {
			case keyword == "newmtl":
				current = define(wanted, name(s), file)
			case namesTexture(keyword):
				m := readMapping(name(s))
				files.Mention(file, m.path)
				current.setMap(keyword, m)
			case current != nil && slices.Contains(valueNames, keyword):
				if err := current.setValue(keyword, s); err != nil {
					w.add("%s: %v; the statement is left out", file, err)
				}
			}
		}
	}
}

// define returns nil for a material that is not used, or has been defined.
func define(wanted map[string]*definition, name, library string) *definition {
	if d, ok := wanted[name]; !ok || d != nil {
		return nil
	}
	wanted[name] = &definition{library: library, values: map[string]mgl32.Vec3{}, maps: map[string]*mapping{}}
	return wanted[name]
}

func namesTexture(keyword string) bool {
	return strings.HasPrefix(keyword, "map_") || slices.Contains([]string{"bump", "norm", "disp", "decal", "refl"}, keyword)
}

func (d *definition) setMap(keyword string, m *mapping) {
	if slot, ok := mapNames[keyword]; ok && d != nil && m.path != "" {
		d.maps[slot] = m
	}
}

// valueNames are the statements of one or three numbers that are read.
var valueNames = []string{"kd", "ks", "ke", "ns", "d", "tr", "illum", "pr", "pm"}

func (d *definition) setValue(keyword string, s *stream.Scanner) error {
	var v [3]float64
	n, err := s.Floats(v[:], 1)
	if err != nil {
		return err
	}
	if n == 1 {
		v[1], v[2] = v[0], v[0]
	}
	if !(math.Abs(v[0])+math.Abs(v[1])+math.Abs(v[2]) <= math.MaxFloat32) {
		return s.Errorf("a number is not finite")
	}
	d.values[keyword] = affine.Narrow(v)
	return nil
}

// optionArguments is the most that each option of a map takes.
var optionArguments = map[string]int{
	"-o": 3, "-s": 3, "-t": 3, "-mm": 2, "-bm": 1, "-boost": 1, "-texres": 1,
	"-blendu": 1, "-blendv": 1, "-cc": 1, "-clamp": 1, "-imfchan": 1, "-type": 1, "-colorspace": 1,
}

// readMapping takes what is not an option for the path, blanks and all.
func readMapping(text string) *mapping {
	m := &mapping{scale: mgl32.Vec2{1, 1}, strength: 1, scalar: scalar{gain: 1}}
	pathStart := ""
	for text != "" {
		word, rest := cutWord(text)
		if most, ok := optionArguments[strings.ToLower(word)]; ok {
			text = m.option(strings.ToLower(word), most, rest)
			continue
		}
		if pathStart == "" {
			pathStart = text
		}
		m.path, text = pathStart[:len(pathStart)-len(text)+len(word)], rest
	}
	m.path = strings.Trim(m.path, `"`)
	return m
}

// option returns the text after the arguments. All but the first are optional numbers.
func (m *mapping) option(name string, most int, text string) string {
	for i := range most {
		word, rest := cutWord(text)
		number, err := strconv.ParseFloat(word, 32)
		valid := err == nil && math.Abs(number) <= math.MaxFloat32
		switch {
		case i > 0 && !valid:
			return text
		case name == "-clamp":
			m.clamp = strings.EqualFold(word, "on")
		case name == "-imfchan":
			m.channel = strings.ToLower(word)
		case !valid || i >= 2:
		case name == "-mm" && i == 0:
			m.base = float32(number)
		case name == "-mm":
			m.gain = float32(number)
		case name == "-bm":
			m.strength = float32(number)
		case name == "-o":
			m.offset[i] = float32(number)
		case name == "-s":
			m.scale[i] = float32(number)
		}
		text = rest
	}
	return text
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexAny(text, " \t"); end >= 0 {
		return text[:end], strings.TrimLeft(text[end:], " \t")
	}
	return text, ""
}
