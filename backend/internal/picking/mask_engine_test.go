package picking_test

import (
	"context"
	"fmt"
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
)

// BenchmarkPickLazyMask times a pick through a lazy ball whose material drops half of it.
func BenchmarkPickLazyMask(b *testing.B) {
	for _, segments := range []int{316, 1000} {
		scene, _ := stage.New(b)
		g, _ := asset.Sphere(1, segments).Geometry()
		holes := asset.Map{Texture: asset.NewTexture(&image.Alpha{Pix: []byte{255, 0}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)})}
		holes.Transform.Scale = mgl32.Vec2{20, 1}
		mesh := asset.LazyMesh("ball", func(context.Context) (asset.Geometry, error) { return g, nil })
		scene.Spawn(stage.Made(mesh, asset.MaterialOptions{AlphaMode: asset.Mask, DoubleSided: true, ColorMap: holes}))
		e, random := stage.NewEngine(b, scene, diorama.Options{NoGPU: true, SingleStill: true}), rand.New(rand.NewPCG(1, 1))
		stage.Step(b, e, 1)
		scene.RayAt(0, 0) // It waits until the frame is built.
		start := time.Now()
		scene.Pick(32, 32)
		first := time.Since(start)
		b.Run(fmt.Sprintf("%d triangles", g.Primitives()), func(b *testing.B) {
			for b.Loop() {
				scene.Pick(16+32*random.Float64(), 16+32*random.Float64())
			}
			b.ReportMetric(first.Seconds()*1e3, "ms/first")
		})
	}
}

func TestPicksPassThroughCutOutsAsThePictureDoes(t *testing.T) {
	random, texels := rand.New(rand.NewPCG(2, 3)), image.NewNRGBA(image.Rect(0, 0, 4, 3))
	for i := range texels.Pix {
		if texels.Pix[i] = 255; i%4 == 3 {
			texels.Pix[i] = uint8(i * 83)
		}
	}
	texture := asset.NewTexture(texels)
	for round := range 7 {
		// One mesh has a second pane behind the first, whose holes are elsewhere.
		g := stage.Pane(2)
		g.Positions, g.Indices, g.Normals = append(g.Positions, g.Positions...), append(g.Indices, 4, 5, 6, 4, 6, 7), nil
		g.UVs[0] = append(g.UVs[0], g.UVs[0]...)
		for i := range g.Positions {
			g.Positions[i][2], g.UVs[0][i][0] = -float32(i/4), g.UVs[0][i][0]+0.3*float32(i/4)
			g.UVs[1], g.Colors = append(g.UVs[1], mgl32.Vec2{g.UVs[0][i][1], g.UVs[0][i][0]}), append(g.Colors, []asset.Color{stage.Red, stage.Green}[i/4].WithAlpha(1-0.4*random.Float32()))
		}
		mesh := testkit.Must(asset.NewMesh(g))
		if round == 5 {
			mesh = asset.LazyMesh("panes", func(context.Context) (asset.Geometry, error) { return g, nil })
		}
		o := asset.MaterialOptions{Shading: asset.Unlit, AlphaMode: asset.Mask, AlphaCutoff: 0.3, Color: asset.White().WithAlpha(0.9), ColorMap: asset.Map{
			Texture: texture, UV: uint8(round % 2), Sampler: asset.Sampler{WrapU: asset.Wrap(round % 3), WrapV: asset.Wrap(round / 2 % 3), NearestMag: round == 3},
			Transform: asset.UVTransform{Offset: mgl32.Vec2{-0.5, -0.2}, Scale: mgl32.Vec2{2, 1.5}, Rotation: 0.3},
		}}
		if round == 4 {
			o.Params = asset.Params{"alpha_cutoff": asset.Float(0.4)}
		}
		if round == 6 {
			o.Effect = asset.EffectOf(asset.NewShader("dim", "fn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.color *= 0.5; return s; }"))
		}
		scene, _ := stage.New(t)
		scene.Spawn(stage.Made(mesh, o), components.Tint(asset.White().WithAlpha(0.8)))
		img := stage.Render(t, scene)
		stage.Step(t, stage.NewEngine(t, scene, diorama.Options{NoGPU: true}), 1)
		wrong, seen := 0, [3]int{}
		for i := range stage.Side * stage.Side {
			x, y, picked := i%stage.Side, i/stage.Side, 2
			if hit, ok := scene.Pick(float64(x)+0.5, float64(y)+0.5); ok {
				picked = hit.Triangle / 2
			}
			c := img.NRGBAAt(x, y)
			if seen[picked]++; (c.R > 0) != (picked == 0) || (c.G > 0) != (picked == 1) {
				wrong++
			}
		}
		// A GPU filters with 8 bits of a texel.
		if wrong > 30 || min(seen[0], seen[1], seen[2]) < 50 {
			t.Errorf("round %d: %d pixels disagree, and the panes and the holes have %v", round, wrong, seen)
		}
	}
}

func TestAShaderThatSetsItsOwnAlphaHasNoHoles(t *testing.T) {
	scene, _ := stage.New(t)
	solid := asset.NewShader("solid", "fn surface(in: Fragment) -> Surface { var s = standard_surface(in); s.alpha = 1.0; return s; }")
	pane := scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(stage.Pane(1))), asset.MaterialOptions{
		AlphaMode: asset.Mask, Color: asset.White().WithAlpha(0.1), Effect: asset.EffectOf(solid),
	}))
	build(t, scene)
	expectPick(t, scene, "the pane", 32, 32, pane, 0)
}
