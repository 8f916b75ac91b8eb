package points_test

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// plain is points at random on the ground, 100 m a side, red on the near half and green on the far.
func plain(points int) *asset.Mesh {
	random, g := rand.New(rand.NewPCG(9, 9)), asset.Geometry{Topology: asset.Points, Positions: make([]mgl32.Vec3, points), Colors: make([]asset.Color, points)}
	for i := range points {
		if g.Positions[i], g.Colors[i] = (mgl32.Vec3{100*random.Float32() - 50, 0, -100 * random.Float32()}), stage.Red; g.Positions[i].Z() < -50 {
			g.Colors[i] = stage.Green
		}
	}
	return testkit.Must(asset.AdoptMesh(g))
}

func TestCloudsShareABudgetEvenlyOverThePictureAndItsCrops(t *testing.T) {
	const budget = 8000
	scene, mesh := frontend.NewScene(), plain(400_000)
	scene.Spawn(components.Camera{FOV: 1.2}, components.LookAt(mgl64.Vec3{0, 40, 10}, mgl64.Vec3{0, 0, -35}))
	for _, x := range []float64{-50, 50} {
		scene.Spawn(components.Drawable{Mesh: mesh, Material: stage.Unlit(asset.White())}, components.At(x, 0, 0))
	}
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.PointBudget(budget, fg.Forward())))
	engine := stage.NewEngine(t, scene, diorama.Options{Width: 512, Height: 512})
	img := stage.Image(t, engine)
	if points := engine.Stats().Points; points > budget || points < budget*0.95 {
		t.Errorf("%d points are drawn", points)
	}
	// Unthinned, the far strip would be twelve times as dense as the near one.
	density := func(top int) (lit float64) {
		for i := img.PixOffset(0, top); i < img.PixOffset(0, top+40); i += 4 {
			lit += float64(img.Pix[i]|img.Pix[i+1]) / 255
		}
		return lit
	}
	if near, far := density(440), density(130); near < 150 || far < near || far > 4*near {
		t.Errorf("a near strip has %v points, and a far one %v", near, far)
	}

	part := image.Rect(0, 100, 128, 356)
	crop, err := engine.Crop(t.Context(), part)
	testkit.OK(t, err)
	same := 0
	for y := range part.Dy() {
		if bytes.Equal(crop.Pix[y*crop.Stride:][:crop.Stride], img.Pix[img.PixOffset(0, 100+y):][:crop.Stride]) {
			same++
		}
	}
	// Rounding may move a point to the next pixel.
	if same < part.Dy()*95/100 {
		t.Errorf("only %d rows of a crop match", same)
	}

	stage.SetGraph(t, scene, fg.FrustumCulling(false, fg.Forward()))
	if stage.Image(t, engine); engine.Stats().Points != 800_000 {
		t.Errorf("within the budget, %d points are drawn", engine.Stats().Points)
	}
}

// A lazy mesh goes to the GPU whole, and any other as it is seen.
func TestACloudIsDrawnTheSameWhateverOfItWasUploadedBefore(t *testing.T) {
	mesh, random := plain(300_000), rand.New(rand.NewPCG(1, 7))
	var (
		scenes  [2]*frontend.Scene
		cameras [2][2]ecs.Entity
		engines [2]*diorama.Engine
	)
	for i, mesh := range []*asset.Mesh{mesh, asset.LazyMesh("whole", mesh.Load)} {
		scenes[i] = frontend.NewScene()
		for n := range cameras[i] {
			cameras[i][n] = scenes[i].Spawn(components.Camera{FOV: 0.5}, components.Transform{})
		}
		scenes[i].Spawn(components.Drawable{Mesh: mesh, Material: stage.Unlit(asset.White())})
		engines[i] = stage.NewEngine(t, scenes[i], diorama.Options{})
	}
	anywhere := func(height float64) mgl64.Vec3 {
		return mgl64.Vec3{100*random.Float64() - 50, height, -100 * random.Float64()}
	}
	for frame := range 50 {
		budget := []int{500, 3000, 3000, 3000, 200_000}[frame/10]
		poses := [2]components.Transform{components.LookAt(anywhere(30), anywhere(0)), components.LookAt(anywhere(10), anywhere(0))}
		var pictures [2][]byte
		for i, scene := range scenes {
			var views []fg.Node
			for n, camera := range cameras[i] {
				ecs.Set(scene.World(), camera, poses[n])
				views = append(views, fg.Viewport(fg.Rect{X: float64(n) / 2, Width: 0.5, Height: 1}, fg.Camera(camera, fg.Forward())))
			}
			stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.PointBudget(budget, views...)))
			pictures[i] = stage.Image(t, engines[i]).Pix
		}
		if engines[0].Stats().Points == 0 || !bytes.Equal(pictures[0], pictures[1]) {
			t.Fatalf("frame %d, of %d points, differs", frame, engines[0].Stats().Points)
		}
	}
}

// BenchmarkFiftyMillionPoints draws them, and then flies over them and turns about with no GPU. It needs 3 GiB.
func BenchmarkFiftyMillionPoints(b *testing.B) {
	mesh := plain(50_000_000)
	run := func(name string, options diorama.Options, move func(*components.Transform)) {
		b.Run(name, func(b *testing.B) {
			scene := frontend.NewScene()
			camera := scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 10, -5}, mgl64.Vec3{0, 0, -40}))
			scene.Spawn(components.Drawable{Mesh: mesh})
			start := time.Now()
			engine := testkit.Must(diorama.NewEngine(scene, &options))
			defer func() { _ = engine.Close() }()
			frame := func() {
				testkit.OK(b, engine.Step(b.Context(), time.Second/60))
				testkit.OK(b, engine.Flush(b.Context()))
			}
			frame()
			first := time.Since(start)
			var longest time.Duration
			for b.Loop() {
				start = time.Now()
				move(ecs.Mut[components.Transform](scene.World(), camera))
				frame()
				longest = max(longest, time.Since(start))
			}
			b.ReportMetric(first.Seconds(), "s/first")
			b.ReportMetric(longest.Seconds()*1e3, "ms/longest")
		})
	}
	run("drawn", diorama.Options{Device: stage.Device(b)}, func(*components.Transform) {})
	run("flying", diorama.Options{NoGPU: true}, func(t *components.Transform) { t.Position[2] = math.Mod(t.Position[2]-0.2, 60) })
	run("turning", diorama.Options{NoGPU: true}, func(t *components.Transform) {
		t.Position[2] = -50
		t.Rotation = mgl64.QuatRotate(math.Pi, mgl64.Vec3{0, 1, 0}).Mul(t.Rotation)
	})
}

func TestThinningIsTheSameInACropAndWhateverCameBefore(t *testing.T) {
	scene, mesh := frontend.NewScene(), plain(200_000)
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 30, -30}, mgl64.Vec3{0, 0, -50}))
	material := asset.NewMaterial(asset.MaterialOptions{Thickness: 3})
	// The second instance has no size, and so is no rival for the budget.
	scene.Spawn(components.Drawable{Mesh: mesh, Material: material}, components.Instances{Positions: []mgl64.Vec3{{}, {0, 0, -50}}, Scales: []mgl64.Vec3{{1, 1, 1}, {}}})
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.PointBudget(500, fg.Forward())))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	fresh := stage.Image(t, engine)
	passing := scene.Spawn(components.Drawable{Mesh: plain(1), Material: asset.NewMaterial(asset.MaterialOptions{Thickness: 400})})
	stage.Image(t, engine)
	scene.Destroy(passing)
	if !bytes.Equal(stage.Image(t, engine).Pix, fresh.Pix) {
		t.Error("a thick point that has gone changed the cloud")
	}

	material.SetOptions(asset.MaterialOptions{Thickness: 24})
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.PointBudget(30, fg.Forward())))
	part, whole := image.Rect(0, 0, 32, 64), stage.Image(t, engine)
	crop, err := engine.Crop(t.Context(), part)
	if d := dioramatest.Compare(stage.Keep(t, crop, err), whole.SubImage(part), 0); d.Share > 0.002 {
		t.Errorf("%.1f%% of a crop differs", 100*d.Share)
	}
}
