package ply

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/images"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
)

// piece is a geometry that has one texture, or none.
type piece struct {
	asset.Geometry
	texture *asset.Texture
	noise   bool
}

func (c *contents) model(s *source.Source, textureFiles []string) (*model.Model, error) {
	if len(c.lost) > 0 && !c.isCloud() {
		return nil, fmt.Errorf("vertex %d: its position is not finite as a float32", c.lost[0])
	}
	if len(c.corners) == 0 || c.uvs == nil && c.geometry.UVs[0] == nil {
		textureFiles = nil
	}
	textures, warnings, err := readTextures(s, textureFiles)
	if err != nil {
		return nil, err
	}
	if c.isCloud() {
		c.geometry = mesh.PointsWithout(c.geometry, c.unseen())
	}
	if err := cmp.Or(c.vertices.palette.decode(s.Context, c.geometry.Colors), c.faces.palette.decode(s.Context, c.colors)); err != nil {
		return nil, err
	}
	var splitter mesh.Splitter
	root := &model.Node{Transform: c.origin.Transform()}
	for _, p := range c.pieces(&splitter, textures) {
		if p.texture != nil {
			p.Colors = nil // MeshLab saves them too, and shows one or the other
		}
		options := mesh.Matte(p.texture != nil || p.Colors != nil)
		options.ColorMap.Texture = p.texture
		options.AlphaMode = mesh.AlphaMode(p.Colors)
		drawable, err := mesh.Drawable(p.Geometry, asset.NewMaterial(options))
		if err != nil {
			return nil, err
		}
		if p.noise {
			root.Children = append(root.Children, &model.Node{Drawables: []components.Drawable{drawable}, Noise: true})
		} else {
			root.Drawables = append(root.Drawables, drawable)
		}
	}
	return &model.Model{Roots: []*model.Node{root}, Warnings: slices.Concat(c.warnings(), c.origin.Warnings(), splitter.Warnings(), warnings)}, nil
}

func (c *contents) isCloud() bool { return len(c.corners)+len(c.edges) == 0 }

func (c *contents) warnings() (warnings []string) {
	if c.areSplats && c.isCloud() {
		warnings = append(warnings, c.splatWarning())
	}
	if len(c.lost) > 0 {
		warnings = append(warnings, fmt.Sprintf("points that are not finite are left out: %d of them", len(c.lost)))
	}
	if c.short > 0 {
		warnings = append(warnings, fmt.Sprintf("faces with fewer than 3 corners are left out: %d of them", c.short))
	}
	if c.surplus {
		warnings = append(warnings, "the file holds more than its header counts, and the rest is left out")
	}
	return warnings
}

// readTextures gives nil for those that cannot be read.
func readTextures(s *source.Source, files []string) (textures []*asset.Texture, warnings []string, err error) {
	var set images.Set
	for _, file := range files {
		textures = append(textures, set.AddFile(s, s.Name, file))
	}
	warnings, err = set.Decode(s)
	for i, texture := range textures {
		if texture.Size().X == 0 {
			textures[i] = nil
		}
	}
	return textures, warnings, err
}

func (c *contents) pieces(splitter *mesh.Splitter, textures []*asset.Texture) (pieces []piece) {
	switch g := c.geometry; {
	case c.colors != nil || c.uvs != nil || c.textures != nil:
		pieces = c.separate(splitter, textures)
	case len(c.corners) > 0:
		g.Indices = c.triangles(splitter)
		pieces = []piece{{Geometry: g, texture: textureAt(textures, 0)}}
	case c.isCloud() && len(g.Positions) > 0 && c.areSplats:
		pieces = splatPieces(g)
	case c.isCloud() && len(g.Positions) > 0:
		pieces = cloudPieces(g)
	}
	if g := c.geometry; len(c.edges) > 0 {
		pieces = append(pieces, piece{Geometry: asset.Geometry{
			Topology: asset.Lines, Positions: slices.Clone(g.Positions), Colors: slices.Clone(g.Colors), Indices: c.edges,
		}})
	}
	return pieces
}

func textureAt(textures []*asset.Texture, i int32) *asset.Texture {
	if i < 0 || int(i) >= len(textures) {
		return nil
	}
	return textures[i]
}

func cloudPieces(g asset.Geometry) (pieces []piece) {
	for _, part := range mesh.PartByAlpha(g) {
		pieces = append(pieces, piece{Geometry: part})
	}
	return pieces
}

// polygons yields where each face's corners start, and what they are.
func (f *faces) polygons() iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		start := 0
		for _, r := range f.runs {
			for range r.count {
				if !yield(start, f.corners[start:][:r.size]) {
					return
				}
				start += int(r.size)
			}
		}
	}
}

// triangleCorners returns how many corners the faces have once they are split.
func (f *faces) triangleCorners() (count int) {
	for _, r := range f.runs {
		count += 3 * int(r.size-2) * int(r.count)
	}
	return count
}

func (c *contents) triangles(splitter *mesh.Splitter) []uint32 {
	if c.triangleCorners() == len(c.corners) {
		return c.corners
	}
	indices := make([]uint32, 0, c.triangleCorners())
	for _, polygon := range c.polygons() {
		for _, corner := range splitter.Split(c.geometry.Positions, polygon) {
			indices = append(indices, polygon[corner])
		}
	}
	return indices
}

// separate gives each face vertices of its own, to carry its colour or its
// texture coordinates, and each texture a piece.
func (c *contents) separate(splitter *mesh.Splitter, textures []*asset.Texture) []piece {
	var pieces []piece
	pieceOf, face := map[*asset.Texture]int{}, 0
	for start, polygon := range c.polygons() {
		texture := textureAt(textures, 0)
		if c.textures != nil {
			texture = textureAt(textures, c.textures[face])
		}
		i, ok := pieceOf[texture]
		if !ok {
			i, pieceOf[texture], pieces = len(pieces), len(pieces), append(pieces, piece{texture: texture})
		}
		g := &pieces[i].Geometry
		first := uint32(len(g.Positions))
		for _, corner := range splitter.Split(c.geometry.Positions, polygon) {
			g.Indices = append(g.Indices, first+corner)
		}
		c.copyCorners(g, face, start, polygon)
		face++
	}
	return pieces
}

func (c *contents) copyCorners(to *asset.Geometry, face, start int, polygon []uint32) {
	from := &c.geometry
	for i, vertex := range polygon {
		to.Positions = append(to.Positions, from.Positions[vertex])
		to.Normals = appendFirst(to.Normals, nil, 0, from.Normals, vertex)
		to.UVs[0] = appendFirst(to.UVs[0], c.uvs, start+i, from.UVs[0], vertex)
		to.Colors = appendFirst(to.Colors, c.colors, face, from.Colors, vertex)
	}
}

// appendFirst appends the face's value if faces have them, or else the vertex's if those do.
func appendFirst[T any](to, ofFaces []T, i int, ofVertices []T, vertex uint32) []T {
	switch {
	case ofFaces != nil:
		return append(to, ofFaces[i])
	case ofVertices != nil:
		return append(to, ofVertices[vertex])
	}
	return to
}
