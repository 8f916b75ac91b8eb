package fitting

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/bitset"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

func TestFittingAStillSceneVisitsFewBodies(t *testing.T) {
	const side = 150
	for _, c := range []struct {
		scale    float64
		noShadow bool
	}{{1, false}, {1e-6, false}, {1, true}} {
		scene := frontend.NewScene()
		box := components.Drawable{Mesh: asset.Box(1, 1, 1), Material: asset.NewMaterial(asset.MaterialOptions{NoShadow: c.noShadow})}
		for n := range side * side {
			scene.Spawn(box, components.At(float64(n%side-side/2)*3*c.scale, 0, float64(n/side-side/2)*3*c.scale).Scaled(c.scale, c.scale, c.scale))
		}
		m, visits := backendtest.NewMirror(t, scene), 0
		f, viewer := New(m.Tree), backendtest.Camera(0, 10*c.scale, c.scale)
		counting := func(visit func(*Fitter, *body)) func(*Fitter, *body) {
			return func(f *Fitter, b *body) { visits++; visit(f, b) }
		}
		// The tree is built meanwhile.
		for frame := range 20 {
			visits = 0
			m.Sync()
			f.camera, f.planes.near, f.planes.slant = viewer, 0.1, 1.2
			f.around(0.12, (*Fitter).mayCut, counting((*Fitter).keepInView))
			f.survey = emptySurvey()
			if f.around(math.Inf(1), (*Fitter).mayChangeSurvey, counting((*Fitter).addDistances)); visits == 0 || visits > side*side/20 {
				t.Fatalf("%+v: frame %d visits %d", c, frame, visits)
			}
		}
	}
}

func TestASurveyFindsWhatVisitingEveryBodyWould(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 1))
	scatter := func() mgl64.Vec3 {
		return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(math.Pow(10, random.Float64()*5-2))
	}
	for _, origin := range []mgl64.Vec3{{}, {6e6, 1e6, 0}} {
		scene, slab := frontend.NewScene(), asset.Box(1, 0.1, 1)
		for n := range 2500 {
			size := math.Pow(10, random.Float64()*4-3)
			e := scene.Spawn(components.Drawable{Mesh: slab, Material: asset.NewMaterial(asset.MaterialOptions{NoShadow: n%3 == 0})},
				components.Transform{Position: origin.Add(scatter())}.Scaled(size, size, size))
			if n%100 == 0 {
				ecs.Set(scene.World(), e, components.Instances{Positions: []mgl64.Vec3{scatter(), scatter(), scatter()}})
			}
		}
		m := backendtest.NewMirror(t, scene)
		f, repeater := New(m.Tree), instancesOf(m.Tree)
		for frame := range 100 {
			if frame%10 == 0 {
				m.Sync(repeater)
			}
			c := camera.Camera{Position: origin.Add(scatter()), HalfHeight: 0.5, HalfWidth: 1}
			got := f.Survey(&c)
			f.survey = emptySurvey()
			f.around(math.Inf(1), func(*Fitter, spatial.Shell) bool { return true }, (*Fitter).addDistances)
			if want := f.survey; got.Nearest != want.Nearest || got.NearestAtMost != want.NearestAtMost || got.Farthest != want.Farthest ||
				got.Finest != want.Finest || got.ShadowDistance() != want.ShadowDistance() || !m.Tree.AnyInstances() {
				t.Fatalf("from %v it finds %+v, and should %+v", c.Position, got, want)
			}
		}
	}
}

// instancesOf stands in for the instances feature, which cannot be imported here. It suits entities
// with one scale, and instances with only positions.
func instancesOf(tree *rendertree.Tree) backendtest.Hooks {
	lists := rendertree.NewModifying[components.Instances](tree, rendertree.NotInherited)
	modify := func(i uint32, m *rendertree.Modified) error {
		in := &rendertree.Instances{Instances: *lists.Of(i), Space: tree.World(tree.Entity(i)), Bounds: tree.Drawable(i).Bounds}
		in.Index.Grow(len(in.Positions))
		each := m.Radius
		for n, p := range in.Positions {
			x, y, z := in.Space.Apply(p.Elem())
			in.Index.Spheres[n], _ = spatial.Enclose(x, y, z, each)
			m.Radius = max(m.Radius, m.Center.Sub(mgl64.Vec3{x, y, z}).Len()+each)
		}
		in.Index.Update(bitset.Set{math.MaxUint64})
		m.Instances = in
		return nil
	}
	return backendtest.Hooks{Apply: func(b *arbiter.Batch) { lists.Apply(arbiter.Instances.In(b)) }, Bounds: rendertree.Modifier{Modify: modify}}
}

func TestOpenPlanesAreFittedToPowersOfTwoAndStatedOnesAreLeft(t *testing.T) {
	scene := frontend.NewScene()
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.At(0, 0, -0.003).Scaled(0.001, 0.001, 0.001))
	scene.Spawn(components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.At(0, 0, -5000))
	m := backendtest.NewMirror(t, scene)
	m.Sync()
	f, stated := New(m.Tree), backendtest.Camera(0, 0, 0)
	open, flat, same := stated, stated, stated
	open.Near, flat.Orthographic = 0, true
	for _, c := range []*camera.Camera{&open, &flat, &same} {
		f.FitPlanes(c)
	}
	// The small box is 0.0021 away, and a corner of the view is 1.22 times as far as its depth.
	if open.Near != 1.0/1024 || flat.Far != 8192 || same != stated {
		t.Errorf("the near plane is at %v and the far one at %v, and the stated camera is %+v", open.Near, flat.Far, same)
	}
}
