package backend

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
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
		scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 10, 1}.Mul(c.scale), mgl64.Vec3{}))
		scene.Spawn(components.DirectionalLight{Shadows: true})
		s := newSender(t, scene, 1)
		r, visits := newRig(s.pool, roomy), 0
		r.build(t, s.commit(t))
		for _, visit := range []*func(*body){&r.fitter.visit, &r.surveyor.distances} {
			inner := *visit
			*visit = func(one *body) { visits++; inner(one) }
		}
		// The tree is built meanwhile.
		for frame := range 20 {
			visits = 0
			if r.build(t, s.commit(t)); visits == 0 || visits > side*side/20 {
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
		s := newSender(t, scene, 2)
		r := newRig(s.pool, roomy)
		for frame := range 100 {
			if frame%10 == 0 {
				r.build(t, s.commit(t))
			}
			e := eye{position: origin.Add(scatter()), halfHeight: 0.5, halfWidth: 1}
			got, matters := r.survey(&e), r.surveyor.matters
			r.surveyor.matters = func(spatial.Shell) bool { return true }
			want := r.survey(&e)
			r.surveyor.matters = matters
			if got.nearest != want.nearest || got.nearestAtMost != want.nearestAtMost || got.farthest != want.farthest || got.finest != want.finest || got.reach() != want.reach() {
				t.Fatalf("from %v it finds %+v, and should %+v", e.position, got, want)
			}
		}
	}
}
