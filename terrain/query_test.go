package terrain_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

func TestGroundFollowsTheData(t *testing.T) {
	land, random := build(t, terrain.Options{Elevation: ramp(), Exaggerate: 3}), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		// The filter bends the outermost pixels towards the level ground beyond.
		column, row := 3+994*random.Float64(), 3+594*random.Float64()
		p, _ := land.FromMap(680_000+10*column, 5_240_000-10*row, 0)
		spot, want := groundAt(t, land, p), 500+column/2-row/4
		if math.Abs(spot.Height-want) > 1e-3 || spot.Point.Sub(mgl64.Vec3{10*column - 5000, 3 * want, 10*row - 3000}).Len() > 3e-3 || spot.Outside || spot.Coarse {
			t.Fatalf("pixel %v, %v has %+v, want a height of %v", column, row, spot, want)
		}
		if want := (mgl64.Vec3{-0.15, 1, 0.075}).Normalize(); spot.Normal.Sub(want).Len() > 1e-3 {
			t.Fatalf("the normal is %v, want %v", spot.Normal, want)
		}
	}
	if spot := groundAt(t, land, mgl64.Vec3{9000, 0, -9000}); !spot.Outside || spot.Point.Sub(mgl64.Vec3{4995, 3 * 999.625, -2995}).Len() > 1e-3 {
		t.Errorf("off the north-east corner it gives %+v", spot)
	}
	if _, err := land.Ground(t.Context(), mgl64.Vec3{math.NaN()}); err == nil {
		t.Error("it found ground under NaN")
	}
}

func TestTheGroundIsTheSameForManyPointsAndWhateverWasAskedBefore(t *testing.T) {
	for name, o := range map[string]terrain.Options{
		"seed": {Size: 3000}, "data": {Elevation: bumps(), Roughness: 1}, "planet": {Radius: 2000, Relief: 100},
	} {
		land, fresh, random := build(t, o), build(t, o), rand.New(rand.NewPCG(5, 6))
		points := make([]mgl64.Vec3, 3000)
		for i := range points {
			// Each is some way from the last, from a centimetre to kilometres.
			step := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(math.Pow(10, 5*random.Float64()-2))
			points[i] = points[max(i-1, 0)].Add(step)
		}
		spots, now := make([]terrain.Spot, len(points)), make([]terrain.Spot, len(points))
		testkit.OK(t, land.GroundAll(t.Context(), points, spots))
		land.GroundAllNow(points, now)
		for i, p := range points {
			if want := groundAt(t, fresh, p); spots[i] != want || now[i] != want {
				t.Fatalf("%s: under %v are %+v and %+v, want %+v", name, p, spots[i], now[i], want)
			}
		}
		points[1000][1] = math.NaN()
		if land.GroundAllNow(points, now); land.GroundAll(t.Context(), points, spots) == nil || now[1000] != land.GroundNow(mgl64.Vec3{}) {
			t.Errorf("%s: NaN is no error, or is not taken as the origin", name)
		}
	}
}

func TestTheSeaIsLevel(t *testing.T) {
	land := build(t, terrain.Options{Elevation: ramp(), Sea: true, SeaLevel: 600, Exaggerate: 2})
	if wet, dry := groundAt(t, land, mgl64.Vec3{-4000, 0, 0}), groundAt(t, land, mgl64.Vec3{}); wet.Point.Y() != 1200 || wet.Normal != wet.Up || math.Abs(dry.Height-675) > 1e-3 {
		t.Errorf("the sea has %+v and the land %+v", wet, dry)
	}
}

func TestGroundNowNeverWaits(t *testing.T) {
	var slow atomic.Bool
	source, release := bumps(), make(chan bool)
	source.before = func(context.Context, int) error {
		if slow.Load() {
			<-release
		}
		return nil
	}
	land, p := build(t, terrain.Options{Elevation: source}), mgl64.Vec3{1234, 0, 567}
	slow.Store(true)
	if spot := land.GroundNow(p); !spot.Coarse || math.Abs(spot.Height) > 200 {
		t.Errorf("before the data come it gives %+v", spot)
	}
	close(release)
	testkit.Until(t, "the data", func() bool { return !land.GroundNow(p).Coarse })
	if got, want := land.GroundNow(p), groundAt(t, land, p); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestQueriesReportAFailingSource(t *testing.T) {
	source, broken := bumps(), errors.New("broken")
	source.before = func(_ context.Context, level int) error { return map[int]error{0: broken}[level] }
	land := build(t, terrain.Options{Elevation: source})
	_, errGround := land.Ground(t.Context(), mgl64.Vec3{})
	_, _, errRay := land.Raycast(t.Context(), mgl64.Vec3{0, 900, 0}, mgl64.Vec3{0, -1, 0})
	errAll := land.GroundAll(t.Context(), make([]mgl64.Vec3, 1000), make([]terrain.Spot, 1000))
	if !errors.Is(errGround, broken) || !errors.Is(errAll, broken) || !errors.Is(errRay, broken) || !land.GroundNow(mgl64.Vec3{}).Coarse {
		t.Errorf("got %v, %v and %v", errGround, errAll, errRay)
	}
}

func TestRaysMeetTheFirstGround(t *testing.T) {
	for name, o := range map[string]terrain.Options{
		"seed": {Size: 3000, Sea: true, SeaLevel: 40}, "data": {Elevation: bumps(), Roughness: 1},
		"planet": {Radius: 20_000, Relief: 900}, "data on a planet": {Elevation: bumps(), Radius: terrain.EarthRadius},
	} {
		land, random, hits := build(t, o), rand.New(rand.NewPCG(3, 4)), 0
		anywhere := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
		middle, _ := land.FromDegrees(47.26, 11.44, 0)
		for range 40 {
			under := groundAt(t, land, middle.Add(anywhere().Mul(400)))
			origin, way := under.Point.Add(under.Up.Mul(1+200*random.Float64())), anywhere().Sub(under.Up.Mul(0.4)).Normalize()
			spot, hit, err := land.Raycast(t.Context(), origin, way.Mul(7))
			testkit.OK(t, err)
			reach := 3000.0
			if hit {
				hits, reach = hits+1, spot.Point.Sub(origin).Len()
				if there := groundAt(t, land, spot.Point); there.Point.Sub(spot.Point).Len() > 1e-6 || there.Normal.Sub(spot.Normal).Len() > 1e-5 {
					t.Fatalf("%s: the hit is %+v, and the ground there %+v", name, spot, there)
				}
			}
			for step := range 50 {
				p := origin.Add(way.Mul(reach * float64(step) / 50))
				if there := groundAt(t, land, p); !there.Outside && p.Sub(there.Point).Dot(there.Up) < 0 {
					t.Fatalf("%s: the ray from %v along %v went underground at %v", name, origin, way, p)
				}
			}
		}
		if hits < 15 || hits == 40 {
			t.Errorf("%s: %d of 40 rays hit", name, hits)
		}
	}
}

func TestTheScenePicksTheGround(t *testing.T) {
	land, scene := build(t, terrain.Options{Radius: 5000, Atmosphere: true}), newScene(t)
	place := components.At(100, 0, -50).Scaled(0.01, 0.01, 0.01)
	place.RotateZ(1)
	e := land.Spawn(scene, place)
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{100, 0, 150}, place.Position))
	testkit.OK(t, start(t, scene, 100, 100).Step(t.Context(), 0))

	hit, ok := scene.Pick(55, 45)
	local := mgl64.TransformCoordinate(hit.Point, place.Matrix().Inv())
	if !ok || hit.Entity != e || groundAt(t, land, local).Point.Sub(local).Len() > 1e-5 || hit.Normal.Z() < 0.5 {
		t.Errorf("got %+v, %v", hit, ok)
	}
	if hit, ok := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{150.5, 0, 150}, Direction: mgl64.Vec3{0, 0, -1}}); ok {
		t.Errorf("a ray through the air gave %+v", hit)
	}
}

func TestCoordinatesConvertBothWays(t *testing.T) {
	flat := build(t, terrain.Options{Elevation: ramp(), Exaggerate: 2})
	round := build(t, terrain.Options{Elevation: ramp(), Exaggerate: 2, Radius: terrain.EarthRadius})
	for _, land := range []*terrain.Terrain{flat, round} {
		p, _ := land.FromMap(683_000, 5_238_000, 600)
		x, y, height, ok := land.ToMap(p)
		if !ok || (mgl64.Vec3{x - 683_000, y - 5_238_000, height - 600}).Len() > 1e-3 || math.Abs(groundAt(t, land, p).Height-600) > 0.01 {
			t.Errorf("%v is at %v, %v, %v, over %+v", p, x, y, height, groundAt(t, land, p))
		}
		lat, lon, _, _ := land.ToDegrees(p)
		if back, ok := land.FromDegrees(lat, lon, 600); !ok || back.Sub(p).Len() > 1e-3 || math.Hypot(lat-47.27, lon-11.42) > 0.01 {
			t.Errorf("%v is at %v, %v, and that at %v", p, lat, lon, back)
		}
	}
	for want, at := range map[mgl64.Vec3][2]float64{{0, 0, 1}: {0, 0}, {1, 0, 0}: {0, 90}, {0, 1, 0}: {90, 12}} {
		if got, _ := round.FromDegrees(at[0], at[1], 0); got.Sub(want.Mul(terrain.EarthRadius)).Len() > 1e-6 {
			t.Errorf("%v is at %v", at, got)
		}
	}
	if _, ok := build(t, terrain.Options{Size: 10}).FromDegrees(1, 2, 0); ok {
		t.Error("a seed's flat ground has a latitude")
	}
}

func TestDegreesAreNarrowerTowardsThePoles(t *testing.T) {
	source := ramp()
	source.grid = geo.Grid{Width: 101, Height: 101, Corner: mgl64.Vec2{10, 60.505}, Pixel: mgl64.Vec2{0.01, 0.01}, System: geo.SystemOf(4326)}
	if size := build(t, terrain.Options{Elevation: source}).Bounds().Size(); math.Abs(size.Z()-111_319.5) > 1 || math.Abs(size.X()/size.Z()-0.5) > 1e-6 {
		t.Errorf("a degree square at 60° measures %v", size)
	}
}

func TestPlacePutsASurveyOnItsGround(t *testing.T) {
	survey := &model.Survey{EPSG: 32632, Origin: mgl64.Vec3{683_000, 5_238_000, 600}}
	for _, radius := range []float64{0, terrain.EarthRadius} {
		land := build(t, terrain.Options{Elevation: ramp(), Exaggerate: 2, Radius: radius})
		place, err := land.Place(survey)
		testkit.OK(t, err)
		point := survey.Origin.Add(mgl64.Vec3{30, -20, 5})
		if want, _ := land.FromMap(point.Elem()); mgl64.TransformCoordinate(point, place.Matrix()).Sub(want).Len() > 0.02 {
			t.Errorf("%v goes to %v, want %v", point, mgl64.TransformCoordinate(point, place.Matrix()), want)
		}
		for want, other := range map[string]*model.Survey{"EPSG:32633": {EPSG: 32633}, "both have map coordinates": nil, "coordinate system": {WKT: "?"}, "in feet": {MapUnit: 0.3048}} {
			if _, err := land.Place(other); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestPlaceFollowsTheUnitAndDirectionOfZ(t *testing.T) {
	land := build(t, terrain.Options{Elevation: ramp()})
	for height, survey := range map[float64]model.Survey{
		30.48:   {HeightUnit: 0.3048},
		-100:    {EPSG: 32632, MapUnit: 1, HeightUnit: -1},
		-182.88: {EPSG: 32632, WKT: `VERT_CS["a",UNIT["fathom",1.8288],AXIS["Depth",DOWN]]`},
	} {
		survey.Origin = mgl64.Vec3{683_000, 5_238_000, 70}
		place, err := land.Place(&survey)
		testkit.OK(t, err)
		got := mgl64.TransformCoordinate(mgl64.Vec3{683_000, 5_238_000, 100}, place.Matrix())
		if want, _ := land.FromMap(683_000, 5_238_000, height); got.Sub(want).Len() > 1e-6 {
			t.Errorf("%+v: a Z of 100 goes to %v, want %v", survey, got, want)
		}
	}
}

func TestGroundNowServesManyPlacesBesideOneThatFails(t *testing.T) {
	source := ramp()
	source.grid.Width, source.grid.Height, source.low, source.high = 6000, 6000, -2000, 4000
	land := build(t, terrain.Options{Elevation: failingAt{source, image.Pt(3000, 3000)}})
	testkit.Until(t, "the other places", func() bool {
		coarse := 0
		if !land.GroundNow(mgl64.Vec3{}).Coarse {
			t.Fatal("the place that fails is not coarse")
		}
		// These are in more blocks than are kept.
		for i := range 300 {
			if land.GroundNow(mgl64.Vec3{float64(i%30)*1900 - 28_000, 0, float64(i/30)*2000 + 3000}).Coarse {
				coarse++
			}
		}
		return coarse == 0
	})
}

type failingAt struct {
	formula[float32]
	pixel image.Point
}

func (f failingAt) Read(ctx context.Context, level int, window image.Rectangle, into []float32) error {
	if level == 0 && f.pixel.In(window) {
		return errors.New("a bad sector")
	}
	return f.formula.Read(ctx, level, window, into)
}

func TestMapCoordinatesAtTheEndsOfTheEarth(t *testing.T) {
	source := ramp()
	source.grid = geo.Grid{Width: 101, Height: 101, Corner: mgl64.Vec2{179, 1}, Pixel: mgl64.Vec2{0.01, 0.01}, System: geo.SystemOf(4326)}
	if _, ok := build(t, terrain.Options{Elevation: source, Radius: 6e6}).FromMap(10, 5000, 0); ok {
		t.Error("a planet has a latitude of 5000")
	}
	flat := build(t, terrain.Options{Elevation: source})
	east, _ := flat.FromMap(180.5, 0, 0)
	if west, _ := flat.FromMap(-179.5, 0, 0); west.Sub(east).Len() > 1e-6 {
		t.Errorf("179.5° west is at %v, and 180.5° east at %v", west, east)
	}
}
