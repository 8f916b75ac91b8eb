package stl

import (
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// batch is what a block of lines holds. A facet may begin in an earlier one.
type batch struct {
	vertices []mgl64.Vec3
	marks    []mark
}

// mark ends a run of vertices: it is a keyword, or the last line of a block.
type mark struct {
	kind markKind
	// vertices is how many of the batch's come before it.
	vertices, line int
	name           string
}

type markKind uint8

const (
	startSolid markKind = iota
	endFacet
	endSolid
	endBlock
)

func parse(b *stream.Block, out *batch) error {
	out.vertices, out.marks = out.vertices[:0], out.marks[:0]
	lastLine := 0
	for s := stream.Scan(b); s.NextLine(); lastLine = s.Line {
		for more := true; more; more = s.More() {
			if err := out.statement(s); err != nil {
				return err
			}
		}
	}
	out.marks = append(out.marks, mark{endBlock, len(out.vertices), lastLine, ""})
	return nil
}

func (b *batch) statement(s *stream.Scanner) error {
	if b.usualFacet(s) {
		return nil
	}
	switch word := s.Keyword(); string(word) {
	case "vertex":
		return b.vertex(s)
	case "facet", "outer", "loop", "endloop":
	case "normal":
		_, _, _ = s.Word(), s.Word(), s.Word()
	case "endfacet":
		b.marks = append(b.marks, mark{endFacet, len(b.vertices), s.Line, ""})
	case "solid":
		b.marks = append(b.marks, mark{startSolid, len(b.vertices), s.Line, s.Rest()})
	case "endsolid", "end":
		b.marks = append(b.marks, mark{endSolid, len(b.vertices), s.Line, s.Rest()})
	case "color": // an extension of a few writers, with no agreed scale
		s.Rest()
	default:
		return s.Errorf("%.32q is not a word of STL; the file may be truncated, or of another format", word)
	}
	return nil
}

// usualFacet reads a whole facet, if it is laid out as nearly all writers do it.
func (b *batch) usualFacet(s *stream.Scanner) bool {
	var corners [3]mgl64.Vec3
	h, finite := s.Hurry().Phrase("facet normal ").Numerals().Break().Phrase("outer loop"), true
	for i := range corners {
		h = h.Break().Phrase("vertex").Floats(corners[i][:])
		finite = finite && mesh.Finite(corners[i])
	}
	const lineFeeds = 6
	if !finite || !s.CatchUp(h.Break().Phrase("endloop").Break().Phrase("endfacet"), lineFeeds) {
		return false
	}
	b.vertices = append(b.vertices, corners[:]...)
	b.marks = append(b.marks, mark{endFacet, len(b.vertices), s.Line, ""})
	return true
}

func (b *batch) vertex(s *stream.Scanner) error {
	var p mgl64.Vec3
	if _, err := s.Floats(p[:], len(p)); err != nil {
		return err
	}
	if !mesh.Finite(p) {
		return s.Errorf("the vertex %v is not finite as a float32", p)
	}
	b.vertices = append(b.vertices, p)
	return nil
}

// solids gathers batches into nodes.
type solids struct {
	root     model.Node
	material *asset.Material
	origin   *mesh.Origin
	splitter mesh.Splitter

	// open is the solid that has not ended, if any, and positions are its triangles.
	open      *model.Node
	positions mesh.List[mgl32.Vec3]
	// facet is the vertices since the last mark, and order counts from 0.
	facet []mgl32.Vec3
	order []uint32

	ended, lastLine int
}

func readText(f *source.File, origin *mesh.Origin) (*model.Model, error) {
	s := solids{origin: origin, material: asset.NewMaterial(mesh.Matte(false))}
	switch err := stream.Run(stream.NewText(f, f.Size).Lines, parse, s.merge); {
	case err != nil:
		return nil, err
	case s.open != nil || len(s.facet) > 0:
		return nil, fmt.Errorf("is truncated: it ends at line %d, with no endsolid", s.lastLine)
	case s.ended == 0:
		return nil, errors.New("is empty")
	}
	s.root.Transform = s.origin.Transform()
	return &model.Model{Roots: []*model.Node{&s.root}, Warnings: append(s.origin.Warnings(), s.splitter.Warnings()...)}, nil
}

func (s *solids) merge(_ *stream.Block, b *batch) error {
	s.origin.Choose(b.vertices)
	taken := 0
	for _, m := range b.marks {
		for ; taken < m.vertices; taken++ {
			s.facet = append(s.facet, s.origin.Offset(b.vertices[taken]))
		}
		if err := s.apply(m); err != nil {
			return fmt.Errorf("line %d: %w", m.line, err)
		}
	}
	return mesh.CheckCount(uint64(s.positions.Len()), "vertices")
}

func (s *solids) apply(m mark) error {
	switch {
	case len(s.facet) > mesh.MaxCorners:
		return mesh.ErrCorners
	case m.kind == endBlock:
		s.lastLine = max(s.lastLine, m.line)
		return nil
	case m.kind != endFacet && len(s.facet) > 0:
		return errors.New("the facet before it has no endfacet")
	case m.kind == startSolid && s.open != nil:
		return errors.New("the solid before it has no endsolid")
	case m.kind == startSolid:
		s.open = &model.Node{Name: m.name}
		return nil
	case s.open == nil:
		return errors.New("no solid has begun")
	case m.kind == endSolid:
		return s.closeSolid()
	case len(s.facet) < 3:
		return fmt.Errorf("the facet has %d vertices, and needs 3", len(s.facet))
	}
	for len(s.order) < len(s.facet) {
		s.order = append(s.order, uint32(len(s.order)))
	}
	for _, corner := range s.splitter.Split(s.facet, s.order[:len(s.facet)]) {
		s.positions.Add(s.facet[corner])
	}
	s.facet = s.facet[:0]
	return nil
}

func (s *solids) closeSolid() error {
	node := s.open
	if s.open, s.ended = nil, s.ended+1; s.positions.Len() == 0 {
		return nil
	}
	drawable, err := mesh.Drawable(asset.Geometry{Positions: s.positions.Drain()}, s.material)
	node.Drawables, s.root.Children = []components.Drawable{drawable}, append(s.root.Children, node)
	return err
}
