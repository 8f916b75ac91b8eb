package skins_test

import (
	"image"
	"image/color"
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
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

func TestASkinFollowsItsJointsAndSoDoItsBoundsAndItsPicking(t *testing.T) {
	const far, joints = 6e6, 700
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.At(far, 0, 10))
	root := scene.Spawn(components.At(far, 0, 0))
	skin := components.Skin{InverseBinds: stage.Identities(joints)}
	for range joints {
		skin.Joints = append(skin.Joints, scene.SpawnChild(root, components.Transform{}))
	}
	skin.InverseBinds[joints-1] = mgl32.Translate3D(-1, 0, 0)
	last := skin.Joints[joints-1]
	ecs.Set(scene.World(), last, components.At(1, 0, 0))
	// The entity's own place is out of view, and has no effect.
	drawable := components.Drawable{Mesh: testkit.Must(asset.NewMesh(stage.SkinnedSquare(joints - 1))), Material: stage.Unlit(stage.Red)}
	e := scene.Spawn(drawable, skin, components.At(50, 0, 0))
	scene.Spawn(drawable, components.At(far-1, -1, 0), components.Tint(stage.Black))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(32, 24, 40, 32))
	if stage.Image(t, engine); engine.Stats().UploadedBytes > 4096 {
		t.Errorf("a still pose uploads %d bytes", engine.Stats().UploadedBytes)
	}

	ecs.Set(scene.World(), root, components.At(far-3, 0.5, 0))
	ecs.Set(scene.World(), last, components.At(7, 0, 0))
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, image.Rect(0, 8, 40, 16))
	if hit, _ := scene.Pick(38, 12); hit.Entity != e || math.Abs(hit.Point.X()-far-6.0/32) > 1e-6 {
		t.Errorf("picked %+v", hit)
	}
	if hit, found := scene.Pick(42, 12); found {
		t.Errorf("picked %+v beside it", hit)
	}

	scene.Destroy(last)
	img, err := engine.Image(t.Context())
	testkit.ExpectError(t, err, "joints has been destroyed")
	stage.ExpectExtent(t, img, stage.Red, image.Rectangle{})
	ecs.Set(scene.World(), e, components.Skin{Joints: skin.Joints[:2], InverseBinds: stage.Identities(2)})
	_, err = engine.Image(t.Context())
	testkit.ExpectError(t, err, "needs 700 joints, and its skin has 2")
}

func TestEntitiesOfOneMeshMorphApartInOneDraw(t *testing.T) {
	g := stage.Square()
	g.Targets = []asset.MorphTarget{{Positions: []mgl32.Vec3{{}, {1, 0, 0}, {1, 0, 0}, {}}}, {}, {Positions: slices.Repeat([]mgl32.Vec3{{0, 100, 0}}, 4)}}
	bare := asset.NewShader("bare", "@fragment fn fragment_main(in: Fragment) -> @location(0) vec4f { return in.color; }")
	for _, effect := range []asset.Effect{{}, asset.EffectOf(bare)} {
		scene, _ := stage.New(t)
		drawable := components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Effect: effect})}
		scene.Spawn(drawable, components.Tint(stage.Red), components.Morph{Weights: []float32{0.5}})
		other := scene.Spawn(drawable, components.Tint(stage.Green), components.At(-1, 49, 0), components.Morph{Weights: []float32{0.25, 9, -0.5, 7}})
		engine := stage.NewEngine(t, scene, diorama.Options{})
		img := stage.Image(t, engine)
		stage.ExpectExtent(t, img, stage.Red, image.Rect(32, 24, 56, 32))
		stage.ExpectExtent(t, img, stage.Green, image.Rect(0, 56, 16, 64))
		if hit, _ := scene.Pick(14, 60); hit.Entity != other || engine.Stats().DrawCalls != 1 {
			t.Errorf("picked %v, after %d draws", hit.Entity, engine.Stats().DrawCalls)
		}
		ecs.Mut[components.Morph](scene.World(), other).Weights[0] = 0
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Green, image.Rect(0, 56, 8, 64))
	}
}

func TestAPoseTurnsNormalsAndCastsItsOwnShadow(t *testing.T) {
	g := stage.SkinnedSquare(0)
	g.Normals = slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 4)
	g.Targets = []asset.MorphTarget{{Positions: []mgl32.Vec3{{}, {0.25, 0, 0}, {0.25, 0, 0}, {}}, Normals: slices.Repeat([]mgl32.Vec3{{0, 1, 0}}, 4)}}
	f := stage.FloorFromAbove(2)
	// The joint lays the square flat, a metre up, and the sun moves its shadow half a metre.
	joint := f.Spawn(components.Transform{Position: mgl64.Vec3{0, 1, 0}, Rotation: mgl64.QuatRotate(-math.Pi/2, mgl64.Vec3{1, 0, 0})})
	f.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert})},
		components.Skin{Joints: []ecs.Entity{joint}, InverseBinds: stage.Identities(1)}, components.Morph{Weights: []float32{1}})
	f.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{0, -2, 1}, Lux: math.Pi, Shadows: true})
	stage.SetGraph(t, f.Scene, fg.Shadows(fg.ShadowOptions{Distance: 25}, fg.Forward()))
	img := stage.Render(t, f.Scene)
	stage.ExpectPixel(t, img, 40, 28, stage.Grey(3/math.Sqrt(10)))
	if got, want := stage.Extent(img, stage.Black), image.Rect(32, 40, 48, 48); !got.In(want) || !want.Inset(1).In(got) {
		t.Errorf("the shadow covers %v, want %v", got, want)
	}
}

func TestASkinIsMirroredByItsJointsAlone(t *testing.T) {
	for _, c := range []struct{ own, joints float64 }{{-1, 1}, {1, -1}, {-1, -1}} {
		scene, _ := stage.New(t)
		joint := scene.Spawn(components.At(0, 0, 0).Scaled(c.joints, 1, 1))
		e := scene.Spawn(components.Drawable{Mesh: testkit.Must(asset.NewMesh(stage.SkinnedSquare(1))), Material: stage.Unlit(stage.Red)},
			components.Skin{Joints: []ecs.Entity{joint, joint}, InverseBinds: stage.Identities(2)}, components.At(0, 0, 0).Scaled(c.own, 1, 1))
		middle := 32 + 4*int(c.joints)
		stage.ExpectExtent(t, stage.Image(t, stage.NewEngine(t, scene, diorama.Options{})), stage.Red, image.Rect(middle-4, 24, middle+4, 32))
		if hit, _ := scene.Pick(float64(middle), 27); hit.Entity != e {
			t.Errorf("%+v: picked %+v", c, hit)
		}
	}
}

func TestAMorphOnAGroupIsForItsDescendants(t *testing.T) {
	g, _ := asset.Box(1, 1, 0.01).Geometry()
	g.Targets = []asset.MorphTarget{{Positions: slices.Repeat([]mgl32.Vec3{{1, 0, 0}}, len(g.Positions))}}
	slider := components.Drawable{Mesh: testkit.Must(asset.NewMesh(g)), Material: stage.Unlit(stage.Red)}
	scene, _ := stage.New(t)
	root := scene.Spawn()
	scene.SpawnChild(root, slider, components.At(0, 1, 0))
	scene.SpawnChild(scene.SpawnChild(root), slider, components.At(0, -1, 0), components.Morph{Weights: []float32{0}})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	rest := testkit.Extent(stage.Image(t, engine), testkit.Is(color.NRGBA{R: 255, A: 255}))
	for _, weight := range []int{1, -1} {
		ecs.Set(scene.World(), root, components.Morph{Weights: []float32{float32(weight)}})
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, rest.Add(image.Pt(weight*rest.Dx(), 0)).Intersect(image.Rect(0, 0, stage.Side, stage.Side)))
	}
	ecs.Remove[components.Morph](scene.World(), root)
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, rest)
}
