package studio_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func draw(t *testing.T, o studio.Options, subjects ...studio.Subject) *image.NRGBA {
	t.Helper()
	return dioramatest.Render(t, build(t, o, subjects...).Scene, &diorama.Options{Width: o.Width, Height: o.Height})
}

func TestWhereTheGroundLies(t *testing.T) {
	cube, none := shape(asset.Box(1, 1, 1)), math.NaN()
	cloud, err := asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: []mgl32.Vec3{{0, 0, 0}, {1, 1, 1}}})
	testkit.OK(t, err)
	spawned := func(kind studio.Kind) studio.Subject {
		return studio.Subject{Spawn: (*frontend.Scene).Spawn, Outline: []mgl64.Vec3{{0, 2, 0}, {1, 3, 1}}, Kind: kind}
	}
	for name, c := range map[string]struct {
		options studio.Options
		subject studio.Subject
		want    float64
	}{
		"a cube":       {subject: cube, want: -0.5},
		"a clip's dip": {subject: moving(t, 0, 1, -2, 0), want: -2.5},
		"an object":    {subject: spawned(studio.Object), want: 2},
		"terrain":      {subject: spawned(studio.Land), want: none},
		"a planet":     {subject: spawned(studio.Globe), want: none},
		"points":       {subject: shape(cloud), want: none},
		"from within":  {studio.Options{Eye: &mgl64.Vec3{0.1, 0.2, 0.3}}, cube, none},
		"NoGround":     {studio.Options{NoGround: true}, cube, none},
		"Plain":        {studio.Options{Plain: true}, cube, none},
	} {
		scene := build(t, c.options, c.subject).Scene
		ground, found := scene.Find("ground")
		if found == math.IsNaN(c.want) {
			t.Errorf("%s: there being a ground is %v", name, found)
		} else if found {
			if gap := c.want - scene.WorldPosition(ground).Y(); !(gap > 0 && gap < 0.005) {
				t.Errorf("%s: the ground is %v below the lowest point", name, gap)
			}
		}
	}
}

// isShadow passes over the faint end of a shadow, which the picture's edge may cut unseen.
func isShadow(c color.NRGBA) bool { return c.A > 20 && max(c.R, c.G, c.B) < 10 }

func TestThePictureHasRoomForTheShadow(t *testing.T) {
	for name, subject := range map[string]studio.Subject{"cube": shape(asset.Box(1, 1, 1)), "post": shape(asset.Box(1, 6, 1)), "ball": shape(asset.Sphere(1, 32))} {
		for _, o := range []studio.Options{{Width: 160, Height: 90}, {Width: 120, Height: 120}, {Width: 120, Height: 120, Sun: mgl64.Vec3{-1, -1, 0.5}}} {
			t.Run(fmt.Sprint(name, o.Width, o.Sun), func(t *testing.T) {
				picture, least := draw(t, o, subject), o.Height*3/5
				if o.Sun != (mgl64.Vec3{}) {
					least = o.Height / 3 // Its shadow is longer than the model is high.
				}
				shadow, solid := testkit.Extent(picture, isShadow), testkit.Extent(picture, func(c color.NRGBA) bool { return c.A == 255 })
				if shadow.Dx() < 20 || !shadow.Union(solid).In(picture.Rect.Inset(1)) || solid.Dy() < least {
					t.Errorf("the shadow covers %v, and the model %v", shadow, solid)
				}
			})
		}
	}
}

func TestATurntableHasRoomForTheShadow(t *testing.T) {
	for _, sun := range []mgl64.Vec3{{}, {1, -1.5, 0}} {
		s := build(t, studio.Options{Width: 120, Height: 90, Sun: sun, Turntable: 1, FPS: 6}, shape(asset.Box(3, 1, 1)))
		for picture, err := range dioramatest.NewEngine(t, s.Scene, &diorama.Options{Width: 120, Height: 90}).Frames(t.Context(), 6, time.Second/6) {
			testkit.OK(t, err)
			if shadow := testkit.Extent(picture, isShadow); shadow.Dx() < 20 || !shadow.In(picture.Rect.Inset(1)) {
				t.Errorf("with a Sun of %v, the shadow covers %v", sun, shadow)
			}
		}
	}
}

func TestALongShadowStaysOnTheGround(t *testing.T) {
	// From above, a pixel is 0.2 m. The shadow of a post 2 m high ends 10 m beyond it.
	o := studio.Options{Width: 120, Height: 120, Eye: &mgl64.Vec3{0, 119, 0}, Sun: mgl64.Vec3{5, -1, 0}, NoSoftShadows: true}
	o.FOV = 2 * math.Atan(0.1)
	if shadow := testkit.Extent(draw(t, o, shape(asset.Box(1, 2, 1))), isShadow); shadow.Max.X < 111 || shadow.Max.X > 114 {
		t.Errorf("the shadow covers %v, want it to end at 112.5", shadow)
	}
}

func TestTheGroundDoesNotShowThroughAModelsOwnFloor(t *testing.T) {
	o := studio.Options{Width: 96, Height: 96, Eye: &mgl64.Vec3{0, 3, 3}, NoOcclusion: true}
	o.FOV = 0.5
	floor, post := shape(asset.Plane(6, 6)), moving(t, 0.5, 0.5)
	grounded := draw(t, o, floor, post)
	o.NoGround = true
	if off := dioramatest.Compare(grounded, draw(t, o, floor, post), 1).Share; off > 0 {
		t.Errorf("the ground changes %.3f of the picture", off)
	}
}
