package dem

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"

	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

// Decode returns the grid and the pixels of a small file, without touching the disk.
func Decode(name string, data []byte, kind pyramid.Kind, encoding Encoding) (geo.Grid, *pyramid.Pyramid, error) {
	s, err := request{kind, encoding, disk{}}.decode(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil {
		return geo.Grid{}, nil, err
	}
	if s.Grid.Width*s.Grid.Height > 1<<18 || s.Block.X*s.Block.Y > 1<<18 {
		return geo.Grid{}, nil, errors.New("too large to be quick")
	}
	if err := (&input{Source: s}).settleStretch(context.Background()); err != nil {
		return geo.Grid{}, nil, err
	}
	p, err := pyramid.InMemory(context.Background(), s, kind)
	return s.Grid, p, err
}

// Pixels returns a file's as they are read, with its voids.
func Pixels(name string, data []byte, kind pyramid.Kind) ([]raster.Pixel, error) {
	s, err := request{kind: kind}.decode(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil {
		return nil, err
	}
	pixels := make([]raster.Pixel, s.Grid.Width*s.Grid.Height)
	return pixels, s.Read(context.Background(), image.Rect(0, 0, s.Grid.Width, s.Grid.Height), pixels)
}

// BuildUnstretched leaves the pyramid of imagery that a release without stretches did.
func BuildUnstretched(path string, options *Options) error {
	r := request{kind: pyramid.Colors, files: disk{}}
	in, err := r.open(path)
	if err != nil {
		return err
	}
	defer in.close()
	p, err := r.onDisk(context.Background(), path, in, options)
	if err != nil {
		return err
	}
	return p.Close()
}

// SidecarParsers has each kind of sidecar's, by its ending.
var SidecarParsers = map[string]func(*raster.Source, string) error{
	".wld": applyWorldFile,
	".prj": applyProjection,
	auxiliaryEnding: func(s *raster.Source, text string) error {
		var notes auxiliary
		if err := notes.parse(text); err != nil {
			return err
		}
		return notes.place(s)
	},
}
