package cluster_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/overlay"
	"github.com/diorama3d/diorama/replay"
	"github.com/go-gl/mathgl/mgl64"
)

func TestEveryKindOfChangeReachesNodesThatJoinEarlyAndLate(t *testing.T) {
	w := testkit.Must(wall.Grid(3, 1, 240, 150))
	w.Screens[2].Node = "r1c2"
	mine, twin := churn.New(1, 60), churn.New(1, 60)
	r, single := start(t, mine.Scene, w, master.Options{}), alone(t, twin.Scene, w.Size())
	r.spawn("r1c1")
	r.await(master.InStep, nil, "r1c1")
	for frame := 1; frame <= 12; frame++ {
		for _, c := range []*churn.Churn{mine, twin} {
			c.Edit(6)
			c.Vary(16)
			ecs.Set(c.Scene.World(), c.Camera, components.At(0, 0, 22))
		}
		r.step()
		testkit.OK(t, single.Step(t.Context(), step))
		if frame == 8 {
			r.spawn("r1c2")
		}
		if frame >= 8 && frame%2 == 0 {
			want := pictureOf(t, single)
			expectAlike(t, "the wall", pictureOf(t, r.Engine()), want)
			if s := single.Stats(); s.Drawn+s.KeptCasters < 20 {
				t.Errorf("frame %d draws only %d entities", frame, single.Stats().Drawn)
			}
		}
	}
}

// outdoors has shadows, glass and particles that cross the middle of the picture.
func outdoors(fov float64, shadows bool) *frontend.Scene {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{FOV: fov}, components.LookAt(mgl64.Vec3{1, 4, 7}, mgl64.Vec3{0, 1, 0}))
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -1, -0.3}, Lux: 3, Shadows: shadows}, components.AmbientLight{})
	scene.Spawn(components.Drawable{Mesh: asset.Plane(30, 30)})
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 6, 1)}, components.At(-3, 3, 1))
	for i := range 3 {
		glass := asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Blend, Color: asset.RGB(float32(i)/2, 0.2, 1-float32(i)/2).WithAlpha(0.5)})
		scene.Spawn(components.Drawable{Mesh: asset.Sphere(1, 16), Material: glass}, components.At(float64(i)-1, 1, float64(i%2)))
	}
	spark := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Billboard: asset.FaceCamera})
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 0.1), Material: spark}, components.At(0, 2, 0), components.Emitter{Start: -5, Rate: 30, Life: 2, Radius: 2, Size: 0.15, EndSize: 0.15})
	return scene
}

func TestAViewerSeesThroughTheScreensWhatALensWould(t *testing.T) {
	const distance = 0.2
	viewed := func(columns, rows int, shadows bool) *image.NRGBA {
		w := testkit.Must(wall.Grid(columns, rows, 240, 160))
		w.Viewer = &wall.Viewer{Position: mgl64.Vec3{0.12, -0.08, distance}}
		for i := range w.Screens {
			w.Screens[i].Node = "one"
		}
		r := start(t, outdoors(0.1, shadows), w, master.Options{})
		r.hostAll(node.Options{})
		return pictureOf(t, r.Engine())
	}
	plain, shadowed := viewed(2, 2, false), viewed(2, 2, true)
	expectAlike(t, "a lens", plain, pictureOf(t, alone(t, outdoors(2*math.Atan(0.08/distance), false), image.Pt(240, 160))))
	expectAlike(t, "one large screen", shadowed, viewed(1, 1, true))
	if dioramatest.Compare(plain, shadowed, 20).Share < 0.01 {
		t.Error("there are no shadows")
	}
}

const cave = `version = 1
viewer = {position = [0, 1, 0], head = "head", eye_separation = 0.4}
cave = {size = [3, 2, 3], sides = ["left", "front", "floor"], pixels = [150, 100]}
screen = [{name = "left", node = "one", monitor = 1}, {name = "front", node = "one", eye = "right"}, {name = "floor", node = "one", monitor = 2}]`

func TestEachScreenOfACaveIsAWindowFromTheHead(t *testing.T) {
	w, scene := testkit.Must(wall.Parse("cave", []byte(cave))), frontend.NewScene()
	// The camera is far from the origin and turned, and the room goes with it.
	camera := scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{500, 20, 30}, mgl64.Vec3{400, 0, 0}))
	head := scene.Spawn(components.Name("head"), components.At(0, 0, 0))
	marker := scene.SpawnChild(camera, components.Drawable{Mesh: asset.Sphere(0.1, 16), Material: flat(asset.RGB(1, 0, 0))})
	r := start(t, scene, w, master.Options{})
	r.hostAll(node.Options{})
	parts := w.Layout(w.Size())
	r.step()
	for _, at := range []mgl64.Vec3{{0, 1, 0}, {0.7, 1.5, -0.6}} {
		ecs.Set(scene.World(), head, components.At(at.Elem()))
		for i, s := range w.Screens {
			// The marker is beyond the point of the screen at a third across and a quarter down.
			eye, point := at, s.UpperLeft.Add(s.LowerRight.Sub(s.LowerLeft).Mul(1.0/3)).Add(s.LowerLeft.Sub(s.UpperLeft).Mul(0.25))
			if s.Eye == wall.Right {
				eye[0] += 0.2
			}
			ecs.Set(scene.World(), marker, components.At(eye.Add(point.Sub(eye).Mul(1.6)).Sub(w.Viewer.Position).Elem()))
			seen := testkit.Extent(pictureOf(t, r.Engine()), testkit.Is(color.NRGBA{R: 255, A: 255}))
			want := parts[i].Min.Add(image.Pt(parts[i].Dx()/3, parts[i].Dy()/4))
			if off := seen.Min.Add(seen.Max).Div(2).Sub(want); !off.In(image.Rect(-1, -1, 2, 2)) {
				t.Errorf("from %v, the %s shows the marker at %v, want it around %v", at, s.Name, seen, want)
			}
			if pixel, _, ok := scene.Views()[1].Project(scene.WorldPosition(marker)); s.Eye == wall.Mono && (!ok || pixel.Sub(mgl64.Vec2{float64(want.X), float64(want.Y)}).Len() > 1) {
				t.Errorf("from %v, the marker on the %s is projected to %v, want %v", at, s.Name, pixel, want)
			}
			if hit, ok := scene.Pick(float64(want.X), float64(want.Y)); s.Eye == wall.Mono && (!ok || hit.Entity != marker) {
				t.Errorf("from %v, picking on the %s misses the marker", at, s.Name)
			}
		}
	}
}

func TestCapturesAreStitchedAndShaderErrorsComeBack(t *testing.T) {
	graph := framegraph.HDR(framegraph.HDROptions{Bloom: 0.2}, framegraph.Default())
	graph = framegraph.Group(graph, framegraph.Viewport(framegraph.Rect{X: 0.25, Y: 0.2, Width: 0.5, Height: 0.6}, framegraph.Capture("middle")))
	var captures [2]*image.NRGBA
	mine, twin, w := outdoors(1, false), outdoors(1, false), testkit.Must(wall.Grid(2, 1, 120, 80))
	for i, scene := range []*frontend.Scene{mine, twin} {
		testkit.OK(t, scene.SetFrameGraph(graph))
		scene.Capture("middle", func(picture *image.NRGBA, err error) { captures[i] = testkit.Must(picture, err) })
	}
	r := start(t, mine, w, master.Options{})
	r.hostAll(node.Options{})
	expectAlike(t, "the picture", pictureOf(t, r.Engine()), pictureOf(t, alone(t, twin, w.Size())))
	expectAlike(t, "the capture", captures[0], captures[1])

	broken := asset.NewShader("broken.wgsl", "fn surface(in: Fragment) -> Surface { return nonsense; }")
	mine.Spawn(components.Drawable{Mesh: asset.Box(2, 2, 2), Material: asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(broken)})})
	if _, err := r.Engine().Image(t.Context()); err == nil || strings.Count(err.Error(), "broken.wgsl:1") != 1 {
		t.Errorf("got %v, want the shader's error once", err)
	}
}

func TestTheOverlayCrossesScreensAndIsRecorded(t *testing.T) {
	annotated := func() *frontend.Scene {
		scene := outdoors(1, false)
		o, on := overlay.Of(scene), true
		scene.Spawn(overlay.Label{Text: "across the bezel"}, components.At(0, 1, 0))
		scene.AddSystem(func(tick frontend.Tick) {
			o.Text(overlay.Place{X: 0.5, Y: 1}, fmt.Sprint("Frame ", tick.Frame), overlay.Style{Size: 30})
			o.Panel(overlay.PanelOptions{Title: "Wall", Place: overlay.Place{X: 0.4}, Width: 150}, func(p *overlay.Panel) { p.Checkbox("On", &on) })
			c := o.Picture()
			c.Image(overlay.Box{Y: 60, Width: c.Bounds().Width, Height: 9}, &image.Gray{Pix: []byte{0, 255}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}, overlay.ImageStyle{})
			c.Rect(c.Bounds(), overlay.ShapeStyle{Radius: 20})
			c.Line(overlay.ShapeStyle{}, mgl64.Vec2{}, mgl64.Vec2{c.Bounds().Width, c.Bounds().Height})
		})
		return scene
	}
	w, path := testkit.Must(wall.Grid(2, 2, 300, 200)), filepath.Join(t.TempDir(), "wall.rec")
	r, single := start(t, annotated(), w, master.Options{Engine: diorama.Options{Record: path}}), alone(t, annotated(), w.Size())
	r.hostAll(node.Options{})
	for range 3 {
		r.step()
		testkit.OK(t, single.Step(t.Context(), step))
	}
	got, want := pictureOf(t, r.Engine()), pictureOf(t, single)
	testkit.OK(t, r.Close())
	recording := testkit.Must(replay.Open(path, nil))
	expectAlike(t, "the wall", got, want)
	expectAlike(t, "the replay", testkit.Must(recording.Image(t.Context(), 3, 0, 0)), want)
	testkit.OK(t, recording.Close())
}
