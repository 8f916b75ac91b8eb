package obj

import (
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/stream"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// batch is what a block of lines holds, parsed with no knowledge of those before.
type batch struct {
	positions []mgl64.Vec3
	// colors stop at the last vertex that has one. The others' are zero.
	colors  []asset.Color
	uvs     []mgl32.Vec2
	normals []mgl32.Vec3

	statements []statement
	// corners and names are the statements' arguments, in order.
	corners []corner
	names   []string
}

// corner is the indices of a position, texture coordinates and a normal. They
// count from 1, or back from -1, and 0 means none.
type corner [3]int32

// The places in a corner.
const (
	position = iota
	uv
	normal
)

type statement struct {
	line int
	kind kind
	// corners is how many it has, and defined is how many of each thing that they
	// can refer to come before it in the batch.
	corners int32
	defined [3]int32
}

type kind uint8

// The kinds from object on take a name.
const (
	face kind = iota
	polyline
	points
	object
	group
	smoothing
	useMaterial
	library
	unknown
)

func parse(block *stream.Block, b *batch) error {
	*b = batch{b.positions[:0], b.colors[:0], b.uvs[:0], b.normals[:0], b.statements[:0], b.corners[:0], b.names[:0]}
	for s := stream.Scan(block); s.NextLine(); {
		if err := b.statement(s, block.Unended); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) statement(s *stream.Scanner, unended bool) (err error) {
	var v [3]float64
	switch word := s.Keyword(); string(word) {
	case "v":
		return b.vertex(s)
	case "vt":
		_, err = s.Floats(v[:2], 1)
		b.uvs = append(b.uvs, mesh.UV(v[0], v[1]))
	case "vn":
		_, err = s.Floats(v[:], 3)
		b.normals = append(b.normals, affine.Narrow(v))
	case "f", "fo":
		return b.element(s, face, unended)
	case "l":
		return b.element(s, polyline, unended)
	case "p":
		return b.element(s, points, unended)
	case "o":
		b.named(s, object, name(s))
	case "g":
		b.named(s, group, name(s))
	case "s":
		b.named(s, smoothing, string(s.Keyword()))
	case "usemtl":
		b.named(s, useMaterial, name(s))
	case "mtllib":
		b.named(s, library, name(s))
	case "vp", "cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "end", "con", "curv2", "mg",
		"bevel", "c_interp", "d_interp", "lod", "shadow_obj", "trace_obj", "ctech", "stech":
		// These draw nothing themselves. Curves and surfaces get a warning.
	default:
		b.named(s, unknown, string(word))
	}
	return err
}

// name returns the rest of a line but for a comment, which needs blanks around its
// mark since names such as "Material #25" are common.
func name(s *stream.Scanner) string {
	text, _, _ := strings.Cut(s.Rest(), " # ")
	return strings.TrimSpace(text)
}

func (b *batch) named(s *stream.Scanner, k kind, name string) {
	b.statements, b.names = append(b.statements, statement{line: s.Line, kind: k}), append(b.names, name)
}

// vertex takes three more numbers for a colour. A weight alone is for curves.
func (b *batch) vertex(s *stream.Scanner) error {
	var v [6]float64
	n, err := s.Floats(v[:], 3)
	if err != nil {
		return err
	}
	p := mgl64.Vec3(v[:3])
	if !mesh.Finite(p) {
		return s.Errorf("the vertex %v is not finite as a float32", p)
	}
	if n == len(v) {
		b.colors = append(b.colors, make([]asset.Color, len(b.positions)-len(b.colors))...)
		b.colors = append(b.colors, asset.RGB(float32(v[3]), float32(v[4]), float32(v[5])))
	}
	b.positions = append(b.positions, p)
	return nil
}

// least returns the fewest corners with which an element draws anything.
func (k kind) least() int { return 3 - int(k) }

func (b *batch) element(s *stream.Scanner, k kind, unended bool) error {
	st := statement{line: s.Line, kind: k, defined: [3]int32{int32(len(b.positions)), int32(len(b.uvs)), int32(len(b.normals))}}
	for ; s.More(); st.corners++ {
		if k == face && st.corners == mesh.MaxCorners {
			return s.Errorf("%w", mesh.ErrCorners)
		}
		c, err := readCorner(s)
		if err != nil {
			return err
		}
		b.corners = append(b.corners, c)
	}
	if unended && s.OnLastLine() {
		own := b.corners[len(b.corners)-int(st.corners):]
		if len(own) < k.least() {
			return s.Errorf("the file is truncated: it ends after %d corners", st.corners)
		}
		if first, last := own[0], own[len(own)-1]; first[uv] != 0 && last[uv] == 0 || first[normal] != 0 && last[normal] == 0 {
			return s.Errorf("the file is truncated: it ends within a corner")
		}
	}
	b.statements = append(b.statements, st)
	return nil
}

// readCorner reads v, v/t, v//n or v/t/n.
func readCorner(s *stream.Scanner) (c corner, err error) {
	if c[position], err = s.Int(); err != nil {
		return c, err
	}
	for i := uv; i <= normal && err == nil && s.Skip('/'); i++ {
		if !s.AtBreak() {
			c[i], err = s.Int()
		}
	}
	return c, err
}
