package shadows_test

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

// court is a floor with casters on it, under a sun and a lamp.
type court struct {
	*frontend.Scene
	engine            *diorama.Engine
	camera, sun, lamp ecs.Entity
	casters           []ecs.Entity
	mesh              *asset.Mesh
	mask              *asset.Material
	holes             *asset.Texture
}

func newCourt(t *testing.T, redraw bool) *court {
	y := &court{Scene: frontend.NewScene(), mesh: asset.Box(1, 1, 1), holes: asset.NewTexture(image.NewNRGBA(image.Rect(0, 0, 2, 2)))}
	y.camera = y.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 9, 12}, mgl64.Vec3{}))
	y.lamp = y.Spawn(components.PointLight{Candela: 40, Range: 12, Shadows: true}, components.At(1, 4, 1))
	y.sun = y.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -1, 0.4}, Shadows: true})
	y.Spawn(components.Drawable{Mesh: asset.Plane(40, 40)})
	y.mask = asset.NewMaterial(asset.MaterialOptions{AlphaMode: asset.Mask, ColorMap: asset.Map{Texture: y.holes}})
	drawables := []components.Drawable{{Mesh: y.mesh}, {Mesh: asset.Sphere(0.5, 32)}, {Mesh: asset.Box(1, 1, 1), Material: y.mask}}
	for i := range 64 {
		y.casters = append(y.casters, y.Spawn(drawables[i%3], components.At(float64(i%8)*2-7, 1, float64(i/8)*2-7)))
	}
	stage.SetGraph(t, y.Scene, fg.Shadows(fg.ShadowOptions{Size: 512, Redraw: redraw}, fg.Forward()))
	y.engine = stage.NewEngine(t, y.Scene, diorama.Options{Width: 160, Height: 120})
	return y
}

// change makes one of every kind of change that can move a shadow.
func (y *court) change(t *testing.T, random *rand.Rand) {
	w, caster, amount := y.World(), y.casters[random.IntN(len(y.casters))], random.Float64()
	switch random.IntN(15) {
	case 0:
		ecs.Mut[components.Transform](w, y.camera).Position[0] += amount - 0.4
	case 1:
		ecs.Mut[components.Transform](w, y.camera).RotateY(0.4*amount - 0.2)
	case 2:
		y.SetHidden(caster, !y.Hidden(caster))
	case 3:
		g, _ := asset.Box(1, float32(1+amount), 1).Geometry()
		testkit.OK(t, y.mesh.SetGeometry(g))
	case 4:
		texels := image.NewNRGBA(image.Rect(0, 0, 2, 2))
		texels.SetNRGBA(random.IntN(2), random.IntN(2), color.NRGBA{255, 255, 255, 255})
		y.holes.SetImage(texels)
	case 5:
		o := y.mask.Options()
		o.AlphaCutoff = float32(0.1 + 0.8*amount)
		y.mask.SetOptions(o)
	case 6:
		ecs.Mut[components.Transform](w, y.lamp).Position[0] += amount - 0.5
	case 7:
		ecs.Set(w, caster, components.Instances{Positions: []mgl64.Vec3{{}, {0, 1 + amount, 0}}})
	case 8:
		ecs.Mut[components.Drawable](w, caster).Material = stage.Custom("fn displace(v: Vertex) -> Vertex { var w = v; w.position *= 0.6 + 0.4 * sin(9.0 * view.time); return w; }", nil)
	case 9:
		ecs.Mut[components.Drawable](w, caster).Material = asset.NewMaterial(asset.MaterialOptions{Billboard: asset.FaceUpright, NoShadow: amount < 0.3})
	case 10:
		ecs.Set(w, caster, components.Tint{R: 1, A: float32(amount)})
	case 11:
		// Most often the shadows turn soft.
		ecs.Mut[components.DirectionalLight](w, y.sun).Angle, ecs.Mut[components.PointLight](w, y.lamp).Radius = max(amount-0.3, 0), max(amount-0.3, 0)
	default:
		ecs.Mut[components.Transform](w, caster).Position[random.IntN(3)] += amount
	}
}

func TestKeptMapsGiveThePicturesOfFreshOnes(t *testing.T) {
	courts, kept := [...]*court{newCourt(t, false), newCourt(t, true)}, 0
	for frame := range uint64(90) {
		var pictures [len(courts)]*image.NRGBA
		for i, y := range courts {
			y.change(t, rand.New(rand.NewPCG(frame, 7)))
			testkit.OK(t, y.engine.Step(t.Context(), time.Second/30))
			pictures[i] = stage.Image(t, y.engine)
		}
		own, fresh := courts[0].engine.Stats(), courts[1].engine.Stats()
		if d := dioramatest.Compare(pictures[0], pictures[1], 0); d.Share > 0 || fresh.KeptCasters > 0 || own.Drawn+own.KeptCasters != fresh.Drawn {
			t.Fatalf("in frame %d, %.3f%% of the pixels differ; %d are drawn and %d kept, against %d and %d", frame, 100*d.Share, own.Drawn, own.KeptCasters, fresh.Drawn, fresh.KeptCasters)
		}
		kept += own.KeptCasters
	}
	if kept < 90*64/2 {
		t.Errorf("only %d casters were kept", kept)
	}
}

func TestAMaskThatReadsATargetIsNeverKept(t *testing.T) {
	y := newCourt(t, false)
	y.mask.SetParam("color_map", asset.Attachment{Target: "holes"})
	var pictures [2]*image.NRGBA
	for i, redraw := range []bool{false, true} {
		paint := stage.Custom(stage.FragmentShader("var<uniform> alpha: f32;", "vec4f(alpha)"), asset.Params{"alpha": asset.Float(0)})
		holes := fg.Target(fg.TargetOptions{Name: "holes", Width: 4, Height: 4}, fg.Fullscreen(paint))
		stage.SetGraph(t, y.Scene, fg.Group(holes, fg.Shadows(fg.ShadowOptions{Size: 512, Redraw: redraw}, fg.Forward())))
		stage.Step(t, y.engine, 1)
		paint.SetParam("alpha", asset.Float(1))
		pictures[i] = stage.Image(t, y.engine)
	}
	if d := dioramatest.Compare(pictures[0], pictures[1], 0); d.Share > 0 {
		t.Errorf("%.2f%% of the pixels differ", 100*d.Share)
	}
}

func TestAMapCostsWhatChangedInIt(t *testing.T) {
	y := newCourt(t, false)
	casters := func() (drawn, kept int) {
		stage.Step(t, y.engine, 1)
		testkit.OK(t, y.engine.Flush(t.Context()))
		return y.engine.Stats().Drawn, y.engine.Stats().KeptCasters
	}
	first, _ := casters()
	still, all := casters()
	if still > len(y.casters)+1 || still+all != first {
		t.Errorf("a still frame draws %d and keeps %d, after %d", still, all, first)
	}
	// Ghosts cast no shadows. They fill the log of records, so that it starts again and again.
	ghosts := components.Instances{Positions: make([]mgl64.Vec3, 200)}
	haunt := y.Spawn(components.Drawable{Mesh: y.mesh, Material: asset.NewMaterial(asset.MaterialOptions{NoShadow: true})}, ghosts, components.At(0, 3, 0))
	still, _ = casters()
	for frame := range 12 {
		ecs.Mut[components.Transform](y.World(), haunt).RotateY(1)
		ecs.Mut[components.Transform](y.World(), y.casters[27]).RotateY(1)
		if drawn, _ := casters(); drawn <= still || drawn-still > all/4 {
			t.Errorf("in frame %d one turns, and %d of %d casters are drawn", frame, drawn-still, all)
		}
	}
}
