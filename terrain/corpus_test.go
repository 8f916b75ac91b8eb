package terrain_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/go-gl/mathgl/mgl64"
)

func TestStHelensIsOpenToTheNorth(t *testing.T) {
	gray := asset.NewShader("height", `fn surface(in: Fragment) -> Surface {
		var s = terrain_surface(in);
		s.color = vec3f(step(2200.0, tile_elevation(in).x));
		return s;
	}`)
	land, scene := build(t, terrain.Options{Elevation: corpus(t, dem.Open, "st_helens_int16_lzw.tif"), Surface: gray}), newScene(t)
	dome, _ := land.FromDegrees(46.2, -122.188, 0)
	land.Spawn(scene, components.Transform{Position: dome.Mul(-1)})
	overhead(scene, 4000)
	picture := render(t, scene, 200, 200)
	for name, way := range map[string][2]int{"north": {0, -1}, "east": {1, 0}, "south": {0, 1}, "west": {-1, 0}} {
		rim := false
		for step := range 99 {
			rim = rim || picture.NRGBAAt(100+step*way[0], 100+step*way[1]).G > 0
		}
		if rim == (name == "north") {
			t.Errorf("to the %s, the crater having a rim is %v", name, rim)
		}
	}
}

func TestOlindasImageSitsOnItsCoast(t *testing.T) {
	land := build(t, terrain.Options{Elevation: corpus(t, dem.Open, "olinda_dem.asc"), Imagery: corpus(t, dem.OpenImagery, "olinda_landsat_rgb.tif")})
	scene := newScene(t)
	land.Spawn(scene)
	overhead(scene, 10_000)
	picture := render(t, scene, 400, 400) // 25 m a pixel
	// The picture's sea should match the heights' best where it is, and not when it is moved.
	agreement := func(shift int) (share float64) {
		for y := 20; y < 380; y += 4 {
			for x := 200; x < 380; x += 2 {
				c := picture.NRGBAAt(x+shift, y)
				if sea := groundAt(t, land, mgl64.Vec3{float64(x-200) * 25, 0, float64(y-200) * 25}).Height < 0.5; sea == (int(c.G) > int(c.R)+22 && c.B > 110) {
					share += 1.0 / (90 * 90)
				}
			}
		}
		return share
	}
	if here, west, east := agreement(0), agreement(-12), agreement(12); here < 0.93 || here <= max(west, east) {
		t.Errorf("the seas agree on %.3f of the pixels, and on %.3f and %.3f when 300 m apart", here, west, east)
	}
}

func TestTheEarthHasItsContinentsInPlace(t *testing.T) {
	land := build(t, terrain.Options{
		Elevation: corpus(t, dem.Open, "earth_etopo20_float32_tiled.tif"), Imagery: corpus(t, dem.OpenImagery, "earth_bluemarble.jpg"), Radius: terrain.EarthRadius,
	})
	scene := newScene(t)
	land.Spawn(scene)
	camera := scene.Spawn(components.Camera{Orthographic: true, Height: 2 * terrain.EarthRadius}, components.Transform{})
	engine := start(t, scene, 200, 200)
	sand := func(c color.NRGBA) bool { return c.R > 110 && int(c.R) > int(c.B)+25 }
	sea := func(c color.NRGBA) bool { return c.R < 50 && int(c.B) > int(c.G)+10 }
	ice := func(c color.NRGBA) bool { return min(c.R, c.G, c.B) > 200 }
	for name, place := range map[string]struct {
		lat, lon, low, high float64
		looks               func(color.NRGBA) bool
	}{
		"Sahara": {23, 12, 300, 1500, sand}, "Arabia": {20, 49, 100, 900, sand}, "Australia": {-25, 133, 200, 900, sand},
		"Atlantic": {25, -40, -6500, -3000, sea}, "Indian Ocean": {-15, 80, -6000, -3000, sea}, "date line": {10, 180, -7000, -4000, sea},
		"Greenland": {73, -40, 2000, 3500, ice}, "Antarctica": {-76, 100, 2500, 4200, ice}, "Tibet": {33, 86, 4400, 5600, sand},
	} {
		p, _ := land.FromDegrees(place.lat, place.lon, 0)
		if height := groundAt(t, land, p).Height; height < place.low || height > place.high {
			t.Errorf("%s is %.0f m high", name, height)
		}
		// From over the equator and 30° to its west, it is to the right of the middle.
		eye, _ := land.FromDegrees(0, place.lon-30, terrain.EarthRadius)
		ecs.Set(scene.World(), camera, components.LookAt(eye, mgl64.Vec3{}))
		picture, err := engine.Image(t.Context())
		testkit.OK(t, err)
		up, out := math.Sincos(mgl64.DegToRad(place.lat))
		if c := picture.NRGBAAt(int(100+50*out), int(100-100*up)); !place.looks(c) {
			t.Errorf("%s is %v", name, c)
		}
	}
}
