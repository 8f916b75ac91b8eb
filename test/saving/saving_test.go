// Package saving_test tests the whole engine: that what is saved as glTF and loaded again gives the same picture.
package saving_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/dioramatest"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/diorama3d/diorama/model/gltf"
	"github.com/diorama3d/diorama/studio"
	"github.com/go-gl/mathgl/mgl64"
)

func TestMain(m *testing.M) { stage.Main(m) }

const side = 96

func outAndBack(t *testing.T, m *model.Model) *model.Model {
	var file bytes.Buffer
	_, err := gltf.Write(t.Context(), &file, m)
	testkit.OK(t, err)
	back, err := formats.Decode(t.Context(), "back.glb", file.Bytes(), nil)
	testkit.OK(t, err)
	return back
}

// expectAlike allows for the odd pixel on an edge, since transforms are rounded differently.
func expectAlike(t *testing.T, got, want *image.NRGBA) {
	t.Helper()
	if d := dioramatest.Compare(got, want, 2); d.Share > 0.002 {
		t.Errorf("%.2f%% of the pixels differ, by up to %d", 100*d.Share, d.Largest)
	}
	if testkit.Extent(want, func(c color.NRGBA) bool { return c != want.NRGBAAt(0, 0) }).Empty() {
		t.Error("the picture is blank")
	}
}

func TestModelsLookTheSameInTheStudio(t *testing.T) {
	for _, name := range []string{"models/gltf/Fox/Fox.glb", "models/gltf/MorphPrimitivesTest/MorphPrimitivesTest.glb", "models/stl/multibody.stl", "scans/simple.las"} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			picture := func(m *model.Model) *image.NRGBA {
				subject := studio.Subject{Model: m}
				if len(m.Clips) > 0 {
					subject.Clip = m.Clips[len(m.Clips)-1]
				}
				return stage.RenderSized(t, testkit.Must(studio.New(&studio.Options{Width: side, Height: side, Time: 0.4, NoGround: true}, subject)).Scene, side, side)
			}
			m := testkit.Must(formats.Load(t.Context(), filepath.Join(testkit.Corpus(t), name), nil))
			expectAlike(t, picture(outAndBack(t, m)), picture(m))
		})
	}
}

// builder fills a scene with what can be saved with no loss of its look.
type builder struct {
	*rand.Rand
	scene *frontend.Scene
	all   []ecs.Entity
	// repeated are the entities that have or inherit Instances.
	repeated map[ecs.Entity]bool
}

func (b *builder) vector(reach float64) mgl64.Vec3 {
	return mgl64.Vec3{b.Float64() - 0.5, b.Float64() - 0.5, b.Float64() - 0.5}.Mul(2 * reach)
}

func (b *builder) color() asset.Color {
	return asset.RGB(0.3+0.7*b.Float32(), 0.3+0.7*b.Float32(), 0.3+0.7*b.Float32())
}

func (b *builder) place() components.Transform {
	t := components.At(b.vector(3).Elem()).Scaled(0.7+b.Float64()/2, 1, float64(2*b.IntN(2)-1))
	t.Rotate(6*b.Float64(), b.vector(1))
	return t
}

func (b *builder) spawn(drawables []components.Drawable) {
	w, e, parent := b.scene.World(), b.scene.Spawn(b.place()), ecs.Entity(0)
	if len(b.all) > 0 && b.IntN(3) > 0 {
		parent = b.all[b.IntN(len(b.all))]
		b.scene.SetParent(e, parent)
	}
	if b.IntN(4) > 0 {
		ecs.Set(w, e, drawables[b.IntN(len(drawables))])
	}
	if b.IntN(3) == 0 {
		ecs.Set(w, e, components.Tint(b.color()))
	}
	if b.repeated[e] = b.repeated[parent]; !b.repeated[e] && b.IntN(4) == 0 {
		b.repeated[e] = true
		ecs.Set(w, e, components.Instances{
			Positions: []mgl64.Vec3{b.vector(2), b.vector(2)}, Rotations: []mgl64.Quat{{}, b.place().Rotation},
			Scales: []mgl64.Vec3{{1, 1, 1}, b.place().Scale}, Colors: []asset.Color{b.color(), b.color()},
		})
	}
	b.scene.SetHidden(e, b.IntN(15) == 0)
	b.all = append(b.all, e)
}

func randomScene(seed uint64) *frontend.Scene {
	b := builder{Rand: rand.New(rand.NewPCG(seed, 0)), scene: frontend.NewScene(), repeated: map[ecs.Entity]bool{}}
	b.scene.Spawn(components.Camera{}, components.LookAt(b.vector(1).Normalize().Mul(16), mgl64.Vec3{}))
	b.scene.Spawn(components.DirectionalLight{Direction: b.vector(1), Color: b.color()})
	b.scene.Spawn(components.PointLight{Candela: 90, Range: 30}, components.SpotLight{Candela: 200, Outer: 1}, components.LookAt(b.vector(9), mgl64.Vec3{}))
	drawables := []components.Drawable{
		{Mesh: asset.Box(1, 2, 1)},
		{Mesh: asset.Cone(1, 2, 9), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, Color: b.color(), Emissive: asset.RGB(0.1, 0, 0)})},
		{Mesh: asset.Sphere(1, 9), Material: asset.NewMaterial(asset.MaterialOptions{Color: b.color(), Metallic: 0.5, Roughness: 0.6})},
		{Mesh: asset.Plane(2, 2), Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: b.color()})},
	}
	for range 30 {
		b.spawn(drawables)
	}
	return b.scene
}

func TestRandomScenesLookTheSame(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			scene, again := randomScene(seed), frontend.NewScene()
			again.InstantiateWith(frontend.InstanceOptions{Cameras: true}, outAndBack(t, scene.Model(0)))
			expectAlike(t, stage.RenderSized(t, again, side, side), stage.RenderSized(t, scene, side, side))
		})
	}
}

// These have broken and odd entities of every kind.
func TestAnySceneCanBeSavedAndLoaded(t *testing.T) {
	for seed := range uint64(40) {
		c := churn.New(seed, 40)
		c.Vary(60)
		c.Edit(60)
		for _, root := range append(c.Alive()[:min(len(c.Alive()), 5)], 0) {
			m := c.Scene.Model(root)
			if got, want := outAndBack(t, m).Summarize(), m.Summarize(); got.Triangles != want.Triangles || got.Lights != want.Lights {
				t.Errorf("seed %d, %v: got %+v, want %+v", seed, root, got, want)
			}
		}
	}
}
