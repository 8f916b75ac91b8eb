package dem

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/terrain/dem/internal/pyramid"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

// mosaic is the rectangle around the tiles of a z/x/y folder's deepest zoom.
type mosaic struct {
	request
	folder     string
	zoom, side int
	// bounds counts tiles.
	bounds  image.Rectangle
	paths   map[image.Point]string
	profile profile
	pixels  []raster.Pixel
	whole   *raster.Source
}

func (r request) openFolder(folder string) (input, error) {
	m := &mosaic{request: r, folder: folder, paths: map[image.Point]string{}}
	sample, err := m.sample()
	if err != nil {
		return input{}, err
	}
	stamp, err := m.list()
	if err != nil {
		return input{}, err
	}
	// The tiles' sizes and times do not show how their unit was understood.
	if up := sample.Vertical.Up(1); up != 1 {
		stamp += fmt.Sprint(" unit ", up)
	}
	size := m.bounds.Size().Mul(m.side)
	if err := raster.CheckSize(size.X, size.Y); err != nil {
		return input{}, fmt.Errorf("zoom %d: %w", m.zoom, err)
	}
	s := &raster.Source{Grid: geo.Grid{Width: size.X, Height: size.Y}, Block: image.Pt(m.side, m.side), Read: m.read, Warnings: sample.Warnings, Choices: sample.Choices}
	if m.whole = s; sample.Survey != nil {
		s.Survey = m.survey
	}
	if all := m.bounds.Dx() * m.bounds.Dy(); all > sparsest*len(m.paths) && int64(size.X)*int64(size.Y) > defaultMemoryPixels {
		return input{}, fmt.Errorf("the %d tiles of zoom %d are scattered over a rectangle of %d: give each region its own folder", len(m.paths), m.zoom, all)
	} else if all > len(m.paths) {
		s.Warn("zoom %d lacks %d of the %d tiles in its rectangle, which are taken as nodata", m.zoom, all-len(m.paths), all)
	}
	return input{Source: s, stamp: stamp, close: func() {}}, tileAddress{m.zoom, m.bounds.Min}.place(s, m.side)
}

// sample returns the first tile, closed, and sets the zoom, the side and the profile by it.
func (m *mosaic) sample() (in input, err error) {
	if m.profile, err = readProfile(m.files, m.folder); err != nil {
		return in, err
	}
	tiles, err := tilesIn(m.files, m.folder, 1)
	if len(tiles) == 0 {
		return in, cmp.Or(err, errors.New("the folder holds no tiles named like z/x/y.png"))
	}
	first := tiles[0]
	if in, err = m.openTile(first.path); err != nil {
		return in, err
	}
	in.close()
	m.zoom, m.side = first.zoom, in.Grid.Width
	return in, named(tileName(first.path), m.profile.confirm(first.tileAddress, in.Grid))
}

// list finds the tiles, and returns a stamp of them all.
func (m *mosaic) list() (string, error) {
	tiles, err := tilesIn(m.files, m.folder, math.MaxInt)
	stamps := sha256.New()
	for _, tile := range tiles {
		if !tile.valid() {
			return "", named(tileName(tile.path), fmt.Errorf("zoom %d has no such tile in Web Mercator", tile.zoom))
		}
		tile.tileAddress = m.profile.address(tile.tileAddress)
		info, err := m.files.Stat(tile.path)
		if err != nil {
			return "", err
		}
		stamps.Write(fmt.Appendln(nil, tile.zoom, tile.X, tile.Y, stampOf(info)))
		m.paths[tile.Point] = tile.path
		m.bounds = m.bounds.Union(image.Rect(0, 0, 1, 1).Add(tile.Point))
	}
	return fmt.Sprintf("%x", stamps.Sum(nil)), err
}

// tileName returns the z/x/y of a tile's path.
func tileName(path string) string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	return strings.Join(parts[len(parts)-3:], "/")
}

func (m *mosaic) openTile(path string) (input, error) {
	in, err := m.openFile(path)
	if err != nil {
		return in, named(tileName(path), err)
	}
	if !isTileSize(in.Grid) || m.side != 0 && in.Grid.Width != m.side {
		in.close()
		return in, named(tileName(path), fmt.Errorf("it has %d × %d pixels, and tiles must be squares of one size, a power of two up to %d", in.Grid.Width, in.Grid.Height, maxTileSide))
	}
	m.settleScale(in.Source)
	return in, nil
}

func (m *mosaic) read(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
	for at, whole := range raster.Blocks(window, image.Pt(m.side, m.side)) {
		if err := m.readTile(ctx, m.paths[m.bounds.Min.Add(at)]); err != nil {
			return err
		}
		part := whole.Intersect(window)
		for row := part.Min.Y; row < part.Max.Y; row++ {
			copy(raster.Row(into, window, part, row), raster.Row(m.pixels, whole, part, row))
		}
	}
	return nil
}

// readTile sets pixels to a tile's, or to nodata if the path is empty.
func (m *mosaic) readTile(ctx context.Context, path string) error {
	m.pixels = slices.Grow(m.pixels[:0], m.side*m.side)[:m.side*m.side]
	if path == "" {
		absent := [...]raster.Pixel{pyramid.Heights: raster.Void, pyramid.Colors: 0}[m.kind]
		for i := range m.pixels {
			m.pixels[i] = absent
		}
		return nil
	}
	in, err := m.openTile(path)
	if err != nil {
		return err
	}
	defer in.close()
	in.Stretch = m.whole.Stretch
	return named(tileName(path), in.Read(ctx, image.Rect(0, 0, m.side, m.side), m.pixels))
}
