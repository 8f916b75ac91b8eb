package dem

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/terrain/geo"
)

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
func readProfile(folder string) (p profile, err error) {
	for _, name := range []string{tmsResource, viewerPage} {
		path := filepath.Join(folder, name)
		text, err := readSmallText(path)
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
func (p profile) address(named tileAddress) tileAddress {
	if p.fromSouth {
		named.Y = 1<<named.zoom - 1 - named.Y
	}
	return named
}

// confirm lets a tile that states its own place, as a GeoTIFF does, say which way the rows count.
func (p *profile) confirm(named tileAddress, own geo.Grid) error {
	if !own.Placed() {
		return nil
	}
	for _, p.fromSouth = range []bool{p.fromSouth, !p.fromSouth} {
		if corner, span := p.address(named).extent(); own.System.Check(mercator) == nil && own.Corner.Sub(corner).Len() < span/4 {
			return nil
		}
	}
	return fmt.Errorf("it lies at %.10g in %v, and so is not that tile of Web Mercator, the only profile that is supported", own.Corner, own.System)
}
