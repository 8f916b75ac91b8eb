package points_test

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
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

// BenchmarkFiftyMillionPoints needs 8 GiB.
func BenchmarkFiftyMillionPoints(b *testing.B) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 10, 5}, mgl64.Vec3{0, 0, -30}))
	scene.Spawn(components.Drawable{Mesh: plain(50_000_000)})
	start := time.Now()
	engine := testkit.Must(diorama.NewEngine(scene, &diorama.Options{Device: stage.Device(b), Width: 1280, Height: 720}))
	defer func() { _ = engine.Close() }()
	testkit.Must(engine.Image(b.Context()))
	first := time.Since(start)
	for b.Loop() {
		testkit.Must(engine.Image(b.Context()))
	}
	b.ReportMetric(first.Seconds(), "s/first")
	b.ReportMetric(float64(engine.Stats().Points), "points")
	b.ReportMetric(engine.Stats().Times.Commands.Seconds()*1e3, "ms/thinning")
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
