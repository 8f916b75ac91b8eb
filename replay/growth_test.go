package replay_test

import (
	"image"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/recording"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/go-gl/mathgl/mgl32"
)

func TestTenTimesTheFramesMakeAboutTenTimesTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	points := func(count int) (g asset.Geometry) {
		for g.Topology = asset.Lines; count > 0; count-- {
			g.Positions = append(g.Positions, mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()})
		}
		return g
	}
	for name, start := range map[string]func(*frontend.Scene) (grow func(frame int)){
		"a growing mesh": func(s *frontend.Scene) func(int) {
			mesh := new(asset.Mesh)
			s.Spawn(components.Drawable{Mesh: mesh})
			return func(int) { testkit.OK(t, mesh.Append(points(8))) }
		},
		"an edited mesh": func(s *frontend.Scene) func(int) {
			mesh := testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Lines, Positions: make([]mgl32.Vec3, 50_000)}))
			s.Spawn(components.Drawable{Mesh: mesh})
			return func(frame int) { testkit.OK(t, mesh.Edit(8*frame, points(8))) }
		},
		"a painted texture": func(s *frontend.Scene) func(int) {
			canvas, texture := image.NewNRGBA(image.Rect(0, 0, 320, 320)), new(asset.Texture)
			s.Spawn(components.Drawable{Mesh: asset.Plane(1, 1), Material: asset.NewMaterial(asset.MaterialOptions{ColorMap: asset.Map{Texture: texture}})})
			return func(frame int) {
				if frame%20 == 0 {
					for i := range canvas.Stride {
						canvas.Pix[frame/20*canvas.Stride+i] = uint8(random.Uint32())
					}
					texture.SetImage(canvas)
				}
			}
		},
		"more and more entities": func(s *frontend.Scene) func(int) {
			return func(int) { s.Spawn(components.At(random.Float64(), random.Float64(), random.Float64())) }
		},
	} {
		size := func(frames int) int64 {
			scene := frontend.NewScene()
			grow := start(scene)
			scene.AddSystem(func(t frontend.Tick) { grow(int(t.Frame)) })
			path, _ := record(t, scene, frames, nil)
			return testkit.Must(os.Stat(path)).Size()
		}
		// Snapshots may cost as much as the frames, and a short run has had few.
		if short, long := size(620), size(6200); long > 2*10*short {
			t.Errorf("%s: %d bytes became %d", name, short, long)
		}
	}
}

func TestAFrameLongAfterItsSnapshotIsAsItWas(t *testing.T) {
	c, ballast := churn.New(3, 40), testkit.Must(asset.NewMesh(asset.Geometry{Topology: asset.Lines, Positions: make([]mgl32.Vec3, 100_000)}))
	c.Scene.Spawn(components.Drawable{Mesh: ballast}, components.Hidden{})
	c.Scene.AddSystem(func(tick frontend.Tick) {
		if tick.Frame%60 == 0 {
			c.Edit(3)
			c.Vary(4)
			testkit.OK(t, ballast.Edit(0, asset.Geometry{Positions: []mgl32.Vec3{{float32(tick.Frame)}}}))
		}
		ecs.Set(c.Scene.World(), c.Camera, components.At(0, 0, 22))
	})
	path, want := record(t, c.Scene, 1100, func(frame int) bool { return frame == 310 || frame == 1100 })
	file := testkit.Must(os.Open(path))
	defer file.Close() //nolint:errcheck // it was only read
	if last := testkit.Must(recording.Open(file, testkit.Must(file.Stat()).Size())).SnapshotBefore(1099); last != 300 {
		t.Fatalf("the last snapshot is of entry %d, want 300", last)
	}
	r, _ := open(t, path, churn.Gauges())
	for _, frame := range []int{1100, 310, 1100} {
		if got := testkit.Must(r.Image(t.Context(), frame, 0, 0)); dioramatest.Compare(got, want[frame], 0).Share > 0 || dioramatest.Compare(got, want[1410-frame], 3).Share < 0.05 {
			t.Errorf("frame %d differs from what was drawn, or hardly from the other", frame)
		}
	}
}

func TestABufferOutlastsTheShaderThatWroteIt(t *testing.T) {
	buffer := asset.NewBuffer(make([]byte, 4))
	using := func(source string) *asset.Material {
		return asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("test", source)), Params: asset.Params{"count": buffer}})
	}
	count := using("var<storage, read_write> count: u32;\n@compute @workgroup_size(1) fn compute_main() { count += 1u; }")
	show := framegraph.Fullscreen(using(`var<storage, read> count: u32;
		@fragment fn fragment_main(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(0.0, f32(at.x < f32(count)), 0.0, 1.0); }`))
	scene := slider()
	testkit.OK(t, scene.SetFrameGraph(framegraph.Group(framegraph.Compute(count, 1, 1, 1), show)))
	scene.AddSystem(func(tick frontend.Tick) {
		if tick.Frame == 8 {
			testkit.OK(t, scene.SetFrameGraph(show))
		}
	})
	path, _ := record(t, scene, 305, func(int) bool { return false })
	r, _ := open(t, path)
	if got := testkit.Extent(testkit.Must(r.Image(t.Context(), 305, 0, 0)), testkit.Is(green)); got.Dx() != 7 {
		t.Errorf("the count shows as %v, want 7 pixels wide", got)
	}
}
