package depthshading_test

import (
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
)

func TestMain(m *testing.M) { stage.Main(m) }

const side = 128

// ramp returns a white scan that is level on the left, and slopes by 2 on the right.
func ramp(t *testing.T, graph fg.Node) *frontend.Scene {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.Clear(stage.Black, graph))
	g := asset.Geometry{Topology: asset.Points}
	for i := range side * side * 2 {
		x, y := (float32(i%side)+0.5)/side*2-1, (float32(i/side)+0.5)/side-1
		g.Positions = append(g.Positions, mgl32.Vec3{x, y, -2 * max(x, 0)})
	}
	scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(g)), asset.MaterialOptions{Shading: asset.Unlit}))
	// It is in front, and as steep.
	scene.Spawn(stage.Card(0.6, stage.Unlit(stage.Red)), stage.Turned(components.At(0.5, -0.6, 1), 0, 1.1, 0))
	return scene
}

func TestPointsDarkenWithTheirSlopeAndSurfacesDoNot(t *testing.T) {
	for _, strength := range []float64{1, 3} {
		img := stage.RenderSized(t, ramp(t, fg.DepthShading(strength, fg.Forward())), side, side)
		stage.ExpectPixel(t, img, 30, 30, asset.White())
		// Three of the eight neighbours are nearer: one straight up the slope, which counts 1.5 times, and two at 45°, which count 2.7 between them.
		stage.ExpectNear(t, img, 96, 30, stage.Grey(math.Exp(-0.12*strength*2*(1.5+(2+1/math.Sqrt2)/math.Sqrt2))), 2)
		stage.ExpectPixel(t, img, 96, 102, stage.Red)
	}
}

func TestAGapInAScanIsNoSpeck(t *testing.T) {
	scene, _ := stage.New(t)
	stage.SetGraph(t, scene, fg.DepthShading(1, fg.Forward()))
	g := asset.Geometry{Topology: asset.Points}
	for i := range side * side {
		g.Positions = append(g.Positions, mgl32.Vec3{(float32(i%side)+0.5)/side*2 - 1, (float32(i/side)+0.5)/side*2 - 1, 0})
	}
	g.Positions[side*(side-1-40)+40][2] = -1
	scene.Spawn(stage.Made(testkit.Must(asset.NewMesh(g)), asset.MaterialOptions{Shading: asset.Unlit}))
	stage.ExpectPixel(t, stage.RenderSized(t, scene, side, side), 40, 40, asset.White())
}

func TestDepthShadingIsSeamless(t *testing.T) {
	for _, graph := range []fg.Node{fg.DefaultWith(fg.DefaultOptions{DepthShading: true}), fg.Antialias(fg.DepthShading(1, fg.Forward()))} {
		if img := stage.ExpectSeamless(t, ramp(t, graph), side, side, 0); img.NRGBAAt(96, 30).R > 230 {
			t.Errorf("the slope is %v", img.NRGBAAt(96, 30))
		}
	}
}
