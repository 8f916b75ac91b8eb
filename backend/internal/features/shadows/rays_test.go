package shadows_test

import (
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

// solid is a caster that both the engine and rays can see.
type solid interface {
	spawn(*frontend.Scene)
	// stops takes a ray of unit length.
	stops(from, along mgl64.Vec3) bool
}

func (b ball) spawn(s *frontend.Scene) {
	s.Spawn(components.Drawable{Mesh: asset.Sphere(float32(b.radius), 64)}, components.Transform{Position: b.middle}, unseen)
}

func (b ball) stops(from, along mgl64.Vec3) bool {
	offset := b.middle.Sub(from)
	return offset.Dot(along) > 0 && offset.Cross(along).LenSqr() < b.radius*b.radius
}

type block asset.Bounds

func (b block) spawn(s *frontend.Scene) {
	box := asset.Bounds(b)
	s.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.Transform{Position: box.Center(), Scale: box.Size()}, unseen)
}

func (b block) stops(from, along mgl64.Vec3) bool {
	in, out := 0.0, math.Inf(1)
	for i := range 3 {
		p, q := (b.Min[i]-from[i])/along[i], (b.Max[i]-from[i])/along[i]
		in, out = max(in, min(p, q)), min(out, max(p, q))
	}
	return in < out
}

// plate is a thin square of side 1.2, and pole a thin upright bar of this height.
func plate(x, height float64) block {
	return block{Min: mgl64.Vec3{x - 0.6, height - 0.002, -0.6}, Max: mgl64.Vec3{x + 0.6, height, 0.6}}
}

func pole(x, z, height float64) block {
	return block{Min: mgl64.Vec3{x - 0.03, 0, z - 0.03}, Max: mgl64.Vec3{x + 0.03, height, z + 0.03}}
}

// disc gives the way to a light from a point, its radius over its distance, and its lux on an open floor.
type disc func(at mgl64.Vec3) (toward mgl64.Vec3, spread, lux float64)

func addSoftSun(f stage.Floor, direction mgl64.Vec3, angle float64) disc {
	toward := direction.Normalize().Mul(-1)
	f.Spawn(components.DirectionalLight{Direction: direction, Lux: float32(3 / toward.Y()), Shadows: true, Angle: angle})
	return func(mgl64.Vec3) (mgl64.Vec3, float64, float64) { return toward, math.Tan(angle / 2), 3 }
}

func addBulb(f stage.Floor, lamp components.SpotLight, place components.Transform) disc {
	f.AddLamp(lamp, place)
	return func(at mgl64.Vec3) (mgl64.Vec3, float64, float64) {
		offset := place.Position.Sub(at)
		return offset.Normalize(), math.Tan(math.Asin(lamp.Radius / offset.Len())), stage.LampLux(lamp, place, at)
	}
}

// shareSeen casts rays at a disc.
func shareSeen(at, toward mgl64.Vec3, spread float64, solids []solid) float64 {
	axes, seen := camera.Facing(toward), 0.0
	for _, p := range sunflower {
		along := toward.Add(axes.Right.Mul(spread * p[0])).Add(axes.Up.Mul(spread * p[1])).Normalize()
		if !slices.ContainsFunc(solids, func(s solid) bool { return s.stops(at, along) }) {
			seen++
		}
	}
	return seen / float64(len(sunflower))
}

// sunflower fills the unit disc evenly.
var sunflower = func() (points []mgl64.Vec2) {
	const count = 400
	for i := range count {
		sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		points = append(points, mgl64.Vec2{sin, cos}.Mul(math.Sqrt((float64(i)+0.5)/count)))
	}
	return points
}()

// seenIn returns the share of a light that a white surface must see to show this value.
func seenIn(red uint8, lux float64) float64 { return float64(asset.SRGB(red, 0, 0).R) * math.Pi / lux }

// tolerance limits the errors in the share of the light that is seen. Typical is their root mean square
// over the penumbras, and worst holds for every pixel.
type tolerance struct{ typical, worst float64 }

// expectPenumbras compares a third of the floor's pixels with rays, but for those inside a solid.
func expectPenumbras(t *testing.T, f stage.Floor, options fg.ShadowOptions, light disc, within tolerance, solids ...solid) {
	t.Helper()
	for _, s := range solids {
		s.spawn(f.Scene)
	}
	addCasters(t, f, options)
	var squares, worst float64
	var worstAt mgl64.Vec3
	visited, partial := 0, 0
	f.Each(stage.Image(t, stage.NewEngine(t, f.Scene, diorama.Options{Width: 160, Height: 160})), func(at mgl64.Vec3, red uint8) {
		toward, spread, lux := light(at)
		inside := slices.ContainsFunc(solids, func(s solid) bool { return s.stops(at.Add(mgl64.Vec3{0, 1e-9, 0}), mgl64.Vec3{0, -1, 0}) })
		if visited++; visited%3 != 0 || lux < 0.3 || inside {
			return
		}
		want := shareSeen(at, toward, spread, solids)
		miss := seenIn(red, lux) - want
		if want > 0 && want < 1 {
			squares, partial = squares+miss*miss, partial+1
		}
		if math.Abs(miss) > worst {
			worst, worstAt = math.Abs(miss), at
		}
	})
	typical := math.Sqrt(squares / float64(partial))
	t.Logf("over %d pixels of penumbra the error is %.3f, and at worst %.3f, at %.3g", partial, typical, worst, worstAt)
	if partial < 100 || typical > within.typical || worst > within.worst {
		t.Errorf("want 100 pixels or more, and errors within %v", within)
	}
}
