package tiff

import (
	"errors"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

const keyRasterType, pixelIsPoint = 1025, 2

func (l *Layout) keys() crs.GeoKeys {
	keys := crs.GeoKeys{Doubles: l.doubles(tagGeoDoubles), Text: l.text(tagGeoText)}
	for _, number := range l.integers(tagGeoKeys) {
		keys.Directory = append(keys.Directory, uint16(number))
	}
	return keys
}

// place gives a source the place and system that the file states, if it does.
func (l *Layout) place(s *raster.Source) error {
	keys := l.keys()
	system, err := keys.System()
	if err == nil {
		err = s.SetSystem(system)
	}
	if err != nil {
		return err
	}
	var a raster.Affine
	switch scale, tie, matrix := l.doubles(tagPixelScale), l.doubles(tagTiePoints), l.doubles(tagTransformation); {
	case len(scale) >= 2 && len(tie) >= 6:
		if scale[1] < 0 {
			scale[1] = -scale[1]
			s.Warn("its pixel scale is negative, which is taken for a slip, as GDAL does: the first row is the northern one")
		}
		a = raster.Affine{X: tie[3] - tie[0]*scale[0], XPerColumn: scale[0], Y: tie[4] + tie[1]*scale[1], YPerRow: -scale[1]}
	case len(matrix) == 16:
		a = raster.Affine{X: matrix[3], XPerColumn: matrix[0], XPerRow: matrix[1], Y: matrix[7], YPerColumn: matrix[4], YPerRow: matrix[5]}
	case len(tie) > 6:
		return errors.New("a raster placed by control points is not supported: rectify it with gdalwarp")
	default:
		return nil
	}
	if keys.Value(keyRasterType) == pixelIsPoint {
		a = a.FromCentre()
	}
	return s.Place(a)
}
