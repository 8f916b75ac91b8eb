package lines_test

import (
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestThickLinesAndPointsCoverThePixelsWithinHalfTheirThickness(t *testing.T) {
	const thickness = 9
	// The camera sees a metre's width a metre away. One line starts behind it, and one
	// point is just out of view.
	positions := []mgl32.Vec3{{-0.3, 0.3, -1}, {0.9, 0.2, -3}, {0, -0.1, 1}, {0, -0.1, -2}, {0.53, -0.3, -1}}
	for name, c := range map[string]struct {
		asset.Geometry
		// strokes are in pixels.
		strokes [][2]mgl64.Vec2
	}{
		"lines": {asset.Geometry{Topology: asset.Lines, Positions: positions, Indices: []uint32{0, 1, 2, 3}},
			[][2]mgl64.Vec2{{{12.8, 12.8}, {51.2, 32 - 64*0.2/3}}, {{32, 35.2}, {32, 600}}}},
		"points":  {asset.Geometry{Topology: asset.Points, Positions: positions[:3]}, [][2]mgl64.Vec2{{{12.8, 12.8}, {12.8, 12.8}}, {{51.2, 32 - 64*0.2/3}, {51.2, 32 - 64*0.2/3}}}},
		"outside": {asset.Geometry{Topology: asset.Points, Positions: positions[4:]}, [][2]mgl64.Vec2{{{65.92, 51.2}, {65.92, 51.2}}}},
	} {
		t.Run(name, func(t *testing.T) {
			scene := frontend.NewScene()
			scene.Spawn(components.Camera{FOV: 2 * math.Atan(0.5)})
			scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(c.Geometry)), Material: asset.NewMaterial(asset.MaterialOptions{Color: stage.Red, Thickness: thickness})})
			stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Forward()))
			img := stage.Render(t, scene)
			for i := range stage.Side * stage.Side {
				pixel, nearest := mgl64.Vec2{float64(i%stage.Side) + 0.5, float64(i/stage.Side) + 0.5}, math.Inf(1)
				for _, s := range c.strokes {
					along := s[1].Sub(s[0])
					nearest = min(nearest, pixel.Sub(s[0].Add(along.Mul(mgl64.Clamp(pixel.Sub(s[0]).Dot(along)/(along.LenSqr()+1e-9), 0, 1)))).Len())
				}
				if covered := img.Pix[4*i] == 255; math.Abs(nearest-thickness/2.0) > 0.05 && covered != (nearest < thickness/2.0) {
					t.Fatalf("%v is %.2f from the nearest, and covered is %v", pixel, nearest, covered)
				}
			}
		})
	}
}

func TestLinesAndPointsAreOnePixelWide(t *testing.T) {
	scene, _ := stage.New(t)
	const halfPixel = 1.0 / stage.Side
	for _, g := range []asset.Geometry{
		{Topology: asset.Lines, Positions: []mgl32.Vec3{{-2, halfPixel, 0}, {2, halfPixel, 0}}, Colors: []asset.Color{stage.Red, stage.Red}},
		{Topology: asset.Points, Positions: []mgl32.Vec3{{0.5 + halfPixel, -0.5 - halfPixel, 0}}, Colors: []asset.Color{stage.Green}},
	} {
		mesh, err := asset.NewMesh(g)
		if err != nil {
			t.Fatal(err)
		}
		scene.Spawn(components.Drawable{Mesh: mesh, Material: stage.Lambert()})
	}
	img := stage.Render(t, scene)
	stage.ExpectExtent(t, img, stage.Red, image.Rect(0, 31, 64, 32))
	stage.ExpectExtent(t, img, stage.Green, image.Rect(48, 48, 49, 49))
}

func TestDebugLinesLastOneUpdateAndKeepTheirPrecision(t *testing.T) {
	const far, pixel = 6e6, 2.0 / stage.Side
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.At(far, 0, 10))
	holder := scene.Spawn(components.At(far+pixel/2, pixel/2, 0).Scaled(2, 1, 1))
	system := scene.AddSystem(func(frontend.Tick) {
		scene.DebugBox(holder, asset.Bounds{Min: mgl64.Vec3{-0.25, -0.25, -1}, Max: mgl64.Vec3{0.25, 0.5, 1}}, stage.Green)
		scene.DebugLine(mgl64.Vec3{far - 0.75, -0.75 + pixel/2, 0}, mgl64.Vec3{far + 0.5, -0.75 + pixel/2, 0}, stage.Red)
	})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	advance := func() *image.NRGBA {
		if err := engine.Step(t.Context(), time.Second); err != nil {
			t.Fatal(err)
		}
		return stage.Image(t, engine)
	}
	img := advance()
	stage.ExpectExtent(t, img, stage.Green, image.Rect(16, 15, 49, 40))
	stage.ExpectExtent(t, img, stage.Red, image.Rect(8, 55, 48, 56))
	stage.ExpectPixel(t, img, 32, 32, stage.Black)

	system.Remove()
	stage.ExpectExtent(t, advance(), stage.Green, image.Rectangle{})
	if count := scene.World().Len(); count != 2 {
		t.Errorf("%d entities are left, want 2", count)
	}
}

func TestLinesAndPointsGlow(t *testing.T) {
	for _, topology := range []asset.Topology{asset.Lines, asset.Points} {
		for _, thickness := range []float32{1, 5} {
			for shading, want := range map[asset.Shading]asset.Color{asset.PBR: asset.RGB(1, 0.25, 0), asset.Unlit: asset.RGB(0, 0.25, 0)} {
				const middle = 1.0 / stage.Side // of the pixel 32, 31
				mesh, err := asset.NewMesh(asset.Geometry{Topology: topology, Positions: []mgl32.Vec3{{middle, middle, 0}, {1, middle, 0}, {-1, middle, 0}, {1, middle, 0}}})
				if err != nil {
					t.Fatal(err)
				}
				scene, _ := stage.New(t)
				scene.Spawn(components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{Shading: shading, Color: asset.RGB(0, 0.25, 0), Emissive: stage.Red, Thickness: thickness})})
				stage.ExpectPixel(t, stage.Render(t, scene), 32, 31, want)
			}
		}
	}
}

func TestAThickLineWithIndicesGrowsInPlace(t *testing.T) {
	const far = 20_000
	line := asset.Geometry{Topology: asset.Lines, Positions: slices.Repeat([]mgl32.Vec3{{-0.5, 0, 0}}, far)}
	for i := range uint32(far - 1) {
		line.Indices = append(line.Indices, i, i+1)
	}
	mesh := testkit.Must(asset.NewMesh(line))
	scene, _ := stage.New(t)
	scene.Spawn(components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Red, Thickness: 4})})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	for i := range uint32(5) {
		testkit.OK(t, mesh.Append(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{{0, 0, 0}}, Indices: []uint32{far + i - 1, far + i}}))
		testkit.OK(t, mesh.Edit(int(far+i), asset.Geometry{Positions: []mgl32.Vec3{{float32(i) / 8, 0, 0}}}))
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(14, 30, 34+4*int(i), 34))
		if uploaded := engine.Stats().UploadedBytes; i > 0 && uploaded > stage.FrameOverhead {
			t.Errorf("step %d uploaded %d bytes", i, uploaded)
		}
	}
}

// zigzag has count lines or points of many colours. After the first few, they lie on the first.
func zigzag(topology asset.Topology, count int, indexed bool) (g asset.Geometry) {
	g.Topology, g.Targets = topology, make([]asset.MorphTarget, 1)
	for i := range count * (3 - int(topology)) {
		n := i
		if i >= 12 {
			n = 10 + i%2
		}
		g.Positions, g.Colors = append(g.Positions, mgl32.Vec3{float32(n) / 20, float32(n%3) / 7, float32(n%2) / 50}), append(g.Colors, asset.RGB(1, float32(n)/12, 0.5))
		if g.Targets[0].Positions = append(g.Targets[0].Positions, mgl32.Vec3{0, float32(n%4) / 20, 0}); indexed {
			g.Indices = append(g.Indices, uint32(i^1))
		}
	}
	return g
}

// A mesh of thousands takes a draw for each object, which the other tests hold to computed pixels.
func TestABatchOfThickLinesOrPointsIsOneDrawOfTheSamePixels(t *testing.T) {
	const objects = 6
	for _, topology := range []asset.Topology{asset.Lines, asset.Points} {
		for _, indexed := range []bool{false, true} {
			draw := func(count int) (*image.NRGBA, int) {
				scene, _ := stage.New(t)
				d := components.Drawable{Mesh: testkit.Must(asset.NewMesh(zigzag(topology, count, indexed))), Material: asset.NewMaterial(asset.MaterialOptions{Thickness: 5})}
				for i := range objects {
					scene.Spawn(d, components.At(float64(i)/7-0.9, float64(i)/5-0.8, 0), components.Tint(stage.Grey(1-float64(i)/7)), components.Morph{Weights: []float32{1}})
				}
				engine := stage.NewEngine(t, scene, diorama.Options{})
				return stage.Image(t, engine), engine.Stats().DrawCalls
			}
			got, draws := draw(14)
			want, each := draw(4100)
			if draws != 1 || each != objects || !slices.Equal(got.Pix, want.Pix) {
				t.Errorf("topology %d, indexed %v: the pictures of %d draws and of %d differ, or those are not 1 and %d", topology, indexed, draws, each, objects)
			}
		}
	}
}

func TestEditedThickLinesAndPointsAreDrawnAsNewOnesAre(t *testing.T) {
	for _, topology := range []asset.Topology{asset.Lines, asset.Points} {
		for _, indexed := range []bool{false, true} {
			g, material := zigzag(topology, 3000, indexed), asset.NewMaterial(asset.MaterialOptions{Thickness: 5})
			g.Targets = nil
			mesh := testkit.Must(asset.NewMesh(g))
			scene, _ := stage.New(t)
			scene.Spawn(components.Drawable{Mesh: mesh, Material: material})
			engine := stage.NewEngine(t, scene, diorama.Options{})
			// The last takes it past the most that have corners.
			for step, count := range []int{2, 2, 2, 1500} {
				more := zigzag(topology, count, indexed)
				for i := range more.Positions {
					more.Positions[i][1] -= float32(step+1) / 5
				}
				before, _ := mesh.Geometry()
				for i := range more.Indices {
					more.Indices[i] += uint32(len(before.Positions))
				}
				more.Targets = nil
				testkit.OK(t, mesh.Append(more))
				testkit.OK(t, mesh.Edit(step+1, asset.Geometry{Positions: []mgl32.Vec3{{-0.5, float32(step) / 4, 0}}}))
				now, _ := mesh.Geometry()
				fresh, _ := stage.New(t)
				fresh.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(now)), Material: material})
				if !slices.Equal(stage.Image(t, engine).Pix, stage.Render(t, fresh).Pix) {
					t.Errorf("topology %d, indexed %v: step %d differs", topology, indexed, step)
				}
				if uploaded := engine.Stats().UploadedBytes; step == 2 && topology == asset.Lines && uploaded > stage.FrameOverhead {
					t.Errorf("indexed %v: an edit uploaded %d bytes", indexed, uploaded)
				}
			}
		}
	}
}
