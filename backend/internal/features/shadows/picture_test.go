package shadows_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// unseen is the layer of what casts shadows and is not drawn.
const unseen components.Layers = 2

type ball struct {
	middle mgl64.Vec3
	radius float64
}

func addCasters(t *testing.T, f stage.Floor, options fg.ShadowOptions, balls ...ball) {
	for _, b := range balls {
		b.spawn(f.Scene)
	}
	stage.SetGraph(t, f.Scene, fg.Shadows(options, fg.Layers(fg.LayerFilter{None: unseen}, fg.Forward())))
}

// expectShadows checks that the floor is black where a ball hides the light, and fully
// lit elsewhere, but for a margin around each edge that is a share of the ball's radius.
func expectShadows(t *testing.T, f stage.Floor, balls []ball, margin float64, light func(at mgl64.Vec3) (toward mgl64.Vec3, lux float64)) {
	t.Helper()
	shaded, wrong := make([]int, len(balls)), 0
	f.Each(stage.Image(t, stage.NewEngine(t, f.Scene, diorama.Options{Width: 256, Height: 256})), func(at mgl64.Vec3, got uint8) {
		toward, lux := light(at)
		for i, b := range balls {
			offset := b.middle.Sub(at)
			switch miss := offset.Cross(toward.Normalize()).Len() / b.radius; {
			case offset.Dot(toward) < 0 || offset.Len() > toward.Len() || miss > 1+margin:
			case miss > 1-margin:
				return
			case lux > 0.01:
				lux, shaded[i] = 0, shaded[i]+1
			default:
				lux = 0
			}
		}
		if want, _, _, _ := stage.Grey(lux / math.Pi).SRGB(); max(got, want)-min(got, want) > 2 {
			if wrong++; wrong < 4 {
				t.Errorf("%.2f shows %d, want %d", at, got, want)
			}
		}
	})
	if wrong > 0 || slices.Min(shaded) < 4 {
		t.Errorf("%d pixels are wrong, and the shadows should cover %d", wrong, shaded)
	}
}

func TestTheSunsShadowsLandWhereGeometrySaysInEveryCascade(t *testing.T) {
	balls := []ball{{mgl64.Vec3{0, 0.5, 0}, 0.3}, {mgl64.Vec3{2, 1.5, -8}, 1}, {mgl64.Vec3{-6, 5, -25}, 3}, {mgl64.Vec3{15, 12, -60}, 9}, {mgl64.Vec3{-32, 40, -15}, 0.8}}
	direction := mgl64.Vec3{0.75, -1, 0.3}
	// The margins are about three texels on the smallest ball.
	for name, c := range map[string]struct {
		fg.ShadowOptions
		margin float64
	}{
		"three": {margin: 0.1}, "four small": {fg.ShadowOptions{Cascades: 4, Size: 1024}, 0.2},
		"bounded": {fg.ShadowOptions{Size: 4096, Bounds: asset.Bounds{Min: mgl64.Vec3{-10, 0, -70}, Max: mgl64.Vec3{35, 1, 2}}}, 0.25},
	} {
		t.Run(name, func(t *testing.T) {
			f := stage.NewFloor(components.Camera{FOV: 1}, components.LookAt(mgl64.Vec3{0, 3, 4}, mgl64.Vec3{0, 0, -4}))
			f.Spawn(components.DirectionalLight{Direction: direction, Lux: 3, Shadows: true})
			addCasters(t, f, c.ShadowOptions, balls...)
			expectShadows(t, f, balls, c.margin, func(mgl64.Vec3) (mgl64.Vec3, float64) { return direction.Mul(-1e3), -3 * direction.Normalize().Y() })
		})
	}
}

func TestLampsShadowsLandWhereGeometrySays(t *testing.T) {
	place := components.LookAt(mgl64.Vec3{0.2, 2, 0.1}, mgl64.Vec3{})
	// These lie on five faces of a point light's cube, and across its edges.
	around := []ball{{mgl64.Vec3{0.3, 1, 0.2}, 0.25}, {mgl64.Vec3{1.4, 1.2, 0}, 0.25}, {mgl64.Vec3{-1, 1, 0}, 0.3}, {mgl64.Vec3{0, 1.2, 1.3}, 0.25}, {mgl64.Vec3{1.2, 1, -0.9}, 0.3}}
	for name, c := range map[string]struct {
		lamp  components.SpotLight
		balls []ball
	}{
		"point":     {components.SpotLight{Candela: 12, Shadows: true}, around},
		"spot":      {components.SpotLight{Candela: 12, Inner: 0.8, Outer: 1, Shadows: true}, around[:3]},
		"wide spot": {components.SpotLight{Candela: 12, Inner: 1.2, Outer: 1.5, Range: 9, Shadows: true}, around},
	} {
		t.Run(name, func(t *testing.T) {
			f := stage.FloorFromAbove(10)
			f.AddLamp(c.lamp, place)
			addCasters(t, f, fg.ShadowOptions{}, c.balls...)
			expectShadows(t, f, c.balls, 0.1, func(at mgl64.Vec3) (mgl64.Vec3, float64) {
				return place.Position.Sub(at), stage.LampLux(c.lamp, place, at)
			})
		})
	}
}

func TestShadowEdgesStayStillWhileTheCameraMoves(t *testing.T) {
	const pixel = 4.0 / stage.Side
	f := stage.FloorFromAbove(4)
	f.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0.3, -1, 0.2}, Shadows: true})
	addCasters(t, f, fg.ShadowOptions{Size: 256, Cascades: 1, Distance: 30}, ball{mgl64.Vec3{0, 1, 0}, 1})
	camera, _ := f.Find("camera")
	engine := stage.NewEngine(t, f.Scene, diorama.Options{})
	first := stage.Image(t, engine)
	for moved := 1; moved < 6; moved++ {
		ecs.Mut[components.Transform](f.World(), camera).Position[0] += pixel
		img := stage.Image(t, engine)
		for y := range stage.Side {
			for x := range stage.Side - moved {
				if now, was := img.NRGBAAt(x, y), first.NRGBAAt(x+moved, y); testkit.Distance(now, was) > 3 {
					t.Fatalf("after a move of %d pixels, (%d, %d) is %v, and was %v", moved, x, y, now, was)
				}
			}
		}
	}
	stage.ExpectPixel(t, first, stage.Side/2+4, stage.Side/2+3, stage.Black)
}

func TestWhatCastsAShadow(t *testing.T) {
	faint := asset.Color{R: 1, G: 1, B: 1, A: 0.2}
	for name, c := range map[string]struct {
		asset.MaterialOptions
		want asset.Color
	}{
		"unlit":       {asset.MaterialOptions{Shading: asset.Unlit}, stage.Black},
		"masked in":   {asset.MaterialOptions{AlphaMode: asset.Mask}, stage.Black},
		"masked out":  {asset.MaterialOptions{AlphaMode: asset.Mask, Color: faint}, asset.White()},
		"blended":     {asset.MaterialOptions{AlphaMode: asset.Blend}, asset.White()},
		"told not to": {asset.MaterialOptions{NoShadow: true}, asset.White()},
		"displaced away": {asset.MaterialOptions{Displacement: 5, Effect: asset.EffectOf(asset.NewShader("aside",
			"fn displace(v: Vertex) -> Vertex { var moved = v; moved.position.x += 5.0; return moved; }"))}, asset.White()},
	} {
		t.Run(name, func(t *testing.T) {
			f := stage.FloorFromAbove(4)
			f.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -1, 0}, Lux: math.Pi, Shadows: true})
			f.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(c.MaterialOptions)}, components.At(0, 2, 0), unseen)
			addCasters(t, f, fg.ShadowOptions{Size: 512})
			stage.ExpectPixel(t, stage.Render(t, f.Scene), stage.Side/2, stage.Side/2, c.want)
		})
	}
}

func TestShadowsCostNothingUntilALightCasts(t *testing.T) {
	f := stage.FloorFromAbove(4)
	sun := f.Spawn(components.DirectionalLight{})
	addCasters(t, f, fg.ShadowOptions{}, ball{mgl64.Vec3{0, 1, 0}, 1})
	engine := stage.NewEngine(t, f.Scene, diorama.Options{})
	plain := stage.Image(t, engine)
	for _, on := range []bool{false, true, false} {
		ecs.Mut[components.DirectionalLight](f.World(), sun).Shadows = on
		img, stats := stage.Image(t, engine), engine.Stats()
		if bytes.Equal(img.Pix, plain.Pix) == on || (stats.DrawCalls > 1) != on || (stats.TargetBytes > 1<<20) != on {
			t.Errorf("with shadows %v, there are %d draws and %d bytes of targets", on, stats.DrawCalls, stats.TargetBytes)
		}
	}
}

func TestAMapViewFromFarAboveHasSharpShadowsOfOneSidedRoofs(t *testing.T) {
	f := stage.NewFloor(components.Camera{Orthographic: true, Height: 6}, components.LookAt(mgl64.Vec3{300, 1000, 200}, mgl64.Vec3{}))
	f.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -1, 0}, Lux: 2, Shadows: true})
	balls := []ball{{mgl64.Vec3{1, 2, 0}, 0.5}}
	addCasters(t, f, fg.ShadowOptions{}, balls...)
	expectShadows(t, f, balls, 0.1, func(mgl64.Vec3) (mgl64.Vec3, float64) { return mgl64.Vec3{0, 100, 0}, 2 })

	f = stage.FloorFromAbove(4)
	f.Spawn(components.DirectionalLight{Shadows: true})
	f.Spawn(components.Drawable{Mesh: asset.Plane(9, 9)}, components.Transform{Position: mgl64.Vec3{0, 1, 0}, Rotation: mgl64.Quat{V: mgl64.Vec3{1, 0, 0}}})
	stage.ExpectPixel(t, stage.Render(t, f.Scene), 32, 32, stage.Black)
}

func TestInstancesCastShadows(t *testing.T) {
	balls, f := []ball{{mgl64.Vec3{-1, 1, 0}, 0.5}, {mgl64.Vec3{1, 2, 1}, 0.5}}, stage.FloorFromAbove(4)
	f.Spawn(components.Drawable{Mesh: asset.Sphere(0.5, 64)}, components.Instances{Positions: []mgl64.Vec3{balls[0].middle, balls[1].middle}}, unseen)
	f.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -1, 0}, Lux: 2, Shadows: true})
	addCasters(t, f, fg.ShadowOptions{})
	expectShadows(t, f, balls, 0.1, func(mgl64.Vec3) (mgl64.Vec3, float64) { return mgl64.Vec3{0, 100, 0}, 2 })
}
