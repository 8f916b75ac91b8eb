package geo_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

func TestSystemsAreKnownByCode(t *testing.T) {
	for code, want := range map[int]string{
		0:      "an unknown system in metres",
		4326:   "EPSG:4326 (WGS 84, degrees)",
		4979:   "EPSG:4326 (WGS 84, degrees)",
		4617:   "EPSG:4617 (degrees)",
		900913: "EPSG:3857 (Web Mercator)",
		26710:  "EPSG:26710 (NAD27 / UTM zone 10N)",
		32660:  "EPSG:32660 (WGS 84 / UTM zone 60N)",
		32661:  "EPSG:32661 (metres)",
		32701:  "EPSG:32701 (WGS 84 / UTM zone 1S)",
		31976:  "EPSG:31976 (SIRGAS 2000 / UTM zone 22N)",
		31977:  "EPSG:31977 (SIRGAS 2000 / UTM zone 17S)",
		2222:   "EPSG:2222 (feet)",
		2227:   "EPSG:2227 (US survey feet)",
		2314:   "EPSG:2314 (Clarke's foot)",
		7415:   "EPSG:28992 (metres)",
		27700:  "EPSG:27700 (metres)",
	} {
		if got := geo.SystemOf(code).String(); got != want {
			t.Errorf("code %d: got %q, want %q", code, got, want)
		}
	}
}

func TestCheckRefusesOtherCodesAndUnits(t *testing.T) {
	utm, degrees := geo.SystemOf(32610), geo.SystemOf(4326)
	for _, c := range []struct {
		a, b  geo.System
		agree bool
	}{
		{utm, utm, true},
		{utm, geo.System{}, true},
		{degrees, geo.System{Unit: geo.Degree}, true},
		{utm, geo.SystemOf(32611), false},
		{degrees, geo.System{}, false},
		{geo.System{Unit: geo.Foot}, geo.System{Unit: geo.SurveyFoot}, false},
	} {
		for _, err := range []error{c.a.Check(c.b), c.b.Check(c.a)} {
			if (err == nil) != c.agree {
				t.Errorf("%v and %v: got %v", c.a, c.b, err)
			} else if err != nil && (!strings.Contains(err.Error(), c.a.String()) || !strings.Contains(err.Error(), c.b.String())) {
				t.Errorf("%q does not name both systems", err)
			}
		}
	}
}

func TestMetresShrinkTowardThePoles(t *testing.T) {
	for _, c := range []struct {
		code int
		y    float64
		want mgl64.Vec2
	}{
		{4326, 0, mgl64.Vec2{111319.49079, 111319.49079}},
		{4326, -60, mgl64.Vec2{55659.745397, 111319.49079}},
		{4326, 91, mgl64.Vec2{0, 111319.49079}},
		{3857, 8399737.89, mgl64.Vec2{0.5, 0.5}},
		{32610, 5e6, mgl64.Vec2{1, 1}},
		{2222, 5e6, mgl64.Vec2{0.3048, 0.3048}},
		{27291, 5e6, mgl64.Vec2{0.91439841, 0.91439841}},
		{22300, 5e6, mgl64.Vec2{1000, 1000}},
		{2227, 5e6, mgl64.Vec2{0.30480061, 0.30480061}},
	} {
		if got := geo.SystemOf(c.code).Metres(c.y); !(got.Sub(c.want).Len() < 1e-7*c.want.Len()) {
			t.Errorf("EPSG:%d at %g: got %v, want %v", c.code, c.y, got, c.want)
		}
	}
}

// The figures are gdaltransform's, from each system's own geographic one.
func TestProjectionsAgreeWithPROJ(t *testing.T) {
	for _, c := range []struct {
		code           int
		lat, lon, x, y float64
	}{
		{32610, 46.2, -122.19, 562493.7271, 5116588.0966},
		{26710, 46.2, -122.19, 562495.6205, 5116370.0048},
		{31985, -8.01, -34.85, 296102.1889, 9114137.8162},
		{23031, 42.5, 1.5, 376743.8994, 4706467.2713},
		{28355, -37.81, 144.96, 320422.8203, 5813305.2226},
		{32633, 78, 24, 708103.7826, 8674392.6537},
		{32601, 52, 179, 225451.7403, 5768595.5637},
		{3857, 36.1, -112.1, -12478914.9179, 4314389.9563},
		{4326, 36.1, -112.1, -112.1, 36.1},
	} {
		system := geo.SystemOf(c.code)
		if x, y, ok := system.FromDegrees(c.lat, c.lon); !ok || !(math.Hypot(x-c.x, y-c.y) < 1e-3) {
			t.Errorf("%v: got %f, %f, %t, want %f, %f", system, x, y, ok, c.x, c.y)
		}
		if lat, lon, ok := system.ToDegrees(c.x, c.y); !ok || !(math.Hypot(lat-c.lat, lon-c.lon) < 1e-8) {
			t.Errorf("%v: got %v°, %v°, %t, want %v°, %v°", system, lat, lon, ok, c.lat, c.lon)
		}
	}
}

func TestEveryZoneProjectsAndReturns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		zone := 1 + random.IntN(60)
		system := geo.SystemOf(32600 + 100*random.IntN(2) + zone)
		lat, lon := random.Float64()*164-80, float64(6*zone-183)+random.Float64()*20-10
		x, y, there := system.FromDegrees(lat, lon)
		gotLat, gotLon, back := system.ToDegrees(x, y)
		if !there || !back || !(math.Hypot(gotLat-lat, math.Remainder(gotLon-lon, 360)) < 1e-8) {
			t.Fatalf("%v: %v°, %v° came back as %v°, %v°", system, lat, lon, gotLat, gotLon)
		}
	}
}

func TestWhatCannotBeProjectedIsReported(t *testing.T) {
	for _, c := range []struct {
		code     int
		lat, lon float64
	}{{0, 1, 1}, {27700, 52, 0}, {3857, 90, 0}, {4326, 91, 0}, {4326, math.NaN(), 0}, {32631, 0, math.Inf(1)}, {32631, 0, 93}} {
		if x, y, ok := geo.SystemOf(c.code).FromDegrees(c.lat, c.lon); ok {
			t.Errorf("%v was projected to %g, %g", c, x, y)
		}
	}
	for _, c := range []struct {
		code int
		x, y float64
	}{{0, 1, 1}, {27700, 1, 1}, {3857, math.NaN(), 0}, {32631, 1e8, 0}, {32631, 5e5, 1e8}} {
		if lat, lon, ok := geo.SystemOf(c.code).ToDegrees(c.x, c.y); ok {
			t.Errorf("%v was taken for %g°, %g°", c, lat, lon)
		}
	}
}
