package sensor_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

// take returns a frame's pictures, and leaves the engine running for picks.
func take(t *testing.T, scene *frontend.Scene, width, height int) *sensor.Pictures {
	t.Helper()
	return takeFrom(t, stage.NewEngine(t, scene, diorama.Options{Width: width, Height: height}))
}

func takeFrom(t *testing.T, engine *diorama.Engine) *sensor.Pictures {
	t.Helper()
	p, err := new(sensor.Sensor).Take(t.Context(), engine)
	testkit.OK(t, err)
	stage.Keep(t, p.NormalImage(), nil)
	return p
}

// leeway is how far pictures may be from picks. The zero value suits flat faces.
type leeway struct {
	// share is that of the pixels that may differ anyhow, beside those that rounding moves across an edge.
	share float64
	// degrees is between the normals, and depth is a share of the distance.
	degrees, depth float64
}

// expectPicks checks every pixel against a pick at its middle, and returns how many objects were seen.
func expectPicks(t *testing.T, scene *frontend.Scene, p *sensor.Pictures, allowed leeway) int {
	t.Helper()
	wrong, seen := 0, 0
	for y := range p.Height {
		for x := range p.Width {
			if p.DepthAt(x, y) != 0 {
				seen++
			}
			if !matchesPick(scene, p, image.Pt(x, y), allowed) {
				if wrong++; float64(wrong) > allowed.share*float64(len(p.Depth)) {
					o, _ := p.ObjectAt(x, y)
					hit, _ := scene.Pick(float64(x)+0.5, float64(y)+0.5)
					point, _ := p.PointAt(x, y)
					t.Fatalf("%d pixels differ from picks: (%d, %d) has %+v at %v with the normal %v, and a pick finds %+v", wrong, x, y, o, point, p.NormalAt(x, y), hit)
				}
			}
		}
	}
	if seen < len(p.Depth)/50 {
		t.Fatalf("only %d pixels show anything", seen)
	}
	return len(p.Objects)
}

func matchesPick(scene *frontend.Scene, p *sensor.Pictures, pixel image.Point, allowed leeway) bool {
	o, found := p.ObjectAt(pixel.X, pixel.Y)
	point, placed := p.PointAt(pixel.X, pixel.Y)
	var view sensor.View
	for _, v := range p.Views {
		if pixel.In(v.Viewport) {
			view = v
		}
	}
	depth, n := float64(p.DepthAt(pixel.X, pixel.Y)), affine.Widen(p.NormalAt(pixel.X, pixel.Y))
	normal := view.Pose.Mul4x1(mgl64.Vec4{n[0], -n[1], -n[2]}).Vec3()
	// The GPU rounds vertices to 1/256 of a pixel.
	const rounding = 0.01
	for _, aside := range []mgl64.Vec2{{}, {rounding, 0}, {-rounding, 0}, {0, rounding}, {0, -rounding}} {
		hit, ok := scene.Pick(float64(pixel.X)+0.5+aside[0], float64(pixel.Y)+0.5+aside[1])
		if !ok && !found && !placed && n.Len() == 0 {
			return true
		}
		ray, _ := scene.RayAt(float64(pixel.X)+0.5, float64(pixel.Y)+0.5)
		pixelSize := depth / view.Intrinsics.FY
		if view.Orthographic {
			pixelSize = 1 / view.Intrinsics.FY
		}
		if ok && found && placed && hit.Entity == o.Entity && hit.Instance == o.Instance &&
			hit.Point.Sub(point).Len()*math.Abs(hit.Normal.Dot(ray.Direction)) <= 2*rounding*pixelSize+(allowed.depth+1e-6)*depth &&
			normal.Dot(hit.Normal) >= math.Cos(mgl64.DegToRad(allowed.degrees+0.1)) {
			return true
		}
	}
	return false
}

// expectSame allows a share of the pixels to differ by more than rounding.
func expectSame(t *testing.T, what string, got, want *sensor.Pictures, share float64) {
	t.Helper()
	if len(got.Depth) != len(want.Depth) || len(want.Objects) == 0 || share == 0 && !slices.Equal(got.Objects, want.Objects) {
		t.Fatalf("%s: %d pixels show %+v, want %d with %+v", what, len(got.Depth), got.Objects, len(want.Depth), want.Objects)
	}
	wrong := 0
	for i, depth := range want.Depth {
		if got.IDs[i] != want.IDs[i] || math.Abs(float64(got.Depth[i]-depth)) > 1e-3*float64(depth) || got.Normals[i].Sub(want.Normals[i]).Len() > 1e-3 {
			wrong++
		}
	}
	if float64(wrong) > share*float64(len(want.Depth)) {
		t.Errorf("%s: %d pixels differ", what, wrong)
	}
}
