package edges_test

import (
	"image"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl64"
)

func TestPlanesCutEdgesAndCapsHaveOutlines(t *testing.T) {
	turned := stage.Turned(components.At(0, 0, 0), 0.5, 0.6, 0)
	for _, wireframe := range []bool{false, true} {
		scene, _ := stage.New(t)
		e := scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: stage.Unlit(stage.Blue)}, turned, components.Edges{Color: stage.Red, Thickness: 2, Crease: 0.5, Wireframe: wireframe})
		engine := stage.NewEngine(t, scene, diorama.Options{})
		for _, front := range []float64{0.2, -0.1} {
			ecs.Set(scene.World(), e, components.ClipPlane(mgl64.Vec3{0, 0, front}, mgl64.Vec3{0, 0, 1}))
			corner := func(i int) mgl64.Vec2 {
				return mgl64.TransformCoordinate(mgl64.Vec3{float64(i&1) - 0.5, float64(i>>1&1) - 0.5, []float64{-0.5, front}[i>>2]}, turned.Matrix()).Vec2()
			}
			var strokes [][2]mgl64.Vec2
			for i := range 24 {
				// Corner 1 is the farthest.
				if from, to := i/3, i/3|1<<(i%3); from != to && (wireframe || from != 1 && to != 1) {
					strokes = append(strokes, [2]mgl64.Vec2{corner(from), corner(to)})
				}
			}
			expectStrokes(t, stage.Image(t, engine), strokes, 2)
		}
	}
}

func TestSensorsSeeSurfacesAndNoEdgesOrGrid(t *testing.T) {
	for _, wireframe := range []bool{false, true} {
		scene, _ := stage.New(t)
		scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.Edges{Thickness: 6, Wireframe: wireframe})
		scene.Spawn(components.Grid{Thickness: 5}, stage.Turned(components.At(0, 0, 3), 1.5, 0, 0))
		pictures := testkit.Must(sensor.Render(t.Context(), scene, &diorama.Options{Width: stage.Side, Height: stage.Side, Device: stage.Device(t)}))
		for i, id := range pictures.IDs {
			if on := image.Pt(i%stage.Side, i/stage.Side).In(image.Rect(16, 16, 48, 48)); on != (id != 0) || on && mgl64.Abs(float64(pictures.Depth[i])-9.5) > 1e-3 {
				t.Fatalf("wireframe %v: pixel %d has the id %d, at %v", wireframe, i, id, pictures.Depth[i])
			}
		}
	}
}

func TestEdgesFollowEditedScalarsWithoutBeingMadeAgain(t *testing.T) {
	// The larger has too many edges for corners.
	for _, segments := range []int{8, 64} {
		for _, edges := range []components.Edges{{Color: stage.Red}, {Wireframe: true}, {Wireframe: true, Thickness: 3}} {
			scene, _ := stage.New(t)
			g, _ := asset.Sphere(0.9, segments).Geometry()
			g.Scalars = make([]float32, len(g.Positions))
			mesh := testkit.Must(asset.NewMesh(g))
			scene.Spawn(stage.Made(mesh, asset.MaterialOptions{Shading: asset.Unlit, ColorScale: &asset.ColorScale{}}), edges)
			engine := stage.NewEngine(t, scene, diorama.Options{})
			for _, value := range []float32{0, 0.3, 0.6, 1} {
				testkit.OK(t, mesh.Edit(0, asset.Geometry{Scalars: slices.Repeat([]float32{value}, len(g.Positions))}))
				if stage.Extent(stage.Image(t, engine), asset.ColorScale{}.At(float64(value))).Dx() < stage.Side/2 {
					t.Errorf("%d segments, %+v: %v does not show", segments, edges, value)
				}
			}
			most := 2*stage.FrameOverhead + 4*len(g.Positions)
			if edges.Wireframe {
				most += 8 * len(g.Edges(0))
			}
			if got := engine.Stats().UploadedBytes; got > most && segments > 8 {
				t.Errorf("%+v: new scalars uploaded %d bytes, want at most %d", edges, got, most)
			}
		}
	}
}

func TestWhatAScaleHidesHasNoEdges(t *testing.T) {
	for _, thickness := range []float32{1, 2} {
		scene, _ := stage.New(t)
		g, scale := stage.Pane(1.01), asset.ColorScale{Max: 1, Below: asset.White().WithAlpha(0)}
		g.Scalars = make([]float32, 4)
		mesh := testkit.Must(asset.NewMesh(g))
		scene.Spawn(stage.Made(mesh, asset.MaterialOptions{AlphaMode: asset.Mask, ColorScale: &scale}), components.Edges{Color: stage.Red, Thickness: thickness})
		engine := stage.NewEngine(t, scene, diorama.Options{})
		// The values pass zero a half, a quarter and three quarters of the way across.
		for _, c := range []struct {
			left, right float32
			first       int
		}{{-1, 1, 32}, {-1, 3, 24}, {-3, 1, 40}} {
			testkit.OK(t, mesh.Edit(0, asset.Geometry{Scalars: []float32{c.left, c.right, c.right, c.left}}))
			if got := stage.Extent(stage.Image(t, engine), stage.Red); got.Min.X < c.first-1 || got.Min.X > c.first+1 || got.Max.X < 48 {
				t.Errorf("thickness %v, %+v: the edges cover %v", thickness, c, got)
			}
		}
	}
}
