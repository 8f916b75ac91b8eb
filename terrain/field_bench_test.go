package terrain_test

import (
	"fmt"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/go-gl/mathgl/mgl64"
)

// benchmarkChange draws a 640×360 picture of a terrain after each change.
func benchmarkChange(b *testing.B, o terrain.Options, change func(land *terrain.Terrain, frame float32)) {
	o.Seed, o.Size = 7, 8000
	land, scene, frame := testkit.Must(terrain.New(b.Context(), o)), frontend.NewScene(), float32(0)
	land.Spawn(scene)
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 1500, 3000}, mgl64.Vec3{}))
	e := stage.NewEngine(b, scene, diorama.Options{Width: 640, Height: 360})
	change(land, frame)
	testkit.Must(e.Image(b.Context()))
	for b.Loop() {
		frame++
		change(land, frame)
		testkit.Must(e.Image(b.Context()))
	}
	b.ReportMetric(float64(land.Stats().Used), "tiles")
}

func BenchmarkField(b *testing.B) {
	b.Run("none", func(b *testing.B) { benchmarkChange(b, terrain.Options{}, func(*terrain.Terrain, float32) {}) })
	for _, height := range []int{250, 2500} {
		f := fieldOf(geo.Grid{Width: 1000, Height: height}, func(x, _ int) float32 { return float32(x) / 1000 })
		b.Run(fmt.Sprintf("values=%d", len(f.Values)), func(b *testing.B) {
			benchmarkChange(b, terrain.Options{}, func(land *terrain.Terrain, frame float32) {
				f.Values[0] = frame
				testkit.OK(b, land.SetField(f))
			})
		})
	}
}

func BenchmarkProducerParameter(b *testing.B) {
	snow := asset.NewShader("snow", "var<uniform> line: f32; fn produce(at: Texel) -> vec4f { return vec4f(step(line, at.height)); }")
	for _, detail := range []float64{2, 16} {
		b.Run(fmt.Sprintf("detail=%g", detail), func(b *testing.B) {
			benchmarkChange(b, terrain.Options{Detail: detail, Producers: []terrain.Producer{{Name: "snow", Shader: snow}}}, func(land *terrain.Terrain, frame float32) {
				land.ProducerMaterial("snow").SetParam("line", asset.Float(frame))
			})
		})
	}
}
