package sensor_test

import (
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestAPointIsSeenWhereOpenCVProjectsIt(t *testing.T) {
	scene, k := frontend.NewScene(), calibrated
	pose := mgl64.Translate3D(4, -2, 7).Mul4(mgl64.HomogRotate3D(2, mgl64.Vec3{1, 2, 3}.Normalize()))
	camera := scene.Spawn(components.Camera{}.WithIntrinsics(k), sensor.TransformOf(pose))
	point := pose.Mul4x1(mgl64.Vec4{(70 - k.CX) / k.FX * 5, (11 - k.CY) / k.FY * 5, 5, 1}).Vec3()
	scene.Spawn(components.At(point.Elem()), components.Drawable{Mesh: mesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{}}})})
	p, count := take(t, scene, k.Width, k.Height), 0
	for pixel, got := range p.Points() {
		if count++; pixel != image.Pt(70, 11) || got.Sub(point).Len() > 1e-5 {
			t.Errorf("%v shows %v, want %v at (70, 11)", pixel, got, point)
		}
	}
	if x, y, ok := scene.Project(point); count != 1 || !ok || math.Hypot(x-70.5, y-11.5) > 1e-9 {
		t.Errorf("%d points are seen, and it is projected to %v, %v", count, x, y)
	}
	v := p.Views[0]
	if got := v.Intrinsics; math.Abs(got.FX-k.FX)+math.Abs(got.FY-k.FY)+math.Abs(got.CX-k.CX)+math.Abs(got.CY-k.CY) > 1e-9 || v.Camera != camera ||
		!v.Pose.ApproxEqualThreshold(pose, 1e-9) || !sensor.PoseOf(scene, camera).ApproxEqualThreshold(pose, 1e-9) {
		t.Errorf("the view is %+v", v)
	}
}

func TestSavingACalibratedCameraWarnsOfWhatIsLost(t *testing.T) {
	for k, count := range map[components.Intrinsics]int{calibrated: 1, components.Camera{}.Intrinsics(640, 480): 0} {
		m := &model.Model{Roots: []*model.Node{{Camera: new(components.Camera{}.WithIntrinsics(k))}}}
		if warnings := testkit.Must(gltf.Save(t.Context(), filepath.Join(t.TempDir(), "camera.glb"), m)); len(warnings) != count {
			t.Errorf("%+v gave the warnings %q", k, warnings)
		}
	}
}

// A lens that is far off centre shows the corner of a wider one's picture: with its shadows, its lamps, and all that was culled.
func TestAShiftedLensShowsPartOfAWiderPicture(t *testing.T) {
	for _, wide := range []components.Camera{{FOV: 1.4}, {Orthographic: true, Height: 30}} {
		scene, random := frontend.NewScene(), rand.New(rand.NewPCG(5, 6))
		stage.SetGraph(t, scene, framegraph.DefaultWith(framegraph.DefaultOptions{Edges: framegraph.Jagged}))
		block := components.Drawable{Mesh: asset.Box(1, 2, 1), Material: stage.Lambert()}
		scene.Spawn(block, components.At(0, -2, 0).Scaled(200, 1, 200))
		for i := range 300 {
			if x, z := 60*random.Float64()-30, 40*random.Float64()-30; i%10 == 0 {
				scene.Spawn(components.PointLight{Color: stage.Red, Candela: 5, Range: 4}, components.At(x, 1, z))
			} else {
				scene.Spawn(block, components.At(x, 0, z))
			}
		}
		scene.Spawn(components.DirectionalLight{Shadows: true})
		camera := scene.Spawn(wide, components.LookAt(mgl64.Vec3{0, 14, 8}, mgl64.Vec3{}))
		engine, part := stage.NewEngine(t, scene, diorama.Options{Width: 256, Height: 192}), image.Rect(208, 0, 256, 40)
		whole, k := stage.Image(t, engine), wide.Intrinsics(256, 192)
		k.Width, k.Height, k.CX, k.CY = part.Dx(), part.Dy(), k.CX-float64(part.Min.X), k.CY-float64(part.Min.Y)
		ecs.Set(scene.World(), camera, wide.WithIntrinsics(k))
		testkit.OK(t, engine.Resize(k.Width, k.Height))
		if d := dioramatest.Compare(stage.Image(t, engine), whole.SubImage(part), 12); d.Share > 0.005 {
			t.Errorf("through %+v, %.1f%% of the pixels differ", wide, 100*d.Share)
		}
	}
}
