package stl

import (
	"bytes"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/mesh"
)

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
