package geo

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/internal/crs"
)

// ParseWKT returns the horizontal system of a text in WKT 1, WKT 2 or the dialect of
// ESRI's .prj files. Without an EPSG code, geographic systems, UTM zones and Web
// Mercator are known by name, and any other has its unit alone.
func ParseWKT(text string) (System, error) {
	stated, err := crs.ParseWKT(text)
	if err != nil {
		return System{}, err
	}
	if stated.Kind == crs.Unstated {
		return System{}, errors.New("WKT: there is no projected or geographic coordinate system in it")
	}
	if err := stated.Check(); err != nil {
		return System{}, fmt.Errorf("WKT: %w", err)
	}
	unit, ok := UnitOf(stated.Unit.Size)
	if stated.Kind == crs.Geographic {
		unit = Degree
	} else if !ok && stated.Unit.Size != 0 {
		return System{}, fmt.Errorf("WKT: the unit %s is not supported, only those of EPSG", stated.Unit.Name)
	}
	if stated.Code != 0 {
		return System{SystemOf(stated.Code).EPSG, unit}, nil
	}
	if named := SystemOf(codeOfName(stated.Name)); named.Unit == unit {
		return named, nil
	}
	return System{Unit: unit}, nil
}

// HeightUnit returns the metres in the unit of a WKT text's vertical system, or 0 if it states
// none. It is positive even where that counts depths.
func HeightUnit(wkt string) float64 {
	stated, _ := crs.ParseWKT(wkt) // Bad text states none.
	return stated.Vertical.Metres
}

var (
	notAlphanumeric = regexp.MustCompile(`[^a-z0-9]`)
	twentiethYear   = regexp.MustCompile(`19(\d\d)`)
	zoneName        = regexp.MustCompile(`^(.+?)(?:utm(?:zone)?(\d\d?)([ns])|mga(?:zone)?(\d\d))$`)
	mercatorName    = regexp.MustCompile(`webmercator|pseudomercator|popularvisualisation|googlemaps`)
)

// plain makes "NAD_1983", "NAD83" and "GCS_North_American_1983" one name.
func plain(name string) string {
	name = notAlphanumeric.ReplaceAllString(strings.ToLower(name), "")
	return strings.TrimPrefix(twentiethYear.ReplaceAllString(name, "$1"), "gcs")
}

// codeOfName returns the EPSG code of the system with a name, or 0.
func codeOfName(name string) int {
	name = plain(name)
	if mercatorName.MatchString(name) {
		return webMercator
	}
	parts := zoneName.FindStringSubmatch(name)
	if parts != nil {
		name = parts[1]
	}
	i := slices.IndexFunc(datums, func(d datum) bool { return name == plain(d.name) || name == plain(d.esriName) })
	switch {
	case i < 0:
		return 0
	case parts == nil:
		return datums[i].geographic
	}
	number, _ := strconv.Atoi(parts[2] + parts[4]) // The pattern lets only digits through.
	return datums[i].zoneCode(number, parts[3] != "n")
}
