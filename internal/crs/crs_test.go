package crs

import (
	"math"
	"strings"
	"testing"
)

const (
	foot, surveyFoot = 0.3048, 1200.0 / 3937
	utm              = `PROJCS["a",UNIT["metre",1],AUTHORITY["EPSG","32610"]]`
)

// brief is a system's code, the size of its unit, and the metres upward in a unit of z, or 0.
type brief struct {
	code       int
	across, up float64
}

func wantBrief(t *testing.T, what any, s System, err error, want brief) {
	t.Helper()
	got := brief{s.Code, s.Unit.Size, s.Vertical.Up(0)}
	if err != nil || got.code != want.code || math.Abs(got.across-want.across)+math.Abs(got.up-want.up) > 1e-12 || s.Doubt()+s.Vertical.Doubt != "" {
		t.Errorf("%v: got %+v, %v, want %v", what, s, err, want)
	}
}

// The figures are projinfo's.
func TestCodes(t *testing.T) {
	for code, want := range map[int]brief{
		5703: {up: 1}, 8228: {up: foot}, 6360: {up: surveyFoot}, 5754: {up: 0.3048007491},
		5715: {up: -1}, 5866: {up: -1}, 8051: {up: -foot}, 6358: {up: -surveyFoot},
		2314: {2314, 0.3047972654, 0}, 7407: {32037, surveyFoot, surveyFoot}, 9705: {4326, math.Pi / 180, 1},
	} {
		wantBrief(t, code, OfCode(code), nil, want)
	}
}

func TestEveryListedSystemHasItsUnits(t *testing.T) {
	for code, l := range epsg().systems {
		s := OfCode(code)
		vertical := l.kind == "up" || l.kind == "down"
		if vertical != (s.Unit.Size == 0) || (vertical || l.kind == "compound") && s.Vertical.Metres == 0 {
			t.Errorf("EPSG:%d is %+v", code, s)
		}
	}
}

func TestWKT(t *testing.T) {
	for text, want := range map[string]brief{
		utm: {32610, 1, 0},
		`COMPD_CS["b",` + utm + `,VERT_CS["c",UNIT["foot",0.3048],AXIS["Depth",DOWN]]]`:                    {32610, 1, -foot},
		`COMPD_CS["b",` + utm + `,VERT_CS["c",UNIT["metre",1],AXIS["Up",UP],AUTHORITY["EPSG","5715"]]]`:    {32610, 1, -1},
		`COMPD_CS["b",` + utm + `,VERT_CS["c",AUTHORITY["EPSG","6360"]]]`:                                  {32610, 1, surveyFoot},
		`COMPD_CS["b",` + utm + `,VERT_CS["c",UNIT["US survey foot",1.0],AUTHORITY["EPSG","5703"]]]`:       {32610, 1, surveyFoot},
		utm + `,VERTCS["c",PARAMETER["Vertical_Shift",0.0],PARAMETER["Direction",-1.0],UNIT["Meter",1.0]]`: {32610, 1, -1},
		`COMPOUNDCRS["b",PROJCRS["a"],VERTCRS["c",AXIS["depth (D)",down,LENGTHUNIT["fathom",1.8288]]]]`:    {up: -1.8288},
		`COMPOUNDCRS["b",PROJCRS["a"],VERTCRS["c"],ID["EPSG",7407]]`:                                       {32037, surveyFoot, surveyFoot},
		`PROJCRS["a",AXIS["x",east,LENGTHUNIT["metre",1]],AXIS["y",north],AXIS["h",up,UNIT["ft",0.3048]]]`: {0, 1, foot},
	} {
		for _, typed := range []string{text, strings.ToLower(text)} {
			s, err := ParseWKT(typed)
			wantBrief(t, typed, s, err, want)
		}
	}
}

func keys(pairs ...uint16) GeoKeys {
	k := GeoKeys{Directory: []uint16{1, 1, 0, uint16(len(pairs) / 2)}}
	for i := 0; i < len(pairs); i += 2 {
		k.Directory = append(k.Directory, pairs[i], 0, 1, pairs[i+1])
	}
	return k
}

func TestGeoKeys(t *testing.T) {
	sized, cited := keys(1024, 1, 3076, 32767), keys(3072, 32610)
	sized.Directory, sized.Doubles = append(sized.Directory, 3077, 34736, 1, 1), []float64{7, 0.45}
	cited.Text = `ESRI PE String = PROJCS["a"],VERTCS["c",PARAMETER["Direction",-1.0],UNIT["Foot",0.3048]]|`
	for _, c := range []struct {
		keys GeoKeys
		want brief
	}{
		{GeoKeys{}, brief{}},
		{keys(3072, 32610, 4096, 5715), brief{32610, 1, -1}},
		{keys(3072, 32610, 4096, 5715, 4099, 9014), brief{32610, 1, -1.8288}},
		{keys(3072, 26910, 3076, 9003, 4096, 5103), brief{26910, surveyFoot, 0}},
		{keys(3072, 7407), brief{32037, surveyFoot, surveyFoot}},
		{keys(3072, 2227, 4096, 4979), brief{2227, surveyFoot, 1}},
		{sized, brief{0, 0.45, 0}},
		{cited, brief{32610, 1, -foot}},
	} {
		s, err := c.keys.System()
		wantBrief(t, c.keys, s, err, c.want)
	}
}

func TestLengthsByName(t *testing.T) {
	for name, want := range map[string]float64{
		"m": 1, " Meters ": 1, "centimeter": 0.01, "ft": foot, "FEET": foot, "Foot_US": surveyFoot, "us-ft": surveyFoot,
		"US survey feet": surveyFoot, "ftUS": surveyFoot, "fathoms": 1.8288, "British foot (1936)": 0.3048007491, "K": 0, "": 0,
	} {
		if got := LengthNamed(name); got.Size != want || (got.Name == "") != (name == "") {
			t.Errorf("%q: got %v, want %v", name, got, want)
		}
	}
}
