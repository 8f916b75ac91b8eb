package points_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/shapes"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
)

// finiteOnly returns a mesh's points as a loader would leave them.
func finiteOnly(t *testing.T, mesh *asset.Mesh) asset.Geometry {
	g, kept := testkit.Must(mesh.Load(t.Context())), asset.Geometry{Topology: asset.Points}
	for i, p := range g.Positions {
		if p.Len() < math.MaxFloat32 {
			kept.Positions, kept.Colors = append(kept.Positions, p), append(kept.Colors, g.Colors[i])
		}
	}
	return kept
}

func rows(g asset.Geometry, from, to int) asset.Geometry {
	return asset.Geometry{Topology: asset.Points, Positions: g.Positions[from:to], Colors: g.Colors[from:to]}
}

// The sides give a mesh whose thick points have corners, a larger one, and a cloud of three pages.
func TestPointsThatAreNotFiniteAreAsGoodAsAbsent(t *testing.T) {
	for side, thickness := range map[int]float32{16: 3, 96: 1, 192: 1} {
		random, all := rand.New(rand.NewPCG(1, 2)), side*side
		frame := func(missing float64) asset.Geometry { return shapes.DepthFrame(random, side, missing) }
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Thickness: thickness})
		live, plain := new(asset.Mesh), new(asset.Mesh)
		scene, _ := stage.New(t)
		twin, _ := stage.New(t)
		entity := scene.Spawn(components.Drawable{Mesh: live, Material: material})
		twin.Spawn(components.Drawable{Mesh: plain, Material: material})
		size := diorama.Options{Width: 192, Height: 192}
		engine, twinEngine := stage.NewEngine(t, scene, size), stage.NewEngine(t, twin, size)
		for n, change := range []func() error{
			func() error { return live.SetGeometry(frame(0.3)) },
			func() error { return live.SetGeometry(frame(1)) },
			func() error { return live.Edit(0, frame(0.5)) },
			func() error { return live.Edit(0, rows(frame(1), 0, all/2)) },
			func() error { return live.Edit(all/4, asset.Geometry{Colors: frame(0).Colors[:all/2]}) },
			func() error { return live.Edit(0, frame(1)) },
			func() error { return live.Edit(side, rows(frame(0), side, 2*side)) },
			func() error { return live.Truncate(all-side, 0) },
			func() error { return live.Append(rows(frame(0.5), all-side, all)) },
			func() error { return live.Edit(0, frame(0)) },
			func() error {
				g := frame(0.3)
				for i := range all {
					g.Indices = append(g.Indices, uint32(all-1-i))
				}
				return live.SetGeometry(g)
			},
			func() error {
				live = asset.LazyMesh("frame", testkit.Must(asset.AdoptMesh(frame(0.3))).Load)
				ecs.Mut[components.Drawable](scene.World(), entity).Mesh = live
				return nil
			},
		} {
			testkit.OK(t, change())
			want := finiteOnly(t, live)
			testkit.OK(t, plain.SetGeometry(want))
			what := fmt.Sprintf("change %d of %d points", n, all)
			stage.ExpectSame(t, what, stage.Image(t, engine), stage.Image(t, twinEngine), 0)
			if got := engine.Stats().Points; got != len(want.Positions) {
				t.Errorf("%s: %d are drawn, want %d", what, got, len(want.Positions))
			}
		}
	}
}

func TestPointsThatAreNotFiniteTakeNoneOfTheBudget(t *testing.T) {
	const budget = 4000
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.PointBudget(budget, fg.Forward())))
	frame, mesh := shapes.DepthFrame(rand.New(rand.NewPCG(1, 2)), 256, 0.8), new(asset.Mesh)
	scene.Spawn(components.Drawable{Mesh: mesh, Material: stage.Unlit(asset.White())})
	engine := stage.NewEngine(t, scene, diorama.Options{Width: 256, Height: 256})
	for _, change := range []func(asset.Geometry) error{mesh.SetGeometry, func(g asset.Geometry) error { return mesh.Edit(0, g) }} {
		testkit.OK(t, change(frame))
		lit := 0
		for pixel := range slices.Chunk(stage.Image(t, engine).Pix, 4) {
			lit += int(pixel[0] / 255)
		}
		if lit > budget || lit < budget*0.95 {
			t.Errorf("%d points show, of a budget of %d", lit, budget)
		}
	}
}

func TestAPointThatIsNotFiniteKeepsItsNumberInAShader(t *testing.T) {
	nan := float32(math.NaN())
	scene, _ := stage.New(t)
	entity := scene.Spawn(components.Drawable{
		Mesh: testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{nan, 0, 0}, {}}})),
		Material: stage.Custom("fn displace(v: Vertex) -> Vertex { var out = v; out.position = vec3f(f32(v.index) - 0.49, 0.01, 0.0); return out; }\n"+
			stage.FragmentShader("", "vec4f(1.0, 0.0, 0.0, 1.0)"), nil),
	})
	engine := stage.NewEngine(t, scene, diorama.Options{Width: 64, Height: 64})
	if got := stage.Extent(stage.Image(t, engine), stage.Red); got.Min.X != 48 || got.Dx() != 1 {
		t.Errorf("the points cover %v, want only the second, at 48", got)
	}
	testkit.OK(t, ecs.Mut[components.Drawable](scene.World(), entity).Mesh.Truncate(1, 0))
	if stage.Image(t, engine); !strings.Contains(fmt.Sprint(scene.Explain(entity)), "none of its mesh's points is finite") {
		t.Errorf("the verdicts are %v", scene.Explain(entity))
	}
}

// BenchmarkDepthCamera gives a cloud of 640×640 points anew in each frame, with no GPU.
func BenchmarkDepthCamera(b *testing.B) {
	for _, missing := range []float64{0, 0.3} {
		frame, mesh := shapes.DepthFrame(rand.New(rand.NewPCG(1, 2)), 640, missing), new(asset.Mesh)
		for name, change := range map[string]func(asset.Geometry) error{"set": mesh.SetGeometry, "edit": func(g asset.Geometry) error { return mesh.Edit(0, g) }} {
			b.Run(fmt.Sprint(name, "/", missing), func(b *testing.B) {
				scene := frontend.NewScene()
				scene.Spawn(components.Camera{}, components.At(0, 0, 4))
				scene.Spawn(components.Drawable{Mesh: mesh})
				testkit.OK(b, mesh.SetGeometry(frame))
				engine := stage.NewEngine(b, scene, diorama.Options{NoGPU: true})
				for b.Loop() {
					testkit.OK(b, change(frame))
					stage.Step(b, engine, 1)
				}
			})
		}
	}
}
