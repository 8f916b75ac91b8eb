// Package las reads LiDAR scans in LAS 1.0 to 1.4, plain or compressed (LAZ and COPC), as point clouds.
//
//   - A scan on disk, embedded or archived, in the best colours it has: [Load].
//   - One coloured by its intensity, class or height: [LoadBy].
//   - Its coordinate system and origin: the model's Survey.
//
// The model keeps the file's axes and units, so Z is up. Its one root is at the
// origin, and each child holds a stretch of the file. Withheld points are left out,
// and noise has children of its own. A compressed file gives the same model as the plain
// one, whatever its name. docs/scans.md gives the limits.
package las

import (
	"context"
	"fmt"
	"io"

	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/cloud"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
)

// blockBytes is how much of the records becomes one mesh: 400,000 points at most.
const blockBytes = 8 << 20

// Load reads the LAS or LAZ file at path. It gives up when the context ends, and is safe
// to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return LoadBy(ctx, path, options, Best)
}

// LoadBy is like [Load], but says what colours the points. It panics if that is
// not one of the constants.
func LoadBy(ctx context.Context, path string, options *model.Options, by Coloring) (*model.Model, error) {
	coloring := cloud.Coloring(by).Checked()
	return source.Load(ctx, "las", path, options, func(s *source.Source) (*model.Model, error) { return load(s, coloring) })
}

func load(s *source.Source, by cloud.Coloring) (*model.Model, error) {
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := &reader{file: f}
	h, err := r.header()
	if err != nil {
		return nil, err
	}
	var kept kept
	if err := r.preamble(h, &kept); err != nil {
		return nil, err
	}
	tiles, err := r.points(s, h, &kept)
	if err != nil {
		return nil, err
	}
	if err := r.appendix(h, &kept); err != nil {
		return nil, err
	}

	m := &model.Model{ZUp: true}
	m.Survey, m.Warnings = kept.system.survey()
	if withheld := h.count - cloud.Count(tiles); withheld > 0 {
		m.Warnings = append(m.Warnings, fmt.Sprintf("points that are flagged as withheld are left out: %d of them", withheld))
	}
	return m, cloud.Assemble(s.Context, m, tiles, by)
}

func (r *reader) points(s *source.Source, h *header, k *kept) ([]*cloud.Tile, error) {
	if h.compressed {
		return r.compressedPoints(s, h, k.compression)
	}
	// The reader must not go past the points, since more records may follow them.
	return h.tiles(r.section(h.bytesOf(h.count)))
}

func (h *header) bytesOf(points int) int64 { return int64(points) * int64(h.RecordBytes) }

func (h *header) tiles(records io.Reader) (tiles []*cloud.Tile, err error) {
	blocks := stream.NewReader(records, min(h.bytesOf(h.count), blockBytes)).Records("point", h.count, int(h.RecordBytes))
	err = stream.Run(blocks,
		func(b *stream.Block, out *[]*cloud.Tile) error {
			*out = h.decode(b.Data)
			return nil
		},
		func(_ *stream.Block, in *[]*cloud.Tile) error {
			tiles = append(tiles, *in...)
			return nil
		})
	return tiles, err
}
