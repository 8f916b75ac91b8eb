package wall

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	fileVersion = 1
	maxFile     = 256 << 10
)

// file is a wall file as it is written.
type file struct {
	Version  int
	Name     string
	Deadline float64
	Viewer   *struct {
		Position      []float64
		Head          string
		EyeSeparation float64 `toml:"eye_separation"`
	}
	Grid *struct {
		Columns, Rows int
		Size, Bezel   []float64
		outputs
	}
	Cave *struct {
		Size  []float64
		Sides []string
		outputs
	}
	Screen []screenTable
}

type screenTable struct {
	Name, Node string
	LowerLeft  []float64 `toml:"lower_left"`
	LowerRight []float64 `toml:"lower_right"`
	UpperLeft  []float64 `toml:"upper_left"`
	Position   []int
	outputs
}

// outputs are the keys that a screen has, and that a grid or a CAVE gives all of its own.
type outputs struct {
	Pixels       []int
	Eye          string
	Monitor, GPU word
}

// word is text, or a number taken as text.
type word string

func (w *word) UnmarshalText(text []byte) error {
	*w = word(text)
	return nil
}

// Load reads a wall file, of up to 256 KiB and 512 screens. An error names the line, and the screen.
func Load(path string) (*Wall, error) {
	data, err := infile.Head(path, maxFile+1)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Load for a file's text. Errors call it by this name.
func Parse(name string, data []byte) (*Wall, error) {
	if len(data) > maxFile {
		return nil, fmt.Errorf("%s: a wall file has up to %d bytes", name, maxFile)
	}
	data, err := infile.UTF8(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var f file
	b := builder{outline: outlineOf(name, data)}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&f); err != nil && f.Version <= fileVersion {
		return nil, b.explain(err)
	}
	if b.err = b.twice; f.Version != fileVersion {
		b.fail("version", "it needs version = %d, the one that this release reads", fileVersion)
	}
	if b.build(&f); b.err != nil {
		return nil, b.err
	}
	if fault := b.wall.check(); fault != nil {
		return nil, b.blame(fault)
	}
	return &b.wall, nil
}

// explain puts the decoder's error in the file's terms.
func (o *outline) explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return o.errorAt(line, fmt.Errorf("there is no such key as %q", key[len(key)-1]))
	}
	line, message := 0, strings.TrimPrefix(err.Error(), "toml: ")
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = malformed.Position()
	}
	if kind, ok := strings.CutPrefix(message, "cannot decode TOML "); ok {
		kind, _, _ = strings.Cut(kind, " into ")
		message = "a value of the kind " + kind + " does not belong here"
	}
	return o.errorAt(line, errors.New(message))
}

// outline is where things are in a wall file, which decoding forgets.
type outline struct {
	file string
	// lines are by path, in lower case: "grid", "grid.size", "screen.0.name".
	lines map[string]int
	// tables are the file's, in order.
	tables []heading
	// twice is the error of a key that differs only in case from another.
	twice error
}

type heading struct {
	line int
	// screen is the name in a screen's table.
	screen string
}

// outlineOf reads as far as the text is TOML.
func outlineOf(file string, data []byte) *outline {
	o := &outline{file: file, lines: map[string]int{}}
	var p unstable.Parser
	p.Reset(data)
	table, screens, line, counted := "", 0, 1, 0
	for p.NextExpression() {
		e := p.Expression()
		var parts []string
		for keys := e.Key(); keys.Next(); {
			at := int(keys.Node().Raw.Offset)
			line, counted = line+bytes.Count(data[counted:max(at, counted)], []byte("\n")), max(at, counted)
			parts = append(parts, strings.ToLower(string(keys.Node().Data)))
		}
		path := strings.Join(parts, ".")
		switch e.Kind {
		case unstable.ArrayTable:
			path, screens = fmt.Sprintf("%s.%d", path, screens), screens+1
			fallthrough
		case unstable.Table:
			table, o.tables = path+".", append(o.tables, heading{line: line})
		default:
			if path == "name" && strings.HasPrefix(table, "screen.") {
				o.tables[len(o.tables)-1].screen = string(e.Value().Data)
			}
			path = table + path
		}
		if first, ok := o.lines[path]; ok && o.twice == nil {
			o.twice = o.errorAt(line, fmt.Errorf("line %d has the same key", first))
		}
		o.lines[path] = line
	}
	return o
}

// lineOf returns that of a path, or of the nearest table around it, or 0.
func (o *outline) lineOf(path string) int {
	for ; path != ""; path = path[:max(strings.LastIndex(path, "."), 0)] {
		if line, ok := o.lines[path]; ok {
			return line
		}
	}
	return 0
}

// errorAt names the screen, if the line is in the table of one.
func (o *outline) errorAt(line int, err error) error {
	screen := ""
	for _, h := range o.tables {
		if h.line <= line {
			screen = h.screen
		}
	}
	return o.errorOf(line, screen, err)
}

func (o *outline) errorOf(line int, screen string, err error) error {
	if screen != "" {
		err = fmt.Errorf("screen %q: %w", screen, err)
	}
	if line == 0 {
		return fmt.Errorf("%s: %w", o.file, err)
	}
	return fmt.Errorf("%s:%d: %w", o.file, line, err)
}
