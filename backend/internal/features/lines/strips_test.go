package lines_test

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
)

func strip(points ...mgl32.Vec3) asset.Geometry {
	g := asset.Geometry{Topology: asset.Lines, Positions: points}
	for i := range uint32(len(points) - 1) {
		g.Indices = append(g.Indices, i, i+1)
	}
	return g
}

func TestABlendedStripCoversEachOfItsPixelsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	// The longest has too many lines for corners, and each is far shorter than it is wide.
	for _, count := range []int{3, 4, 5, 9, 60, 5000} {
		var points []mgl32.Vec3
		start := random.Float64()
		for i := range count {
			sin, cos := math.Sincos(start + 2*math.Pi*float64(i)/float64(count))
			if points = append(points, mgl32.Vec3{0.8 * float32(cos), 0.7 * float32(sin), float32(sin * cos)}); i%3 == 1 {
				points = append(points, points[len(points)-1])
			}
		}
		if count != 4 {
			points = append(points, points[0])
		}
		draw := func(o asset.MaterialOptions) *image.NRGBA {
			scene, _ := stage.New(t)
			o.Thickness = 9
			scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(strip(points...))), o))
			return stage.Render(t, scene)
		}
		got, want := draw(asset.MaterialOptions{Color: stage.Red.WithAlpha(0.25), AlphaMode: asset.Blend, Strips: &asset.Strips{}}), draw(asset.MaterialOptions{Color: asset.RGB(0.25, 0, 0)})
		wrong := 0
		for i := 0; i < len(got.Pix); i += 4 {
			if max(got.Pix[i], want.Pix[i])-min(got.Pix[i], want.Pix[i]) > 1 {
				wrong++
			}
		}
		if wrong > 0 {
			t.Errorf("%d points: %d pixels are covered twice, or not at all", count, wrong)
		}
	}
}

func TestDashesAreMeasuredAlongTheStripInPerspective(t *testing.T) {
	// The strip lies on the floor under the camera, and starts behind it.
	const dash, gap, start, height = 0.3, 0.2, 1.05, 0.5
	g := strip(mgl32.Vec3{0, -height, start}, mgl32.Vec3{0, -height, -1.3}, mgl32.Vec3{0, -height, -1.31}, mgl32.Vec3{0, -height, -2.2}, mgl32.Vec3{0, -height, -500})
	for _, mesh := range []*asset.Mesh{testkit.Must(asset.NewMesh(g)), asset.LazyMesh("strip", func(context.Context) (asset.Geometry, error) { return g, nil })} {
		for _, thickness := range []float32{0, 7} {
			const side = 201
			scene := frontend.NewScene()
			stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Forward()))
			scene.Spawn(components.Camera{FOV: 2 * math.Atan(0.5)})
			scene.Spawn(stage.Made(mesh, asset.MaterialOptions{Color: stage.Red, Thickness: thickness, Strips: &asset.Strips{Dash: dash, Gap: gap}}))
			img := stage.RenderSized(t, scene, side, side)
			for y := side/2 + 1; y < side; y++ {
				ahead := height * side / float64(y-side/2)
				phase, pixels := math.Mod(ahead+start, dash+gap), (dash+gap)*height*side/(ahead*ahead)
				if got, want := img.NRGBAAt(side/2, y).R > 0, phase < dash || pixels < 3; got != want {
					t.Errorf("thickness %v: row %d is %.3f into a dash, and drawn is %v", thickness, y, phase, got)
				}
			}
		}
	}
}

func TestAStripThatEndsWithAGapHasNoCapThere(t *testing.T) {
	scene, _ := stage.New(t)
	line := testkit.Must(asset.NewMesh(strip(mgl32.Vec3{-1, 0, 0}, mgl32.Vec3{0.5, 0, 0})))
	scene.Spawn(stage.Made(line, asset.MaterialOptions{Color: stage.Red, Thickness: 6, Strips: &asset.Strips{Dash: 0.5, Gap: 0.25}}))
	stage.ExpectExtent(t, stage.Image(t, stage.NewEngine(t, scene, diorama.Options{})), stage.Red, image.Rect(0, 29, 40, 35))
}

func TestStripsFollowEditsAndLeavePointsAlone(t *testing.T) {
	scene, _ := stage.New(t)
	mesh, dashed := testkit.Must(asset.NewMesh(strip(mgl32.Vec3{-1, 0, 0}, mgl32.Vec3{-0.75, 0, 0}))), asset.NewMaterial(asset.MaterialOptions{Color: stage.Red, Thickness: 2, Strips: &asset.Strips{Dash: 0.5}})
	scene.Spawn(components.Drawable{Mesh: mesh, Material: dashed})
	scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{0.501, 0.501, 0}}})), asset.MaterialOptions{Color: stage.Green, Strips: &asset.Strips{}}))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Green, image.Rect(48, 15, 49, 16))
	for i, end := range []int{16, 48, 48} {
		testkit.OK(t, mesh.Append(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{{[]float32{-0.25, 0.6, 0.9}[i], 0, 0}}, Indices: []uint32{uint32(i + 1), uint32(i + 2)}}))
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(0, 31, end, 33))
	}
}

var glassyDashes = asset.MaterialOptions{
	Color: asset.White().WithAlpha(0.5), AlphaMode: asset.Blend, Thickness: 5, Strips: &asset.Strips{Dash: 0.5, Gap: 0.3}, ColorScale: &asset.ColorScale{},
}

func TestEditedStripsLookLikeNewOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	// So few places make loops and lines of no length.
	places := []mgl32.Vec3{{-0.8, -0.7, 0}, {0.7, -0.8, 0}, {0.8, 0.75, 0}, {-0.6, 0.8, 0}}
	for _, indexed := range []bool{false, true} {
		scene, _ := stage.New(t)
		fresh, _ := stage.New(t)
		mesh, whole := &asset.Mesh{}, &asset.Mesh{}
		scene.Spawn(stage.Made(mesh, glassyDashes))
		fresh.Spawn(stage.Made(whole, glassyDashes))
		engine, other, at := stage.NewEngine(t, scene, diorama.Options{}), stage.NewEngine(t, fresh, diorama.Options{}), places[0]
		for step := range 150 {
			for range 1 + random.IntN(2) {
				switch vertices, indices := mesh.Len(); {
				case vertices > 24:
					testkit.OK(t, mesh.Truncate(2, min(indices, 2)))
				case vertices > 0 && random.IntN(5) == 0:
					testkit.OK(t, mesh.Edit(random.IntN(vertices), asset.Geometry{Scalars: []float32{random.Float32()}}))
				case vertices > 0 && random.IntN(12) == 0:
					testkit.OK(t, mesh.Edit(random.IntN(vertices), asset.Geometry{Positions: []mgl32.Vec3{at}}))
				default:
					line := asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{at, places[random.IntN(4)]}, Scalars: []float32{random.Float32(), 1}}
					if at = line.Positions[1]; indexed {
						line.Indices = []uint32{uint32(vertices), uint32(vertices + 1)}
					}
					testkit.OK(t, mesh.Append(line))
				}
			}
			g, _ := mesh.Geometry()
			testkit.OK(t, whole.SetGeometry(g))
			if stage.ExpectSame(t, fmt.Sprint("step ", step), stage.Image(t, engine), stage.Image(t, other), 0); t.Failed() {
				return
			}
		}
	}
}

func TestAGrowingStripUploadsOnlyItsNewEnd(t *testing.T) {
	const count, steps = 5000, 20
	point := func(i int) mgl32.Vec3 { return mgl32.Vec3{float32(i) / count, float32(i%2) / 100, 0} }
	var points []mgl32.Vec3
	for i := range count {
		points = append(points, point(i))
	}
	scene, _ := stage.New(t)
	mesh := testkit.Must(asset.NewMesh(strip(points...)))
	scene.Spawn(stage.Made(mesh, glassyDashes))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	for i := count; i < count+steps; i++ {
		testkit.OK(t, mesh.Append(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{point(i)}, Indices: []uint32{uint32(i - 1), uint32(i)}}))
		if stage.Image(t, engine); i > count && engine.Stats().UploadedBytes > stage.FrameOverhead {
			t.Fatalf("point %d uploaded %d bytes", i, engine.Stats().UploadedBytes)
		}
	}
}
