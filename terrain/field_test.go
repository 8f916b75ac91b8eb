package terrain_test

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/colormap"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

func fieldOf(g geo.Grid, at func(x, y int) float32) terrain.Field {
	f := terrain.Field{Grid: g}
	for i := range g.Width * g.Height {
		f.Values = append(f.Values, at(i%g.Width, i/g.Width))
	}
	return f
}

// patch is 40 × 20 pixels of 100 m, which cover 20 to 60 and 10 to 30 of a picture of utm that is 100 × 60.
var patch = geo.Grid{Width: 40, Height: 20, Corner: utm.Corner.Add(mgl64.Vec2{2000, -1000}), Pixel: mgl64.Vec2{100, 100}, System: utm.System}

func TestAFieldColoursTheGroundThatItCovers(t *testing.T) {
	land, scene := build(t, terrain.Options{Elevation: bumps()}), newScene(t)
	land.Spawn(scene)
	overhead(scene, 6000)
	e := start(t, scene, 100, 60)
	bare := stage.Image(t, e)
	f := fieldOf(patch, func(x, y int) float32 {
		if x > 30 && y < 5 {
			return float32(math.NaN())
		}
		return 101_300 + float32(x+y)/64
	})
	f.Scale = asset.ColorScale{Map: colormap.Plasma(), Min: 101_300, Max: 101_301}
	expect := func(opacity float32) {
		t.Helper()
		testkit.OK(t, land.SetField(f))
		got := stage.Image(t, e)
		for i := 0; i < 100*60 && !t.Failed(); i++ {
			at := image.Pt(i%100, i/100)
			want := stage.Light(bare, at.X, at.Y)
			if in := at.Sub(image.Pt(20, 10)); in.In(image.Rect(0, 0, 40, 20)) && !math.IsNaN(float64(f.Values[in.Y*40+in.X])) {
				want = want.Mix(f.Scale.At(float64(f.Values[in.Y*40+in.X])), opacity)
			}
			stage.ExpectNear(t, got, at.X, at.Y, want, 3)
		}
	}
	expect(1)
	f.Opacity, f.Nearest = 0.5, true
	slices.Reverse(f.Values)
	expect(0.5)
	testkit.OK(t, land.SetField(terrain.Field{}))
	stage.ExpectSame(t, "with the field removed", stage.Image(t, e), bare, 0)
}

func TestAFieldWithNoPlaceIsStretchedAndInterpolated(t *testing.T) {
	land, scene := build(t, terrain.Options{Elevation: ramp()}), newScene(t)
	land.Spawn(scene)
	overhead(scene, 6000)
	f := terrain.Field{Grid: geo.Grid{Width: 2, Height: 1}, Values: []float32{101_300, 101_301}, Scale: asset.ColorScale{Min: 101_300, Max: 101_301}}
	testkit.OK(t, land.SetField(f))
	got := render(t, scene, 100, 60)
	for x := range 100 {
		stage.ExpectPixel(t, got, x, 30, asset.ColorScale{}.At((float64(x)+0.5-25)/50))
	}
}

func TestAFieldFinerThanThePixelsShowsItsMeans(t *testing.T) {
	land, scene := build(t, terrain.Options{Elevation: ramp()}), newScene(t)
	land.Spawn(scene)
	overhead(scene, 6000)
	e, nan := start(t, scene, 100, 60), float32(math.NaN())
	bare := stage.Image(t, e)
	for _, c := range []struct {
		name string
		// four are repeated over the east half. The west has the first of them.
		four    [4]float32
		scale   asset.ColorScale
		nearest bool
		want    float32
	}{
		{"a scale with no range", [4]float32{280, 290, 300, 282}, asset.ColorScale{}, false, 288},
		{"squares", [4]float32{0, 1, 1, 0.5}, asset.ColorScale{}, true, 0.625},
		{"half missing", [4]float32{0, nan, 0.7, nan}, asset.ColorScale{Max: 1}, false, 0.35},
		{"most missing", [4]float32{0, nan, nan, nan}, asset.ColorScale{Max: 1}, false, nan},
		{"categories", [4]float32{1, 4, 2, 4}, asset.ColorScale{Map: colormap.Tab10()}, false, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := fieldOf(geo.Grid{Width: 734, Height: 442}, func(x, y int) float32 { return c.four[min(x/367, 1)*(x%2+y%2*2)] })
			f.Scale, f.Nearest = c.scale, c.nearest
			testkit.OK(t, land.SetField(f))
			got, scale := stage.Image(t, e), c.scale.Fitted(c.four[:])
			for i := 0; i < 100*60 && !t.Failed(); i++ {
				switch x, y := i%100, i/100; {
				case x < 47:
					stage.ExpectPixel(t, got, x, y, scale.At(float64(c.four[0])))
				case x > 53 && math.IsNaN(float64(c.want)):
					stage.ExpectPixel(t, got, x, y, stage.Light(bare, x, y))
				case x > 53:
					stage.ExpectNear(t, got, x, y, scale.At(float64(c.want)), 3)
				}
			}
		})
	}
}

func TestAFieldsValuesAreUploadedOnlyWhenTheyChange(t *testing.T) {
	land, scene := build(t, terrain.Options{Elevation: ramp()}), newScene(t)
	land.Spawn(scene)
	overhead(scene, 6000)
	e, f := start(t, scene, 100, 60), fieldOf(geo.Grid{Width: 200, Height: 100}, func(x, _ int) float32 { return float32(x) })
	uploaded := func() int {
		testkit.OK(t, land.SetField(f))
		stage.Image(t, e)
		return e.Stats().UploadedBytes
	}
	uploaded()
	if f.Scale.Max, f.Opacity = 200, 0.9; uploaded() > stage.FrameOverhead {
		t.Errorf("a new range uploaded %d bytes", e.Stats().UploadedBytes)
	}
	idle := uploaded()
	f.Values[7]++
	const mipmaps = 100*50 + 50*25 + 25*13 + 13*7 + 7*4 + 4*2 + 2 + 1
	if more := uploaded() - idle; more != 4*(len(f.Values)+mipmaps) {
		t.Errorf("%d new values uploaded %d bytes", len(f.Values), more)
	}
}

func TestAFieldLiesOnAPlanetByDegrees(t *testing.T) {
	degrees := geo.SystemOf(4326)
	for name, c := range map[string]struct {
		grid             geo.Grid
		lat, lon, metres float64
	}{
		"global":    {geo.Grid{Width: 36, Height: 18, Corner: mgl64.Vec2{0, 90}, Pixel: mgl64.Vec2{10, 10}, System: degrees}, 40, 0, 5e6},
		"date line": {geo.Grid{Width: 40, Height: 40, Corner: mgl64.Vec2{179.98, -33}, Pixel: mgl64.Vec2{0.001, 0.001}, System: degrees}, -33.02, -180, 1000},
	} {
		t.Run(name, func(t *testing.T) {
			land, scene := build(t, terrain.Options{Radius: terrain.EarthRadius, Relief: 1e-3}), newScene(t)
			land.Spawn(scene)
			f := fieldOf(c.grid, func(x, y int) float32 { return float32(x + 3*y) })
			f.Scale.Map = colormap.Tab10()
			testkit.OK(t, land.SetField(f))
			eye, _ := land.FromDegrees(c.lat, c.lon, c.metres)
			scene.Spawn(components.Camera{}, components.LookAt(eye, mgl64.Vec3{}))
			e := start(t, scene, 96, 96)
			got := stage.Image(t, e)
			middle := image.Pt(int(math.Mod(c.lon-c.grid.Corner.X()+360, 360)/c.grid.Pixel.X()), int((c.grid.Corner.Y()-c.lat)/c.grid.Pixel.Y()))
			for i := range 16 {
				cell := middle.Add(image.Pt(i%4-2, i/4-2))
				p, _ := land.FromDegrees(c.grid.Corner.Y()-(float64(cell.Y)+0.5)*c.grid.Pixel.Y(), c.grid.Corner.X()+(float64(cell.X)+0.5)*c.grid.Pixel.X(), 0)
				x, y, _ := scene.Project(p)
				stage.ExpectPixel(t, got, int(x), int(y), f.Scale.At(float64((cell.X+c.grid.Width)%c.grid.Width+3*cell.Y)))
			}
		})
	}
}

func TestAWrongFieldIsRefused(t *testing.T) {
	flat, planet := build(t, terrain.Options{Elevation: ramp()}), build(t, terrain.Options{Radius: 1000})
	one, away := []float32{1}, geo.Grid{Width: 1, Height: 1, Pixel: mgl64.Vec2{1, 1}, System: utm.System}
	for phrase, err := range map[string]error{
		"1 values for a grid of 40×20": flat.SetField(terrain.Field{Grid: patch, Values: one}),
		"0 values for":                 flat.SetField(terrain.Field{Grid: patch}),
		"0×0 pixels":                   flat.SetField(terrain.Field{Values: one}),
		"Opacity of NaN":               flat.SetField(terrain.Field{Grid: geo.Grid{Width: 1, Height: 1}, Values: one, Opacity: float32(math.NaN())}),
		"does not overlap":             flat.SetField(terrain.Field{Grid: away, Values: one}),
		"must be in degrees":           planet.SetField(terrain.Field{Grid: away, Values: one}),
	} {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want an error with %q", err, phrase)
		}
	}
	if flat.Material().Options().ColorScale != nil {
		t.Error("a field that was refused changed the material")
	}
}

func ExampleTerrain_SetField() {
	land, err := terrain.New(context.Background(), terrain.Options{Seed: 7, Size: 2000})
	if err != nil {
		panic(err)
	}
	dry := float32(math.NaN())
	fmt.Println(land.SetField(terrain.Field{
		Grid: geo.Grid{Width: 3, Height: 2}, Values: []float32{dry, 0.5, 2, dry, dry, 1},
		Scale: asset.ColorScale{Max: 2}, Opacity: 0.8,
	}))
	// Output: <nil>
}
