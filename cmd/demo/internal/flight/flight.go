// Package flight has the demo scenes that need no data: a flight among mountains, and a
// descent from orbit to the ground.
package flight

import (
	"context"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/camera"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

// spawnCamera adds one that moves by itself until the user steers it.
func spawnCamera(scene *frontend.Scene, path camera.Path) {
	scene.Spawn(path, components.Camera{FOV: 0.85, Near: 0.1}, terrain.Pilot{}, components.Name("camera"))
}

// Mountains builds a flight around a range with lakes, the same every time.
func Mountains() (*frontend.Scene, error) {
	land, err := terrain.New(context.Background(), terrain.Options{Seed: 3, Size: 30_000, Relief: 3200, Sea: true, SeaLevel: 300})
	if err != nil {
		return nil, err
	}
	scene := frontend.NewScene()
	land.Spawn(scene, components.Name("terrain"))
	sky := asset.SkyOptions{Zenith: asset.RGB(0.1, 0.22, 0.55), Horizon: asset.RGB(0.5, 0.6, 0.74), Ground: asset.RGB(0.2, 0.23, 0.25)}
	scene.Spawn(components.Environment{Panorama: asset.Sky(sky)})
	scene.Spawn(components.Fog{Color: sky.Horizon, Distance: 22_000, Height: 2200})
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0.8, -0.42, -0.3}, Color: asset.RGB(1, 0.9, 0.76), Lux: 5, Shadows: true})

	const radius, metresPerSecond, clearance, stops = 9500, 160, 800, 32
	around := func(angle float64) mgl64.Vec3 { return mgl64.Vec3{math.Sin(angle), 0, math.Cos(angle)}.Mul(radius) }
	tour := camera.Path{Seconds: 2 * math.Pi * radius / metresPerSecond, Loop: true}
	for stop := range stops {
		angle := 2*math.Pi*float64(stop)/stops - 1.2
		// A mean that favours the high ground nearby makes a path that clears it.
		const samples, softness = 4, 150
		sum := 0.0
		for i := -samples; i <= samples; i++ {
			sum += 3 * math.Exp(land.GroundNow(around(angle+0.036*float64(i))).Point.Y()/softness-float64(i*i)/4.5)
		}
		eye := around(angle).Add(mgl64.Vec3{0, softness*math.Log(sum) + clearance, 0})
		tour.Points, tour.Targets = append(tour.Points, eye), append(tour.Targets, around(angle+1.1).Add(mgl64.Vec3{0, eye.Y() - 1700, 0}))
	}
	spawnCamera(scene, tour)
	draws := fg.Shadows(fg.ShadowOptions{}, fg.Opaque(), fg.Sky())
	return scene, scene.SetFrameGraph(fg.HDR(fg.HDROptions{}, fg.Antialias(draws)))
}

// The descent takes this long, and goes between these heights above the ground.
const (
	DescentSeconds  = 40
	orbit, standing = 13_000_000, 1.7
)

// Planet builds a descent to a world the size of the Earth, the same every time.
func Planet() (*frontend.Scene, error) {
	world, err := terrain.New(context.Background(), terrain.Options{Seed: 3, Radius: terrain.EarthRadius, Sea: true, Atmosphere: true})
	if err != nil {
		return nil, err
	}
	scene := frontend.NewScene()
	world.Spawn(scene, components.Name("planet"))
	place, _ := world.FromDegrees(20.25, 77, 0)
	site := world.GroundNow(place)
	east := mgl64.Vec3{0, 1, 0}.Cross(site.Up).Normalize()
	north := site.Up.Cross(east)
	scene.Spawn(components.DirectionalLight{Direction: east.Mul(0.8).Add(north.Mul(0.2)).Sub(site.Up.Mul(0.62)), Lux: 5})

	// The whole way is in one plane, and this Up keeps the camera in it.
	const stops = 160
	descent := camera.Path{Up: north.Add(site.Up)}
	for stop := range stops + 1 {
		// Each second takes the same share off the height, but for the first and the last few.
		done := float64(stop) / stops
		height := orbit * math.Pow(standing/orbit, done*done*(3-2*done))
		below := world.GroundNow(site.Point.Sub(north.Mul(min(height, 1e6) / 2)))
		// The camera looks straight down from orbit, and lifts towards the horizon as that nears.
		dip := math.Acos(terrain.EarthRadius / (terrain.EarthRadius + height))
		down, level := math.Sincos(min(0.04+0.28*math.Tanh(height/1500)+1.2*dip, math.Pi/2))
		eye := below.Up.Mul(terrain.EarthRadius + site.Height + (below.Height-site.Height)/(1+height/1000) + height)
		ahead := below.Up.Cross(east).Mul(level).Sub(below.Up.Mul(down))
		descent.Points, descent.Targets = append(descent.Points, eye), append(descent.Targets, eye.Add(ahead.Mul(2*height+100)))
		descent.Times = append(descent.Times, done*DescentSeconds)
	}
	spawnCamera(scene, descent)
	return scene, scene.SetFrameGraph(fg.Clear(asset.RGB(0, 0, 0), fg.HDR(fg.HDROptions{}, fg.Antialias(fg.Forward()))))
}
