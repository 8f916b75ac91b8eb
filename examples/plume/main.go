// Plume simulates heat that a swirling wind carries up from a stove. It shows the warm cells by
// their temperature, cut open by a plane, and the wind as arrows.
package main

import (
	"log"
	"math"

	"github.com/diorama3d/diorama/aids"
	"github.com/diorama3d/diorama/app"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/colormap"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl64"
)

const n, room, stove = 48, 20, 90 // Cells along a side, and two temperatures.

func cell(i int) mgl64.Vec3 {
	return mgl64.Vec3{float64(i%n - n/2), float64(i / n % n), float64(i/n/n - n/2)}
}

func wind(p mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{0.2*math.Sin(p[1]/6) + (p[0]-p[2])/150, 0.3, (p[0] + p[2]) / 150}
}

// step lets each cell's warmth spread to its neighbours, and more of it downwind.
func step(warmth []float32) []float32 {
	next := make([]float32, n*n*n)
	for i := n * n; i < len(next)-n*n; i++ {
		p := cell(i)
		next[i] = warmth[i]
		for axis, speed := range wind(p) {
			stride := [...]int{1, n, n * n}[axis]
			next[i] += float32(0.02+max(speed, 0))*(warmth[i-stride]-warmth[i]) + float32(0.02+max(-speed, 0))*(warmth[i+stride]-warmth[i])
		}
		if p[1] == 0 || p[1] == n-1 {
			next[i] = float32((stove - room) * math.Exp(-p.LenSqr()/40))
		}
	}
	return next
}

func main() {
	scene, warmth, cut := frontend.NewScene(), make([]float32, n*n*n), 0.0
	scale := asset.ColorScale{Map: colormap.Plasma(), Min: room + 15, Max: stove}
	plume := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorScale: &scale})})
	arrows := aids.Arrows{Scale: 10, Color: asset.SRGB(150, 200, 255)}
	for i := range 8 * 6 {
		p := mgl64.Vec3{float64(i%8*6 - 21), float64(i/8*8 + 2), 3}
		arrows.Positions, arrows.Vectors = append(arrows.Positions, p), append(arrows.Vectors, wind(p))
	}
	if _, err := aids.Add(scene, 0, arrows); err != nil {
		log.Fatal(err)
	}
	scene.Spawn(components.Grid{}, components.At(0, -0.5, 0))
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{56, 44, 52}, mgl64.Vec3{0, 21, 0}), frontend.Orbit{Target: mgl64.Vec3{0, 21, 0}})
	for range 150 {
		warmth = step(warmth)
	}
	scene.AddSystem(func(frontend.Tick) {
		var warm components.Instances
		warmth = step(warmth)
		for i, w := range warmth {
			if w > 15 {
				warm.Positions, warm.Scalars = append(warm.Positions, cell(i)), append(warm.Scalars, room+w)
			}
		}
		hud := overlay.Of(scene)
		hud.Panel(overlay.PanelOptions{Title: "Plume"}, func(p *overlay.Panel) { p.Slider("Cut", &cut, -12, 12) })
		hud.Legend(scale, overlay.LegendOptions{Title: "Temperature", Unit: "°C", Place: overlay.Place{X: 1, Y: 0.5}})
		ecs.Set(scene.World(), plume, warm)
		ecs.Set(scene.World(), plume, components.ClipPlane(mgl64.Vec3{0, 0, cut}, mgl64.Vec3{0, 0, 1}))
	})
	app.Main("Plume", scene)
}
