// Package xyz reads scans that are saved as text, with a point on each line: XYZ, PTS, CSV and the like.
//
//   - A scan in the best colours it has: [Load].
//   - One coloured by its intensity, class or height: [LoadBy].
//
// The separator, the decimal mark and the columns are found from the start of the file. The
// model is laid out and coloured as a LAS scan is, with Z up. docs/scans.md gives the rules.
package xyz

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/internal/endings"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/cloud"
	"github.com/diorama3d/diorama/model/internal/source"
	"github.com/diorama3d/diorama/model/internal/stream"
	"github.com/diorama3d/diorama/model/las"
)

// Load reads the scan at path. It gives up when the context ends, and is safe to call from any goroutine.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	return LoadBy(ctx, path, options, las.Best)
}

// LoadBy is like [Load], but says what colours the points. It panics if that is not one of the constants.
func LoadBy(ctx context.Context, path string, options *model.Options, by las.Coloring) (*model.Model, error) {
	coloring := cloud.Coloring(by).Checked()
	return source.Load(ctx, "xyz", path, options, func(s *source.Source) (*model.Model, error) { return load(s, coloring) })
}

func load(s *source.Source, by cloud.Coloring) (*model.Model, error) {
	f, err := s.Open(s.Name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var (
		lines  = stream.NewText(f, f.Size)
		ending = endings.Of(s.Name)
		t      *table
		all    scan
		room   = s.Budget("its lines", 16<<20, 32)
	)
	next := func(b *stream.Block) (err error) {
		if err = lines.Lines(b); err == nil && t == nil {
			t, err = newTable(b.Data, ending)
		}
		return err
	}
	err = stream.Run(next,
		func(b *stream.Block, r *rows) error { return t.parse(b, r) },
		func(_ *stream.Block, r *rows) error {
			return cmp.Or(room.Spend(int64(r.lines), cloud.PointBytes), all.add(r))
		})
	switch {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, errNoPoints
	}
	m := &model.Model{ZUp: true, Survey: &model.Survey{}, Warnings: t.warnings}
	if err := all.account(m, ending); err != nil {
		return nil, err
	}
	if err := cloud.Assemble(s.Context, m, all.finish(t.guessed), by); err != nil {
		return nil, err
	}
	// No scanner reaches this far, so such coordinates are a map's.
	const far = 10_000
	if t.degrees {
		m.Survey.EPSG, m.Survey.HeightUnit, m.Survey.Degrees = 4326, 1, true
		m.Warnings = append(m.Warnings, cloud.InDegrees)
	} else if math.Hypot(m.Survey.Origin.X(), m.Survey.Origin.Y()) < far {
		m.Survey = nil
	}
	return m, nil
}

// account compares the points that were read with those that the file announced.
func (s *scan) account(m *model.Model, ending string) error {
	switch rows := s.count + s.lost; {
	case s.announced > rows && ending == ".pts":
		return fmt.Errorf("is truncated: it announces %d points, and has %d", s.announced, rows)
	case s.announced != 0 && s.announced != rows:
		m.Warnings = append(m.Warnings, fmt.Sprintf("it seems to announce %d points, and has %d", s.announced, rows))
	}
	if s.lost > 0 {
		m.Warnings = append(m.Warnings, fmt.Sprintf("points that are not finite, or whose height means nodata, are left out: %d of them", s.lost))
	}
	return nil
}
