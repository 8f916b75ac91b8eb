package geo_test

import (
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/terrain/geo"
)

const (
	degreeUnit = `UNIT["Degree",0.0174532925199433]`
	base       = `GEOGCS["NAD83",DATUM["D",AUTHORITY["EPSG","6269"]],` + degreeUnit + `,AUTHORITY["EPSG","4269"]]`
	coded      = `PROJCS["any name",` + base + `,UNIT["metre",1,AUTHORITY["EPSG","9001"]],AUTHORITY["EPSG","26910"]]`
)

func esri(name, unit string) string {
	return `PROJCS["` + name + `",` + base + `,UNIT["u",` + unit + `]]`
}

var systems = map[string]geo.System{
	coded: {EPSG: 26910},
	base:  {EPSG: 4269, Unit: geo.Degree},
	`COMPD_CS["both",` + coded + `,VERT_CS["up",UNIT["foot",0.3048]],AUTHORITY["EPSG","8700"]]`:                                                     {EPSG: 26910},
	`PROJCRS["a ""[name"" (x)",BASEGEOGCRS["b",ID["EPSG",4269]],CS[Cartesian,2],AXIS["x",east,LENGTHUNIT["ft",0.304800609601219]],ID["EPSG",2227]]`: {EPSG: 2227, Unit: geo.SurveyFoot},
	`BOUNDCRS[SOURCECRS[GEOGCRS["ED50"]],TARGETCRS[GEOGCRS["WGS 84",ID["EPSG",4326]]]]`:                                                             {EPSG: 4230, Unit: geo.Degree},
	`GEOGCS("GCS_WGS_1984")`:                     {EPSG: 4326, Unit: geo.Degree},
	`GEOGCS["GCS_Mars_2000",` + degreeUnit + `]`: {Unit: geo.Degree},
	`LOCAL_CS["site",UNIT["foot",0.3048]]`:       {Unit: geo.Foot},

	esri("NAD_1927_UTM_Zone_10N", "1.0"):                               {EPSG: 26710},
	esri("NAD_1983_2011_UTM_Zone_10N", "1.0") + `,VERTCS["NAVD_1988"]`: {EPSG: 6339},
	esri("SIRGAS_2000_UTM_Zone_25S", "1.0"):                            {EPSG: 31985},
	esri("GDA_1994_MGA_Zone_55", "1.0"):                                {EPSG: 28355},
	esri("WGS_1984_Web_Mercator_Auxiliary_Sphere", "1.0"):              {EPSG: 3857},
	esri("WGS_1984_UTM_Zone_61N", "1.0"):                               {},
	esri("British_National_Grid", "1.0"):                               {},
	esri("NAD_1983_UTM_Zone_10N", "0.3048006096012192"):                {Unit: geo.SurveyFoot},
}

func TestWKTGivesItsSystem(t *testing.T) {
	for text, want := range systems {
		for _, typed := range []string{text, strings.ToLower(text), "\ufeff\r\n" + strings.ReplaceAll(text, ",", " ,\r\n\t") + "\x00"} {
			if got, err := geo.ParseWKT(typed); err != nil || got != want {
				t.Errorf("%s: got %v, %v, want %v", typed, got, err, want)
			}
		}
	}
}

func TestBadWKTNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "no projected or geographic",
		"+proj=utm +zone=10":                     "no projected or geographic",
		`VERT_CS["up"]`:                          "no projected or geographic",
		coded[:len(coded)-1]:                     "ends inside PROJCS",
		coded + "]":                              "closed that was not opened",
		strings.Repeat("A[", 40):                 "nested more than 32",
		strings.Repeat(" ", 1<<20+1):             "the limit is",
		esri("cubits", "0.45"):                   `size "0.45" is not supported`,
		`GEOCCS["WGS 84"]`:                       "from the Earth's centre",
		esri("words", "one"):                     `size "one" is not supported`,
		`GEOGCS["NTF",UNIT["grad",0.015707963]]`: `"grad"`,
	} {
		if _, err := geo.ParseWKT(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestHeightUnitIsTheVerticalSystems(t *testing.T) {
	for text, want := range map[string]float64{
		coded:                          0,
		"]":                            0,
		`VERT_CS["up",UNIT["bad",-1]]`: 0,
		`COMPD_CS["both",` + coded + `,VERT_CS["up",UNIT["foot",0.3048]]]`: 0.3048,
		esri("feet", "0.3048") + `,VERTCS["up",UNIT["Meter",1.0]]`:         1,
		`VERTCRS["up",AXIS["h",up,LENGTHUNIT["foot",0.3048]]]`:             0.3048,
	} {
		if got := geo.HeightUnit(text); got != want {
			t.Errorf("%s: got %g, want %g", text, got, want)
		}
	}
}

func FuzzParseWKT(f *testing.F) {
	for text := range systems {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if unit := geo.HeightUnit(text); !(unit >= 0) || math.IsInf(unit, 0) {
			t.Errorf("heights are in units of %g m", unit)
		}
		if system, err := geo.ParseWKT(text); err == nil && (system.EPSG < 0 || !(system.Metres(0).X() > 0)) {
			t.Errorf("got %v", system)
		}
	})
}
