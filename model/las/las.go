// Package las reads LiDAR scans in LAS 1.0 to 1.4, as point clouds.
//
//   - A scan on disk, embedded or archived, in the best colours it has: [Load].
//   - One coloured by its intensity, class or height: [LoadBy].
//   - Its coordinate system and origin: the model's Survey.
//
// The model keeps the file's axes and units, so Z is up. Its one root is at the
// origin, and each child holds a stretch of the file. Withheld points are left out,
// and noise has children of its own. A compressed file (LAZ) is refused,
// with the command that converts it. docs/formats.md gives the limits.
package las

import (
	"context"
	"fmt"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
)

// blockBytes is how much of the file becomes one mesh: 400,000 points at most.
const blockBytes = 8 << 20

// Load reads the LAS file at path. It gives up when the context ends, and is safe
// to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return LoadBy(ctx, path, options, Best)
}

// LoadBy is like [Load], but says what colours the points. It panics if that is
// not one of the constants.
func LoadBy(ctx context.Context, path string, options *model.Options, by Coloring) (*model.Model, error) {
	if by > Height {
		panic(fmt.Sprintf("las: there is no coloring %d; use the named constants", by))
	}
	return source.Load(ctx, "las", path, options, func(s *source.Source) (*model.Model, error) { return load(s, path, by) })
}

func load(s *source.Source, path string, by Coloring) (*model.Model, error) {
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := &reader{file: f}
	h, err := r.header(path)
	if err != nil {
		return nil, err
	}
	var system system
	if err := r.preamble(h, &system); err != nil {
		return nil, err
	}
	tiles, err := r.points(h)
	if err != nil {
		return nil, err
	}
	if err := r.appendix(h, &system); err != nil {
		return nil, err
	}

	m := &model.Model{ZUp: true}
	m.Survey, m.Warnings = system.survey()
	if withheld := h.count - countPoints(tiles); withheld > 0 {
		m.Warnings = append(m.Warnings, fmt.Sprintf("points that are flagged as withheld are left out: %d of them", withheld))
	}
	if len(tiles) == 0 {
		return m, nil
	}
	signal := withoutNoise(tiles)
	all := survey(signal)
	if by == RGB && all.brightest == 0 {
		m.Warnings = append(m.Warnings, "the points have no colours, and are coloured by what they do have")
		by = Best
	}
	if err := paint(s.Context, tiles, all.painter(by, signal)); err != nil {
		return nil, err
	}
	m.Survey.Origin = middle(all.bounds)
	root, err := assemble(tiles, m.Survey)
	m.Roots = []*model.Node{root}
	return m, err
}

func (r *reader) points(h *header) (tiles []*tile, err error) {
	size := int64(h.count) * int64(h.RecordBytes)
	// The reader must not go past the points, since more records may follow them.
	blocks := stream.NewReader(r.section(size), min(size, blockBytes)).Records("point", h.count, int(h.RecordBytes))
	err = stream.Run(blocks,
		func(b *stream.Block, out *[]*tile) error {
			*out = h.decode(b.Data)
			return nil
		},
		func(_ *stream.Block, in *[]*tile) error {
			tiles = append(tiles, *in...)
			return nil
		})
	return tiles, err
}

func assemble(tiles []*tile, survey *model.Survey) (*model.Node, error) {
	root := &model.Node{Transform: new(components.At(survey.Origin.Elem()))}
	material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit})
	for _, t := range tiles {
		drawable, err := mesh.Drawable(asset.Geometry{Topology: asset.Points, Positions: t.positions, Colors: t.colors}, material)
		if err != nil {
			return nil, err
		}
		root.Children = append(root.Children, &model.Node{
			Transform: new(components.At(t.origin.Sub(survey.Origin).Elem())),
			Drawables: []components.Drawable{drawable},
			Noise:     t.noise,
		})
	}
	return root, nil
}
