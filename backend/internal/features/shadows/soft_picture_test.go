package shadows_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// softCasters lie around the origin, within softBounds. A map shows a ball's top, which is further from
// the floor than its outline is, so its penumbra is a little wide. A low edge's is a few of a lamp's texels.
var (
	softCasters = map[string]struct {
		solids []solid
		tolerance
	}{
		"a low edge":  {[]solid{plate(0, 0.4)}, tolerance{0.07, 0.2}},
		"a high edge": {[]solid{plate(0, 1.3)}, tolerance{0.03, 0.1}},
		"a low ball":  {[]solid{ball{mgl64.Vec3{0, 0.4, 0}, 0.4}}, tolerance{0.08, 0.22}},
		"a high ball": {[]solid{ball{mgl64.Vec3{0, 1.1, 0}, 0.3}}, tolerance{0.05, 0.15}},
		"a pole":      {[]solid{pole(0, 0, 1.4)}, tolerance{0.045, 0.25}},
		"a box":       {[]solid{block{Min: mgl64.Vec3{-0.4, 0, -0.4}, Max: mgl64.Vec3{0.4, 0.8, 0.4}}}, tolerance{0.045, 0.22}},
	}
	softBounds = asset.Bounds{Min: mgl64.Vec3{-0.6, 0, -0.6}, Max: mgl64.Vec3{0.6, 1.4, 1.1}}
	softSun    = mgl64.Vec3{0.6, -1, 0.3}
)

func TestPenumbrasAreWhatRaysFind(t *testing.T) {
	above := components.LookAt(mgl64.Vec3{-1.6, 4, -0.8}, mgl64.Vec3{})
	for name, c := range softCasters {
		t.Run("the sun and "+name, func(t *testing.T) {
			f := stage.FloorFromAbove(4)
			expectPenumbras(t, f, fg.ShadowOptions{Bounds: softBounds}, addSoftSun(f, softSun, 0.3), c.tolerance, c.solids...)
		})
		t.Run("cascades and "+name, func(t *testing.T) {
			f := stage.NewFloor(components.Camera{}, components.LookAt(mgl64.Vec3{1, 2.5, 3}, mgl64.Vec3{0.5, 0, 0.3}))
			expectPenumbras(t, f, fg.ShadowOptions{}, addSoftSun(f, softSun, 0.3), c.tolerance, c.solids...)
		})
		for kind, outer := range map[string]float64{"a spot": 0.7, "a bulb": 0} {
			t.Run(kind+" and "+name, func(t *testing.T) {
				f, lamp := stage.FloorFromAbove(5), components.SpotLight{Candela: 48, Inner: 0.9 * outer, Outer: outer, Radius: 0.5, Shadows: true}
				expectPenumbras(t, f, fg.ShadowOptions{LampSize: 1024}, addBulb(f, lamp, above), c.tolerance, c.solids...)
			})
		}
	}
}

func TestASharpShadowCutsNoHaloFromASoftOne(t *testing.T) {
	// The low strip is in the high plate's penumbra, and the map shows all of it.
	f, strip := stage.FloorFromAbove(2), block{Min: mgl64.Vec3{0.07, 0.15, -0.4}, Max: mgl64.Vec3{0.15, 0.152, 0.4}}
	expectPenumbras(t, f, fg.ShadowOptions{Bounds: softBounds}, addSoftSun(f, mgl64.Vec3{0, -1, 0}, 0.4), tolerance{0.025, 0.22}, plate(-0.6, 1.4), strip)
}

func TestLightThroughASlitHasNoDarkSpecks(t *testing.T) {
	f := stage.NewFloor(components.Camera{}, components.LookAt(mgl64.Vec3{1, 2.5, 3}, mgl64.Vec3{0.5, 0, 0.3}))
	expectPenumbras(t, f, fg.ShadowOptions{}, addSoftSun(f, softSun, 0.2), tolerance{0.03, 0.1}, plate(-0.65, 1.3), plate(0.65, 1.3))
}

func TestAPenumbraReachesBeyondTheBounds(t *testing.T) {
	f, roof := stage.FloorFromAbove(8), plate(0, 2.4)
	bounds := asset.Bounds{Min: mgl64.Vec3{-0.6, 1.8, -0.6}, Max: roof.Max}
	expectPenumbras(t, f, fg.ShadowOptions{Bounds: bounds}, addSoftSun(f, mgl64.Vec3{0.3, -1, 0}, 0.7), tolerance{0.03, 0.1}, roof)
}

func TestACloseViewOfTheBoundsHasTheSamePenumbras(t *testing.T) {
	f := stage.NewFloor(components.Camera{}, components.LookAt(mgl64.Vec3{0.3, 0.25, 0.5}, mgl64.Vec3{0.6, 0, 0}))
	options := fg.ShadowOptions{Bounds: asset.Bounds{Min: mgl64.Vec3{-3, 0, -3}, Max: mgl64.Vec3{3, 3, 3}}, Cascades: 4}
	// The plate is far above the view and to one side, so only its penumbra is seen.
	expectPenumbras(t, f, options, addSoftSun(f, mgl64.Vec3{0, -1, 0}, 0.4), tolerance{0.03, 0.1}, plate(-0.4, 3))
}

func TestTheRealSunsPenumbrasAtAnyScale(t *testing.T) {
	const realSun = 0.0093
	for name, lens := range lenses {
		for _, scale := range []float64{0.1, 1, 50} {
			t.Run(fmt.Sprint(name, " ", scale), func(t *testing.T) {
				lens.Height = 3 * scale
				f := stage.NewFloor(lens, components.LookAt(mgl64.Vec3{0, 2, 3}.Mul(scale), mgl64.Vec3{}))
				// The shadow of a ball 20 units up lands in the middle.
				high := ball{softSun.Mul(-20 * scale), 0.7 * scale}
				expectPenumbras(t, f, fg.ShadowOptions{}, addSoftSun(f, softSun, realSun), tolerance{0.03, 0.1}, high)
			})
		}
		for _, scale := range []float64{1e-6, 3e6} {
			t.Run(fmt.Sprint(name, " ", scale), func(t *testing.T) {
				y := newYard(scale, mgl64.Vec3{7, 900, -30}.Mul(scale), lenses[name], yardBalls...).addGround(40)
				ecs.Mut[components.DirectionalLight](y.World(), y.sun).Angle = realSun
				y.expect(t, yardEye, mgl64.Vec3{0, 0, -1}, 0.2, 40)
			})
		}
	}
}

func TestABulbsPenumbrasCrossTheEdgesOfItsMaps(t *testing.T) {
	f := stage.FloorFromAbove(7)
	// A lamp that lights nothing here has the tiles before the bulb's, and fills them with a caster.
	f.Spawn(components.PointLight{Range: 1, Shadows: true}, components.At(0, 9, 0))
	ball{mgl64.Vec3{0, 9, 0}, 0.02}.spawn(f.Scene)
	light := addBulb(f, components.SpotLight{Candela: 12, Radius: 0.2, Shadows: true}, components.At(0, 2, 0))
	// Two sides of each plate lie along edges of the cube, and meet in its corner.
	expectPenumbras(t, f, fg.ShadowOptions{}, light, tolerance{0.045, 0.17},
		block{Min: mgl64.Vec3{0.3, 0.998, 0.3}, Max: mgl64.Vec3{1, 1, 1}}, block{Min: mgl64.Vec3{-1.3, 0.998, -1.3}, Max: mgl64.Vec3{-0.4, 1, -0.4}})
}

func TestNoLightLeaksUnderAWallThatTheSunGrazes(t *testing.T) {
	f := stage.FloorFromAbove(1)
	addSoftSun(f, softSun, 0.3)
	block{Min: mgl64.Vec3{-2, 0, -0.21}, Max: mgl64.Vec3{0.6, 1.4, -0.2}}.spawn(f.Scene)
	addCasters(t, f, fg.ShadowOptions{Bounds: softBounds})
	leaks := 0
	f.Each(stage.Image(t, stage.NewEngine(t, f.Scene, diorama.Options{Width: 160, Height: 160})), func(at mgl64.Vec3, red uint8) {
		if at.Z() > -0.2 && at.Z() < -0.05 && red > 0 {
			leaks++
		}
	})
	if leaks > 0 {
		t.Errorf("light reaches %d pixels behind the wall", leaks)
	}
}

// addSoftLights adds a sun, a bulb and a spot of this size, and a sharp sun and a sharp lamp.
func addSoftLights(f stage.Floor, size float64) (sun, bulb ecs.Entity) {
	f.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{-1, -1, 0}, Lux: 0.4, Shadows: true})
	f.Spawn(components.PointLight{Candela: 3, Shadows: true}, components.At(0, 3, 2))
	f.Spawn(components.SpotLight{Candela: 9, Radius: size, Shadows: true}, components.LookAt(mgl64.Vec3{3, 2, -1}, mgl64.Vec3{}))
	return f.Spawn(components.DirectionalLight{Direction: softSun, Lux: 1.5, Angle: size, Shadows: true}),
		f.Spawn(components.PointLight{Candela: 6, Radius: size, Shadows: true}, components.At(-2, 2, 2))
}

// bentPlane is flat, and its normals lean by up to 20°, as a normal map's do.
func bentPlane(t *testing.T) *asset.Mesh {
	mesh := asset.Plane(3, 3)
	g, _ := mesh.Geometry()
	g.Normals = nil
	for _, p := range g.Positions {
		g.Normals = append(g.Normals, mgl32.Vec3{p.X(), 6, p.Z()}.Normalize())
	}
	testkit.OK(t, mesh.SetGeometry(g))
	return mesh
}

func TestASurfaceCastsNoSoftShadowOnItself(t *testing.T) {
	for name, shape := range map[string]struct {
		*asset.Mesh
		components.Transform
	}{
		"ball": {asset.Sphere(1, 96), components.At(0, 0, 0)}, "slope": {asset.Plane(3, 3), stage.Turned(components.At(0, 0, 0), 0.3, 0, 0.55)},
		"slope with bent normals": {bentPlane(t), stage.Turned(components.At(0, 0, 0), 0.3, 0, -0.6)},
	} {
		t.Run(name, func(t *testing.T) {
			f := stage.Floor{Scene: frontend.NewScene()}
			f.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 2, 3}, mgl64.Vec3{}))
			f.Spawn(components.Drawable{Mesh: shape.Mesh, Material: stage.Lambert()}, shape.Transform)
			addSoftLights(f, 0.4)
			engine := stage.NewEngine(t, f.Scene, diorama.Options{Width: 160, Height: 160})
			stage.SetGraph(t, f.Scene, fg.Forward())
			unshadowed := stage.Image(t, engine)
			stage.SetGraph(t, f.Scene, fg.Shadows(fg.ShadowOptions{}, fg.Forward()))
			if d := dioramatest.Compare(stage.Image(t, engine), unshadowed, 1); d.Share > 0 {
				t.Errorf("%.2f%% of the pixels differ, by up to %d", 100*d.Share, d.Largest)
			}
		})
	}
}

func TestSoftShadowsAreTheSameInACrop(t *testing.T) {
	f := stage.NewFloor(components.Camera{}, components.LookAt(mgl64.Vec3{0, 4, 1}, mgl64.Vec3{}))
	addSoftLights(f, 0.4)
	// Some of these shade a crop only with their penumbras.
	for n := range 25 {
		ball{mgl64.Vec3{float64(n%5) - 2.5, 1.5, float64(n/5) - 2.5}, 0.15}.spawn(f.Scene)
	}
	stage.SetGraph(t, f.Scene, fg.SmoothEdges(fg.Shadows(fg.ShadowOptions{Size: 1024}, fg.Layers(fg.LayerFilter{None: unseen}, fg.Forward()))))
	engine := stage.NewEngine(t, f.Scene, diorama.Options{Width: 160, Height: 120})
	whole := stage.Image(t, engine)
	for _, part := range []image.Rectangle{image.Rect(0, 0, 160, 37), image.Rect(71, 45, 102, 80), image.Rect(123, 61, 160, 120)} {
		crop, err := engine.Crop(t.Context(), part)
		// Rounding may move a tap into the next texel.
		if d := dioramatest.Compare(stage.Keep(t, crop, err), whole.SubImage(part), 1); d.Share > 0.002 {
			t.Errorf("%.2f%% of %v differs, by up to %d", 100*d.Share, part, d.Largest)
		}
	}
}

func TestAnyStageMayShadeSoftly(t *testing.T) {
	// This point is right under a plate's edge, and so sees half of the sun.
	const half = "shade(Surface(vec3f(1.0), 1.0, vec3f(0.0, 1.0, 0.0), 0.0, 1.0, 1.0, vec3f()), vec3f(0.6, -20.0, 0.0))"
	lambert := func(source string) *asset.Material {
		return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, NoShadow: true, Effect: asset.EffectOf(asset.NewShader("soft", source))})
	}
	for name, draw := range map[string]func(stage.Floor) fg.Node{
		"vertex": func(f stage.Floor) fg.Node {
			f.Spawn(components.Drawable{Mesh: asset.Plane(9, 9), Material: lambert(`
fn displace(v: Vertex) -> Vertex { var lit = v; lit.color = vec4f(` + half + `, 1.0); return lit; }
@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f { return in.color; }`)}, components.At(0, 2, 0))
			return fg.Forward()
		},
		"fullscreen": func(stage.Floor) fg.Node {
			return fg.Group(fg.Forward(), fg.Fullscreen(lambert("@fragment fn fragment_main(in: Screen) -> @location(0) vec4f { return vec4f("+half+", 1.0); }")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := stage.FloorFromAbove(4)
			addSoftSun(f, mgl64.Vec3{0, -1, 0}, 0.3)
			plate(0, 1).spawn(f.Scene)
			stage.SetGraph(t, f.Scene, fg.Shadows(fg.ShadowOptions{Size: 1024}, draw(f)))
			if seen := seenIn(stage.Render(t, f.Scene).NRGBAAt(3, 3).R, 3); math.Abs(seen-0.5) > 0.05 {
				t.Errorf("it sees %.2f of the sun", seen)
			}
		})
	}
}

func TestOnlyLightsWithASizeAddToShaders(t *testing.T) {
	f := stage.FloorFromAbove(4)
	sun, bulb := addSoftLights(f, 0)
	r, build := rig.Of(t, f.Scene)
	for _, c := range []struct {
		size           float64
		compiles, soft bool
	}{{0, true, false}, {0.3, true, true}, {0.01, false, true}, {1, false, true}} {
		ecs.Mut[components.DirectionalLight](f.World(), sun).Angle, ecs.Mut[components.PointLight](f.World(), bulb).Radius = c.size, c.size
		build()
		made := r.Out.Frame.Pipelines
		soft := slices.ContainsFunc(made, func(p frame.NamedPipeline) bool { return strings.Contains(p.Pipeline.Source, "engine_disc_hidden") })
		if len(made) > 0 != c.compiles || c.compiles && soft != c.soft {
			t.Errorf("a size of %v makes %d pipelines, and soft is %v", c.size, len(made), soft)
		}
	}
}
