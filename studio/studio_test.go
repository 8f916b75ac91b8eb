package studio_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

func boxModel(zUp bool) *model.Model {
	far := components.At(6e6, 0, 0)
	return &model.Model{ZUp: zUp, Roots: []*model.Node{{Transform: &far, Drawables: []components.Drawable{{Mesh: asset.Box(1, 1, 4)}}}}}
}

func TestAModelStandsUprightAndFillsThePicture(t *testing.T) {
	for _, zUp := range []bool{false, true} {
		scene, err := studio.NewScene(boxModel(zUp), nil)
		if err != nil {
			t.Fatal(err)
		}
		picture := dioramatest.Render(t, scene, &diorama.Options{Width: 100, Height: 100})
		seen := testkit.Extent(picture, func(c color.NRGBA) bool { return c.A > 0 })
		longer, off := max(seen.Dx(), seen.Dy()), seen.Min.Add(seen.Max).Sub(image.Pt(100, 100))
		if longer < 85 || longer > 90 || seen.Dy() > seen.Dx() != zUp || !off.In(image.Rect(-2, -2, 3, 3)) || picture.NRGBAAt(50, 50).R < 100 {
			t.Errorf("with ZUp %v it covers %v, and its middle is %v", zUp, seen, picture.NRGBAAt(50, 50))
		}
	}
	if _, err := studio.NewScene(&model.Model{}, nil); err == nil {
		t.Error("an empty model was framed")
	}
}

func TestAScanIsGivenItsTrueShape(t *testing.T) {
	m := boxModel(true)
	m.Survey = &model.Survey{MapUnit: 1, HeightUnit: 0.05}
	scene, err := studio.NewScene(m, nil)
	if err != nil {
		t.Fatal(err)
	}
	picture := dioramatest.Render(t, scene, &diorama.Options{Width: 100, Height: 100})
	if seen := testkit.Extent(picture, func(c color.NRGBA) bool { return c.A > 0 }); seen.Dy() > seen.Dx() {
		t.Errorf("a slab covers %v", seen)
	}
}

func ExampleFrame() {
	wall := []mgl64.Vec3{{-2, 0, 0}, {2, 0, 0}, {-2, 2, 0}, {2, 2, 0}}
	eye, target := studio.Frame(slices.Values(wall), &studio.FrameOptions{From: mgl64.Vec3{0, 0, 1}, FOV: math.Pi / 2})
	fmt.Printf("%.2f %.2f\n", eye, target)
	// Output: [0.00 1.00 2.27] [0.00 1.00 0.00]
}

func TestFrameCopesWithNoPointsAndBadOnes(t *testing.T) {
	middle, cube := mgl64.Vec3{5, 5, 5}, []mgl64.Vec3{{-1, -1, -1}, {1, 1, 1}}
	for from, want := range map[mgl64.Vec3]mgl64.Vec3{{}: {5, 5, 6}, {2, 0, 0}: {7, 5, 5}} {
		if eye, target := studio.Frame(slices.Values(cube[:0]), &studio.FrameOptions{Target: &middle, From: from}); eye != want || target != middle {
			t.Errorf("with no points, from %v, it looks from %v at %v", from, eye, target)
		}
	}
	want, _ := studio.Frame(slices.Values(cube), nil)
	if got, _ := studio.Frame(slices.Values(append(cube, mgl64.Vec3{math.NaN()}, mgl64.Vec3{math.Inf(1)})), nil); got != want {
		t.Errorf("points that are not finite move the eye from %v to %v", want, got)
	}
	if _, err := studio.NewScene(&model.Model{}, &studio.Options{FrameOptions: studio.FrameOptions{FOV: 35}}); err == nil || !strings.Contains(err.Error(), "radians") {
		t.Errorf("an FOV in degrees gives %v", err)
	}
}
