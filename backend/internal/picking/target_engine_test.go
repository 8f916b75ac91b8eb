package picking_test

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestPointsAreInTheWindowsPixelsWhateverTheTargetsSize(t *testing.T) {
	for _, o := range []fg.TargetOptions{{Scale: 0.5}, {Scale: 2}, {Width: 128, Height: 64}} {
		t.Run(fmt.Sprint(o.Scale, o.Width), func(t *testing.T) {
			scene, _ := stage.New(t)
			o.Name, o.Pickable = "between", true
			stage.SetGraph(t, scene, fg.Clear(stage.Black, fg.Target(o, fg.Forward()), fg.Blit(asset.Attachment{Target: o.Name}, fg.Rect{})))
			middle, spot := mgl64.Vec3{0.5, -0.5}, mgl32.Vec3{-0.5, 0.5}
			card := scene.Spawn(stage.Card(0.5, stage.Unlit(stage.Red)), components.At(middle.Elem()))
			dot := scene.Spawn(marks(asset.Points, 8, spot))
			drawn := testkit.Extent(stage.Image(t, stage.NewEngine(t, scene, diorama.Options{})), func(c color.NRGBA) bool { return c.R > 128 && c.G == 0 })
			x, y := float64(drawn.Min.X+drawn.Max.X)/2, float64(drawn.Min.Y+drawn.Max.Y)/2
			if hit, _ := scene.Pick(x, y); hit.Entity != card || hit.Point.Vec2().Sub(middle.Vec2()).Len() > 1e-6 {
				t.Errorf("the card's middle is drawn at %v, %v, where a pick gives %+v", x, y, hit)
			}
			if ray, _ := scene.RayAt(x, y); ray.Origin.Vec2().Sub(middle.Vec2()).Len() > 1e-6 {
				t.Errorf("the ray there is %+v", ray)
			}
			if px, py, _ := scene.Project(middle); math.Hypot(px-x, py-y) > 1e-6 {
				t.Errorf("it is projected to %v, %v, and drawn at %v, %v", px, py, x, y)
			}
			rim := 4 / cmp.Or(o.Scale, 1)
			expectPick(t, scene, "within reach of the point", stage.Side-x, 16+rim+2.9, dot, 0)
			expectPick(t, scene, "beyond that", stage.Side-x, 16+rim+3.1, 0, 0)
		})
	}
}
