package ambientocclusion_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

const side = 256

// solid returns how far a ray goes before it hits, or infinity.
type solid func(from, along mgl64.Vec3) float64

func ball(center mgl64.Vec3, radius float64) solid {
	return func(from, along mgl64.Vec3) float64 {
		to := center.Sub(from)
		if inside := radius*radius - to.LenSqr() + to.Dot(along)*to.Dot(along); inside > 0 && to.Dot(along) > 0 {
			return to.Dot(along) - math.Sqrt(inside)
		}
		return math.Inf(1)
	}
}

func box(center, size mgl64.Vec3) solid {
	return func(from, along mgl64.Vec3) float64 {
		enter, leave := 0.0, math.Inf(1)
		for i := range 3 {
			a, b := (center[i]-size[i]/2-from[i])/along[i], (center[i]+size[i]/2-from[i])/along[i]
			enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
		}
		if enter < leave {
			return enter
		}
		return math.Inf(1)
	}
}

// openness casts rays from a point of the floor, as many in each direction as that brings light.
func openness(at mgl64.Vec3, s solid, radius float64) (open float64) {
	const rays = 400
	for i := range rays {
		out := math.Sqrt((float64(i) + 0.5) / rays)
		sin, cos := math.Sincos(2.39996 * float64(i))
		if s(at, mgl64.Vec3{out * cos, math.Sqrt(1 - out*out), out * sin}) > radius {
			open += 1.0 / rays
		}
	}
	return open
}

func graph(o fg.AmbientOcclusionOptions) fg.Node {
	return fg.Clear(stage.Black, fg.AmbientOcclusion(o, fg.Forward()))
}

// floorUnder returns a floor in even light, with a shape on it. All of it is scaled.
func floorUnder(lens components.Camera, mesh *asset.Mesh, at mgl64.Vec3, scale float64) stage.Floor {
	f := stage.NewFloor(lens, components.LookAt(mgl64.Vec3{1, 4, 5}.Mul(scale), mgl64.Vec3{}))
	f.Spawn(components.Drawable{Mesh: mesh, Material: stage.Lambert()}, components.At(at.Mul(scale).Elem()).Scaled(scale, scale, scale))
	f.Spawn(components.AmbientLight{Sky: asset.White()})
	return f
}

func TestOcclusionIsWhatRaysFind(t *testing.T) {
	const radius = 0.8
	for name, c := range map[string]struct {
		mesh  *asset.Mesh
		at    mgl64.Vec3
		solid solid
		// mean and worst are the errors allowed where rays find some occlusion, and anywhere.
		mean, worst float64
	}{
		"a wall": {asset.Box(20, 4, 1), mgl64.Vec3{0, 2, -1}, box(mgl64.Vec3{0, 2, -1}, mgl64.Vec3{20, 4, 1}), 0.03, 0.06},
		"a ball": {asset.Sphere(0.6, 64), mgl64.Vec3{0, 0.6, 0}, ball(mgl64.Vec3{0, 0.6, 0}, 0.6), 0.05, 0.15},
		"a box":  {asset.Box(1, 1, 1), mgl64.Vec3{0, 0.5, 0}, box(mgl64.Vec3{0, 0.5, 0}, mgl64.Vec3{1, 1, 1}), 0.05, 0.2},
		// These would have halos if they were taken to reach back to the floor.
		"a ball in the air": {asset.Sphere(0.5, 64), mgl64.Vec3{0, 1.4, 0}, ball(mgl64.Vec3{0, 1.4, 0}, 0.5), 0.01, 0.01},
		"a thin rail":       {asset.Box(20, 0.04, 0.04), mgl64.Vec3{0, 0.5, 0}, box(mgl64.Vec3{0, 0.5, 0}, mgl64.Vec3{20, 0.04, 0.04}), 0.02, 0.08},
	} {
		for _, lens := range []components.Camera{{}, {Orthographic: true, Height: 5}} {
			t.Run(fmt.Sprint(name, ", orthographic ", lens.Orthographic), func(t *testing.T) {
				f := floorUnder(lens, c.mesh, c.at, 1)
				stage.SetGraph(t, f.Scene, graph(fg.AmbientOcclusionOptions{Radius: radius}))
				var sum, count, worst float64
				f.Each(stage.RenderSized(t, f.Scene, side, side), func(at mgl64.Vec3, red uint8) {
					toEye := f.Eye.Position.Sub(at).Normalize()
					if lens.Orthographic {
						toEye = f.Eye.Front().Mul(-1)
					}
					hidden := func(x, z float64) bool { return c.solid(at.Add(mgl64.Vec3{x, 0, z}), toEye) < 100 }
					if at.Len() > 1.5 || hidden(0.03, 0.03) || hidden(-0.03, -0.03) || hidden(0.03, -0.03) || hidden(-0.03, 0.03) || hidden(0, 0) {
						return
					}
					want := openness(at, c.solid, radius)
					off := math.Abs(float64(asset.SRGB(red, 0, 0).R) - want)
					if worst = max(worst, off); want < 0.99 {
						sum, count = sum+off, count+1
					}
				})
				if t.Logf("mean error %.3f over %v pixels, worst %.3f", sum/max(count, 1), count, worst); sum > c.mean*count || worst > c.worst {
					t.Errorf("want at most %v and %v", c.mean, c.worst)
				}
			})
		}
	}
}

func ballOnFloor(t *testing.T, scale float64) *frontend.Scene {
	f := floorUnder(components.Camera{Near: 0.01 * scale}, asset.Sphere(1, 48), mgl64.Vec3{0, 1, 0}, scale)
	stage.SetGraph(t, f.Scene, graph(fg.AmbientOcclusionOptions{}))
	return f.Scene
}

func darkest(img *image.NRGBA) (least uint8) {
	least = 255
	for i := 0; i < len(img.Pix); i += 4 {
		least = min(least, img.Pix[i])
	}
	return least
}

func TestOcclusionIsTheSameAtAnyScale(t *testing.T) {
	want := stage.RenderSized(t, ballOnFloor(t, 1), side, side)
	if darkest(want) > 200 {
		t.Errorf("its darkest is %d", darkest(want))
	}
	for _, scale := range []float64{1.0 / 64, 16} {
		stage.ExpectSame(t, fmt.Sprint("scale ", scale), stage.RenderSized(t, ballOnFloor(t, scale), side, side), want, 12)
	}
}

func TestOcclusionLeavesSunsAndGlowsAlone(t *testing.T) {
	scene := frontend.NewScene()
	scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{1, 4, 5}, mgl64.Vec3{}))
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -1, -1}})
	for _, mesh := range []*asset.Mesh{asset.Plane(9, 9), asset.Box(2, 2, 2)} {
		scene.Spawn(stage.Made(mesh, asset.MaterialOptions{Roughness: 0.5, Emissive: stage.Grey(0.2)}))
	}
	stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Forward()))
	want := stage.Render(t, scene)
	stage.SetGraph(t, scene, graph(fg.AmbientOcclusionOptions{}))
	stage.ExpectSame(t, "with no ambient light", stage.Render(t, scene), want, 0)
}

func TestOcclusionIsSeamless(t *testing.T) {
	occluded := fg.DefaultOptions{AmbientOcclusion: true}
	for name, root := range map[string]fg.Node{
		"default": fg.DefaultWith(occluded), "four samples": fg.Antialias(fg.DefaultWith(occluded)),
		"an odd viewport": fg.Viewport(fg.Rect{X: 3.0 / 640, Y: 5.0 / 480, Width: 0.9, Height: 0.9}, fg.DefaultWith(occluded)),
	} {
		t.Run(name, func(t *testing.T) {
			scene, r := ballOnFloor(t, 1), rand.New(rand.NewPCG(1, 1))
			for range 40 {
				scene.Spawn(components.Drawable{Mesh: asset.Box(0.4, 1, 0.4), Material: stage.Lambert()}, components.At(6*r.Float64()-3, 0, 6*r.Float64()-3))
			}
			stage.SetGraph(t, scene, root)
			stage.ExpectSeamless(t, scene, 640, 480, 0.002)
		})
	}
}

func TestWhatTheStencilHidesOccludesNothing(t *testing.T) {
	hidden := asset.MaterialOptions{Effect: asset.Effect{Techniques: []asset.Technique{{Passes: []asset.Pass{{State: asset.State{Stencil: asset.Stencil{Test: asset.Equal, Value: 1}}}}}}}}
	f := stage.FloorFromAbove(8)
	stage.SetGraph(t, f.Scene, fg.AmbientOcclusion(fg.AmbientOcclusionOptions{}, fg.Forward()))
	f.Spawn(components.AmbientLight{Sky: asset.White(), Ground: asset.White()})
	want := stage.Render(t, f.Scene)
	f.Spawn(stage.Made(asset.Box(2, 1, 2), hidden), components.At(0, 0.5, 0))
	stage.ExpectSame(t, "the floor", stage.Render(t, f.Scene), want, 1)
}
