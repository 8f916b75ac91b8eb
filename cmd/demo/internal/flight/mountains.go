package flight

import (
	"context"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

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

	const radius, metresPerSecond, clearance = 9500, 160, 800
	around := func(angle float64) mgl64.Vec3 { return mgl64.Vec3{math.Sin(angle), 0, math.Cos(angle)}.Mul(radius) }
	fly(scene, func(seconds float64) components.Transform {
		angle := seconds*metresPerSecond/radius - 1.2
		// A mean that favours the high ground nearby makes a smooth path that clears it.
		const samples, softness = 12, 150
		sum := 0.0
		for i := -samples; i <= samples; i++ {
			sum += math.Exp(land.GroundNow(around(angle+0.012*float64(i))).Point.Y()/softness - float64(i*i)/40)
		}
		eye := around(angle).Add(mgl64.Vec3{0, softness*math.Log(sum) + clearance, 0})
		return components.LookAt(eye, around(angle+1.1).Add(mgl64.Vec3{0, eye.Y() - 1700, 0}))
	})
	draws := fg.Shadows(fg.ShadowOptions{}, fg.Opaque(), fg.Sky())
	return scene, scene.SetFrameGraph(fg.HDR(fg.HDROptions{}, fg.Antialias(draws)))
}
