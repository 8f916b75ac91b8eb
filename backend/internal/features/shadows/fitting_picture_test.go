package shadows_test

import (
	"errors"
	"fmt"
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
	"github.com/diorama3d/diorama/extension"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

var yardSun = mgl64.Vec3{1, -1, 0.3}.Normalize()

// yard is balls over a white ground, under a sun and the default frame graph. Its units are
// scale metres, from origin.
type yard struct {
	*frontend.Scene
	scale       float64
	origin      mgl64.Vec3
	balls       []ball
	lens        components.Camera
	camera, sun ecs.Entity
}

func newYard(scale float64, origin mgl64.Vec3, lens components.Camera, balls ...ball) *yard {
	y := &yard{Scene: frontend.NewScene(), scale: scale, origin: origin, balls: balls, lens: lens.WithDefaults()}
	lens.Height *= scale
	y.camera = y.Spawn(lens, components.Transform{})
	y.sun = y.Spawn(components.DirectionalLight{Direction: yardSun, Lux: 3, Shadows: true})
	round := components.Drawable{Mesh: asset.Sphere(1, 48), Material: stage.Unlit(stage.Blue)}
	for _, b := range balls {
		y.Spawn(round, y.place(b.middle, b.radius))
	}
	return y
}

func (y *yard) place(at mgl64.Vec3, size float64) components.Transform {
	return components.Transform{Position: y.origin.Add(at.Mul(y.scale))}.Scaled(size*y.scale, size*y.scale, size*y.scale)
}

func (y *yard) addGround(side float64) *yard {
	y.Spawn(components.Drawable{Mesh: asset.Plane(1, 1), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert})}, y.place(mgl64.Vec3{}, side))
	return y
}

func (y *yard) lookAt(eye, target mgl64.Vec3) components.Transform {
	place := components.LookAt(eye, target)
	ecs.Set(y.World(), y.camera, components.Transform{Position: y.place(eye, 1).Position, Rotation: place.Rotation, Scale: place.Scale})
	return place
}

// passes returns how near a ray comes to a ball's middle, in radii, for the nearest ball.
func (y *yard) passes(from, along mgl64.Vec3) (which int, miss float64) {
	miss = math.Inf(1)
	for i, b := range y.balls {
		if offset := b.middle.Sub(from); offset.Dot(along) > 0 && offset.Cross(along).Len()/b.radius < miss {
			which, miss = i, offset.Cross(along).Len()/b.radius
		}
	}
	return which, miss
}

// expect casts a ray for each pixel: it shows a ball, or ground that is black in a shadow and
// bright elsewhere. It leaves out a margin around the edges of shadows, in radii.
func (y *yard) expect(t *testing.T, eye, target mgl64.Vec3, margin, groundSide float64) {
	t.Helper()
	const size = 256
	place := y.lookAt(eye, target)
	img := stage.Image(t, stage.NewEngine(t, y.Scene, diorama.Options{Width: size, Height: size}))
	shaded, wrong := make([]int, len(y.balls)), 0
	for n := range size * size {
		across := mgl64.Vec3{float64(n%size*2+1)/size - 1, 1 - float64(n/size*2+1)/size, 0}
		from, along := eye, place.Rotation.Rotate(across.Mul(math.Tan(y.lens.FOV/2)).Sub(mgl64.Vec3{0, 0, 1})).Normalize()
		if y.lens.Orthographic {
			from, along = eye.Add(place.Rotation.Rotate(across.Mul(y.lens.Height/2))), place.Front()
		}
		got, right := img.NRGBAAt(n%size, n/size), true
		ground := from.Add(along.Mul(-from.Y() / along.Y()))
		_, seen := y.passes(from, along)
		switch which, miss := y.passes(ground, yardSun.Mul(-1)); {
		case seen < 0.8:
			right = got.B == 255 && got.R == 0
		case across.X() > 1-2.0/size: // Clipping a vast triangle can leave the last column short.
		case seen < 1.2 || along.Y() > -0.02 || ground.Len() > 0.45*groundSide:
		case miss < 1-margin:
			right, shaded[which] = got.R < 16, shaded[which]+1
		case miss > 1+margin:
			right = got.R > 180
		}
		if !right {
			wrong++
		}
	}
	for _, count := range shaded {
		if wrong > 0 || count < 8 {
			t.Fatalf("%d pixels are wrong, and the shadows should cover %d", wrong, shaded)
		}
	}
}

var (
	yardBalls = []ball{{mgl64.Vec3{-1, 1, 0}, 0.6}, {mgl64.Vec3{-3, 2, -5}, 1.2}}
	yardEye   = mgl64.Vec3{3, 4, 6}
	lenses    = map[string]components.Camera{"perspective": {}, "orthographic": {Orthographic: true, Height: 9}}
)

func TestTheDefaultsSuitAnyScaleAndPlace(t *testing.T) {
	for name, lens := range lenses {
		for _, scale := range []float64{1e-6, 1e-3, 0.01, 1, 400, 3e6} {
			t.Run(fmt.Sprint(name, " ", scale), func(t *testing.T) {
				// The ground is not at a height of zero.
				newYard(scale, mgl64.Vec3{7, 900, -30}.Mul(scale), lens, yardBalls...).addGround(40).expect(t, yardEye, mgl64.Vec3{0, 0, -1}, 0.2, 40)
			})
		}
		t.Run(name+" on the Earth", func(t *testing.T) {
			newYard(0.01, mgl64.Vec3{3e6, 4e6, 4e6}, lens, yardBalls...).addGround(40).expect(t, yardEye, mgl64.Vec3{0, 0, -1}, 0.2, 40)
		})
	}
}

func TestSmallThingsOnAVastGroundHaveShadows(t *testing.T) {
	for name, lens := range lenses {
		for _, scale := range []float64{1, 0.02} {
			t.Run(fmt.Sprint(name, " ", scale), func(t *testing.T) {
				newYard(scale, mgl64.Vec3{}, lens, yardBalls...).addGround(4000/scale).expect(t, yardEye, mgl64.Vec3{0, 0, -1}, 0.25, 4000/scale)
			})
		}
	}
}

func TestOneViewHasShadowsFromAMetreToAKilometre(t *testing.T) {
	y := newYard(1, mgl64.Vec3{}, components.Camera{}, ball{mgl64.Vec3{-0.7, 0.3, -5}, 0.25}, ball{mgl64.Vec3{4, 4, -28}, 3}, ball{mgl64.Vec3{-250, 180, -1000}, 100})
	y.addGround(8000).lookAt(mgl64.Vec3{0, 1.7, 0}, mgl64.Vec3{0, 0, -9})
	// From so low, the far shadow shows only on something that stands in it.
	tower := y.balls[2].middle.Add(yardSun.Mul(200))
	y.Spawn(components.Drawable{Mesh: asset.Box(30, 30, 30)}, components.Transform{Position: tower, Rotation: mgl64.QuatRotate(0.9, mgl64.Vec3{0, 1, 0})})
	under := func(b ball) mgl64.Vec3 { return b.middle.Add(yardSun.Mul(-b.middle.Y() / yardSun.Y())) }
	engine := stage.NewEngine(t, y.Scene, diorama.Options{Width: 512, Height: 512})
	for _, shadows := range []bool{false, true} {
		ecs.Mut[components.DirectionalLight](y.World(), y.sun).Shadows = shadows
		testkit.OK(t, engine.Step(t.Context(), 0))
		img := stage.Image(t, engine)
		for _, at := range []mgl64.Vec3{under(y.balls[0]), under(y.balls[1]), tower.Sub(mgl64.Vec3{10, 0, 0})} {
			column, row, _ := y.Project(at)
			if got := img.NRGBAAt(int(column), int(row)); (got.R < 16) != shadows {
				t.Errorf("with shadows %v, %.0f shows %v", shadows, at, got)
			}
		}
	}
}

func TestAnOrthographicViewReachesWhatIsFarAway(t *testing.T) {
	y := newYard(0.1, mgl64.Vec3{}, lenses["orthographic"], yardBalls...).addGround(40)
	y.expect(t, yardEye.Mul(3000), mgl64.Vec3{0, 0, -1}, 0.2, 40)
}

func TestShadowsHaveNoJumpsAsTheCameraComesCloser(t *testing.T) {
	y := newYard(1, mgl64.Vec3{}, components.Camera{}, yardBalls...).addGround(4000)
	engine := stage.NewEngine(t, y.Scene, diorama.Options{Width: 160, Height: 160})
	target, layers := mgl64.Vec3{0, 0, 0.3}, map[int]bool{}
	at := func(distance float64) (*image.NRGBA, int) {
		y.lookAt(target.Add(yardEye.Normalize().Mul(distance)), target)
		return stage.Image(t, engine), engine.Stats().TargetBytes
	}
	// Each change in the number of maps is narrowed down to a step that moves nothing in the picture.
	for far := 40.0; far > 1; far /= 2 {
		near := far / 2
		before, bytes := at(far)
		after, then := at(near)
		for from := far; bytes != then && from-near > 1e-6; {
			if img, now := at((from + near) / 2); now == bytes {
				before, from = img, (from+near)/2
			} else {
				after, near = img, (from+near)/2
			}
		}
		if layers[bytes] = true; bytes != then && dioramatest.Compare(before, after, 8).Share > 0.0002 {
			t.Errorf("the picture jumps at a distance of %.3f", near)
		}
	}
	if len(layers) < 2 {
		t.Error("the number of maps never changed, so the test says nothing")
	}
}

func TestEveryCropIsFittedAlike(t *testing.T) {
	for name, lens := range lenses {
		y := newYard(1e-3, mgl64.Vec3{}, lens, yardBalls...).addGround(400)
		y.lookAt(yardEye, mgl64.Vec3{})
		engine := stage.NewEngine(t, y.Scene, diorama.Options{Width: 128, Height: 128})
		whole := stage.Image(t, engine)
		for _, part := range []image.Rectangle{image.Rect(0, 0, 128, 50), image.Rect(60, 56, 128, 128)} {
			crop, err := engine.Crop(t.Context(), part)
			if d := dioramatest.Compare(stage.Keep(t, crop, err), whole.SubImage(part), 3); d.Share > 0.002 {
				t.Errorf("%s: %.2f%% of %v differs", name, 100*d.Share, part)
			}
		}
	}
}

func TestThingsOnTerrainHaveShadows(t *testing.T) {
	for name, options := range map[string]terrain.Options{"flat": {Size: 30_000}, "planet": {Radius: terrain.EarthRadius}} {
		options.Seed, options.Relief, options.Sea, options.SeaLevel, options.Grid = 1, 10, true, 2500, 4
		options.Surface = asset.NewShader("white", `fn surface(in: Fragment) -> Surface { return Surface(vec3f(1.0), 1.0, vec3f(0.0, 1.0, 0.0), 0.0, 1.0, 1.0, vec3f()); }`)
		land, err := terrain.New(t.Context(), options)
		testkit.OK(t, err)
		for kind, lens := range lenses {
			for _, scale := range []float64{1, 300} {
				t.Run(fmt.Sprint(name, " ", kind, " ", scale), func(t *testing.T) {
					y := newYard(scale, mgl64.Vec3{0, options.Radius + options.SeaLevel, 0}, lens, yardBalls...)
					land.Spawn(y.Scene)
					y.expect(t, yardEye, mgl64.Vec3{0, 0, -1}, 0.25, 40)
				})
			}
		}
	}
}

func TestALongLensHasSharpShadows(t *testing.T) {
	for _, times := range []float64{5, 20, 100, 2000} {
		t.Run(fmt.Sprint(times), func(t *testing.T) {
			y := newYard(1, mgl64.Vec3{}, components.Camera{FOV: 0.9 / times}, yardBalls...).addGround(40_000)
			y.expect(t, yardEye.Mul(times), mgl64.Vec3{0, 0, -1}, 0.2, 40_000)
		})
	}
}

func TestWhatIsCloseToTheCameraLeavesDistantShadowsAlone(t *testing.T) {
	y := newYard(1000, mgl64.Vec3{}, components.Camera{}, yardBalls...).addGround(40)
	place := y.lookAt(yardEye, mgl64.Vec3{0, 0, -1})
	engine := stage.NewEngine(t, y.Scene, diorama.Options{Width: 160, Height: 160})
	alone, thing := stage.Image(t, engine), y.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)})
	for name, at := range map[string]mgl64.Vec3{"behind it": {0, 0, 0.5}, "in its view's corner": {-0.45, -0.45, -1}} {
		ecs.Set(y.World(), thing, components.Transform{Position: yardEye.Mul(1000).Add(place.Rotation.Rotate(at))}.Scaled(0.2, 0.2, 0.2))
		upper := image.Rect(0, 0, 160, 110)
		if d := dioramatest.Compare(stage.Image(t, engine).SubImage(upper).(*image.NRGBA), alone.SubImage(upper).(*image.NRGBA), 3); d.Share > 0 {
			t.Errorf("a box %s changes %.2f%% of the rest", name, 100*d.Share)
		}
	}
}

func TestTheNearPlaneLeavesAWideFloorWhole(t *testing.T) {
	for _, scale := range []float64{1e-3, 1e-5} {
		newYard(scale, mgl64.Vec3{}, components.Camera{}, yardBalls...).addGround(60_000).expect(t, yardEye, mgl64.Vec3{0, 0, -1}, 0.25, 60_000)
	}
}

func TestTheViewersOwnBodyCostsNoDistantShadows(t *testing.T) {
	eye, far := mgl64.Vec3{0, 12, 90}, ball{mgl64.Vec3{-8, 12, 0}, 9}
	for _, own := range []*asset.Mesh{asset.Sphere(0.12, 16), asset.Box(0.4, 1.8, 0.3)} {
		y := newYard(1, mgl64.Vec3{}, components.Camera{}, far)
		tile := components.Drawable{Mesh: asset.Plane(10, 10), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert})}
		for n := range 400 {
			y.Spawn(tile, components.At(float64(n%20*10-95), 0, float64(n/20*10-95)))
		}
		y.Spawn(components.Drawable{Mesh: own}, y.place(eye, 1))
		y.expect(t, eye, mgl64.Vec3{}, 0.2, 200)
	}
}

func TestWhatAnExtensionDrawsFarFromItsEntityHasShadows(t *testing.T) {
	origin, box := mgl64.Vec3{3000, 0, 0}, asset.Box(1, 1, 1)
	ground := asset.Bounds{Min: origin.Sub(mgl64.Vec3{20, 0, 20}), Max: origin.Add(mgl64.Vec3{20, 0, 20})}
	for name, with := range map[string]struct {
		mesh   *asset.Mesh
		extent components.Extent
	}{"nothing": {}, "a mesh": {mesh: box}, "a mesh and an extent": {box, components.Extent{Bounds: ground}}} {
		for kind, lens := range lenses {
			t.Run(name+" "+kind, func(t *testing.T) {
				y := newYard(1, origin, lens, yardBalls...)
				anchor := y.Spawn(components.Drawable{Mesh: with.mesh, Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert})})
				if with.extent != (components.Extent{}) {
					ecs.Set(y.World(), anchor, with.extent)
				}
				y.AddExtension(extension.Extension{Name: "ground", NewSystem: func() extension.System {
					var mesh extension.Mesh
					return func(f extension.Frame) error {
						if mesh == 0 {
							plane, _ := asset.Plane(40, 40).Geometry()
							mesh = testkit.Must(f.NewMesh(plane))
						}
						for _, view := range f.Views(anchor) {
							f.Draw(extension.Draw{View: view, Mesh: mesh, Instances: 1, Origin: origin})
						}
						return nil
					}
				}})
				y.expect(t, yardEye, mgl64.Vec3{0, 0, -1}, 0.25, 40)
			})
		}
	}
}

func TestAShaderMayLightAPointThatIsNotInView(t *testing.T) {
	y := newYard(1, mgl64.Vec3{}, components.Camera{}, ball{mgl64.Vec3{-12, 5, -24}.Sub(yardSun.Mul(3)), 2})
	y.lookAt(mgl64.Vec3{0, 5, 1}, mgl64.Vec3{0, 5, 0})
	y.Spawn(stage.Card(5, asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(asset.NewShader("aside", `
@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let up = Surface(vec3f(1.0), 1.0, vec3f(0.0, 1.0, 0.0), 0.0, 1.0, 1.0, vec3f());
    return vec4f(shade(up, vec3f(-12.0, 0.0, select(-25.0, -30.0, in.position.x > 0.0))), 1.0);
}`))})), components.At(0, 5, 0))
	stage.SetGraph(t, y.Scene, fg.Shadows(fg.ShadowOptions{Distance: 100}, fg.Forward()))
	if img := stage.Render(t, y.Scene); img.NRGBAAt(stage.Side/4, stage.Side/2).R > 16 || img.NRGBAAt(stage.Side*3/4, stage.Side/2).R < 180 {
		t.Errorf("under the ball it is %v, and beside it %v", img.NRGBAAt(stage.Side/4, stage.Side/2), img.NRGBAAt(stage.Side*3/4, stage.Side/2))
	}
}

func TestWhatIsSeenWholeHasOneMap(t *testing.T) {
	y := newYard(1, mgl64.Vec3{}, components.Camera{}, yardBalls...).addGround(400)
	bounds := asset.Bounds{Min: mgl64.Vec3{-200, 0, -200}, Max: mgl64.Vec3{200, 4, 200}}
	testkit.OK(t, y.SetFrameGraph(fg.Shadows(fg.ShadowOptions{Bounds: bounds, Cascades: 4, Size: 512}, fg.Forward())))
	engine := stage.NewEngine(t, y.Scene, diorama.Options{Width: 16, Height: 16})
	for _, height := range []float64{600, 3, 600} {
		y.lookAt(mgl64.Vec3{0, height, height}, mgl64.Vec3{})
		stage.Image(t, engine)
		if maps := engine.Stats().TargetBytes / (512 * 512 * 4); (maps == 1) != (height > 100) {
			t.Errorf("from %v m up there are %d maps", height, maps)
		}
	}
}

func TestOnlyWhatCanShadeTheViewIsDrawnIntoTheMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	scatter := func(reach float64) mgl64.Vec3 {
		return mgl64.Vec3{random.NormFloat64() * reach, 1 + random.Float64()*4, random.NormFloat64() * reach}
	}
	y, box := newYard(1, mgl64.Vec3{}, components.Camera{}).addGround(4000), components.Drawable{Mesh: asset.Box(1, 2, 1)}
	var repeated components.Instances
	for n := range 1500 {
		y.Spawn(box, components.Transform{Position: scatter(float64(10 + n/5))})
		repeated.Positions = append(repeated.Positions, scatter(float64(10+n/5)))
	}
	y.Spawn(box, repeated)
	other := y.Spawn(components.Camera{}, components.Transform{})
	engine := stage.NewEngine(t, y.Scene, diorama.Options{Width: 128, Height: 96})
	var drawn [2]int
	for n := range 24 {
		y.lookAt(scatter(10).Add(mgl64.Vec3{0, float64(n), 0}), scatter(10))
		ecs.Set(y.World(), other, components.LookAt(scatter(10), scatter(10)))
		ecs.Mut[components.DirectionalLight](y.World(), y.sun).Direction = scatter(3).Mul(-1)
		var pictures [2]*image.NRGBA
		for i, culls := range []bool{true, false} {
			// A view that is not culled may show anything, so its maps hold all that they reach.
			views := []fg.Node{fg.Forward(), fg.Viewport(fg.Rect{Width: 0.5, Height: 0.5}, fg.ClearDepth(fg.Camera(other, fg.Forward())))}
			options := fg.ShadowOptions{Size: 512, Distance: float64(n % 3 / 2 * 300)}
			testkit.OK(t, y.SetFrameGraph(fg.Shadows(options, fg.FrustumCulling(culls, views[:1+n%4/3]...))))
			pictures[i] = stage.Image(t, engine)
			drawn[i] += engine.Stats().Drawn
		}
		if d := dioramatest.Compare(pictures[0], pictures[1], 0); d.Share > 0 {
			t.Errorf("view %d: %.2f%% of the pixels differ, by up to %d", n, 100*d.Share, d.Largest)
		}
	}
	if all := drawn[1] - 30*3001; drawn[0] > all/2 {
		t.Errorf("%d were drawn in all views, and the whole maps hold %d", drawn[0], all)
	}
}

// A camera circles over a field of boxes, with no GPU. Each frame with fitted shadows is set
// against one whose shadows reach 100 m.
func BenchmarkFitting(b *testing.B) {
	for _, side := range []int{100, 316, 1000} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			fitted, fixed := fieldFrames(b, side, fg.ShadowOptions{}), fieldFrames(b, side, fg.ShadowOptions{Distance: 100})
			var spent [2]time.Duration
			for b.Loop() {
				spent[0] += fitted()
				spent[1] += fixed()
			}
			b.ReportMetric(spent[0].Seconds()*1e3/float64(b.N), "ms/fitted")
			b.ReportMetric(spent[1].Seconds()*1e3/float64(b.N), "ms/fixed")
		})
	}
}

// fieldFrames returns a function that times the next frame.
func fieldFrames(b *testing.B, side int, shadows fg.ShadowOptions) func() time.Duration {
	scene, box := frontend.NewScene(), components.Drawable{Mesh: asset.Box(1, 1, 1)}
	for n := range side * side {
		scene.Spawn(box, components.At(4*float64(n%side-side/2), 0, 4*float64(n/side-side/2)))
	}
	scene.Spawn(components.DirectionalLight{Shadows: true})
	camera := scene.Spawn(components.Camera{}, components.Transform{})
	scene.AddSystem(func(t frontend.Tick) {
		sin, cos := math.Sincos(t.Time / 10)
		ecs.Set(scene.World(), camera, components.LookAt(mgl64.Vec3{30 * sin, 20, 30 * cos}, mgl64.Vec3{}))
	})
	testkit.OK(b, scene.SetFrameGraph(fg.Shadows(shadows, fg.Forward())))
	engine, err := diorama.NewEngine(scene, &diorama.Options{NoGPU: true, Width: 1280, Height: 720})
	testkit.OK(b, err)
	b.Cleanup(func() { _ = engine.Close() })
	frame := func() time.Duration {
		start := time.Now()
		testkit.OK(b, errors.Join(engine.Step(b.Context(), time.Second/60), engine.Flush(b.Context())))
		return time.Since(start)
	}
	for range 100 { // until the tree for culling is built
		frame()
	}
	return frame
}
