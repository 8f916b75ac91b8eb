package dem

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	maxZoom     = 30
	maxTileSide = 4096
	// sparsest is the most tiles of a large folder's rectangle that one file may stand for.
	sparsest = 64
	// mercatorEdge is the x and y of Web Mercator's north-east corner.
	mercatorEdge = math.Pi * 6378137
)

var (
	tileFile = regexp.MustCompile(`(?i)^(\d{1,10})(?:@\dx)?\.(?:png|jpe?g|webp|tiff?)$`)
	tilePath = regexp.MustCompile(`[/_-](\d\d?)([/_-])(\d{1,10})([/_-])(\d{1,10})(?:@\dx)?\.\w+$`)
	mercator = geo.System{EPSG: 3857}
)

// tileAddress counts tiles from the north-west corner of the world.
type tileAddress struct {
	zoom int
	image.Point
}

func (t tileAddress) valid() bool {
	return t.zoom <= maxZoom && t.In(image.Rect(0, 0, 1<<t.zoom, 1<<t.zoom))
}

// placeByName places a tile whose path ends in its address, as z/x/y or _z_x_y.
func (r request) placeByName(s *input, path string) error {
	var err error
	if r.files == (disk{}) {
		path, err = filepath.Abs(path)
	}
	parts := tilePath.FindStringSubmatch("/" + filepath.ToSlash(path))
	if err != nil || parts == nil || parts[2] != parts[4] || !isTileSize(s.Grid) {
		return err
	}
	t := tileAddress{digits(parts[1]), image.Pt(digits(parts[3]), digits(parts[5]))}
	switch {
	case !t.valid():
		return nil
	case parts[2] == "/":
		p, err := readProfile(r.files, filepath.Join(path, "..", "..", ".."))
		if err != nil {
			return err
		}
		t, s.sidecars = p.address(t), append(s.sidecars, p.files...)
	case !r.encoding.colored(): // The numbers may as well be a date.
		s.Warn("its name is taken for that of Web Mercator's tile %d/%d/%d; a world file beside it can say otherwise", t.zoom, t.X, t.Y)
	}
	return t.place(s.Source, s.Grid.Width)
}

func isTileSize(g geo.Grid) bool {
	return g.Width == g.Height && g.Width <= maxTileSide && g.Width&(g.Width-1) == 0
}

// extent returns the tile's north-west corner and its side.
func (t tileAddress) extent() (corner mgl64.Vec2, span float64) {
	span = math.Ldexp(2*mercatorEdge, -t.zoom)
	return mgl64.Vec2{float64(t.X)*span - mercatorEdge, mercatorEdge - float64(t.Y)*span}, span
}

// place puts a source's corner at the tile's.
func (t tileAddress) place(s *raster.Source, side int) error {
	corner, span := t.extent()
	s.Grid.System, s.HasSystem = mercator, true
	return s.Place(raster.Affine{X: corner.X(), XPerColumn: span / float64(side), Y: corner.Y(), YPerRow: -span / float64(side)})
}

// numberedFolders returns the path of each of a folder's entries that is named by a number.
func numberedFolders(files store, folder string) (map[int]string, error) {
	entries, err := files.ReadDir(folder)
	paths := map[int]string{}
	for _, entry := range entries {
		if n, err := strconv.ParseUint(entry.Name(), 10, 31); err == nil && !entry.Type().IsRegular() {
			paths[int(n)] = filepath.Join(folder, entry.Name())
		}
	}
	return paths, err
}

type foundTile struct {
	tileAddress
	path string
}

// tilesIn lists the tiles of a folder's deepest zoom, column by column until it has enough.
func tilesIn(files store, folder string, enough int) (tiles []foundTile, err error) {
	zooms, err := numberedFolders(files, folder)
	for zoom := maxZoom; zoom >= 0 && err == nil && tiles == nil; zoom-- {
		var columns map[int]string
		if zooms[zoom] != "" {
			columns, err = numberedFolders(files, zooms[zoom])
		}
		for _, x := range slices.Sorted(maps.Keys(columns)) {
			entries, err := files.ReadDir(columns[x])
			for _, entry := range entries {
				if parts := tileFile.FindStringSubmatch(entry.Name()); parts != nil {
					tiles = append(tiles, foundTile{tileAddress{zoom, image.Pt(x, digits(parts[1]))}, filepath.Join(columns[x], entry.Name())})
				}
			}
			if err != nil || len(tiles) >= enough {
				return tiles, err
			}
		}
	}
	return tiles, err
}

// gdal2tiles writes tmsResource beside tiles that count from the south, and viewerPage beside any.
const tmsResource, viewerPage = "tilemapresource.xml", "openlayers.html"

var (
	otherProfile     = regexp.MustCompile(`profile="(?:global-)?(geodetic|raster)"`)
	viewerProjection = regexp.MustCompile(`projection:.*?EPSG:(\d{1,9})`)
)

// profile is how a folder numbers its tiles, by the files that describe it.
type profile struct {
	fromSouth bool
	files     []string
}

// readProfile refuses a folder that is said not to be in Web Mercator.
func readProfile(files store, folder string) (p profile, err error) {
	for _, name := range []string{tmsResource, viewerPage} {
		path := filepath.Join(folder, name)
		text, err := readSmallText(files, path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if found := otherProfile.FindStringSubmatch(text); found != nil {
			err = fmt.Errorf("the %s profile is not supported, only mercator", found[1])
		}
		if found := viewerProjection.FindStringSubmatch(text); found != nil && geo.SystemOf(digits(found[1])) != mercator {
			err = fmt.Errorf("tiles in EPSG:%s are not supported, only the mercator profile", found[1])
		}
		if err != nil {
			return p, named(name, infile.Cause(err))
		}
		p.fromSouth, p.files = p.fromSouth || name == tmsResource, append(p.files, path)
	}
	return p, nil
}

// address returns a tile's, counted from the north.
func (p profile) address(t tileAddress) tileAddress {
	if p.fromSouth {
		t.Y = 1<<t.zoom - 1 - t.Y
	}
	return t
}

// confirm lets a tile that states its own place, as a GeoTIFF does, say which way the rows count.
func (p *profile) confirm(t tileAddress, own geo.Grid) error {
	if !own.Placed() {
		return nil
	}
	for _, p.fromSouth = range []bool{p.fromSouth, !p.fromSouth} {
		if corner, span := p.address(t).extent(); own.System.Check(mercator) == nil && own.Corner.Sub(corner).Len() < span/4 {
			return nil
		}
	}
	return fmt.Errorf("it lies at %.10g in %v, and so is not that tile of Web Mercator, the only profile that is supported", own.Corner, own.System)
}
