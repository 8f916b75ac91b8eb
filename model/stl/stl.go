// Package stl reads STL files, as text or binary.
//
//   - A file on disk, embedded or archived: [Load].
//
// Each solid becomes a node. Triangles are shaded flat, have two sides and share
// no vertices; the file's normals are not used. A binary file's colours are read
// in both the VisCAM and the Magics convention. docs/formats.md gives the limits.
package stl

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
	"github.com/go-gl/mathgl/mgl32"
)

// Load reads the STL file at path. It gives up when the context ends, and is safe
// to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return source.Load(ctx, "stl", path, options, func(s *source.Source) (*model.Model, error) {
		return mesh.WithOrigins(func(origin *mesh.Origin) (*model.Model, error) { return load(s, origin) })
	})
}

// load needs the origin for text alone, since a binary file holds float32.
func load(s *source.Source, origin *mesh.Origin) (*model.Model, error) {
	const sniffedBytes = 512
	head, err := s.Head(s.Name, sniffedBytes)
	if err != nil {
		return nil, err
	}
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	switch {
	case len(head) >= headerBytes && binaryBytes(head) == f.Size:
		return readBinary(f, head)
	case isText(head):
		return readText(f, origin)
	case len(head) < headerBytes:
		return nil, fmt.Errorf("is truncated: it ends at byte %d of a header of %d", len(head), headerBytes)
	}
	return readBinary(f, head)
}

// isText cannot go by the word "solid", with which many binary files begin. Their
// count of triangles has a control character for its last byte.
func isText(head []byte) bool {
	text, err := infile.UTF8(head)
	return err == nil && !slices.ContainsFunc(text, func(c byte) bool { return c < '\t' })
}

const (
	countAt, headerBytes = 80, 84
	// A triangle is a normal, three corners and an attribute.
	cornersAt, attributeAt, triangleBytes = 12, 48, 50
)

func triangleCount(head []byte) uint32 { return binary.LittleEndian.Uint32(head[countAt:]) }

// binaryBytes returns the size of the binary file that has this header.
func binaryBytes(head []byte) int64 { return headerBytes + triangleBytes*int64(triangleCount(head)) }

func readBinary(f *source.File, head []byte) (*model.Model, error) {
	count, held := triangleCount(head), (f.Size-headerBytes)/triangleBytes
	if int64(count) > held {
		return nil, fmt.Errorf("is truncated, or not STL: byte %d says %d triangles, but its %d bytes hold %d", countAt, count, f.Size, held)
	}
	if err := mesh.CheckCount(3*uint64(count), "vertices"); err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, f, headerBytes); err != nil {
		return nil, err
	}
	g, attributes := asset.Geometry{Positions: make([]mgl32.Vec3, 3*count)}, make([]uint16, count)
	err := stream.Run(stream.NewReader(f, min(f.Size, stream.BlockBytes)).Records("triangle", int(count), triangleBytes),
		func(b *stream.Block, _ *struct{}) error { return decode(b, g.Positions, attributes) },
		func(*stream.Block, *struct{}) error { return nil })
	if err != nil {
		return nil, err
	}

	m := &model.Model{}
	if held > int64(count) {
		m.Warnings = []string{fmt.Sprintf("the header says %d triangles, and the %d bytes after them are left out", count, f.Size-binaryBytes(head))}
	}
	if count == 0 {
		return m, nil
	}
	drawable, err := mesh.Drawable(paletteOf(head[:countAt]).paint(g, attributes))
	m.Roots = []*model.Node{{Drawables: []components.Drawable{drawable}}}
	return m, err
}

// decode fills the block's own stretch of the arrays.
func decode(b *stream.Block, positions []mgl32.Vec3, attributes []uint16) error {
	const exponent = 0xff << 23
	for i := range len(b.Data) / triangleBytes {
		record, triangle := (*[triangleBytes]byte)(b.Data[i*triangleBytes:]), b.First+i
		corners := (*[3]mgl32.Vec3)(positions[3*triangle:])
		for corner := range 3 {
			for axis := range 3 {
				bits := binary.LittleEndian.Uint32(record[cornersAt+12*corner+4*axis:])
				if bits&exponent == exponent {
					return fmt.Errorf("triangle %d: a corner is not finite", triangle)
				}
				corners[corner][axis] = math.Float32frombits(bits)
			}
		}
		attributes[triangle] = binary.LittleEndian.Uint16(record[attributeAt:])
	}
	return nil
}

// palette reads a triangle's attribute, which is a flag and three 5-bit channels.
// VisCAM sets the flag for a colour, with blue lowest. Magics clears it, with red
// lowest, and puts the whole part's colour in the header.
type palette struct {
	part   asset.Color
	magics bool
}

func paletteOf(header []byte) palette {
	if _, rgba, _ := bytes.Cut(header, []byte("COLOR=")); len(rgba) >= 4 {
		return palette{part: asset.SRGB(rgba[0], rgba[1], rgba[2]), magics: true}
	}
	return palette{part: mesh.Matte(false).Color}
}

func (p palette) color(attribute uint16) asset.Color {
	const full = 31
	low, middle, high := float32(attribute&full), float32(attribute>>5&full), float32(attribute>>10&full)
	switch flag := attribute>>15 == 1; {
	case flag == p.magics:
		return p.part
	case p.magics:
		return mesh.SRGB(low, middle, high, full)
	}
	return mesh.SRGB(high, middle, low, full)
}

// paint colours the material if all triangles are alike, and otherwise the vertices.
func (p palette) paint(g asset.Geometry, attributes []uint16) (asset.Geometry, *asset.Material) {
	first := p.color(attributes[0])
	if !slices.ContainsFunc(attributes, func(a uint16) bool { return a != attributes[0] && p.color(a) != first }) {
		options := mesh.Matte(false)
		if options.Color = first; attributes[0] == 0 { // which is every writer's default, and not meant as black
			options.Color = p.part
		}
		return g, asset.NewMaterial(options)
	}
	g.Colors = make([]asset.Color, 0, len(g.Positions))
	for _, attribute := range attributes {
		c := p.color(attribute)
		g.Colors = append(g.Colors, c, c, c)
	}
	return g, asset.NewMaterial(mesh.Matte(true))
}
