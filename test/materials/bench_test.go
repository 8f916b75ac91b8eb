package materials_test

import (
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
)

// BenchmarkManyMaterials has 50,000 entities in view, each with a material of its own, and no GPU.
func BenchmarkManyMaterials(b *testing.B) {
	const count, side = 50_000, 250
	succeed := func(b *testing.B, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	step := func(b *testing.B, e *diorama.Engine) {
		succeed(b, e.Step(b.Context(), 0))
		succeed(b, e.Flush(b.Context()))
	}
	start := func(b *testing.B) (_ *diorama.Engine, all []*asset.Material) {
		scene, box := frontend.NewScene(), asset.Box(0.5, 0.5, 0.5)
		scene.Spawn(components.Camera{}, components.At(side/2, side/2, 2*side))
		for i := range count {
			all = append(all, asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(float32(i)/count, 0.5, 0.5)}))
			scene.Spawn(components.Drawable{Mesh: box, Material: all[i]}, components.At(float64(i%side), float64(i/side), 0))
		}
		e, err := diorama.NewEngine(scene, &diorama.Options{NoGPU: true})
		succeed(b, err)
		if step(b, e); e.Stats().Drawn != count {
			b.Fatalf("it drew %d", e.Stats().Drawn)
		}
		return e, all
	}
	b.Run("first frame", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			e, _ := start(b)
			succeed(b, e.Close())
		}
	})
	for name, changed := range map[string]int{"change none": 0, "change one": 1, "change all": count} {
		b.Run(name, func(b *testing.B) {
			e, all := start(b)
			b.ReportAllocs()
			for frame := 1; b.Loop(); frame++ {
				for _, m := range all[:changed] {
					m.SetParam("metallic", asset.Float(1/float32(frame)))
				}
				step(b, e)
			}
			succeed(b, e.Close())
		})
	}
}
