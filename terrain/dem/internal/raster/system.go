package raster

import (
	"cmp"
	"fmt"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/geo"
)

// SetSystem gives a source the parts of a coordinate system that it lacks.
func (s *Source) SetSystem(stated crs.System) (err error) {
	s.Vertical = cmp.Or(s.Vertical, stated.Vertical)
	if s.HasSystem || stated.Kind == crs.Unstated && stated.Code == 0 {
		return nil
	}
	s.HasSystem = true
	if doubt := stated.Doubt(); doubt != "" {
		s.Warn("%s", doubt)
	}
	if err := stated.Check(); err != nil {
		return err
	}
	if stated.Name != "" { // by which it may be known
		s.Grid.System, err = geo.ParseWKT(stated.WKT)
		return err
	}
	unit, ok := geo.UnitOf(cmp.Or(stated.Unit.Size, 1))
	if stated.Kind == crs.Geographic {
		unit = geo.Degree
	} else if !ok {
		return fmt.Errorf("the linear unit %s is not one of EPSG's: reproject the file with gdalwarp", stated.Unit.Name)
	}
	s.Grid.System = geo.System{EPSG: geo.SystemOf(stated.Code).EPSG, Unit: unit}
	return nil
}
