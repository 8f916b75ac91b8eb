package dem

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/diorama3d/diorama/internal/crs"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

var (
	epsgCode       = regexp.MustCompile(`(?i)^EPSG\s*:\s*(\d{1,9})(?:\s*\+\s*(?:EPSG\s*:\s*)?(\d{1,9}))?$`)
	arcInfoSetting = regexp.MustCompile(`(?i)\b(projection|zone|datum|units|zunits|yshift)[ \t]+([-\w.]+)`)
)

// applyProjection reads a .prj file: WKT, an EPSG code, or the settings that ArcInfo writes beside its grids.
// A source that has a system, or no place, takes only what that says of heights.
func applyProjection(s *raster.Source, text string) error {
	stated, err := parseProjection(strings.TrimSpace(strings.TrimSuffix(text, endOfFileMark)))
	switch needed := s.Grid.Placed() && !s.HasSystem; {
	case err != nil && needed:
		return err
	case err != nil:
		s.Warn("a coordinate system beside it is ignored: %v", err)
	case !needed:
		stated = crs.System{Vertical: stated.Vertical}
	}
	return s.SetSystem(stated)
}

func parseProjection(text string) (crs.System, error) {
	if codes := epsgCode.FindStringSubmatch(text); codes != nil {
		stated := crs.OfCode(digits(codes[1]))
		stated.Vertical = cmp.Or(crs.VerticalOf(digits(codes[2])), stated.Vertical)
		return stated, nil
	}
	if strings.HasPrefix(strings.ToLower(text), "projection") {
		return parseArcInfo(text)
	}
	stated, err := crs.ParseWKT(text)
	if err == nil && stated.Kind == crs.Unstated && stated.Vertical == (crs.Vertical{}) {
		return crs.System{}, errors.New("WKT: there is no projected or geographic coordinate system in it")
	}
	return stated, err
}

// arcInfoLength returns the unit with a name. ArcInfo's feet are the US survey's.
func arcInfoLength(name string) crs.Unit {
	if name == "FEET" {
		name = "US survey foot"
	}
	return crs.LengthNamed(name)
}

func parseArcInfo(text string) (stated crs.System, err error) {
	settings := map[string]string{}
	for _, match := range arcInfoSetting.FindAllStringSubmatch(strings.ToUpper(text), -1) {
		settings[match[1]] = match[2]
	}
	units := cmp.Or(settings["UNITS"], "METERS")
	stated = crs.System{Kind: crs.Projected, Unit: arcInfoLength(units)}
	switch zone, shift := digits(settings["ZONE"]), settings["YSHIFT"]; {
	case units != "DD" && stated.Unit.Size == 0:
		return crs.System{}, fmt.Errorf("the unit %.40s is not supported, only lengths and DD", units)
	case settings["PROJECTION"] == "GEOGRAPHIC" || units == "DD":
		stated, err = crs.ParseWKT(fmt.Sprintf("GEOGCS[%q]", settings["DATUM"]))
	case settings["PROJECTION"] == "UTM" && stated.Unit.Size == 1:
		half := "N"
		if zone < 0 || strings.HasPrefix(shift, "10000000") {
			half = "S"
		}
		stated, err = crs.ParseWKT(fmt.Sprintf(`PROJCS["%s UTM %d%s"]`, settings["DATUM"], max(zone, -zone), half))
	}
	if settings["ZUNITS"] != "NO" {
		stated.Vertical.SetUnit(arcInfoLength(settings["ZUNITS"]))
	}
	return stated, err
}
