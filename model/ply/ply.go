// Package ply reads PLY files, as text or binary in either byte order.
//
//   - A mesh or a point cloud, on disk, embedded or archived: [Load].
//
// It reads positions, normals, colours, alpha and texture coordinates; faces, triangle
// strips and edges; and MeshLab's textures. A file with vertices alone is a point
// cloud, and so is one of Gaussian splats, plain or as PlayCanvas compresses them.
// docs/formats.md lists the properties and the limits.
package ply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
)

const maxElements = 256

const ascii, littleEndian, bigEndian = "ascii", "binary_little_endian", "binary_big_endian"

var (
	magic     = regexp.MustCompile(`(?i)^\s*ply\s`)
	endHeader = regexp.MustCompile(`(?i)[\r\n][ \t]*end_header[ \t]*(\r\n|\r|\n|$)`)
)

type header struct {
	// format is one of those above, or empty if the header has not given it.
	format string
	// elements leaves out those that take no room.
	elements []*element
	textures []string
}

// element is a run of records that have the same properties.
type element struct {
	name        string
	count, line int
	properties  []property
	// take is nil for an element that is not read.
	take func(*record) error
	// takesRuns says that take reads all of a record's run, and can fail only at the element's first record.
	takesRuns bool
}

func (e *element) hasLists() bool {
	return slices.ContainsFunc(e.properties, func(p property) bool { return p.length != none })
}

type property struct {
	name  string
	value scalar
	// length is the type of a list's length, and none for a single value.
	length scalar
}

// scalar is a type of number.
type scalar uint8

const (
	none scalar = iota
	int8s
	uint8s
	int16s
	uint16s
	int32s
	uint32s
	int64s
	uint64s
	float32s
	float64s
)

var scalars = map[string]scalar{
	"char": int8s, "uchar": uint8s, "short": int16s, "ushort": uint16s, "int": int32s, "uint": uint32s,
	"int8": int8s, "uint8": uint8s, "int16": int16s, "uint16": uint16s, "int32": int32s, "uint32": uint32s,
	"int64": int64s, "uint64": uint64s, "float": float32s, "float32": float32s, "double": float64s, "float64": float64s,
}

func (s scalar) bytes() int { return int([...]uint8{0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[s]) }

// readHeader refuses counts that a file of this size cannot hold.
func readHeader(r *stream.Reader, size int64) (*header, error) {
	var b stream.Block
	if err := r.LinesUpTo(&b, cutHeader); err != nil {
		if errors.Is(err, io.EOF) {
			err = errors.New("is empty")
		}
		return nil, err
	}
	h, s := &header{}, stream.Scan(&b)
	for s.NextLine() {
		keyword := string(s.Keyword())
		if keyword == "end_header" {
			return h, h.finish(size - int64(len(b.Data)))
		}
		if err := h.statement(keyword, s); err != nil && (!b.Unended || !s.OnLastLine()) {
			return nil, s.Errorf("%w", err)
		}
	}
	return nil, fmt.Errorf("is truncated: it ends at line %d, with no end_header", s.Line-1)
}

func cutHeader(data []byte) (int, error) {
	if len(data) > 0 && !magic.Match(data) {
		return 0, fmt.Errorf("not a PLY file: it starts with %.16q", data)
	}
	if found := endHeader.FindIndex(data); found != nil {
		return found[1], nil
	}
	if len(data) >= stream.BlockBytes {
		return 0, fmt.Errorf("has no end_header within the limit of %d KiB", stream.BlockBytes>>10)
	}
	return 0, nil
}

// statement passes over lines that it does not know, since some writers leave
// out the word "comment".
func (h *header) statement(keyword string, s *stream.Scanner) error {
	switch keyword {
	case "format":
		if h.format = string(s.Keyword()); h.format != ascii && h.format != littleEndian && h.format != bigEndian {
			return fmt.Errorf("the format %.32q is not %s, %s or %s", h.format, ascii, littleEndian, bigEndian)
		}
	case "comment":
		if string(s.Keyword()) == "texturefile" {
			h.textures = append(h.textures, s.Rest())
		}
	case "element":
		return h.addElement(s)
	case "property":
		if len(h.elements) == 0 {
			return errors.New("a property comes before any element")
		}
		return h.elements[len(h.elements)-1].addProperty(s)
	}
	return nil
}

func (h *header) addElement(s *stream.Scanner) error {
	name, word := string(s.Keyword()), string(s.Word())
	count, err := strconv.ParseUint(strings.TrimSuffix(word, ".0"), 10, 64)
	switch {
	case err != nil:
		return fmt.Errorf("%.32q is not a count", word)
	case len(h.elements) == maxElements:
		return fmt.Errorf("there are more elements than the limit of %d", maxElements)
	}
	h.elements = append(h.elements, &element{name: name, count: int(count), line: s.Line})
	return mesh.CheckCount(count, fmt.Sprintf("%.32s records", name))
}

func (e *element) addProperty(s *stream.Scanner) error {
	var p property
	word := string(s.Keyword())
	if word == "list" {
		word = string(s.Keyword())
		if p.length = scalars[word]; p.length == none {
			return fmt.Errorf("%.32q is not a type of PLY", word)
		}
		word = string(s.Keyword())
	}
	if p.value = scalars[word]; p.value == none {
		return fmt.Errorf("%.32q is not a type of PLY", word)
	}
	p.name = string(s.Keyword())
	e.properties = append(e.properties, p)
	return nil
}

// finish checks the counts against the bytes that follow the header.
func (h *header) finish(room int64) error {
	if h.format == "" {
		return errors.New("the header has no format line")
	}
	h.elements = slices.DeleteFunc(h.elements, func(e *element) bool { return e.count == 0 || len(e.properties) == 0 })
	if h.format == ascii {
		room++ // for a last line feed that is missing
	}
	for _, e := range h.elements {
		least := int64(2 * len(e.properties))
		if h.format != ascii {
			least = int64(e.leastBytes())
		}
		if held := max(room, 0) / least; int64(e.count) > held {
			return fmt.Errorf("is truncated: line %d says %d %.32s records, but there is room for at most %d", e.line, e.count, e.name, held)
		}
		room -= least * int64(e.count)
	}
	return nil
}

// leastBytes returns the size of a binary record whose lists are empty.
func (e *element) leastBytes() (sum int) {
	for _, p := range e.properties {
		sum += cmp.Or(p.length, p.value).bytes()
	}
	return sum
}

// absent is the index of a property that an element lacks.
const absent = -1

// find returns the index of the list, or the single value, with one of these names.
func (e *element) find(list bool, names ...string) int {
	return slices.IndexFunc(e.properties, func(p property) bool { return list == (p.length != none) && slices.Contains(names, p.name) })
}

// findAll returns the indices of the first set of names, parted by blanks, that
// the element has in full, or nil.
func (e *element) findAll(sets ...string) []int {
	for _, set := range sets {
		var indices []int
		for name := range strings.FieldsSeq(set) {
			indices = append(indices, e.find(false, name))
		}
		if !slices.Contains(indices, absent) {
			return indices
		}
	}
	return nil
}

// Load reads the PLY file at path, with the textures that it names. It gives up
// when the context ends, and is safe to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return source.Load(ctx, "ply", path, options, func(s *source.Source) (*model.Model, error) {
		return mesh.WithOrigins(func(origin *mesh.Origin) (*model.Model, error) { return load(s, origin) })
	})
}

func load(s *source.Source, origin *mesh.Origin) (*model.Model, error) {
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := stream.NewText(f, f.Size)
	h, err := readHeader(r, f.Size)
	if err != nil {
		return nil, err
	}
	c, err := newContents(h, f.Size, origin)
	if err != nil {
		return nil, err
	}
	if h.format == ascii {
		err = readText(r, c)
	} else {
		err = readBinary(r, h, c)
	}
	if err != nil {
		return nil, err
	}
	for _, texture := range h.textures {
		s.Mention(s.Name, texture)
	}
	return c.model(s, h.textures)
}
